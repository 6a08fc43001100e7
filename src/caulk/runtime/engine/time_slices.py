"""Keeps passes that are ready to run from holding up everything else on the event loop.

The loop runs all that is ready before it looks at its sockets again, and a Lease's renewal or a
probe needs many such turns. Behind ten passes that each compute for 0.4 s, every turn takes 4 s.
So once passes have used up a slice of time, none starts or resumes until the loop has had a few
turns without them. Anything else then waits for at most a slice and one step of one pass.

Tasks that a pass starts count as part of it.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Coroutine, Generator
from contextlib import asynccontextmanager
from time import perf_counter
from typing import Any, TypeVar

from caulk.runtime.state.handle import current_pass

T = TypeVar("T")

SLICE = 0.05
"""The seconds for which passes may run before they must let the loop do other work."""
FREE_TURNS = 16
"""The turns of the loop that are then kept free of passes.

This is twice what it takes to accept a connection and answer its request.
"""


class _Slices:
    """The time that passes have used on one event loop, which all its operators share."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.users = 0
        self.used = 0.0
        self.outer_factory: Any = loop.get_task_factory()
        self._loop = loop
        self._waiting: list[asyncio.Future[None]] = []

    def make_task(self, loop: Any, work: Any, **options: Any) -> Any:
        context = options.get("context")
        handle = current_pass.get() if context is None else context.get(current_pass)
        if handle and handle.active and asyncio.iscoroutine(work):
            work = _Sliced(work, self)
        if self.outer_factory:
            return self.outer_factory(loop, work, **options)
        return asyncio.Task(work, loop=loop, **options)

    def next_slice(self) -> Any:
        """Returns the future that a coroutine yields to its task in order to wait for the next
        slice.
        """
        if not self._waiting:
            self._count_down(FREE_TURNS)
        self._waiting.append(waiter := self._loop.create_future())
        return next(waiter.__await__())

    def _count_down(self, turns: int) -> None:
        if turns:
            self._loop.call_soon(self._count_down, turns - 1, context=contextvars.Context())
            return
        waiting, self._waiting, self.used = self._waiting, [], 0.0
        for waiter in waiting:
            if not waiter.done():
                waiter.set_result(None)


class _Sliced(Coroutine[Any, Any, T]):
    """Wraps a task's coroutine to time each step, and to delay it when the slice is used up.

    Cancellation is never delayed.
    """

    __slots__ = ("_slices", "_work")

    def __init__(self, work: Coroutine[Any, Any, T], slices: _Slices) -> None:
        self._work = work
        self._slices = slices

    def send(self, value: Any) -> Any:
        slices = self._slices
        if slices.used > SLICE:
            return slices.next_slice()
        began = perf_counter()
        try:
            return self._work.send(value)
        finally:
            slices.used += perf_counter() - began

    def throw(self, *error: Any) -> Any:
        began = perf_counter()
        try:
            return self._work.throw(*error)
        finally:
            self._slices.used += perf_counter() - began
            # The error's traceback holds this frame, so the variable would make a reference cycle.
            del error

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, Any, T]:
        return self._work.__await__()

    def __getattr__(self, name: str) -> Any:
        """Forwards attributes such as ``cr_frame``, which debuggers and libraries read."""
        return getattr(self._work, name)


_by_loop: dict[asyncio.AbstractEventLoop, _Slices] = {}


@asynccontextmanager
async def enforced() -> AsyncIterator[None]:
    """Enforces time slices for the length of a run. Operators on one loop may stop in any order."""
    loop = asyncio.get_running_loop()
    if (slices := _by_loop.get(loop)) is None:
        slices = _by_loop[loop] = _Slices(loop)
        loop.set_task_factory(slices.make_task)
    slices.users += 1
    try:
        yield
    finally:
        slices.users -= 1
        if not slices.users:
            loop.set_task_factory(_by_loop.pop(loop).outer_factory)


def sliced(work: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
    """Wraps the coroutine of a pass's task, so that it runs within the time slices."""
    return _Sliced(work, _by_loop[asyncio.get_running_loop()])
