"""A stream of bytes each way, one of several that share a SPDY or WebSocket connection."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from caulk.sandbox.nodes.server.exchange import CHUNK

_READ_AHEAD = 16
"""The frames that one stream holds before the whole connection stops being read."""
_LINGER = 5
"""Seconds in which a client may still read what it was sent, and then close the connection."""


class Stream:
    def __init__(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """`send` sends one frame, and is given empty bytes for the end of the stream."""
        self._send = send
        self._frames: asyncio.Queue[bytes] = asyncio.Queue(_READ_AHEAD)
        self._reading = True

    async def read(self) -> bytes:
        """The next data, or empty bytes when the client has sent all."""
        return await self._frames.get()

    async def write(self, data: bytes) -> None:
        for start in range(0, len(data), CHUNK):
            await self._send(data[start : start + CHUNK])

    async def close(self) -> None:
        """Ends what is sent, and discards whatever the client still sends."""
        self.stop_reading()
        await self._send(b"")

    def stop_reading(self) -> None:
        self._reading = False
        while not self._frames.empty():
            self._frames.get_nowait()

    async def deliver(self, data: bytes) -> None:
        if self._reading:
            await self._frames.put(data)


@asynccontextmanager
async def while_connected(
    receiving: Coroutine[Any, Any, object], *, linger: bool = True
) -> AsyncIterator[None]:
    """Runs `receiving` beside the block, and cancels the block if the client goes first.

    Afterwards it waits for the client to close the connection. Closing a socket that has unread
    data resets it, and the client could then lose the end of what it was sent.
    """
    task = asyncio.create_task(receiving)
    lifetime = asyncio.timeout(None)

    def cancel_block(_: object) -> None:
        with suppress(RuntimeError):  # The block has already ended.
            lifetime.reschedule(0)

    task.add_done_callback(cancel_block)
    try:
        with suppress(TimeoutError):
            async with lifetime:
                yield
        await asyncio.wait([task], timeout=_LINGER if linger else 0)
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
