"""Handing over a busy server's answers several at a time.

A process that wakes for every reply runs all of its code from cold caches, at a few times the cost
of running it again. So while many requests are under way, a reply waits for half of the others, as
a network card holds back interrupts. The server still has the other half to work on, and a request
that has little company is never kept waiting.
"""

import asyncio
from contextvars import Context

FEW = 4
"""With fewer requests under way, nothing is held."""
LONGEST_HOLD = 0.01


class Batch:
    __slots__ = ("_held", "_loop", "_replies", "_timer", "under_way")

    def __init__(self) -> None:
        self.under_way = 0
        """Requests that have been sent, and whose callers have not had the reply."""
        self._loop = asyncio.get_running_loop()
        self._held: list[asyncio.Future[None]] = []
        self._replies = 0
        self._timer: asyncio.TimerHandle | None = None

    def hand_over(self, waiter: asyncio.Future[None], *, reply: bool) -> None:
        """Wakes the waiter, now or soon. What is no `reply`, such as an event, goes along."""
        self._held.append(waiter)
        self._replies += reply
        if self.under_way < FEW or 2 * self._replies >= self.under_way:
            self.release()
        elif self._timer is None:
            self._timer = self._loop.call_later(LONGEST_HOLD, self.release, context=Context())

    def release(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        held, self._held, self._replies, self._timer = self._held, [], 0, None
        for waiter in held:
            if not waiter.done():
                waiter.set_result(None)
