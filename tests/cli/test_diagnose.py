import asyncio
import json
import signal
import ssl
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from caulk.kube.certificates import Authority
from caulk.sandbox.loopback import free_port
from tests.cli.commands import caulk, ended, started, write
from tests.soak.profiles import profile

MIB = 2**20
BRIEFLY = ["--for", "1.5s", "--every", "100ms"]


@asynccontextmanager
async def operator(metrics, *, goroutines=None, heap=None, tls=None):
    """Each page is a function of how often the metrics have been read."""
    requests = []

    async def answer(request):
        requests.append(request)
        n = sum(each.path == "/metrics" for each in requests)
        if request.path == "/metrics":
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
            ["--objects=w"],
            "clean",
            "no faster",
        ),
        (lambda n: steady(n % 6), [], "inconclusive", "restarted"),
        (lambda n: steady(1), [], "inconclusive", "reconciled nothing"),
    ],
    ids=["garbage", "more objects", "restarts", "idle"],
)
async def test_it_does_not_suspect_what_has_another_cause(tmp_path, metrics, flags, verdict, said):
    async with operator(metrics) as (url, _):
        status, report = await diagnose(tmp_path, url, *BRIEFLY, *flags)
    assert (report["verdict"], status) == (verdict, 0 if verdict == "clean" else 3)
    assert said in json.dumps(report)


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
    assert (await diagnose(tmp_path, after, before))[0] == 0
    (await caulk("diagnose", before, cut)).refused(2, cut, "truncated")
    after.write_bytes(profile({("main.main",): 1}, "goroutine"))
    (await caulk("diagnose", before, after)).refused(2, "two heap profiles")


async def test_a_dead_address_and_too_few_readings_are_refused():
    (await caulk("diagnose", f":{free_port()}")).refused(2, "/metrics: nothing listens there")
    (await caulk("diagnose", ":1", "--for", "1s", "--every", "1s")).refused(2, "from 8")
