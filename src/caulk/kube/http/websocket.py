"""A WebSocket to the API server, whose messages each begin with the number of a channel.

Importing this loads wsproto, so import it where it is used.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from wsproto.connection import Connection as Frames
from wsproto.connection import ConnectionState, ConnectionType
from wsproto.events import BytesMessage, CloseConnection, Event, Ping
from wsproto.utilities import generate_accept_token, generate_nonce

from caulk.kube.errors import Garbled
from caulk.kube.http.connection import Connection
from caulk.kube.http.failures import Broken
from caulk.kube.http.transport import Transport

PING_INTERVAL = 15.0
"""Load balancers close a connection that is silent for a minute or so, as a slow command's is."""

_LARGEST_MESSAGE = 32 * 1024
_END_OF_CHANNEL = 255


class WebSocket:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._frames = Frames(ConnectionType.CLIENT)
        self._events: Iterator[Event] = iter(())
        self._channel: int | None = None
        """The channel of a message that has arrived only in part."""

    def send(self, channel: int, data: bytes) -> None:
        for start in range(0, len(data), _LARGEST_MESSAGE):
            self._send(BytesMessage(bytes([channel]) + data[start : start + _LARGEST_MESSAGE]))

    def end(self, channel: int) -> None:
        """Says that nothing more comes on a channel. Only version 5 of the protocol has this."""
        self.send(_END_OF_CHANNEL, bytes([channel]))

    async def drain(self) -> None:
        await self._connection.drain()

    async def receive(self) -> tuple[int, bytes] | None:
        """The next data and its channel, or `None` once the server has closed the WebSocket."""
        while True:
            for event in self._events:
                if isinstance(event, CloseConnection):
                    # wsproto also gives this event for a bad frame, without changing its state.
                    if self._frames.state is ConnectionState.OPEN:
                        raise Garbled(f"the server broke the WebSocket protocol: {event.reason}")
                    return None
                if isinstance(event, Ping):
                    self._send(event.response())
                elif isinstance(event, BytesMessage):
                    channel, data = self._channel, bytes(event.data)
                    if channel is None and data:
                        channel, data = data[0], data[1:]
                    self._channel = None if event.message_finished else channel
                    if channel is not None and data:
                        return channel, data
            self._frames.receive_data(await self._read())
            self._events = self._frames.events()

    async def _read(self) -> bytes:
        while True:
            try:
                async with asyncio.timeout(PING_INTERVAL):
                    if data := await self._connection.read():
                        return data
                raise Broken
            except TimeoutError:
                self._send(Ping())

    def _send(self, event: Event) -> None:
        if self._frames.state is ConnectionState.OPEN:
            self._connection.write(self._frames.send(event))


@asynccontextmanager
async def websocket(
    transport: Transport, path: str, protocols: Sequence[str]
) -> AsyncIterator[WebSocket]:
    key = generate_nonce()
    headers = [
        ("Connection", "Upgrade"),
        ("Upgrade", "websocket"),
        ("Sec-WebSocket-Version", "13"),
        ("Sec-WebSocket-Key", key.decode()),
        ("Sec-WebSocket-Protocol", ",".join(protocols)),
    ]
    async with transport.upgrade(path, headers) as (connection, response):
        accepted = response.headers.get(b"sec-websocket-accept", "").encode()
        if response.status != 101 or accepted != generate_accept_token(key):
            raise Garbled(
                f"{transport.config.server} answered {response.status} without switching to a "
                "WebSocket: check that every proxy on the way passes upgrades"
            )
        yield WebSocket(connection)
