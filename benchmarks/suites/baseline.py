"""`idle`, `converge` and `pods` beside earlier checkouts of caulk, to show what a change costs."""

import asyncio
import compileall
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path

from benchmarks.harness.checks import NotDone
from benchmarks.harness.figures import Figure
from benchmarks.harness.footprint import Footprint
from benchmarks.harness.runtimes import CAULK, Runtime, each, run_each
from benchmarks.harness.scale import Scale
from benchmarks.populations import pods, widgets
from benchmarks.suites.converge import OBJECTS, Run, converge
from benchmarks.suites.idle import resident_mib
from benchmarks.suites.pods import PODS, hold

log = logging.getLogger(__name__)

RUNS = 5


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    checkouts = [Path(x) for x in os.environ.get("CAULK_BASELINES", "").split(os.pathsep) if x]
    if not checkouts:
        log.warning("  skipped, since CAULK_BASELINES names no other checkout of caulk")
        return
    versions = [CAULK, *map(_runtime_of, checkouts)]

    async with widgets.cluster() as cluster:
        resident = await run_each(partial(resident_mib, cluster), runtimes=versions)
    yield Figure.compared("Idle: resident", resident, "MiB")

    runs, work = await _converge_at_once(versions, scale(OBJECTS)), f"{scale(OBJECTS):,} objects"
    yield Figure.compared(f"{work}: CPU", each(runs, lambda run: run.cpu_seconds), "s")
    yield Figure.compared(f"{work}: time", each(runs, lambda run: run.seconds), "s")
    yield Figure.compared(f"{work}: peak memory", each(runs, lambda run: run.peak_mib), "MiB")
    yield Figure.compared(f"{work}: writes", each(runs, lambda run: run.writes))

    async with widgets.cluster() as cluster:
        empty = await run_each(
            lambda version: hold(cluster, version, pods.Totals()), RUNS, versions
        )
        await pods.create(cluster, scale(PODS))
        totals = await pods.totals(cluster, scale(PODS))
        held = await run_each(lambda version: hold(cluster, version, totals), RUNS, versions)
    for what, over, unit in (
        ("memory", Footprint.mib_over, "MiB"),
        ("CPU", Footprint.cpu_over, "s"),
    ):
        added = {name: list(map(over, held[name], empty[name])) for name in held}
        yield Figure.compared(f"{totals.count:,} pods held: {what} added", added, unit)


def _runtime_of(checkout: Path) -> Runtime:
    """Runs this checkout's operators, with this environment's libraries, on that one's source."""
    source = checkout.resolve() / "src"
    if not (source / "caulk").is_dir():
        raise NotDone(f"{checkout} is not a checkout of caulk")
    compileall.compile_dir(source, quiet=2)

    def arguments(*work: str) -> list[str]:
        return [f"PYTHONPATH={source}", str(CAULK.executable), *CAULK.arguments(*work)]

    return replace(CAULK, name=checkout.name, executable=Path("/usr/bin/env"), arguments=arguments)


async def _converge_at_once(versions: Sequence[Runtime], count: int) -> dict[str, list[Run]]:
    """From one run to the next, CPU varies by more than versions differ, so they run together."""
    async with AsyncExitStack() as stack:
        clusters = [await stack.enter_async_context(widgets.cluster()) for _ in versions]
        rounds = []
        for _ in range(RUNS):
            rounds.append(await asyncio.gather(*map(converge, clusters, repeat(count), versions)))
            await asyncio.gather(*map(widgets.clear, clusters))
    return {version.name: [runs[n] for runs in rounds] for n, version in enumerate(versions)}
