"""Knowing, without asking the server, that applying a child again would change nothing.

Comparing intent with the object does not work: the server fills in defaults, rewrites ``1000m``
as ``1``, and runs webhooks. So the object is compared with what the server *made* of that intent
last time, in just the parts that the intent speaks of.
"""

from typing import Any

import msgspec

from caulk.cache.compact import Entry
from caulk.kube.codec import Json
from caulk.kube.wire import Document

_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(dict).decode

_SHARED = ("labels", "annotations")


class Applied(msgspec.Struct):
    """The digest of the last apply of a child, and the server's result."""

    intent: int
    made: Entry | int
    """The result: the cache's own entry, which costs no memory, until the child changes, and from
    then on only its fingerprint.
    """
    sent: bool = True
    """False if the child was found converged instead. That vouches for the one version only, as an
    earlier leader's write may still arrive, with fields that the fingerprint does not cover.
    """

    def holds_for(self, entry: Entry, intent: Json) -> bool:
        """Whether applying the same intent again would leave this version unchanged."""
        if entry is self.made:  # not an equal version, which a restored etcd can give out again
            return True
        if not self.sent:
            return False
        if isinstance(self.made, Entry):
            self.made = fingerprint(self.made.body, intent)
        return self.made == fingerprint(entry.body, intent)


def digest(value: object) -> int:
    """Returns a 64-bit hash. Python keys it for each process, so it must never be stored."""
    return hash(_encode(value))


def content_digest(known: Document) -> int:
    """Returns a digest of an object that stays the same when only its status changes."""
    obj = _decode(known.body)
    return digest({**obj, "status": None, "metadata": {**obj["metadata"], "resourceVersion": None}})


def fingerprint(body: bytes, intent: Json) -> int:
    """Hashes the child's UID, and its value for each second-level key that the intent has.

    Labels and annotations are shared with other writers, so there it covers only the intent's own.
    """
    live = _decode(body)
    parts = {section: _only(live.get(section), wanted) for section, wanted in intent.items()}
    metadata = parts["metadata"]
    metadata.update(uid=live["metadata"].get("uid"), resourceVersion=None)
    for shared in metadata.keys() & _SHARED:
        metadata[shared] = _only(metadata[shared] or {}, intent["metadata"][shared])
    return digest(parts)


def _only(found: Any, wanted: object) -> Any:
    if isinstance(found, dict) and isinstance(wanted, dict):
        return dict(zip(wanted, map(found.get, wanted), strict=True))
    return found
