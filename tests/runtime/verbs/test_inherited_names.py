"""Which child gets which name when an owner has a past, and what is said about the others."""

import asyncio
import itertools
import json

import pytest

from caulk.runtime.guards import guards
from caulk.runtime.state.ownership import RESTORED
from caulk.runtime.verbs.owner import Owner
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.runtime.verbs.test_inheritance import WIDGET, contents, lose_everything, restored
from tests.support import (
    ConfigMap,
    Secret,
    Widget,
    condition,
    delete_orphaning,
    events,
    gone,
    names,
    widget,
)


@pytest.fixture
def password():
    numbers = itertools.count()
    return lambda name: Secret(name, stringData={"p": f"password-{next(numbers)}"})


@pytest.fixture
def start(rig, kube, elsewhere):
    settings = {"namespaces": [kube.namespace, elsewhere]}
    return lambda reconcile: rig.start(
        reconcile, owns=[ConfigMap, Secret], settings=settings, backoff=NO_RETRY
    )


@pytest.fixture
def children(kube):
    async def children(**where):
        return [each for kind in (Secret, ConfigMap) for each in await kube.list(kind, **where)]

    return children


def by_velero(obj, namespace, label=True):
    obj = restored(obj)
    labels = obj["metadata"].get("labels", {}) | ({RESTORED: "r"} if label else {})
    obj["metadata"] |= {"namespace": namespace, "labels": labels}
    return obj


async def recreate(rig, kube, propagation):
    if propagation == "Orphan":
        await delete_orphaning(kube, await rig.get())
    else:
        await kube.delete(await rig.get(), propagation=propagation)
    await eventually(gone(kube, Widget, "w"))
    await rig.running.quiet()
    await rig.create(widget())
    assert (await rig.ready()).status == "True"


async def said(kube, reason, **where):
    return " ".join(await eventually(lambda: events(kube, reason, **where)))


@pytest.fixture
def reported(rig, caplog, monkeypatch):
    """Waits until the orphans guard names that child, and leaves the operator stopped."""

    async def reported(name):
        def check():
            found = (r.getMessage() for r in caplog.records if getattr(r, "guard", "") == "orphans")
            return any(name in message for message in found)

        await rig.running.stop()
        monkeypatch.setattr(guards, "CHECK_INTERVAL", 0.05)
        await rig.running.start()
        await eventually(check)
        await rig.running.stop()
        assert await rig.running.leaks()

    return reported


class TestOnceTheOwnersAnnotationIsErased:
    @pytest.fixture
    async def before(self, start, rig, kube, children, password):
        """The children of an owner that has inherited, and was replaced during an outage."""

        async def reconcile(w, ctx):
            adopt = w.spec.text != "no longer adopts"
            if w.spec.parts:
                await ctx.apply(ConfigMap(ctx.name()), adopt=adopt)
            if w.spec.text != "only names it":
                await ctx.create(password(ctx.name()), adopt=adopt)
            data = {"selector": ctx.name("pods"), "secret": ctx.name()}
            await ctx.apply(ConfigMap(ctx.name("data"), data=data), adopt=adopt)
            await ctx.prune(ConfigMap, Secret)

        await start(reconcile)
        await rig.create(widget())
        for each in await lose_everything(rig, kube, children):
            await kube.create(each)
        await rig.running.start()
        await rig.running.quiet()
        await rig.running.stop()
        await kube.patch(await rig.get(), {"metadata": {"annotations": None}})
        return await children()

    @pytest.mark.parametrize("recalled", [True, False], ids=["at the start", "by the first child"])
    @pytest.mark.parametrize("spec", [{"parts": ["optional"]}, {"text": "no longer adopts"}])
    async def test_the_marks_give_the_names_back(
        self, before, rig, kube, children, spec, recalled, monkeypatch
    ):
        if not recalled:  # as when their kind or their cluster is not yet watched
            monkeypatch.setattr(Owner, "_recall_origins", lambda *_: None)
        await kube.patch(await rig.get(), {"spec": spec})
        await rig.running.start()
        await rig.running.quiet()
        after = await children()
        assert [each for each in after if each in before] == before
        assert len(after) == len(before) + len(spec.get("parts", ()))
        assert set(names(after)) == set(names(before))
        assert (await rig.ready()).status == "True"

    async def test_the_first_call_of_the_code_has_them(self, before, rig, kube):
        rig.passes.clear()
        await rig.running.start()
        await rig.running.quiet()
        assert rig.passes == ["w"]


async def test_prune_spares_a_child_whose_origin_is_unknown(
    start, rig, kube, children, password, monkeypatch
):
    async def reconcile(w, ctx):
        name = ctx.name()
        if not w.spec.text or await ctx.get(Secret, name, live=True):
            await ctx.create(password(name), adopt=True)
        await ctx.prune(Secret)

    await start(reconcile)
    await rig.create(widget())
    await recreate(rig, kube, "Orphan")
    await rig.running.stop()
    before = await children()
    await kube.patch(await rig.get(), {"metadata": {"annotations": None}, "spec": {"text": "a"}})
    monkeypatch.setattr(Owner, "_recall_origins", lambda *_: None)
    await rig.running.start()
    await rig.running.quiet()
    assert await children() == before
    assert names(before)[0] in await said(kube, "NotPruned")


@pytest.mark.parametrize("wanted", [True, False])
async def test_a_name_that_a_child_bears_outranks_the_annotation(
    start, rig, kube, children, password, wanted
):
    async def reconcile(w, ctx):
        name = ctx.name()
        if wanted or not w.metadata.annotations:
            await ctx.create(password(name))
        await ctx.prune(Secret)

    await start(reconcile)
    w = await rig.create(widget())
    before = await children()
    other = json.dumps({"uid": w.metadata.uid, "origins": {"*": "another"}})
    await kube.patch(w, {"metadata": {"annotations": {"widgets.caulk.dev/widget.names": other}}})
    await rig.running.quiet()
    assert await children() == before
    assert bool(await events(kube, "NotPruned")) != wanted


@pytest.mark.parametrize("together", [False, True], ids=["in turn", "together"])
async def test_a_name_is_found_in_another_kind(start, rig, kube, password, together):
    async def reconcile(w, ctx):
        config = ctx.apply(ConfigMap(ctx.name()), adopt=True)
        if together:
            secret = ctx.create(password(ctx.name()), adopt=True, retain=True)
            await asyncio.gather(config, secret, return_exceptions=True)
        else:
            await config
            await ctx.create(password(ctx.name()), adopt=True, retain=True)

    await start(reconcile)
    first = await rig.create(widget())
    before = contents(await kube.list(Secret))
    await kube.delete(first)
    await eventually(gone(kube, ConfigMap, *before))
    await rig.create(widget())
    assert contents(await kube.list(Secret)) == before
    assert names(await kube.list(ConfigMap)) == [*before]


@pytest.mark.parametrize("parts", [(), ("app",)], ids=["the same name", "another name"])
async def test_a_child_that_is_restored_after_its_owner_has_its_name_already(
    start, rig, kube, children, password, parts, proxy
):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name(*parts)), adopt=True)
        await ctx.create(password(ctx.name()), adopt=True, retain=True)

    await start(reconcile)
    await rig.create(widget())
    before = contents(await children())
    secret, _, owner = await lose_everything(rig, kube, children)
    await rig.running.start()
    with proxy.delay_watches(resource="secrets"):
        await kube.create(secret)
        await kube.create(owner)
        await eventually(rig.ready)
    await rig.running.quiet()
    assert contents(await children()) == before


async def test_a_retained_child_that_comes_too_late_is_reported(
    start, rig, kube, children, password, reported
):
    async def reconcile(w, ctx):
        await ctx.create(password(ctx.name()), adopt=True, retain=True)

    await start(reconcile)
    await rig.create(widget())
    secret, owner = await lose_everything(rig, kube, children)
    await rig.running.start()
    await rig.create(by_velero(owner, kube.namespace))
    await kube.create(by_velero(secret, kube.namespace))
    await reported(secret["metadata"]["name"])


async def test_a_predecessor_whose_name_is_decided_already_is_reported(start, rig, kube, password):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name()))
        await ctx.create(password(ctx.name()), adopt=True, retain=True)

    await start(reconcile)
    await rig.create(widget())
    [old] = await kube.list(Secret)
    await recreate(rig, kube, "Background")
    assert old in await kube.list(Secret)
    assert f"Secret {kube.namespace}/{old['metadata']['name']}" in await said(kube, "NotTakenBack")


@pytest.mark.parametrize("disowned", [False, True], ids=["orphaned", "stripped of its marks"])
async def test_a_child_that_does_not_adopt_gets_a_new_name(start, rig, kube, password, disowned):
    async def reconcile(w, ctx):
        await ctx.create(password(ctx.name("password")), adopt=True, retain=True)
        await ctx.apply(ConfigMap(ctx.name("config")))
        await ctx.prune(ConfigMap)

    await start(reconcile)
    await delete_orphaning(kube, await rig.create(widget()))
    await eventually(gone(kube, Widget, "w"))
    [old], secrets = await kube.list(ConfigMap), contents(await kube.list(Secret))
    if disowned:
        old = await kube.patch(old, {"metadata": {"labels": None, "annotations": None}})
    await rig.create(widget())
    assert (await rig.ready()).status == "True"
    both = await kube.list(ConfigMap)
    assert (len(both), old in both, contents(await kube.list(Secret))) == (2, True, secrets)

    await rig.running.stop()
    await kube.patch(await rig.get(), {"metadata": {"annotations": None}})
    await rig.running.start()
    await rig.running.quiet()
    assert await kube.list(ConfigMap) == both


class TestInAnotherNamespace:
    @pytest.fixture
    async def backup(self, start, rig, kube, children, password):
        async def reconcile(w, ctx):
            await ctx.create(password(ctx.name("password")), adopt=not w.spec.text, retain=True)
            await ctx.apply(ConfigMap(ctx.name("config")), adopt=not w.spec.text)
            ctx.condition("Named", True, message=ctx.name("database"))

        await start(reconcile)
        await rig.create(widget())
        return [*await children(), await kube.get(WIDGET, "w")]

    @pytest.mark.parametrize("lost", [True, False], ids=["the original has gone", "it has not"])
    async def test_restored_children_are_taken_back(
        self, backup, rig, kube, elsewhere, children, lost
    ):
        original = await rig.get()
        if lost:
            await kube.delete(original)
        for each in backup:
            await kube.create(by_velero(each, elsewhere, label=not lost))
        await rig.running.quiet()
        owner = await kube.get(Widget, "w", namespace=elsewhere)
        ours = {"caulk.dev/owner-uid": owner.metadata.uid}
        assert contents(await children(namespace=elsewhere)) == contents(backup[:-1])
        assert len(await children(namespace=elsewhere, labels=ours)) == 2
        assert (condition(owner, "Named").message == condition(original, "Named").message) == lost
        assert lost or await children() == backup[:-1]

    @pytest.mark.parametrize("why", ["adopt=True", "may be a copy", "has an owner reference"])
    async def test_others_are_left_alone_and_reported(
        self, backup, rig, kube, elsewhere, children, reported, why
    ):
        *copies, owner = [by_velero(e, elsewhere, label=why != "may be a copy") for e in backup]
        if why == "adopt=True":
            owner["spec"]["text"] = "does not adopt"
        if why == "has an owner reference":
            uid = (await kube.create(ConfigMap("copier", namespace=elsewhere)))["metadata"]["uid"]
            for each in copies:
                copier = {"apiVersion": "v1", "kind": "ConfigMap", "name": "copier", "uid": uid}
                each["metadata"]["ownerReferences"] = [copier]
        copies = [await kube.create(each) for each in copies]
        await rig.running.quiet()
        await kube.create(owner)
        await rig.running.quiet()
        after = await children(namespace=elsewhere)
        assert [each for each in after if each in copies] == copies
        assert why in await said(kube, "NotTakenBack", namespace=elsewhere)
        await reported(f"{elsewhere}/{copies[1]['metadata']['name']}")
