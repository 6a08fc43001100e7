"""`caulk helm run`: at rest, repairing, among others' pods, and failing."""

import asyncio
import time
from collections.abc import AsyncIterator

from benchmarks.harness.checks import expect, until, waiting_for
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure, spread
from benchmarks.harness.footprint import Footprint
from benchmarks.harness.process_tree import watching
from benchmarks.harness.scale import Scale
from benchmarks.populations import pods, releases
from benchmarks.populations.releases import App, ConfigMap

RELEASES = 200
REST = 60
"""Seconds, and the reconcile period: each release has a pass in that time."""
REPAIRS = 40
PODS = 8600
FAILURES = 500
WARM_UP_FAILURES = 40


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    for part in (
        _rest_and_repair(scale),
        _among_pods(scale),
        _failing(scale, "3"),
        _failing(scale, "4"),
    ):
        async for figure in part:
            yield figure


async def _rest_and_repair(scale: Scale) -> AsyncIterator[Figure]:
    count, seconds = scale(RELEASES), scale(REST)
    resources = ("apps", "configmaps", "events", "pods", "secrets", "services")
    async with (
        releases.cluster() as cluster,
        releases.operator(cluster, "3", f"--reconcile-period={seconds}s") as operator,
    ):
        async with watching(operator) as installing:
            names = await releases.install(cluster, count)
        expect(installing.helms >= count, True, "a Helm process seen for each install")
        await operator.settled()
        written, cpu = await cluster.writes(*resources), operator.cpu_seconds
        async with watching(operator) as resting:
            await asyncio.sleep(seconds)
        share = 100 * (operator.cpu_seconds - cpu) / seconds
        written, resident = await cluster.writes(*resources) - written, operator.resident_mib
        delays = [
            await _repair(cluster, name, delete=n % 2 == 1)
            for n, name in enumerate(names[:REPAIRS])
        ]
    work = f"{count} releases at rest for {seconds} s"
    yield Figure(f"{work}: resident size", resident, "MiB", at_most=65)
    yield Figure(f"{work}: Helm processes", resting.helms, at_most=0)
    yield Figure(f"{work}: writes", written, at_most=0)
    yield Figure(f"{work}: CPU", share, "% of a core", at_most=1)
    name = "A release's object edited or deleted: slowest repair"
    yield Figure(name, max(delays), "s", at_most=1, note=spread(delays, "s"))


async def _repair(cluster: Cluster, name: str, *, delete: bool) -> float:
    async def repaired() -> bool:
        found = await cluster.client.get(ConfigMap, name)
        return found is not None and found["data"] == {"message": "declared"}

    began = time.monotonic()
    if delete:
        await cluster.client.delete(ConfigMap(name))
    else:
        await cluster.client.patch(ConfigMap(name), {"data": {"message": "edited"}})
    await until(f"ConfigMap {name} to be repaired", repaired, every=0.005)
    return time.monotonic() - began


async def _among_pods(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(PODS)
    async with releases.cluster() as cluster:
        async with releases.operator(cluster, "3"):
            [name] = await releases.install(cluster, 1)
        alone = await _footprint(cluster, name)
        await pods.create(cluster, count)
        expect(await cluster.count("/api/v1/pods"), count + 1, "pods")
        crowded = await _footprint(cluster, name)
    work = f"{count:,} pods beside a release that holds one: memory added"
    yield Figure(work, crowded.mib_over(alone), "MiB", at_most=2)


async def _footprint(cluster: Cluster, name: str) -> Footprint:
    """A deleted pod must return long before the next period, which shows that pods are watched."""

    async def back() -> bool:
        return await cluster.client.get(pods.Pod, name) is not None

    async with releases.operator(cluster, "3", "--reconcile-period=1h") as operator:
        await operator.settled()
        await cluster.client.delete(pods.Pod(name))
        await until("the release's pod to come back", back)
        return await Footprint.of(operator)


async def _failing(scale: Scale, series: str) -> AsyncIterator[Figure]:
    count, most = scale(FAILURES), 0
    async with (
        releases.cluster() as cluster,
        releases.operator(cluster, series, "--max-backoff=0") as operator,
    ):
        names = await releases.install(cluster, 2)

        async def until_failures(wanted: int) -> int:
            """Each failed upgrade takes one revision number, and its rollback another."""
            nonlocal most
            async with waiting_for(f"{wanted} failed upgrades", 60 + 5 * wanted):
                while True:
                    numbers = [await releases.revisions(cluster, name) for name in names]
                    most = max(most, *map(len, numbers))
                    if (failures := sum(max(each) // 2 for each in numbers)) >= wanted:
                        return failures
                    await asyncio.sleep(0.2)

        for name in names:
            await cluster.client.patch(App(name), {"spec": {"key": "not a key"}})
        first = await until_failures(scale(WARM_UP_FAILURES))
        warm = operator.resident_mib
        async with watching(operator) as family:
            await until_failures(first + count)
        grown = operator.resident_mib - warm
        expect(await releases.having(cluster, "ReleaseFailed"), 2, "releases that say they failed")
        expect(family.most_helms, 2, "Helm processes at once")
    work = f"{count} failed upgrades with Helm {series}"
    yield Figure(f"{work}: growth", grown, "MiB", at_most=2, note=f"From {warm:.1f} MiB")
    yield Figure(f"{work}: anonymous memory, with Helm's", family.peak_mib, "MiB", at_most=128)
    yield Figure(f"{work}: most revisions of a release", most, at_most=3)
