"""How often `caulk soak` reports a leak, or is inconclusive, where there is none."""

import itertools
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from benchmarks.harness.soaking import soak_all
from benchmarks.specimens import own, planted

RUNS = 20


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, planted.backend() as backend:
        go = planted.build_go(Path(folder))
        expect(bool(go), True, "whether Go is installed")
        specimens = {
            f"{name} specimen": [*planted.FILES, "--", *command, f"--backend={backend}"]
            for name, command in (("Go", go), ("Python", planted.PYTHON))
        }
        async with own.operators(Path(folder), backend) as operators:
            again = itertools.cycle(specimens.items())
            turns = itertools.chain(specimens.items(), operators.items(), again)
            chosen = enumerate(itertools.islice(turns, scale(RUNS)), 1)
            reports = await soak_all({f"{n}. {name}": each for n, (name, each) in chosen})

    verdicts = Counter(report["verdict"] for report in reports.values())
    for verdict, most in (("leak", 0), ("inconclusive", 4)):
        which = ", ".join(name for name, report in reports.items() if report["verdict"] == verdict)
        name = f"{len(reports)} runs on healthy operators: {verdict}"
        yield Figure(name, verdicts[verdict], at_most=most, note=which)
