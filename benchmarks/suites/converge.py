"""Objects that each make a ConfigMap and a status: beside the peers, tenfold, and unguarded."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from statistics import median

from benchmarks.harness.checks import NotDone
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure, number, spread
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, GO, KOPF, Runtime, each, run_each
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

log = logging.getLogger(__name__)

OBJECTS = 2000
RUNS = 9
"""Three runs are too few, as times vary by more than caulk and controller-runtime differ."""
PAIRS = 12
WRITTEN = ("widgets", "configmaps", "events")


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    writes: int


async def measure(scale: Scale, *, streaming: bool = False) -> AsyncIterator[Figure]:
    count = scale(OBJECTS)
    async with widgets.cluster(streaming=streaming) as cluster:

        async def run(runtime: Runtime) -> Run:
            result = await converge(cluster, count, runtime)
            await widgets.clear(cluster)
            return result

        runs = await run_each(run, RUNS)

    work = f"{count:,} objects" + (", streamed" if streaming else "")
    peers = {KOPF.name: 1, GO.name: 1}
    writes = each(runs, lambda run: run.writes / count)
    yield Figure.compared(f"{work}: writes for each", writes, at_most=2, within=peers)
    cpu = each(runs, lambda run: run.cpu_seconds)
    yield Figure.compared(f"{work}: CPU", cpu, "s", within={GO.name: 1})
    peak = each(runs, lambda run: run.peak_mib)
    yield Figure.compared(f"{work}: peak memory", peak, "MiB", at_most=65)
    seconds = each(runs, lambda run: run.seconds)
    yield Figure.compared(f"{work}: time", seconds, "s", within={GO.name: 1})


async def measure_tenfold(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(OBJECTS)
    one, some, many = [await _alone(objects) for objects in (1, count, 10 * count)]
    work = f"{10 * count:,} objects against {count:,}"
    note = f"{number(many.seconds)} s and {number(some.seconds)} s"
    yield Figure(f"{work}: time", many.seconds / some.seconds, "times", at_most=11, note=note)
    more, less = (run.peak_mib - one.peak_mib for run in (many, some))
    note = f"{number(more)} MiB and {number(less)} MiB"
    yield Figure(f"{work}: memory added", more / less, "times", at_most=11, note=note)


async def measure_guards(scale: Scale) -> AsyncIterator[Figure]:
    """Each pair runs at once: from one run to the next, CPU varies by more than guards add."""
    added = []
    for pair in range(PAIRS):
        flags = ["--guards", "--no-guards"][:: 1 if pair % 2 else -1]
        runs = await asyncio.gather(*(_alone(scale(OBJECTS), flag) for flag in flags))
        cpu = {flag: run.cpu_seconds for flag, run in zip(flags, runs, strict=True)}
        added.append(100 * (cpu["--guards"] / cpu["--no-guards"] - 1))
    note = spread(added, "%").capitalize()
    yield Figure("Leak guards: CPU added", median(added), "%", at_most=5, note=note)


async def _alone(count: int, *flags: str) -> Run:
    async with widgets.cluster() as cluster:
        return await converge(cluster, count, CAULK, *flags)


async def converge(cluster: Cluster, count: int, runtime: Runtime, *flags: str) -> Run:
    names = await widgets.create(cluster, count)
    before = await cluster.writes(*WRITTEN)
    began = time.perf_counter()
    async with running(runtime, "children", cluster.plane.kubeconfig, *flags) as operator:
        await widgets.until_reconciled(cluster, names)
        seconds = time.perf_counter() - began
        await operator.ready()
        await operator.settled()
        cpu_seconds, peak_mib = operator.cpu_seconds, operator.peak_mib
        writes = await cluster.writes(*WRITTEN) - before
        await widgets.check_children(cluster)
    if writes < 2 * count:
        raise NotDone(f"the server counted {writes} writes, too few for {count} objects")
    log.info("  %s: %.1f s, %.2f CPU s", " ".join([runtime.name, *flags]), seconds, cpu_seconds)
    return Run(seconds, cpu_seconds, peak_mib, writes)
