"""The limit on Helm processes, which does not count the few that only wait for a hook."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from caulk.kube.limits import MIB

log = logging.getLogger("caulk")

IDLE_FOR = 2.0
"""A process that has used no CPU for this many seconds is taken to be waiting."""
WAITING_PER_SLOT = 2
MEMORY_PER_PROCESS = 24 * MIB
"""What a Helm at work on an ordinary chart does not share with the others."""
CGROUP = Path("/sys/fs/cgroup")


class ProcessSlots:
    def __init__(self, count: int) -> None:
        self._count = count
        self._held_back = 0
        self._working = asyncio.Semaphore(count)
        self._most_waiting = WAITING_PER_SLOT * count
        self._waiting = asyncio.Semaphore(self._most_waiting)

    @asynccontextmanager
    async def slot(self, is_idle: Callable[[], bool]) -> AsyncIterator[None]:
        """Holds a slot for the block. `is_idle` is asked about the time since its last call."""
        held = self._working

        async def step_aside() -> None:
            nonlocal held
            while True:
                await asyncio.sleep(IDLE_FOR)
                if is_idle():
                    break
            if self._waiting.locked():
                log.warning(
                    "More than %d Helm processes are waiting for hooks, so other releases may "
                    "have to wait too: allow more Helm processes",
                    self._most_waiting,
                )
            await self._until_there_is_memory()
            await self._waiting.acquire()
            held = self._waiting
            self._working.release()

        await held.acquire()
        watching = asyncio.create_task(step_aside())
        try:
            yield
        finally:
            watching.cancel()
            held.release()
            await asyncio.wait([watching])

    async def _until_there_is_memory(self) -> None:
        """Waits until there is room for a Helm in each slot that no other idle one keeps."""

        def is_short() -> bool:
            return _free_memory() < MEMORY_PER_PROCESS * (self._count - self._held_back + 1)

        self._held_back += 1
        try:
            if is_short():
                log.warning(
                    "A Helm process is waiting for a hook, and there is no memory for one more, so "
                    "other releases may have to wait too: raise the memory limit"
                )
            while is_short():
                await asyncio.sleep(IDLE_FOR)
        finally:
            self._held_back -= 1


def _free_memory() -> float:
    """The bytes up to the container's limit. Files do not count, as the kernel can drop them."""
    try:
        limit = int((CGROUP / "memory.max").read_text("ascii"))
        used = dict(
            line.split() for line in (CGROUP / "memory.stat").read_text("ascii").splitlines()
        )
    except (OSError, ValueError):  # There is no cgroup v2, or its limit is "max".
        return math.inf
    return limit - int(used["anon"])


class Activity:
    """Tells whether one Helm process, or the operator on its behalf, has been at work."""

    def __init__(self) -> None:
        self.pid: int | None = None
        self.post_rendering = False
        self._ticks = 0

    def is_idle(self) -> bool:
        try:
            fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
            ticks = int(fields[11]) + int(fields[12])
        except OSError:  # Without /proc, only the time that has passed counts.
            ticks = self._ticks
        used, self._ticks = ticks - self._ticks, ticks
        # Go's runtime wakes now and then, which may come to one tick.
        return used <= 1 and self.pid is not None and not self.post_rendering
