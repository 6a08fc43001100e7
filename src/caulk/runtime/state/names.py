"""Repeatable names for children, so that a retry finds what the last attempt made.

A name ends in a hash of its owner's UID. An owner that is restored from a backup has a new UID, so
it may inherit the UID that its children were named for, which is then called their origin.
"""

import asyncio
import base64
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import msgspec

LONGEST = 52
"""The longest name that every kind allows. CronJobs and StatefulSets need room for a suffix."""
EVERY_NAME = "*"

Words: TypeAlias = Sequence[str]
"""The parts that `ctx.name` was given, as strings."""


def child_name(owner: str, uid: str, parts: Sequence[str | int]) -> str:
    """Joins what fits of the owner's name and the parts to a hash of the UID and the parts."""
    words = [str(part) for part in parts]
    suffix = suffix_of(uid, words)
    readable = re.sub(r"[^a-z0-9]+", "-", "-".join([owner, *words]).lower()).strip("-")
    if not readable[:1].isalpha():  # A Service's name must start with a letter.
        readable = f"x{readable}"
    return f"{readable[: LONGEST - len(suffix) - 1].rstrip('-')}-{suffix}"


def suffix_of(uid: str, words: Words) -> str:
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

    @property
    def default(self) -> str:
        return self.origins.get(EVERY_NAME) or self.uid

    def uid_for(self, words: Words) -> str:
        return (self.origins and self.origins.get(suffix_of(self.uid, words))) or self.default

    def joined(self, entries: Mapping[str, str]) -> "Origins":
        return Origins(self.uid, {**self.origins, **entries})

    def missing(self, marked: Iterable[Mapping[str, str]]) -> dict[str, str]:
        """The entries that children's marks have, and that this lacks."""
        return {key: uid for each in marked for key, uid in each.items() if key not in self.origins}

    def changes(self, choices: Iterable[tuple[Words, str]]) -> dict[str, str]:
        """The entries that it needs in order to make each of those names from that UID."""
        return {
            suffix_of(self.uid, words): uid for words, uid in choices if uid != self.uid_for(words)
        }


class ChildNames:
    """The names that one pass has been given."""

    def __init__(self, owner: str, inherited: Origins) -> None:
        self.inherited = inherited
        self.outdated = False
        """The owner has taken other names since this pass was given its own."""
        self.settled: set[str] = set()
        """The suffixes with which the pass has begun to make children."""
        self._owner = owner
        self._given: dict[str, Words] = {}
        """The parts of each name that has been generated, by the name's suffix."""

    @cached_property
    def deciding(self) -> asyncio.Lock:
        """Children that are made together decide their names one at a time, in order."""
        return asyncio.Lock()

    def generate(self, parts: Sequence[str | int]) -> str:
        words = [str(part) for part in parts]
        name = child_name(self._owner, self.inherited.uid_for(words), words)
        self._given[name.rpartition("-")[2]] = words
        return name

    def within(self, child: str) -> dict[str, Words]:
        """Returns the parts of each generated name that is in the child's name, by suffix.

        A generated name may be only a piece of it, as in ``f"{ctx.name()}-config"``.
        """
        suffixes = (child[start : start + 8] for start in range(len(child)))
        return {suffix: self._given[suffix] for suffix in suffixes if suffix in self._given}

    def origins_of(self, child: str) -> dict[str, str]:
        """The entries for a child's mark: the default, and those that its name depends on."""
        uid, origins = self.inherited.uid, self.inherited.origins
        keys = [EVERY_NAME, *(suffix_of(uid, words) for words in self.within(child).values())]
        return {key: origins[key] for key in keys if key in origins}

    def renamed(self, child: str, other: Origins) -> str:
        """What a child that this pass has named would be called under other origins."""
        for suffix, words in self.within(child).items():
            child = child.replace(suffix, suffix_of(other.uid_for(words), words))
        return child

    def renames(self, child: str, own: Origins) -> bool:
        """Whether the pass was given another name for parts from which that child's was made."""
        return own != self.inherited and any(
            (borne := suffix_of(own.uid_for(words), words)) != suffix and borne in child
            for suffix, words in self._given.items()
        )
