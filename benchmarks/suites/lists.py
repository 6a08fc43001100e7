"""Long lists: walking one, holding a very long one, and one that every object reads."""

import logging
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from statistics import median

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure, number, spread
from benchmarks.harness.footprint import Footprint
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, GO, RUNS, available_runtimes, run_each
from benchmarks.harness.scale import Scale
from benchmarks.populations import pods, widgets
from benchmarks.suites.pods import PODS, hold
from caulk.runtime.state.handle import MANY

log = logging.getLogger(__name__)

WALKED = 5000
WALKS = 21
SIBLINGS = 1500
VIEW = "view"
LARGE_SERVER = {"GOMEMLIMIT": "8GiB"}
"""The API server's watch cache holds every pod decoded."""


async def measure_walk(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(WALKED)
    async with widgets.cluster() as cluster:
        await pods.create(cluster, count)
        _, walks = await _view(cluster, await pods.totals(cluster, count), WALKS)
    name, note = f"A pass that walks {count:,} pods through a view: CPU", spread(walks, "ms")
    yield Figure(name, median(walks), "ms", at_most=20, note=note[0].upper() + note[1:])


async def measure_tenfold(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(PODS)
    (some_cpu, some_mib), (cpu, mib) = await _added(count), await _added(10 * count)
    for name, how in ((CAULK.name, "whole"), (VIEW, "through a view")):
        work = f"{10 * count:,} pods against {count:,}, held {how}"
        for what, unit, more, less in (
            ("CPU", "s", cpu, some_cpu),
            ("memory", "MiB", mib, some_mib),
        ):
            large, small = median(more[name]), median(less[name])
            note = f"{number(large)} {unit} and {number(small)} {unit}"
            yield Figure(f"{work}: {what} added", large / small, "times", at_most=11, note=note)
    work = f"{10 * count:,} pods held"
    yield Figure(f"{work} through a view: memory added", median(mib.pop(VIEW)), "MiB", at_most=70)
    yield Figure.compared(f"{work}: memory added", mib, "MiB", within={GO.name: 1 / 15})
    del cpu[VIEW]
    yield Figure.compared(f"{work}: CPU added", cpu, "s")


async def measure_own_kind(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(SIBLINGS)
    async with widgets.cluster() as cluster:
        for each in (max(1, count // 10), count):
            seconds, cpu_seconds, named = await _siblings(cluster, each, "widget")
            work = f"{each:,} objects that each list their own kind"
            yield Figure(f"{work}: CPU", cpu_seconds, "s", note=f"In {number(seconds)} s")
        yield Figure(f"{work}: findings of the guard", named, at_most=0)
        *_, named = await _siblings(cluster, MANY, "walker")
        yield Figure(f"{MANY} that decode it too: findings of the guard", named, at_least=1)


async def _added(count: int) -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """Returns the CPU and the memory that so many pods add, by runtime, and for the `VIEW`."""
    runtimes = [each for each in available_runtimes() if each in (CAULK, GO)]
    async with widgets.cluster(variables=LARGE_SERVER) as cluster:

        async def footprints(totals: pods.Totals) -> dict[str, list[Footprint]]:
            found = await run_each(lambda runtime: hold(cluster, runtime, totals), RUNS, runtimes)
            return {**found, VIEW: [(await _view(cluster, totals, 1))[0] for _ in range(RUNS)]}

        empty = await footprints(pods.Totals())
        log.info("  creating %d pods", count)
        await pods.create(cluster, count)
        held = await footprints(await pods.totals(cluster, count))
    return (
        {name: list(map(Footprint.cpu_over, held[name], empty[name])) for name in held},
        {name: list(map(Footprint.mib_over, held[name], empty[name])) for name in held},
    )


async def _view(cluster: Cluster, totals: pods.Totals, walks: int) -> tuple[Footprint, list[float]]:
    """Returns a footprint as `hold` does, and the milliseconds of CPU of each walk."""
    async with (
        widgets.followed(cluster, "viewer", "count") as widget,
        running(CAULK, "view", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        counted = await widget.until(message="count")
        expect(counted["found"], str(totals.count), "pods in the view")
        filled, milliseconds = await Footprint.of(operator), []
        for walk in range(walks):
            await widget.send(f"walk {walk}")
            total, seconds = (await widget.until(message=f"walk {walk}"))["found"].split()
            expect(total, str(totals.view_checksum), "the view's checksum")
            milliseconds.append(1000 * float(seconds))
        return replace(await Footprint.of(operator), cpu_seconds=filled.cpu_seconds), milliseconds


async def _siblings(cluster: Cluster, count: int, prefix: str) -> tuple[float, float, int]:
    """Returns the seconds until every status, the CPU until idle, and the guard's findings."""
    names = await widgets.create(cluster, count, prefix)
    began = time.perf_counter()
    async with running(CAULK, "siblings", cluster.plane.kubeconfig) as operator:
        await widgets.until_reconciled(cluster, names)
        seconds = time.perf_counter() - began
        await operator.settled()
        result = seconds, operator.cpu_seconds, operator.output.count("grows with the square")
    found = [each["status"]["found"] for each in await cluster.client.list(widgets.Widget)]
    expect(found, [f"{place} of {count}, 1" for place in range(count)], "what each Widget found")
    await widgets.clear(cluster)
    return result
