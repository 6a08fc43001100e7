"""Counts each cluster's objects at every change, by the server's own order of events."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Object
from caulk.clusters.api.infrastructure import DevCluster, DevMachine
from caulk.clusters.api.machines import KubeadmControlPlane, Machine, MachineDeployment

_KINDS = (DevCluster, KubeadmControlPlane, MachineDeployment, Machine, DevMachine)


class Duplicates:
    """Records each time a cluster has too many objects, counting those being deleted."""

    def __init__(self, client: caulk.Client, *, control_plane: int = 1, workers: int = 1) -> None:
        self.control_plane, self.workers = control_plane, workers
        """How many Machines a cluster may have now."""
        self.found: dict[tuple[str, str], str] = {}
        self.seen = 0
        self.changed = 0.0
        """When an object was last made or removed, by `time.monotonic`."""
        self._client = client

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._follow(kind)) for kind in _KINDS]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            for end in await asyncio.gather(*tasks, return_exceptions=True):
                # The watch failed, so a duplicate may have gone unseen.
                if isinstance(end, Exception):
                    raise end

    async def _follow(self, kind: type[Object]) -> None:
        groups = defaultdict[tuple[str, str], set[str]](set)
        places: dict[str, tuple[str, str]] = {}
        async for change in self._client.watch(kind):
            obj = change.object
            if change.type != "MODIFIED":
                self.changed = time.monotonic()
            if place := places.pop(obj.name, None):
                groups[place].discard(obj.name)
            if change.type == "DELETED":
                continue
            self.seen += change.type == "ADDED"
            what, most = self._allowance(obj)
            owner = obj.metadata.owner_references[0].name if obj.metadata.owner_references else ""
            cluster = obj.metadata.labels.get(keys.CLUSTER_NAME, owner)
            place = places[obj.name] = cluster, what
            groups[place].add(obj.name)
            if len(names := groups[place]) > most:
                listed = ", ".join(sorted(names))
                self.found[place] = f"{cluster} had {len(names)} of {what}, not {most}: {listed}"

    def _allowance(self, obj: Object) -> tuple[str, int]:
        kind = type(obj).__name__
        if not isinstance(obj, (Machine, DevMachine)):
            return kind, 1
        if keys.CONTROL_PLANE in obj.metadata.labels:
            return f"control-plane {kind}", self.control_plane
        return f"worker {kind}", self.workers
