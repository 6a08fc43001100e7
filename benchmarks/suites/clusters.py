"""Cluster API topologies by the hundred, through ``caulk clusters scale``'s own code."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from unittest import mock

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import SERVER_ENVIRONMENT
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from caulk.clusters.api import definitions
from caulk.clusters.scale import runner
from caulk.clusters.scale.report import ScaleReport, progress
from caulk.sandbox.control_plane import ControlPlane


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    sizes = 1, max(scale(50), 2), max(scale(500), 3)
    one, few, many = runs = [await _run(runner.ScaleOptions(clusters=n, brief=True)) for n in sizes]
    expect(all(each.passed for each in runs), True, "whether nothing was left or made twice")
    size, created = f"{many.clusters:,} clusters", many.phase("create")
    yield Figure(f"{size}: until all are Available", created.seconds, "s", at_most=600)
    yield Figure(f"{size}: writes for each", created.writes / many.clusters, at_most=80)
    yield Figure(f"{size} at rest for 30 s: writes", many.phase("rest").writes, at_most=0)
    note = f"Idle {many.idle_controllers_mib:.0f} MiB. The provider: {created.provider_mib:.0f} MiB"
    yield Figure(f"{size}: controllers' peak memory", _peak(many), "MiB", at_most=200, note=note)

    def further(amount: Callable[[ScaleReport], float]) -> Callable[[ScaleReport], float]:
        """Subtracts one cluster's cost, a fixed part that would make the ratio look better."""
        return lambda report: (amount(report) - amount(one)) / (report.clusters - 1)

    for what, each, unit in (
        ("time", lambda report: report.phase("create").seconds / report.clusters, "s"),
        ("CPU", further(lambda report: report.phase("create").controllers_cpu_seconds), "s"),
        ("memory", further(lambda report: _peak(report) * 1024), "KiB"),
    ):
        note = f"{each(many):,.2f} {unit} against {each(few):,.2f} {unit}"
        name = f"{size} against {few.clusters}: {what} for each"
        yield Figure(name, each(many) / each(few), "times", at_most=1.5, note=note)


async def measure_faults(scale: Scale) -> AsyncIterator[Figure]:
    report = await _run(runner.ScaleOptions(clusters=scale(500), faults=True, timeout=3600))
    expect(min(report.faults.values()) > 0, True, "whether every sort of fault struck")
    size = f"{report.clusters:,} clusters with faults"
    note = ", ".join(f"{count:,} {what}" for what, count in report.faults.items())
    yield Figure(f"{size}: duplicates", len(report.duplicates), at_most=0, note=note)
    for what, left in report.leftovers.items():
        yield Figure(f"{size}: {what} left", len(left), at_most=0)
    yield Figure(f"{size}: controllers' peak memory", _peak(report), "MiB", at_most=200)


async def _run(options: runner.ScaleOptions) -> ScaleReport:
    with ExitStack() as stack:
        with mock.patch.dict(os.environ, SERVER_ENVIRONMENT):
            plane = stack.enter_context(ControlPlane(crds=definitions.own()))
        report = await runner.run(plane, options, progress(options.clusters))
    print(report.text(), file=sys.stderr)
    expect(report.error, None, "what stopped the scale test")
    return report


def _peak(report: ScaleReport) -> float:
    return max(each.controllers_mib for each in report.phases)
