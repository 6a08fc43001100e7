"""Operators whose samples do not get far without help, or leave behind what is no leak."""

import sys
from pathlib import Path
from typing import Any

from benchmarks.specimens.lessons import Lesson

HERE = Path(__file__).parent
SHOPS = [sys.executable, str(HERE / "shops.py")]

Report = dict[str, Any]


def _soaking(habit: str, scenario: str = "scenario") -> list[str]:
    files = {"apply": "crd", "sample": "sample", "scenario": scenario}
    flags = (f"--{flag}={HERE / name}.yaml" for flag, name in files.items())
    return ["--quick", *flags, "--", *SHOPS, habit]


def _findings(report: Report) -> list[tuple[str, str]]:
    return [(each["kind"], each["severity"]) for each in report["findings"]]


LESSONS = [
    Lesson(
        "a series that appears only once pods are ready, as KubeRay's does",
        _soaking("opens-late"),
        "leak",
        lambda report: _findings(report) == [("metric-series", "leak")],
    ),
    Lesson(
        "a series for each name that fails, where nothing is created, as in controller-rs",
        _soaking("counts-failures", "faults"),
        "leak",
        lambda report: _findings(report) == [("metric-series", "leak")],
    ),
    Lesson(
        "a sample that works only under its own name, as a sealed Secret does",
        _soaking("sealed"),
        "clean",
        lambda report: report["progress"]["own_names"],
    ),
    Lesson(
        "a sample that never becomes ready",
        _soaking("needs-a-bank"),
        "inconclusive",
        lambda report: "Ready=False" in report["reason"] and "bank refused" in report["reason"],
    ),
    Lesson(
        "an edit that cannot be taken back, as RabbitMQ's replicas cannot",
        _soaking("never-shrinks"),
        "clean",
        lambda report: report["progress"]["samples"][0]["edits"] == ["spec.tills[0].image"],
    ),
    Lesson(
        "a Secret that is kept on purpose, as cert-manager's is",
        _soaking("keeps-secret"),
        "clean",
        lambda report: _findings(report) == [("orphans", "warning")],
    ),
    Lesson(
        "children that stay because the soak has stripped a finalizer",
        _soaking("stuck"),
        "leak",
        lambda report: _findings(report) == [("stuck-finalizer", "leak")],
    ),
    Lesson(
        "a finalizer that takes long, as a Crossplane provider's does",
        _soaking("lingers"),
        "clean",
        lambda report: any("A deletion took" in note for note in report["notes"]),
    ),
    Lesson(
        "children that wait for a controller that is not run, as an ApplicationSet's do",
        [f"--install={HERE / 'install.yaml'}", "--deployment=shops", *_soaking("delegates")],
        "clean",
        lambda report: _findings(report) == [("stuck-finalizer", "warning")],
    ),
]
