"""What simulated nodes cost, and how fast workloads become ready on them."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import aclosing

import caulk
from benchmarks.harness.checks import expect, until, waiting_for
from benchmarks.harness.cluster import Cluster, fresh_cluster
from benchmarks.harness.figures import Figure, number, spread
from benchmarks.harness.scale import Scale
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.processes import cpu_seconds
from caulk.sandbox.prometheus import api_server_writes

Deployment = caulk.Kind("apps/v1", "Deployment")
Pod = caulk.Kind("v1", "Pod")
Service = caulk.Kind("v1", "Service")
StatefulSet = caulk.Kind("apps/v1", "StatefulSet")

NODES = 10
STARTS = 5
DEPLOYMENTS = 20
STATEFUL_SETS = 40
PODS = 1000
POPULATIONS = 3
REST = 60
"""The seconds for which the control planes are left at rest."""


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    starts = [(_start(0), _start(NODES)) for _ in range(scale(STARTS))]
    without, with_nodes = map(statistics.median, zip(*starts, strict=True))
    note = f"{number(with_nodes)} s against {number(without)} s"
    yield Figure("Starting with nodes: time added", with_nodes - without, "s", at_most=2, note=note)

    async with fresh_cluster([], nodes=NODES) as cluster:
        times = [await _until_ready(cluster, f"web-{n}", 3) for n in range(scale(DEPLOYMENTS))]
    name, note = "A Deployment of three: until ready", spread(times, "s").capitalize()
    yield Figure(name, statistics.median(times), "s", at_most=0.5, note=note)

    async with fresh_cluster([], nodes=NODES) as cluster:
        times = [await _until_bound(cluster, f"db-{n}") for n in range(scale(STATEFUL_SETS))]
    name, note = "A StatefulSet that owns two claims: slowest", spread(times, "s").capitalize()
    yield Figure(name, max(times), "s", at_most=4, note=note)

    many = 10 * scale(PODS // 10)
    runs = [(await _populate(many // 10), await _populate(many)) for _ in range(scale(POPULATIONS))]
    few_time, many_time = map(statistics.median, zip(*runs, strict=True))
    yield Figure(f"{many:,} pods on {NODES} nodes: until ready", many_time, "s", at_most=60)
    note = f"{number(many_time)} s and {number(few_time)} s"
    yield Figure(
        f"The same against {many // 10:,}", many_time / few_time, "times", at_most=11, note=note
    )

    async for figure in _rest(many // 10, scale(REST)):
        yield figure


def _start(nodes: int) -> float:
    began = time.perf_counter()
    with ControlPlane(nodes=nodes):
        return time.perf_counter() - began


async def _populate(pods: int) -> float:
    async with fresh_cluster([], nodes=NODES) as cluster:
        await _until_ready(cluster, "warm-up", 1)
        return await _until_ready(cluster, "web", pods)


async def _until_bound(cluster: Cluster, name: str) -> float:
    """The StatefulSet's controller and the volume binder race to write each new claim."""
    volume = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return await _until_ready(
        cluster,
        name,
        2,
        StatefulSet,
        podManagementPolicy="Parallel",
        volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": volume}],
        persistentVolumeClaimRetentionPolicy={"whenDeleted": "Delete"},
    )


async def _until_ready(
    cluster: Cluster, name: str, replicas: int, kind: caulk.Kind = Deployment, **more: object
) -> float:
    client, labels = cluster.client, {"app": name}
    template = {
        "metadata": {"labels": labels},
        "spec": {"containers": [{"name": "web", "image": "web"}]},
    }
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    began = time.perf_counter()
    await client.create(kind(name, spec=spec | more))
    async with (
        aclosing(client.watch(kind, fields={"metadata.name": name})) as changes,
        waiting_for(f"{replicas} ready pods"),
    ):
        while (await anext(changes)).object["status"].get("availableReplicas") != replicas:
            pass
    seconds = time.perf_counter() - began
    running = await client.list(Pod, labels=labels, fields="status.phase=Running")
    expect(len(running), replicas, "running pods")
    return seconds


async def _rest(pods: int, seconds: int) -> AsyncIterator[Figure]:
    """Both control planes rest side by side, since the machine drifts by more than they differ."""

    def cpu(cluster: Cluster) -> float:
        return sum(map(cpu_seconds, cluster.plane.pids.values()))

    async def writes() -> int:
        # With nodes or without, the API server renews a Lease of its own.
        return await api_server_writes(
            cluster.client, lambda labels: labels["resource"] != "leases"
        )

    async def has_stopped_writing() -> bool:
        """Events follow what they tell of, and the EndpointSlice controller retries for a while."""
        written = await writes()
        await asyncio.sleep(10)
        return await writes() == written

    async with fresh_cluster([]) as plain, fresh_cluster([], nodes=NODES) as cluster:
        spec = {"selector": {"app": "web"}, "ports": [{"port": 80}]}
        await cluster.client.create(Service("web", spec=spec))
        await _until_ready(cluster, "web", pods)
        await cluster.plane.nodes.settled()
        await until("the last writes of the rollout", has_stopped_writing, every=0)
        written = await writes()
        before = cpu(cluster) - cpu(plain)
        await asyncio.sleep(seconds)
        added = cpu(cluster) - cpu(plain) - before
        at_rest = await writes() - written

        await _until_ready(cluster, "late", 1)
        expect(await writes() > written + at_rest, True, "that writes are counted")
    yield Figure(f"{pods:,} pods at rest for {seconds} s: writes", at_rest, at_most=0)
    yield Figure("The same: CPU added", 100 * added / seconds, "% of a core", at_most=2)
