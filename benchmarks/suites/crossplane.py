"""The Argo CD provider beside provider-argocd, under the real Crossplane and a real Argo CD."""

import asyncio
import logging
from collections.abc import AsyncIterator

import aiohttp

from benchmarks.harness.figures import MIB, Figure
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from caulk.sandbox import processes
from caulk.sandbox.loopback import HOST
from tests.argocd.support import Cluster
from tests.crossplane import real
from tests.crossplane.beside_argo_cd import POLL, argo_cd_beside
from tests.crossplane.compositions import twin

log = logging.getLogger("benchmarks")

COMPOSITES = 5
POLLS = 100
WARM_UP = 3
PEER = "provider-argocd"

_ROWS = {
    "writes to Argo CD": {"at_most": 0},
    "writes to Kubernetes": {"at_most": 0},
    "reads of Argo CD": {},
    "resident size": {"unit": "MiB", "within": {PEER: 0.6}},
    "peak resident size": {"unit": "MiB"},
    "anonymous memory": {"unit": "MiB"},
    "CPU": {"unit": "s"},
}


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count, polls = scale(COMPOSITES), scale(POLLS)
    providers = [CAULK.name] if real.unset(*real.UPSTREAM) else [CAULK.name, PEER]
    for major, sort in ((1, "cluster-scoped"), (2, "namespaced")):
        if lacking := real.lacking(major, *real.ARGO_CD):
            log.warning("Crossplane %d is skipped, since it needs %s", major, ", ".join(lacking))
            continue
        costs = {
            name: await asyncio.to_thread(real.run, major, _costs, name, count, polls)
            for name in providers
        }
        what = f"Crossplane {major}, {count} {sort} composites, {polls} polls"
        for row, options in _ROWS.items():
            runs = {name: [each[row]] for name, each in costs.items()}
            yield Figure.compared(f"{what}: {row}", runs, **options)


async def _costs(crossplane: real.Crossplane, name: str, count: int, polls: int) -> dict:
    # No release of provider-argocd has namespaced kinds, so it gets the cluster-scoped Composition.
    namespaced = crossplane.major > 1 and name != PEER
    install = crossplane.install_upstreams if name == PEER else crossplane.install_ours
    async with argo_cd_beside(crossplane) as platform:
        process = (await install(args=[f"--poll={POLL}s"])).process
        await platform.register(count, namespaced=namespaced)
        await platform.traffic(WARM_UP, cluster=count)
        # Whatever a provider loads only when Prometheus calls must count too.
        async with aiohttp.request(
            "GET", f"http://{HOST}:8080/metrics", raise_for_status=True
        ) as reply:
            await reply.read()
        cpu = process.cpu_seconds
        traffic = await platform.traffic(polls, cluster=count)
        costs = {
            "writes to Argo CD": sum(traffic.argo_cd_writes.values()),
            "writes to Kubernetes": sum(traffic.kubernetes_writes.values()),
            "reads of Argo CD": traffic.argo_cd_reads,
            "resident size": process.resident_mib,
            "peak resident size": process.peak_mib,
            "anonymous memory": processes.anonymous_bytes(process.pid) / MIB,
            "CPU": process.cpu_seconds - cpu,
        }
        # A provider that only fails would write nothing too.
        for each in await crossplane.client.list(twin(Cluster) if namespaced else Cluster):
            await crossplane.with_conditions(each, "Ready", "Synced")
        return costs
