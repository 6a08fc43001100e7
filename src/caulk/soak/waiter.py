"""Waits for an operator that does not report its progress, on a machine that may be overloaded."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from caulk.sandbox.nodes.nodes import Nodes, settle
from caulk.sandbox.operator_process import OperatorProcess
from caulk.soak.signals.traffic import Traffic

_TICK = 0.015
_TICKS_A_LOOK = 4
_STRETCH = 6
"""How many times longer a wait may last, if the operator is busy all through it."""
_SILENCE = (0.04, 0.3)
"""The least and the most seconds without a request that count as quiet."""
_LONGEST_SETTLING = 30
_MISSES = 2
"""After this many changes in a row drew no reaction, the next is not waited for."""


class Waiter:
    def __init__(self, operator: OperatorProcess, traffic: Traffic) -> None:
        self.always_busy = False
        """Whether the operator never stops using CPU, so that its use of CPU is no sign of work."""
        self.loop_threshold = 100
        """More requests of one sort than this, without a pause, are taken to be a loop."""
        self._operator, self._traffic = operator, traffic
        self._latency = 0.1
        self._misses: Counter[str] = Counter()
        self._nodes: Nodes | None = None

    def follow_workloads(self, nodes: Nodes | None, note: Callable[[str], None]) -> None:
        """Has `settle` wait for the workloads on these nodes too, as the operator may be doing."""
        self._nodes, self._note = nodes, note

    async def until(self, condition: Callable[[], object], patience: float) -> bool:
        """Waits for a condition, and returns whether it came true.

        Only time in which the operator is idle counts against `patience`, so a slow machine does
        not make the wait give up early.
        """
        deadline, ticks = time.monotonic() + _STRETCH * patience, 0
        self._traffic.collect()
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
    async def expecting_reaction(self, how: str) -> AsyncIterator[None]:
        """After the block, waits for the operator to react, if it usually does, and to finish."""
        self._traffic.collect()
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
        """Waits until the operator is quiet, and any workloads have settled."""
        if not self._nodes:
            return await self._quiet()
        try:
            await settle(self._nodes, (), 2 * _LONGEST_SETTLING, lambda _: self._quiet())
        except TimeoutError as error:
            self._note(f"The {error}. From then on they were not waited for.")
            self._nodes = None

    async def _quiet(self) -> None:
        """Waits until the operator is quiet. Requests that never stop are marked as background."""
        traffic, began = self._traffic, time.monotonic()
        silence = min(max(_SILENCE[0], 1.5 * self._latency), _SILENCE[1])
        before = traffic.seen.copy()
        while time.monotonic() < began + _LONGEST_SETTLING:
            await self._tick()
            if time.monotonic() > max(began, traffic.last_reaction) + silence and not self._busy:
                return
            loops = {
                key for key, n in traffic.seen.items() if n - before[key] > self.loop_threshold
            }
            if loops - traffic.background:
                traffic.background |= loops
                self.always_busy = True
        traffic.background |= set(traffic.seen - before)
        self.always_busy = True

    @contextmanager
    def restoring_background(self, *, unless: bool) -> Iterator[None]:
        """Forgets loops that the block provoked, so that the next phase does not ignore them."""
        known = set(self._traffic.background), self.always_busy
        yield
        if not unless:
            self._traffic.background, self.always_busy = known

    @property
    def _busy(self) -> bool:
        return self._traffic.waiting or (not self.always_busy and self._operator.runnable)

    async def _tick(self, seconds: float = _TICK) -> None:
        await asyncio.sleep(seconds)
        self._operator.check()
        self._traffic.collect()
