import asyncio
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from caulk.kube import watch
from caulk.kube.errors import Forbidden
from caulk.kube.limits import Limits
from caulk.runtime.process import watch_monitor
from caulk.testing import eventually
from tests.runtime.serving.support import LOOPBACK, PLAIN_METRICS, ask, nothing, scrape
from tests.support import Secret, Widget, widget

PROBES = {"health_probe_address": LOOPBACK}


def answers(address, path, status):
    async def check():
        answer = await ask(address, path)
        return answer.status == status and answer

    return check


def a_day_passes_for_watches(monkeypatch):
    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 86400))


async def test_it_is_alive_but_not_ready_until_its_caches_are_filled(rig, proxy):
    with proxy.hold(verb=("list", "watch"), resource="widgets", times=None) as held:
        starting = asyncio.create_task(rig.start(nothing, settings=PROBES))
        await held.hit()
        address = f"127.0.0.1:{rig.app._running.run.addresses['health'].port}"
        waiting = await ask(address, "/readyz")
        assert waiting.status == 500
        assert "[-]caches failed: still listing Widget (tests.caulk.dev/v1)" in waiting.text
        for path in ("/healthz", "/readyz/shutdown", "/readyz?exclude=caches"):
            assert (await ask(address, path))[:2] == (200, "ok")
    await starting
    assert (await ask(address, "/readyz/"))[:2] == (200, "ok")
    verbose = await ask(address, "/readyz?verbose")
    assert verbose.text == "[+]caches ok\n[+]watches ok\n[+]shutdown ok\nreadyz check passed\n"
    assert (await ask(address, "/healthz", method="HEAD")).status == 200
    assert (await ask(address, "/healthz", method="POST")).status == 405
    assert (await ask(address, "/metrics")).status == 404


async def test_it_is_not_ready_while_its_last_passes_finish(rig, kube):
    finish = asyncio.Event()
    running = await rig.start(lambda obj, ctx: finish.wait(), settings=PROBES)
    address = running.addresses["health"]
    await kube.create(widget())
    await eventually(lambda: rig.passes)
    stopping = asyncio.create_task(running.stop())
    assert "the operator is stopping" in (await eventually(answers(address, "/readyz", 500))).text
    assert (await ask(address, "/healthz")).status == 200
    finish.set()
    await stopping


async def test_a_pass_that_ignores_its_time_out_is_unhealthy(rig, kube, monkeypatch, caplog):
    relent = asyncio.Event()

    async def stubborn(obj, ctx):
        while not relent.is_set():
            with suppress(asyncio.CancelledError):
                await relent.wait()

    address = (await rig.start(stubborn, timeout=0.1, settings=PROBES)).addresses["health"]
    monkeypatch.setattr(rig.app._running.run.api, "limits", Limits(retries=0, request_timeout=0.05))
    await kube.create(widget("private-name"))
    try:
        answer = await eventually(answers(address, "/healthz", 500))
    finally:
        relent.set()
    assert "[-]workers failed: a pass of controller widget ignores its time-out" in answer.text
    assert "private-name" not in answer.text
    assert f"working on {kube.namespace}/private-name" in caplog.text
    await eventually(answers(address, "/healthz", 200))


async def test_a_watch_that_outlives_every_deadline_is_unhealthy(rig, proxy, monkeypatch):
    address = (await rig.start(nothing, settings=PROBES)).addresses["health"]
    await proxy.until(lambda: proxy.watches)
    proxy.silence_watches()
    a_day_passes_for_watches(monkeypatch)
    answer = await ask(address, "/healthz")
    assert answer.status == 500
    assert "[-]watches failed: the watch of Widget (tests.caulk.dev/v1) is stuck" in answer.text


async def test_a_long_outage_shows_in_metrics_and_fails_neither_probe(rig, proxy, monkeypatch):
    monkeypatch.setattr(watch, "FIRST_DELAY", 0.02)
    monkeypatch.setattr(watch_monitor, "GRACE", 0)
    running = await rig.start(nothing, settings=PROBES | PLAIN_METRICS)

    async def failing(count):
        found = await scrape(running)
        return found.value("caulk_watches_failing", kind="tests.caulk.dev/v1/Widget") == count

    await proxy.until(lambda: proxy.watches)
    with proxy.reject(status=503, times=None) as outage:
        proxy.cut_watches()
        await eventually(lambda: failing(1))
        a_day_passes_for_watches(monkeypatch)
        await outage.hit(outage.hits + 2)
        for path in ("/healthz", "/readyz"):
            assert (await ask(running.addresses["health"], path)).status == 200
        ready = await ask(running.addresses["health"], "/readyz")
        assert "1 of 1 watches are being retried: Widget" in ready.text
    await eventually(lambda: failing(0))


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(watch, "FIRST_DELAY", 0.02)
    monkeypatch.setattr(watch, "LONGEST_DELAY", 0.1)
    monkeypatch.setattr(watch_monitor, "INTERVAL", 0.01)


async def test_a_watch_that_fails_is_told_at_once_and_makes_it_unready_if_that_lasts(
    rig, proxy, monkeypatch, quick_retries
):
    address = (await rig.start(nothing, owns=[Secret], settings=PROBES)).addresses["health"]
    await proxy.until(lambda: len(proxy.watches) == 2)
    with proxy.reject(status=503, resource="secrets", times=None) as fault:
        proxy.cut_watches(resource="secrets")
        await fault.hit(2)
        passing = await ask(address, "/readyz")
        assert passing.status == 200
        assert "1 of 2 watches are being retried: Secret (v1)" in passing.text
        monkeypatch.setattr(watch_monitor, "GRACE", 0)
        lasting = await eventually(answers(address, "/readyz", 500))
        assert "[-]watches failed: cannot watch Secret (v1)" in lasting.text
        assert (await ask(address, "/healthz"))[:2] == (200, "ok")
    assert (await eventually(answers(address, "/readyz", 200))).text == "ok"


async def test_a_webhook_server_is_unready_only_for_a_fault_that_may_be_its_own(
    rig, proxy, monkeypatch, quick_retries
):
    monkeypatch.setattr(watch_monitor, "GRACE", 0)

    @rig.app.validate(Widget)
    async def accept(obj, request):
        pass

    address = (await rig.start(nothing, owns=[Secret], settings=PROBES)).addresses["health"]
    await proxy.until(lambda: len(proxy.watches) == 2)
    with proxy.reject(status=403, resource="secrets", times=None):
        proxy.cut_watches(resource="secrets")
        broken = rig.app._running.run.watch_monitor.broken
        await eventually(lambda: any(isinstance(each.error, Forbidden) for each in broken()))
        assert (await ask(address, "/readyz")).status == 200
    with proxy.reset(resource="secrets", times=None):
        proxy.cut_watches(resource="secrets")
        await eventually(answers(address, "/readyz", 500))
