"""HTTP with one API server: logging in, retrying what is safe to retry, and streaming lines."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import ExitStack, asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import ClassVar

import msgspec

from caulk.kube.errors import ApiError, Garbled, Unreachable, UsageError, api_error
from caulk.kube.http.compression import UnpackedStream, is_packed
from caulk.kube.http.connection import Connection, Response
from caulk.kube.http.connections import Connections
from caulk.kube.http.dry_run import DryRun, OutgoingRequest
from caulk.kube.http.failures import (
    NO_ANSWER,
    BadEncoding,
    Broken,
    NotHttp,
    Overdue,
    TooLarge,
    diagnose,
)
from caulk.kube.http.lines import Lines
from caulk.kube.http.rate_limiter import RateLimiter
from caulk.kube.http.requests import content_headers, header_lines, request_line
from caulk.kube.http.retries import pause_after_break, pause_asked_for
from caulk.kube.http.route import Route
from caulk.kube.http.server_warnings import ServerWarnings
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config
from caulk.kube.login.credentials import CredentialProvider, RequestAuth

JSON = "application/json"

_GZIP = b"Accept-Encoding: gzip\r\n"
_IDENTITY = b"Accept-Encoding: identity\r\n"


class Reply(msgspec.Struct, frozen=True, gc=False):
    status: int
    body: bytes
    content_type: str
    """The content type with its parameters, which tell aggregated discovery from the older."""
    etag: str | None


@dataclass(frozen=True, slots=True)
class TransportStatistics:
    connections: int
    """Sockets that are open or being opened, those of streams included."""
    watches: int
    """Open streams."""
    requests: int
    """Requests sent so far, counting each retry."""


class Transport:
    """Sends requests to one API server. None of its connections or tasks outlives `close`."""

    dry_run: ClassVar[DryRun | None] = None
    """Set during ``--dry-run``. It is the class's, so that no client in the process can write."""

    def __init__(
        self,
        config: Config,
        limits: Limits = Limits(),  # noqa: B008
        *,
        user_agent: str,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`clock` decides when credentials are due for renewal, and nothing else."""
        self.before_write: Callable[[], None] | None = None
        """Called at the last moment before each attempt at a fenced write. Raise to stop it."""
        self.on_reply: Callable[[str, int | None], None] | None = None
        """Called with each attempt's method and status. The status is None if no answer came."""

        self._config = config
        self._limits = limits
        self._user_agent = user_agent
        self._route = Route(config)
        self._presented: tuple[RequestAuth, bytes] | None = None
        self._credentials = CredentialProvider(config, clock)
        self._warnings = ServerWarnings()
        self._rate_limiter = RateLimiter(limits.rate, limits.burst) if limits.rate else None
        self._free_connections = asyncio.Semaphore(limits.connections)
        self._free_handshakes = asyncio.Semaphore(limits.connections)
        """Limits how many streams connect at once, since a thousand handshakes would time out."""
        self._connections: Connections | None = None
        self._closed = False
        self._watches = 0
        self._attempts = 0

    @property
    def config(self) -> Config:
        return self._config

    @property
    def tls(self) -> object:
        """The TLS context. Holding it lets a later transport with these certificates reuse it."""
        return self._credentials.tls

    async def open(self) -> None:
        """Load the credentials, so that bad ones show now. Connections are made as needed."""
        try:
            await self._credentials.current()
        except asyncio.CancelledError:
            # The caller will not close a transport that failed to open, so its plugin ends here.
            await self._credentials.close()
            raise
        if self._closed or self._connections is not None:
            raise UsageError("a client can be opened only once: make a new one")
        self._connections = Connections(self._route, self._limits)

    async def close(self) -> None:
        """Close every socket. Requests and streams that are using one raise `Unreachable`."""
        self._closed = True
        if self._connections is not None:
            await self._connections.close()
        await self._credentials.close()

    def log_in(self, config: Config) -> None:
        """Presents other credentials to the same server from now on. Open streams stay open."""
        self._credentials = self._credentials.successor(config)

    def statistics(self) -> TransportStatistics:
        sockets = len(self._connections or ())
        return TransportStatistics(sockets, self._watches, self._attempts)

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        body: bytes | None = None,
        content_type: str = JSON,
        accept: str = JSON,
        etag: str | None = None,
        repeatable: bool = False,
        fenced: bool = True,
        retry_after: bool = True,
        past_overlay: bool = False,
    ) -> Reply:
        """Send a request to a percent-encoded path, and return a 2xx or 304 reply.

        A write that may have landed is sent again only if it is `repeatable`. A request that is
        not `fenced`, such as a Lease's renewal, waits neither for leadership, nor for a
        connection that others use, nor for the rate limit. Without `retry_after`, a refusal is
        raised even if the server asks for the request to be sent again later. `past_overlay` is
        for a dry run's own requests, which it does not answer itself.
        """
        if dry_run := self.dry_run:
            wanted = OutgoingRequest(method, path, query or {}, body, content_type)
            if not past_overlay and (answer := await dry_run.answer(self, wanted)) is not None:
                return Reply(200, answer, JSON, None)
            _, _, query, body, _ = dry_run.disarm(wanted)
        line = request_line(method, self._route.prefix + path, query)
        reading = method == "GET"
        rest = self._accept_encoding(reading)
        rest += content_headers(accept, None if body is None else content_type, etag)
        if body is not None or not reading:
            rest += b"Content-Length: %d\r\n" % len(body or b"")
        rest += b"\r\n" + (body or b"")
        retries = 0
        renewed = False

        while True:
            try:
                async with self._free_connections if fenced else nullcontext():
                    identity = await self._identity(rate_limited=fenced)
                    request = line + self._headers(identity) + rest
                    pool = self._opened()
                    connection = pool.reuse(identity.tls) or await pool.connect(identity.tls)
                    fence = self.before_write if fenced and not reading else None
                    response, content = await pool.exchange(connection, request, fence)
            except NO_ANSWER as error:
                self._count(method, None)
                failure = diagnose(error, self._limits)
                safe = reading or repeatable or not failure.sent
                spent = self._closed or retries >= self._limits.retries
                if spent or not (failure.transient and safe):
                    raise self._unreachable(error) from None
                pause = pause_after_break(retries)
            else:
                self._count(method, response)
                status, said = response.status, response.headers
                if status < 300 or status == 304:
                    return Reply(status, content, said.get(b"content-type", ""), said.get(b"etag"))
                if status == 401 and not renewed and await self._replace(identity):
                    renewed = True
                    continue
                asked = pause_asked_for(status, said.get(b"retry-after"))
                if asked is None or not retry_after or retries >= self._limits.retries:
                    raise _refusal(status, content)
                pause = asked
            retries += 1
            await asyncio.sleep(pause)

    @asynccontextmanager
    async def stream(
        self,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        accept: str = JSON,
        deadline: float,
        compressed: bool = False,
    ) -> AsyncIterator[Lines]:
        """GET a path on a connection of its own, and give the reply's lines as they come.

        Lines lack their line feed, and empty ones are skipped. Reading raises `Unreachable` once
        `deadline` seconds have passed since the call. `compressed` asks for gzip.
        """
        loop = asyncio.get_running_loop()
        end = loop.time() + deadline
        line = request_line("GET", self._route.prefix + path, query)
        headers = self._accept_encoding(compressed) + content_headers(accept, None, None)
        try:
            async with asyncio.timeout_at(end):
                connection, response = await self._begin_stream(line, headers)
        except TimeoutError:
            raise self._unreachable(Overdue(deadline)) from None
        # One timer for the stream is cheaper than one for each read.
        timer = loop.call_at(end, connection.fail, Overdue(deadline))
        self._watches += 1
        try:
            yield self._lines(connection, response)
        finally:
            self._watches -= 1
            timer.cancel()
            connection.close()

    @asynccontextmanager
    async def upgrade(
        self, path: str, headers: Iterable[tuple[str, str]]
    ) -> AsyncIterator[tuple[Connection, Response]]:
        """Asks to switch a connection of its own to another protocol, for the block.

        The path may have a query. The request is fenced like a write, and is never repeated after
        it may have taken effect.
        """
        if self.dry_run:
            self.dry_run.stop(f"{path.partition('?')[0]} has no dry run")
        line = request_line("GET", self._route.prefix + path, None)
        lines = _IDENTITY + header_lines(headers)
        connection, response = await self._begin_stream(line, lines, upgrade=True)
        try:
            yield connection, response
        except (Broken, NotHttp) as error:
            raise self._unreachable(error) from None
        finally:
            connection.close()

    async def _begin_stream(
        self, line: bytes, headers: bytes, *, upgrade: bool = False
    ) -> tuple[Connection, Response]:
        renewed = False
        while True:
            identity = await self._identity()
            request = line + self._headers(identity) + headers + b"\r\n"
            try:
                with ExitStack() as unless_streaming:
                    async with self._free_handshakes:
                        connection = await self._opened().connect(identity.tls)
                    unless_streaming.callback(connection.close)
                    if upgrade:
                        connection.allow_upgrade()
                        if self.before_write:
                            self.before_write()
                    async with asyncio.timeout(self._limits.request_timeout):
                        response = connection.send(request, limit=None)
                        await connection.head()
                        if response.status >= 300:
                            refusal = await connection.body(self._limits.max_reply)
                    self._count("GET", response)
                    if response.status < 300:
                        if not upgrade:
                            connection.shrink()
                        unless_streaming.pop_all()
                        return connection, response
            except NO_ANSWER as error:
                self._count("GET", None)
                raise self._unreachable(error) from None
            if response.status != 401 or renewed or not await self._replace(identity):
                raise _refusal(response.status, refusal)
            renewed = True

    def _accept_encoding(self, compressed: bool) -> bytes:
        return _GZIP if compressed and not self._config.disable_compression else _IDENTITY

    def _lines(self, connection: Connection, response: Response) -> Lines:
        try:
            packed = is_packed(response.headers.get(b"content-encoding") or "identity")
        except BadEncoding as error:
            raise self._unreachable(error) from None
        read = UnpackedStream(connection.read).read if packed else connection.read
        return Lines(read, self._limits.max_event, self._unreachable)

    def _opened(self) -> Connections:
        if self._closed or self._connections is None:
            raise UsageError("the client is not open: use it only inside its `async with` block")
        return self._connections

    async def _identity(self, *, rate_limited: bool = True) -> RequestAuth:
        if self._rate_limiter and rate_limited:
            self._opened()
            await self._rate_limiter.wait()
        # A closed transport must not start a credential plugin, because nothing would end it.
        self._opened()
        return await self._credentials.current()

    async def _replace(self, rejected: RequestAuth) -> bool:
        return not self._closed and await self._credentials.replace(rejected)

    def _headers(self, identity: RequestAuth) -> bytes:
        """Returns the headers that are the same for every request with these credentials."""
        if self._presented is None or self._presented[0] is not identity:
            ours = [("User-Agent", self._user_agent)]
            self._presented = (
                identity,
                header_lines([*self._route.headers, *ours, *identity.headers]),
            )
        return self._presented[1]

    def _count(self, method: str, response: Response | None) -> None:
        self._attempts += 1
        if response is not None and (warning := response.headers.get(b"warning")):
            self._warnings.note(warning)
        if self.on_reply is not None:
            self.on_reply(method, None if response is None else response.status)

    def _unreachable(self, error: Exception) -> Unreachable:
        proxy = self._route.proxy
        through = f" through the proxy {proxy.origin()}" if proxy else ""
        found = diagnose(error, self._limits)
        explained = f"{found.cause}: {found.advice}" if found.advice else found.cause
        cause = "the client was closed" if self._closed else explained
        failure = Garbled if isinstance(error, TooLarge | NotHttp | BadEncoding) else Unreachable
        return failure(f"no answer from {self._config.server}{through}: {cause}")


def _refusal(status: int, body: bytes) -> ApiError:
    if status < 400:
        message = "the server redirects, which is never followed: give the API server's own address"
        return ApiError(status, "Redirect", message)
    return api_error(status, body)
