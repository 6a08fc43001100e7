"""A report for a browser: one file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from caulk.soak.report import plots, wording
from caulk.soak.report.model import Check, Repeat, Report, SoakFinding
from caulk.soak.report.progress import RunProgress, SampleProgress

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
    about = (
        f"{report.mode.capitalize()} run of {report.seconds:.0f} s, at {report.started}, "
        f"by caulk {report.caulk}"
    )
    yield f'<header class="{report.verdict}">'
    yield _tag("h1", report.verdict.capitalize())
    yield _tag("p", report.reason, "reason")
    yield f"<p>{_tag('code', report.subject)}</p>{_tag('p', about, 'faint')}</header>"
    yield from _section("How far the samples got", _progress(report.progress))
    yield from _section("Findings", (_finding(each, report) for each in report.findings))
    yield from _section("Unmeasured", _list(wording.unmeasured(report)))
    yield from _section("Taken out of the heap", _list(map(str, report.taken_out)))
    faults = {each.name for each in report.faults}
    yield from _section("Checks", _checks([c for c in report.checks if c.signal not in faults]))
    yield from _trials([check for check in report.checks if check.signal in faults])
    yield from _section("All signals", _plots(report))
    yield from _section("Notes", _list(report.notes))
    output = [_tag("pre", "\n".join(report.output))] if report.output else []
    yield from _section("The operator's last output", output)


def _section(title: str, parts: Iterable[str]) -> list[str]:
    content = list(parts)
    return [_tag("h2", title), *content] if content else []


def _list(lines: Iterable[str]) -> Iterator[str]:
    if items := "".join(_tag("li", each) for each in lines):
        yield f"<ul>{items}</ul>"


def _progress(progress: RunProgress | None) -> Iterator[str]:
    if progress:
        yield from map(_sample, progress.samples)
        yield _tag("p", wording.work(progress))


def _sample(sample: SampleProgress) -> str:
    state = _tag("span", wording.STATES[sample.state], f"badge {sample.state}")
    reached = " ".join(_tag("code", each) for each in wording.reached(sample))
    parts = [
        f"<p>{_tag('b', sample.kind)} {escape(sample.name)} {state}</p>",
        _tag("p", sample.why) if sample.why else "",
        f'<p class="reached">{reached}</p>' if reached else "",
        *(_tag("p", each, "faint") for each in wording.edits(sample)),
    ]
    return f'<div class="sample">{"".join(parts)}</div>'


def _finding(finding: SoakFinding, report: Report) -> str:
    badge = _tag("span", finding.severity, f"badge {finding.severity}")
    whose = wording.whose(finding)
    parts = [
        f'<p class="culprit">{_tag("code", finding.culprit)}</p>',
        _tag("p", f"This is {whose}.") if whose else "",
        *(_tag("p", each, "faint") for each in wording.repeats(finding)),
        f"<p><b>Fix:</b> {escape(finding.fix)}</p>",
    ]
    evidence = "\n".join([*finding.evidence, *wording.further_evidence(finding)])
    # Only the first finding's evidence is unfolded, so that the others stay in view.
    unfolded = " open" if finding is report.findings[0] else ""
    below = [
        f"<details{unfolded}><summary>Evidence</summary>{_tag('pre', evidence)}</details>"
        if evidence
        else "",
        _signs(finding) if finding.repeats else "",
    ]
    return (
        f'<article class="{finding.severity}"><h3>{badge} {escape(wording.headline(finding))}</h3>'
        f'<div class="beside"><div>{"".join(parts)}</div>{_own_plot(finding, report)}</div>'
        f"{''.join(below)}</article>"
    )


def _own_plot(finding: SoakFinding, report: Report) -> str:
    """The series of the finding's key, or else of its whole signal if that is what grew."""
    totals = (each for each in report.plots if each.signal == finding.signal and finding.growth)
    plot = finding.plot or next(totals, None)
    if not (plot and plot.points):
        return ""
    phases = {sign.phase for sign in finding.signs if sign.signal == finding.signal}
    key = f" {_tag('span', finding.key, 'faint')}" if finding.plot else ""
    caption = f"<figcaption>{escape(plot.signal)}{key}</figcaption>"
    return f"<figure>{caption}{plots.svg(plot, report, phases)}</figure>"


def _signs(finding: SoakFinding) -> str:
    def row(sign: Repeat) -> str:
        cells = (sign.phase, sign.signal, sign.culprit, str(sign.growth or ""))
        return f"<tr>{''.join(_tag('td', each) for each in cells)}</tr>"

    head = "".join(_tag("th", each) for each in ("Phase", "Signal", "Culprit", "Growth"))
    table = f"<table><tr>{head}</tr>{''.join(map(row, finding.signs))}</table>"
    summary = _tag("summary", wording.times_seen(finding).capitalize())
    return f'<details>{summary}<div class="wide">{table}</div></details>'


def _plots(report: Report) -> Iterator[str]:
    """Renders the plots, first those of memory."""
    shown = [plot for plot in report.plots if any(value for _, value in plot.points)]
    shown.sort(key=lambda plot: plot.unit != "bytes")
    if not shown:
        return
    legend = "A coloured band is a phase in which the signal grew, and a mark beneath is a fault. "
    yield _tag("p", f"{legend}Point at either for its name. Requests are running totals.", "faint")
    yield '<div class="plots">'
    for plot in shown:
        leaky = {c.phase for c in report.checks if c.signal == plot.signal and c.outcome == "leak"}
        yield f"<figure>{_tag('figcaption', plot.signal)}{plots.svg(plot, report, leaky)}</figure>"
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


def _trials(checks: list[Check]) -> Iterator[str]:
    """The checks of single faults, which are too many to have a row each among the signals."""
    if checks:
        rows = "".join(f"<tr>{_tag('td', each.signal)}{_cell(each)}</tr>" for each in checks)
        summary = _tag("summary", f"{wording.plural(len(checks), 'fault')} at single writes")
        yield f'<details>{summary}<div class="wide"><table>{rows}</table></div></details>'


def _cell(check: Check) -> str:
    limit = _tag("small", f"≤ {check.limit}") if check.limit else ""
    return f'<td class="{check.outcome}">{check.outcome}{limit}</td>'


def _tag(name: str, content: str, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(content)}</{name}>"
