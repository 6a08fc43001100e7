"""Names in Cluster API's form, whose five random characters are a hash instead.

A retry therefore names the object that the last attempt made, whether or not anybody recorded it.
"""

import hashlib
import re

import msgspec

LONGEST = 63
NAME = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*"
_SUFFIX = 5
_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"
"""Kubernetes' alphabet for generated names, which has no vowels and so spells no words."""

_encode = msgspec.json.Encoder(order="sorted").encode


def is_name(text: str, longest: int = 253) -> bool:
    return len(text) <= longest and re.fullmatch(NAME, text) is not None


def as_label(name: str) -> str:
    return name if len(name) <= LONGEST else derived(name, name)


def digest(*values: object) -> str:
    return hashlib.blake2b(_encode(values), digest_size=8).hexdigest()


def suffix(*seed: object) -> str:
    number, base = int(digest(*seed), 16), len(_ALPHABET)
    return "".join(_ALPHABET[number // base**place % base] for place in range(_SUFFIX))


def derived(prefix: str, *seed: object) -> str:
    """Derives a name from a seed, which should start with the owner's UID."""
    return f"{prefix[: LONGEST - _SUFFIX - 1].rstrip('-.')}-{suffix(*seed)}"
