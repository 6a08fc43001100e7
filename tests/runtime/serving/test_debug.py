import asyncio
import json
import re
import tracemalloc

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.serving.support import ask, nothing
from tests.runtime.support import NO_RETRY
from tests.support import widget

DEBUG = {"debug_address": ":0"}


async def test_it_is_on_loopback_and_web_pages_cannot_use_it(rig):
    address = (await rig.start(nothing, settings=DEBUG)).addresses["debug"]
    assert address.startswith("127.0.0.1:")
    for headers, status in (
        ({}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "127.0.0.1.example.com:80"}, 403),
        ({"Origin": "https://example.com"}, 403),
    ):
        assert (await ask(address, "/debug/", headers=headers)).status == status, headers


async def test_it_shows_statistics_and_findings(rig):
    async def reconcile(obj, ctx):
        async with caulk.Client(rig.running.settings.kubeconfig):
            pass

    running = await rig.start(reconcile, backoff=NO_RETRY, settings=DEBUG)
    await rig.create(widget())
    statistics = json.loads((await ask(running.addresses["debug"], "/debug/statistics")).text)
    assert statistics["controllers"]["widget"]["timers"] == 1
    assert statistics["cached"]["tests.caulk.dev/v1/Widget"]["objects"] == 1
    found = json.loads((await ask(running.addresses["debug"], "/debug/findings")).text)
    [leak] = await running.leaks()
    assert found["findings"] == [{"guard": "client", "message": leak}]
    assert found["counts"]["client"] == 1


async def test_tasks_are_grouped_by_all_that_they_await_and_show_no_values(rig, kube):
    finish = asyncio.Event()

    async def rows(password):
        yield await finish.wait()

    async def reconcile(obj, ctx):
        async for _ in rows("hunter2"):
            pass

    address = (await rig.start(reconcile, settings=DEBUG)).addresses["debug"]
    for name in "abc":
        await kube.create(widget(name))
    await eventually(lambda: len(rig.passes) == 3)
    text = (await ask(address, "/debug/tasks")).text
    finish.set()

    [group] = [each for each in text.split("\n\n") if each.startswith("3 of: caulk: pass widget")]
    assert re.findall(r" in \S*?(\w+)$", group, re.M)[-3:] == ["reconcile", "rows", "wait"]
    assert "hunter2" not in text


@pytest.mark.skipif(tracemalloc.is_tracing(), reason="tracemalloc is on already")
async def test_memory_is_traced_from_start_to_stop_and_names_the_line(rig):
    kept = []

    async def reconcile(obj, ctx):
        kept.append(bytes(5_000_000))

    running = await rig.start(reconcile, settings=DEBUG)
    address = running.addresses["debug"]
    assert (await ask(address, "/debug/memory")).status == 409
    assert (await ask(address, "/debug/memory/start")).status == 405
    await ask(address, "/debug/memory/start", method="POST")
    await rig.create(widget())
    largest = (await ask(address, "/debug/memory")).text.split("\n\n")[1]
    assert largest.startswith("+5,000,")
    assert largest.endswith(f"{__file__}:{reconcile.__code__.co_firstlineno + 1}")

    await ask(address, "/debug/memory/stop", method="POST")
    assert not tracemalloc.is_tracing()
    await ask(address, "/debug/memory/start", method="POST")
    await running.stop()
    assert not tracemalloc.is_tracing()
