"""A finalizer that ``kubectl replace`` erases comes back at once, or else its loss is reported."""

import asyncio

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import FLAT
from tests.support import Widget, events, gone, strip_finalizers, widget


class Spec(caulk.Model):
    size: int


class Flat(caulk.Resource, api="tests.caulk.dev/v1"):
    spec: Spec


AnyFlat = caulk.Kind("tests.caulk.dev/v1", "Flat")


@pytest.fixture
def start(rig):
    rig.finalized, rig.free = [], asyncio.Event()
    rig.free.set()

    async def reconcile(obj, ctx):
        await rig.free.wait()

    async def finalize(obj, ctx):
        rig.finalized.append(obj.metadata.name)
        if getattr(obj.spec, "text", "") == "stuck":
            raise caulk.Wait("for ever", after=1000)

    yield lambda **options: rig.start(reconcile, finalize=finalize, **options)
    rig.free.set()


def lost(rig):
    return rig.app._running.run.controllers[0].counters.finalizers_lost


@pytest.mark.parametrize("name", ["busy", "queued"])
async def test_it_comes_back_without_waiting_for_a_pass(start, rig, kube, name):
    await start(workers=1)
    await rig.create(widget("queued"))
    rig.free.clear()
    await kube.create(widget("busy"))
    await eventually(lambda: "busy" in rig.passes)
    w = await strip_finalizers(kube, await rig.get(name))

    async def restored():
        return (await rig.get(name)).metadata.finalizers

    await eventually(restored)
    await kube.delete(w)
    rig.free.set()
    await rig.running.quiet()
    assert (rig.finalized, lost(rig)) == ([name], 0)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "stopped"])
async def test_it_comes_back_to_an_object_that_no_longer_fits(
    start, rig, kube, control_plane, restart
):
    await asyncio.to_thread(control_plane.install, [FLAT])
    running = await start(kind=Flat)
    flat = await rig.create(AnyFlat("f", spec={"size": 1}))
    await rig.create(AnyFlat("never", spec={"size": "large"}))
    if restart:
        await running.stop()
    await kube.patch(flat, {"metadata": {"finalizers": None}, "spec": {"size": "large"}})
    if restart:
        await running.start()
    await running.quiet()
    held = [
        x["metadata"]["name"] for x in await kube.list(AnyFlat) if "finalizers" in x["metadata"]
    ]
    assert held == ["f"]


async def test_an_object_that_goes_before_it_is_back_is_reported(start, rig, kube, proxy, caplog):
    await start()
    w = await rig.create(widget())
    with proxy.delay_watches(resource="widgets"):
        await kube.delete(await strip_finalizers(kube, w))
    [message] = await eventually(lambda: events(kube, "FinalizerLost"))
    assert "finalize did not finish" in message and message in caplog.messages
    assert (rig.finalized, lost(rig)) == ([], 1)


async def test_so_is_one_that_is_stripped_while_finalize_waits(start, rig, kube):
    await start()
    await kube.delete(w := await rig.create(widget(text="stuck")))
    await rig.running.quiet()
    await strip_finalizers(kube, w)
    assert len(await eventually(lambda: events(kube, "FinalizerLost"))) == 1


async def test_neither_a_finalized_object_nor_one_that_leaves_the_shard_is(start, rig, kube):
    await start(labels="!shard")
    await kube.delete(await rig.create(widget()))
    await kube.patch(await rig.create(widget("moved")), {"metadata": {"labels": {"shard": "b"}}})
    await eventually(gone(kube, Widget, "w"))
    await kube.delete(last := await rig.create(widget("last", text="stuck")))
    await rig.running.quiet()
    await strip_finalizers(kube, last)
    [message] = await eventually(lambda: events(kube, "FinalizerLost"))
    assert "/last " in message and lost(rig) == 1
