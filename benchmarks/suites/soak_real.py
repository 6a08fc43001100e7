"""Whether `caulk soak` gives the right verdict on other people's operators, and how soon."""

import asyncio
import logging
import statistics
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path

from benchmarks.harness.checks import NotDone
from benchmarks.harness.figures import Figure, spread
from benchmarks.harness.scale import Scale
from benchmarks.harness.soaking import SIDE_BY_SIDE, Report, Run, soak
from benchmarks.specimens.real.operator import RealOperator
from benchmarks.specimens.real.operators import FURTHER, KNOWN

log = logging.getLogger("benchmarks")

DEFAULT_RUNS = 3
FLAGS = {"default": (), "quick": ("--quick",)}
MOST_SECONDS = {"default": 360, "quick": 90}

Reports = Mapping[str, Sequence[Report]]


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    """Verdicts must not depend on a quiet machine, so these run side by side."""
    for operators, runs in ((KNOWN, scale(DEFAULT_RUNS)), (FURTHER, 1)):
        reports = await _soak_each(operators, "default", runs, SIDE_BY_SIDE)
        for figure in _verdicts(operators, reports, "default"):
            yield figure


async def measure_duration(scale: Scale) -> AsyncIterator[Figure]:
    for preset, most in MOST_SECONDS.items():
        reports = await _soak_each(KNOWN, preset, runs=1, at_once=1)
        for figure in _verdicts(KNOWN, reports, preset):
            yield figure
        if seconds := [report["seconds"] for each in reports.values() for report in each]:
            name, median = f"A {preset} soak of a real operator", statistics.median(seconds)
            yield Figure(name, median, "s", at_most=most, note=spread(seconds, "s"))


async def _soak_each(
    operators: Sequence[RealOperator], preset: str, runs: int, at_once: int
) -> Reports:
    turns = asyncio.Semaphore(at_once)
    reports: dict[str, list[Report]] = {}

    async def in_turn(name: str, run: Run) -> None:
        async with turns:
            reports.setdefault(name, []).append(await soak(name, *run))

    with tempfile.TemporaryDirectory() as scratch:
        present = {}
        for operator in operators:
            try:
                present[operator.name] = operator.run(Path(scratch), *FLAGS[preset])
            except NotDone as error:
                log.warning("  %s is skipped: %s", operator.name, error)
        await asyncio.gather(*(in_turn(*each) for _ in range(runs) for each in present.items()))
    return reports


def _verdicts(operators: Sequence[RealOperator], reports: Reports, preset: str) -> list[Figure]:
    figures = []
    for operator in operators:
        if mistakes := [operator.mistakes(each) for each in reports.get(operator.name, ())]:
            name = f"{operator.name}: {preset} runs with the true verdict and culprit"
            note = "; ".join(", ".join(each) for each in mistakes if each)
            figures.append(Figure(name, mistakes.count([]), at_least=len(mistakes), note=note))
    return figures
