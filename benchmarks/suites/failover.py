"""How long nobody leads after the leader ends, at the default timings."""

import asyncio
import signal
import time
from collections.abc import AsyncIterator
from contextlib import aclosing

import caulk
from benchmarks.harness.checks import expect, waiting_for
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure, spread
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets
from caulk.kube.codec import Json

Lease = caulk.Kind("coordination.k8s.io/v1", "Lease")
Namespace = caulk.Kind("v1", "Namespace")

TRIALS = 5
TARGETS = {signal.SIGKILL: 17, signal.SIGTERM: 3}


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    async with widgets.cluster() as cluster:
        for how, target in TARGETS.items():
            shards = [f"{how.name.lower()}-{number}" for number in range(scale(TRIALS))]
            all_started = asyncio.Barrier(len(shards))
            async with asyncio.TaskGroup() as group:  # they mostly wait, so they wait together
                trials = [
                    group.create_task(_trial(cluster, shard, how, all_started)) for shard in shards
                ]
            seconds = [trial.result() for trial in trials]
            yield Figure(
                f"Failover after {how.name}: slowest",
                max(seconds),
                "s",
                at_most=target,
                note=spread(seconds, "s").capitalize(),
            )


async def _trial(
    cluster: Cluster, namespace: str, how: signal.Signals, all_started: asyncio.Barrier
) -> float:
    await cluster.client.create(Namespace(namespace))
    flags = (
        "--leader-elect",
        f"--namespace={namespace}",
        f"--leader-election-namespace={namespace}",
    )
    kubeconfig = cluster.plane.kubeconfig
    async with (
        widgets.followed(cluster, "widget", "before", namespace) as widget,
        running(CAULK, "children", kubeconfig, *flags) as leader,
    ):
        await widget.until(message="before")
        async with (
            running(CAULK, "children", kubeconfig, *flags) as standby,
            aclosing(cluster.client.watch(Lease, namespace=namespace)) as leases,
            waiting_for("a new leader"),
        ):
            await standby.ready()
            await all_started.wait()
            old = _holder(await anext(leases))
            # Just after a renewal is the worst time to die: the Lease has longest to run.
            expect(_holder(await anext(leases)), old, "who renewed the Lease")
            began = time.perf_counter()
            leader.send_signal(how)
            while _holder(await anext(leases)) in (old, ""):
                pass
            seconds = time.perf_counter() - began
            await widget.round_trip("after")
            await standby.until_passes(1)
    return seconds


def _holder(lease: caulk.Change[Json]) -> str:
    return str(lease.object["spec"].get("holderIdentity", ""))
