"""Waits for workloads to settle, alone or together with an operator."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

_INTERVAL = 0.02
_STILL_FOR = 1.5
"""For how long nothing must change around an object that may be stuck. The scheduler tries a pod
again within a second of a change that could help it."""
_MOST_PER_SURVEY = 0.3
"""How much of that time one survey can count for. A slow API server then makes the wait longer."""


class Survey(NamedTuple):
    version: str
    """A value that differs between two surveys if any object that they read has changed."""
    work: str = ""
    """Something that is still to happen."""
    certain: bool = False


class Settling:
    """Remembers the last survey, so that objects known to be stuck delay no later wait.

    Time in which the scheduler or a controller is `busy` does not count towards being stuck.
    """

    def __init__(
        self, look: Callable[[Sequence[str]], Awaitable[Survey]], busy: Callable[[], bool]
    ) -> None:
        self._look, self._busy = look, busy
        self._last, self._still = Survey(""), 0.0
        self._counted = 0.0

    async def wait(
        self,
        namespaces: Sequence[str],
        timeout: float,
        quiet: Callable[[float], Awaitable[None]] | None = None,
    ) -> None:
        """`quiet` waits for an operator, for so many seconds. Each may give the other more to do.

        A survey's lists are not of one moment, so it counts only if the next one finds the same.
        """
        deadline = time.monotonic() + timeout
        settled: Survey | None = None
        if quiet:
            await quiet(timeout)
        while True:
            asked = time.monotonic()
            found, now = await self._look(namespaces), time.monotonic()
            if found == settled:
                return
            if found != self._last:
                self._last, self._still = found, 0.0
            stuck = not found.certain and self._still >= _STILL_FOR
            again, settled = settled is not None, found if stuck or not found.work else None
            if now > deadline and (again or not settled):
                obstacle = found.work or "they keep changing"
                raise TimeoutError(f"workloads have not settled after {timeout:g} s: {obstacle}")
            if not settled:
                await asyncio.sleep(max(_INTERVAL, now - asked))
                if found.work and not found.certain and not self._busy():
                    self._count_stillness(found, asked)
            elif quiet:
                await quiet(timeout)

    def _count_stillness(self, found: Survey, asked: float) -> None:
        """Several callers may wait at once, and no time must be counted twice."""
        now = time.monotonic()
        if found == self._last:
            self._still += min(now - max(asked, self._counted), _MOST_PER_SURVEY)
        self._counted = now
