"""Forwarding a pod's port to the port on loopback that a rule names, and nowhere else."""

import asyncio
from contextlib import closing, suppress

from caulk.kube.codec import Json
from caulk.sandbox.loopback import HOST
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.server.channels import Channels
from caulk.sandbox.nodes.server.exchange import CHUNK, HttpExchange, Refusal
from caulk.sandbox.nodes.server.spdy import SpdyConnection
from caulk.sandbox.nodes.server.streams import Stream, while_connected


async def serve_port_forward(exchange: HttpExchange, pods: Pods, pod: Json) -> None:
    await (_over_websocket if exchange.is_websocket else _over_spdy)(exchange, pods, pod)


async def _over_websocket(exchange: HttpExchange, pods: Pods, pod: Json) -> None:
    """The URL names the ports. Each gets one connection, with channels for data and errors."""
    ports = [_port(each) for each in exchange.url.query.get("port", "").split(",")]
    if not all(ports) or len(ports) > 128:
        raise Refusal(400, "give from 1 to 128 ports, each from 1 to 65535")
    channels = Channels(exchange, 2 * len(ports))
    async with while_connected(channels.receive()):
        async with asyncio.TaskGroup() as forwards:
            for index, port in enumerate(ports):
                data, error = channels.streams[2 * index : 2 * index + 2]
                for stream in (data, error):
                    await stream.write(port.to_bytes(2, "little"))
                forwards.create_task(_forward(pods, pod, port, data, error))
        channels.close()


async def _over_spdy(exchange: HttpExchange, pods: Pods, pod: Json) -> None:
    """For each connection, the client opens a stream for errors and one for data."""
    connection = SpdyConnection(exchange, "portforward.k8s.io")
    pairs: dict[str, dict[str, Stream]] = {}
    async with while_connected(connection.receive()), asyncio.TaskGroup() as forwards:
        while True:
            headers, stream = await connection.accept()
            pair = pairs.setdefault(request := headers.get("requestid", ""), {})
            pair[headers.get("streamtype", "")] = stream
            if pair.keys() == {"data", "error"}:
                del pairs[request]
                port = _port(headers.get("port", ""))
                forwards.create_task(_forward(pods, pod, port, pair["data"], pair["error"]))


async def _forward(pods: Pods, pod: Json, port: int, data: Stream, error: Stream) -> None:
    error.stop_reading()
    with suppress(OSError):  # The client has gone.
        if problem := await _relay(pods, pod, port, data):
            name = pod["metadata"]["name"]
            await error.write(f"error forwarding port {port} to pod {name}: {problem}".encode())
        await data.close()
        await error.close()


async def _relay(pods: Pods, first: Json, port: int, data: Stream) -> str | None:
    """Copies both ways until the server closes its side. Returns the problem, if there is one."""
    pod = pods.get(first["metadata"]["namespace"], first["metadata"]["name"])
    if pod is None or pod["metadata"]["uid"] != first["metadata"]["uid"]:
        return "the pod has been deleted"
    if (target := pods.port(pod, port)) is None:
        return "this pod is simulated, and no rule's ports say where that port leads"
    try:
        reader, writer = await asyncio.open_connection(HOST, target)
        with closing(writer):
            sending = asyncio.create_task(_send(data, writer))
            try:
                while received := await reader.read(CHUNK):
                    await data.write(received)
            finally:
                sending.cancel()
    except OSError as failure:
        return f"{HOST}:{target}: {failure}"
    return None


async def _send(data: Stream, writer: asyncio.StreamWriter) -> None:
    # uvloop raises RuntimeError for a write to a closed connection.
    with suppress(OSError, RuntimeError):
        while received := await data.read():
            writer.write(received)
            await writer.drain()
        writer.write_eof()
    data.stop_reading()


def _port(text: str) -> int:
    """The port, or 0 if the text is none."""
    return int(text) if text.isdecimal() and len(text) <= 5 and int(text) <= 65535 else 0
