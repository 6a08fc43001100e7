import asyncio
import threading

import pytest

import caulk
from caulk.runtime.engine import daemons
from caulk.testing import eventually
from tests.support import ConfigMap, Widget, events, gone, widget


async def nothing(obj, ctx):
    pass


@pytest.fixture
def app():
    return caulk.Operator("widgets")


def live(app):
    return app.statistics().controllers["widget"].daemons


def following(controller, history):
    @controller.daemon
    async def follow(w, wake):
        history.append(f"start {w.spec.text}")
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.05)  # Whatever follows must wait for a slow end.
            history.append(f"end {w.spec.text}")


async def test_a_daemon_follows_the_spec_and_ends_before_finalize(app, operate, kube):
    history, widgets = [], app.controller(Widget)
    following(widgets, history)

    @widgets.finalize
    async def finalize(w, ctx):
        history.append("finalize")

    running = await operate(app)
    before = app.statistics().controllers
    w = await kube.create(widget(text="a"))
    await running.quiet()
    await kube.patch(w, {"metadata": {"labels": {"a": "b"}}})
    await kube.patch(w, {"status": {"count": 3}}, subresource="status")
    await running.quiet()
    assert (history, live(app)) == (["start a"], 1)
    await kube.patch(w, {"spec": {"text": "b"}})
    await running.quiet()
    await kube.delete(w)
    await eventually(gone(kube, Widget, "w"))
    await running.quiet()
    assert history == ["start a", "end a", "start b", "end b", "finalize"]
    assert app.statistics().controllers == before
    assert [task for task in asyncio.all_tasks() if "daemon" in task.get_name()] == []


@pytest.mark.parametrize("how", ["deleted", "unlabelled", "stopped"])
async def test_a_daemon_ends_before_its_object_is_forgotten(app, operate, kube, how):
    history, widgets = [], app.controller(Widget, labels={"mine": "yes"})
    following(widgets, history)
    widgets.forget(lambda uid: history.append("forget"))
    running = await operate(app)
    w = await kube.create(widget(text="a", labels={"mine": "yes"}))
    await eventually(lambda: history)
    if how == "stopped":
        await running.stop()
    else:
        await (
            kube.delete(w) if how == "deleted" else kube.patch(w, {"metadata": {"labels": None}})
        )
        await running.quiet()
        assert live(app) == 0
    assert history == ["start a", "end a", "forget"]


async def test_a_kind_without_generations_restarts_on_its_data(app, operate, kube):
    seen = []

    @app.controller(ConfigMap, labels={"mine": "yes"}).daemon
    async def note(page, wake):
        seen.append(page["data"]["a"])

    running = await operate(app)
    page = await kube.create(ConfigMap("p", labels={"mine": "yes"}, data={"a": "1"}))
    for patch in {"metadata": {"annotations": {"x": "y"}}}, {"data": {"a": "2"}}:
        await running.quiet()
        await kube.patch(page, patch)
    await running.quiet()
    assert seen == ["1", "2"]  # One that has returned is not restarted for the same content.


async def test_a_failing_daemon_backs_off_and_fail_is_final(app, operate, kube):
    starts = []

    @app.controller(Widget, backoff=(0.05, 10)).daemon
    async def follow(w, wake):
        starts.append(asyncio.get_running_loop().time())
        raise OSError("reset") if len(starts) < 4 else caulk.Fail("no such stream")

    running = await operate(app)
    await kube.create(widget())
    await eventually(lambda: len(starts) == 4 and live(app) == 0)
    await running.quiet()
    assert starts[3] - starts[2] >= 0.19
    assert sorted(await events(kube, "DaemonFailed")) == ["OSError: reset", "no such stream"]
    assert running.errors() == [f"the daemon of Widget {kube.namespace}/w: OSError: reset"]


async def test_waking_from_a_thread_is_no_write_loop(app, operate, kube):
    widgets, wakers = app.controller(Widget), []

    @widgets.reconcile
    async def reconcile(w, ctx):
        w.status.count += 1

    @widgets.daemon
    async def follow(w, wake):
        wakers.append(wake)
        await asyncio.Event().wait()

    running = await operate(app)
    await kube.create(widget())
    [wake] = await eventually(lambda: wakers)
    for _ in range(25):
        await asyncio.to_thread(wake)
        await running.quiet()
    assert (await kube.get(Widget, "w")).status.count == 26
    assert await running.leaks() == []


async def test_finalize_waits_for_a_daemons_thread_and_says_so(app, operate, kube, monkeypatch):
    monkeypatch.setattr(daemons, "OVERSTAY", 0.05)
    widgets, release = app.controller(Widget), threading.Event()
    widgets.finalize(nothing)

    @widgets.daemon
    async def follow(w, wake):
        await asyncio.to_thread(release.wait, 60)

    await operate(app)
    w = await kube.create(widget())
    await eventually(lambda: app.statistics().threads == 1)
    await kube.delete(w)
    await eventually(lambda: events(kube, "DaemonOverstayed"))
    assert await kube.get(Widget, "w") and live(app) == 1
    release.set()
    await eventually(gone(kube, Widget, "w"))


async def test_only_the_leader_runs_daemons(operate, kube):
    histories, replicas = ([], []), []
    settings = {"leader_elect": True, "retry_period": 0.1}
    for history in histories:
        following((app := caulk.Operator("widgets")).controller(Widget), history)
        replicas.append(await operate(app, **settings))
        if len(replicas) == 1:
            await kube.create(widget(text="a"))
            await eventually(lambda: histories[0])
    assert live(replicas[1].app) == 0
    await replicas[0].stop()
    await eventually(lambda: histories[1])
    assert histories == (["start a", "end a"], ["start a"])


async def test_a_task_that_a_daemon_leaves_behind_is_a_leak(app, operate, kube):
    tasks = []

    @app.controller(Widget).daemon
    async def follow(w, wake):
        tasks.append(asyncio.create_task(asyncio.Event().wait()))

    running = await operate(app)
    await kube.create(widget())
    await eventually(lambda: tasks)
    [leak] = await running.leaks()
    tasks[0].cancel()
    assert "a daemon of controller widget left behind a task" in leak
