"""A report for a browser: one file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from caulk.soak.report import plots, text
from caulk.soak.report.model import Check, Report, SoakFinding

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(report: Report) -> str:
    style = Path(__file__).with_name("page.css").read_text()
    body = "\n".join(_body(report))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{report.verdict}: {escape(report.subject)}</title>
<style>
{style}</style>
{body}
</html>
"""


def _body(report: Report) -> Iterator[str]:
    yield _tag("h1", report.verdict.capitalize(), report.verdict)
    yield _tag("p", report.reason)
    yield f"<p>{_tag('code', report.subject)}</p>"
    about = (
        f"{report.mode} run of {report.seconds:.0f} s, at {report.started}, by caulk {report.caulk}"
    )
    yield _tag("p", about, "faint")
    yield from _section("Findings", map(_finding, report.findings))
    yield from _section("Signals", _plots(report))
    yield from _section("Checks", _checks(report.checks))
    yield from _section("Unmeasured", (_tag("p", f"{e.what}: {e.why}") for e in report.unmeasured))
    yield from _section("Notes", (_tag("p", note) for note in report.notes))
    output = [_tag("pre", "\n".join(report.output))] if report.output else []
    yield from _section("The operator's last output", output)


def _section(title: str, parts: Iterable[str]) -> list[str]:
    content = list(parts)
    return [_tag("h2", title), *content] if content else []


def _finding(finding: SoakFinding) -> str:
    evidence = _tag("pre", "\n".join(finding.evidence))
    parts = [
        _tag("h3", f"{finding.severity.capitalize()}: {text.headline(finding)}"),
        f"<p>{_tag('code', finding.culprit)}</p>",
        _tag("p", finding.fix),
        f"<details><summary>Evidence</summary>{evidence}</details>" if finding.evidence else "",
    ]
    return f'<article class="{finding.severity}">{"".join(parts)}</article>'


def _plots(report: Report) -> Iterator[str]:
    """Renders the plots: first those with a finding, and then those of memory."""
    leaking = {finding.signal for finding in report.findings}
    shown = [plot for plot in report.plots if any(value for _, value in plot.points)]
    shown.sort(key=lambda plot: (plot.signal not in leaking, plot.unit != "bytes"))
    if not shown:
        return
    legend = "A red band is a phase in which the signal leaked, and a mark beneath is a fault. "
    yield _tag("p", f"{legend}Point at either for its name. Requests are running totals.", "faint")
    yield '<div class="plots">'
    for plot in shown:
        yield f"<figure>{_tag('figcaption', plot.signal)}{plots.svg(plot, report)}</figure>"
    yield "</div>"
    if flat := [plot.signal for plot in report.plots if plot not in shown]:
        yield _tag("p", f"Always zero: {', '.join(flat)}.", "faint")


def _checks(checks: list[Check]) -> Iterator[str]:
    if not checks:
        return
    phases = dict.fromkeys(check.phase for check in checks)
    cells = {(check.signal, check.phase): _cell(check) for check in checks}
    yield '<div class="wide"><table>'
    yield f"<tr><td></td>{''.join(_tag('th', phase) for phase in phases)}</tr>"
    for signal in dict.fromkeys(check.signal for check in checks):
        row = "".join(cells.get((signal, phase), "<td></td>") for phase in phases)
        yield f"<tr>{_tag('th', signal)}{row}</tr>"
    yield "</table></div>"


def _cell(check: Check) -> str:
    limit = _tag("small", f"≤ {check.limit}") if check.limit else ""
    return f'<td class="{check.outcome}">{check.outcome}{limit}</td>'


def _tag(name: str, content: str, style: str = "") -> str:
    startup = f'{name} class="{style}"' if style else name
    return f"<{startup}>{escape(content)}</{name}>"
