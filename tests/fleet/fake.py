"""A cluster that is only a TLS port with discovery and Nodes: cheap by the hundred, and able to
misbehave. The fleet's benchmark uses it too."""

import asyncio
import base64
import json
import ssl
import time
from collections import Counter
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from caulk.kube.certificates import Authority

AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
STREAM = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"


def _group(name, kinds):
    verbs = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"]
    resources = [
        {
            "resource": f"{kind.lower()}s",
            "responseKind": {"group": name, "version": "v1", "kind": kind},
            "scope": "Cluster" if kind == "Node" else "Namespaced",
            "singularResource": kind.lower(),
            "verbs": verbs,
        }
        for kind in kinds
    ]
    return {"metadata": {"name": name}, "versions": [{"version": "v1", "resources": resources}]}


DISCOVERY = {
    "/api": [_group("", ["Node", *(f"Core{n}" for n in range(16))])],
    "/apis": [_group(f"g{g}.k8s.io", [f"Thing{g}x{n}" for n in range(3)]) for g in range(17)],
}
DISCOVERY = {path: json.dumps({"items": items}).encode() for path, items in DISCOVERY.items()}


class FakeCluster:
    """Set `mood` to "silent", "never lists", "pages for ever", "garbage", "endless line" or
    "endless list"."""

    def __init__(self, name):
        self.name = name
        self.mood = "well"
        self.tokens = {f"token-of-{name}"}
        self.root_status = 200
        self.counts = Counter()
        """Of "connections", "probes", "discoveries", "watches", "lists", "pages" and "requests"."""
        self.authorizations = set()
        self.watch_seconds = []
        """How long each watch lasted that its client has ended."""
        self.pod = None
        """The metadata of its only Pod."""
        self.nodes = {}
        self._version = 0
        self._authority = Authority(name)
        # With one authority for both, OpenSSL would send it along, which an API server does not.
        self._clients = Authority(f"clients of {name}")
        self._client = self._clients.client("admin")
        self._callers = {}
        self._watches = set()
        for number in range(3):
            self.add_node(f"node-{number}")

    async def __aenter__(self):
        tls = self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._authority.server("127.0.0.1", "localhost").load_into(tls)
        tls.load_verify_locations(cadata=self._clients.certificate.decode())
        tls.num_tickets = 1  # as Go sends
        tls.verify_mode = ssl.CERT_REQUIRED
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=tls)
        self.url = f"https://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for writer in self._callers.values():
            writer.transport.abort()
        if self._callers:
            await asyncio.wait(self._callers)

    @property
    def open(self):
        return len(self._callers)

    @property
    def watching(self):
        return len(self._watches)

    @property
    def authority(self):
        return self._authority.certificate

    def trust_clients_of(self, other):
        self._tls.load_verify_locations(cadata=other._clients.certificate.decode())
        self.tokens |= other.tokens

    def kubeconfig(self, *, user=None, **cluster):
        """Settings are given with underscores for hyphens."""
        cluster = {
            "server": self.url,
            "certificate-authority-data": _base64(self._authority.certificate),
            **{name.replace("_", "-"): value for name, value in cluster.items()},
        }
        user = {
            "client-certificate-data": _base64(self._client.certificate),
            "client-key-data": _base64(self._client.key),
            "token": f"token-of-{self.name}",
            **(user or {}),
        }
        return json.dumps(
            {
                "current-context": self.name,
                "clusters": [{"name": self.name, "cluster": cluster}],
                "users": [{"name": self.name, "user": user}],
                "contexts": [
                    {"name": self.name, "context": {"cluster": self.name, "user": self.name}}
                ],
            }
        )

    def renew_certificate(self):
        self._client = self._clients.client("admin")

    def add_node(self, name):
        self.nodes[name] = self._node(name)
        self._tell("ADDED", self.nodes[name])

    def remove_node(self, name):
        del self.nodes[name]
        self._tell("DELETED", self._node(name))

    def cut_watches(self):
        for writer in self._watches:
            writer.transport.abort()

    def _node(self, name):
        self._version += 1
        images = [
            {"names": [f"registry.example/{self.name}/image-{n}:v1.{n}"], "sizeBytes": 10**7 + n}
            for n in range(30)
        ]
        return {
            "metadata": {
                "name": name,
                "uid": f"{self.name}-{name}",
                "resourceVersion": str(self._version),
                "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"},
            },
            "spec": {"providerID": f"fake://{self.name}/{name}"},
            "status": {"capacity": {"cpu": "4", "memory": "16Gi"}, "images": images},
        }

    def _tell(self, what, obj):
        for writer in self._watches if self.mood == "well" else ():
            if not writer.is_closing():
                writer.write(_event(what, obj))

    async def _serve(self, reader, writer):
        self.counts["connections"] += 1
        self._callers[asyncio.current_task()] = writer
        try:
            with suppress(OSError, RuntimeError, asyncio.IncompleteReadError):
                while True:
                    first, *headers = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")
                    said = dict(line.split(": ", 1) for line in headers if line)
                    await self._answer(first.split()[1], said.get("Authorization"), reader, writer)
        finally:
            del self._callers[asyncio.current_task()]
            self._watches.discard(writer)
            writer.transport.abort()

    async def _answer(self, target, authorization, reader, writer):
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        self.counts["requests"] += 1
        self.authorizations.add(authorization)
        name = path.removeprefix("/api/v1/nodes/")
        if self.mood == "silent":
            await reader.read()
        elif authorization not in {f"Bearer {token}" for token in self.tokens}:
            writer.write(_reply(401, b"Unauthorized"))
        elif path == "/":
            self.counts["probes"] += 1
            writer.write(_reply(self.root_status, b"not an object"))
        elif path in DISCOVERY:
            self.counts["discoveries"] += path == "/api"
            writer.write(_reply(200, DISCOVERY[path], AGGREGATED))
        elif self.pod and path == "/api/v1/namespaces/{namespace}/pods/{name}".format(**self.pod):
            writer.write(_reply(200, json.dumps({"metadata": self.pod}).encode()))
        elif self.mood == "never lists":
            await reader.read()
        elif self.mood == "pages for ever":
            self.counts["pages"] += 1
            page = b'{"metadata": {"continue": "more"}}'
            writer.write(_reply(422 if "watch" in query else 200, page))
        elif path == "/api/v1/nodes" and "watch" in query:
            await self._watch(query, reader, writer)
        elif path == "/api/v1/nodes":
            head = {"resourceVersion": str(self._version)}
            listed = {"metadata": head, "items": list(self.nodes.values())}
            writer.write(_reply(200, json.dumps(listed).encode()))
        elif name in self.nodes:
            writer.write(_reply(200, json.dumps(self.nodes[name]).encode()))
        else:
            writer.write(_reply(404, b'{"reason": "NotFound"}'))

    async def _watch(self, query, reader, writer):
        writer.write(STREAM)
        if self.mood == "garbage":
            writer.write(b"\xff<html>\n")
        while self.mood.startswith("endless") and not writer.is_closing():
            node = self._node(f"node-{self._version}")
            writer.write(b"x" * 65536 if self.mood == "endless line" else _event("ADDED", node))
            await writer.drain()
            await asyncio.sleep(0)
        if "sendInitialEvents" in query:
            self.counts["lists"] += 1
            end = {
                "resourceVersion": str(self._version),
                "annotations": {"k8s.io/initial-events-end": "true"},
            }
            events = [_event("ADDED", node) for node in self.nodes.values()]
            writer.write(b"".join([*events, _event("BOOKMARK", {"metadata": end})]))
        self.counts["watches"] += 1
        self._watches.add(writer)
        began = time.monotonic()
        try:
            await reader.read()
        finally:
            self.watch_seconds.append(time.monotonic() - began)


def secret(name, kubeconfig, *, key="value", labels=None):
    content = kubeconfig.encode() if isinstance(kubeconfig, str) else kubeconfig
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "labels": {"role": "cluster"} if labels is None else labels},
        "data": {key: _base64(content)},
    }


def _base64(content):
    return base64.b64encode(content).decode()


def _event(what, obj):
    return json.dumps({"type": what, "object": obj}).encode() + b"\n"


def _reply(status, body, content_type="application/json"):
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}"
    return head.encode() + b"\r\n\r\n" + body
