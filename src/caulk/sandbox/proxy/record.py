"""The most recent requests."""

from collections import deque
from collections.abc import Iterator

from caulk.kube.limits import MIB
from caulk.sandbox.proxy.requests import Request


class RequestLog:
    """Forgets the oldest when it holds too many requests, or too many bytes of their bodies."""

    def __init__(self, *, requests: int = 100_000, body_bytes: int = 128 * MIB) -> None:
        self._most_requests = requests
        self._most_bytes = body_bytes
        self._requests: deque[Request] = deque()
        self._bytes = 0
        self.forgotten = 0

    def __iter__(self) -> Iterator[Request]:
        return iter(self._requests)

    def add(self, request: Request) -> None:
        self._requests.append(request)
        self._bytes += len(request.body)
        while len(self._requests) > self._most_requests or self._bytes > self._most_bytes:
            self._bytes -= len(self._requests.popleft().body)
            self.forgotten += 1

    def clear(self) -> None:
        self._requests.clear()
        self._bytes = self.forgotten = 0
