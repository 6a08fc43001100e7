"""The results, with the machine that gave them."""

import json
import os
import platform
import re
import subprocess
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness.figures import Figure, number
from benchmarks.harness.runtimes import go_versions
from caulk.sandbox import programs

VERDICTS = {True: "met", False: "**missed**", None: ""}


@dataclass(slots=True)
class Report:
    machine: str
    scale: float
    figures: list[Figure] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """The error of each benchmark that did not finish, by the benchmark's name."""

    @property
    def passed(self) -> bool:
        return not self.failures and all(figure.met is not False for figure in self.figures)

    def markdown(self) -> str:
        compared = [figure for figure in self.figures if figure.peers]
        alone = [figure for figure in self.figures if not figure.peers]
        paragraphs = [*map(_table, filter(None, (compared, alone))), self.machine]
        if self.scale != 1:
            paragraphs.append(f"**Run at scale {self.scale:g}.** The targets are meant for 1.")
        paragraphs += [f"**`{name}` failed.** {why}" for name, why in self.failures.items()]
        return "\n\n".join(paragraphs)

    def json(self) -> str:
        figures = [asdict(figure) | {"met": figure.met} for figure in self.figures]
        return json.dumps(asdict(self) | {"figures": figures}, indent=2) + "\n"


def _table(figures: list[Figure]) -> str:
    peers = list(dict.fromkeys(peer for figure in figures for peer in figure.peers))
    head = ["Figure", "caulk", *peers, "Target", "Verdict", "Notes"]
    rows = [head, ["-"] * len(head)]
    for figure in figures:
        cells = [_cell(figure, runtime) for runtime in ("caulk", *peers)]
        rows.append([figure.name, *cells, figure.target, VERDICTS[figure.met], figure.note])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(figure: Figure, runtime: str) -> str:
    """The value, its spread, and for a peer what share of it caulk takes."""
    if (value := {"caulk": figure.value, **figure.peers}.get(runtime)) is None:
        return ""
    cell = figure.show(value)
    low, high = map(number, figure.ranges.get(runtime, (value, value)))
    if low != high:
        cell += f" ({low} to {high})"
    if runtime != "caulk" and value > 0 and figure.value > 0:
        cell += f"; **{figure.value / value:.2g}**"
    return cell


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    versions = [
        f"Python {platform.python_version()}",
        *(f"{package} {version(package)}" for package in ("caulk", "kopf")),
        *go_versions(),
        *(f"{program} {_version_of(program)}" for program in ("kube-apiserver", "etcd")),
    ]
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()} and "
        f"{memory:.0f} GiB, shared with the control plane, on {platform.system()}. "
        f"{', '.join(versions)}."
    )


def _version_of(program: str) -> str:
    said = subprocess.check_output([programs.find(program), "--version"], text=True)
    found = re.search(r"\d+\.\d+\.\d+", said)
    return found[0] if found else "of unknown version"
