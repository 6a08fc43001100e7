"""The scale test with faults, on caulk's controllers and on Cluster API's own."""

import asyncio
import logging
import os
import sys
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from pathlib import Path

import msgspec
import uvloop

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import SERVER_ENVIRONMENT
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from caulk.clusters.scale import runner
from caulk.clusters.scale.cluster_api import ClusterApiRelease
from caulk.clusters.scale.report import Phase, ScaleReport, progress
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane

log = logging.getLogger(__name__)

CLUSTERS = 100
PEER = "Cluster API"
VARIABLES = ("CAULK_CAPI_SOURCE", "CAULK_CAPI_CORE", "CAULK_CAPI_BOOTSTRAP")


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    if missing := [name for name in VARIABLES if not os.environ.get(name)]:
        log.warning("Skipped: set %s for Cluster API's own programs", " and ".join(missing))
        return
    release = ClusterApiRelease(*(Path(os.environ[name]).absolute() for name in VARIABLES))
    ours = runner.ScaleOptions(clusters=scale(CLUSTERS), faults=True, stall=runner.STALL)
    reports = {}
    for name, options in (("caulk", ours), (PEER, replace(ours, cluster_api=release))):
        with install.confined() as worker:
            report = reports[name] = await asyncio.wrap_future(
                worker.submit(_run, release, options)
            )
        if name != PEER or not report.phases:
            expect(report.error, None, f"what stopped the scale test of {name}")
        struck = [report.faults[each] for each in ("replies lost", "writes rejected")]
        expect(min(struck) > 0, True, f"whether faults struck {name}")
    for figure in _figures(reports):
        yield figure
    expect(reports[PEER].error, None, f"what stopped the scale test of {PEER}")


def _run(release: ClusterApiRelease, options: runner.ScaleOptions) -> ScaleReport:
    """Both sides get Cluster API's CRDs, so that the server checks and stores the same schemas."""
    os.environ.update(SERVER_ENVIRONMENT)
    with ControlPlane(crds=release.crds()) as plane:
        report = uvloop.run(runner.run(plane, options, progress(options.clusters)))
    print(report.text(), msgspec.json.encode(report).decode(), sep="\n", file=sys.stderr)
    return report


def _figures(reports: dict[str, ScaleReport]) -> list[Figure]:
    """If Cluster API's run was stopped, the totals cover the phases that both runs finished."""
    theirs = reports[PEER]
    done = len(theirs.phases)
    stopped = theirs.error and f"{PEER} was stopped after {theirs.phases[-1].name}"

    def total(amount: Callable[[Phase], float]) -> Callable[[ScaleReport], float]:
        return lambda report: sum(map(amount, report.phases[:done]))

    def figure(
        what: str,
        amount: Callable[[ScaleReport], float],
        unit: str = "",
        *,
        at_most: float | None = None,
        capped: bool = False,
        note: str = "",
        census: bool = False,
    ) -> Figure:
        counted = {name: r for name, r in reports.items() if not (census and r.error)}
        return Figure.compared(
            f"{theirs.clusters:,} clusters with faults: {what}",
            {name: [amount(report)] for name, report in counted.items()},
            unit,
            at_most=at_most,
            within={PEER: 1} if capped else None,
            note=". ".join(filter(None, (stopped, note))),
        )

    def left(report: ScaleReport) -> dict[str, int]:
        return {what: len(found) for what, found in report.leftovers.items() if found}

    def listed(counts: Callable[[ScaleReport], dict[str, int]]) -> str:
        return ". ".join(
            f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in found.items() if count)
            for name, report in reports.items()
            if (found := counts(report))
        )

    beside = [each.processes["caulk clusters control-plane"] for each in theirs.phases]
    omitted = f"{PEER}'s leaves out the simulated control plane's"
    return [
        figure(
            "duplicates", lambda r: len(r.duplicates), at_most=0, note=listed(lambda r: r.faults)
        ),
        figure(
            "leftovers", lambda r: sum(left(r).values()), at_most=0, note=listed(left), census=True
        ),
        figure(
            "clusters stuck",
            lambda r: len(r.stuck),
            at_most=0,
            note=listed(lambda r: {"caught up later": len(r.recovered)} if r.recovered else {}),
        ),
        figure(
            "controllers' peak memory",
            lambda r: max(each.controllers_mib for each in r.phases[:done]),
            "MiB",
            capped=True,
            note=f"{omitted} {max(each.peak_mib for each in beside):.0f} MiB",
        ),
        figure(
            "writes for each",
            total(lambda phase: phase.writes / theirs.clusters),
            capped=True,
        ),
        figure(
            "controllers' CPU",
            total(lambda phase: phase.controllers_cpu_seconds),
            "s",
            note=f"{omitted} {sum(each.cpu_seconds for each in beside):.0f} s",
        ),
        figure("time", total(lambda phase: 0 if phase.name == "rest" else phase.seconds), "s"),
    ]
