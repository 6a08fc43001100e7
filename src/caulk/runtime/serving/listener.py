"""A listening socket and its connections, none of which a client can keep for ever."""

import asyncio
import contextlib
import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator
from functools import partial

from caulk.kube.errors import ConfigError
from caulk.runtime.serving.connection import HEADER_TIMEOUT, MOST_CONNECTIONS, ServerConnection
from caulk.runtime.serving.messages import Handler
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.settings import Address

log = logging.getLogger("caulk")

DRAIN = 2.0


@contextlib.asynccontextmanager
async def listen(
    run: RunView,
    name: str,
    address: Address,
    handler: Handler,
    *,
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[None]:
    """Serves for the length of a block. A handler is cancelled when its client goes away."""
    server = _Server(handler)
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
        flag = f"--{'health-probe' if name == 'health' else name}-bind-address"
        raise ConfigError(
            f"cannot serve {name} on {_shown(address)}: {why}. "
            f"Give {flag} another address, or 0 for none"
        ) from None
    sock.setblocking(False)
    return sock


def _shown(address: Address) -> str:
    host, port = address
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class _Server:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._loop = asyncio.get_running_loop()
        self._open: set[ServerConnection] = set()
        self._handling: set[asyncio.Task[None]] = set()

    async def accept(self, sock: socket.socket, tls: ssl.SSLContext | None) -> None:
        """Accepts connections.

        Unlike the loop's own server, it can cancel unfinished handshakes.
        """
        slots = asyncio.Semaphore(MOST_CONNECTIONS)

        def ended(client: socket.socket, task: asyncio.Task[None]) -> None:
            slots.release()
            if task.cancelled():  # It may never have begun, and then nothing else owns the socket.
                client.close()

        async with asyncio.TaskGroup() as handshakes:
            while await slots.acquire():
                client = await self._next_client(sock)
                task = handshakes.create_task(self._handshake(client, tls), name="caulk: handshake")
                task.add_done_callback(partial(ended, client))

    async def drain(self) -> None:
        """Gives requests under way a moment to finish, and then hangs up on everybody."""
        try:
            for connection in list(self._open):
                connection.finish()
            await self._until_handled()
        finally:
            for connection in list(self._open):
                connection.abort()
            await asyncio.sleep(0)  # The loop needs one turn to close their sockets.
            await self._until_handled()

    async def _until_handled(self) -> None:
        if self._handling:
            await asyncio.wait(self._handling, timeout=DRAIN)

    async def _next_client(self, sock: socket.socket) -> socket.socket:
        """The loop's `sock_accept` would lose a client that came just before a cancellation."""
        while True:
            try:
                client = sock.accept()[0]
                client.setblocking(False)
                return client
            except BlockingIOError:
                await self._until_readable(sock)
            except OSError as error:  # The process has most likely run out of file descriptors.
                log.debug("Cannot accept a connection: %s", error)
                await asyncio.sleep(0.1)

    async def _until_readable(self, sock: socket.socket) -> None:
        readable = asyncio.Event()
        self._loop.add_reader(sock, readable.set)
        try:
            await readable.wait()
        finally:
            self._loop.remove_reader(sock)

    async def _handshake(self, client: socket.socket, tls: ssl.SSLContext | None) -> None:
        connection = ServerConnection(self._handler, self._open, self._handling)
        try:
            await self._loop.connect_accepted_socket(
                lambda: connection,
                client,
                ssl=tls,
                ssl_handshake_timeout=HEADER_TIMEOUT if tls else None,
            )
        except OSError as error:
            log.debug("A handshake failed: %r", error)
        except asyncio.CancelledError:
            # uvloop closes the socket without telling a protocol that it has already connected.
            connection.connection_lost(None)
            raise
