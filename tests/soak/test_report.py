import shutil
import subprocess
from html.parser import HTMLParser
from os import geteuid
from pathlib import Path
from xml.etree import ElementTree

import pytest

from caulk.formats.errors import FormatError
from caulk.soak.journal import Journal
from caulk.soak.phase_order import PHASES
from caulk.soak.report import comparison, junit, model, page, text
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.scenario import Allowance

STORED = Path(__file__).with_name("report-1.json")
HOSTILE = '</pre></title>"><script>document.title="run"</script>]]>&amp;\x1b[2J\x00\ud800'


def finding(kind="heap", culprit="main.render", **more):
    return SoakFinding(kind=kind, phase="churn", signal=kind, culprit=culprit, **more)


def hostile_report():
    journal = Journal(HOSTILE, "default")
    with journal.during("churn"), journal.fault(HOSTILE):
        journal.plot("heap", "bytes", 1)
        journal.found(finding(culprit=HOSTILE, evidence=[HOSTILE]))
    journal.note(HOSTILE)
    journal.unmeasured(HOSTILE, HOSTILE)
    journal.draft.output = [HOSTILE]
    return journal.report()


def tags_in(html):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(html)
    return tags


def test_a_report_of_format_1_opens_and_is_written_back_the_same(tmp_path):
    report = model.load(STORED)
    assert str(report.findings[1].growth) == "16 KiB per object"
    (tmp_path / "again.json").write_text(report.json(), encoding="utf-16")  # as PowerShell would
    assert model.load(tmp_path / "again.json") == report


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": 2}', "a newer caulk"), ("{}", "not a report"), ('{"format": 1, "v', "truncated")],
)
def test_what_is_no_report_is_refused(tmp_path, content, message):
    (tmp_path / "r.json").write_text(content)
    with pytest.raises(FormatError, match=message):
        model.load(tmp_path / "r.json")


def test_the_operators_text_stays_text():
    report = hostile_report()
    assert "script" not in tags_in(page.render(report))
    failure = ElementTree.fromstring(junit.render(report).encode()).find(".//failure")
    assert '<script>document.title="run"</script>]]>&amp;' in failure.text
    assert "\x1b" not in text.render(report)
    assert report.json().encode()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_the_plots_and_runs_nothing(tmp_path):
    (tmp_path / "r.html").write_text(page.render(hostile_report()))
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom" + " no-sandbox" * (geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}"]
    shown = subprocess.run(
        [*command, (tmp_path / "r.html").as_uri()], capture_output=True, text=True
    )
    assert {"svg", "polyline", "rect"} <= set(tags_in(shown.stdout))
    assert "script" not in tags_in(shown.stdout) and "<title>leak: " in shown.stdout


def test_secrets_are_hidden_everywhere_but_the_reports_own_words_stay():
    journal = Journal("run --token hunter2", "quick", secrets={"hunter2", "leak", "heap"})
    journal.found(finding(culprit="f(hunter2)", evidence=["x" * 3997 + "hunter2"]))
    report = journal.report()
    assert "hun" not in report.json()
    assert (report.verdict, report.findings[0].kind) == ("leak", "heap")


def test_the_verdict_follows_the_worst_and_spares_what_is_allowed():
    journal = Journal("run", "quick", [Allowance("heap", "render")])
    journal.found(finding())
    journal.found(finding("unrelated-memory", severity="warning"))
    assert journal.report().verdict == "clean"
    journal.checked(Check(phase="rest", signal="heap", outcome="inconclusive"))
    assert journal.report().verdict == "inconclusive"
    assert ElementTree.fromstring(junit.render(journal.report()).encode())[0].get("errors") == "1"
    journal.found(finding(culprit="main.other"))
    assert journal.report().verdict == "leak"


def test_a_run_that_measured_no_phase_is_inconclusive():
    journal = Journal("run", "quick")
    for phase in PHASES[1:]:
        journal.unmeasured(phase, "the scenario skips it")
    assert journal.report().verdict == "clean"
    journal.unmeasured(PHASES[0], "there was nothing to do")
    assert journal.report().verdict == "inconclusive"


def test_nothing_is_clean_in_a_phase_that_is_unmeasured():
    journal = Journal("run", "quick")
    for phase in ("churn", "namespace"):
        journal.checked(Check(phase=phase, signal="deletion", outcome="clean"))
    journal.unmeasured("namespace", "no sample gets a finalizer")
    assert [check.phase for check in journal.report().checks] == ["churn"]


def test_an_allowance_that_covers_nothing_gets_a_note():
    journal = Journal("run", "quick", [Allowance("heap", "render"), Allowance("heap", "rendre")])
    journal.found(finding())
    assert journal.report().notes == [
        "The scenario allows heap with 'rendre' in its culprit, but there was none."
    ]


def test_junit_counts_its_cases():
    suite = ElementTree.fromstring(junit.render(model.load(STORED)).encode())[0]
    assert [suite.get(n) for n in ("tests", "failures", "errors", "skipped")] == [
        "5",
        "2",
        "0",
        "1",
    ]


def test_a_comparison_calls_fixed_only_what_was_measured_again():
    before, after = model.load(STORED), model.load(STORED)
    after.findings[0].culprit = "main.monitor (op/widgets.go:27)"
    del after.findings[1]
    after.checks[2] = Check(
        phase="churn", signal="heap", outcome="clean", limit=Rate(9, "bytes", "object")
    )
    compared = comparison.render(before, after)
    assert "STILL THERE: goroutines" in compared and "NEW" not in compared
    assert "FIXED: heap" in compared and "less than 9 bytes per object" in compared
    assert "NEW: heap" in comparison.render(after, before)
    del after.checks[2]
    assert "NOT MEASURED AGAIN: heap" in comparison.render(before, after)


def test_one_of_a_thing_is_singular():
    units = ["watches", "processes", "series", "writes"]
    assert [model.quantity(1, unit) for unit in units] == [
        "1 watch",
        "1 process",
        "1 series",
        "1 write",
    ]
