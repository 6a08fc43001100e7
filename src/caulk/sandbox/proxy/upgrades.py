"""Relaying a request that switches to SPDY or WebSocket, as exec and port-forward do.

aiohttp can switch only to a WebSocket that it speaks itself, so these bypass it on both sides.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NoReturn

import h11
from aiohttp import web
from yarl import URL

from caulk.kube.http.tls_remainder import remainder
from caulk.sandbox.proxy.listener import hang

_CHUNK = 64 * 1024


class UpgradeReply:
    status: int
    headers: dict[str, str]

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._tls = writer.get_extra_info("ssl_object")
        self._http = h11.Connection(h11.CLIENT)

    async def request(self, request: h11.Request, body: bytes) -> None:
        for event in (request, h11.Data(data=body), h11.EndOfMessage()):
            self._writer.write(self._http.send(event) or b"")
        head = await self._next()
        assert isinstance(head, h11.Response | h11.InformationalResponse)
        self._head = head
        self.status = head.status_code
        self.headers = {name.decode(): value.decode() for name, value in head.headers.raw_items()}

    async def read(self) -> bytes:
        """The body of a refusal."""
        body = bytearray()
        while isinstance(event := await self._next(), h11.Data):
            body += event.data
        return bytes(body)

    async def tunnel(self, client: web.BaseRequest) -> NoReturn:
        """Copies bytes both ways, until losing the client's connection cancels the handler."""
        if client.transport is None:
            raise ConnectionResetError
        side = _ClientSide(client.transport, self._writer)
        lines = [b"%s: %s\r\n" % header for header in self._head.headers.raw_items()]
        data = b"HTTP/1.1 101 Switching Protocols\r\n%s\r\n" % b"".join(lines)
        data += self._http.trailing_data[0]
        try:
            with suppress(OSError):
                while data:
                    await side.write(data)
                    data = await self._reader.read(_CHUNK) or remainder(self._tls)
            side.close()
            await hang()
        finally:
            side.stop_draining()

    async def _next(self) -> object:
        try:
            while (event := self._http.next_event()) is h11.NEED_DATA:
                self._http.receive_data(await self._reader.read(_CHUNK))
        except h11.RemoteProtocolError as error:
            raise ConnectionResetError from error
        return event


@asynccontextmanager
async def upgrade(
    server: URL,
    trust: ssl.SSLContext,
    client: web.BaseRequest,
    headers: list[tuple[str, str]],
    body: bytes,
) -> AsyncIterator[UpgradeReply]:
    """Sends the client's request on a connection of its own, which ends with the block."""
    own = [
        ("Host", server.raw_authority),
        ("Connection", "Upgrade"),
        ("Upgrade", client.headers["Upgrade"]),
        ("Content-Length", str(len(body))),
    ]
    encoded = [(k.encode(), v.encode(errors="surrogateescape")) for k, v in own + headers]
    request = h11.Request(method=client.method, target=client.raw_path, headers=encoded)
    reader, writer = await asyncio.open_connection(
        server.host, server.port, ssl=trust, ssl_shutdown_timeout=2
    )
    try:
        reply = UpgradeReply(reader, writer)
        await reply.request(request, body)
        yield reply
    finally:
        writer.close()
        with suppress(OSError):
            await writer.wait_closed()


class _ClientSide(asyncio.Protocol):
    """Takes the client's connection over from aiohttp, which is still told when it is lost."""

    def __init__(self, transport: asyncio.Transport, server: asyncio.StreamWriter) -> None:
        self._transport = transport
        self._server = server
        self._aiohttp = transport.get_protocol()
        self._writable = asyncio.Event()
        self._writable.set()
        self._draining: asyncio.Task[None] | None = None
        transport.set_protocol(self)

    async def write(self, data: bytes) -> None:
        if self._transport.is_closing():
            raise ConnectionResetError
        self._transport.write(data)
        await self._writable.wait()

    def close(self) -> None:
        if not self._transport.is_closing():
            self._transport.close()

    def stop_draining(self) -> None:
        if self._draining:
            self._draining.cancel()

    def data_received(self, data: bytes) -> None:
        if self._server.is_closing():
            return
        self._server.write(data)
        if self._server.transport.get_write_buffer_size() > _CHUNK and not self._draining:
            self._transport.pause_reading()
            self._draining = asyncio.create_task(self._drain())

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_draining()
        self._aiohttp.connection_lost(exc)

    async def _drain(self) -> None:
        with suppress(OSError):
            await self._server.drain()
        self._draining = None
        self._transport.resume_reading()
