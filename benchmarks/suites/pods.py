"""A cluster full of pods, for an operator that holds them all and for one that owns just one."""

import logging
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

import msgspec
import zstandard

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.footprint import Footprint
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, GO, KOPF, Runtime, each, run_each
from benchmarks.harness.scale import Scale
from benchmarks.operators.checksum import without_managed_fields
from benchmarks.populations import pods, widgets
from caulk.kube.codec import Json

log = logging.getLogger(__name__)

PODS = 8600
OWNERS = (CAULK, KOPF)


async def measure(scale: Scale, *, streaming: bool = False) -> AsyncIterator[Figure]:
    count = scale(PODS)
    async with widgets.cluster(streaming=streaming) as cluster:
        empty = await run_each(lambda runtime: hold(cluster, runtime, pods.Totals()))
        owning_alone = {runtime: await _own(cluster, runtime) for runtime in OWNERS}
        log.info("  creating %d pods", count)
        await pods.create(cluster, count)
        totals = await pods.totals(cluster, count)
        served = [pod async for pod in pods.as_served(cluster)]
        holding = await run_each(lambda runtime: hold(cluster, runtime, totals))
        owning = {runtime: await _own(cluster, runtime) for runtime in OWNERS}

    how = ", streamed" if streaming else ""
    if not streaming:
        yield _describe(served)
    work = f"{count:,} pods held{how}"
    added = {name: list(map(Footprint.mib_over, holding[name], empty[name])) for name in holding}
    yield Figure.compared(
        f"{work}: memory added, at the peak", added, "MiB", at_most=15, within={GO.name: 1 / 15}
    )
    whole = each(holding, lambda run: run.peak_mib)
    yield Figure.compared(f"{work}: whole process", whole, "MiB", within={GO.name: 1 / 4})
    cpu = {name: list(map(Footprint.cpu_over, holding[name], empty[name])) for name in holding}
    yield Figure.compared(f"{work}: CPU added", cpu, "s", within={GO.name: 1.1})
    ours, kopf = (owning[runtime].mib_over(owning_alone[runtime]) for runtime in OWNERS)
    name = f"{count:,} pods not owned{how}: memory added"
    yield Figure(name, ours, "MiB", at_most=2, peers={"kopf": kopf})


async def hold(cluster: Cluster, runtime: Runtime, totals: pods.Totals) -> Footprint:
    """The CPU is that of coming to hold the pods. The memory includes reading them all as well."""
    async with (
        widgets.followed(cluster, "holder", "count") as widget,
        running(runtime, "watches", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        counted = await widget.until(message="count")
        expect(counted["found"], str(totals.count), f"pods that {runtime.name} holds")
        filled = await Footprint.of(operator)
        await widget.send("read")
        read = await widget.until(message="read")
        expect(read["found"], str(totals.checksum), f"{runtime.name}'s checksum")
        return replace(await Footprint.of(operator), cpu_seconds=filled.cpu_seconds)


async def _own(cluster: Cluster, runtime: Runtime) -> Footprint:
    """The operator must react to its own pod's change, which shows that it does watch pods."""
    async with (
        widgets.followed(cluster, "owner", "example.com/image") as widget,
        running(runtime, "owns", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        await widget.until(found="Pending")
        running_now = {"status": {"phase": "Running"}}
        await cluster.client.patch(pods.Pod("owner"), running_now, subresource="status")
        await widget.until(found="Running")
        footprint = await Footprint.of(operator)
    await cluster.until_empty("/api/v1/namespaces/default/pods")
    return footprint


def _describe(served: Sequence[Json]) -> Figure:
    size = sum(len(msgspec.json.encode(pod)) for pod in served) / len(served)
    bodies = [msgspec.json.encode(without_managed_fields(pod)) for pod in served]
    bare = sum(map(len, bodies)) / len(served)
    alone = sum(len(zstandard.compress(body)) for body in bodies) / len(served)
    together = len(zstandard.compress(b"".join(bodies))) / len(served)
    owners = {pod["metadata"]["ownerReferences"][0]["uid"] for pod in served}
    namespaces = {pod["metadata"]["namespace"] for pod in served}
    return Figure(
        "The pods: mean size as served",
        size,
        "bytes",
        note=f"{len(owners):,} workloads in {len(namespaces)} namespaces. Without managedFields "
        f"{bare:,.0f} bytes, which zstd makes {alone:,.0f} one by one and {together:,.0f} "
        "as one stream",
    )
