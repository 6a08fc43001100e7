"""Many deadlines of one length, on one timer.

Nearly all deadlines are withdrawn long before they are due, and an event loop timer for each would
cost more than the request that it guards. Because they are equally long, they fall due in the order
in which they were set.
"""

import asyncio
from collections.abc import Callable, Hashable
from contextvars import Context
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_SLACK = 0.001
"""The resolution of the loop's clock in seconds. Its timers can fire this much early."""


class Deadlines(Generic[T]):
    __slots__ = ("_due", "_expire", "_loop", "_seconds", "_timer")

    def __init__(self, seconds: float, expire: Callable[[T], object]) -> None:
        self._seconds = seconds
        self._expire = expire
        self._loop = asyncio.get_running_loop()
        self._due: dict[T, float] = {}
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._due)

    def set(self, item: T) -> None:
        """Starts the deadline of an item, which must not have one already."""
        self._due[item] = due = self._loop.time() + self._seconds
        if self._timer is None:
            self._arm(due)

    def withdraw(self, item: T) -> None:
        self._due.pop(item, None)

    def take_newest(self) -> T:
        return self._due.popitem()[0]

    def close(self) -> None:
        self._due.clear()
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _arm(self, due: float) -> None:
        self._timer = self._loop.call_at(due + _SLACK, self._expire_due, context=Context())

    def _expire_due(self) -> None:
        now, self._timer = self._loop.time(), None
        late = [item for item, due in self._due.items() if due <= now]
        for item in late:
            del self._due[item]
        if self._due:
            self._arm(next(iter(self._due.values())))
        for item in late:
            self._expire(item)
