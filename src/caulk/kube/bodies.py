"""Reading a reply's body, whole or line by line, up to a limit."""

from collections import deque

import aiohttp

from caulk.kube.failures import TooLarge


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
