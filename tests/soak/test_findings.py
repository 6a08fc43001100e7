from types import SimpleNamespace

import pytest

from caulk.soak import findings
from caulk.soak.journal import Journal
from caulk.soak.report import text
from caulk.soak.report.model import Rate
from caulk.soak.scenario import Allowance
from caulk.soak.signals import go, metrics, stacks
from caulk.soak.signals.frames import Frame, Ownership
from caulk.soak.signals.source import Blame
from caulk.soak.signals.system import CONNECTIONS
from caulk.soak.signals.traffic import DISCOVERY, WATCHES


def growth(signal, key, amount=1, blame=None, **more):
    rate = Rate(amount, signal.unit, "object")
    return findings.Growth(signal, key, rate, blame or Blame(key), **more)


def through(signal, *functions, amount=1):
    stack = tuple(Frame(each, "a/b.go", 1) for each in functions)
    return growth(signal, functions[-1], amount, stacks.blame({stack: 9}, signal.unit, Ownership()))


def reported(allowed=(), **phases):
    harness = SimpleNamespace(journal=Journal("run", "quick", allowed), confirmed={}, standing=[])
    for phase, growing in phases.items():
        with harness.journal.during(phase):
            new = [
                g for g in growing if not findings.report_again(harness, g.signal, g.key, g.rate)
            ]
            findings.report(harness, new)
    return harness.journal.report()


def summary(report):
    return [(each.severity, each.kind, len(each.repeats)) for each in report.findings]


def test_the_pages_of_one_discovery_client_are_one_finding_in_a_few_lines():
    pages = [growth(DISCOVERY, "GET /openapi/v2")]
    pages += [growth(DISCOVERY, f"GET /apis/group{n}", 3) for n in range(26)]
    late = growth(DISCOVERY, "GET /version", mild=True)
    report = reported(repeat=pages, flap=pages, churn=[late])
    assert summary(report) == [("leak", "discovery", 54)]
    lines = text.details(report.findings[0]).splitlines()
    assert lines[:2] == [
        "Culprit: GET /openapi/v2",
        "Also in the phases flap (1 request per object), churn",
    ]
    assert lines[2].startswith("With 27 more: ") and len(lines) <= 6


def test_a_connection_explains_its_goroutines_and_buffers_and_nothing_else():
    report = reported(
        churn=[
            through(metrics.GOROUTINES, "net/http.(*persistConn).readLoop"),
            through(metrics.GOROUTINES, "net/http.(*persistConn).writeLoop"),
            through(metrics.GOROUTINES, "time.Sleep", "main.monitor"),
            through(go.HEAP, "bufio.NewReader", "net/http.(*Transport).dialConn", amount=9000),
            growth(CONNECTIONS, "127.0.0.1:80"),
        ],
        flap=[through(go.HEAP, "main.render", "net/http.HandlerFunc.ServeHTTP")],
    )
    assert summary(report) == [
        ("leak", "connections", 3),
        ("leak", "goroutines", 0),
        ("leak", "heap", 0),
    ]
    assert "dialConn" in text.details(report.findings[0])
    assert ("churn", "heap", "leak") in [(c.phase, c.signal, c.outcome) for c in report.checks]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (growth(CONNECTIONS, "the API server"), growth(WATCHES, "watch pods"), 1),
        (growth(CONNECTIONS, "the API server", 5), growth(WATCHES, "watch pods"), 2),
        (growth(CONNECTIONS, "127.0.0.1:80"), growth(WATCHES, "watch pods"), 2),
        (growth(WATCHES, "watch pods"), through(metrics.GOROUTINES, "context.f", amount=2), 1),
        (growth(WATCHES, "watch pods"), through(metrics.GOROUTINES, "context.f", amount=0.5), 2),
        (growth(WATCHES, "watch pods"), through(metrics.GOROUTINES, "main.f"), 2),
        (growth(metrics.SERIES, "a{name}"), growth(metrics.SERIES, "b{name}", 12), 1),
        (growth(metrics.SERIES, "a{name}"), growth(metrics.SERIES, "b{host}"), 2),
        (through(metrics.GOROUTINES, "main.f"), through(go.HEAP, "main.f", amount=99), 1),
        (through(metrics.GOROUTINES, "main.f"), through(metrics.GOROUTINES, "main.g"), 2),
    ],
)
def test_two_growths_are_one_finding_only_if_they_share_a_cause(first, second, count):
    assert len(reported(churn=[first, second]).findings) == count


def test_a_leak_is_never_put_under_a_warning_or_what_is_allowed():
    reader = through(metrics.GOROUTINES, "net/http.(*persistConn).readLoop")
    peer, mild = growth(CONNECTIONS, "peer"), growth(CONNECTIONS, "peer", mild=True)
    assert reported([Allowance("connections")], churn=[peer, reader]).verdict == "leak"
    assert reported(churn=[mild, reader]).verdict == "leak"
    assert summary(reported(rest=[mild], churn=[peer])) == [("leak", "connections", 1)]


@pytest.mark.parametrize(
    "pair",
    [
        (growth(metrics.SERIES, "old{name}"), growth(metrics.SERIES, "new{name}")),
        (growth(DISCOVERY, "GET /version"), growth(DISCOVERY, "GET /openapi/v2")),
        (
            through(metrics.GOROUTINES, "net/http.(*persistConn).readLoop"),
            through(metrics.GOROUTINES, "database/sql.(*DB).connectionOpener"),
        ),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_an_allowance_covers_only_what_it_names(pair, order):
    old, new = pair
    kind = old.signal.kind
    assert summary(reported(churn=pair)) == [("leak", kind, 1)]
    report = reported([Allowance(kind, old.blame.culprit)], churn=pair[::order])
    assert summary(report) == [("leak", kind, 0), ("allowed", kind, 0)]
    assert report.findings[0].culprit == new.blame.culprit
    assert summary(reported([Allowance(kind)], churn=pair)) == [("allowed", kind, 1)]
