"""Passes a watch's events on as they come, unless a fault says otherwise."""

import asyncio
import enum
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from typing import NamedTuple

import aiohttp

from caulk.sandbox.proxy.faults import ActiveFault, Delay, Faults
from caulk.sandbox.proxy.requests import Request

# Past this many reads, the server is made to wait, as it is by any slow client.
_BACKLOG = 4096


class Ending(enum.Enum):
    CLEAN = enum.auto()
    BROKEN = enum.auto()
    EXPIRED = enum.auto()
    SILENT = enum.auto()


class _Events(NamedTuple):
    lines: bytes
    delay: ActiveFault | None = None
    due: float | None = None


class ProxiedWatch:
    def __init__(self, request: Request, faults: Faults) -> None:
        self.request = request
        self.ending: Ending | None = None
        self._faults = faults
        self._ended = asyncio.Event()
        self._backlog: asyncio.Queue[_Events | None] = asyncio.Queue(_BACKLOG)

    def end(self, ending: Ending) -> None:
        """Ends the watch, so that no more events are passed on. Only the first ending counts."""
        self.ending = self.ending or ending
        self._ended.set()

    async def relay(
        self, source: AsyncIterable[bytes], send: Callable[[bytes], Awaitable[None]]
    ) -> Ending:
        async with asyncio.TaskGroup() as group:
            tasks = group.create_task(self._receive(source)), group.create_task(self._deliver(send))
            await self._ended.wait()
            for task in tasks:
                task.cancel()
        assert self.ending
        return self.ending

    async def _receive(self, source: AsyncIterable[bytes]) -> None:
        try:
            async for lines in _whole_lines(source):
                await self._backlog.put(self._scheduled(lines))
            await self._backlog.put(None)
        except (aiohttp.ClientError, ConnectionError):
            self.end(Ending.BROKEN)

    def _scheduled(self, lines: bytes) -> _Events:
        match self._faults.inject(self.request, Delay, hits=lines.count(b"\n")):
            case ActiveFault(effect=Delay(seconds=seconds)) as delay:
                now = asyncio.get_running_loop().time()
                return _Events(lines, delay, None if seconds is None else now + seconds)
        return _Events(lines)

    async def _deliver(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        try:
            while events := await self._backlog.get():
                if events.delay:
                    await events.delay.until_removed(events.due)
                if not self.ending:
                    await send(events.lines)
            self.end(Ending.CLEAN)
        except ConnectionError:
            self.end(Ending.BROKEN)


async def _whole_lines(source: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """Regroups chunks into whole lines, so that a fault never falls in the middle of an event."""
    unfinished: list[bytes] = []
    async for chunk in source:
        lines, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield b"".join([*unfinished, lines, newline])
            unfinished.clear()
        unfinished.append(rest)
