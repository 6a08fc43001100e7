"""The pool of connections to one server. It owns them all, and `close` closes them all."""

import asyncio
import ssl
from collections.abc import Callable
from contextvars import Context
from typing import Any

from caulk.kube.deadlines import Deadlines
from caulk.kube.http.compression import unpacked
from caulk.kube.http.connection import Connection, Response
from caulk.kube.http.failures import NotConnected
from caulk.kube.http.route import Route
from caulk.kube.limits import Limits

# Servers and load balancers drop idle connections after a minute or more. Dropping ours well
# before that keeps a write from racing with theirs.
IDLE_SECONDS = 15.0


class Connections:
    def __init__(self, route: Route, limits: Limits, *, idle: float | None = None) -> None:
        self._route = route
        self._limits = limits
        self._opening: set[asyncio.Task[Connection]] = set()
        self._open: dict[asyncio.Future[None], Connection] = {}
        self._idle = Deadlines(idle or IDLE_SECONDS, Connection.close)
        self._in_flight = Deadlines(limits.request_timeout, _time_out)

    def __len__(self) -> int:
        return len(self._opening) + len(self._open)

    def reuse(self, tls: ssl.SSLContext | None) -> Connection | None:
        """Takes the most recently used idle connection, so that spare ones time out and close."""
        while self._idle:
            connection = self._idle.take_newest()
            # A different TLS context means that the certificates have changed.
            if connection.idle and connection.tls is tls:
                return connection
            connection.close()
        return None

    async def connect(self, tls: ssl.SSLContext | None) -> Connection:
        # A connection keeps the context variables that it was opened with, and outlives its caller.
        # So it is opened in a task with an empty context.
        task = asyncio.create_task(self._connect(tls), name="caulk: connect", context=Context())
        self._opening.add(task)
        try:
            return await task
        except asyncio.CancelledError:
            if task.done() and not task.cancelled() and task.exception() is None:
                task.result().close()
            caller = asyncio.current_task()
            # If the caller itself was not cancelled, then `close` cancelled the task.
            if caller is not None and not caller.cancelling():
                raise NotConnected from ConnectionAbortedError()
            raise
        finally:
            self._opening.discard(task)
            # The traceback of the task's exception refers to this frame, which would be a cycle.
            del task

    async def exchange(
        self, connection: Connection, request: bytes, fence: Callable[[], None] | None
    ) -> tuple[Response, bytes]:
        """Sends a request unless `fence` raises, and then returns the connection to the pool."""
        self._in_flight.set(connection)
        try:
            if fence is not None:
                fence()
            response = connection.send(request, limit=self._limits.max_reply)
            content = await connection.body(self._limits.max_reply)
            if encoding := response.headers.get(b"content-encoding"):
                content = unpacked(content, encoding, self._limits.max_reply)
            return response, content
        finally:
            self._in_flight.withdraw(connection)
            if connection.idle:
                self._idle.set(connection)
            else:
                connection.close()

    async def close(self) -> None:
        self._idle.close()
        self._in_flight.close()
        for task in self._opening:
            task.cancel()
        for connection in self._open.values():
            connection.close()
        remaining: list[asyncio.Future[Any]] = [*self._opening, *self._open]
        if remaining:
            await asyncio.wait(remaining)

    async def _connect(self, tls: ssl.SSLContext | None) -> Connection:
        try:
            async with asyncio.timeout(self._limits.connect_timeout):
                connection = await self._route.connect(tls)
        except Exception as error:
            raise NotConnected from error
        self._open[connection.closed] = connection
        connection.closed.add_done_callback(self._forget)
        return connection

    def _forget(self, closed: asyncio.Future[None]) -> None:
        self._idle.withdraw(self._open.pop(closed))


def _time_out(connection: Connection) -> None:
    connection.fail(TimeoutError())
