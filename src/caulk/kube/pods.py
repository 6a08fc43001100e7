"""The requests to a pod's subresources: exec, log, eviction and portforward.

All but eviction find the pod by its name alone. Callers check that it is the one they mean.
"""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from subprocess import CompletedProcess
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import msgspec

from caulk.kube.api import Api, suggest_rbac_rule
from caulk.kube.errors import ApiError, Error, Unreachable, UsageError, api_error
from caulk.kube.kinds import POD
from caulk.kube.limits import MIB
from caulk.kube.wire import Key, parse

if TYPE_CHECKING:
    from caulk.kube.http.websocket import WebSocket

LARGEST_STREAM = 16 * MIB
"""The most bytes of a log, of a command's input, and of its two outputs together."""
LONGEST_COMMAND = MIB // 2
"""The most bytes of a command in its URL. The server's limit for the whole head is 1 MiB."""

_V4, _V5 = "v4.channel.k8s.io", "v5.channel.k8s.io"
_STDIN, _STDOUT, _STDERR, _STATUS = range(4)
_DATA, _ERROR = range(2)
_PORT_BYTES = 2
_LONGEST_ERROR = 4096


class _Status(msgspec.Struct):
    status: str = ""


_status = msgspec.json.Decoder(_Status)


class RunningCommand:
    def __init__(self, socket: "WebSocket", command: Sequence[str], stdin: bytes) -> None:
        self._socket = socket
        self._command = command
        self._stdin = stdin

    async def finish(self) -> CompletedProcess[str]:
        """Sends the input, and collects the output until the command exits."""
        if self._stdin:
            self._socket.send(_STDIN, self._stdin)
            self._socket.end(_STDIN)
        program = self._command[0]
        received = {channel: bytearray() for channel in (_STDOUT, _STDERR, _STATUS)}
        while message := await self._socket.receive():
            received.get(message[0], bytearray()).extend(message[1])
            output = len(received[_STDOUT]) + len(received[_STDERR])
            if max(output, len(received[_STATUS])) > LARGEST_STREAM:
                raise Error(
                    f"{program} printed more than {LARGEST_STREAM // MIB} MiB, and may still be "
                    "running: have it write to a file"
                )
        if not received[_STATUS]:
            raise Unreachable(f"the connection ended before {program} did, so it may still run")
        stdout, stderr = (received[each].decode(errors="replace") for each in (_STDOUT, _STDERR))
        return CompletedProcess(self._command, _exit_code(bytes(received[_STATUS])), stdout, stderr)


class ForwardedConnection:
    """One TCP connection to a pod's port. The protocol cannot close one direction alone."""

    def __init__(self, socket: "WebSocket") -> None:
        self._socket = socket
        self._unskipped = dict.fromkeys((_DATA, _ERROR), _PORT_BYTES)
        """Each channel begins with the port's number."""

    async def send(self, data: bytes) -> None:
        self._socket.send(_DATA, data)
        await self._socket.drain()

    async def receive(self) -> bytes:
        """The next data, or empty bytes at the end. Raises if the kubelet reports a failure."""
        while message := await self._socket.receive():
            channel, data = message
            skip = self._unskipped.get(channel, len(data))
            if channel in self._unskipped:
                self._unskipped[channel] = max(skip - len(data), 0)
            if data := data[skip:]:
                if channel == _ERROR:
                    raise Error(data[:_LONGEST_ERROR].decode(errors="replace"))
                return data
        return b""


class PodRequests:
    def __init__(self, api: Api, key: Key) -> None:
        self._api = api
        self._key = key

    @asynccontextmanager
    async def exec(
        self, command: Sequence[str], container: str, stdin: bytes
    ) -> AsyncIterator[RunningCommand]:
        """Starts a command. Leaving the block only disconnects, since Kubernetes cannot end one."""
        query = {"command": command, "container": container, "stdout": "true", "stderr": "true"}
        encoded = urlencode(query | ({"stdin": "true"} if stdin else {}), doseq=True)
        if len(encoded) > LONGEST_COMMAND:
            raise UsageError(f"a command has at most {LONGEST_COMMAND // 1024} KiB: use stdin=")
        if len(stdin) > LARGEST_STREAM:
            raise UsageError(f"stdin= has at most {LARGEST_STREAM // MIB} MiB")
        # Over version 4, a command that reads its input to the end would wait for ever.
        protocols = [_V5] if stdin else [_V5, _V4]
        try:
            async with self._websocket("exec", encoded, protocols) as socket:
                yield RunningCommand(socket, command, stdin)
        except ApiError as error:
            if stdin and error.status in (400, 403) and not error.reason:
                error.message += f". stdin= needs {_V5}, which Kubernetes has from 1.30"
            raise

    @asynccontextmanager
    async def connect(self, port: int) -> AsyncIterator[ForwardedConnection]:
        async with self._websocket("portforward", f"ports={port}", [_V4]) as socket:
            yield ForwardedConnection(socket)

    async def log(self, container: str, tail: int | None, previous: bool) -> str:
        query = {"container": container, "limitBytes": str(LARGEST_STREAM + 1)}
        if tail is not None:
            query["tailLines"] = str(tail)
        if previous:
            query["previous"] = "true"
        with self._suggesting_rule("log", "get"):
            path = await self._path("log")
            reply = await self._api.transport.request("GET", path, query=query, accept="*/*")
        if len(reply.body) > LARGEST_STREAM:
            raise Error(
                f"the log of pod {self._key} is over {LARGEST_STREAM // MIB} MiB: "
                "ask for fewer lines with tail="
            )
        return reply.body.decode(errors="replace")

    async def evict(self, uid: str) -> None:
        """Raises `Throttled` at once if a disruption budget forbids it."""
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"namespace": self._key.namespace, "name": self._key.name},
            "deleteOptions": {"preconditions": {"uid": uid}},
        }
        with self._suggesting_rule("eviction", "create"):
            reply = await self._api.transport.request(
                "POST",
                await self._path("eviction"),
                body=msgspec.json.encode(eviction),
                repeatable=True,
                retry_after=False,
            )
        # For a pod under two budgets, the refusal comes in the body of a successful reply.
        if parse(_status, reply.body).status == "Failure":
            raise api_error(0, reply.body)

    @asynccontextmanager
    async def _websocket(
        self, subresource: str, query: str, protocols: Sequence[str]
    ) -> AsyncIterator["WebSocket"]:
        from caulk.kube.http.websocket import websocket

        path = f"{await self._path(subresource)}?{query}"
        with self._suggesting_rule(subresource, "get", "create"):
            async with websocket(self._api.transport, path, protocols) as socket:
                yield socket

    async def _path(self, subresource: str) -> str:
        return (await self._api.endpoint(POD)).path(*self._key, subresource)

    @contextmanager
    def _suggesting_rule(self, subresource: str, *verbs: str) -> Iterator[None]:
        try:
            yield
        except ApiError as error:
            for verb in verbs:
                suggest_rbac_rule(error, verb, POD, f"pods/{subresource}", self._key.namespace)
            raise


def _exit_code(status: bytes) -> int:
    """Raises if the status says that the command could not be run at all."""
    if parse(_status, status).status == "Success":
        return 0
    failure = api_error(0, status)
    for cause in failure.causes:
        if cause.reason == "ExitCode" and cause.message.removeprefix("-").isdecimal():
            return int(cause.message)
    raise failure
