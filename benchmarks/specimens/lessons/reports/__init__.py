"""A cache that is no leak, a leak behind that cache, and one leak that shows in several signals."""

from pathlib import Path
from typing import Any

from benchmarks.specimens import planted
from benchmarks.specimens.lessons import Lesson

HERE = Path(__file__).parent
_GO = ["go", "-C", str(planted.HERE / "go"), "run", "."]
_EVENTS = [*planted.FILES, f"--scenario={HERE / 'churn.yaml'}", "--", *_GO, "--events"]


def _took_out_the_events(report: dict[str, Any]) -> bool:
    return any(each["bytes"] > 512 * 1024 for each in report["taken_out"])


def _blames_render(report: dict[str, Any]) -> bool:
    found = [(each["culprit"].split()[0], each["owner"]) for each in report["findings"]]
    return found == [("main.render", "operator")] and _took_out_the_events(report)


def _is_one_finding(report: dict[str, Any]) -> bool:
    leaks = [each for each in report["findings"] if each["severity"] == "leak"]
    signs = [(each["kind"], {repeat["kind"] for repeat in each["repeats"]}) for each in leaks]
    return signs == [("watches", {"connections", "goroutines"})]


LESSONS = [
    Lesson("reports: a bounded cache of events", _EVENTS, "clean", _took_out_the_events),
    Lesson("reports: a leak behind that cache", [*_EVENTS, "--leak=heap"], "leak", _blames_render),
    Lesson(
        "reports: a watch, its connection and its goroutines",
        [
            *("--quick", *planted.FILES, f"--scenario={HERE / 'clusters.yaml'}"),
            *("--", *_GO, "--leak=remote-watch"),
        ],
        "leak",
        _is_one_finding,
    ),
]
