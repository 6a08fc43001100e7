"""A report for a terminal."""

import textwrap

from caulk.soak.report import wording
from caulk.soak.report.model import Report, SoakFinding
from caulk.soak.report.progress import RunProgress

_WIDTH = 100


def details(finding: SoakFinding) -> str:
    culprit = ", ".join(filter(None, [finding.culprit, wording.whose(finding)]))
    return "\n".join(
        [
            f"Culprit: {culprit}",
            *(_wrapped(each, "", "  ") for each in wording.repeats(finding)),
            *finding.evidence,
            *wording.further_evidence(finding),
            _wrapped(f"Fix: {finding.fix}", "", ""),
        ]
    )


def limits(report: Report) -> list[str]:
    """How much growth a noisy signal could have hidden."""
    lines: dict[str, list[str]] = {}
    for check in report.checks:
        if check.limit:
            doubt = " (inconclusive)" if check.outcome == "inconclusive" else ""
            lines.setdefault(check.signal, []).append(f"{check.limit} in {check.phase}{doubt}")
    return [f"{signal}: {'; '.join(each)}" for signal, each in lines.items()]


def render(report: Report) -> str:
    """The verdict comes first, and again at the end, which is what a terminal leaves in view."""
    verdict = f"Verdict: {report.verdict} ({report.reason})"
    parts = [_samples(report.progress)] if report.progress else []
    for each in report.findings:
        headline = ", ".join(filter(None, [wording.headline(each), wording.times_seen(each)]))
        parts.append(f"{each.severity.upper()}: {headline}\n{textwrap.indent(details(each), '  ')}")
    sections = {
        "Notes": report.notes,
        "Taken out of the heap": [str(each) for each in report.taken_out],
        "Any growth is less than": limits(report),
        "Unmeasured": wording.unmeasured(report),
    }
    for title, lines in sections.items():
        parts += ["\n".join([f"{title}:", *map(_wrapped, lines)])] if lines else []
    crashed = any(finding.kind == "crash" for finding in report.findings)
    if report.output and (crashed or report.verdict == "inconclusive"):
        last = [f"  {line[:250]}" for line in report.output[-15:]]
        parts.append("\n".join(["The operator's last output:", *last]))
    return "\n\n".join([verdict, *parts, verdict] if parts else [verdict])


def _samples(progress: RunProgress) -> str:
    lines = ["Samples:"]
    for each in progress.samples:
        why = f": {each.why}" if each.why else ""
        lines.append(_wrapped(f"{each.kind} {each.name}: {wording.STATES[each.state]}{why}"))
        reached = [f"Reached {', '.join(states)}."] if (states := wording.reached(each)) else []
        lines += [_wrapped(line, " " * 4, " " * 6) for line in (*reached, *wording.edits(each))]
    return "\n".join([*lines, _wrapped(wording.work(progress))])


def _wrapped(line: str, first: str = "  ", others: str = "    ") -> str:
    return textwrap.fill(
        line,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=others,
        break_long_words=False,
        break_on_hyphens=False,
    )
