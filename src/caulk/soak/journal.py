"""Collects what a run sees, so that there is a report however it ends."""

import datetime
import importlib.metadata
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from caulk.kube.secrecy import hide
from caulk.soak.kinds import FIXES
from caulk.soak.phase_order import PHASES
from caulk.soak.report.model import (
    Check,
    Period,
    Plot,
    Report,
    SoakFinding,
    TakenOut,
    Unmeasured,
    Verdict,
    printable,
)
from caulk.soak.scenario import Allowance

_LONGEST_TEXT = 4000


@dataclass(frozen=True, slots=True)
class Progress:
    phase: str
    step: str = ""
    findings: int = 0


@dataclass
class Journal:
    subject: str
    mode: str
    allowed: Sequence[Allowance] = ()
    show: Callable[[Progress], None] = lambda _: None
    secrets: set[str] = field(default_factory=set, repr=False)
    """The Secrets' credentials in every encoding, which are hidden from the report."""
    public: set[str] = field(default_factory=set, repr=False)
    """Names of APIs and code. They are shown whole, even if a password is a word in one."""

    def __post_init__(self) -> None:
        self._began = time.monotonic()
        self._doubts: list[str] = []
        self._skipped: set[str] = set()
        self._plots: dict[str, Plot] = {}
        self._counts: dict[str, list[Mapping[str, float]]] = {}
        self.phase = "start"
        self.draft = Report(
            verdict="inconclusive",
            subject=self.subject,
            mode=self.mode,
            caulk=importlib.metadata.version("caulk"),
            started=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            findings=[],
            unmeasured=[],
        )

    @property
    def now(self) -> float:
        return round(time.monotonic() - self._began, 2)

    @contextmanager
    def during(self, phase: str) -> Iterator[None]:
        self.phase = phase
        self.step("")
        try:
            with self._period(self.draft.phases, phase):
                yield
        except BaseException:
            if phase in PHASES:
                self.unmeasured(phase, "it was cut short")
            raise

    @contextmanager
    def fault(self, name: str) -> Iterator[None]:
        with self._period(self.draft.faults, name):
            yield

    def step(self, step: str) -> None:
        self.show(Progress(self.phase, step, len(self.draft.findings)))

    def plot(self, signal: str, unit: str, counts: Mapping[str, float]) -> None:
        """Records a reading. Its total is plotted, and so is each key that comes to be blamed."""
        plot = self._plots.setdefault(signal, Plot(signal, unit))
        plot.points.append((self.now, sum(counts.values())))
        self._counts.setdefault(signal, []).append(counts)

    def allowance(self, finding: SoakFinding) -> Allowance | None:
        covering = (each for each in self.allowed if each.covers(finding.kind, finding.culprit))
        return next(covering, None)

    def found(self, finding: SoakFinding, cause: SoakFinding | None = None) -> None:
        """Records a finding, or counts it as a repeat of its `cause` or of an equal one.

        One that recurs thus stays under its first and simplest phase.
        """
        finding.fix = finding.fix or FIXES[finding.kind]
        if allowance := self.allowance(finding):
            finding.severity = "allowed"
            finding.evidence.append(f"Allowed: {allowance.reason or 'by the scenario'}")
        if finding.severity in ("leak", "suspected"):
            self.checked(Check(phase=finding.phase, signal=finding.signal, outcome="leak"))
        findings = self.draft.findings
        equal = [
            known
            for known in findings
            if any((s.kind, s.culprit) == (finding.kind, finding.culprit) for s in known.signs)
        ]
        for known in [*equal, cause] if cause else equal:
            if known.severity != "warning" or finding.severity != "leak":
                known.repeats.append(finding.as_repeat())
                return
        for warning in equal:
            if warning.culprit == finding.culprit:
                findings.remove(warning)
                finding.repeats = [*finding.repeats, *warning.signs]
        findings.append(finding)

    def took_out(self, cache: str, bound: str, amount: float) -> None:
        """Records that this many bytes of a bounded cache were left out of a heap's reading."""
        for known in self.draft.taken_out:
            if known.cache == cache:
                known.bytes = max(known.bytes, amount)
                return
        self.draft.taken_out.append(TakenOut(cache, bound, amount))

    def checked(self, check: Check) -> None:
        """Records a check. For one phase and signal a leak stands, and otherwise the last."""
        checks = self.draft.checks
        for index, known in enumerate(checks):
            if (known.phase, known.signal) == (check.phase, check.signal):
                checks[index] = known if known.outcome == "leak" else check
                return
        checks.append(check)

    def unmeasured(self, what: str, why: str) -> None:
        if what not in self._unmeasured:
            self.draft.unmeasured.append(Unmeasured(what, why))

    def skipped(self, phase: str) -> None:
        self._skipped.add(phase)
        self.unmeasured(phase, "the scenario skips it")

    def note(self, text: str) -> None:
        if text not in self.draft.notes:
            self.draft.notes.append(text)

    def doubt(self, why: str) -> None:
        """Rules out the verdict `clean`."""
        self._doubts.append(why)

    def safe(self, text: str) -> str:
        return printable(hide(text, self.secrets, self.public - self.secrets)[:_LONGEST_TEXT])

    def report(self) -> Report:
        report = self.draft
        order = ("leak", "suspected", "warning", "allowed")
        report.findings.sort(key=lambda finding: order.index(finding.severity))
        # A phase that measured nothing still checks its clean-up, which must not count as clean.
        report.checks = [
            check
            for check in report.checks
            if check.outcome != "clean" or check.phase not in self._unmeasured
        ]
        for each in self.allowed:
            if not any(each.covers(s.kind, s.culprit) for f in report.findings for s in f.signs):
                culprit = f" with {each.culprit!r} in its culprit" if each.culprit else ""
                self.note(f"The scenario allows {each.kind}{culprit}, but there was none.")
        report.verdict, report.reason = self._verdict()
        report.seconds, report.plots = self.now, list(self._plots.values())
        for finding in report.findings:
            finding.plot = self._plot_of(finding)
        return report.rewritten(self.safe)

    def _plot_of(self, finding: SoakFinding) -> Plot | None:
        if not (finding.key and (total := self._plots.get(finding.signal))):
            return None
        readings = zip(total.points, self._counts[finding.signal], strict=True)
        points = [(time, counts.get(finding.key, 0)) for (time, _), counts in readings]
        return Plot(total.signal, total.unit, points)

    @property
    def _unmeasured(self) -> set[str]:
        return {each.what for each in self.draft.unmeasured}

    def _verdict(self) -> tuple[Verdict, str]:
        doubts = self._doubts + [
            f"{check.signal} was too noisy to judge in the phase {check.phase}"
            for check in self.draft.checks
            if check.outcome == "inconclusive"
        ]
        verdicts: tuple[Verdict, ...] = ("leak", "suspected")
        for verdict in verdicts:
            if kinds := [f.kind for f in self.draft.findings if f.severity == verdict]:
                return verdict, "; ".join([", ".join(dict.fromkeys(kinds)), *self._doubts])
        if doubts:
            return "inconclusive", "; ".join(doubts)
        if self._unmeasured.issuperset(PHASES):
            return "inconclusive", "every phase was skipped, or had nothing to measure"
        if lacking := self._lacking_work():
            return "inconclusive", lacking
        return "clean", "no measured signal keeps growing"

    def _lacking_work(self) -> str:
        """Why too little was measured for `clean`, if the scenario has asked for more.

        An operator may rightly ignore pokes and edits, but each one must deal with new objects.
        """
        asked = [each for each in PHASES if each != "rest" and each not in self._skipped]
        reasons = {each.what: each.why for each in self.draft.unmeasured}
        needed = ["churn"] if "churn" in asked else asked
        if needed and all(each in reasons for each in needed):
            return f"the phase {needed[0]} was unmeasured: {reasons[needed[0]]}"
        return ""

    @contextmanager
    def _period(self, periods: list[Period], name: str) -> Iterator[None]:
        periods.append(period := Period(name, self.now, self.now))
        try:
            yield
        finally:
            period.end = self.now
