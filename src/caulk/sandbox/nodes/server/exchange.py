"""One HTTP request and its reply, which may hand the connection over to another protocol."""

import asyncio
from collections.abc import Iterable
from http import HTTPStatus
from typing import Self

import h11
from yarl import URL

from caulk.kube.limits import MIB

CHUNK = 64 * 1024


class Refusal(Exception):
    """A reply in plain text, which is how a kubelet refuses a request."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class HttpExchange:
    """A connection carries only one exchange, so nothing but a switched protocol follows it."""

    def __init__(
        self,
        http: h11.Connection,
        request: h11.Request,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._http = http
        self.request = request
        self.url = URL(request.target.decode(), encoded=True)
        self.reader = reader
        self.writer = writer

    @classmethod
    async def receive(cls, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Self:
        # A command is part of the URL. The API server accepts a head of up to 1 MiB.
        http = h11.Connection(h11.SERVER, max_incomplete_event_size=4 * MIB)
        request = None
        while True:
            match http.next_event():
                case h11.NEED_DATA:
                    http.receive_data(await reader.read(CHUNK))
                case h11.Request() as head:
                    request = head
                case h11.EndOfMessage() if request:
                    return cls(http, request, reader, writer)
                case h11.ConnectionClosed():
                    raise ConnectionResetError

    def header(self, name: str) -> list[str]:
        """The comma-separated values of all headers with this lower-case name."""
        values = [value for key, value in self.request.headers if key == name.encode()]
        return [part.strip().decode() for value in values for part in value.split(b",")]

    @property
    def is_websocket(self) -> bool:
        return "websocket" in map(str.lower, self.header("upgrade"))

    def flag(self, name: str) -> bool:
        return self.url.query.get(name) in ("1", "true")

    def begin(self, status: int) -> None:
        headers = [("Content-Type", "text/plain; charset=utf-8"), ("Connection", "close")]
        self._send(
            h11.Response(status_code=status, reason=HTTPStatus(status).phrase, headers=headers)
        )

    async def write(self, data: bytes) -> None:
        self._send(h11.Data(data=data))
        await self.writer.drain()

    def end(self) -> None:
        self._send(h11.EndOfMessage())

    async def reply(self, status: int, body: bytes) -> None:
        self.begin(status)
        await self.write(body)
        self.end()

    def switch(self, protocol: str, headers: Iterable[tuple[str, str]]) -> None:
        headers = [("Connection", "Upgrade"), ("Upgrade", protocol), *headers]
        phrase = HTTPStatus.SWITCHING_PROTOCOLS.phrase
        self._send(h11.InformationalResponse(status_code=101, reason=phrase, headers=headers))

    def _send(self, event: h11.Event) -> None:
        self.writer.write(self._http.send(event) or b"")
