"""Every connection to one server. They belong to no caller, and are all gone after `close`."""

import asyncio
import ssl
from contextvars import Context
from typing import Any

from caulk.kube.http.connection import Connection
from caulk.kube.http.failures import NotConnected
from caulk.kube.http.route import Route

# Servers and load balancers drop idle connections after a minute or more. Dropping ours well
# before that keeps a write from racing with theirs.
IDLE_SECONDS = 15.0


class Connections:
    def __init__(self, route: Route, timeout: float) -> None:
        self._route = route
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._opening: set[asyncio.Task[Connection]] = set()
        self._open: dict[asyncio.Future[None], Connection] = {}
        self._idle: dict[Connection, float] = {}
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._opening) + len(self._open)

    def reuse(self, tls: ssl.SSLContext | None) -> Connection | None:
        """The one last used, so that a surplus stays idle for long enough to be closed."""
        while self._idle:
            connection, _ = self._idle.popitem()
            if connection.idle and connection.tls is tls:  # or else the certificates have changed
                return connection
            connection.close()
        return None

    async def connect(self, tls: ssl.SSLContext | None) -> Connection:
        # A connection keeps the context that it was opened in, and outlives the caller.
        task = asyncio.create_task(self._connect(tls), name="caulk: connect", context=Context())
        self._opening.add(task)
        try:
            return await task
        except asyncio.CancelledError:
            if task.done() and not task.cancelled() and task.exception() is None:
                task.result().close()
            caller = asyncio.current_task()
            if caller is not None and not caller.cancelling():  # then `close` did it
                raise NotConnected from ConnectionAbortedError()
            raise
        finally:
            self._opening.discard(task)
            del task  # its exception's traceback holds this frame

    def give_back(self, connection: Connection) -> None:
        if not connection.idle:
            connection.close()
            return
        self._idle[connection] = self._loop.time() + IDLE_SECONDS
        if self._timer is None:
            self._expire()

    async def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        for task in self._opening:
            task.cancel()
        for connection in self._open.values():
            connection.close()
        remaining: list[asyncio.Future[Any]] = [*self._opening, *self._open]
        if remaining:
            await asyncio.wait(remaining)

    async def _connect(self, tls: ssl.SSLContext | None) -> Connection:
        try:
            async with asyncio.timeout(self._timeout):
                connection = await self._route.connect(tls)
        except Exception as error:
            raise NotConnected from error
        self._open[connection.closed] = connection
        connection.closed.add_done_callback(self._forget)
        return connection

    def _forget(self, closed: asyncio.Future[None]) -> None:
        self._idle.pop(self._open.pop(closed), None)

    def _expire(self) -> None:
        self._timer = None
        for connection, due in list(self._idle.items()):
            if due > self._loop.time():
                self._timer = self._loop.call_at(due + 0.01, self._expire, context=Context())
                return
            del self._idle[connection]
            connection.close()
