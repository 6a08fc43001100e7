"""Turns the growth that a phase has confirmed into findings, one for each cause."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from caulk.kube.codec import Json
from caulk.soak.harness import Harness
from caulk.soak.journal import Journal
from caulk.soak.report.model import Rate, SoakFinding
from caulk.soak.signals.objects import OBJECTS
from caulk.soak.signals.source import Blame, Nature, Signal
from caulk.soak.signals.traffic import WATCHES, WRITES

_MOST_FINDINGS = 6
"""The most findings that are reported for one signal in one phase."""
_CAUSES = ("watches", "connections", "metric-series")
"""The kinds that can explain others, which are therefore reported first."""
_TASK_KINDS = ("goroutines", "tasks")
_SHARING_A_STACK = (1, 2, 3)
_IN_STEP = 0.1
"""Two rates are in step if they differ by no more than this share."""


@dataclass(frozen=True, slots=True)
class Growth:
    """One key of a signal that keeps growing, and what its source blames for that."""

    signal: Signal
    key: str
    rate: Rate
    blame: Blame
    mild: bool = False
    """Whether this is only a warning."""
    kind: str = ""
    """The kind of finding, if it is not the signal's usual one."""


def report(harness: Harness, growing: Sequence[Growth]) -> None:
    """Records findings. Of those that share a cause, the first in `growing` is the culprit."""
    journal = harness.journal
    for growth in sorted(growing, key=_causes_first):
        finding = _finding(harness, growth)
        journal.public.update(growth.blame.names)
        journal.found(finding, _cause(journal, growth, finding))
        if not growth.mild and growth.signal.nature is not Nature.NOISY:
            harness.confirmed[growth.signal.name, growth.key] = finding


def report_again(harness: Harness, signal: Signal, key: str, rate: Rate) -> bool:
    """Counts growth that an earlier phase has confirmed as a repeat, and says if it was one."""
    if known := harness.confirmed.get((signal.name, key)):
        phase = harness.journal.phase
        again = msgspec.structs.replace(known, phase=phase, growth=rate, evidence=[], repeats=[])
        harness.journal.found(again)
    return known is not None


def api_names(obj: Json) -> Iterator[str]:
    """The names that culprits have from a manifest: its API group, and what a CRD defines."""
    if "." in (group := obj["apiVersion"].rpartition("/")[0]):
        yield group
    match obj:
        case {"kind": "CustomResourceDefinition", "metadata": {"name": str(name)}}:
            yield from (name, name.partition(".")[2])


def _causes_first(growth: Growth) -> int:
    return _CAUSES.index(growth.signal.kind) if growth.signal.kind in _CAUSES else len(_CAUSES)


def _cause(journal: Journal, growth: Growth, finding: SoakFinding) -> SoakFinding | None:
    """The earlier finding of which this one is only another sign."""
    # A leak is never put under a warning or an allowed finding, where it would not count.
    allowed = journal.allowance(finding) is not None
    known = [
        each
        for each in journal.draft.findings
        if (each.severity == "allowed") == allowed
        and (each.severity != "warning" or finding.severity == "warning")
    ]
    alike = [each for each in known if (each.kind, each.signal) == (finding.kind, finding.signal)]
    if growth.signal.nature is Nature.UNEXPECTED_REQUESTS:
        # One discovery client fetches many pages, in whichever phase it is built.
        return next(iter(alike), None)
    now = [each for each in known if any(sign.phase == finding.phase for sign in each.signs)]
    alike = [each for each in alike if each in now]
    for each in alike:
        if _same_cause(each, growth, finding):
            return each
    for each in now:
        if each.signal != finding.signal and _explains(each, growth, finding):
            return each
    return alike[-1] if len(alike) >= _MOST_FINDINGS else None


def _same_cause(known: SoakFinding, growth: Growth, finding: SoakFinding) -> bool:
    """Whether two keys of one signal grow for one reason."""
    if finding.kind == "metric-series":
        label = finding.culprit.partition("{")[2]
        return bool(label) and label == known.culprit.partition("{")[2]
    # A library starts several goroutines for one client, and a reconcile rewrites every child.
    together = finding.kind == "needless-writes" or (
        growth.blame.incidental and known.owner == "library"
    )
    return together and _in_step(known, finding)


def _explains(known: SoakFinding, growth: Growth, finding: SoakFinding) -> bool:
    """Whether a finding in another signal accounts for this growth."""
    if known.kind in growth.blame.serves:
        return True
    if known.signal == WATCHES.name and finding.kind == "connections":
        # Under HTTP/1.1 each watch has a connection.
        return growth.key.startswith("the API server") and _in_step(known, finding)
    if known.signal == WATCHES.name and growth.blame.incidental and finding.kind in _TASK_KINDS:
        # An informer has a dozen goroutines besides the one that reads, and some share a stack.
        return any(_in_step(known, finding, times) for times in _SHARING_A_STACK)
    functions = (each.culprit.partition(" (")[0] for each in (known, finding))
    return known.owner == finding.owner == "operator" and len(set(functions)) == 1


def _in_step(known: SoakFinding, finding: SoakFinding, times: int = 1) -> bool:
    """Whether the new one grew so many times as fast as the known one, in the new one's phase."""
    return any(
        math.isclose(times * sign.growth.amount, finding.growth.amount, rel_tol=_IN_STEP)
        for sign in known.signs
        if sign.phase == finding.phase and sign.growth and finding.growth
    )


def _finding(harness: Harness, growth: Growth) -> SoakFinding:
    signal, blame, kind = growth.signal, growth.blame, growth.signal.kind
    if growth.kind:
        kind = growth.kind
    elif signal == WRITES and growth.mild:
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
        owner=blame.owner,
        library=blame.library,
        key=growth.key,
    )
