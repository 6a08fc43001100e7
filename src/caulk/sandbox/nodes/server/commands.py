"""Answering exec requests from the rules, and remembering them. No program is ever started."""

import asyncio
import shlex
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from caulk.kube.codec import Json
from caulk.kube.limits import MIB
from caulk.sandbox.nodes.command import Command
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.rules import ExecAnswer
from caulk.sandbox.nodes.server.channels import V4, Channels
from caulk.sandbox.nodes.server.containers import is_running, status_of
from caulk.sandbox.nodes.server.exchange import HttpExchange, Refusal
from caulk.sandbox.nodes.server.spdy import SpdyConnection
from caulk.sandbox.nodes.server.streams import Stream, while_connected

_MOST_COMMANDS = 10_000
_MOST_BYTES = 64 * MIB
_LONGEST_STDIN = 16 * MIB
_CHANNELS = ("stdin", "stdout", "stderr", "error", "resize")

# A simulated command reads its input to the end, or until it has been silent for some seconds.
_SILENCE_IF_END_EXPECTED = 10
_SILENCE_OTHERWISE = 0.5


class PodCommands:
    def __init__(self, pods: Pods) -> None:
        self._pods = pods
        self._executed: deque[bytes] = deque()
        self._bytes = 0

    def executed(self) -> bytes:
        """The most recent commands, oldest first, as a JSON array."""
        return b"[%s]" % b",".join(self._executed)

    def forget(self) -> None:
        self._executed.clear()
        self._bytes = 0

    async def serve(self, exchange: HttpExchange, pod: Json, container: str) -> None:
        if not is_running(status_of(pod, container)):
            raise Refusal(500, f'container not found ("{container}")')
        if not exchange.url.query.get("command"):
            raise Refusal(400, "the request names no command")
        tty = exchange.flag("tty")
        used = {
            "stdin": exchange.flag("input"),
            "stdout": exchange.flag("output"),
            "stderr": exchange.flag("error") and not tty,
            "error": True,
            "resize": tty,
        }
        if exchange.is_websocket:
            channels = Channels(exchange, len(_CHANNELS))
            streams = dict(zip(_CHANNELS, channels.streams, strict=True))
            for name in _CHANNELS:
                if not used[name]:
                    streams.pop(name).stop_reading()
            channels.greet(next(number for number in (1, 2, 3) if used[_CHANNELS[number]]))
            async with while_connected(channels.receive()):
                await self._run(exchange, pod, container, streams)
                channels.close()
        else:
            connection, streams = SpdyConnection(exchange, V4), {}
            async with while_connected(connection.receive()):
                while not all(name in streams for name in _CHANNELS if used[name]):
                    headers, stream = await connection.accept()
                    streams[headers.get("streamtype", "")] = stream
                await self._run(exchange, pod, container, streams)

    async def _run(
        self, exchange: HttpExchange, pod: Json, container: str, streams: Mapping[str, Stream]
    ) -> None:
        command, tty = exchange.url.query.getall("command"), exchange.flag("tty")
        if "resize" in streams:
            streams["resize"].stop_reading()
        stdin = b""
        if "stdin" in streams:
            can_end = not (tty or exchange.is_websocket)
            silence = _SILENCE_IF_END_EXPECTED if can_end else _SILENCE_OTHERWISE
            stdin = await _read_input(streams["stdin"], silence)
        answer = self._pods.behaviour(pod, container).answer(command) or _unanswered(command)
        namespace, name = pod["metadata"]["namespace"], pod["metadata"]["name"]
        self._remember(Command(namespace, name, container, command, stdin, answer.exit_code))
        outputs = ("stdout", answer.stdout), ("stdout" if tty else "stderr", answer.stderr)
        for output, text in outputs:
            if output in streams:
                await streams[output].write(text.encode())
        await streams["error"].write(msgspec.json.encode(_status(answer.exit_code)))
        for stream in streams.values():
            await stream.close()

    def _remember(self, executed: Command) -> None:
        self._executed.append(line := msgspec.json.encode(executed))
        self._bytes += len(line)
        while len(self._executed) > _MOST_COMMANDS or self._bytes > _MOST_BYTES:
            self._bytes -= len(self._executed.popleft())


async def _read_input(stream: Stream, silence: float) -> bytes:
    data = bytearray()
    with suppress(TimeoutError):
        while len(data) < _LONGEST_STDIN:
            async with asyncio.timeout(silence):
                if not (more := await stream.read()):
                    break
            data += more
    stream.stop_reading()
    return bytes(data[:_LONGEST_STDIN])


def _unanswered(command: list[str]) -> ExecAnswer:
    complaint = (
        f"no rule answers the command: {shlex.join(command)}\n"
        "This pod is simulated. Give the answer in a rule's exec.\n"
    )
    return ExecAnswer(stderr=complaint, exit_code=127)


def _status(exit_code: int) -> Json:
    if exit_code == 0:
        return {"metadata": {}, "status": "Success"}
    return {
        "metadata": {},
        "status": "Failure",
        "reason": "NonZeroExitCode",
        "message": f"command terminated with non-zero exit code: {exit_code}",
        "details": {"causes": [{"reason": "ExitCode", "message": str(exit_code)}]},
    }
