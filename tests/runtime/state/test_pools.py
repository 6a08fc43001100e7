import asyncio
import itertools

import pytest

import caulk
from caulk.runtime.spec.faces import unwrap
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import widget


class Service:
    """A pool whose connections are numbers."""

    def __init__(self, app, **options):
        self.open, self.most = {}, 0
        numbers = itertools.count()

        @app.pool(**options)
        async def database(host, password="hunter2"):
            if host == "down":
                raise ConnectionRefusedError("refused")
            if host == "hanging":
                await asyncio.Event().wait()
            number, task = next(numbers), asyncio.current_task()
            self.open[number] = host
            self.most = max(self.most, len(self.open))
            try:
                yield number
            finally:
                assert asyncio.current_task() is task
                del self.open[number]

        self.pool = database


def borrowing(service, *, until=None):
    async def reconcile(w, ctx):
        w.status.count = await ctx.use(service.pool, w.spec.text, "hunter2")
        assert await ctx.use(service.pool, w.spec.text, "hunter2") == w.status.count
        if until:
            await until.wait()
        if w.spec.size == 0:
            raise RuntimeError("mid-conversation")
        if w.spec.size < 0:
            raise caulk.Fail("politely")

    return reconcile


async def test_a_connection_is_reused_by_its_arguments_and_closed_at_shutdown(rig):
    service = Service(rig.app)
    await rig.start(borrowing(service))
    used = [
        (await rig.create(widget(name, text=host))).status.count
        for name, host in ("ax", "by", "cx")
    ]
    assert (used, rig.app.statistics().pools) == ([0, 1, 0], {"database": 2})
    await rig.running.stop()
    assert service.open == {}


async def test_an_idle_connection_is_closed(rig):
    service = Service(rig.app, idle=0.01)
    await rig.start(borrowing(service))
    await rig.create(widget())
    await eventually(lambda: rig.app.statistics().pools == {"database": 0})
    assert (service.most, service.open) == (1, {})


@pytest.mark.parametrize(("shared", "connections"), [(False, 2), (True, 1)])
async def test_passes_at_once_stay_within_the_limit(rig, kube, shared, connections):
    service, proceed = Service(rig.app, limit=2, shared=shared), asyncio.Event()
    await rig.start(borrowing(service, until=proceed))
    for name in "abcd":
        await kube.create(widget(name))
    await eventually(lambda: len(rig.passes) == 4 and len(service.open) == connections)
    proceed.set()
    await rig.running.quiet()
    assert service.most == connections
    assert {(await rig.ready(name)).status for name in "abcd"} == {"True"}


async def test_an_idle_connection_makes_room_for_other_arguments(rig):
    service = Service(rig.app, limit=1)
    await rig.start(borrowing(service))
    await rig.create(widget(text="old"))
    await rig.change(text="new")
    assert (list(service.open.values()), service.most) == (["new"], 1)


@pytest.mark.parametrize(("size", "kept"), [(0, False), (-1, True)])
async def test_an_error_retires_the_connection_but_fail_does_not(rig, size, kept):
    service = Service(rig.app)
    await rig.start(borrowing(service), backoff=NO_RETRY)
    await rig.create(widget(size=size))
    assert bool(service.open) == kept


@pytest.mark.parametrize(("host", "reason"), [("down", "Error"), ("hanging", "TimedOut")])
async def test_a_connection_that_never_opens_fails_the_pass_and_leaves_nothing(rig, host, reason):
    service = Service(rig.app, limit=1)
    await rig.start(borrowing(service), backoff=NO_RETRY, timeout=0.5)
    await rig.create(widget(text=host))
    assert ((await rig.ready()).reason, rig.app.statistics().pools) == (reason, {"database": 0})
    await rig.change(text="up")
    assert (await rig.ready()).status == "True"


async def test_a_pass_that_would_wait_for_itself_is_told_so(rig):
    service = Service(rig.app, limit=1)

    async def reconcile(w, ctx):
        await ctx.use(service.pool, "a")
        await ctx.use(service.pool, "b")

    await rig.start(reconcile, backoff=NO_RETRY)
    await rig.create(widget())
    assert "raise its limit=" in (await rig.ready()).message


async def test_passes_that_would_wait_for_each_other_are_told_so(rig, kube):
    service, both = Service(rig.app, limit=2), asyncio.Barrier(2)

    async def reconcile(w, ctx):
        await ctx.use(service.pool, w.metadata.name)
        await both.wait()
        await ctx.use(service.pool, "second")

    await rig.start(reconcile, backoff=NO_RETRY)
    await kube.create(widget("a"))
    await rig.create(widget("b"))
    messages = sorted([(await rig.ready(name)).message for name in "ab"])
    assert messages[0] == ""
    assert "raise its limit=" in messages[1]


async def test_a_retired_connection_closes_once_it_is_given_back(rig, kube):
    service, done = Service(rig.app), asyncio.Event()
    await rig.start(borrowing(service, until=done))
    for name in "xy":
        await kube.create(widget(name, text=name))
    await eventually(lambda: len(service.open) == 2)
    rig.app._running.run.controllers[0].resources.pools[unwrap(service.pool)].retire(
        lambda args: args[0] == "x"
    )
    await asyncio.sleep(0)
    assert len(service.open) == 2
    done.set()
    await eventually(lambda: [*service.open.values()] == ["y"])
