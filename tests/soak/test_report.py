import shutil
import subprocess
from html.parser import HTMLParser
from os import geteuid
from pathlib import Path
from xml.etree import ElementTree

import pytest

from caulk.formats.errors import FormatError
from caulk.kube.secrecy import spellings
from caulk.soak import findings
from caulk.soak.journal import Journal
from caulk.soak.phase_order import PHASES
from caulk.soak.report import junit, model, page, text
from caulk.soak.report.model import Check, SoakFinding
from caulk.soak.report.progress import ReachedCondition, RunProgress, SampleProgress
from caulk.soak.scenario import Allowance

STORED = Path(__file__).with_name("report-1.json")
HOSTILE = '</pre></title>"><script>document.title="run"</script>]]>&amp;\x1b[2J\x00\ud800'


def finding(kind="heap", culprit="main.render", **more):
    return SoakFinding(kind=kind, phase="churn", signal=kind, culprit=culprit, **more)


def hostile_report():
    journal = Journal(HOSTILE, "default")
    with journal.during("churn"), journal.fault(HOSTILE):
        journal.plot("heap", "bytes", {"": 1})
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
    journal.secrets.add("operator")
    journal.found(
        finding(culprit="f(hunter2)", owner="operator", evidence=["x" * 3997 + "hunter2"])
    )
    report = journal.report()
    assert "hun" not in report.json()
    assert (report.verdict, report.findings[0].kind) == ("leak", "heap")


@pytest.mark.parametrize("key", ["provider", "password"])
def test_a_word_in_a_secret_does_not_garble_the_names_of_apis(key):
    journal = Journal("run", "quick", secrets=set(spellings({"stringData": {key: "rabbitmq"}})))
    definition = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    definition["metadata"] = {"name": "rabbitmqclusters.rabbitmq.com"}
    journal.public.update(findings.api_names(definition))
    culprit = "update rabbitmqclusters.rabbitmq.com/status"
    evidence = ["PUT /apis/rabbitmq.com/v1/rabbitmqclusters/a", "logs in with rabbitmq"]
    journal.found(finding("endless-writes", culprit, evidence=evidence))
    [found] = journal.report().findings
    assert (found.culprit, found.evidence[0]) == (culprit, evidence[0])
    assert ("rabbitmq" in found.evidence[1]) == (key == "provider")


def test_reports_open_with_the_verdict_and_the_samples_and_plot_a_findings_own_key():
    journal = Journal("run", "quick")
    ready = [ReachedCondition("Ready", "True")]
    sample = SampleProgress(kind="Widget", name="a", state="ready", conditions=ready)
    journal.draft.progress = RunProgress(samples=[sample], made={"Pod": 2}, pods_run=2)
    for count in range(3):
        journal.plot("goroutines", "goroutines", {"other": 900} | ({"f": count} if count else {}))
    journal.found(finding("goroutines", key="f", owner="library", library="kopf"))
    report = journal.report()
    assert [value for _, value in report.findings[0].plot.points] == [0, 1, 2]

    order = ["Widget", "Ready=True", "Pod (2)", "2 pods ran", "main.render", "in kopf"]
    html = page.render(report).partition("</style>")[2]
    for shown, verdict in ((text.render(report), "Verdict: leak"), (html, "<h1>Leak")):
        places = [shown.index(each) for each in (verdict, *order)]
        assert places == sorted(places)
    beside, _, below = html.partition("<article")[2].partition("</article>")
    assert ">2</text>" in beside and ">902</text>" in below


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
        journal.skipped(phase)
    assert journal.report().verdict == "clean"
    journal.unmeasured(PHASES[0], "there was nothing to do")
    assert journal.report().verdict == "inconclusive"


@pytest.mark.parametrize(
    ("measured", "unmeasured", "verdict"),
    [
        ("rest repeat flap", "churn", "inconclusive"),
        ("rest", "flap faults", "inconclusive"),
        ("rest churn", "repeat flap crds", "clean"),
        ("rest faults", "flap", "clean"),
    ],
)
def test_clean_needs_churn_or_else_some_work_that_was_asked_for(measured, unmeasured, verdict):
    journal = Journal("run", "quick")
    for phase in PHASES:
        if phase in unmeasured.split():
            journal.unmeasured(phase, "no round was finished")
        elif phase not in measured.split():
            journal.skipped(phase)
    report = journal.report()
    assert (report.verdict, "no round" in report.reason) == (verdict, verdict != "clean")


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


def test_one_of_a_thing_is_singular():
    units = ["watches", "processes", "series", "writes"]
    assert [model.quantity(1, unit) for unit in units] == [
        "1 watch",
        "1 process",
        "1 series",
        "1 write",
    ]
