"""The size of an operator with nothing to do."""

from collections.abc import AsyncIterator
from functools import partial

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import Runtime, run_each
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    async with widgets.cluster() as cluster:
        resident = await run_each(partial(resident_mib, cluster))
    yield Figure.compared("Idle: resident", resident, "MiB", at_most=50)


async def resident_mib(cluster: Cluster, runtime: Runtime) -> float:
    async with running(runtime, "children", cluster.plane.kubeconfig) as operator:
        await operator.ready()
        await widgets.until_reconciled(cluster, await widgets.create(cluster, 1))
        await widgets.check_children(cluster)
        await operator.settled()
        resident = operator.resident_mib
        expect((await operator.report())["lightkube"], False, "whether lightkube is imported")
    await widgets.delete_all(cluster)
    return resident
