"""The results, with the machine that gave them."""

import json
import os
import platform
import re
import subprocess
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness.figures import Figure
from caulk.sandbox import programs

VERDICTS = {True: "met", False: "**missed**", None: ""}


@dataclass(slots=True)
class Report:
    machine: str
    scale: float
    figures: list[Figure] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """Why, by the name of each benchmark that did not finish."""

    @property
    def passed(self) -> bool:
        return not self.failures and all(figure.met is not False for figure in self.figures)

    def markdown(self) -> str:
        peers = list(dict.fromkeys(peer for figure in self.figures for peer in figure.peers))
        head = ["Figure", "caulk", "Target", "Verdict", *peers, "Notes"]
        rows = [head, ["-"] * len(head), *(_row(figure, peers) for figure in self.figures)]
        paragraphs = ["\n".join(f"| {' | '.join(row)} |" for row in rows), self.machine]
        if self.scale != 1:
            paragraphs.append(f"**Run at scale {self.scale:g}.** The targets are meant for 1.")
        paragraphs += [f"**`{name}` failed.** {why}" for name, why in self.failures.items()]
        return "\n\n".join(paragraphs)

    def json(self) -> str:
        figures = [asdict(figure) | {"met": figure.met} for figure in self.figures]
        return json.dumps(asdict(self) | {"figures": figures}, indent=2) + "\n"


def _row(figure: Figure, peers: list[str]) -> list[str]:
    theirs = [figure.show(figure.peers[peer]) if peer in figure.peers else "" for peer in peers]
    ours = figure.show(figure.value)
    return [figure.name, ours, figure.target, VERDICTS[figure.met], *theirs, figure.note]


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    versions = [
        f"Python {platform.python_version()}",
        *(f"{package} {version(package)}" for package in ("caulk", "kopf")),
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
