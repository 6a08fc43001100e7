"""What is still there once every Cluster has gone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import caulk
from caulk.clusters.scale.process import MeasuredProcess, ScaleOperator
from caulk.sandbox import census

_NOT_OURS = ("Event", "ServiceAccount", "Endpoints")
"""These kinds are not counted: Events expire by themselves, each namespace gets an account, and
listing Endpoints draws a warning.
"""
_AUTHORITY = "kube-root-ca.crt"
_CLUSTER_LABEL = "cluster_name="


@dataclass(frozen=True, slots=True)
class InitialState:
    """The objects and tasks that existed before the first Cluster was created."""

    client: caulk.Client
    kinds: Sequence[census.ListableResource]
    objects: census.Census
    operators: Sequence[MeasuredProcess]
    tasks: dict[ScaleOperator, int]
    """Goroutines are not counted, since Cluster API starts some watches for good at first use."""

    @classmethod
    async def take(cls, client: caulk.Client, operators: Sequence[MeasuredProcess]) -> Self:
        kinds = [each for each in await census.resources(client) if each.namespaced]
        kinds = [each for each in kinds if each.kind.kind not in _NOT_OURS]
        objects = await census.take(client, kinds)
        tasks = {each: await _tasks(each) for each in operators if isinstance(each, ScaleOperator)}
        return cls(client, kinds, objects, operators, tasks)

    async def leftovers(self) -> dict[str, list[str]]:
        added = (await census.take(self.client, self.kinds)).since(self.objects).added
        ours = (e for e in added if e.namespace == self.client.namespace and e.name != _AUTHORITY)
        return {"objects": sorted(map(str, ours)), **await self._held()}

    async def check_detection(self) -> None:
        """Checks, while clusters exist, that the census can see each thing that it later seeks."""
        if blind := [what for what, found in (await self._held()).items() if not found]:
            raise caulk.Error(f"the census cannot see {' or '.join(blind)}")

    async def _held(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {"listeners": [], "tasks": [], "series": []}
        for operator, before in self.tasks.items():
            name = operator.name
            found["listeners"] += [f"{name} on port {port}" for port in operator.listeners()]
            found["tasks"] += [f"one in {name}"] * (await _tasks(operator) - before)
        for program in self.operators:
            found["series"] += [each for each in await program.series() if _CLUSTER_LABEL in each]
        return found


async def _tasks(operator: ScaleOperator) -> int:
    """The lowest of three counts, because each request starts tasks that are slow to end."""
    return min([int((await operator.statistics())["tasks"]) for _ in range(3)])
