"""The server's side of Kubernetes' WebSocket protocol, whose messages begin with a channel."""

from functools import partial

from wsproto.connection import Connection, ConnectionState, ConnectionType
from wsproto.events import BytesMessage, CloseConnection, Event, Ping
from wsproto.utilities import generate_accept_token

from caulk.sandbox.nodes.server.exchange import CHUNK, HttpExchange, Refusal
from caulk.sandbox.nodes.server.streams import Stream

V4 = "v4.channel.k8s.io"


class Channels:
    def __init__(self, exchange: HttpExchange, count: int) -> None:
        """Accepts the upgrade, if the client offers version 4 or names no protocol."""
        offered, keys = map(exchange.header, ("sec-websocket-protocol", "sec-websocket-key"))
        if offered and V4 not in offered:
            raise Refusal(403, f"a simulated kubelet speaks {V4}, and none of {offered}")
        if not keys:
            raise Refusal(400, "the request has no Sec-WebSocket-Key")
        accept = ("Sec-WebSocket-Accept", generate_accept_token(keys[0].encode()).decode())
        chosen = [("Sec-WebSocket-Protocol", V4)] if offered else []
        exchange.switch("websocket", [accept, *chosen])
        self._reader, self._writer = exchange.reader, exchange.writer
        self._socket = Connection(ConnectionType.SERVER)
        self.streams = [Stream(partial(self._send_data, number)) for number in range(count)]

    async def receive(self) -> None:
        """Reads messages until the client closes the connection."""
        channel = None
        while received := await self._reader.read(CHUNK):
            self._socket.receive_data(received)
            for event in self._socket.events():
                if isinstance(event, BytesMessage):
                    data = bytes(event.data)
                    if channel is None and data:
                        channel, data = data[0], data[1:]
                    if data and channel is not None and channel < len(self.streams):
                        await self.streams[channel].deliver(data)
                    if event.message_finished:
                        channel = None
                elif isinstance(event, Ping):
                    self._send(event.response())
                elif isinstance(event, CloseConnection):
                    self.close()
                    return

    def greet(self, channel: int) -> None:
        """Sends the empty message by which a kubelet shows that a command has started."""
        self._send(BytesMessage(bytes([channel])))

    def close(self) -> None:
        self._send(CloseConnection(code=1000))

    async def _send_data(self, channel: int, data: bytes) -> None:
        if data:  # Version 4 has no way to end one channel.
            self._send(BytesMessage(bytes([channel]) + data))
            await self._writer.drain()

    def _send(self, event: Event) -> None:
        state = self._socket.state
        echo = state is ConnectionState.REMOTE_CLOSING and isinstance(event, CloseConnection)
        if (state is ConnectionState.OPEN or echo) and not self._writer.is_closing():
            self._writer.write(self._socket.send(event))
