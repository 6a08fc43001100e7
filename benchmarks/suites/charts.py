"""`caulk helm` on the public charts in the folder that ``CHARTS`` names, beside plain Helm."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.charts.inputs import PublicChart, chosen
from benchmarks.charts.operated import with_caulk
from benchmarks.charts.outcome import Result
from benchmarks.charts.plain import with_plain_helm
from benchmarks.charts.site import site
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from caulk.sandbox.install.namespaces import confined
from caulk.sandbox.programs import find_series

log = logging.getLogger(__name__)

PLANES = 2
"""Control planes side by side. One works while the other waits."""
STEPS = ("install", "rest", "drift", "upgrade", "delete")


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    if "CHARTS" not in os.environ:
        log.warning("CHARTS names no folder of charts, so they are left out")
        return
    charts, series = chosen(), os.environ.get("CHARTS_HELM", "3")
    charts, helm = charts[: scale(len(charts))], find_series("helm", series)
    with ExitStack() as stack:
        workers = [stack.enter_context(confined()) for _ in charts[:PLANES]]
        shares = (w.submit(_work, n, charts[n::PLANES], helm) for n, w in enumerate(workers))
        done = await asyncio.gather(*map(asyncio.wrap_future, shares))
    results = [each for share in done for each in share]
    work = f"{len(results)} public charts with Helm {series}"

    def none_of(name: str, found: Iterable[str]) -> Figure:
        names = sorted(found)
        return Figure(f"{work}: {name}", len(names), at_most=0, note=", ".join(names[:10]))

    installed = sum("install" in each.ours.passed for each in results)
    compared = f"{sum(bool(each.plain) for each in results)} were compared with plain Helm"
    yield Figure(f"{work}: installed", installed, note=compared)
    for step in STEPS:
        yield none_of(f"failed at {step}", (each.chart for each in results if each.fails(step)))
    yield none_of("workloads less ready", (x for each in results for x in each.less_ready))
    yield none_of("writes at rest", (x for each in results for x in each.ours.writes_at_rest))
    yield none_of("left, which Helm removes", (x for each in results for x in each.left_over))
    yield none_of("deleted, which Helm leaves", (x for r in results for x in r.wrongly_deleted))


def _work(number: int, charts: Sequence[PublicChart], helm: Path) -> list[Result]:
    """Runs in a process whose network has only loopback."""
    logging.basicConfig(format=f"%(asctime)s [{number}] %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    return asyncio.run(_one_by_one(charts, helm))


async def _one_by_one(charts: Sequence[PublicChart], helm: Path) -> list[Result]:
    """Charts bring webhooks, APIs and CRDs, so each has the control plane to itself."""
    results = []
    async with site(helm) as place:
        for chart in charts:
            log.info("  %s", chart)
            ours, plain = await with_caulk(place, chart), None
            await place.restore()
            if ours.needs_comparing:
                plain = await with_plain_helm(place, chart, upgrade="upgrade" in ours.errors)
                await place.restore()
            results.append(Result(str(chart), ours, plain))
            log.info("  %s", results[-1])
    return results
