"""A TLS port on loopback for each cluster. One task owns each port and all its connections."""

import asyncio
import contextvars
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web

import caulk
from caulk.clusters.provider.api_server import answer
from caulk.clusters.provider.resources import SimulatedCluster

HOST = "127.0.0.1"
PORTS = range(20_000, 30_000)

_HANDSHAKE = 10.0
_IDLE = 120.0


class ServedEndpoint:
    """Holds its port from the start, and accepts connections once it has an authority."""

    def __init__(self, listener: socket.socket) -> None:
        self.port: int = listener.getsockname()[1]
        self.cluster = SimulatedCluster()
        self.trusted: bytes | None = None
        """The certificate of the cluster's authority."""
        self._listener = listener
        self._tls: ssl.SSLContext | None = None
        self._closing = False
        self._changed = asyncio.Event()

    def secure(self, authority: caulk.Authority) -> None:
        self._tls, self.trusted = _tls(authority), authority.certificate
        self._changed.set()

    def close(self) -> None:
        self._closing = True
        self._changed.set()

    async def run(self) -> None:
        with self._listener:
            await self._changed.wait()
            while self._tls and not self._closing:
                self._changed.clear()
                async with self._serving(self._tls):
                    await self._changed.wait()

    @asynccontextmanager
    async def _serving(self, tls: ssl.SSLContext) -> AsyncIterator[None]:
        http = web.Server(
            partial(answer, self.cluster),
            handler_cancellation=True,
            access_log=None,
            keepalive_timeout=_IDLE,
        )
        server = await asyncio.get_running_loop().create_server(
            http, sock=self._listener.dup(), ssl=tls, ssl_handshake_timeout=_HANDSHAKE
        )
        try:
            yield
        finally:
            server.close()
            for connection in http.connections:
                if connection.transport:
                    connection.transport.abort()
            await http.shutdown(1)


def _tls(authority: caulk.Authority) -> ssl.SSLContext:
    """The TLS context. Unlike upstream's, it admits only clients that the authority has signed."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(cadata=authority.certificate.decode("ascii", "ignore"))
    authority.server(HOST, "localhost").load_into(context)
    return context


class ServedEndpoints:
    """The endpoints, by their DevClusters' UIDs. `serve` owns their tasks, whoever opens them."""

    def __init__(self) -> None:
        self._open: dict[str, ServedEndpoint] = {}
        self._owner: tuple[asyncio.TaskGroup, contextvars.Context] | None = None

    async def serve(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                self._owner = tasks, contextvars.copy_context()
                await asyncio.Future()
        finally:
            self._owner = None
            self._open.clear()

    def get(self, uid: str) -> ServedEndpoint | None:
        return self._open.get(uid)

    def open(self, uid: str, port: int) -> ServedEndpoint | None:
        """Opens an endpoint in place of the cluster's last. Returns `None` if the port is taken."""
        if self._owner is None:
            raise caulk.Wait("the provider is starting")
        tasks, context = self._owner
        try:
            listener = context.run(socket.create_server, (HOST, port))
        except OSError:
            return None
        self.close(uid)
        endpoint = self._open[uid] = ServedEndpoint(listener)
        context.run(tasks.create_task, endpoint.run(), name=f"endpoint {port}")
        return endpoint

    def close(self, uid: str) -> None:
        if endpoint := self._open.pop(uid, None):
            endpoint.close()
