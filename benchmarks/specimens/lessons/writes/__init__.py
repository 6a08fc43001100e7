"""Mistakes that only a fault at one write brings out, and two operators that make none."""

import re
import sys
from pathlib import Path
from typing import Any

from benchmarks.specimens import planted
from benchmarks.specimens.lessons import Lesson

HERE = Path(__file__).parent
FILES = [*planted.FILES, f"--apply={HERE / 'login.yaml'}"]
COMMAND = ["env", "-C", str(HERE.parents[3]), sys.executable, "-m", f"{__name__}.specimen"]

_RECORD = "ConfigMap made by POST "
_FINALIZER = "specimen.example.com/cleanup on Widget"
ANSWERS = {
    "duplicate": ("duplicates", _RECORD, "lose-reply, during: create, write: create configmaps"),
    "missing": ("missing", "ConfigMap", "(reject|kill|lose-reply), during: create"),
    "leftover": ("orphans", _RECORD, "reject, during: delete, write: delete configmaps"),
    "stuck": ("stuck-finalizer", _FINALIZER, "(reject|kill|lose-reply), during: delete"),
    "annotation": ("duplicates", _RECORD, "replace"),
    "needs-secret": ("stuck-finalizer", f"{_FINALIZER} when its namespace", "delete-namespace"),
    "stale": ("diverged", "ConfigMap data.size", "(reject|kill|lose-reply), during: edit"),
}
"""For each mistake, its finding's kind, how its culprit begins, and a pattern for its replay."""


def shows(report: dict[str, Any], mistake: str) -> bool:
    kind, culprit, replay = ANSWERS[mistake]
    return any(
        each["kind"] == kind
        and each["culprit"].startswith(culprit)
        and re.search(rf"replay: \{{fault: {replay}", "\n".join(each["evidence"]))
        for each in report["findings"]
    )


def _arguments(*switches: str) -> list[str]:
    return ["--quick", *FILES, f"--scenario={HERE / 'scenario.yaml'}", "--", *COMMAND, *switches]


def _mistaken(mistake: str) -> Lesson:
    return Lesson(
        f"writes: {mistake}",
        _arguments(f"--mistake={mistake}"),
        "clean" if mistake == "stale" else "leak",
        lambda report: shows(report, mistake) and len(report["findings"]) == 1,
    )


def _meets_every_fault(report: dict[str, Any]) -> bool:
    return not report["findings"] and any("faults (100%)" in note for note in report["notes"])


LESSONS = [
    *map(_mistaken, ANSWERS),
    Lesson("writes: healthy", _arguments(), "clean", _meets_every_fault),
    Lesson("writes: slow to retry", _arguments("--back-off=5"), "clean", _meets_every_fault),
]
