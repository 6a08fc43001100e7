"""Reading a reply's body line by line, up to a limit."""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from caulk.kube.http.failures import NO_ANSWER, TooLarge


class Lines:
    """Iterates over a body's lines, reading the socket only as fast as they are consumed."""

    def __init__(
        self,
        read: Callable[[], Awaitable[bytes]],
        limit: int,
        explain: Callable[[Exception], Exception],
    ) -> None:
        self._read = read
        self._splitter = LineSplitter(limit)
        self._explain = explain

    def __aiter__(self) -> Self:
        return self

    def arrived(self) -> bytes | None:
        """Returns the next line, if that needs no waiting."""
        try:
            return self._splitter.take()
        except TooLarge as error:
            raise self._explain(error) from None

    async def __anext__(self) -> bytes:
        try:
            while (line := self._splitter.take()) is None:
                if not (chunk := await self._read()):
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
        # `split` would compare byte by byte, and take several times as long as `find`.
        start = 0
        while (end := chunk.find(b"\n", start)) >= 0:
            line, start = chunk[start:end], end + 1
            if self._unfinished:
                line = b"".join((self._unfinished, line))
                self._unfinished.clear()
            if line:
                self._lines.append(line)
        self._unfinished += chunk[start:]

    def take(self) -> bytes | None:
        """The next line that is complete and not empty, if there is one."""
        line = self._lines.popleft() if self._lines else None
        if len(line or self._unfinished) > self._limit:
            raise TooLarge("a line", self._limit)
        return line
