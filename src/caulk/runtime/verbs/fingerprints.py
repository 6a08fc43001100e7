"""Knowing, without asking the server, that applying a child again would change nothing.

Comparing intent with the object does not work: the server fills in defaults, rewrites ``1000m``
as ``1``, and runs webhooks. So the object is compared with what the server *made* of that intent
last time, in just the parts that the intent speaks of.
"""

import hashlib

import msgspec

from caulk.kube.codec import Json

_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(dict).decode

_SHARED = ("labels", "annotations")
_PRECONDITIONS = ("resourceVersion", "uid")


def digest(value: object) -> bytes:
    return hashlib.blake2b(_encode(value), digest_size=16).digest()


def fingerprint(body: bytes, intent: Json) -> bytes:
    """Covers the UID, and the whole value of each second-level key that the intent has."""
    live = _decode(body)
    parts = [live["metadata"].get("uid")]
    for section, wanted in sorted(intent.items()):
        found = live.get(section)
        if not isinstance(wanted, dict) or not isinstance(found, dict):
            parts.append(found)
            continue
        for key in sorted(wanted):
            if section == "metadata" and key in _SHARED:
                parts.append({name: found.get(key, {}).get(name) for name in wanted[key]})
            elif section != "metadata" or key not in _PRECONDITIONS:
                parts.append(found.get(key))
    return digest(parts)
