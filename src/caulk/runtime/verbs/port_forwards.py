"""The ports on loopback that one pass has had forwarded to pods. All end with the pass."""

import asyncio
import socket
from collections.abc import Callable, Hashable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import TypeAlias

from caulk.kube.errors import Error, UsageError
from caulk.kube.pods import ForwardedConnection

MOST_CONNECTIONS = 100
"""The connections that one port forwards at once. Others wait until one ends."""
LINGER = 1.0
"""Once a client has sent all, its connection ends when the pod is silent for so many seconds.

The protocol cannot tell the pod that the client has finished, so the pod might never close it.
"""

_CHUNK = 64 * 1024

Connect: TypeAlias = Callable[[], AbstractAsyncContextManager[ForwardedConnection]]


class PortForwards:
    __slots__ = ("_closed", "_listeners", "used")

    def __init__(self) -> None:
        self._listeners: dict[Hashable, _Listener] = {}
        self._closed = False
        self.used = False

    def open(self, target: Hashable, connect: Connect, report: Callable[[Exception], None]) -> int:
        """Returns the local port, which is the same for the same `target`."""
        if self._closed:
            raise UsageError("a port-forward cannot begin after its pass has ended")
        if target not in self._listeners:
            self._listeners[target] = _Listener(connect, report)
            self.used = True
        return self._listeners[target].port

    async def close(self) -> None:
        self._closed = True
        if self._listeners:
            tasks = [task for each in self._listeners.values() for task in each.close()]
            self._listeners.clear()
            if tasks:
                await asyncio.wait(tasks)


class _Listener:
    """Accepts connections itself, because a server of asyncio's cannot close them all at once."""

    def __init__(self, connect: Connect, report: Callable[[Exception], None]) -> None:
        self._connect = connect
        self._report = report
        self._reported = ""
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._loop.add_reader(self._socket.fileno(), self._accept)

    def close(self) -> set[asyncio.Task[None]]:
        """Returns the tasks that are still ending."""
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()
        for task in self._tasks:
            task.cancel()
        return self._tasks

    def _accept(self) -> None:
        try:
            client, _ = self._socket.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError as error:  # No descriptor is free, so accepting again at once would spin.
            self._loop.remove_reader(self._socket.fileno())
            self._report_once(error)
            return
        client.setblocking(False)
        self._tasks.add(task := asyncio.create_task(self._serve(client), name="caulk: forward"))
        task.add_done_callback(partial(self._ended, client))
        if len(self._tasks) >= MOST_CONNECTIONS:
            self._loop.remove_reader(self._socket.fileno())

    def _ended(self, client: socket.socket, task: asyncio.Task[None]) -> None:
        client.close()
        self._tasks.remove(task)
        if self._socket.fileno() >= 0:
            self._loop.add_reader(self._socket.fileno(), self._accept)

    async def _serve(self, client: socket.socket) -> None:
        try:
            with suppress(OSError):  # The client has gone, or the time to linger has passed.
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                async with self._connect() as pod:
                    await self._relay(client, pod)
        except Error as error:
            self._report_once(error)

    async def _relay(self, client: socket.socket, pod: ForwardedConnection) -> None:
        sending = asyncio.create_task(self._send(client, pod), name="caulk: forward")
        try:
            while data := await _receive(pod, sending):
                await self._loop.sock_sendall(client, data)
        finally:
            sending.cancel()
            await asyncio.wait([sending])

    async def _send(self, client: socket.socket, pod: ForwardedConnection) -> None:
        with suppress(OSError):
            while data := await self._loop.sock_recv(client, _CHUNK):
                await pod.send(data)

    def _report_once(self, error: Exception) -> None:
        if str(error) != self._reported:
            self._reported = str(error)
            self._report(error)


async def _receive(pod: ForwardedConnection, sending: asyncio.Task[None]) -> bytes:
    """Raises `TimeoutError` if the pod is still silent `LINGER` seconds after `sending` ended."""
    async with asyncio.timeout(None) as limit:

        def linger(_: object) -> None:
            with suppress(RuntimeError):  # The data came first, and the block has ended.
                limit.reschedule(asyncio.get_running_loop().time() + LINGER)

        sending.add_done_callback(linger)
        try:
            return await pod.receive()
        finally:
            sending.remove_done_callback(linger)
