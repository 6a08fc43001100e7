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
"""The longest name that every kind allows. CronJobs and StatefulSets need room for a suffix."""
EVERY_NAME = "*"


def child_name(owner: str, uid: str, parts: Sequence[str | int]) -> str:
    """Joins what fits of the owner's name and the parts to a hash of the UID and the parts."""
    words = [str(part) for part in parts]
    suffix = suffix_of(uid, words)
    readable = re.sub(r"[^a-z0-9]+", "-", "-".join([owner, *words]).lower()).strip("-")
    if not readable[:1].isalpha():  # A Service's name must start with a letter.
        readable = f"x{readable}"
    return f"{readable[: LONGEST - len(suffix) - 1].rstrip('-')}-{suffix}"


def suffix_of(uid: str, words: Sequence[str]) -> str:
    hashed = hashlib.sha256(msgspec.json.encode([uid, *words])).digest()
    return base64.b32encode(hashed[:5]).decode().lower()


def looks_hashed(name: str) -> bool:
    return re.search(r"-[a-z2-7]{8}\b", name) is not None


class Origins(msgspec.Struct, frozen=True):
    """The annotation in which an owner records the earlier UIDs that its children are named for.

    It is valid only on the object with that `uid`, so a copy of the owner ignores it.
    """

    uid: str
    origins: dict[str, str] = {}
    """The earlier UID, by the suffix that a name would otherwise have, or under `EVERY_NAME`."""

    @classmethod
    def read(cls, annotation: str | None, uid: str) -> "Origins":
        try:
            found = msgspec.json.decode(annotation, type=cls) if annotation else cls(uid)
        except msgspec.DecodeError:
            return cls(uid)
        return found if found.uid == uid else cls(uid)


class ChildNames:
    """Generates names for one pass, and remembers them in order to recognize them in children."""

    def __init__(self, owner: str, inherited: Origins) -> None:
        self.inherited = inherited
        self.outdated = False
        """Whether the owner has inherited other names since this pass generated its own."""
        self._owner = owner
        self._given: dict[str, tuple[str, Sequence[str]]] = {}
        """The UID and the words from which each generated suffix was made."""

    def generate(self, parts: Sequence[str | int]) -> str:
        words, uid = [str(part) for part in parts], self.inherited.uid
        if origins := self.inherited.origins:
            uid = origins.get(suffix_of(uid, words)) or origins.get(EVERY_NAME) or uid
        name = child_name(self._owner, uid, words)
        self._given[name.rpartition("-")[2]] = uid, words
        return name

    def origin_of(self, child: str) -> str:
        """Returns the earlier UID that a child is named for, or an empty string."""
        uids = (uid for _, uid, _ in self._within(child)) if self.inherited.origins else ()
        return next((uid for uid in uids if uid != self.inherited.uid), "")

    def unsettled(self, child: str) -> dict[str, Sequence[str]]:
        """Returns the generated suffixes in a child's name that may yet be inherited, with their
        words.

        A suffix that was inherited individually is final. Otherwise two children that share it
        could keep changing it back and forth.
        """
        return {
            suffix: words
            for suffix, _, words in self._within(child)
            if suffix_of(self.inherited.uid, words) not in self.inherited.origins
        }

    def _within(self, child: str) -> Iterator[tuple[str, str, Sequence[str]]]:
        """Finds generated suffixes anywhere in a child's name, as in ``f"{ctx.name()}-config"``."""
        for start in range(len(child) if self._given else 0):
            if given := self._given.get(suffix := child[start : start + 8]):
                yield suffix, *given
