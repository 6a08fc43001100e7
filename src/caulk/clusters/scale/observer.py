"""What can be seen from outside: Clusters, their Nodes, and the server's count of writes."""

import asyncio
import tempfile
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

import caulk
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.core.machine import Node
from caulk.clusters.scale.workload import Shape

_WRITES = {"POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION"}


class Observer:
    def __init__(self, client: caulk.Client) -> None:
        self.clusters: dict[str, Cluster] = {}
        self._client = client

    async def follow(self) -> None:
        async for change in self._client.watch(Cluster):
            self.clusters[change.object.name] = change.object
            if change.type == "DELETED":
                del self.clusters[change.object.name]

    def trouble(self, name: str) -> str:
        found = self.clusters[name].status.conditions if name in self.clusters else []
        return "; ".join(f"{each.type}: {each.message}" for each in found if each.message)

    async def has_nodes(self, name: str, shape: Shape) -> bool:
        """Whether its kubeconfig leads to just the Nodes that it should have."""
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
        """So far, to Cluster API's kinds, Secrets and Events."""
        lines = (await self._client.request("GET", "/metrics")).splitlines()
        wanted = "\n".join(line for line in lines if line.startswith("apiserver_request_total{"))
        return sum(
            int(value)
            for family in text_string_to_metric_families(wanted)
            for _, labels, value, *_ in family.samples
            if labels["verb"] in _WRITES and not labels.get("dry_run")
            if labels["group"].endswith("cluster.x-k8s.io")
            or labels["resource"] in ("secrets", "events")
        )
