"""Leads the Services that select a running container to it, as kube-proxy and DNS would."""

import asyncio
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, closing, suppress
from pathlib import Path

from yarl import URL

from caulk.kube.client import ALL_NAMESPACES, Client
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.sandbox.install.container import Container
from caulk.sandbox.install.filesystem import Mount
from caulk.sandbox.install.probes import port_of
from caulk.sandbox.install.program import namespace_of
from caulk.sandbox.install.tasks import Tasks
from caulk.sandbox.loopback import HOST, accept_waiting

SERVICE = Kind("v1", "Service")

_API_SERVER = ("default", "kubernetes")
_CHUNK = 64 * 1024


def selects(service: Json, namespace: str, labels: Json) -> bool:
    match service:
        case {"spec": {"selector": dict(selector)}} if selector:
            wanted = all(labels.get(key) == value for key, value in selector.items())
            return wanted and namespace_of(service) == namespace
    return False


class Services:
    """Listens on each Service's own address, so that webhook configurations need no change."""

    def __init__(
        self, client: Client, tasks: Tasks, folder: Path, proxy: str, note: Callable[[str], None]
    ) -> None:
        self.containers: Sequence[Container] = ()
        self._client, self._tasks, self._note = client, tasks, note
        self._proxy_port = URL(proxy).port or 0
        self._hosts = folder / "hosts"
        self._hosts.touch()
        self.hosts_file = Mount("bind", "/etc/hosts", str(self._hosts), read_only=True)
        self._services: dict[tuple[str, str], Json] = {}
        self._targets: dict[tuple[str, int], int] = {}
        self._listeners: dict[tuple[str, int], socket.socket] = {}

    async def start(self) -> None:
        for service in await self._client.list(SERVICE, namespace=ALL_NAMESPACES):
            self._services[_key(service)] = service
        self._update()
        self._tasks.start(self._follow())

    def close(self) -> None:
        for address in list(self._listeners):
            self._stop_listening(address)

    def in_namespace(self, namespace: str) -> list[Json]:
        return [service for key, service in self._services.items() if key[0] == namespace]

    def target(self, namespace: str, name: str, port: int, container: Container) -> int | None:
        """The port that a Service's port leads to, if it leads to this container's pod."""
        service = self._services.get((namespace, name))
        return dict(self._routes(service, [container])).get(port) if service else None

    async def _follow(self) -> None:
        async with aclosing(self._client.watch(SERVICE, namespace=ALL_NAMESPACES)) as changes:
            async for change in changes:
                before = self._services.pop(_key(change.object), None)
                if change.type != "DELETED":
                    self._services[_key(change.object)] = change.object
                if any(any(self._routes(s, self.containers)) for s in (before, change.object) if s):
                    self._update()

    def _routes(self, service: Json, containers: Sequence[Container]) -> Iterator[tuple[int, int]]:
        for pod in filter(None, (each.pod for each in containers)):
            if not selects(service, pod.namespace, pod.object["metadata"].get("labels", {})):
                continue
            for each in service["spec"].get("ports", ()):
                named = (port_of(c, each["targetPort"]) for c in pod.object["spec"]["containers"])
                if each["protocol"] == "TCP" and (target := next(filter(None, named), None)):
                    yield each["port"], target

    def _update(self) -> None:
        used = {port for each in self.containers for port in each.ports}
        names = ["localhost", *(host for each in self.containers for host in each.program.hosts)]
        names += (each.pod.object["metadata"]["name"] for each in self.containers if each.pod)
        lines, self._targets = [f"{HOST} {name}" for name in names], {}
        for (namespace, name), service in self._services.items():
            routes = dict(self._routes(service, self.containers))
            if (namespace, name) == _API_SERVER:
                routes = {443: self._proxy_port}
            if not routes:
                continue
            address = service["spec"].get("clusterIP", "None").replace("None", HOST)
            full = f"{name}.{namespace}"
            lines.append(f"{address} {full}.svc.cluster.local {full}.svc {full} {name}")
            # A container that listens on every address gets such a port's connections directly.
            for port, target in routes.items():
                if address == HOST or port == target:
                    continue
                if port in used:
                    self._note(
                        f"Port {port} of the Service {namespace}/{name} does not lead to port "
                        f"{target}, since a container listens on {port} and all share one network."
                    )
                else:
                    self._targets[address, port] = target
        # The file is mounted, so it has to be changed in place.
        with self._hosts.open("r+") as file:
            file.write("\n".join([*lines, ""]))
            file.truncate()
        for gone in self._listeners.keys() - self._targets.keys():
            self._stop_listening(gone)
        for new in self._targets.keys() - self._listeners.keys():
            self._listen(new)

    def _listen(self, address: tuple[str, int]) -> None:
        def accept() -> None:
            for client in accept_waiting(listener):
                self._tasks.start(_forward(client, self._targets[address]))

        try:
            listener = self._listeners[address] = socket.create_server(address, backlog=1024)
        except OSError as error:
            self._note(f"The Service at {address[0]}:{address[1]} leads nowhere: {error.strerror}.")
            return
        listener.setblocking(False)
        asyncio.get_running_loop().add_reader(listener.fileno(), accept)

    def _stop_listening(self, address: tuple[str, int]) -> None:
        with self._listeners.pop(address) as listener:
            asyncio.get_running_loop().remove_reader(listener.fileno())


def _key(service: Json) -> tuple[str, str]:
    return service["metadata"]["namespace"], service["metadata"]["name"]


async def _forward(client: socket.socket, port: int) -> None:
    loop = asyncio.get_running_loop()

    async def copy(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while chunk := await loop.sock_recv(source, _CHUNK):
                await loop.sock_sendall(sink, chunk)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    with client, closing(socket.socket()) as server, suppress(OSError):
        for each in (client, server):
            each.setblocking(False)
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await loop.sock_connect(server, (HOST, port))
        async with asyncio.TaskGroup() as both:
            both.create_task(copy(client, server))
            both.create_task(copy(server, client))
