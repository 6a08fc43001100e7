"""HTTP with a provider's outside server, on the connections that caulk has for Kubernetes.

A general library, with the TLS contexts that it makes on import, adds a quarter to a provider's
memory.
"""

import asyncio
import ssl
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Self

from caulk.kube.errors import Unreachable, UsageError
from caulk.kube.http.connections import Connections
from caulk.kube.http.failures import NO_ANSWER, diagnose
from caulk.kube.http.requests import header_lines, request_line
from caulk.kube.http.route import Route
from caulk.kube.limits import MIB, Limits
from caulk.kube.login.config import Config
from caulk.managed.connections import SLOTS

_IDLE_SECONDS = 600
"""Connections are kept from one poll to the next."""
_A_DAY = 86400
_LIMITS = Limits(connect_timeout=_A_DAY, request_timeout=_A_DAY, max_reply=32 * MIB)
"""It is the provider's `timeout` that limits each operation."""
_REPEATED = ("GET", "HEAD", "PUT")
"""A second DELETE is not always harmless: Argo CD then deletes another project's repository."""


class HttpReply(NamedTuple):
    status: int
    content_type: str
    """The media type in lower case, without its parameters."""
    body: bytes


class HttpClient:
    """Sends requests to one server, inside an `async with` block."""

    def __init__(self, url: str, *, headers: Mapping[str, str] = {}, verify: bool = True) -> None:
        config = Config(server=url)
        self._route = Route(config, direct=True)
        self._tls = _context(verify) if config.secure else None
        ours = {"User-Agent": "caulk", "Accept": "*/*", "Accept-Encoding": "identity"}
        given = {name.title(): value for name, value in headers.items()}
        self._address = (host := dict(self._route.headers))["Host"]
        self._headers = header_lines((host | ours | given).items())
        self._free = asyncio.Semaphore(SLOTS)
        self._connections: Connections | None = None

    async def __aenter__(self) -> Self:
        self._connections = Connections(self._route, _LIMITS, idle=_IDLE_SECONDS)
        return self

    async def __aexit__(self, *error: object) -> None:
        connections, self._connections = self._opened(), None
        await connections.close()

    async def request(self, method: str, path: str, body: bytes | None = None) -> HttpReply:
        """Returns the reply, whatever its status. `path` is percent-encoded, and may have a query.

        Raises `Unreachable` if no whole reply comes. Its ``__cause__`` is the `OSError`, if any.
        """
        request = request_line(method, self._route.prefix + path, None) + self._headers
        if body is not None or method not in ("GET", "HEAD"):
            request += b"Content-Length: %d\r\n" % len(body or b"")
        request += b"\r\n" + (body or b"")
        # The server may have closed a kept connection just as it was taken.
        may_repeat = method in _REPEATED
        while True:
            try:
                async with self._free:
                    pool = self._opened()
                    connection = pool.reuse(self._tls) or await pool.connect(self._tls)
                    response, content = await pool.exchange(connection, request, None)
            except NO_ANSWER as error:
                failure = diagnose(error, _LIMITS)
                if not (may_repeat and failure.transient and failure.sent):
                    message = f"cannot talk to {self._address}: {failure.cause}"
                    raise Unreachable(message) from error.__cause__
                may_repeat = False
            else:
                content_type = response.headers.get(b"content-type", "").partition(";")[0]
                return HttpReply(response.status, content_type.strip().lower(), content)

    def _opened(self) -> Connections:
        if self._connections is None:
            raise UsageError("the client is not open: use it only inside its `async with` block")
        return self._connections


@cache
def _context(verify: bool) -> ssl.SSLContext:
    """All clients share one, since the system's authorities take a megabyte."""
    context = ssl.create_default_context() if verify else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    context.set_alpn_protocols(["http/1.1"])
    return context
