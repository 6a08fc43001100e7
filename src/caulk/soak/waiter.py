"""Waits until an operator has done its work, on a machine that may be overloaded.

An operator that waits for its own rate limiter or for a back-off makes no request and uses no CPU,
but has not finished. Its queue's metrics show that, if it has them. Otherwise the waiter learns how
long the operator pauses in the middle of its work, and takes only a longer pause for the end.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from caulk.sandbox.nodes.nodes import Nodes, settle
from caulk.sandbox.operator_process import OperatorProcess
from caulk.soak.signals.queues import QueueState
from caulk.soak.signals.traffic import Traffic

_TICK = 0.015
_TICKS_A_LOOK = 4
_STRETCH = 6
"""How many times longer a wait may last, if the operator is busy all through it."""
_SILENCE = (0.04, 0.3)
"""The least and the most seconds without a request that count as quiet."""
_LONGEST_SETTLING = 60
_MISSES = 2
"""After this many changes in a row drew no reaction, the next is not waited for."""
_POLL = 0.2
"""The seconds between two readings of the queue's metrics during a long wait."""
_LONGEST_BACK_OFF = 2
_BACK_OFF_FACTOR = 2.5
"""A wait grows by this after each failure, to outlast a back-off that doubles."""
_LONGEST_PAUSE = 1.25
"""The longest pause in an operator's work that is looked for. Many retry after one second."""
_THROTTLE_PAUSE = 0.4
"""Twice the pause between two requests at client-go's default rate."""
_MOST_PAUSES = 4
_MARGIN = 1.5
_ANY_CHANGE = ""


class Waiter:
    def __init__(self, operator: OperatorProcess, traffic: Traffic) -> None:
        self.always_busy = False
        """Whether the operator never stops using CPU, so that its use of CPU is no sign of work."""
        self.loop_threshold = 100
        """About the most requests of one sort that a change causes. Four times this is a loop."""
        self.read_queue: Callable[[], Awaitable[QueueState | None]] | None = None
        self.gave_up = 0
        """How many waits ended before the operator had finished."""
        self._operator, self._traffic = operator, traffic
        self._latency = 0.1
        self._misses: Counter[str] = Counter()
        self._pauses: dict[str, float] = {}
        """The seconds without work that count as its end, for each sort of change."""
        self._learning = False
        self._changed = 0.0
        self._queue: QueueState | None = None
        self._stuck = 0.0
        """How many objects never leave the queue or their worker."""
        self._looping = False
        self._failing = 0
        """How many objects are known to fail at every reconcile."""
        self._nodes: Nodes | None = None
        self._settled_workloads: object = None

    def follow_workloads(self, nodes: Nodes | None, note: Callable[[str], None]) -> None:
        """Has `settle` wait for the workloads on these nodes too, as the operator may be doing."""
        self._nodes, self._note = nodes, note

    async def until(self, condition: Callable[[], object], patience: float) -> bool:
        """Waits for a condition, and returns whether it came true.

        Only time in which the operator is idle counts against `patience`, so neither a slow
        machine nor a throttled client makes the wait give up early.
        """
        deadline, ticks, idle = time.monotonic() + _STRETCH * patience, 0, 0.0
        self._traffic.collect()
        while not condition():
            if patience <= 0 or time.monotonic() > deadline:
                return False
            await self._tick()
            ticks += 1
            if ticks % _TICKS_A_LOOK == 0 and not (self._busy or self._pausing(_ANY_CHANGE)):
                idle += _TICK * _TICKS_A_LOOK
            if idle >= min(patience, 2 * _POLL):
                patience -= 0 if await self._has_queued_work() else idle
                idle = 0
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
        past_pause = self._timing_pauses() if self._learning and how not in self._pauses else None
        yield
        began, patience = time.monotonic(), min(0.1 + 3 * self._latency, 2)
        self._changed = began
        if self._misses[how] < _MISSES and await self.until(
            lambda: self._traffic.reactions > before, patience
        ):
            self._latency += (time.monotonic() - began - self._latency) / 4
        await self.settle(how)
        if past_pause and not self._failing:
            self._pauses.setdefault(how, 0)
            await self._learn_pause(how, _LONGEST_PAUSE, past_pause())
        self._misses[how] = 0 if self._traffic.reactions > before else self._misses[how] + 1

    async def settle(self, how: str = _ANY_CHANGE, *, workloads: bool = True) -> None:
        """Waits until the operator is quiet, and any workloads have settled."""
        await self._quiet(how)
        # A survey lists fifteen kinds, which costs more than most reconciles do.
        if not (workloads and self._nodes) or self._traffic.workloads == self._settled_workloads:
            return
        try:
            await settle(self._nodes, (), _LONGEST_SETTLING, lambda _: self._quiet(how))
            self._settled_workloads = self._traffic.workloads
        except TimeoutError as error:
            self._note(f"The {error}. From then on they were not waited for.")
            self._nodes = None

    @contextmanager
    def learning_pauses(self) -> Iterator[None]:
        """After the first change of each sort, waits to see if more work follows a pause."""
        self._learning = True
        try:
            yield
        finally:
            self._learning = False

    async def was_throttled(self) -> bool:
        """Whether work goes on after what seemed its end. If so, later waits allow for that."""
        if self._failing or (self._queue and self._queue.pending is not None):
            return False
        return await self._learn_pause(_ANY_CHANGE, _THROTTLE_PAUSE)

    @contextmanager
    def expecting_failures(self, objects: int) -> Iterator[None]:
        """While these objects fail, their retries never end, and so are not waited for."""
        known, self._failing = self._failing, objects
        try:
            yield
        finally:
            self._failing = known

    @contextmanager
    def restoring_background(self, *, unless: bool) -> Iterator[None]:
        """Forgets loops that the block provoked, so that the next phase does not ignore them."""
        known = set(self._traffic.background), self.always_busy, self._looping
        yield
        if not unless:
            self._traffic.background, self.always_busy, self._looping = known

    async def _quiet(self, how: str) -> None:
        """Waits until the operator is quiet. Requests that never stop are marked as background."""
        traffic, began = self._traffic, time.monotonic()
        silence = back_off = min(max(_SILENCE[0], _MARGIN * self._latency), _SILENCE[1])
        before, earlier, due = traffic.seen.copy(), self._queue, began + silence
        finished = earlier.finished if earlier else 0
        while (now := time.monotonic()) < began + _LONGEST_SETTLING:
            await self._tick()
            self._note_loops(traffic.seen - before)
            overdue = self._failing and now > began + _LONGEST_BACK_OFF
            if now < due or not (overdue or self._silent(how, silence)):
                continue
            queued, queue = await self._has_queued_work(), self._queue
            if overdue and queue and queue.finished >= finished + 2 * self._failing:
                return
            failed = queue and earlier and queue.failed > earlier.failed and not self._failing
            if failed and not self._looping and back_off < _LONGEST_BACK_OFF / _BACK_OFF_FACTOR:
                back_off *= _BACK_OFF_FACTOR
                due = time.monotonic() + back_off
            elif queued or not self._silent(how, silence):
                due = time.monotonic() + min(_POLL, max(silence, (now - began) / 4))
            else:
                return
            earlier = queue
        self._give_up(traffic.seen - before)

    def _silent(self, how: str, seconds: float) -> bool:
        traffic = self._traffic
        traffic.collect()
        if time.monotonic() < traffic.last_reaction + seconds or self._pausing(how):
            return False
        return not (traffic.retry_due(_LONGEST_BACK_OFF) and not self._looping) and not self._busy

    def _pausing(self, how: str) -> bool:
        pause = max(self._pauses.get(how, 0), self._pauses.get(_ANY_CHANGE, 0))
        return time.monotonic() < max(self._traffic.last_work, self._changed) + pause

    async def _has_queued_work(self) -> bool:
        earlier, queue = self._queue, await self.read_queue() if self.read_queue else None
        self._queue = queue
        if queue and queue.pending is not None:
            self._stuck = min(self._stuck, queue.pending)
            return queue.pending > self._stuck and not self._looping
        if queue and earlier and (requests := queue.requests - earlier.requests) > 0:
            pause = min((queue.throttled - earlier.throttled) / requests, _LONGEST_PAUSE)
            self._allow_for(_ANY_CHANGE, pause)
        return False

    def _timing_pauses(self) -> Callable[[], float]:
        """Returns a function that gives the longest pause from now on that nothing else explains.

        On a slow machine a pause may be over before the waiter begins to listen for one.
        """
        traffic = self._traffic
        workloads, cpu = traffic.workloads, self._operator.tree_cpu_seconds
        traffic.time_pauses()

        def longest() -> float:
            queued = self._queue and self._queue.pending is not None
            if queued or traffic.workloads != workloads:
                return 0
            working = self._operator.tree_cpu_seconds - cpu
            return min(max(traffic.longest_pause - working, 0), _LONGEST_PAUSE)

        return longest

    async def _learn_pause(self, how: str, longest: float, past: float = 0) -> bool:
        """Listens for work that follows a pause, and returns whether there was any."""
        traffic, known = self._traffic, dict(self._pauses)
        self._allow_for(how, past)
        for pauses in range(_MOST_PAUSES):
            paused, before = max(traffic.last_work, self._changed), traffic.last_work
            if not await self.until(lambda: traffic.last_work > before, longest):  # noqa: B023
                return pauses > 0
            self._allow_for(how, min(traffic.last_work - paused, longest))
            await self.settle(how)
        self._pauses = known  # Work that never ends comes from a timer.
        return False

    def _allow_for(self, how: str, pause: float) -> None:
        self._pauses[how] = max(self._pauses.get(how, 0), _MARGIN * pause)

    def _note_loops(self, requests: Counter[str]) -> None:
        if loops := {key for key, n in requests.items() if n > 4 * self.loop_threshold}:
            self._traffic.background |= loops
            self.always_busy = self._looping = True

    def _give_up(self, requests: Counter[str]) -> None:
        """Takes whatever is still going on for something that never ends."""
        self.gave_up += 1
        self._traffic.background |= set(requests)
        self._stuck = (self._queue and self._queue.pending) or 0
        self.always_busy = True

    @property
    def _busy(self) -> bool:
        return self._traffic.waiting or (not self.always_busy and self._operator.runnable)

    async def _tick(self, seconds: float = _TICK) -> None:
        await asyncio.sleep(seconds)
        self._operator.check()
        self._traffic.collect()
