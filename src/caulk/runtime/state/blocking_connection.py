"""A pooled connection of a blocking client, which is opened, reset, checked and closed in a thread.

A thread cannot be cancelled. So the calls of one connection take turns in one thread, and the close
is always queued behind them: whatever a late open makes is still closed.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

from caulk.runtime.state.thread_pool import ThreadPool
from caulk.runtime.state.threads import ThreadCalls, Threads


class BlockingConnection:
    def __init__(self, threads: Threads, abandoned: asyncio.Future[None]) -> None:
        """`abandoned` is done when the operator is stopping, and waits for no thread any more."""
        self._thread = ThreadPool(1)
        self._calls = ThreadCalls(threads, self._thread)
        self._abandoned = abandoned

    def call(self, function: Callable[..., Any], *args: Any) -> asyncio.Future[Any]:
        return self._calls.submit(None, partial(contextvars.copy_context().run, function, *args))

    @asynccontextmanager
    async def open(self, manager: AbstractContextManager[Any]) -> AsyncIterator[Any]:
        """The block is left only when the thread has closed the connection, even if cancelled.

        So the connection keeps its place in the pool, whose limit then bounds the threads too.
        """
        stack = ExitStack()
        try:
            yield await self.call(stack.enter_context, manager)
        finally:
            closed = self.call(stack.close)
            self._thread.shutdown()
            while not (closed.done() or self._abandoned.done()):
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([closed, self._abandoned], return_when="FIRST_COMPLETED")
            if closed.done():
                closed.result()
