"""A compact mapping from keys to sets, for very many keys that mostly have one member."""

from collections.abc import Collection, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

FEW = 8
"""Groups up to this size are tuples. A tuple of one takes a quarter of the memory of a set."""


class Groups(Generic[K, V]):
    """A mapping from keys to sets, in which a key exists only while it has a member."""

    __slots__ = ("_groups",)

    def __init__(self) -> None:
        self._groups: dict[K, tuple[V, ...] | set[V]] = {}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def __contains__(self, key: K) -> bool:
        return key in self._groups

    def __getitem__(self, key: K) -> Collection[V]:
        return self._groups.get(key, ())

    @property
    def members(self) -> int:
        return sum(map(len, self._groups.values()))

    def add(self, key: K, member: V) -> None:
        group = self._groups.get(key, ())
        if isinstance(group, set):
            group.add(member)
        elif member not in group:
            self._groups[key] = (*group, member) if len(group) < FEW else {*group, member}

    def discard(self, key: K, member: V) -> None:
        group = self._groups.get(key, ())
        if isinstance(group, set):
            group.discard(member)
        else:
            group = self._groups[key] = tuple([each for each in group if each != member])
        if not group:
            del self._groups[key]
