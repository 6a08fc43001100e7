"""Our operators as processes, and the clusters that pass between them and Cluster API's."""

import asyncio
from contextlib import ExitStack, asynccontextmanager

from caulk.clusters.api import keys
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.machines import Machine, MachineDeployment, MachineSet
from caulk.clusters.scale.process import ScaleOperator
from caulk.clusters.scale.workload import CREATED
from tests.clusters.handover import machines
from tests.clusters.support import World, until, workers


@asynccontextmanager
async def running(kubeconfig, *commands):
    with ExitStack() as cleanup:
        operators = [ScaleOperator(each, [f"--kubeconfig={kubeconfig}"]) for each in commands]
        for each in operators:
            cleanup.callback(each.kill)
            await each.start_serving()
        try:
            yield
        finally:
            print(*(each.output for each in operators), sep="\n")


class Clusters:
    """Clusters that pass from one set of controllers to the next."""

    def __init__(self, kube):
        self.kube, self.shapes, self._world = kube, {}, World(None, kube)
        self._machines = {}

    async def create(self, *names):
        for name in names:
            await self.kube.create(CREATED.manifest(name))
        await self._reach(dict.fromkeys(names, CREATED))

    async def change(self, **shapes):
        for name, shape in shapes.items():
            await self.kube.patch(Cluster.__kind__(name), {"spec": shape.manifest(name)["spec"]})
        await self._reach(shapes)

    async def delete(self, *names):
        await asyncio.gather(*map(self._world.delete, names))
        self.shapes = {name: shape for name, shape in self.shapes.items() if name not in names}

    async def label(self, **labels):
        """Waits until every controller has acted on these workers' labels, and on no others."""

        async def spread():
            found = [
                each
                for kind in (MachineDeployment, MachineSet, Machine)
                for each in await self.kube.list(kind)
                if keys.CONTROL_PLANE not in each.metadata.labels
            ]
            said = [{k: v for k, v in x.metadata.labels.items() if "under-" in k} for x in found]
            return said == [labels] * len(found)

        for name, shape in self.shapes.items():
            entry = {"name": "md-0", "replicas": shape.workers, "metadata": {"labels": labels}}
            await self._world.change(name, workers=workers(entry))
        marks = dict.fromkeys(("under-caulk", "under-capi")) | labels
        marked = {"metadata": {"labels": marks}}
        plain = MachineDeployment.__kind__("plain")
        await self.kube.patch(plain, marked | {"spec": {"template": marked}})
        await until(spread)
        await self._reach({})

    async def leave(self, whose):
        await self.label(**{f"under-{whose}": "yes"})
        self._machines = await machines(self.kube)

    async def take_over(self, whose):
        await self.label(**{f"under-{whose}": "yes"})
        assert await machines(self.kube) == self._machines

    async def _reach(self, shapes):
        self.shapes |= shapes
        for name, shape in self.shapes.items():
            await self._world.reaches(shape, name)
