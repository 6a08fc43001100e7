"""From a change to its status, beside the peers.

Most of that time is the server's, and a shared machine drifts by more than the runtimes differ. So
all run at once, each in a namespace of its own, and take turns every few changes.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from statistics import quantiles

import caulk
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import GO, Runtime, available_runtimes, each, in_turn
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

Namespace = caulk.Kind("v1", "Namespace")

OBJECTS = 2000
RUNS = 9
"""A run's 99th percentile rests on its five slowest changes, so it varies twofold."""
TURNS = 25
CHANGES = 20
"""How many changes are timed in each turn."""


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    async with widgets.cluster() as cluster, AsyncExitStack() as stack:
        rigs = {
            runtime.name: await stack.enter_async_context(_rig(cluster, runtime, scale(OBJECTS)))
            for runtime in available_runtimes()
        }
        runs: dict[str, list[list[float]]] = {name: [[] for _ in range(RUNS)] for name in rigs}
        for turn in range(RUNS * TURNS):
            for runtime in in_turn(turn):
                runs[runtime.name][turn // TURNS] += await _turn(*rigs[runtime.name], turn)

    for name, index in (("median", 49), ("99th percentile", 98)):
        late = each(runs, lambda run, i=index: quantiles(run, n=100)[i])
        yield Figure.compared(
            f"Change to status written: {name}", late, "ms", within={GO.name: 1.2}
        )


@asynccontextmanager
async def _rig(
    shared: Cluster, runtime: Runtime, count: int
) -> AsyncIterator[tuple[Sequence[str], Callable[[str], widgets.Followed]]]:
    await shared.client.create(Namespace(runtime.name))
    kubeconfig = shared.plane.kubeconfig
    async with caulk.Client(kubeconfig, namespace=runtime.name) as client:
        cluster = replace(shared, client=client)
        names = await widgets.create(cluster, count)
        async with running(runtime, "children", kubeconfig, namespace=runtime.name) as operator:
            await widgets.until_reconciled(cluster, names)
            await operator.settled()
            async with widgets.followed_all(cluster) as follow:
                yield names, follow
            await widgets.check_children(cluster)


async def _turn(
    names: Sequence[str], follow: Callable[[str], widgets.Followed], turn: int
) -> list[float]:
    """Each change is to another object, so that none waits for the end of the one before."""
    milliseconds = []
    for number in range(turn * (CHANGES + 1), (turn + 1) * (CHANGES + 1)):
        followed = follow(names[number % len(names)])
        milliseconds.append(1000 * await followed.round_trip(f"Change {number}"))
    return milliseconds[1:]  # the first meets what the runtime before had left to do
