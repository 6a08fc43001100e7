"""What is still there once every Cluster has gone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import caulk
from caulk.clusters.scale.process import Process
from caulk.sandbox import census

_NOT_OURS = ("Event", "ServiceAccount", "Endpoints")
"""Events expire by themselves, each namespace gets an account, and Endpoints draw a warning."""
_AUTHORITY = "kube-root-ca.crt"
_CLUSTER_LABEL = "cluster_name="


@dataclass(frozen=True, slots=True)
class Baseline:
    """How things stood before the first Cluster."""

    client: caulk.Client
    kinds: Sequence[census.Resource]
    objects: census.Census
    tasks: dict[Process, int]

    @classmethod
    async def take(cls, client: caulk.Client, operators: Sequence[Process]) -> Self:
        kinds = [each for each in await census.resources(client) if each.namespaced]
        kinds = [each for each in kinds if each.kind.kind not in _NOT_OURS]
        objects = await census.take(client, kinds)
        return cls(client, kinds, objects, {each: await _tasks(each) for each in operators})

    async def leftovers(self) -> dict[str, list[str]]:
        added = (await census.take(self.client, self.kinds)).since(self.objects).added
        ours = (e for e in added if e.namespace == self.client.namespace and e.name != _AUTHORITY)
        return {"objects": sorted(map(str, ours)), **await self._held()}

    async def check_sight(self) -> None:
        """While there are clusters, the census must see what it is later to find none of."""
        if blind := [what for what, found in (await self._held()).items() if not found]:
            raise caulk.Error(f"the census cannot see {' or '.join(blind)}")

    async def _held(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {"listeners": [], "tasks": [], "series": []}
        for operator, before in self.tasks.items():
            name = operator.name
            found["listeners"] += [f"{name} on port {port}" for port in operator.listeners()]
            found["tasks"] += [f"one in {name}"] * (await _tasks(operator) - before)
            found["series"] += [each for each in await operator.series() if _CLUSTER_LABEL in each]
        return found


async def _tasks(operator: Process) -> int:
    """The least of a few counts, since asking takes tasks that are slow to end."""
    return min([int((await operator.statistics())["tasks"]) for _ in range(3)])
