"""A report for a terminal."""

import textwrap

from caulk.soak.report.model import Report, SoakFinding

_WIDTH = 100


def headline(finding: SoakFinding) -> str:
    growth = f", {finding.growth}" if finding.growth else ""
    return f"{finding.kind}{growth}, in the phase {finding.phase}"


def details(finding: SoakFinding) -> str:
    fix = textwrap.fill(f"Fix: {finding.fix}", _WIDTH - 2)
    return "\n".join([f"Culprit: {finding.culprit}", *finding.evidence, fix])


def limits(report: Report) -> list[str]:
    """How much growth a noisy signal could have hidden."""
    lines: dict[str, list[str]] = {}
    for check in report.checks:
        if check.limit:
            doubt = " (inconclusive)" if check.outcome == "inconclusive" else ""
            lines.setdefault(check.signal, []).append(f"{check.limit} in {check.phase}{doubt}")
    return [f"{signal}: {'; '.join(each)}" for signal, each in lines.items()]


def render(report: Report) -> str:
    parts = [
        f"{each.severity.upper()}: {headline(each)}\n{textwrap.indent(details(each), '  ')}"
        for each in report.findings
    ]
    unmeasured: dict[str, list[str]] = {}
    for each in report.unmeasured:
        unmeasured.setdefault(each.why, []).append(each.what)
    sections = {
        "Notes": report.notes,
        "Any growth is less than": limits(report),
        "Unmeasured": [f"{', '.join(what)}: {why}" for why, what in unmeasured.items()],
    }
    for title, lines in sections.items():
        wrapped = [
            textwrap.fill(
                each,
                _WIDTH,
                initial_indent="  ",
                subsequent_indent="    ",
                break_long_words=False,
                break_on_hyphens=False,
            )
            for each in lines
        ]
        parts += ["\n".join([f"{title}:", *wrapped])] if lines else []
    crashed = any(finding.kind == "crash" for finding in report.findings)
    if report.output and (crashed or report.verdict == "inconclusive"):
        last = [f"  {line[:250]}" for line in report.output[-15:]]
        parts.append("\n".join(["The operator's last output:", *last]))
    return "\n\n".join([*parts, f"Verdict: {report.verdict} ({report.reason})"])
