"""The HTTP requests that handlers are given, and the responses that they return."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TypeAlias

TEXT = "text/plain; charset=utf-8"
JSON = "application/json"


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    path: str
    query: Mapping[str, list[str]]
    headers: Mapping[str, str]
    """The headers, by their lower-case names."""
    read: Callable[[int], Awaitable[bytes | None]]
    """Reads the body without decompressing it.

    Returns `None` as soon as the body is known to be longer than the given number of bytes.
    """


@dataclass(frozen=True, slots=True)
class HttpResponse:
    body: bytes
    content_type: str
    status: int = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)
    """Extra headers. They are sent unescaped, so they must never hold a client's text."""

    def head(self, *, last: bool) -> bytes:
        headers = {
            "Content-Type": self.content_type,
            "Content-Length": len(self.body),
            "Connection": "close" if last else "keep-alive",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            **self.headers,
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"HTTP/1.1 {self.status:d} {HTTPStatus(self.status).phrase}\r\n{lines}\r\n".encode()


Handler: TypeAlias = Callable[[HttpRequest], Awaitable[HttpResponse]]


def text(said: str, status: int = HTTPStatus.OK) -> HttpResponse:
    # The text may hold a file's name, which need not be UTF-8.
    body = said.encode(errors="backslashreplace")
    return HttpResponse(body, TEXT, status)


class HttpError(Exception):
    """Raised by a handler, to answer with one line that says why."""

    def __init__(self, status: int, why: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(why)
        self.response = HttpResponse(text(f"{why}\n").body, TEXT, status, headers or {})
