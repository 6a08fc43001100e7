"""The limit on Helm processes, which does not count the few that only wait for a hook."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

log = logging.getLogger("caulk")

IDLE_FOR = 2.0
"""A process that has used no CPU for this many seconds is taken to be waiting."""
WAITING_PER_SLOT = 2


class ProcessSlots:
    def __init__(self, count: int) -> None:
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
