"""What can be seen from outside: Clusters, their Nodes, and the server's count of writes."""

import asyncio
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import msgspec

import caulk
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.core.machine import Node
from caulk.clusters.scale.workload import Shape
from caulk.sandbox.prometheus import api_server_writes


class Observer:
    def __init__(self, client: caulk.Client) -> None:
        self.clusters: dict[str, Cluster] = {}
        self.changed: dict[str, float] = {}
        """When each Cluster last reached a state that it had not been in, by `time.monotonic`."""
        self._states = defaultdict[str, set[int]](set)
        self._client = client

    async def follow(self) -> None:
        async for change in self._client.watch(Cluster):
            self.see(change.object)
            if change.type == "DELETED":
                del self.clusters[change.object.name], self._states[change.object.name]

    def see(self, cluster: Cluster) -> None:
        """A cluster that only goes back and forth, or rewords its messages, has not changed."""
        self.clusters[cluster.name], status = cluster, cluster.status
        conditions = sorted((each.type, each.status, each.reason) for each in status.conditions)
        parts = cluster.spec, cluster.deleting, status.control_plane, status.workers, conditions
        if (state := hash(msgspec.json.encode(parts))) not in self._states[cluster.name]:
            self._states[cluster.name].add(state)
            self.changed[cluster.name] = time.monotonic()

    def trouble(self, name: str) -> str:
        found = self.clusters[name].status.conditions if name in self.clusters else []
        said = "; ".join(f"{each.type}: {each.message}" for each in found if each.message)
        return " ".join(said.split())

    async def has_nodes(self, name: str, shape: Shape) -> bool:
        """Whether a cluster's kubeconfig leads to exactly the Nodes that it should have."""
        if (secret := await self._client.get(Secret, f"{name}-kubeconfig")) is None:
            return False
        with tempfile.TemporaryDirectory(prefix="caulk-kubeconfig-") as folder:
            (path := Path(folder, "kubeconfig")).write_bytes(secret.data["value"])
            try:
                async with asyncio.timeout(30), caulk.Client(path) as there:
                    nodes = await there.list(Node)
            except (caulk.Unreachable, TimeoutError):
                return False
        versions = [(node.status.node_info or {}).get("kubeletVersion") for node in nodes]
        own = all(node.name.startswith(f"{name}-") for node in nodes)
        return own and versions == [shape.version] * (1 + shape.workers)

    async def writes(self) -> int:
        """Counts the writes so far to Cluster API's kinds, to Secrets and to Events."""
        return await api_server_writes(self._client, _is_counted)


def _is_counted(labels: dict[str, str]) -> bool:
    cluster_api = labels["group"].endswith("cluster.x-k8s.io")
    return not labels.get("dry_run") and (
        cluster_api or labels["resource"] in ("secrets", "events")
    )
