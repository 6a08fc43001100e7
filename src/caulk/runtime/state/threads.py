"""Calls that passes and the leader's services run in threads, as with ``asyncio.to_thread``.

A thread cannot be cancelled, so it goes on after a time-out has stopped whoever waited for it. To
know when it has really ended, the loop's ``run_in_executor`` is replaced while an operator runs.
The replacement does nothing new in a context that has no `ThreadCalls`.
"""

import asyncio
import contextvars
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from caulk.runtime.state.shared_patch import shared_patch
from caulk.runtime.state.thread_pool import ThreadPool

PER_WORKER = 4
AT_LEAST = 32
OVERSTAY = 1.0
"""Seconds that a call may go on after its pass before that is reported."""


class Threads:
    """Those of one run."""

    def __init__(self, workers: int) -> None:
        self.pool = ThreadPool(max(AT_LEAST, PER_WORKER * workers))
        self.busy: set[ThreadCalls] = set()

    def __len__(self) -> int:
        return sum(len(calls.running) for calls in self.busy)

    @contextmanager
    def installed(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        with shared_patch((Threads, loop), partial(_patch_executor, loop)), self.pool:
            yield


class ThreadCalls:
    """The unfinished calls of one pass, or of the leader's services."""

    __slots__ = ("_ended", "_threads", "running")

    def __init__(self, threads: Threads) -> None:
        self.running: dict[Future[Any], str] = {}
        """Each with the name of its function."""
        self._threads = threads
        self._ended: asyncio.Event | None = None

    def __str__(self) -> str:
        return ", ".join(sorted(set(self.running.values())))

    def submit(self, executor: Executor | None, function: Any, *args: Any) -> asyncio.Future[Any]:
        loop = asyncio.get_running_loop()
        call = (executor or self._threads.pool).submit(function, *args)
        self.running[call] = _name_of(function)
        self._threads.busy.add(self)
        call.add_done_callback(partial(self._finish_on, loop))  # before the caller is told
        return asyncio.wrap_future(call)

    async def join(self, timeout: float | None = None) -> bool:
        """Waits for them all, and says whether they ended in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while self.running:
                    self._ended = self._ended or asyncio.Event()
                    await self._ended.wait()
        return not self.running

    def _finish_on(self, loop: asyncio.AbstractEventLoop, call: Future[Any]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(self._finish, call, context=contextvars.Context())

    def _finish(self, call: Future[Any]) -> None:
        del self.running[call]
        if not self.running:
            self._threads.busy.discard(self)
            if self._ended:
                self._ended.set()
                self._ended = None


current_calls = contextvars.ContextVar[ThreadCalls | None]("current_calls", default=None)


@contextmanager
def _patch_executor(loop: Any) -> Iterator[None]:
    run, set_default = loop.run_in_executor, loop.set_default_executor
    chosen: Executor | None = None

    def run_in_executor(executor: Executor | None, function: Any, *args: Any) -> Any:
        if (calls := current_calls.get()) is None or inspect.iscoroutinefunction(function):
            return run(executor, function, *args)  # which refuses a coroutine function
        return calls.submit(executor or chosen, function, *args)

    def set_default_executor(executor: Executor) -> None:
        nonlocal chosen
        set_default(chosen := executor)

    loop.run_in_executor, loop.set_default_executor = run_in_executor, set_default_executor
    try:
        yield
    finally:
        del loop.run_in_executor, loop.set_default_executor


def _name_of(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        # `to_thread` passes the function as the first argument of a context's `run`.
        in_context = isinstance(getattr(function.func, "__self__", None), contextvars.Context)
        function = function.args[0] if in_context and function.args else function.func
    return getattr(function, "__qualname__", type(function).__name__)
