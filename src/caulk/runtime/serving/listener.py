"""A listening socket and its connections, none of which a client can keep for ever."""

import asyncio
import contextlib
import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from weakref import WeakSet

from aiohttp import web
from aiohttp.http import HttpProcessingError

from caulk.kube.errors import ConfigError
from caulk.runtime.settings import Address

if TYPE_CHECKING:
    from caulk.runtime.run import Run

log = logging.getLogger("caulk")

Handler: TypeAlias = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]

GREETING = 10.0
"""Seconds for a TLS handshake, and again for the first request's headers."""
REQUEST = 35.0
"""To receive a body and answer it. The API server waits at most 30 s for a webhook."""
IDLE = 120.0
"""To send a reply and receive the next headers. Go's clients hang up first, after 90 s."""
DRAIN = 2.0
MOST_CONNECTIONS = 512
MOST_HEADERS = 64
LONGEST_HEADER = 16 * 1024
"""An identity provider's tokens can be half of this."""


@contextlib.asynccontextmanager
async def listen(
    run: "Run",
    name: str,
    address: Address,
    handler: Handler,
    *,
    tls: ssl.SSLContext | None = None,
    max_body: int = 0,
) -> AsyncIterator[None]:
    """Serves for the length of a block. A handler is cancelled when its client goes away.

    Reading a body of over `max_body` bytes raises aiohttp's 413. Bodies are never decompressed.
    """
    server = _Server(handler, max_body)
    with _bind(name, address) as sock:
        run.addresses[name] = bound = Address(address.host, sock.getsockname()[1])
        log.info("Serving %s on %s%s", name, _shown(bound), " with TLS" if tls else "")
        try:
            async with run.background(server.accept(sock, tls), f"{name} server"):
                yield
        finally:
            del run.addresses[name]
            await server.drain()


def _bind(name: str, address: Address) -> socket.socket:
    try:
        if not address.host and socket.has_dualstack_ipv6():
            sock = socket.create_server(address, family=socket.AF_INET6, dualstack_ipv6=True)
        else:
            family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
            sock = socket.create_server(address, family=family)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise ConfigError(f"cannot serve {name} on {_shown(address)}: {why}") from None
    sock.setblocking(False)
    return sock


def _shown(address: Address) -> str:
    host, port = address
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class _Server(web.Server):
    def __init__(self, handler: Handler, max_body: int) -> None:
        super().__init__(self._handle, request_factory=self._request, handler_cancellation=True)
        self._handler = handler
        self._max_body = max_body
        self._handling: WeakSet[asyncio.Task[None]] = WeakSet()
        self.open: set[_Connection] = set()

    async def accept(self, sock: socket.socket, tls: ssl.SSLContext | None) -> None:
        """Unlike the loop's own server, this owns connections that are still shaking hands."""
        greeting = asyncio.Semaphore(MOST_CONNECTIONS)
        async with asyncio.TaskGroup() as greetings:
            while await greeting.acquire():
                client = await self._next_client(sock)
                task = greetings.create_task(self._greet(client, tls), name="caulk: handshake")
                task.add_done_callback(lambda _: greeting.release())

    async def drain(self) -> None:
        """Gives requests under way a moment to finish, and then hangs up on everybody."""
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(DRAIN):
                    self.pre_shutdown()
                    await self.shutdown(DRAIN)
        finally:
            for connection in list(self.open):
                connection.abort()
            await asyncio.sleep(0)  # for the loop to close their sockets
            if cancelled := set(self._handling):
                await asyncio.wait(cancelled, timeout=DRAIN)

    async def _next_client(self, sock: socket.socket) -> socket.socket:
        while True:
            try:
                return (await self._loop.sock_accept(sock))[0]
            except OSError as error:  # out of descriptors, most likely
                log.debug("Cannot accept a connection: %s", error)
                await asyncio.sleep(0.1)

    async def _greet(self, client: socket.socket, tls: ssl.SSLContext | None) -> None:
        try:
            await self._loop.connect_accepted_socket(
                lambda: _Connection(self),
                client,
                ssl=tls,
                ssl_handshake_timeout=GREETING if tls else None,
            )
        except OSError as error:
            log.debug("A handshake failed: %r", error)

    def _request(self, *parts: Any) -> web.BaseRequest:
        message, payload, protocol, writer, task = parts
        self._handling.add(task)
        limit = max(self._max_body, 1)  # to aiohttp, 0 means no limit
        return web.BaseRequest(
            message, payload, protocol, writer, task, self._loop, client_max_size=limit
        )

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        connection = cast(_Connection, request.protocol)
        connection.allow(REQUEST, busy=True)
        try:
            return await self._handler(request)
        except (web.RequestPayloadError, HttpProcessingError):
            raise web.HTTPBadRequest(text="the body is not valid HTTP\n") from None
        finally:
            connection.allow(IDLE)


class _Connection(web.RequestHandler):
    """Always has a deadline, at which it is dropped."""

    def __init__(self, server: _Server) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            auto_decompress=False,
            max_headers=MOST_HEADERS,
            max_field_size=LONGEST_HEADER,
        )
        self._others = server.open
        self._wire: asyncio.Transport | None = None
        """aiohttp forgets its transport on starting to close it, which a client can drag out."""
        self._timer: asyncio.TimerHandle | None = None
        self._worth = (False, 0.0)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if len(self._others) >= MOST_CONNECTIONS:  # idle clients must not lock a probe out
            min(self._others, key=lambda other: other._worth).abort()
        self._others.add(self)
        self._wire = cast(asyncio.Transport, transport)
        self.allow(GREETING)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._release()
        super().connection_lost(exc)

    def allow(self, seconds: float, *, busy: bool = False) -> None:
        if self._timer:
            self._timer.cancel()
        if self._wire:
            self._timer = self._loop.call_later(seconds, self.abort)
            self._worth = busy, self._loop.time()

    def abort(self) -> None:
        if wire := self._wire:
            self._release()
            wire.abort()

    def log_exception(self, *args: Any, **options: Any) -> None:
        error = options.get("exc_info")
        if isinstance(error, (HttpProcessingError, web.RequestPayloadError, ConnectionError)):
            log.debug("Refused a bad request: %s", type(error).__name__)  # its text quotes headers
        else:
            log.exception(*args, **options)

    def _release(self) -> None:
        self._others.discard(self)
        self._wire = None
        if self._timer:
            self._timer.cancel()
