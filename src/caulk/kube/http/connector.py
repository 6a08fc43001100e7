"""Opening, counting and closing sockets. All that reaches into aiohttp's insides is here."""

import asyncio
import socket
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.tracing import Trace
from yarl import URL

# Servers and load balancers drop idle connections after a minute or more. Dropping ours well
# before that keeps a write from racing with theirs.
_IDLE_SECONDS = 15

# A silent peer is given up after 30 + 3 * 5 s, as by client-go's HTTP/2 pings.
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


class NotConnected(Exception):
    """No connection could be opened, so nothing was sent. The cause says why."""


class _Protocol(ResponseHandler):
    def close(self) -> None:
        # A polite TLS goodbye would keep the socket for 30 s when the peer is dead. HTTP frames
        # its own messages, so nothing is lost without one.
        self.abort()


class Connector(aiohttp.TCPConnector):
    """Connections that belong to no caller, and are all gone once `shut` returns.

    It sets no limit of its own: aiohttp cancels those who wait for one when it closes.
    """

    def __init__(self, *, timeout: float, socks: URL | None, reuse: bool) -> None:
        if reuse:
            super().__init__(limit=0, keepalive_timeout=_IDLE_SECONDS)
        else:
            super().__init__(limit=0, force_close=True)
        protocol: type[ResponseHandler] = _Protocol
        self._factory = partial(protocol, loop=asyncio.get_running_loop())
        self._timeout = timeout
        self._socks = socks
        self._opening: set[asyncio.Task[ResponseHandler]] = set()
        self._open: dict[asyncio.Future[None], asyncio.Transport] = {}

    @property
    def sockets(self) -> int:
        return len(self._opening) + len(self._open)

    async def shut(self) -> None:
        for task in self._opening:
            task.cancel()
        # As if by the peer: aiohttp's own closing would leave the reader of a body waiting.
        for transport in self._open.values():
            transport.abort()
        remaining: list[asyncio.Future[Any]] = [*self._opening, *self._open]
        try:
            if remaining:
                await asyncio.wait(remaining)
        finally:
            await self.close()

    async def _create_connection(
        self, req: aiohttp.ClientRequest, traces: list[Trace], timeout: aiohttp.ClientTimeout
    ) -> ResponseHandler:
        # A connection keeps the context that it was opened in, and outlives the caller.
        task = asyncio.create_task(self._dial(req, timeout), name="caulk dial", context=Context())
        self._opening.add(task)
        try:
            return await task
        except asyncio.CancelledError:
            if task.done() and not task.cancelled() and task.exception() is None:
                task.result().close()
            caller = asyncio.current_task()
            if caller is not None and not caller.cancelling():  # Then `shut` did it.
                raise NotConnected from ConnectionAbortedError()
            raise
        finally:
            self._opening.discard(task)
            del task  # Its exception's traceback holds this frame.

    def _release(self, *args: Any, **kwargs: Any) -> None:
        # This starts the timer that closes idle connections, which would keep the context too.
        Context().run(super()._release, *args, **kwargs)

    async def _dial(
        self, request: aiohttp.ClientRequest, timeout: aiohttp.ClientTimeout
    ) -> ResponseHandler:
        try:
            async with asyncio.timeout(self._timeout):
                if self._socks is None:
                    protocol = await super()._create_connection(request, [], timeout)
                else:
                    protocol = await self._dial_socks(self._socks, request)
        except Exception as error:
            raise NotConnected from error
        if protocol.transport is None or (closed := protocol.closed) is None:
            raise NotConnected from ConnectionResetError()
        self._open[closed] = protocol.transport
        closed.add_done_callback(self._forget)
        _keep_alive(protocol.transport)
        return protocol

    async def _dial_socks(self, proxy: URL, request: aiohttp.ClientRequest) -> ResponseHandler:
        # Not aiohttp_socks' connector, which would ignore tls-server-name.
        from python_socks import ProxyType
        from python_socks.async_.asyncio import Proxy

        assert proxy.raw_host and request.port
        address = proxy.raw_host, proxy.port or 1080
        socks = Proxy(ProxyType.SOCKS5, *address, proxy.user, proxy.password, rdns=True)
        tunnel = await socks.connect(request.host, request.port)
        secure = request.is_ssl()
        _, protocol = await asyncio.get_running_loop().create_connection(
            self._factory,
            sock=tunnel,
            ssl=self._get_ssl_context(request),
            server_hostname=(request.server_hostname or request.host) if secure else None,
        )
        return protocol

    def _forget(self, closed: asyncio.Future[None]) -> None:
        del self._open[closed]
        if not closed.cancelled():
            closed.exception()  # Whoever was using the connection has been told.


def _keep_alive(transport: asyncio.BaseTransport) -> None:
    sock = transport.get_extra_info("socket")
    if sock is None:
        return
    with suppress(OSError):  # The peer may have hung up already.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
