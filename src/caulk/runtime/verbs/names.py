"""Repeatable names for children, so that a retry finds what the last attempt made."""

import base64
import hashlib
import re
from collections.abc import Sequence

import msgspec

LONGEST = 52
"""The least that any kind allows: CronJobs and StatefulSets need room for a suffix."""


def child_name(owner: str, uid: str, parts: Sequence[str | int]) -> str:
    """As much of the owner's name and the parts as fits, then a hash of the UID and the parts."""
    words = [str(part) for part in parts]
    hashed = hashlib.sha256(msgspec.json.encode([uid, *words])).digest()
    suffix = base64.b32encode(hashed[:5]).decode().lower()
    readable = re.sub(r"[^a-z0-9]+", "-", "-".join([owner, *words]).lower()).strip("-")
    if not readable[:1].isalpha():  # a Service's name must start with a letter
        readable = f"x{readable}"
    return f"{readable[: LONGEST - len(suffix) - 1].rstrip('-')}-{suffix}"
