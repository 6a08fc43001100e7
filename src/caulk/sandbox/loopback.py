"""Ports on this machine, and plain blocking requests to the servers that listen on them."""

import http.client
import json
import secrets
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from caulk.kube.codec import encode
from caulk.kube.errors import ApiError, Unreachable, api_error
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import PortTaken

HOST = "127.0.0.1"

# These lie below the range that the kernel gives to outgoing connections, one of which could
# take a server's port while it restarts.
_PORTS = range(20000, 32768)
_ATTEMPTS = 5

T = TypeVar("T")


def free_port() -> int:
    for _ in range(1000):
        port = secrets.choice(_PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind((HOST, port))
            return port
    raise SandboxError(f"cannot listen on {HOST} at any port from {_PORTS[0]} to {_PORTS[-1]}")


def on_free_port(start: Callable[[int], T]) -> T:
    """Calls `start` with a port, and with another if it was taken before `start` could listen."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(PortTaken):
            return start(free_port())
    return start(free_port())


@dataclass(frozen=True, slots=True)
class LoopbackServer:
    """A server that speaks JSON over TLS. `http.client` heeds no proxy variables."""

    port: int
    tls: ssl.SSLContext
    token: str | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return f"https://{HOST}:{self.port}"

    def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        content_type: str = "application/json",
        accept: str = "application/json",
    ) -> Any:
        headers = {"Content-Type": content_type, "Accept": accept}
        content = None if body is None else encode(body, content_type)
        return json.loads(self._exchange(method, path, content, headers, timeout=65))

    def answers(self, path: str) -> bool:
        try:
            self._exchange("GET", path, None, {}, timeout=2)
        except (ApiError, Unreachable):
            return False
        return True

    def _exchange(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], timeout: float
    ) -> bytes:
        headers = headers | {"User-Agent": "caulk-sandbox"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        connection = http.client.HTTPSConnection(HOST, self.port, timeout=timeout, context=self.tls)
        try:
            with closing(connection):
                connection.request(method, path, body, headers)
                with connection.getresponse() as reply:
                    content = reply.read()
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable(f"no answer from the sandbox at {self.url}: {error}") from None
        if reply.status >= 300:
            raise api_error(reply.status, content)
        return content


def accept_waiting(listener: socket.socket) -> Iterator[socket.socket]:
    """Accepts every connection that waits at a non-blocking listener.

    A busy event loop turns slowly, so with one for each turn, the last of a burst would time out.
    """
    with suppress(BlockingIOError):
        while True:
            with suppress(ConnectionError):
                yield listener.accept()[0]
