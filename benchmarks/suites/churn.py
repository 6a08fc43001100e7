"""Objects that come and go under fresh names must leave nothing behind."""

import logging
from collections.abc import AsyncIterator

from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.idle_statistics import differences, idle_statistics
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

log = logging.getLogger(__name__)

WAVE = 500
WAVES = 40
WARM_UP_WAVES = 2


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    size = scale(WAVE)
    async with (
        widgets.cluster() as cluster,
        running(CAULK, "children", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        start = await idle_statistics(operator)
        for number in range(WARM_UP_WAVES):
            await _wave(cluster, size, f"warm-up-{number}")
        await operator.settled()
        warm = operator.resident_mib
        for number in range(1, WAVES + 1):
            await _wave(cluster, size, f"wave-{number}")
            if number % 5 == 0:
                log.info("  %d objects: %+.2f MiB", number * size, operator.resident_mib - warm)
        end = await idle_statistics(operator)
        grown = operator.resident_mib - warm
    work = f"{WAVES * size:,} objects created and deleted"
    yield Figure(f"{work}: growth", grown, "MiB", at_most=2, note=f"From {warm:.1f} MiB")
    yield differences(work, start, end)


async def _wave(cluster: Cluster, size: int, prefix: str) -> None:
    await widgets.until_reconciled(cluster, await widgets.create(cluster, size, prefix))
    await widgets.check_children(cluster)
    await widgets.delete_all(cluster)
