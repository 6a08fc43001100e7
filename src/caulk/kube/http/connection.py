"""One connection, which carries one request at a time."""

import asyncio
import ssl
import threading
from contextlib import suppress
from typing import cast

import httptools
import msgspec

from caulk.kube.http.failures import Broken, NotHttp, TooLarge
from caulk.kube.http.tls_remainder import remainder

LONGEST_HEAD = 1024 * 1024
_READ_AHEAD = 128 * 1024
_FRAMING = frozenset({b"content-length", b"transfer-encoding"})
_CONTENT = frozenset({b"content-type", b"content-encoding", b"etag"})
_KEPT = _FRAMING | _CONTENT | {b"retry-after", b"warning", b"sec-websocket-accept"}


class _ReadBuffer(threading.local):
    """The read buffer of all connections in a thread. One suffices, as data is parsed at once."""

    def __init__(self) -> None:
        self.buffer = memoryview(bytearray(64 * 1024))


_shared = _ReadBuffer()


class _ClosedTransport(asyncio.Transport):
    """Replaces the transport of a lost connection, to break a reference cycle.

    uvloop's TLS transport keeps referring to its protocol. If the protocol referred back, each lost
    connection would keep its buffers and certificates until a full garbage collection.
    """

    def is_closing(self) -> bool:
        return True


_CLOSED = _ClosedTransport()


class Response(msgspec.Struct, gc=False):
    """An HTTP response, whose fields are filled in as it arrives."""

    status: int = 0
    headers: dict[bytes, str] = {}
    """The headers that caulk uses, by their lower-case names."""
    chunks: list[bytes] = []
    size: int = 0
    complete: bool = False

    @property
    def framed(self) -> bool:
        """Whether the headers say where the body ends. If not, it ends with the connection."""
        return not _FRAMING.isdisjoint(self.headers)


class _Upgrade(msgspec.Struct):
    """What a connection keeps once it has asked to switch to another protocol."""

    tls: ssl.SSLObject | None
    writable: asyncio.Event
    switched: bool = False


class Connection(asyncio.BufferedProtocol):
    transport: asyncio.Transport

    def __init__(self, tls: ssl.SSLContext | None) -> None:
        self.tls = tls
        self.reusable = True
        self._loop = asyncio.get_running_loop()
        self.closed = self._loop.create_future()
        self._parser: httptools.HttpResponseParser | None = httptools.HttpResponseParser(self)
        self._response = Response(complete=True)
        self._bodiless = False
        self._limit: int | None = None
        self._head_bytes = 0
        self._paused = False
        self._error: Exception | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._upgrade: _Upgrade | None = None

    @property
    def idle(self) -> bool:
        return self.reusable and self._response.complete

    def send(self, request: bytes, *, limit: int | None) -> Response:
        """Sends a request. Without a `limit`, the body is received only as fast as it is read."""
        self._response, self._limit = Response(), limit
        self._bodiless = request.startswith((b"HEAD ", b"CONNECT "))
        if self.transport.is_closing():
            self.fail(Broken())
        else:
            self.transport.write(request)
        return self._response

    def allow_upgrade(self) -> None:
        """Accepts a 101 to the next request, after which `read` and `write` carry plain bytes."""
        self._upgrade = _Upgrade(self.transport.get_extra_info("ssl_object"), asyncio.Event())
        self._upgrade.writable.set()

    def write(self, data: bytes) -> None:
        """Sends bytes after an upgrade. If the connection has been lost, `read` reports it."""
        if not self.transport.is_closing():
            self.transport.write(data)

    async def drain(self) -> None:
        assert self._upgrade is not None
        await self._upgrade.writable.wait()

    async def head(self) -> None:
        while not self._response.status:
            await self._more()

    async def body(self, limit: int) -> bytes:
        response, self._limit = self._response, limit
        self._resume()
        while not response.complete:
            await self._more()
        if response.size > limit:
            raise TooLarge("the reply", limit)
        return self._take()

    async def read(self) -> bytes:
        """Returns the part of the body that has arrived, or empty bytes at the body's end."""
        while not (self._response.chunks or self._response.complete):
            await self._more()
        self._resume()
        return self._take()

    def shrink(self) -> None:
        """Frees the TLS write buffer of a connection that will send nothing more.

        OpenSSL allocates a 16 KiB write buffer when the server's session tickets arrive, which is
        after the request was sent. It frees that buffer after the next write, and an empty write
        sends nothing.
        """
        if not self._error and (tls := self.transport.get_extra_info("ssl_object")):
            # An error means that the peer has closed the connection, which the next read reports.
            with suppress(ssl.SSLError):
                tls.write(b"")

    def fail(self, error: Exception) -> None:
        """Aborts the connection. A TLS shutdown with a dead peer would keep the socket for 30 s."""
        self.reusable = False
        self._error = self._error or error
        self._wake()
        if not self.closed.done():
            self.transport.abort()

    def close(self) -> None:
        self.fail(Broken())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _shared.buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._parser is None or self._error:
            return
        self._head_bytes += nbytes
        try:
            if self._upgrade and self._upgrade.switched:
                self.on_body(bytes(_shared.buffer[:nbytes]))
            else:
                self._parser.feed_data(_shared.buffer[:nbytes])
        except httptools.HttpParserUpgrade as upgrade:
            self._switch(_shared.buffer[upgrade.args[0] : nbytes])
        except httptools.HttpParserError:
            self.fail(NotHttp())
        if self._head_bytes > LONGEST_HEAD:
            self.fail(TooLarge("the reply's head", LONGEST_HEAD))
        elif self._limit is not None:
            if self._response.size > self._limit:
                self.fail(TooLarge("the reply", self._limit))
        elif self._response.size > _READ_AHEAD and not (self._paused or self._error):
            self._paused = True
            self.transport.pause_reading()

    def pause_writing(self) -> None:
        if self._upgrade:
            self._upgrade.writable.clear()

    def resume_writing(self) -> None:
        if self._upgrade:
            self._upgrade.writable.set()

    def eof_received(self) -> None:
        self.reusable = False

    def connection_lost(self, exc: Exception | None) -> None:
        response, broken = self._response, Broken()
        if upgrade := self._upgrade:
            if upgrade.switched and not self._error and (last := remainder(upgrade.tls)):
                self.on_body(last)
            upgrade.tls = None
            upgrade.writable.set()
        if response.status and not (response.framed or exc or self._error):
            response.complete = True
        broken.__cause__, self._parser = exc, None
        if not self.closed.done():
            self.closed.set_result(None)
        self.transport = _CLOSED
        self.fail(broken)

    # The parser calls these.

    def on_message_begin(self) -> None:
        if self._response.complete:
            # No request is waiting, so this response would be mistaken for the next one's.
            raise NotHttp

    def on_header(self, name: bytes, value: bytes) -> None:
        if (name := name.lower()) in _KEPT and not self._response.status:
            headers, text = self._response.headers, value.decode(errors="replace")
            headers[name] = f"{headers[name]}, {text}" if name in headers else text

    def on_headers_complete(self) -> None:
        assert self._parser is not None
        # A status below 200 is informational, and the real response follows it.
        status = self._parser.get_status_code()
        if status >= 200 or (status == 101 and self._upgrade):
            self._response.status, self._head_bytes = status, 0
            self.reusable = self._parser.should_keep_alive() and not self._bodiless
            self._response.complete = self._bodiless
            self._wake()

    def on_body(self, chunk: bytes) -> None:
        self._response.chunks.append(chunk)
        self._response.size += len(chunk)
        self._head_bytes = 0
        if self._limit is None:
            self._wake()

    def on_message_complete(self) -> None:
        if self._response.status:
            self._response.complete = True
            self._wake()

    def _switch(self, first: memoryview) -> None:
        if self._upgrade is None or self._response.status != 101:
            self.fail(NotHttp())
            return
        self._upgrade.switched, self._response.complete = True, False
        if first:
            self.on_body(bytes(first))

    def _take(self) -> bytes:
        response = self._response
        chunks, response.chunks, response.size = response.chunks, [], 0
        return b"".join(chunks)

    def _resume(self) -> None:
        if self._paused and not self._error:
            self._paused = False
            self.transport.resume_reading()

    def _more(self) -> asyncio.Future[None]:
        if self._error:
            # The error is not kept, because its traceback would keep the caller's frames alive.
            error, self._error = self._error, Broken()
            try:
                raise error
            finally:
                del error
        self._waiter = self._loop.create_future()
        return self._waiter

    def _wake(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_result(None)
