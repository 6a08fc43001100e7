"""The sentences that the text and the page have in common."""

from collections.abc import Iterator, Sequence

from caulk.soak.report.model import Repeat, Report, SoakFinding
from caulk.soak.report.progress import RunProgress, SampleProgress

_MOST_LISTED = 4
STATES = {
    "ready": "ready",
    "failed": "failed",
    "unfinished": "unfinished",
    "unknown": "no status that says if it is ready",
}


def headline(finding: SoakFinding) -> str:
    growth = f", {finding.growth}" if finding.growth else ""
    return f"{finding.kind}{growth}, in the phase {finding.phase}"


def whose(finding: SoakFinding) -> str:
    """Says whose code the culprit is, if it is a frame."""
    if finding.owner == "library":
        return f"in {finding.library}, not in the operator's own code"
    return "in the operator's own code" if finding.owner else ""


def repeats(finding: SoakFinding) -> list[str]:
    """Sums up a finding's repeats: a line for the later phases, and one for each kind of sign."""
    lines = []
    own = (finding.kind, finding.culprit)
    phases: dict[str, Repeat] = {}
    others: dict[str, dict[str, Repeat]] = {}
    for each in finding.repeats:
        if (each.kind, each.culprit) == own:
            phases[each.phase] = each
        else:
            others.setdefault(each.kind, {}).setdefault(each.culprit, each)
    more = dict.fromkeys(each.phase for each in finding.repeats if each.phase != finding.phase)
    if more:
        rates = [_with_rate(name, phases.get(name)) for name in more]
        lines.append(f"Also in the {plural(len(more), 'phase', counted=False)} {', '.join(rates)}")
    for kind, signs in others.items():
        which = f"{len(signs)} more" if kind == finding.kind else f"{kind}, from the same cause"
        lines.append(f"With {which}: {_listed([_with_rate(c, s) for c, s in signs.items()])}")
    return lines


def times_seen(finding: SoakFinding) -> str:
    return f"seen {len(finding.signs)} times" if finding.repeats else ""


def further_evidence(finding: SoakFinding) -> Iterator[str]:
    """The evidence of the first repeat in each other signal, which may have the only stack."""
    shown = {finding.signal}
    for each in finding.repeats:
        if each.evidence and each.signal not in shown:
            shown.add(each.signal)
            yield from each.evidence


def reached(sample: SampleProgress) -> list[str]:
    return [*filter(None, [sample.stage]), *map(str, sample.conditions)]


def edits(sample: SampleProgress) -> list[str]:
    made = [f"Edits changed {', '.join(sample.edits)}."] if sample.edits else []
    return [*made, *(f"Dropped edit: {each}" for each in sample.dropped_edits)]


def work(progress: RunProgress) -> str:
    made = ", ".join(f"{kind} ({count})" for kind, count in progress.made.items()) or "no object"
    pods = f"{plural(progress.pods_run, 'pod')} ran" if progress.pods_run else "No pod ran"
    completed = f", and {progress.pods_completed} completed" if progress.pods_completed else ""
    names = " The samples work only under their own names." if progress.own_names else ""
    return f"For one copy the operator made {made}. {pods}{completed}.{names}"


def unmeasured(report: Report) -> list[str]:
    """What was not measured, with a line for each reason."""
    reasons: dict[str, list[str]] = {}
    for each in report.unmeasured:
        reasons.setdefault(each.why, []).append(each.what)
    return [f"{', '.join(what)}: {why}" for why, what in reasons.items()]


def plural(count: int, noun: str, *, counted: bool = True) -> str:
    noun += "" if count == 1 else "s"
    return f"{count} {noun}" if counted else noun


def _with_rate(name: str, sign: Repeat | None) -> str:
    return f"{name} ({sign.growth})" if sign and sign.growth else name


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest} others" if rest > 0 else "")
