"""What a scale test says while it runs, and what it found."""

import sys
import time
from collections.abc import Callable
from textwrap import shorten

import msgspec

_PROGRESS_EVERY = 5.0


class ProcessUse(msgspec.Struct):
    peak_mib: float
    cpu_seconds: float


class Phase(msgspec.Struct):
    name: str
    seconds: float
    writes: int
    """The API server's own count of writes, including those that failed."""
    controllers_cpu_seconds: float
    controllers_mib: float
    """The peak resident size, or for Cluster API the sum of its two programs' peaks."""
    provider_mib: float
    processes: dict[str, ProcessUse] = {}


class ScaleReport(msgspec.Struct):
    clusters: int
    idle_controllers_mib: float = 0
    idle_provider_mib: float = 0
    phases: list[Phase] = []
    faults: dict[str, int] = {}
    objects_watched: int = 0
    duplicates: list[str] = []
    leftovers: dict[str, list[str]] = {}
    """What remained at the end. It is empty if the test stopped before its census."""
    error: str | None = None
    controllers: list[str] = []
    """The programs that were tested."""
    stuck: dict[str, str] = {}
    """The clusters that a phase went on without, each with the first such phase and the cause."""
    recovered: list[str] = []
    """Those of the stuck clusters that had caught up with the others before they were deleted."""

    @property
    def passed(self) -> bool:
        return not (self.error or self.stuck or self.duplicates or any(self.leftovers.values()))

    def phase(self, name: str) -> Phase:
        return next(each for each in self.phases if each.name == name)

    def text(self) -> str:
        lines = ["Phase       Time   Writes  A cluster  Controllers    Their CPU  Provider"]
        lines += [
            f"{p.name:7} {p.seconds:6.1f} s {p.writes:8,} {p.writes / self.clusters:10.1f} "
            f"{p.controllers_mib:8.1f} MiB {p.controllers_cpu_seconds:10.1f} s "
            f"{p.provider_mib:5.1f} MiB"
            for p in self.phases
        ]
        lines.append("")
        if self.controllers:
            lines.append(f"Controllers: {' and '.join(self.controllers)}")
        if self.faults:
            lines.append("Faults: " + ", ".join(f"{n:,} {what}" for what, n in self.faults.items()))
        lines.append(f"Duplicates: {len(self.duplicates)} among {self.objects_watched:,} objects")
        lines += _some(self.duplicates)
        if self.stuck:
            late = f", of which {len(self.recovered):,} caught up later" if self.recovered else ""
            lines.append(f"Stuck: {len(self.stuck):,} of {self.clusters:,} clusters{late}")
            lines += _some([shorten(f"{name} {why}", 400) for name, why in self.stuck.items()])
        if left := self.leftovers:
            lines.append("Left over: " + ", ".join(f"{len(v)} {k}" for k, v in left.items()))
            lines += [line for each in left.values() for line in _some(each)]
        if self.error:
            lines.append(f"Stopped: {self.error}")
        lines.append("Passed" if self.passed else "Failed")
        return "\n".join(lines)


def _some(findings: list[str], most: int = 20) -> list[str]:
    more = [f"  and {len(findings) - most:,} more"] if len(findings) > most else []
    return [f"  {each}" for each in findings[:most]] + more


def progress(total: int) -> Callable[[str, int], None]:
    """Prints a line as a phase begins and ends, and every few seconds between."""
    began, last, shown = time.monotonic(), 0.0, ("", 0)

    def show(phase: str, done: int) -> None:
        nonlocal last, shown
        now = time.monotonic()
        news = phase != shown[0] or done == total != shown[1]
        if news or now - last >= _PROGRESS_EVERY:
            count = "" if phase == "rest" else f": {done:,} of {total:,} clusters"
            print(f"{now - began:6.0f} s  {phase}{count}", file=sys.stderr)
            last, shown = now, (phase, done)

    return show
