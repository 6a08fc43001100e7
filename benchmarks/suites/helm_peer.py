"""`caulk helm run` beside operator-sdk's helm-operator: CPU, requests and memory."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure
from benchmarks.harness.process_tree import watching
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import releases, steady_releases
from benchmarks.populations.steady_releases import KINDS, PEER
from caulk.sandbox.proxy import Proxy

RELEASES = 30
REST = 60
"""Seconds, and both operators' default reconcile period: each release has a pass in that time."""


class _Cost(NamedTuple):
    cpu: float
    requests: int
    anonymous: float
    resident: float
    seconds: float


_ROWS = {
    "cpu": ("CPU", "s"),
    "requests": ("requests", ""),
    "anonymous": ("peak anonymous memory", "MiB"),
}


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    for figure in await steady_releases.confined(_compare, scale):
        yield figure


async def _compare(scale: Scale) -> list[Figure]:
    costs = {name: await _costs(name, scale) for name in (PEER, CAULK.name)}
    figures = []
    for phase in costs[PEER]:
        resting = phase.startswith("at rest")
        last = {"resident": ("resident size", "MiB")} if resting else {"seconds": ("time", "s")}
        for field, (what, unit) in (_ROWS | last).items():
            runs = {name: [getattr(each[phase], field)] for name, each in costs.items()}
            figures.append(
                Figure.compared(f"{scale(RELEASES)} releases, {phase}: {what}", runs, unit)
            )
    return figures


async def _costs(name: str, scale: Scale) -> dict[str, _Cost]:
    names, rest = [f"app-{number}" for number in range(scale(RELEASES))], scale(REST)
    async with (
        releases.cluster() as cluster,
        Proxy(cluster.plane) as proxy,
        steady_releases.operator(name, cluster, proxy.kubeconfig) as operator,
    ):

        async def cost(work: Callable[[], Awaitable[None]], *, settle: bool = True) -> _Cost:
            proxy.clear()
            cpu, began = operator.tree_cpu_seconds, time.monotonic()
            async with watching(operator) as family:
                await work()
                seconds = time.monotonic() - began
                if settle:
                    await operator.settled()
            used, requests = operator.tree_cpu_seconds - cpu, len(proxy.requests) + proxy.forgotten
            return _Cost(used, requests, family.peak_mib, operator.resident_mib, seconds)

        await operator.settled()
        costs = {"installing": await cost(lambda: steady_releases.put(cluster, names, "1"))}
        expect(len(await steady_releases.objects(cluster)), len(KINDS) * len(names), "objects")
        costs[f"at rest for {rest} s"] = await cost(lambda: asyncio.sleep(rest), settle=False)
        costs["upgrading"] = await cost(lambda: steady_releases.put(cluster, names, "2"))
        newest = [max(await releases.revisions(cluster, each)) for each in names]
        expect({*newest}, {2}, "revisions after one upgrade")
        costs["deleting"] = await cost(lambda: steady_releases.delete(cluster, names))
    return costs
