"""What to suspect of a running operator, and why."""

import statistics
from collections.abc import Callable
from itertools import pairwise

from caulk.kube import loop
from caulk.soak.diagnosis.interruptions import judge_restarts, judge_silences
from caulk.soak.diagnosis.snapshots import (
    GOROUTINES,
    HEAP,
    RESIDENT,
    SERIES,
    SIGNALS,
    Lifetime,
    Poller,
    Target,
)
from caulk.soak.growth import BLOCKS, Trend
from caulk.soak.journal import Journal, Progress
from caulk.soak.report.model import Check, Outcome, Rate, Report, SoakFinding, quantity
from caulk.soak.signals import go, metrics, web
from caulk.soak.signals.source import Blame, Signal
from caulk.soak.stopping import Stop

_PHASE = "watching"
_LEEWAY = 1.5
"""Growth is attributed to more objects, unless it is this many times faster than theirs."""
_BUSY = 2
"""This many writes a second count as busy. Leader election alone makes 0.5."""


def diagnose(
    target: Target, pages: web.Web, stop: Stop, show: Callable[[Progress], None]
) -> Report:
    journal = Journal(web.shown(target.metrics), "diagnose", show=show)
    poller = Poller(target, pages, journal)

    async def watch() -> None:
        async with pages:
            await poller.poll()

    with journal.during(_PHASE):
        loop.run(stop.guard(watch()))
    if stop.asked:
        journal.note("It was interrupted, so this is from the readings until then.")
    judge_silences(poller.answered, journal)
    judge_restarts(poller.lifetimes, journal)
    judge(poller.lifetimes, journal)
    return journal.report()


def judge(lifetimes: list[Lifetime], journal: Journal) -> None:
    life = max(lifetimes, key=lambda each: len(each.snapshots), default=None)
    if life is None or len(life.snapshots) < BLOCKS:
        count = len(life.snapshots) if life else 0
        journal.doubt(f"it takes {BLOCKS} readings of one process, and there are {count}")
        return
    _Analysis(life, journal).judge()


class _Analysis:
    def __init__(self, life: Lifetime, journal: Journal) -> None:
        self._life, self._snapshots, self._journal = life, life.snapshots, journal
        first, last = life.snapshots[0], life.snapshots[-1]
        self._seconds = last.time - first.time
        # A total falls when series are dropped, as those of a controller that has stopped.
        counts = pairwise(snapshot.reconciles or 0 for snapshot in life.snapshots)
        self._reconciles = sum(max(0, later - earlier) for earlier, later in counts)
        self._objects = objects = [v.objects for v in life.snapshots if v.objects is not None]
        if len(objects) == len(life.snapshots):
            journal.note(f"Its objects went from {objects[0]:,.0f} to {objects[-1]:,.0f}.")
        else:
            self._objects = []
            journal.note("More objects would explain growth too. --objects-metric allows for that.")
        if all(snapshot.reconciles is None for snapshot in life.snapshots):
            journal.unmeasured("reconciles", "they are not counted, so it may have been idle")
        elif not self._reconciles:
            journal.doubt("the operator reconciled nothing meanwhile")

    def judge(self) -> None:
        series = {
            (signal, key): [
                snapshot.values.get(signal, {}).get(key, 0) for snapshot in self._snapshots
            ]
            for signal in SIGNALS
            for key in self._snapshots[-1].values.get(signal, ())
        }
        if not any(signal != SERIES for signal, _ in series):
            self._journal.doubt("its metrics say nothing of memory, goroutines or descriptors")
        # Each block is judged by its minimum, because garbage and work in progress only ever add.
        trends = {each: Trend.of(values, min) for each, values in series.items()}
        suspects = sum(trend.suspect(self._floor(each[0])) for each, trend in trends.items())
        for signal in SIGNALS:
            keys = [key for each, key in series if each == signal]
            if not keys:
                self._journal.unmeasured(signal.name, "it is not among the metrics")
                continue
            outcomes = {
                self._judge(signal, key, series[signal, key], trends[signal, key], suspects)
                for key in keys
            }
            outcome: Outcome = "inconclusive" if "inconclusive" in outcomes else "clean"
            limit = self._rate(signal, max(0, *(trends[signal, key].limit for key in keys)))
            self._journal.checked(
                Check(phase=_PHASE, signal=signal.name, outcome=outcome, limit=limit)
            )
        self._judge_writes()

    def _judge(
        self, signal: Signal, key: str, values: list[float], trend: Trend, suspects: int
    ) -> Outcome:
        floor = self._floor(signal)
        if trend.clean(floor):
            return "clean"
        if self._follows_objects(signal, values, trend):
            self._journal.note(f"{signal.name} grew no faster than the number of objects.")
            return "clean"
        if not trend.leaks(floor, max(1, suspects)):
            return "inconclusive"
        if signal == RESIDENT and any(f.signal == HEAP.name for f in self._journal.draft.findings):
            return "clean"  # Resident memory only follows the heap, which is reported.
        blame = self._blame(signal, key)
        span = " to ".join(quantity(values[end], signal.unit) for end in (0, -1))
        why = f"From {span} in {self._seconds:.0f} s, steadily, and with no sign of a plateau."
        self._journal.found(
            SoakFinding(
                kind=signal.kind,
                severity="warning" if blame.excuse else "suspected",
                phase=_PHASE,
                signal=signal.name,
                culprit=blame.culprit,
                growth=self._rate(signal, trend.mean),
                evidence=[why, *blame.evidence],
                fix=blame.excuse,
                owner=blame.owner,
                library=blame.library,
                key=key,
            )
        )
        return "leak"

    def _follows_objects(self, signal: Signal, values: list[float], trend: Trend) -> bool:
        """Whether the signal grew in proportion to the objects, and only when they grew."""
        if not (objects := self._objects) or objects[-1] <= objects[0]:
            return False
        share = (objects[-1] - objects[0]) / max(1, objects[0])
        if trend.mean * (len(values) - 1) > _LEEWAY * share * values[0]:
            return False
        # A heap shows new objects only after a collection, so they excuse the next block too.
        rises = pairwise((0, *Trend.of(objects, min).steps))
        apart = [step for step, rise in zip(trend.steps, rises, strict=True) if max(rise) <= 0]
        return sum(apart) / len(trend.steps) < self._floor(signal)

    def _judge_writes(self) -> None:
        """Reports constant writing as only a warning, because a busy cluster looks the same."""
        rates = [
            (later.writes - earlier.writes) / (later.time - earlier.time)
            for earlier, later in pairwise(self._snapshots)
            if earlier.writes is not None and later.writes is not None and later.time > earlier.time
        ]
        if rates and min(rates) >= _BUSY:
            self._journal.found(
                SoakFinding(
                    kind="endless-writes",
                    severity="warning",
                    phase=_PHASE,
                    signal="writes",
                    culprit="rest_client_requests_total",
                    growth=Rate(statistics.fmean(rates), "writes", "second"),
                    evidence=["It never stopped writing. If nothing was changing, that is a loop."],
                )
            )

    def _blame(self, signal: Signal, key: str) -> Blame:
        first, last = self._life.first, self._life.last
        if signal == SERIES:
            return metrics.blame_family(key, first.series.get(key, ()), last.series.get(key, ()))
        if signal == GOROUTINES and first.goroutines and last.goroutines:
            return go.blame_goroutines(first.goroutines.stacks, last.goroutines.stacks, key)
        if signal == HEAP and first.heap and last.heap:
            return go.blame_heap(first.heap.stacks, last.heap.stacks)
        return Blame(key)

    def _floor(self, signal: Signal) -> float:
        return signal.floor / (len(self._snapshots) - 1)

    def _rate(self, signal: Signal, per_snapshot: float) -> Rate:
        growth = per_snapshot * (len(self._snapshots) - 1)
        if self._reconciles >= BLOCKS:
            return Rate(growth / self._reconciles, signal.unit, "reconcile")
        return Rate(growth / max(self._seconds, 0.01), signal.unit, "second")
