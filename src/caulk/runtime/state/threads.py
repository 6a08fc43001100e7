"""Calls that passes and the leader's services run in threads, as with ``asyncio.to_thread``.

A thread cannot be cancelled, so it goes on after a time-out has stopped whoever waited for it. To
know when it has really ended, the loop's ``run_in_executor`` is replaced while an operator runs.
The replacement does nothing new in a context that has no `ThreadCalls`.
"""

import asyncio
import contextvars
import inspect
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from caulk.runtime.state.shared_patch import is_replaceable, shared_patch
from caulk.runtime.state.thread_pool import ThreadPool

log = logging.getLogger("caulk")

PER_WORKER = 4
AT_LEAST = 32
"""The pool may have `PER_WORKER` threads for each worker, or this many if that is more."""
OVERSTAY = 1.0
"""A call is reported if it is still running this many seconds after its pass has ended."""

_PATCHED = ("run_in_executor", "set_default_executor")


class Threads:
    """The thread pool of one run, and the passes and services whose calls are running."""

    def __init__(self, workers: int) -> None:
        self.pool = ThreadPool(max(AT_LEAST, PER_WORKER * workers))
        self.busy: set[ThreadCalls] = set()

    def __len__(self) -> int:
        return sum(len(calls.running) for calls in self.busy)

    @contextmanager
    def installed(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        with ExitStack() as stack:
            if all(is_replaceable(loop, name) for name in _PATCHED):
                stack.enter_context(shared_patch((Threads, loop), partial(_patch_executor, loop)))
            else:
                log.warning(
                    "Calls in threads are not tracked, and may outlive their passes, because "
                    "the event loop's run_in_executor cannot be replaced"
                )
            with self.pool:
                yield


class ThreadCalls:
    """The unfinished calls of a pass, a daemon, a pooled connection or the leader's services."""

    __slots__ = ("_ended", "_threads", "own_pool", "running")

    def __init__(self, threads: Threads, own_pool: ThreadPool | None = None) -> None:
        self.own_pool = own_pool
        """The threads to use in place of the run's. Their owner decides how long to wait for them.
        """
        self.running: dict[Future[Any], str] = {}
        """The unfinished calls, each with the name of its function."""
        self._threads = threads
        self._ended: asyncio.Event | None = None

    def __str__(self) -> str:
        return ", ".join(sorted(set(self.running.values())))

    def submit(self, executor: Executor | None, function: Any, *args: Any) -> asyncio.Future[Any]:
        loop = asyncio.get_running_loop()
        call = (executor or self.own_pool or self._threads.pool).submit(function, *args)
        self.running[call] = _name_of(function)
        self._threads.busy.add(self)
        # This callback comes first, so the call has been removed by the time its caller resumes.
        call.add_done_callback(partial(self._finish_on, loop))
        return asyncio.wrap_future(call)

    async def join(self, timeout: float | None = None) -> bool:
        """Waits for all the calls to end, and returns whether they did so within the time-out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while self.running:
                    self._ended = self._ended or asyncio.Event()
                    await self._ended.wait()
        return not self.running

    def _finish_on(self, loop: asyncio.AbstractEventLoop, call: Future[Any]) -> None:
        with suppress(RuntimeError):  # The loop may have closed while the thread ran.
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
            # The loop's own method raises the usual error for a coroutine function.
            return run(executor, function, *args)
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
