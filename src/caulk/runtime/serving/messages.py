"""What a handler is given, and what it gives back."""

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
    """By their lower-case names."""
    read: Callable[[int], Awaitable[bytes | None]]
    """The body, never decompressed; or `None` as soon as it is known to be over so many bytes."""


@dataclass(frozen=True, slots=True)
class HttpResponse:
    body: bytes
    content_type: str
    status: int = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)
    """Never a client's text, since they are sent as they are."""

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
    body = said.encode(errors="backslashreplace")  # a file's name need not be UTF-8
    return HttpResponse(body, TEXT, status)


class HttpError(Exception):
    """Raised by a handler, to answer with one line that says why."""

    def __init__(self, status: int, why: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(why)
        self.response = HttpResponse(text(f"{why}\n").body, TEXT, status, headers or {})
