"""Objects that each make a ConfigMap and a status: beside kopf, and without the leak guards."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from statistics import median

from benchmarks.harness.checks import NotDone
from benchmarks.harness.figures import Figure, spread
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, KOPF, Runtime
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

log = logging.getLogger(__name__)

OBJECTS = 2000
RUNS = 4
PAIRS = 4
WRITTEN = ("widgets", "configmaps", "events")


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    writes: int


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(OBJECTS)
    runs = [await _converge(count, CAULK) for _ in range(RUNS)]
    kopf = await _converge(count, KOPF)

    work = f"{count:,} objects"
    seconds = [run.seconds for run in runs]
    cpu = [run.cpu_seconds for run in runs]
    yield Figure(
        f"{work}: writes for each",
        max(run.writes for run in runs) / count,
        at_most=2,
        peers={"kopf": kopf.writes / count},
    )
    yield Figure(
        f"{work}: CPU",
        median(cpu),
        "s",
        at_most=kopf.cpu_seconds / 4,
        peers={"kopf": kopf.cpu_seconds},
        note=f"The target is a quarter of kopf's; this is {median(cpu) / kopf.cpu_seconds:.0%}",
    )
    yield Figure(
        f"{work}: peak memory",
        max(run.peak_mib for run in runs),
        "MiB",
        at_most=65,
        peers={"kopf": kopf.peak_mib},
    )
    yield Figure(
        f"{work}: time",
        median(seconds),
        "s",
        peers={"kopf": kopf.seconds},
        note=spread(seconds, "s").capitalize(),
    )


async def measure_guards(scale: Scale) -> AsyncIterator[Figure]:
    """Each pair runs at once: from one run to the next, CPU varies by more than guards add."""
    added = []
    for pair in range(PAIRS):
        flags = ["--guards", "--no-guards"][:: 1 if pair % 2 else -1]
        runs = await asyncio.gather(*(_converge(scale(OBJECTS), CAULK, flag) for flag in flags))
        cpu = {flag: run.cpu_seconds for flag, run in zip(flags, runs, strict=True)}
        added.append(100 * (cpu["--guards"] / cpu["--no-guards"] - 1))
    note = spread(added, "%").capitalize()
    yield Figure("Leak guards: CPU added", median(added), "%", at_most=5, note=note)


async def _converge(count: int, runtime: Runtime, *flags: str) -> Run:
    async with widgets.cluster() as cluster:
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
