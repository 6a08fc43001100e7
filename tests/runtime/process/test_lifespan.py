import asyncio

import pytest

import caulk
from caulk.runtime.process import lifespan
from caulk.testing import eventually
from tests.support import Widget, widget, writes


async def test_a_lifespan_surrounds_passes_services_and_pools(rig, kube, control_plane):
    history = []

    @rig.app.lifespan
    async def around():
        task = asyncio.current_task()
        await rig.app.client.list(Widget)
        history.append("begun")
        yield
        await rig.app.client.list(Widget)
        history.append(("ended", asyncio.current_task() is task))

    @rig.app.pool
    async def connection():
        yield
        history.append("closed")

    async def reconcile(w, ctx):
        await ctx.use(connection)
        history.append("pass")

    await asyncio.to_thread(control_plane.install, caulk.crds([Widget]))
    await kube.create(widget())
    running = await rig.start(reconcile)
    await running.quiet()
    assert rig.app.statistics().lifespans == 1
    await running.stop()
    assert history == ["begun", "pass", "closed", ("ended", True)]


async def test_a_failed_start_ends_earlier_lifespans_and_writes_nothing(rig, proxy):
    history = []

    @rig.app.lifespan
    async def first():
        yield
        history.append("ended")

    @rig.app.lifespan
    async def second():
        raise OSError("no licence")
        yield

    with pytest.raises(OSError, match="no licence"):
        await rig.start(None)
    assert (history, writes(proxy)) == (["ended"], [])


async def test_the_operator_stops_when_a_lifespans_task_fails(rig):
    failing = asyncio.Event()

    async def refresh():
        await failing.wait()
        raise OSError("expired")

    @rig.app.lifespan
    async def around():
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(refresh())
            yield

    running = await rig.start(None)
    failing.set()
    await eventually(lambda: rig.app.statistics().lifespans == 0)
    with pytest.raises(OSError, match="expired"):
        await running.stop()


async def test_a_slow_end_is_cut_short_and_its_leftovers_are_reported(rig, monkeypatch, caplog):
    monkeypatch.setattr(lifespan, "END_LIMIT", 0.05)
    tasks = []

    @rig.app.lifespan
    async def around():
        tasks.append(asyncio.create_task(asyncio.Event().wait()))
        yield
        await asyncio.Event().wait()

    [leak] = await (await rig.start(None)).leaks()
    tasks[0].cancel()
    assert "lifespan around left behind a task" in leak
    assert "Cancelled lifespan around" in caplog.text
