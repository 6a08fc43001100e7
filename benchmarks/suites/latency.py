"""How soon one changed object is reconciled among many: at rest, and straight after a restart."""

import logging
import time
from collections.abc import AsyncIterator
from statistics import median, quantiles

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure, number
from benchmarks.harness.process import BenchmarkedOperator, running
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

log = logging.getLogger(__name__)

OTHERS = 20_000
CHANGES = 200


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(OTHERS)
    async with (
        widgets.cluster() as cluster,
        # Lists are in order of name, so these two come last.
        widgets.followed(cluster, "yy-changed-while-down", "first") as missed,
        widgets.followed(cluster, "zz-changed", "first") as widget,
    ):
        log.info("  creating and reconciling %d objects", count)
        async with running(CAULK, "children", cluster.plane.kubeconfig) as operator:
            others = await widgets.create(cluster, count, child=False)
            await widgets.until_reconciled(cluster, others)
            await widget.until(message="first")
            await missed.until(message="first")
            await operator.settled()
            cached = (await operator.report())["statistics"]["cached"].values()
            held = sorted(kind["objects"] for kind in cached)
            expect(held, [2, count + 2], "ConfigMaps and Widgets cached")
            samples = [1000 * await widget.round_trip(f"change {n}") for n in range(CHANGES)]

        await missed.send("while down")
        async with running(CAULK, "children", cluster.plane.kubeconfig) as operator:
            await operator.ready()
            began = time.perf_counter()
            restarted = await widget.round_trip("after the restart")
            waiting = await _waiting(operator, count)
            await missed.until(message="while down")
            caught_up = time.perf_counter() - began
            waiting_then = await _waiting(operator, count)

    slow = quantiles(samples, n=100, method="inclusive")[-1]
    yield Figure(
        f"One change among {count:,}: median",
        median(samples),
        "ms",
        at_most=50,
        note=f"Of {CHANGES}; 99th percentile {number(slow)} ms",
    )
    yield Figure("One change just after a restart: latency", 1000 * restarted, "ms")
    yield Figure(
        "One change just after a restart: others still waiting", waiting, at_least=count / 2
    )
    yield Figure(
        "One change made while it was down: latency from ready",
        1000 * caught_up,
        "ms",
        note=f"{waiting_then:,} others still waiting",
    )


async def _waiting(operator: BenchmarkedOperator, others: int) -> int:
    """The least number of objects with no pass yet: the changed ones' passes are counted too."""
    return max(0, others - int((await operator.report())["passes"]))
