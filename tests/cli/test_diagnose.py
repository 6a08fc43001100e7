import asyncio
import json
import signal
import ssl
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from caulk.kube.certificates import Authority
from caulk.kube.errors import UsageError
from caulk.sandbox.loopback import free_port
from caulk.soak.signals.web import address
from tests.cli.commands import caulk, ended, started, write
from tests.soak.profiles import profile

MIB = 2**20
BRIEFLY = ["--for", "1.5s", "--every", "100ms"]
START, HEAP = "process_start_time_seconds", "go_gc_heap_live_bytes"


@asynccontextmanager
async def operator(metrics, *, goroutines=None, heap=None, tls=None):
    """Each page is a function of how often the metrics have been read. A number is a status."""
    requests = []

    async def answer(request):
        requests.append(request)
        n = sum(each.path == "/metrics" for each in requests)
        if request.path == "/metrics":
            if isinstance(status := metrics(n), int):
                return web.Response(status=status)
            return web.Response(text="".join(f"{k} {v}\n" for k, v in metrics(n).items()))
        if goroutines and request.path == "/debug/pprof/goroutine":
            return web.Response(body=profile(goroutines(n), "goroutine"))
        if heap and request.path == "/debug/pprof/heap":
            return web.Response(body=profile(heap(n)))
        return web.Response(status=404)

    runner, port = web.ServerRunner(web.Server(answer)), free_port()
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, ssl_context=tls).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{port}", requests
    finally:
        await runner.cleanup()


async def diagnose(tmp_path, *arguments):
    result = await caulk("diagnose", "--json", tmp_path / "r.json", *arguments)
    assert "Traceback" not in result.err
    return result.status, json.loads((tmp_path / "r.json").read_text())


def steady(n):
    return {"controller_runtime_reconcile_total": 10 * n, "go_goroutines": 50 + n % 3}


async def test_it_only_reads_and_says_what_grows_with_each_reconcile(tmp_path):
    async with operator(
        lambda n: steady(n) | {f'size{{name="w{i}"}}': 1 for i in range(2 * n)},
        goroutines=lambda n: {("main.monitor",): 20 * n, ("main.main",): 1},
        heap=lambda n: {("bytes.Clone", "main.render"): n * MIB, ("main.load",): 90 * MIB},
    ) as (url, requests):
        status, report = await diagnose(tmp_path, url, *BRIEFLY)

    assert (status, report["verdict"]) == (1, "suspected")
    found = {f["kind"]: (f["culprit"], f["growth"]["amount"]) for f in report["findings"]}
    assert found == {
        "goroutines": ("main.monitor (main.go:10)", 2),
        "heap": ("main.render (main.go:10)", pytest.approx(MIB / 10)),
        "metric-series": ("size{name}", pytest.approx(0.2)),
    }
    assert {(each.method, each.query_string) for each in requests} == {("GET", "")}


@pytest.mark.parametrize(
    ("metrics", "flags", "verdict", "said"),
    [
        (
            lambda n: steady(n) | {"go_memstats_heap_alloc_bytes": (9 + n % 2 * 9) * MIB},
            [],
            "clean",
            "stacks",
        ),
        (
            lambda n: steady(n) | {"go_goroutines": 5 * n, "w": n},
            ["--objects-metric=w"],
            "clean",
            "no faster",
        ),
        (lambda n: steady(n % 6), [], "inconclusive", "restarted"),
        (lambda n: steady(1), [], "inconclusive", "reconciled nothing"),
        (lambda n: steady(0), [], "inconclusive", "reconciled nothing"),
        (lambda n: steady(n) if n < 12 else 503, [], "inconclusive", "gave 10 of 16 readings"),
        (lambda n: 503 if 4 < n < 10 else steady(n), [], "inconclusive", "5 of 16 readings are"),
        (lambda n: 503 if n == 5 else steady(3 * n), [], "clean", "readings are missing"),
        (lambda n: steady(n) | {START: 100 * (n // 13)}, [], "inconclusive", "restarted once"),
        (lambda n: steady(n) | {START: 100 * (n % 2)}, [], "inconclusive", "several processes"),
        (lambda n: steady(n % 12) | {START: 100}, [], "clean", "no measured signal"),
        (
            lambda n: steady(n) | {HEAP: (20 + 30 * (n > 8)) * MIB, "w": 1 + 2 * (n > 7)},
            ["--objects-metric=w"],
            "clean",
            "no faster",
        ),
    ],
    ids=[
        "garbage",
        "more objects",
        "restarts",
        "idle",
        "never busy",
        "dies",
        "a long gap",
        "a short gap",
        "a rollout",
        "replicas",
        "series dropped",
        "objects at once",
    ],
)
async def test_it_does_not_suspect_what_has_another_cause(tmp_path, metrics, flags, verdict, said):
    async with operator(metrics) as (url, _):
        status, report = await diagnose(tmp_path, url, *BRIEFLY, *flags)
    assert (report["verdict"], status) == (verdict, 0 if verdict == "clean" else 3)
    assert said in json.dumps(report)


async def test_a_crash_loop_is_suspected_though_its_longest_life_is_steady(tmp_path):
    async with operator(lambda n: steady(n) | {START: 100 * max(0, n // 2 - 5)}) as (url, _):
        status, report = await diagnose(tmp_path, url, *BRIEFLY)
    found = [(each["kind"], each["culprit"]) for each in report["findings"]]
    assert (status, found) == (1, [("crash", "the operator restarted 3 times")])


async def test_a_restart_shows_in_pprof_alone(tmp_path):
    async with operator(
        lambda n: 404,
        goroutines=lambda n: {("main.main",): 1},
        heap=lambda n: {(f"main.f{i}",): 1 for i in range(2 if len(requests) < 26 else 1)},
    ) as (url, requests):
        status, report = await diagnose(tmp_path, url, *BRIEFLY)
    assert (status, report["reason"]) == (3, "the operator restarted once")


@pytest.mark.parametrize(("first", "when"), [(0, 3), (1, 9), (2, 16)])
async def test_one_more_object_does_not_excuse_steady_growth(tmp_path, first, when):
    def metrics(n):
        return steady(n) | {HEAP: (20 + n) * MIB, "caulk_cached_objects": first + (n >= when)}

    async with operator(metrics) as (url, _):
        status, report = await diagnose(tmp_path, url, *BRIEFLY)
    assert (status, [each["kind"] for each in report["findings"]]) == (1, ["heap"])


async def test_a_refusal_says_that_the_token_was_withheld(tmp_path):
    token = ["--token-file", write(tmp_path / "token", "hunter2")]
    async with operator(lambda n: 401) as (url, requests):
        (await caulk("diagnose", url, *token)).refused(2, "401", "withheld", "https://")
        assert "withheld" not in (await caulk("diagnose", url)).err
    assert not any("Authorization" in each.headers for each in requests)


async def test_a_token_goes_only_to_a_trusted_server(tmp_path):
    authority, tls = Authority("test"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.server("127.0.0.1").load_into(tls)
    token = ["--token-file", write(tmp_path / "token", "hunter2\r\n")]
    trusted = write(tmp_path / "ca.crt", authority.certificate.decode())
    async with operator(steady, tls=tls) as (url, requests):
        (await caulk("diagnose", url, *token)).refused(2, "not trusted")
        assert not requests
        _, report = await diagnose(tmp_path, url, *token, "--ca-file", trusted, *BRIEFLY)
    assert requests[0].headers["Authorization"] == "Bearer hunter2"
    assert "hunter2" not in json.dumps(report)


async def test_ctrl_c_judges_the_readings_so_far(tmp_path):
    async with (
        operator(lambda n: steady(n) | {"go_goroutines": 9 * n}) as (url, requests),
        started("diagnose", url, "--every", "100ms") as process,
    ):
        while len(requests) < 20:
            await asyncio.sleep(0.05)
        process.send_signal(signal.SIGINT)
        result = await ended(process)
    assert result.status == 1 and "go_goroutines" in result.out


async def test_two_profiles_tell_growth_from_sampling_noise(tmp_path):
    before, after, cut = (tmp_path / name for name in ("a.pb.gz", "b.pb.gz", "cut.pb.gz"))
    before.write_bytes(profile({("main.load",): 400 * MIB, ("main.render",): MIB}))
    after.write_bytes(profile({("main.load",): 420 * MIB, ("main.render",): 15 * MIB}))
    cut.write_bytes(after.read_bytes()[:-20])

    status, report = await diagnose(tmp_path, before, after)

    assert (status, [f["culprit"] for f in report["findings"]]) == (1, ["main.render (main.go:10)"])
    (await caulk("diagnose", before, cut)).refused(2, cut, "truncated")
    after.write_bytes(profile({("main.main",): 1}, "goroutine"))
    (await caulk("diagnose", before, after)).refused(2, "two heap profiles")


async def test_profiles_out_of_order_are_refused(tmp_path):
    first, copy, second, other = (tmp_path / name for name in "abcd")
    first.write_bytes(profile({("main.load",): MIB}, taken=100))
    copy.write_bytes(first.read_bytes())
    second.write_bytes(profile({("main.load",): MIB}, taken=160))
    other.write_bytes(profile({("main.load",): MIB}, taken=160, allocated=1))

    assert (await diagnose(tmp_path, first, second))[0] == 0
    (await caulk("diagnose", second, first)).refused(2, "wrong order, by 60.0 s")
    (await caulk("diagnose", first, copy)).refused(2, "the same profile")
    (await caulk("diagnose", first, other)).refused(2, "two processes")


async def test_profiles_without_a_time_are_not_clean_if_they_may_be_out_of_order(tmp_path):
    few, copy, many = (
        write(
            tmp_path / name, f"goroutine profile: total {n}\n{n} @ 0x1\n#\t0x1\tm.f+0x1\tm.go:3\n\n"
        )
        for name, n in {"a": 1, "b": 1, "c": 50}.items()
    )
    for earlier, later, said in (many, few, "wrong order"), (few, copy, "a copy"):
        status, report = await diagnose(tmp_path, earlier, later)
        assert status == 3 and said in report["reason"]
    (await caulk("diagnose", few, few)).refused(2, "the same profile")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["./typo.pb.gz"], "./typo.pb.gz is neither a file nor an address"),
        (["typo.pb.gz"], "typo.pb.gz is neither a file nor an address"),
        ([":1", ":2"], "--pprof for a second"),
        ([":1", "--pprof", "a..b:1"], "'a..b:1' is not an address"),
        (["http://a%3Ab:c@127.0.0.1:1"], "user or password"),
    ],
)
async def test_what_is_no_address_is_refused(given, said):
    (await caulk("diagnose", *given)).refused(2, said)


@pytest.mark.parametrize(
    "given",
    ["./a", "a..b:1", "x" * 64, "a b:1", "8080", "1.2.3:80", "http://[]@", "me:hunter2@a:b", ""],
)
def test_a_malformed_address_is_named_without_its_password(given):
    with pytest.raises(UsageError, match="is not an address") as refusal:
        address(given)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("host", ["[::1]", "10.0.0.1", "my_pod.ns.svc.", "bücher.example", "1a"])
def test_every_kind_of_host_is_an_address(host):
    assert address(f"{host}:8080").host == host.strip("[]")


async def test_a_dead_address_and_too_few_readings_are_refused():
    (await caulk("diagnose", f":{free_port()}")).refused(2, "/metrics: nothing listens there")
    (await caulk("diagnose", ":1", "--for", "1s", "--every", "1s")).refused(2, "from 8")
