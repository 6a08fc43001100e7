"""Reading a reply's body, whole or line by line, up to a limit."""

from collections import deque
from collections.abc import Callable
from typing import Self

import aiohttp

from caulk.kube.http.failures import NO_ANSWER, TooLarge


async def read_body(response: aiohttp.ClientResponse, limit: int) -> bytes:
    chunks = []
    size = 0
    content = response.content
    while not content.at_eof() and (chunk := await content.readany()):
        size += len(chunk)
        if size > limit:
            raise TooLarge("the reply", limit)
        chunks.append(chunk)
    return b"".join(chunks)


class Lines:
    """A body's lines, read from the socket no faster than they are taken."""

    def __init__(
        self, content: aiohttp.StreamReader, limit: int, explain: Callable[[Exception], Exception]
    ) -> None:
        self._content = content
        self._splitter = LineSplitter(limit)
        self._explain = explain

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        try:
            while (line := self._splitter.take()) is None:
                chunk = await self._content.readany()
                if not chunk and self._content.at_eof():
                    raise StopAsyncIteration
                self._splitter.feed(chunk)
        except NO_ANSWER as error:
            raise self._explain(error) from None
        return line


class LineSplitter:
    """Cuts bytes into lines at line feeds alone, looking at each byte once."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._lines: deque[bytes] = deque()
        self._unfinished = bytearray()

    def feed(self, chunk: bytes) -> None:
        *lines, tail = chunk.split(b"\n")
        if lines and self._unfinished:
            self._unfinished += lines[0]
            lines[0] = bytes(self._unfinished)
            self._unfinished.clear()
        self._lines.extend(filter(None, lines))
        self._unfinished += tail

    def take(self) -> bytes | None:
        """The next line that is complete and not empty, if there is one."""
        line = self._lines.popleft() if self._lines else None
        if len(line or self._unfinished) > self._limit:
            raise TooLarge("a line", self._limit)
        return line
