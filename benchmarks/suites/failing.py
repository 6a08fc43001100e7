"""Passes that fail as fast as they can must leave nothing behind."""

from collections.abc import AsyncIterator

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure
from benchmarks.harness.idle_statistics import differences, idle_statistics
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

OBJECTS = 50
PASSES = 50_000
WARM_UP_PASSES = 2500


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count = scale(PASSES)
    async with (
        widgets.cluster() as cluster,
        running(CAULK, "failing", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        start = await idle_statistics(operator)
        await widgets.until_reconciled(cluster, await widgets.create(cluster, OBJECTS))
        first = await operator.until_passes(scale(WARM_UP_PASSES))
        warm = operator.resident_mib
        last = await operator.until_passes(first + count)
        grown = operator.resident_mib - warm
        conditions = [
            (condition["type"], condition["status"])
            for widget in await cluster.client.list(widgets.Widget)
            for condition in widget["status"]["conditions"]
        ]
        expect(conditions, [("Ready", "False")] * OBJECTS, "the Widgets' conditions")
        await widgets.delete_all(cluster)
        end = await idle_statistics(operator)
    work = f"{count:,} failing passes"
    note = f"From {warm:.1f} MiB after {first:,} passes, until {last:,}"
    yield Figure(f"{work}: growth", grown, "MiB", at_most=2, note=note)
    yield differences(work, start, end)
