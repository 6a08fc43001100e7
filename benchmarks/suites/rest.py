"""What an operator asks of the server when all is as it should be: on a restart, and after."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from benchmarks.harness.checks import expect, until
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import KOPF, Runtime, available_runtimes, each
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets
from caulk.sandbox.proxy import Proxy

OBJECTS = 2000
MANY_OBJECTS = 20_000
REST = 30
"""The seconds for which the operator is left at rest."""


@dataclass(frozen=True, slots=True)
class Traffic:
    changed: int
    writes: int
    at_rest: int
    cpu_seconds: float
    """From the restart until the operator is idle, as is `writes`."""


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count, seconds = scale(OBJECTS), scale(REST)
    async with asyncio.TaskGroup() as group:  # nothing here is timed, so they may share the machine
        tasks = {
            runtime.name: group.create_task(_on_its_own(runtime, count, seconds))
            for runtime in available_runtimes()
        }
    runs = {name: [task.result()] for name, task in tasks.items()}
    restart = f"Restart with {count:,} objects"
    at_rest = each(runs, lambda run: run.at_rest)
    yield Figure.compared(
        f"At rest for {seconds} s: requests other than watches", at_rest, at_most=0
    )
    yield Figure.compared(f"{restart}: objects changed", each(runs, lambda r: r.changed), at_most=0)
    yield Figure.compared(f"{restart}: writes", each(runs, lambda run: run.writes), at_most=0)


async def measure_restart(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(MANY_OBJECTS)
    runs = {
        runtime.name: [await _on_its_own(runtime, count, seconds=0)]
        for runtime in available_runtimes()
        if runtime is not KOPF
    }
    restart = f"Restart with {count:,} objects"
    yield Figure.compared(f"{restart}: objects changed", each(runs, lambda r: r.changed), at_most=0)
    yield Figure.compared(f"{restart}: writes", each(runs, lambda run: run.writes), at_most=0)
    yield Figure.compared(f"{restart}: CPU", each(runs, lambda run: run.cpu_seconds), "s")


async def _on_its_own(runtime: Runtime, count: int, seconds: int) -> Traffic:
    async with widgets.cluster() as cluster:
        return await _restart_and_rest(cluster, runtime, count, seconds)


async def _restart_and_rest(
    cluster: Cluster, runtime: Runtime, count: int, seconds: int
) -> Traffic:
    names = await widgets.create(cluster, count)
    async with running(runtime, "children", cluster.plane.kubeconfig) as operator:
        await widgets.until_reconciled(cluster, names)
        await operator.settled()
    await widgets.check_children(cluster)
    before = await _versions(cluster)

    async with (
        Proxy(cluster.plane) as proxy,
        running(runtime, "children", proxy.kubeconfig) as operator,
    ):
        await operator.ready()
        await proxy.until(lambda: any(watch.resource == "widgets" for watch in proxy.watches))
        await operator.settled()
        await operator.until_passes(count)
        await operator.settled()
        expect(proxy.forgotten, 0, "requests that the proxy has forgotten")
        writes, cpu_seconds = len(proxy.writes), operator.cpu_seconds

        proxy.clear()
        await asyncio.sleep(seconds)
        at_rest = sum(request.verb != "watch" for request in proxy.requests)
        after = await _versions(cluster)

        # Silence proves nothing unless the operator is alive, and the proxy hears it.
        proxy.clear()
        await widgets.until_reconciled(cluster, await widgets.create(cluster, 1, "late"))
        written = {request.resource for request in proxy.writes}
        expect(written, {"configmaps", "widgets"}, "what the proxy saw written")
    await _check_that_drift_is_repaired(cluster, runtime, names[-1])
    changed = {uid for uid, _ in before.items() ^ after.items()}
    return Traffic(len(changed), writes, at_rest, cpu_seconds)


async def _check_that_drift_is_repaired(cluster: Cluster, runtime: Runtime, name: str) -> None:
    """An operator that never looked at its children would send no write either."""
    await cluster.client.patch(widgets.ConfigMap(name), {"data": {"message": "Drifted"}})

    async def repaired() -> bool:
        child = await cluster.client.get(widgets.ConfigMap, name)
        return child is not None and child["data"]["message"] != "Drifted"

    async with running(runtime, "children", cluster.plane.kubeconfig):
        await until(f"{name} to be repaired", repaired, every=0.1)


async def _versions(cluster: Cluster) -> dict[str, str]:
    return {
        obj["metadata"]["uid"]: obj["metadata"]["resourceVersion"]
        for kind in (widgets.Widget, widgets.ConfigMap)
        for obj in await cluster.client.list(kind)
    }
