"""How long `caulk soak` takes to reach a verdict, with the machine to itself."""

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from benchmarks.harness.soaking import soak
from benchmarks.specimens import planted
from caulk.soak.phase_order import PHASES


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, planted.backend() as backend:
        commands = {"Go": planted.build_go(Path(folder)), "Python": planted.PYTHON}
        expect(bool(commands["Go"]), True, "whether Go is installed")
        for pace, flags, target in (("quick", ["--quick"], 60), ("default", [], 300)):
            for language, command in commands.items():
                name = f"A {pace} soak of the {language} specimen"
                report = await soak(
                    name, [*flags, *planted.FILES, "--", *command, f"--backend={backend}"]
                )
                expect(report["phases"][-1]["name"], PHASES[-1], "the last phase")
                yield Figure(name, report["seconds"], "s", at_most=target, note=report["verdict"])
