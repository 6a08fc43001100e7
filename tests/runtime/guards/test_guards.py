"""Each guard finds its leak, names the culprit once, and leaves healthy code alone."""

import asyncio
import gc
import itertools
import os
import socket
import sys
import time
import weakref

import aiohttp
import pytest
from aiohttp import web

import caulk
from caulk.runtime.guards import descriptors, guards, strays
from caulk.runtime.guards.blocking import INTERVAL, Blocking
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state import write_history as write_loops
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, widget


def here():
    return f"{__file__}:{sys._getframe(1).f_lineno}"


def found(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "caulk.guards"]


@pytest.fixture
async def service():
    """The address of an HTTP server."""

    async def answer(request):
        return web.Response()

    runner = web.ServerRunner(web.Server(answer), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield runner.addresses[0]
    await runner.cleanup()


def repeating(rig, times, action):
    async def reconcile(w, ctx):
        await action()
        if len(rig.passes) < times:
            ctx.again(0)

    return reconcile


@pytest.mark.both_loops
@pytest.mark.parametrize("what", ["task", "stream", "socket", "session"])
async def test_what_passes_keep_leaving_behind_is_reported_with_its_line(
    rig, service, caplog, what
):
    kept, lines = [], []

    async def leak():
        if what == "task":
            thing, line = asyncio.create_task(asyncio.Event().wait()), here()
        elif what == "stream":
            (_, thing), line = await asyncio.open_connection(*service), here()
        elif what == "socket":
            thing, line = socket.create_connection(service), here()
        else:
            thing = aiohttp.ClientSession()
            _, line = await thing.get("http://{}:{}".format(*service)), here()
        kept.append(thing)
        lines.append(line)

    await rig.start(repeating(rig, 25, leak), workers=1)
    await rig.create(widget())
    [message] = found(caplog)
    assert (
        f"left behind 11 {'tasks' if what == 'task' else 'sockets'} made at {lines[0]}" in message
    )
    assert await rig.running.leaks() == [message]
    for thing in kept:
        if what == "task":
            thing.cancel()
        elif closing := thing.close():
            await closing


async def test_a_shared_client_is_no_leak_until_it_outlives_the_operator(rig, service, caplog):
    async with aiohttp.ClientSession() as session:

        async def call():
            await session.get("http://{}:{}".format(*service))

        await rig.start(repeating(rig, 40, call), workers=1)
        await rig.create(widget())
        assert found(caplog) == []
        [leak] = await rig.running.leaks()
    assert "left behind a socket" in leak


async def test_what_a_pass_finishes_or_closes_is_no_leak(rig, service):
    async def tidy():
        await asyncio.gather(asyncio.sleep(0), asyncio.to_thread(int))
        asyncio.create_task(asyncio.Event().wait()).cancel()
        async with aiohttp.ClientSession() as session:
            await session.get("http://{}:{}".format(*service))

    await rig.start(repeating(rig, 30, tidy), workers=1)
    await rig.create(widget())
    assert await rig.running.leaks() == []


async def test_a_pool_that_never_closes_its_connection_is_reported(rig, service):
    kept = []

    @rig.app.pool()
    async def careless():
        kept.append(socket.create_connection(service))
        yield kept[0]

    async def reconcile(w, ctx):
        await ctx.use(careless)

    await rig.start(reconcile)
    await rig.create(widget())
    [leak] = await rig.running.leaks()
    kept[0].close()
    assert "pool careless left behind a socket" in leak


async def test_keeping_a_listing_for_later_is_reported(rig):
    kept = []

    async def reconcile(w, ctx):
        kept.append(await ctx.list(ConfigMap))

    await rig.start(reconcile, watches=[ConfigMap])
    await rig.create(widget())
    [leak] = await rig.running.leaks()
    assert "ctx.list" in leak


async def test_opening_a_client_in_a_pass_raises(rig, control_plane):
    async def reconcile(w, ctx):
        async with caulk.Client(control_plane.kubeconfig):
            pass

    await rig.start(reconcile, backoff=NO_RETRY)
    await rig.create(widget())
    assert f"opened a caulk.Client at {__file__}" in (await rig.ready()).message
    assert len(await rig.running.leaks()) == 1


@pytest.mark.parametrize("where", ["pass", "subtask", "pool"])
async def test_blocking_the_loop_is_reported_with_its_stack(rig, caplog, where):
    def slow_library():
        time.sleep(0.5)

    async def culprit():
        slow_library()

    @rig.app.pool()
    async def database(number):
        await culprit()
        yield

    async def reconcile(w, ctx):
        if where == "pool":
            await ctx.use(database, len(rig.passes))
        else:
            await (culprit() if where == "pass" else asyncio.gather(culprit()))
        if not found(caplog):
            ctx.again(0)

    await rig.start(reconcile)
    await rig.create(widget())
    [leak] = await rig.running.leaks()
    assert "blocked the event loop" in leak
    assert leak.index("in culprit") < leak.index("in slow_library")


async def test_the_guard_does_not_keep_a_task_that_it_saw_blocking():
    async def blocks():
        time.sleep(5 * INTERVAL)

    def freed():
        gc.collect()
        return task() is None

    guard = Blocking(Findings())
    try:
        guard.begin(None, "", lasting=False)
        task = weakref.ref(asyncio.create_task(blocks()))
        guard.end(lasting=False)
        await eventually(freed, timeout=10)
    finally:
        guard.close()


class TestWriteLoops:
    def slowed(self, rig):
        statistics = rig.app.statistics().controllers["widget"]
        return statistics.timers and not statistics.running

    async def test_a_timestamp_is_named_and_slowed_but_a_new_spec_is_not_held_up(
        self, rig, kube, proxy, caplog, monkeypatch
    ):
        monkeypatch.setattr(write_loops, "FIRST_PAUSE", 1000)
        monkeypatch.setattr(write_loops, "LONGEST_PAUSE", 1000)
        clock = itertools.count()

        async def reconcile(w, ctx):
            await ctx.apply(ConfigMap("a", data={"same": "1", "at": str(next(clock))}))
            ctx.again(0)

        await rig.start(reconcile, owns=[ConfigMap])
        await rig.create(widget())
        assert len(rig.passes) == 1 + write_loops.STREAK
        assert (await rig.change(size=2)).status.observed_generation == 2
        [leak] = await rig.running.leaks()
        assert f"keeps changing data.at of ConfigMap {kube.namespace}/a" in leak

    @pytest.mark.parametrize("verb", ["apply", "patch"])
    async def test_a_fight_names_the_field_and_the_other_manager(
        self, rig, kube, control_plane, verb
    ):
        async def reconcile(w, ctx):
            if verb == "apply":
                await ctx.apply(ConfigMap("a", data={"mode": "ours"}), adopt=True)
            else:
                await ctx.patch(await ctx.get(ConfigMap, "a"), {"data": {"mode": "ours"}})

        await kube.create(ConfigMap("a", data={"other": "1"}))
        await rig.start(reconcile, owns=[ConfigMap], reads=[ConfigMap], edits=[ConfigMap])
        await rig.create(widget())
        async with caulk.Client(
            control_plane.kubeconfig, namespace=kube.namespace, field_manager="rival"
        ) as rival:
            for _ in range(write_loops.STREAK):
                await rival.patch(ConfigMap("a"), {"data": {"mode": "theirs"}})
                await kube.patch(ConfigMap("a"), {"metadata": {"labels": {"bystander": "1"}}})
                await rig.running.quiet()
        [leak] = await rig.running.leaks()
        assert "is fighting field manager 'rival' over data.mode" in leak

    async def test_a_fight_over_the_objects_own_spec_is_slowed_but_a_real_edit_is_not(
        self, rig, kube, control_plane, monkeypatch
    ):
        monkeypatch.setattr(write_loops, "FIRST_PAUSE", 1000)
        monkeypatch.setattr(write_loops, "LONGEST_PAUSE", 1000)

        async def reconcile(w, ctx):
            await ctx.patch(w, {"spec": {"text": "ours"}})

        await rig.start(reconcile)
        made = await rig.create(widget(text="ours"))
        async with caulk.Client(control_plane.kubeconfig, field_manager="rival") as rival:
            for _ in range(write_loops.STREAK + 1):
                await rival.patch(made, {"spec": {"text": "theirs"}})
                await rig.running.quiet()
        assert (await kube.get(type(made), made.metadata.name)).spec.text == "theirs"
        assert (await rig.change(size=2)).spec.text == "ours"
        [leak] = await rig.running.leaks()
        assert "is fighting field manager 'rival' over spec.text of" in leak

    async def test_many_real_changes_are_no_loop(self, rig, kube):
        async def reconcile(w, ctx):
            w.status.seen = (await ctx.get(ConfigMap, "input"))["data"]["n"] + w.spec.text
            await ctx.apply(ConfigMap("output", data={"n": w.status.seen}))

        await kube.create(ConfigMap("input", data={"n": "-"}))
        await rig.start(reconcile, owns=[ConfigMap], reads=[ConfigMap])
        await rig.create(widget())
        for number in range(write_loops.STREAK + 1):
            await kube.patch(ConfigMap("input"), {"data": {"n": str(number)}})
            await rig.running.quiet()
        for number in range(write_loops.STREAK + 1):
            await rig.change(text=str(number))
        assert await rig.running.leaks() == []

    async def test_a_heartbeat_can_be_tolerated(self, rig):
        async def reconcile(w, ctx):
            w.status.count += 1
            if w.status.count < 2 * write_loops.STREAK:
                ctx.again(0)

        await rig.start(reconcile, tolerate=["write-loop"])
        assert (await rig.create(widget())).status.count == 2 * write_loops.STREAK


@pytest.mark.parametrize("minded", [None, "prune", "children"])
async def test_a_child_that_is_no_longer_applied_is_reported_unless_minded(rig, kube, minded):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(w.spec.text))
        if minded:
            await getattr(ctx, minded)(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget(text="old"))
    await rig.change(text="new")
    expected = f"stopped applying its child ConfigMap {kube.namespace}/old"
    assert [expected in leak for leak in await rig.running.leaks()] == ([] if minded else [True])


async def test_a_stray_is_reported_while_the_operator_runs(rig, caplog, monkeypatch):
    monkeypatch.setattr(guards, "CHECK_INTERVAL", 0.01)
    monkeypatch.setattr(strays, "REPORT_AFTER", 0.05)

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(w.spec.text))

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget(text="old"))
    await rig.change(text="new")
    reported = await eventually(lambda: found(caplog))
    assert await rig.running.leaks() == reported


@pytest.mark.parametrize(("closing", "reports"), [(False, 1), (True, 0)])
def test_descriptors_that_only_grow_are_reported(closing, reports):
    findings = Findings()
    guard, opened = descriptors.Descriptors(findings), []
    for round in range(8):
        guard.sample(accounted_for=0)
        opened += [os.open(os.devnull, os.O_RDONLY) for _ in range(15)]
        while closing and round % 3 == 2 and opened:
            os.close(opened.pop())
    for each in opened:
        os.close(each)
    assert findings.counts["descriptors"] == reports


async def test_a_retry_is_prompted_by_whatever_woke_the_pass_that_failed(rig, kube):
    tried = set()

    async def reconcile(w, ctx):
        value = (await ctx.get(ConfigMap, "input"))["data"]["value"]
        if value not in tried:
            tried.add(value)
            raise RuntimeError("each first try fails")
        await ctx.apply(Secret(ctx.name(), stringData={"value": value}))

    source = await kube.create(ConfigMap("input", data={"value": "0"}))
    Secret, Account = caulk.Kind("v1", "Secret"), caulk.Kind("v1", "ServiceAccount")
    running = await rig.start(reconcile, kind=Account, owns=[Secret], reads=[ConfigMap], labels="a")
    await kube.create(Account("w", labels={"a": "b"}))
    for value in range(1, 14):
        await running.quiet()
        await kube.patch(source, {"data": {"value": str(value)}})
    await running.quiet()
    assert len(tried) >= 13
    assert await running.leaks() == []
