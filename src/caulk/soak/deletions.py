"""Tells a deletion that is slow from one that never ends.

A finalizer may rightly take a while. A Crossplane provider, for example, does not believe that an
external resource is gone until 30 s after it created it.
"""

import time
from collections.abc import Awaitable, Callable

from caulk.soak.journal import Journal
from caulk.soak.waiter import Waiter

_USUAL = 2
_FURTHER = 5
"""The grace periods that every deletion gets, and those added before it is called stuck."""


class DeletionWaiter:
    def __init__(self, waiter: Waiter, journal: Journal, grace: float) -> None:
        self._waiter, self._journal, self._grace = waiter, journal, grace
        self._slow = 0.0
        """The seconds that the first slow deletion took."""

    @property
    def patience(self) -> float:
        """The idle seconds within which this operator's deletions have ended so far."""
        return self._slow + _USUAL * self._grace

    async def outwait(self, gone: Callable[[], bool], poke: Callable[[], Awaitable[None]]) -> None:
        """Waits far longer than usual, and pokes the objects so that no back-off delays them."""
        began = time.monotonic()
        if await self._waiter.until(gone, self.patience):
            return
        for _ in range(2 * _FURTHER):
            await poke()
            if await self._waiter.until(gone, self._grace / 2):
                if not self._slow:
                    self._slow = time.monotonic() - began
                    self._journal.note(f"A deletion took {self._slow:.0f} s, so the run is slower.")
                return
