"""Turns the growth that a phase has confirmed into findings, one for each cause."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from caulk.soak.harness import Harness
from caulk.soak.report.model import Rate, SoakFinding
from caulk.soak.signals.objects import OBJECTS
from caulk.soak.signals.source import Blame, Nature, Signal
from caulk.soak.signals.traffic import WRITES

_MOST_FINDINGS = 6
"""The most findings that are reported for one signal in one phase."""


@dataclass(frozen=True, slots=True)
class Growth:
    """One key of a signal that keeps growing, and what its source blames for that."""

    signal: Signal
    key: str
    rate: Rate
    blame: Blame
    mild: bool = False
    """Whether this is only a warning."""


def report(harness: Harness, growing: Sequence[Growth]) -> None:
    """Records findings. Of those that share a cause, the first in `growing` is the culprit."""
    findings: list[tuple[SoakFinding, Blame]] = []
    for growth in growing:
        signal, blame = growth.signal, growth.blame
        finding = _finding(harness, growth)
        alike = [each for each in findings if each[0].signal == signal.name]
        # One discovery client fetches many pages, so they all share a finding.
        unexpected = signal.nature is Nature.UNEXPECTED_REQUESTS
        in_step = [
            f for f, b in alike if b.incidental and (unexpected or f.growth == finding.growth)
        ]
        if (blame.incidental and in_step) or len(alike) >= _MOST_FINDINGS:
            evidence = [f"Likewise {blame.culprit}: {finding.growth}", *blame.evidence[:2]]
            finding = in_step[0] if in_step else alike[-1][0]
            finding.evidence += evidence
        else:
            findings.append((finding, blame))
        if not growth.mild and signal.nature is not Nature.NOISY:
            harness.confirmed[signal.name, growth.key] = finding
    for finding, _ in findings:
        harness.journal.found(finding)


def report_again(harness: Harness, signal: Signal, key: str, rate: Rate) -> bool:
    """Counts growth that an earlier phase has confirmed as a repeat, and says if it was one."""
    if known := harness.confirmed.get((signal.name, key)):
        phase = harness.journal.phase
        harness.journal.found(msgspec.structs.replace(known, phase=phase, growth=rate, evidence=[]))
    return known is not None


def _finding(harness: Harness, growth: Growth) -> SoakFinding:
    signal, blame, kind = growth.signal, growth.blame, growth.signal.kind
    if signal == WRITES and growth.mild:
        kind = "needless-writes"
    elif signal == OBJECTS and harness.standing:
        # The owners still exist, so these are not orphans.
        kind = "duplicates"
    return SoakFinding(
        kind=kind,
        severity="warning" if growth.mild or blame.excuse else "leak",
        phase=harness.journal.phase,
        signal=signal.name,
        culprit=blame.culprit,
        growth=growth.rate,
        evidence=list(blame.evidence),
        fix=blame.excuse,
    )
