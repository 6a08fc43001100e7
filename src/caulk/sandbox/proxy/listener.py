"""Accepts TLS connections on loopback, each owned by one task."""

import asyncio
import socket
import ssl
import struct
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, NoReturn

import aiohttp
from aiohttp import web

from caulk.kube.limits import MIB
from caulk.sandbox.loopback import HOST, accept_waiting
from caulk.sandbox.proxy.activity import ProxyActivity
from caulk.sandbox.proxy.upstream import upstream_session

Handler = Callable[[web.BaseRequest, aiohttp.ClientSession], Awaitable[web.StreamResponse]]

# Closing idle connections would hide a client that leaks them.
_NEVER = 365 * 24 * 3600


class TlsListener:
    """Gives each client connection its own session with the server, and closes them together."""

    def __init__(
        self,
        handler: Handler,
        serving: ssl.SSLContext,
        trust: ssl.SSLContext,
        activity: ProxyActivity,
    ) -> None:
        self._handler = handler
        self._serving = serving
        self._trust = trust
        self._activity = activity
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self._lifetimes: set[asyncio.Timeout] = set()
        # `loop.create_server` is avoided, because it cannot close connections during their
        # handshake.
        self._socket = socket.create_server((HOST, 0), backlog=1024)
        self._socket.setblocking(False)
        self._loop.add_reader(self._socket.fileno(), self._accept)
        self.url = f"https://{HOST}:{self._socket.getsockname()[1]}"

    @property
    def connections(self) -> int:
        return len(self._tasks)

    async def close(self) -> None:
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()
        await asyncio.sleep(0)  # This lets each new task register its lifetime.
        for lifetime in self._lifetimes:
            lifetime.reschedule(0)
        await asyncio.gather(*self._tasks)

    def _accept(self) -> None:
        for client in accept_waiting(self._socket):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            task = self._loop.create_task(self._serve(client), name="sandbox proxy connection")
            self._tasks.add(task)
            task.add_done_callback(self._forget)
            self._activity.notify()

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        self._activity.notify()

    async def _serve(self, client: socket.socket) -> None:
        async with upstream_session(self._trust) as upstream, AsyncExitStack() as cleanup:
            server = _OneConnection(lambda request: self._handler(request, upstream))
            # `close` expires this timeout, since cancelling could interrupt the task's clean-up.
            lifetime = asyncio.timeout(None)
            self._lifetimes.add(lifetime)
            try:
                async with lifetime:
                    transport, _ = await self._loop.connect_accepted_socket(
                        server, client, ssl=self._serving
                    )
                    cleanup.push_async_callback(server.end, transport)
                    await server.lost.wait()
            except OSError:  # The lifetime expired, or the client did not finish its handshake.
                pass
            finally:
                self._lifetimes.remove(lifetime)


class _OneConnection(web.Server):
    """An aiohttp server for one connection, which tells when that and its tasks have ended."""

    def __init__(self, handler: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]) -> None:
        super().__init__(
            self._handle,
            handler_cancellation=True,
            keepalive_timeout=_NEVER,
            auto_decompress=False,
            access_log=None,
            max_line_size=MIB,
            max_field_size=MIB,
        )
        self.lost = asyncio.Event()
        self._respond = handler
        self._latest: asyncio.Task[Any] | None = None

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        super().connection_lost(handler, exc)
        self.lost.set()

    async def end(self, transport: asyncio.Transport) -> None:
        if not self.lost.is_set():
            transport.abort()
            await self.lost.wait()
        if self._latest:
            await asyncio.wait([self._latest])
        await asyncio.sleep(0)  # This lets aiohttp's own task, which awaited the handler, end too.

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._latest = asyncio.current_task()
        return await self._respond(request)


async def reset(request: web.BaseRequest) -> NoReturn:
    """Ends the request's connection with a TCP reset."""
    if request.transport:
        with suppress(OSError):
            if client := request.transport.get_extra_info("socket"):
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        request.transport.abort()
    await hang()


async def hang() -> NoReturn:
    """Never answers. Losing the connection cancels the handler, which ends this wait."""
    while True:
        await asyncio.Event().wait()
