import pytest

from caulk.soak.journal import Journal
from caulk.soak.report import text
from caulk.soak.signals import go
from caulk.soak.signals.frames import Frame

RECORD = "k8s.io/client-go/tools/record."
EVENTS = "k8s.io/client-go/tools/events."
INTO = "k8s.io/client-go/rest.Result.Into"
MIB = 1024 * 1024


def stack(*functions):
    return tuple(Frame(each, "a/b.go", 1) for each in functions)


FILLING = stack("k8s.io/utils/lru.(*Cache).Add", f"{RECORD}(*EventCorrelator).EventCorrelate")


@pytest.mark.parametrize(
    ("allocation", "bounded"),
    [
        (FILLING, True),
        (stack("sigs.k8s.io/json.Unmarshal", INTO, f"{RECORD}recordEvent"), True),
        (stack("fmt.Sprintf", f"{RECORD}(*recorderImpl).Eventf", "main.reconcile"), True),
        (stack(f"{EVENTS}(*eventBroadcasterImpl).recordToSink"), True),
        (stack("fmt.Sprintf", f"{EVENTS}(*recorderImpl).eventf", "main.reconcile"), True),
        (stack("sigs.k8s.io/json.Unmarshal", INTO, "main.reconcile"), False),
        (stack("k8s.io/utils/lru.(*Cache).Add", "main.reconcile"), False),
        (stack(f"{RECORD}NewBroadcaster", "main.reconcile"), False),
        (stack(f"{RECORD}NewEventCorrelator", "main.reconcile"), False),
        (stack("net/http.(*Transport).RoundTrip", f"{RECORD}recordEvent"), False),
        (stack(INTO, "main.(*sink).Create", f"{RECORD}recordEvent"), False),
        (stack("main.keyOf", f"{RECORD}(*EventCorrelator).EventCorrelate"), False),
    ],
)
def test_only_what_a_known_cache_retains_is_taken_out(allocation, bounded):
    assert go.take_out({allocation: 9000}, Journal("run", "default")) == 9000 * bounded


def test_no_more_is_taken_out_than_the_cache_can_hold_and_the_report_says_so():
    journal = Journal("run", "default")
    assert go.take_out({FILLING: 20 * MIB}, journal) == 8 * MIB
    go.take_out({FILLING: MIB}, journal)
    assert "Up to 8 MiB in client-go's caches" in text.render(journal.report())
    assert go.blame_heap({}, {FILLING: 20 * MIB}).evidence[0].startswith("12 MiB more")


def test_a_small_leak_is_blamed_beside_a_cache_that_grows_faster():
    blame = go.blame_heap({}, {FILLING: 3 * MIB, stack("main.keep"): MIB})
    assert (blame.culprit, blame.excuse) == ("main.keep (a/b.go:1)", "")
