"""The limit on how many of a controller's passes run at once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from caulk.kube.wire import Key


class WorkerSlots:
    """A pass takes a worker as it starts. If it stalls on something slow, it may free it early."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._free = asyncio.Semaphore(count)
        self._taken_by: set[Key] = set()
        self._overstaying = 0

    async def reserve(self) -> bool:
        """Waits until a worker is free. `assign` then gives it to an object's pass."""
        return await self._free.acquire()

    def assign(self, key: Key) -> None:
        self._taken_by.add(key)

    def free(self, key: Key) -> None:
        """Lets another pass start. It does nothing if this object's worker is free already."""
        if key in self._taken_by:
            self._taken_by.remove(key)
            self._free.release()

    @contextmanager
    def overstaying(self, key: Key) -> Iterator[None]:
        """Frees the worker of a pass that only waits for its threads.

        Once as many passes are waiting as there are workers, the rest keep theirs, so that stuck
        threads cannot pile up without limit.
        """
        self._overstaying += 1
        if self._overstaying <= self._count:
            self.free(key)
        try:
            yield
        finally:
            self._overstaying -= 1
