"""HTTP with one API server: logging in, retrying what is safe to retry, and streaming lines."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
from yarl import URL

from caulk.kube.errors import ApiError, Unreachable, UsageError, api_error
from caulk.kube.http.bodies import Lines, read_body
from caulk.kube.http.failures import NO_ANSWER, Overdue, diagnose
from caulk.kube.http.proxies import choose_proxy
from caulk.kube.http.retries import pause_after_break, pause_asked_for
from caulk.kube.http.server_warnings import ServerWarnings
from caulk.kube.http.sessions import Session
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config
from caulk.kube.login.credentials import Credentials, Identity

JSON = "application/json"


class Reply(NamedTuple):
    status: int
    body: bytes
    content_type: str
    """With its parameters, which tell aggregated discovery from the older kind."""
    etag: str | None


@dataclass(frozen=True, slots=True)
class TransportStatistics:
    connections: int
    """Sockets that are open or being opened, those of streams included."""
    watches: int
    """Open streams."""
    requests: int
    """Attempts so far."""


class Transport:
    """Every connection to one API server. It starts no task that outlives a call."""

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
        """Told each attempt's method and status, which is None if no answer came."""

        self._config = config
        self._limits = limits
        self._user_agent = user_agent
        self._server = URL(config.server)
        self._prefix = self._server.raw_path.rstrip("/")
        self._proxy = choose_proxy(config)
        self._credentials = Credentials(config, clock)
        self._warnings = ServerWarnings()
        self._free_connections = asyncio.Semaphore(limits.connections)
        self._sessions: _Sessions | None = None
        self._closed = False
        self._watches = 0
        self._attempts = 0

    async def open(self) -> None:
        """Load the credentials, so that bad ones show now. Connections are made as needed."""
        await self._credentials.current()
        if self._closed or self._sessions is not None:
            raise UsageError("a client can be opened only once: make a new one")
        settings = self._config, self._limits, self._proxy, self._user_agent
        self._sessions = _Sessions(Session(*settings, reuse=True), Session(*settings, reuse=False))

    async def close(self) -> None:
        """Close every socket. Requests and streams that are using one raise `Unreachable`."""
        self._closed = True
        if self._sessions is not None:
            try:
                await self._sessions.requests.close()
            finally:
                await self._sessions.streams.close()

    def statistics(self) -> TransportStatistics:
        sockets = sum(session.connector.sockets for session in self._sessions or ())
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
    ) -> Reply:
        """Send a request to a percent-encoded path, and return a 2xx or 304 reply.

        A write that may have landed is sent again only if it is `repeatable`. A request that is
        not `fenced`, such as a Lease's renewal, waits neither for leadership nor behind others.
        """
        url = self._url(path, query)
        headers: tuple[tuple[str, str], ...] = (("Accept", accept),)
        if body is not None:
            headers += (("Content-Type", content_type),)
        if etag is not None:
            headers += (("If-None-Match", etag),)
        reading = method == "GET"
        fence = self._fence if fenced and not reading else None
        retries = 0
        renewed = False

        while True:
            try:
                async with self._free_connections if fenced else nullcontext():
                    identity = await self._identity()
                    async with asyncio.timeout(self._limits.request):
                        session = self._opened().requests
                        response = await session.send(method, url, identity, headers, body, fence)
                        content = await self._read(response)
            except NO_ANSWER as error:
                self._count(method, None)
                failure = diagnose(error, self._limits)
                safe = reading or repeatable or not failure.sent
                spent = self._closed or retries >= self._limits.retries
                if spent or not (failure.passing and safe):
                    raise self._unreachable(error) from None
                pause = pause_after_break(retries)
            else:
                self._count(method, response)
                status, said = response.status, response.headers
                if status < 300 or status == 304:
                    return Reply(status, content, said.get("Content-Type", ""), said.get("ETag"))
                if status == 401 and not renewed and await self._credentials.replace(identity):
                    renewed = True
                    continue
                asked = pause_asked_for(status, said.get("Retry-After"))
                if asked is None or retries >= self._limits.retries:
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
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """GET a path on a connection of its own, and give the reply's lines as they come.

        Lines lack their line feed, and empty ones are skipped. Reading raises `Unreachable` once
        `deadline` seconds have passed since the call.
        """
        loop = asyncio.get_running_loop()
        end = loop.time() + deadline
        try:
            async with asyncio.timeout_at(end):
                response = await self._begin_stream(self._url(path, query), accept)
        except TimeoutError:
            raise self._unreachable(Overdue(deadline)) from None
        # One timer for the stream is cheaper than one for each read.
        timer = loop.call_at(end, lambda: response.content.set_exception(Overdue(deadline)))
        self._watches += 1
        try:
            yield Lines(response.content, self._limits.line, self._unreachable)
        finally:
            self._watches -= 1
            timer.cancel()
            response.close()

    async def _begin_stream(self, url: URL, accept: str) -> aiohttp.ClientResponse:
        renewed = False
        while True:
            identity = await self._identity()
            try:
                async with asyncio.timeout(self._limits.request):
                    session = self._opened().streams
                    response = await session.send("GET", url, identity, (("Accept", accept),))
                    refusal = await self._read(response) if response.status >= 300 else None
            except NO_ANSWER as error:
                self._count("GET", None)
                raise self._unreachable(error) from None
            self._count("GET", response)
            if refusal is None:
                return response
            if response.status != 401 or renewed or not await self._credentials.replace(identity):
                raise _refusal(response.status, refusal)
            renewed = True

    def _url(self, path: str, query: Mapping[str, str] | None) -> URL:
        return URL.build(
            scheme=self._server.scheme,
            authority=self._server.raw_authority,
            path=self._prefix + path,
            query_string=urlencode(query) if query else "",
            encoded=True,
        )

    def _opened(self) -> "_Sessions":
        if self._closed or self._sessions is None:
            raise UsageError("the client is not open: use it only inside its `async with` block")
        return self._sessions

    async def _identity(self) -> Identity:
        self._opened()  # Before a plugin is run for nothing.
        return await self._credentials.current()

    def _fence(self) -> None:
        if self.before_write is not None:
            self.before_write()

    async def _read(self, response: aiohttp.ClientResponse) -> bytes:
        try:
            return await read_body(response, self._limits.reply)
        finally:
            response.release()  # Closes the connection, unless all was read.

    def _count(self, method: str, response: aiohttp.ClientResponse | None) -> None:
        self._attempts += 1
        if response is not None:
            for header in response.headers.getall("Warning", ()):
                self._warnings.note(header)
        if self.on_reply is not None:
            self.on_reply(method, None if response is None else response.status)

    def _unreachable(self, error: Exception) -> Unreachable:
        through = f" through the proxy {self._proxy.origin()}" if self._proxy else ""
        cause = "the client was closed" if self._closed else diagnose(error, self._limits).cause
        return Unreachable(f"no answer from {self._config.server}{through}: {cause}")


class _Sessions(NamedTuple):
    requests: Session
    streams: Session


def _refusal(status: int, body: bytes) -> ApiError:
    if status < 400:
        message = "the server redirects, which is never followed: give the API server's own address"
        return ApiError(status, "Redirect", message)
    return api_error(status, body)
