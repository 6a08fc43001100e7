"""The work queue, which decides which object is reconciled next.

A key is queued at most once and worked on by at most one pass; added during its pass, it gets
exactly one more. Changes go before routine work (the first list, polls and retries), so a restart
with many objects does not delay the one that somebody has just edited.
"""

import asyncio
import contextvars
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from caulk.runtime.state.counters import QueueCounters
from caulk.runtime.state.pass_records import MOST_LISTED

K = TypeVar("K", bound=Hashable)

FAIR_SHARE = 8
"""Routine work gets at least one turn in this many, however many changes keep coming."""


class Queue(Generic[K]):
    def __init__(self) -> None:
        self.counters = QueueCounters()
        self.urgent: OrderedDict[K, float] = OrderedDict()
        self.routine: OrderedDict[K, float] = OrderedDict()
        self.active: dict[K, float] = {}
        """`urgent`, `routine` and `active` map each key to the time at which it entered them."""
        self.timers: dict[K, tuple[float, asyncio.TimerHandle]] = {}
        self.causes: dict[K, list[str]] | None = None
        """What has woken each key since its last pass began. It is `None` unless that is traced."""
        self._again: dict[K, bool] = {}
        self._loop = asyncio.get_running_loop()
        self._context = contextvars.Context()
        self._added = asyncio.Event()
        self._turn = 0
        self._closed = False

    def __len__(self) -> int:
        return len(self.urgent) + len(self.routine)

    def add(self, key: K, *, urgent: bool = True) -> None:
        if self._closed or key in self.urgent:
            return
        if key in self.active:
            self._again[key] = urgent or self._again.get(key, False)
        elif key not in self.routine:
            self._stop_timer(key)
            (self.urgent if urgent else self.routine)[key] = self._loop.time()
            self.counters.adds += 1
            self._added.set()
        elif urgent:
            self.urgent[key] = self.routine.pop(key)

    def note(self, key: K, cause: str) -> None:
        """Notes why a key is about to be added, if that is traced."""
        if self.causes is not None and not self._closed:
            causes = self.causes.setdefault(key, [])
            if cause not in causes and len(causes) < MOST_LISTED:
                causes.append(cause)

    def move_to_front(self, key: K) -> None:
        """Moves a key to the front of the routine work, if it is queued there."""
        if key in self.routine:
            self.routine.move_to_end(key, last=False)

    def add_after(self, key: K, delay: float) -> None:
        """Queues a key after a delay.

        Of several delays the one that ends first wins, and the timer is cancelled if the key is
        queued sooner.
        """
        due = self._loop.time() + delay
        if delay <= 0:
            self.add(key, urgent=False)
        elif self._closed or key in self.urgent or key in self.routine:
            return
        elif key not in self.timers or due < self.timers[key][0]:
            self._stop_timer(key)
            self.timers[key] = (
                due,
                self._loop.call_at(due, self._timer_fired, key, context=self._context),
            )

    async def take(self) -> K | None:
        """Waits for the next key, which stays active until `done`. Returns `None` once closed."""
        while not self._closed and not len(self):
            self._added.clear()
            await self._added.wait()
        if self._closed:
            return None
        self._turn = (self._turn + 1) % FAIR_SHARE
        line = (self.urgent or self.routine) if self._turn else (self.routine or self.urgent)
        key, since = line.popitem(last=False)
        self.active[key] = now = self._loop.time()
        self.counters.waiting.observe(now - since)
        return key

    def done(self, key: K) -> None:
        self.counters.working.observe(self._loop.time() - self.active.pop(key))
        if key in self._again:
            self.add(key, urgent=self._again.pop(key))

    def forget(self, key: K) -> None:
        self._stop_timer(key)
        for keys in (self.urgent, self.routine, self._again, self.causes or {}):
            keys.pop(key, None)

    def close(self) -> None:
        self._closed = True
        for key in [*self.timers, *self.urgent, *self.routine]:
            self.forget(key)
        self._added.set()

    def _timer_fired(self, key: K) -> None:
        del self.timers[key]
        self.add(key, urgent=False)

    def _stop_timer(self, key: K) -> None:
        if timer := self.timers.pop(key, None):
            timer[1].cancel()
