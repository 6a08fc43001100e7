"""Runs a command as a container of a Deployment that exists already, as a kubelet would."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from yarl import URL

from caulk.sandbox.install import launcher, namespaces
from caulk.sandbox.install.container import Container
from caulk.sandbox.install.filesystem import Mount
from caulk.sandbox.install.pods import Pod, pod_of
from caulk.sandbox.install.references import References
from caulk.sandbox.install.tasks import Tasks
from caulk.sandbox.loopback import HOST


class Pods:
    def __init__(self, plane, client, folder, hosts, cleanup):
        self._plane, self._client, self._folder, self._cleanup = plane, client, folder, cleanup
        self.tasks = Tasks()
        cleanup.push_async_callback(self.tasks.close)
        self._count = 0
        names = "".join(f"{HOST} {name}\n" for name in ("localhost", *hosts))
        (folder / "hosts").write_text(names)
        self._hosts = Mount("bind", "/etc/hosts", str(folder / "hosts"), read_only=True)

    async def container(self, deployment, program, *, server=None, files=None):
        """Prepares it. `files` are folders of its image, and `server` is its API server."""
        self._count += 1
        folder, server = self._folder / str(self._count), server or self._plane.url
        references = References(self._client, self.tasks, lambda: None)
        authority = self._plane.authority.certificate
        made = await pod_of(self._client, deployment)
        pod = Pod(made, self._client, references, folder / "volumes", authority, lambda _: None)
        mounts = [Mount("bind", at, str(path), True) for at, path in (files or {}).items()]
        container = Container(program, pod, folder, [self._hosts, *mounts])
        links = {"KUBERNETES_SERVICE_HOST": HOST, "KUBERNETES_SERVICE_PORT": str(URL(server).port)}
        await container.prepare(references, links, server, authority)
        self._cleanup.callback(container.process.kill)
        return container

    def start_apart(self, container, *, reaches=(), serves=()):
        """Starts it in a network of its own, which only these ports lead out of and into.

        Providers, functions and the RBAC manager all listen on port 8080, with no flag to move it.
        """
        thread = self._cleanup.enter_context(ThreadPoolExecutor(1))

        def inside(function, *arguments):
            return thread.submit(function, *arguments).result()

        inside(launcher.call, "unshare", launcher.NEWNET)
        inside(namespaces._set_up_loopback)
        for port in reaches:
            self._forward(inside(socket.create_server, (HOST, port)), socket.socket)
        for port in serves:
            self._forward(socket.create_server((HOST, port)), lambda: inside(socket.socket))
        inside(container.process.start)

    def _forward(self, listener, new_socket):
        async def copy(reader, writer):
            with suppress(OSError):
                while chunk := await reader.read(65536):
                    writer.write(chunk)
                    await writer.drain()
            writer.close()

        async def connected(client):
            with client, new_socket() as server, suppress(OSError):
                server.connect(listener.getsockname())
                one, other = [await asyncio.open_connection(sock=s.dup()) for s in (client, server)]
                await asyncio.gather(copy(one[0], other[1]), copy(other[0], one[1]))

        async def accept():
            with listener:
                listener.setblocking(False)
                while True:
                    client, _ = await asyncio.get_running_loop().sock_accept(listener)
                    self.tasks.start(connected(client))

        self.tasks.start(accept())
