import pytest

from caulk.soak.signals import metrics, stacks
from caulk.soak.signals.frames import Frame, Ownership

SCRAPE = """\
# TYPE latency histogram
latency_bucket{le="1",path="a b"} 3
latency_bucket{le="+Inf",path="a b"} 4
latency_sum{path="a b"} NaN
latency_count{path="a b"} 4 1700000000
# TYPE controller_runtime_reconcile_total counter
controller_runtime_reconcile_total{result="error",quoted="}\\" 9"} 2
controller_runtime_reconcile_total{result="success"} 1.5e1
go_memstats_next_gc_bytes 800
Not found
"""


def test_a_scrape_counts_series_by_family_and_knows_what_it_lacks():
    scrape = metrics.Scrape(SCRAPE)
    counts = {family: len(series) for family, series in scrape.series().items()}
    assert counts == {
        "latency": 4,
        "controller_runtime_reconcile_total": 2,
        "go_memstats_next_gc_bytes": 1,
    }
    assert (scrape.reconciles, scrape.live_heap) == (17, 400)
    assert scrape.total("go_goroutines") is None


def test_the_label_with_new_values_is_blamed_and_client_gos_hosts_are_excused():
    old, new = {'m{code="200",host="a"}'}, {f'm{{code="200",host="{h}"}}' for h in "abc"}
    blame = metrics.blame_family("m", old, new)
    assert (blame.culprit, blame.excuse) == ("m{host}", "")
    assert metrics.blame_family("rest_client_requests_total", old, new).excuse


@pytest.mark.parametrize(
    ("functions", "culprit"),
    [
        (["bytes.Clone", "k8s.io/client-go/rest.New", "example.com/op.Run", "main.main"], 2),
        (["net/http.(*persistConn).readLoop", "k8s.io/client-go/rest.New", "runtime.goexit"], 1),
        (["encoding/json.Marshal", "operator/controllers.Run", "main.main"], 1),
        (["runtime.gopark", "net.(*conn).Read", "net/http.(*persistConn).readLoop"], 2),
        (["runtime.gopark", "sigs.k8s.io/cluster-api/remote.Watch"], 1),
    ],
)
def test_the_frame_nearest_to_the_operators_own_code_is_blamed(functions, culprit):
    stack = tuple(Frame(each, "a/b.go", 1) for each in functions)
    assert stacks.suspect_in(stack, Ownership()) == stack[culprit]
