"""Waiting for an operator that says nothing of its progress, on a machine that may be starved."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from caulk.soak.signals.traffic import Traffic
from caulk.soak.subject import Subject

_TICK = 0.015
_TICKS_A_LOOK = 4
_STRETCH = 6
"""How many times longer a wait may last, if the operator is busy all through it."""
_SILENCE = (0.04, 0.3)
"""Bounds on the seconds without a request that count as quiet."""
_LONGEST_SETTLING = 30
_MISSES = 2
"""After so many prods in a row had no effect, none is expected of the next."""


class Clock:
    def __init__(self, subject: Subject, traffic: Traffic) -> None:
        self.restless = False
        """The operator is always running, so that this says nothing."""
        self.most_alike = 100
        """More requests of one sort than this, without a pause, are a loop."""
        self._subject, self._traffic = subject, traffic
        self._latency = 0.1
        self._misses: Counter[str] = Counter()

    async def until(self, condition: Callable[[], object], patience: float) -> bool:
        """Waits for so many seconds in which the operator was idle and this process had a core."""
        deadline, ticks = time.monotonic() + _STRETCH * patience, 0
        self._traffic.absorb()
        while not condition():
            if patience <= 0 or time.monotonic() > deadline:
                return False
            await self._tick()
            ticks += 1
            if ticks % _TICKS_A_LOOK == 0 and not self._busy:
                patience -= _TICK * _TICKS_A_LOOK
        return True

    async def idle(self, seconds: float) -> None:
        await self.until(lambda: False, seconds)

    async def sleep(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            await self._tick(min(left, 0.1))

    @asynccontextmanager
    async def prodding(self, how: str) -> AsyncIterator[None]:
        """Afterwards waits for the operator to react, if it does to such things, and to finish."""
        self._traffic.absorb()
        before = self._traffic.reactions
        yield
        began, patience = time.monotonic(), min(0.1 + 3 * self._latency, 2)
        if self._misses[how] < _MISSES and await self.until(
            lambda: self._traffic.reactions > before, patience
        ):
            self._latency += (time.monotonic() - began - self._latency) / 4
        await self.settle()
        self._misses[how] = 0 if self._traffic.reactions > before else self._misses[how] + 1

    async def settle(self) -> None:
        """Waits until the operator has stopped, or has shown that it will not."""
        traffic, began = self._traffic, time.monotonic()
        silence = min(max(_SILENCE[0], 1.5 * self._latency), _SILENCE[1])
        before = traffic.seen.copy()
        while time.monotonic() < began + _LONGEST_SETTLING:
            await self._tick()
            if time.monotonic() > max(began, traffic.last_reaction) + silence and not self._busy:
                return
            loops = {key for key, n in traffic.seen.items() if n - before[key] > self.most_alike}
            if loops - traffic.chatter:
                traffic.chatter |= loops
                self.restless = True
        traffic.chatter |= set(traffic.seen - before)
        self.restless = True

    @contextmanager
    def forgetting(self, *, unless: bool) -> Iterator[None]:
        """A loop that one phase provokes is not expected of the next."""
        known = set(self._traffic.chatter), self.restless
        yield
        if not unless:
            self._traffic.chatter, self.restless = known

    @property
    def _busy(self) -> bool:
        return self._traffic.waiting or (not self.restless and self._subject.runnable)

    async def _tick(self, seconds: float = _TICK) -> None:
        await asyncio.sleep(seconds)
        self._subject.check()
        self._traffic.absorb()
