"""``--cascade=orphan`` keeps far children whenever any replica was watching."""

import asyncio

import pytest

import caulk
from caulk.kube.wire import Key
from caulk.testing import eventually
from tests.support import (
    ConfigMap,
    Event,
    Secret,
    Widget,
    delete_orphaning,
    events,
    gone,
    names,
    widget,
)

ORPHANING = "caulk.dev/orphaning"


@pytest.fixture
def start(rig, kube, elsewhere):
    """A Widget has one far child, and a near one for each part. Secret "go" ends its wait."""

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(w.metadata.name, namespace=elsewhere))
        for part in w.spec.parts:
            await ctx.apply(ConfigMap(part))
        if await ctx.get(Secret, "go"):
            await ctx.get(Widget, w.metadata.name, live=True)  # which overtakes a lagging watch
        if w.spec.text == "busy" and (busy := getattr(rig, "busy", None)):
            await busy.wait()

    async def finalize(w, ctx):
        if w.spec.text == "slow" and not await ctx.get(Secret, "go"):
            raise caulk.Wait("for the backup", after=1000)

    def start(settings=None, **options):
        settings = {"namespaces": [kube.namespace, elsewhere], **(settings or {})}
        options |= {"owns": [ConfigMap], "reads": [Secret], "settings": settings}
        return rig.start(reconcile, finalize=finalize, **options)

    return start


@pytest.fixture
def far(kube, elsewhere):
    async def far():
        return names(await kube.list(ConfigMap, namespace=elsewhere))

    return far


async def orphan(kube, name="w"):
    """Returns once the garbage collector has erased the sign of it."""
    await delete_orphaning(kube, await kube.get(Widget, name))

    async def erased():
        w = await kube.get(Widget, name)
        return w is None or "orphan" not in w.metadata.finalizers

    await eventually(erased)


def recorded(kube, name="w"):
    async def check():
        w = await kube.get(Widget, name)
        return w.metadata.annotations.get(ORPHANING) == w.metadata.uid

    return check


async def test_across_a_restart_while_finalize_waits(start, rig, kube, far):
    running = await start()
    await rig.create(widget(text="slow"))
    await orphan(kube)
    await running.quiet()
    await running.stop()
    await running.start()
    await rig.create(Secret("go"))
    assert (await rig.get(), await far()) == (None, ["w"])


async def test_before_the_owners_first_pass(start, rig, kube, far):
    running = await start(workers=1)
    await rig.create(widget("a", text="busy"))
    await rig.create(widget())
    await running.stop()
    rig.busy, rig.passes[:] = asyncio.Event(), []
    await running.start()
    await eventually(lambda: rig.passes == ["a"])
    await orphan(kube)
    await eventually(recorded(kube))
    rig.busy.set()
    await eventually(gone(kube, Widget, "w"))
    assert await far() == ["a", "w"]


@pytest.mark.parametrize("first", [None, "Background"], ids=["at once", "on second thoughts"])
async def test_with_the_owners_watch_behind(start, rig, kube, far, proxy, elsewhere, first):
    await start()
    w = await rig.create(widget(text="slow"))
    key = Key(kube.namespace, "w")
    if first:
        await kube.delete(w, propagation=first)
        await rig.running.quiet()
    with proxy.delay_watches(resource="widgets"):
        await orphan(kube)
        await kube.create(Secret("go"))
        await eventually(lambda: rig.app._running.run.controllers[0].informer.is_ahead(key))
        assert await far() == ["w"]
    await eventually(gone(kube, Widget, "w"))
    assert await far() == ["w"]


async def test_when_only_a_standby_was_watching(start, rig, kube, far):
    elected = {"leader_elect": True, "leader_election_id": "lock", "retry_period": 0.1}
    running = await start(elected)
    await rig.create(widget())
    await running.stop()
    lease = await kube.get(caulk.Kind("coordination.k8s.io/v1", "Lease"), "lock")
    await kube.patch(lease, {"spec": {"holderIdentity": "dead", "leaseDurationSeconds": 1000}})
    await running.start()
    await orphan(kube)
    await eventually(recorded(kube))
    await running.stop()
    await kube.delete(lease)
    await running.start()
    await eventually(gone(kube, Widget, "w"))
    assert await far() == ["w"]


async def test_the_record_is_retried_until_it_is_saved(start, rig, kube, proxy, monkeypatch):
    monkeypatch.setattr("caulk.runtime.state.deletions.RETRY", 0.05)
    await start()
    await rig.create(widget(text="slow"))
    with proxy.reject(500, times=None, where=lambda r: ORPHANING.encode() in r.body) as refused:
        await orphan(kube)
        await refused.hit(3)
    await eventually(recorded(kube))


async def test_unwatched_the_user_can_write_the_record(start, rig, kube, far):
    running = await start()
    w = await rig.create(widget())
    await running.stop()
    await orphan(kube)
    await kube.patch(w, {"metadata": {"annotations": {ORPHANING: w.metadata.uid}}})
    await running.start()
    await eventually(gone(kube, Widget, "w"))
    assert await far() == ["w"]


async def test_unwatched_the_near_children_tell(start, rig, kube, far):
    running = await start()
    await rig.create(widget(parts=["near"]))
    await running.stop()
    await orphan(kube)
    await running.start()
    await running.quiet()
    assert (await rig.get(), await far()) == (None, ["w"])
    assert await events(kube, "ChildrenKept")


@pytest.mark.parametrize("parts", [[], ["near"]], ids=["alone", "with a near child"])
async def test_an_unwatched_deletion_that_shows_nothing_cascades_and_says_so(
    start, rig, kube, far, parts
):
    running = await start()
    w = await rig.create(widget(parts=parts))
    await running.stop()
    await kube.delete(w)
    await running.start()
    await running.quiet()
    assert (await rig.get(), await far()) == (None, [])
    [message] = await events(kube, "CascadeAssumed")
    assert "--cascade=orphan" in message


async def test_neither_a_copied_record_nor_an_unused_finalizer_orphans(start, rig, kube, far):
    await start()
    w = await rig.create(widget())
    metadata = {
        "annotations": {ORPHANING: "another"},
        "finalizers": [*w.metadata.finalizers, "orphan"],
    }
    await kube.patch(w, {"metadata": metadata})
    await rig.running.quiet()
    await kube.delete(w, propagation="Background")
    await rig.running.quiet()
    assert (await rig.get(), await far(), await events(kube, "CascadeAssumed")) == (None, [], [])
    assert not rig.app._running.run.controllers[0].deletions._known


async def test_orphaned_children_are_marked_as_retained(start, rig, kube, elsewhere):
    await start()
    await rig.create(widget())
    await orphan(kube)
    await eventually(gone(kube, Widget, "w"))
    child = await kube.get(ConfigMap, "w", namespace=elsewhere)
    assert '"tie":"retained"' in child["metadata"]["annotations"]["caulk.dev/child"]


@pytest.mark.parametrize("watching", [True, False], ids=["watched", "unwatched"])
async def test_finalize_leaves_an_orphaned_child_as_it_is(rig, kube, watching):
    returned = []

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name(), data={"replicas": "3"}))

    async def finalize(w, ctx):
        child = await ctx.apply(ConfigMap(ctx.name(), data={"replicas": "0"}))
        returned.append(child["data"])
        if len(returned) < 2:
            raise caulk.Wait("for another pass", after=0.01)

    running = await rig.start(reconcile, finalize=finalize, owns=[ConfigMap])
    await rig.create(widget())
    if not watching:
        await running.stop()
    await orphan(kube)
    if not watching:
        await running.start()
    await eventually(gone(kube, Widget, "w"))
    await running.quiet()
    [child] = await kube.list(ConfigMap)
    assert [*returned, child["data"]] == [{"replicas": "3"}] * 3
    assert "ownerReferences" not in child["metadata"]
    said = await kube.list(Event, fields={"reason": "OrphansUntouched"})
    assert [each["count"] for each in said] == [1]
