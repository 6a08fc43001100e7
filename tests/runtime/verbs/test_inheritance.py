"""An owner that is restored from a backup takes its children back under their names."""

import itertools

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import (
    ConfigMap,
    Secret,
    Widget,
    events,
    gone,
    names,
    strip_finalizers,
    widget,
    writes,
)

WIDGET = caulk.Kind("tests.caulk.dev/v1", "Widget")


@pytest.fixture
def start(rig, kube, elsewhere):
    passwords = itertools.count()

    def start(*, adopt=True, retain=False):
        async def reconcile(w, ctx):
            secret = Secret(ctx.name("password"), stringData={"p": f"password-{next(passwords)}"})
            await ctx.create(secret, adopt=adopt, retain=retain)
            data = {"secret": ctx.name("password"), "selector": ctx.name("pods")}
            await ctx.apply(ConfigMap(f"{ctx.name()}-config", data=data), adopt=adopt)
            for part in w.spec.parts:
                await ctx.apply(ConfigMap(ctx.name(part), namespace=elsewhere), adopt=adopt)
            await ctx.prune(ConfigMap, Secret)

        both = {"namespaces": [kube.namespace, elsewhere]}
        return rig.start(reconcile, owns=[ConfigMap, Secret], settings=both, backoff=NO_RETRY)

    return start


@pytest.fixture
def children(kube, elsewhere):
    async def children():
        places = (Secret, kube.namespace), (ConfigMap, kube.namespace), (ConfigMap, elsewhere)
        return [each for kind, where in places for each in await kube.list(kind, namespace=where)]

    return children


def contents(objects):
    return {each["metadata"]["name"]: each.get("data") for each in objects}


def restored(obj):
    kept = ("name", "namespace", "labels", "annotations", "finalizers")
    metadata = {key: value for key, value in obj["metadata"].items() if key in kept}
    return {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}


async def lose_everything(rig, kube, children):
    """Stops the operator, and returns a backup: the children, and then their owner."""
    await rig.running.stop()
    backup = [*await children(), await kube.get(WIDGET, "w")]
    await strip_finalizers(kube, backup[-1])
    for each in backup:
        await kube.delete(each)
    return [restored(each) for each in backup]


async def test_restored_children_are_taken_back_time_after_time(start, rig, kube, children, proxy):
    await start()
    await rig.create(widget(parts=["far"]))
    before = contents(await children())
    for _ in range(2):
        for each in await lose_everything(rig, kube, children):
            await kube.create(each)
        await rig.running.start()
        await rig.running.quiet()
        assert (await rig.ready()).status == "True"
        assert contents(await children()) == before
    assert len(await events(kube, "NamesInherited")) == 2

    settled = await children()
    await rig.running.stop()
    await rig.running.start()
    await rig.running.quiet()
    assert await children() == settled
    proxy.clear()
    await rig.wake()
    assert writes(proxy) == []

    await kube.delete(await rig.get())

    async def none_left():
        return not await children()

    await eventually(none_left)


async def test_they_are_found_though_their_watch_is_behind(start, rig, kube, children, proxy):
    await start()
    await rig.create(widget())
    before = contents(await children())
    backup = await lose_everything(rig, kube, children)
    await rig.running.start()
    with proxy.delay_watches(resource="secrets"), proxy.delay_watches(resource="configmaps"):
        for each in backup:
            await kube.create(each)
        await eventually(rig.ready)
    await rig.running.quiet()
    assert contents(await children()) == before


async def test_a_large_kind_is_searched_in_the_cache(
    start, rig, kube, children, proxy, monkeypatch
):
    monkeypatch.setattr("caulk.runtime.verbs.relatives._ONE_PAGE", 0)
    await start()
    await rig.create(widget())
    before = contents(await children())
    *backup, owner = await lose_everything(rig, kube, children)
    for each in backup:
        await kube.create(each)
    await rig.running.start()
    proxy.clear()
    await rig.create(owner)
    assert contents(await children()) == before
    assert not [each for each in proxy.requests if each.verb == "list"]


@pytest.mark.parametrize("running", [True, False], ids=["running", "stopped"])
async def test_inherited_names_outlast_kubectl_replace(start, rig, kube, children, running):
    await start()
    await rig.create(widget(parts=["far"]))
    for each in await lose_everything(rig, kube, children):
        await kube.create(each)
    await rig.running.start()
    await rig.running.quiet()
    before = await children()
    if not running:
        await rig.running.stop()
    await kube.patch(await rig.get(), {"metadata": {"annotations": None, "finalizers": None}})
    if not running:
        await rig.running.start()
    await rig.running.quiet()
    assert await children() == before


@pytest.mark.parametrize("adopt", [True, False])
async def test_a_recreated_owner_takes_a_retained_child_only_if_it_adopts(start, rig, kube, adopt):
    await start(adopt=adopt, retain=True)
    first = await rig.create(widget())
    [config] = names(await kube.list(ConfigMap))
    await kube.delete(first)
    await eventually(gone(kube, ConfigMap, config))
    await rig.create(widget())
    assert (await rig.ready()).status == "True"
    assert len(await kube.list(Secret)) == (1 if adopt else 2)


async def test_names_that_are_in_use_stay_when_an_older_child_is_taken_back(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name("in-use")))
        if w.spec.parts:
            await ctx.create(Secret(ctx.name("password")), adopt=True, retain=True)
        await ctx.prune(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap, Secret])
    await kube.delete(await rig.create(widget(parts=["password"])))
    await eventually(gone(kube, Widget, "w"))
    second = await rig.create(widget())
    ours = {"labels": {"caulk.dev/owner-uid": second.metadata.uid}}
    in_use = await kube.list(ConfigMap, **ours)
    await rig.change(parts=["password"])
    assert await kube.list(ConfigMap, **ours) == in_use
    assert await kube.list(Secret, **ours) == await kube.list(Secret)
    assert len(await kube.list(Secret)) == 1


async def test_children_named_for_two_earlier_uids_are_all_taken_back(rig, kube, children):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name("own")), adopt=bool(w.spec.text))
        if w.spec.parts:
            await ctx.create(Secret(ctx.name("password")), adopt=True, retain=True)

    await rig.start(reconcile, owns=[ConfigMap, Secret])
    first = await rig.create(widget(parts=["password"]))
    [collected] = names(await kube.list(ConfigMap))
    await kube.delete(first)
    await eventually(gone(kube, ConfigMap, collected))
    await rig.create(widget())
    await rig.change(parts=["password"], text="adopt")
    before = names(await children())
    for each in await lose_everything(rig, kube, children):
        await kube.create(each)
    await rig.running.start()
    await rig.running.quiet()
    assert (len(before), names(await children())) == (2, before)


async def test_a_copy_of_the_owner_inherits_nothing(start, rig, kube, children):
    await start()
    await rig.create(widget())
    for each in await lose_everything(rig, kube, children):
        await kube.create(each)
    await rig.running.start()
    await rig.running.quiet()
    before = names(await children())
    *_, owner = await lose_everything(rig, kube, children)
    await rig.running.start()
    await rig.create(owner)
    assert set(names(await children())).isdisjoint(before)
