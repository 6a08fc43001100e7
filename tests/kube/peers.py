"""Small loopback servers that misbehave or proxy, and a transport to try on them."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from multidict import CIMultiDict

from caulk.kube.certificates import Identity
from caulk.kube.http.transport import Transport
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config

Reader, Writer = asyncio.StreamReader, asyncio.StreamWriter
Handler = Callable[[Reader, Writer], Awaitable[None]]

CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
END = b"0\r\n\r\n"


class Clock:
    now = 0.0

    def __call__(self) -> float:
        return self.now


@asynccontextmanager
async def opened(
    config: Config, clock: Clock | None = None, **limits: Any
) -> AsyncIterator[Transport]:
    transport = Transport(config, Limits(**limits), user_agent="test", clock=clock or Clock())
    await transport.open()
    try:
        yield transport
    finally:
        await transport.close()
    assert transport.statistics().connections == 0


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.002)


def serving_as(identity: Identity) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    identity.load_into(context)
    return context


@contextmanager
def refusing_port() -> Iterator[int]:
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@asynccontextmanager
async def listening(handle: Handler, tls: ssl.SSLContext | None = None) -> AsyncIterator[int]:
    handlers: list[asyncio.Task[None]] = []
    writers: list[Writer] = []

    async def run(reader: Reader, writer: Writer) -> None:
        with suppress(OSError, asyncio.IncompleteReadError):
            await handle(reader, writer)
        writer.close()

    def accept(reader: Reader, writer: Writer) -> None:
        writers.append(writer)
        handlers.append(asyncio.create_task(run(reader, writer)))

    server = await asyncio.start_server(accept, "127.0.0.1", 0, ssl=tls)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for handler, writer in zip(handlers, writers, strict=True):
            handler.cancel()
            writer.transport.abort()
        await asyncio.gather(*(w.wait_closed() for w in writers), return_exceptions=True)
        for outcome in await asyncio.gather(*handlers, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome


@dataclass
class Request:
    method: str
    target: str
    headers: CIMultiDict[str]
    body: bytes


async def read_request(reader: Reader) -> Request:
    first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    headers = CIMultiDict(line.split(": ", 1) for line in rest)
    method, target, _ = first.split(" ")
    body = await reader.readexactly(int(headers.get("Content-Length", 0)))
    return Request(method, target, headers, body)


def reply(status: int = 200, body: bytes = b"{}", *headers: str) -> bytes:
    head = [f"HTTP/1.1 {status} X", f"Content-Length: {len(body)}", *headers]
    return "\r\n".join(head).encode() + b"\r\n\r\n" + body


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def cut_after(data: bytes = b"") -> Handler:
    async def cut(reader: Reader, writer: Writer) -> None:
        writer.write(data)

    return cut


async def silence(reader: Reader, writer: Writer) -> None:
    await reader.read()


@dataclass
class Peer:
    port: int = 0
    url: str = ""
    requests: list[Request] = field(default_factory=list)
    connections: int = 0
    hung_up: int = 0


@asynccontextmanager
async def scripted(
    *answers: bytes | Handler, tls: ssl.SSLContext | None = None
) -> AsyncIterator[Peer]:
    """Gives each answer in turn, and the last for ever. A handler's connection ends with it."""
    peer = Peer()

    async def converse(reader: Reader, writer: Writer) -> None:
        peer.connections += 1
        try:
            while True:
                peer.requests.append(await read_request(reader))
                answer = answers[min(len(peer.requests), len(answers)) - 1]
                if not isinstance(answer, bytes):
                    return await answer(reader, writer)
                writer.write(answer)
        finally:
            peer.hung_up += 1

    async with listening(converse, tls) as peer.port:
        peer.url = f"{'https' if tls else 'http'}://127.0.0.1:{peer.port}"
        yield peer


async def relay(reader: Reader, writer: Writer, port: int) -> None:
    """Joins a connection to a loopback port until either end hangs up."""

    async def copy(source: Reader, sink: Writer) -> None:
        with suppress(OSError):
            while data := await source.read(65536):
                sink.write(data)
        sink.transport.abort()

    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))
    finally:
        far_writer.transport.abort()
