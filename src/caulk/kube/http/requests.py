"""Encoding HTTP requests. No input can inject a line break into them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, urlencode

from caulk.kube.errors import UsageError

_UNFIT_FOR_PATH = re.compile(r"[^!-~]")
_UNFIT_FOR_HEADER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def request_line(method: str, path: str, query: Mapping[str, str] | None) -> bytes:
    if not (method.isascii() and method.isalpha() and method.isupper()):
        raise UsageError(f"{method!r} is not an HTTP method")
    if " " in path or not (path.isascii() and path.isprintable()):
        path = _UNFIT_FOR_PATH.sub(lambda char: quote(char[0]), path)
    if query:
        path += ("&" if "?" in path else "?") + _query(tuple(query.items()))
    return f"{method} {path} HTTP/1.1\r\n".encode()


def header_lines(headers: Iterable[tuple[str, str | None]]) -> bytes:
    lines = []
    for name, value in headers:
        if value is not None:
            if _UNFIT_FOR_HEADER.search(name + value):
                raise UsageError(f"the header {name!r} cannot hold a control character")
            lines.append(f"{name}: {value}\r\n")
    return "".join(lines).encode()


@lru_cache(maxsize=16)
def content_headers(accept: str, content_type: str | None, etag: str | None) -> bytes:
    return header_lines(
        [("Accept", accept), ("Content-Type", content_type), ("If-None-Match", etag)]
    )


# Queries are cached, because most of them only name a controller's field manager.
_query = lru_cache(maxsize=16)(urlencode)
