"""Operators that seem quiet before their work is done, or whose growth is no leak."""

import sys
from pathlib import Path
from typing import Any

from benchmarks.specimens import planted
from benchmarks.specimens.lessons import Lesson

HERE = Path(__file__).parent
SPECIMEN = [sys.executable, str(HERE / "specimen.py")]

Report = dict[str, Any]


def _soaking(scenario: str, *habits: str, quick: bool = True) -> list[str]:
    flags = [*planted.FILES, f"--scenario={HERE / scenario}.yaml", *["--quick"] * quick]
    return [*flags, "--", *SPECIMEN, *habits]


def _findings(report: Report) -> set[tuple[str, str]]:
    return {(each["kind"], each["severity"]) for each in report["findings"]}


def _leaks_series(report: Report) -> bool:
    return _findings(report) == {("metric-series", "leak")}


def _has_a_limit_on_fewer_rounds(report: Report) -> bool:
    limits = [each["limit"] for each in report["checks"] if each["phase"] == "churn"]
    return any(limits) and any("The time budget allowed" in note for note in report["notes"])


LESSONS = [
    Lesson(
        "a leak behind a client-side throttle",
        _soaking("churn", "throttled", "series"),
        "leak",
        _leaks_series,
    ),
    Lesson(
        "a leak behind a wait that only the queue's metrics show",
        _soaking("churn", "queue-metrics", "series"),
        "leak",
        _leaks_series,
    ),
    Lesson(
        "a leak behind a back-off", _soaking("churn", "backs-off", "series"), "leak", _leaks_series
    ),
    Lesson(
        "a phase without reconciles",
        _soaking("repeat", "creations-only"),
        "inconclusive",
        lambda report: "repeat" in {each["what"] for each in report["unmeasured"]},
    ),
    Lesson(
        "a write that records the poke, as kopf's does",
        _soaking("repeat", "records"),
        "clean",
        lambda report: not report["findings"],
    ),
    Lesson(
        "a backlog that drains after a fault, as kopf's does",
        _soaking("failing", "backlog", quick=False),
        "clean",
        lambda report: _findings(report) == {("backlog", "warning")},
    ),
    Lesson(
        "growth under a fault that stays after it",
        _soaking("failing", "keeps-failures", quick=False),
        "leak",
        lambda report: _findings(report) == {("tasks", "leak"), ("heap", "leak")},
    ),
    Lesson(
        "the OpenAPI document at every reconcile, as helm-operator 1.26 fetches it",
        _soaking("repeat", "openapi"),
        "leak",
        lambda report: [each["culprit"] for each in report["findings"]] == ["GET /openapi/v2"],
    ),
    Lesson(
        "the discovery that Helm does for each action",
        _soaking("repeat", "helm"),
        "clean",
        lambda report: _findings(report) == {("discovery", "warning")},
    ),
    Lesson(
        "an operator that is too slow for all its rounds",
        _soaking("short", "slow", quick=False),
        "clean",
        _has_a_limit_on_fewer_rounds,
    ),
]
