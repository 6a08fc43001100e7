"""One cluster's Nodes, and the recent changes that watches follow."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from caulk.clusters.api import keys
from caulk.clusters.api.base import Json
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import Machine

HISTORY = 256
"""The number of changes that are kept. A watch that falls further behind must list again."""

CONTROL_PLANE_ROLE = "node-role.kubernetes.io/control-plane"


class NodeChange(NamedTuple):
    version: int
    old: Json | None
    new: Json | None


class NodeStore:
    def __init__(self) -> None:
        self.version = time.time_ns() // 1000
        """The resource version starts from the clock, so that none is used again after a restart.
        """
        self.by_name: dict[str, Json] = {}
        self._history = deque[NodeChange](maxlen=HISTORY)
        self._news = asyncio.Event()

    def show(self, nodes: Iterable[Json]) -> None:
        """Replaces the Nodes with these, and records the changes."""
        wanted = {node["metadata"]["name"]: node for node in nodes}
        for name, old in list(self.by_name.items()):
            if name not in wanted or wanted[name]["metadata"]["uid"] != old["metadata"]["uid"]:
                self._record(at_version(self.by_name.pop(name), self.version + 1), None)
        for name, node in wanted.items():
            was = self.by_name.get(name)
            if was is None or was != at_version(node, was["metadata"]["resourceVersion"]):
                self.by_name[name] = at_version(node, self.version + 1)
                self._record(was, self.by_name[name])

    def remembers(self, version: int) -> bool:
        return self.version - len(self._history) <= version <= self.version

    async def after(self, version: int) -> list[NodeChange] | None:
        """Waits for the changes after a version. Returns `None` if some have been forgotten."""
        if version == self.version:
            await self._news.wait()
        if not self.remembers(version):
            return None
        return [each for each in self._history if each.version > version]

    def _record(self, old: Json | None, new: Json | None) -> None:
        self.version += 1
        self._history.append(NodeChange(self.version, old, new))
        self._news.set()
        self._news.clear()


def at_version(node: Json, version: int | str) -> Json:
    return node | {"metadata": node["metadata"] | {"resourceVersion": str(version)}}


def node_of(host: DevMachine, machine: Machine) -> Json:
    """Builds a Node from stored objects alone, so that it is the same after a restart."""
    ready = host.status.condition("Ready")
    joined = f"{(ready and ready.last_transition_time) or host.created:%Y-%m-%dT%H:%M:%SZ}"
    labels = {"kubernetes.io/hostname": host.name[:63], "kubernetes.io/os": "linux"}
    if keys.CONTROL_PLANE in machine.metadata.labels:
        labels[CONTROL_PLANE_ROLE] = ""
    uid = host.metadata.uid
    condition = {"type": "Ready", "status": "True", "reason": "KubeletReady"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": host.name, "uid": uid, "creationTimestamp": joined, "labels": labels},
        "spec": {"providerID": host.spec.provider_id},
        "status": {
            "conditions": [condition | {"lastTransitionTime": joined}],
            "nodeInfo": {
                **dict.fromkeys(("machineID", "systemUUID", "bootID"), uid),
                **dict.fromkeys(("kernelVersion", "osImage"), "simulated"),
                "architecture": "amd64",
                "operatingSystem": "linux",
                "containerRuntimeVersion": "in-memory://0",
                "kubeletVersion": machine.spec.version or "",
                "kubeProxyVersion": "",
            },
        },
    }
