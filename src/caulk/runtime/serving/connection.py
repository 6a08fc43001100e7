"""One client's connection. It carries one request at a time, and always has a deadline.

llhttp does the parsing. A web framework would add a fifth to an idle operator's memory.
"""

import asyncio
import logging
import time
from http import HTTPStatus
from typing import cast
from urllib.parse import parse_qs, unquote

import httptools

from caulk.runtime.serving.messages import Handler, HttpError, HttpRequest, HttpResponse, text

log = logging.getLogger("caulk")

HEADER_TIMEOUT = 10.0
"""The seconds allowed for a TLS handshake, and again for the first request's headers."""
REQUEST = 35.0
"""The seconds to receive a body and answer it. The API server waits at most 30 s for a webhook."""
IDLE = 120.0
"""The seconds to send a reply and receive the next headers. Go's clients hang up after 90 s."""
MOST_CONNECTIONS = 512
MOST_HEADERS = 64
LONGEST_HEADER = 16 * 1024
"""The most bytes in one header. An identity provider's token can be half as long as this."""

_READ_AHEAD = 64 * 1024


class _IncomingRequest:
    """A request, filled in as it arrives."""

    def __init__(self) -> None:
        self.target = b""
        self.headers: dict[str, str] = {}
        self.lines = 0
        self.body = bytearray()
        self.room: int | None = None
        """The largest body that the handler accepts, or `None` until it starts reading."""
        self.complete = False
        self.arrival = asyncio.Event()


class ServerConnection(asyncio.Protocol):
    def __init__(
        self, handler: Handler, others: set["ServerConnection"], handling: set[asyncio.Task[None]]
    ) -> None:
        self._handler = handler
        self._others = others
        self._handling = handling
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._parser: httptools.HttpRequestParser | None = httptools.HttpRequestParser(self)
        self._message = _IncomingRequest()
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self.eviction_rank = (False, 0.0)
        """At the limit the lowest rank is dropped: idle before busy, and then the oldest."""
        self._unparsed = 0
        self._last = False

    def finish(self) -> None:
        """Hangs up once the request under way, if there is one, is answered."""
        self._last = True
        if self._transport and not self._task:
            self._transport.close()

    def abort(self) -> None:
        if transport := self._transport:
            self.connection_lost(None)
            transport.abort()

    # The loop calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        # At the limit, the longest idle connection is dropped, so that idle clients cannot lock a
        # probe out.
        if len(self._others) >= MOST_CONNECTIONS:
            min(self._others, key=lambda other: other.eviction_rank).abort()
        self._others.add(self)
        self._transport = cast(asyncio.Transport, transport)
        self._allow(HEADER_TIMEOUT)

    def data_received(self, data: bytes) -> None:
        if self._parser is None:
            return
        self._unparsed += len(data)
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._stop_parsing()
        if self._unparsed > 2 * LONGEST_HEADER:
            self._stop_parsing()

    def pause_writing(self) -> None:
        if self._transport:
            # Otherwise a client that sends but never reads would make replies pile up.
            self._transport.pause_reading()

    def resume_writing(self) -> None:
        if self._transport:
            self._transport.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._others.discard(self)
        for each in (self._timer, self._task):
            if each:
                each.cancel()
        self._transport = self._parser = self._timer = None

    # The parser calls these, and stops if one raises.

    def on_message_begin(self) -> None:
        if self._task or self._last:
            raise ValueError("a request came before the last was answered")
        self._message = _IncomingRequest()

    def on_url(self, part: bytes) -> None:
        self._message.target += part
        if len(self._message.target) > LONGEST_HEADER:
            raise ValueError("the target is too long")

    def on_header(self, name: bytes, value: bytes) -> None:
        message, self._unparsed = self._message, 0
        message.lines += 1
        if message.lines > MOST_HEADERS or len(name) + len(value) > LONGEST_HEADER:
            raise ValueError("the headers are too large")
        message.headers.setdefault(name.decode().lower(), value.decode(errors="replace").strip())

    def on_headers_complete(self) -> None:
        assert self._parser is not None
        url, self._unparsed = httptools.parse_url(self._message.target), 0
        request = HttpRequest(
            self._parser.get_method().decode(),
            unquote(url.path or b"/"),
            parse_qs((url.query or b"").decode(errors="replace"), keep_blank_values=True),
            # The headers are copied, so that trailers cannot be taken for headers.
            {**self._message.headers},
            self._read,
        )
        self._last = not self._parser.should_keep_alive()
        self._task = task = self._loop.create_task(self._serve(request), name="caulk: request")
        self._handling.add(task)
        task.add_done_callback(self._handling.discard)
        self._allow(REQUEST)

    def on_body(self, chunk: bytes) -> None:
        message, self._unparsed = self._message, 0
        if message.room is None or len(message.body) <= message.room:
            message.body += chunk
            message.arrival.set()
        if message.room is None and len(message.body) > _READ_AHEAD and self._transport:
            self._transport.pause_reading()

    def on_message_complete(self) -> None:
        self._message.complete = True
        self._message.arrival.set()
        if not self._task:  # The request was answered before all of its body had arrived.
            self.finish()

    async def _read(self, most: int) -> bytes | None:
        message = self._message
        declared = message.headers.get("content-length", "")
        if declared.isdecimal() and float(declared) > most:
            return None
        message.room = most
        if self._transport:
            self._transport.resume_reading()
        while len(message.body) <= most:
            if message.complete:
                return bytes(message.body)
            message.arrival.clear()
            await message.arrival.wait()
        return None

    async def _serve(self, request: HttpRequest) -> None:
        try:
            response = await self._handler(request)
        except HttpError as refusal:
            response = refusal.response
        except Exception:
            log.exception("Failed to answer a request for %r", request.path)
            response = text("see the operator's log\n", HTTPStatus.INTERNAL_SERVER_ERROR)
        self._answer(response, bodiless=request.method == "HEAD")

    def _answer(self, response: HttpResponse, *, bodiless: bool = False) -> None:
        message, transport, self._task = self._message, self._transport, None
        if transport is None or transport.is_closing():
            return
        message.body, message.room = bytearray(), -1
        self._last |= not message.complete
        transport.resume_reading()
        transport.write(response.head(last=self._last) + (b"" if bodiless else response.body))
        # Hanging up on a body that is still coming would lose the client its answer.
        if self._last and (message.complete or self._parser is None):
            transport.close()
        self._allow(IDLE if message.complete else HEADER_TIMEOUT)

    def _stop_parsing(self) -> None:
        """Stops reading requests after a parse error.

        One that had fully arrived is still answered.
        """
        self._parser, self._unparsed = None, 0
        if self._message.complete if self._task else self._last:
            self.finish()
            return
        if self._task:
            self._task.cancel()
        self._last = True
        why = f"this is not HTTP with up to {MOST_HEADERS} headers of {LONGEST_HEADER} bytes\n"
        self._answer(text(why, HTTPStatus.BAD_REQUEST))

    def _allow(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self.abort)
        # The loop's clock is not used, because uvloop's has a resolution of only 1 ms.
        self.eviction_rank = self._task is not None, time.monotonic()
