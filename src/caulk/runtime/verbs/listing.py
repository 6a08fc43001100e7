"""What `ctx.list` and `ctx.children` return."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, overload

from caulk.cache.store import StoreSnapshot
from caulk.kube.errors import Misfit
from caulk.runtime.state.handle import PassHandle, Walk
from caulk.runtime.state.logs import PassLog

T_co = TypeVar("T_co", covariant=True)


class Listing(Sequence[T_co]):
    """Objects as they were at one moment, in order of namespace and name.

    Each is decoded when it is taken out, so `len` and the names cost no decoding.

    An object that does not fit its model is reported and skipped by iteration. It exists all the
    same, so `len` and the names include it, and indexing it raises `Misfit`.
    """

    def __init__(
        self, snapshot: StoreSnapshot, read: Callable[[bytes], T_co], handle: PassHandle, walk: Walk
    ) -> None:
        self._snapshot = snapshot
        self._read = read
        self._handle = handle
        self._walk = walk

    @property
    def names(self) -> list[str]:
        """The name of each object."""
        self._walk.counted = True
        return self._snapshot.names.copy()

    @property
    def namespaced_names(self) -> list[tuple[str, str]]:
        """The namespace and name of each object. A cluster-scoped one has the namespace ``""``."""
        self._walk.counted = True
        return list(zip(self._snapshot.namespaces, self._snapshot.names, strict=True))

    def __len__(self) -> int:
        self._walk.counted = True
        return len(self._snapshot.entries)

    def __repr__(self) -> str:
        return f"<{len(self._snapshot.entries)} objects>"

    @overload
    def __getitem__(self, index: int) -> T_co: ...
    @overload
    def __getitem__(self, index: slice) -> "Listing[T_co]": ...
    def __getitem__(self, index: int | slice) -> "T_co | Listing[T_co]":
        namespaces, names, entries = self._snapshot
        if isinstance(index, slice):
            part = StoreSnapshot(namespaces[index], names[index], entries[index])
            return Listing(part, self._read, self._handle, self._walk)
        self._walk.decoded += 1
        return self._read(entries[index].body)

    def __reversed__(self) -> Iterator[T_co]:
        return iter(self[::-1])

    def __iter__(self) -> Iterator[T_co]:
        read, walk = self._read, self._walk
        for entry in self._snapshot.entries:
            walk.decoded += 1
            try:
                yield read(entry.body)
            except Misfit as error:
                self._handle.skipped = "an object that does not fit its model"
                if not entry.reported:
                    entry.reported = True
                    PassLog(self._handle).warning("Skipped: %s", str(error))
