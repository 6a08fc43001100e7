import asyncio
import os
import shutil
import sys

import pytest

from benchmarks.specimens.known import releases
from caulk.soak.signals import metrics, python, stacks
from caulk.soak.signals.stacks import Frame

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
    assert stacks.suspect_in(stack) == stack[culprit]


def test_client_gos_event_cache_is_excused():
    stack = (Frame("k8s.io/client-go/tools/record.(*eventLogger).eventObserve", "a.go", 1),)
    assert "4,096" in stacks.blame({stack: 9000}, "bytes").excuse


LEAKY = """
import asyncio, sys, threading

kept = []

async def forgotten():
    await asyncio.sleep(3600)

def grow():
    kept.append(bytearray(100_000))

async def main():
    loop = asyncio.get_event_loop()
    print(getattr(sys, "customized", False), flush=True)
    while await loop.run_in_executor(None, sys.stdin.readline):
        grow()
        kept.append(loop.create_task(forgotten()))
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        await asyncio.sleep(0)
        print(flush=True)

asyncio.run(main())
"""


@pytest.fixture(params=["this Python", "3.8"])
def interpreter(request):
    if request.param != "3.8":
        return sys.executable
    found = shutil.which("python", path=releases.CACHE / "python-3.8" / "bin")
    return found or pytest.skip("Python 3.8 comes with the benchmark soak-known")


async def test_the_probe_names_what_grows_and_leaves_the_users_own_customizing(
    interpreter, tmp_path_factory, monkeypatch
):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "sitecustomize.py").write_text("import sys; sys.customized = True")
    (folder / "leaky.py").write_text(LEAKY)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    variables = os.environ | python.variables(folder / "p")
    process = await asyncio.create_subprocess_exec(
        interpreter, folder / "leaky.py", env=variables, **pipes
    )

    async def work():
        process.stdin.write(b"\n")
        await process.stdout.readline()

    try:
        assert await process.stdout.readline() == b"True\n"
        probe = await python.Python.attach(folder / "p", [1, process.pid])
        await work()
        await probe.mark()
        before = await probe.count(), await probe.weigh()
        for _ in range(5):
            await work()
        after = await probe.count(), await probe.weigh()

        assert after[0][python.TASKS]["forgotten"] == before[0][python.TASKS]["forgotten"] + 5
        assert sum(after[0][python.THREADS].values()) >= sum(before[0][python.THREADS].values()) + 5
        assert 500_000 < after[1][python.HEAP][""] - before[1][python.HEAP][""] < 600_000
        assert (await probe.blame(python.TASKS, "forgotten", work)).culprit.endswith("leaky.py:7)")
        assert (await probe.blame(python.HEAP, "", work)).culprit.endswith("leaky.py:10")
    finally:
        process.kill()
        await process.communicate()
