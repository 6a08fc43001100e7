"""Repeatable names for children, so that a retry finds what the last attempt made.

A name ends in a hash of its owner's UID. An owner that is restored from a backup has a new UID, so
it may inherit the UID that its children were named for, which is then called their origin.
"""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence

import msgspec

LONGEST = 52
"""The least that any kind allows: CronJobs and StatefulSets need room for a suffix."""
EVERY_NAME = "*"


def child_name(owner: str, uid: str, parts: Sequence[str | int]) -> str:
    """As much of the owner's name and the parts as fits, then a hash of the UID and the parts."""
    words = [str(part) for part in parts]
    suffix = suffix_of(uid, words)
    readable = re.sub(r"[^a-z0-9]+", "-", "-".join([owner, *words]).lower()).strip("-")
    if not readable[:1].isalpha():  # a Service's name must start with a letter
        readable = f"x{readable}"
    return f"{readable[: LONGEST - len(suffix) - 1].rstrip('-')}-{suffix}"


def suffix_of(uid: str, words: Sequence[str]) -> str:
    hashed = hashlib.sha256(msgspec.json.encode([uid, *words])).digest()
    return base64.b32encode(hashed[:5]).decode().lower()


def looks_hashed(name: str) -> bool:
    return re.search(r"-[a-z2-7]{8}\b", name) is not None


class Origins(msgspec.Struct, frozen=True):
    """An owner's annotation. It counts only on the object with that UID, and so on no copy."""

    uid: str
    origins: dict[str, str] = {}
    """By the suffix that a name would otherwise have, or by `EVERY_NAME`."""

    @classmethod
    def read(cls, annotation: str | None, uid: str) -> "Origins":
        try:
            found = msgspec.json.decode(annotation, type=cls) if annotation else cls(uid)
        except msgspec.DecodeError:
            return cls(uid)
        return found if found.uid == uid else cls(uid)


class ChildNames:
    """The names that one pass has been given."""

    def __init__(self, owner: str, inherited: Origins) -> None:
        self.inherited = inherited
        self.outdated = False
        """The owner has inherited other names since this pass was given its own."""
        self._owner = owner
        self._given: dict[str, tuple[str, Sequence[str]]] = {}
        """By suffix, the UID and the words from which it was made."""

    def generate(self, parts: Sequence[str | int]) -> str:
        words, uid = [str(part) for part in parts], self.inherited.uid
        if origins := self.inherited.origins:
            uid = origins.get(suffix_of(uid, words)) or origins.get(EVERY_NAME) or uid
        name = child_name(self._owner, uid, words)
        self._given[name.rpartition("-")[2]] = uid, words
        return name

    def origin_of(self, child: str) -> str:
        """The earlier UID that a child is named for, or an empty string."""
        uids = (uid for _, uid, _ in self._within(child)) if self.inherited.origins else ()
        return next((uid for uid in uids if uid != self.inherited.uid), "")

    def unsettled(self, child: str) -> dict[str, Sequence[str]]:
        """The suffixes in a child's name, with their words, but for those inherited one by one.

        Such a choice is final, or two children that share a name could move it to and fro.
        """
        return {
            suffix: words
            for suffix, _, words in self._within(child)
            if suffix_of(self.inherited.uid, words) not in self.inherited.origins
        }

    def _within(self, child: str) -> Iterator[tuple[str, str, Sequence[str]]]:
        """A name may be only a part of the child's, as in ``f"{ctx.name()}-config"``."""
        for start in range(len(child) if self._given else 0):
            if given := self._given.get(suffix := child[start : start + 8]):
                yield suffix, *given
