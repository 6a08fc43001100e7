"""Tracing of allocations, to show which lines hold memory that was allocated since it started."""

import asyncio
import gc
import tracemalloc

FRAMES = 8
SHOWN = 25


class MemoryTracing:
    """Tracing slows every allocation, so it runs only between `start` and `stop`."""

    def __init__(self) -> None:
        self._baseline: tracemalloc.Snapshot | None = None
        self._ours = False
        """Whether this object started the tracing.

        If PYTHONTRACEMALLOC did, `stop` leaves it on.
        """

    def start(self) -> None:
        """Starts tracing, or moves the baseline to now if it has been started already."""
        if not tracemalloc.is_tracing():
            tracemalloc.start(FRAMES)
            self._ours = True
        self._baseline = _snapshot()

    def stop(self) -> None:
        if self._ours:
            tracemalloc.stop()
        self._baseline, self._ours = None, False

    async def report(self) -> str | None:
        """Describes what has been allocated since the baseline. Returns `None` if not tracing."""
        if self._baseline is None or not tracemalloc.is_tracing():
            return None
        return await asyncio.to_thread(_compare, _snapshot(), self._baseline)


def _snapshot() -> tracemalloc.Snapshot:
    gc.collect()  # Garbage that has yet to be collected is no leak.
    return tracemalloc.take_snapshot()


def _compare(now: tracemalloc.Snapshot, baseline: tracemalloc.Snapshot) -> str:
    changes = [
        change
        for change in now.compare_to(baseline, "traceback")
        if change.size_diff and change.traceback[-1].filename != tracemalloc.__file__
    ]
    lines = [f"{sum(change.size_diff for change in changes):+,} bytes since the start"]
    for change in changes[:SHOWN]:
        lines += ["", f"{change.size_diff:+,} bytes in {change.count_diff:+,} blocks"]
        lines += [f"  {frame.filename}:{frame.lineno}" for frame in change.traceback]
    return "\n".join(lines) + "\n"
