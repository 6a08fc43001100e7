"""One operator that somebody else wrote, found by the variables that name its files."""

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.checks import NotDone
from benchmarks.harness.soaking import Report, Run
from benchmarks.specimens.planted import Answer

HERE = Path(__file__).parent


def given(variable: str) -> Path:
    if not os.environ.get(variable):
        raise NotDone(f"set {variable}")
    return Path(os.environ[variable]).absolute()


@dataclass(frozen=True, kw_only=True)
class RealOperator:
    name: str
    variable: str
    """Names the program. The same with `_SOURCE` names its source, where the soak runs."""
    arguments: str
    """What follows `caulk soak`, with `{program}`, `{here}` and `{scratch}` for paths."""
    leaks: Sequence[Answer] = ()
    """What every run must find. An operator with none must be called clean."""
    at_single_writes: Sequence[Answer] = ()
    """Further true leaks, which a run finds only if the phase `writes` gets to their faults."""
    source: str | None = None
    """Another variable for the folder where the soak runs. With an empty one it runs here."""
    folder: str = "."
    """The folder within the source."""
    prepare: Callable[[Path], None] | None = None
    """Writes further files into the scratch folder."""

    def run(self, scratch: Path, *flags: str) -> Run:
        """Raises `NotDone` if a variable that the operator needs is not set."""
        variable = f"{self.variable}_SOURCE" if self.source is None else self.source
        folder = (given(variable) if variable else HERE) / self.folder
        paths = {"program": given(self.variable), "here": HERE, "scratch": scratch}
        if self.prepare:
            self.prepare(scratch)
        return Run(
            [*flags, *(each.format(**paths) for each in shlex.split(self.arguments))], folder
        )

    def mistakes(self, report: Report) -> list[str]:
        """How a report differs from the truth."""
        findings = report["findings"]
        true = (*self.leaks, *self.at_single_writes)
        missed = [f"missed {leak.kinds}" for leak in self.leaks if not leak.among(findings)]
        invented = [
            f"{each['kind']}: {each['culprit']}"
            for each in findings
            if each["severity"] == "leak" and not any(leak.among([each]) for leak in true)
        ]
        must_leak = self.leaks or any(leak.among(findings) for leak in true)
        is_right = report["verdict"] == ("leak" if must_leak else "clean")
        return [*([] if is_right else [report["verdict"]]), *missed, *invented]
