"""Two runs side by side: before a fix, and after it."""

import re

from caulk.soak.report.model import Report, SoakFinding, printable

_LINE_OR_PORT = re.compile(r":\d+")


def render(before: Report, after: Report) -> str:
    old, new = ({_identity(each): each for each in run.findings} for run in (before, after))
    parts = []
    for identity, finding in (old | new).items():
        if identity in new:
            fate = "STILL THERE" if identity in old else "NEW"
            if identity not in old and not _looked(before, finding):
                fate = "NEW, BUT NOT MEASURED BEFORE"
        else:
            fate = "FIXED" if _looked(after, finding) else "NOT MEASURED AGAIN"
        rows = [
            f"  {when:6}  {_state(run, found.get(identity), finding)}"
            for when, run, found in (("before", before, old), ("after", after, new))
        ]
        parts.append("\n".join([f"{fate}: {finding.kind}: {finding.culprit}", *rows]))
    verdicts = f"Verdict: {before.verdict} before, {after.verdict} after"
    return printable("\n\n".join([*(parts or ["Neither run has a finding."]), verdicts]))


def _identity(finding: SoakFinding) -> tuple[str, str]:
    """Identifies a finding without line numbers and ports, which differ from run to run."""
    return finding.kind, _LINE_OR_PORT.sub("", finding.culprit)


def _looked(run: Report, finding: SoakFinding) -> bool:
    """Whether a run would have seen this finding, were it there."""
    if finding.kind == "crash":
        return run.verdict != "inconclusive" and any(p.name == finding.phase for p in run.phases)
    return any(
        (check.phase, check.signal) == (finding.phase, finding.signal)
        and check.outcome != "inconclusive"
        for check in run.checks
    )


def _state(run: Report, found: SoakFinding | None, sought: SoakFinding) -> str:
    if found:
        return f"{found.severity}: {found.growth}" if found.growth else found.severity
    for check in run.checks:
        if (check.phase, check.signal) == (sought.phase, sought.signal) and check.limit:
            return f"less than {check.limit}"
    return "not found" if _looked(run, sought) else "unmeasured"
