import pytest

import caulk
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Deployment, names, widget, writes


async def test_patch_edits_without_owning_and_is_silent_the_second_time(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.patch(await ctx.get(ConfigMap, "a"), {"data": {"new": "1", "old": None}})

    await kube.create(ConfigMap("a", data={"old": "1", "theirs": "1"}))
    await rig.start(reconcile, reads=[ConfigMap], edits=[ConfigMap])
    await rig.create(widget())
    assert rig.passes == ["w"]
    await rig.wake()
    after = await kube.get(ConfigMap, "a")
    assert after["data"] == {"new": "1", "theirs": "1"}
    assert after["metadata"].keys().isdisjoint({"labels", "ownerReferences"})
    assert writes(proxy).count("patch configmaps/a") == 1


async def test_patch_removes_a_field_that_the_view_lacks(rig, kube):
    class Bare(caulk.Resource, api="v1", kind="ConfigMap"):
        pass

    async def reconcile(w, ctx):
        await ctx.patch(await ctx.get(Bare, "a"), {"data": {"old": None}})

    await kube.create(ConfigMap("a", data={"old": "1", "theirs": "1"}))
    await rig.start(reconcile, edits=[Bare])
    await rig.create(widget())
    assert (await kube.get(ConfigMap, "a"))["data"] == {"theirs": "1"}


async def test_patch_and_delete_never_reach_a_later_namesake(rig, kube):
    first = await kube.create(ConfigMap("a"))
    await kube.delete(first)
    second = await kube.create(ConfigMap("a"))

    async def reconcile(w, ctx):
        await ctx.delete(first)
        await ctx.patch(first, {"data": {"a": "1"}})

    await rig.start(reconcile, edits=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert "has gone" in (await rig.ready()).message
    assert await kube.get(ConfigMap, "a") == second


@pytest.mark.parametrize(
    ("if_unchanged", "data"), [(True, {"x": "1"}), (False, {"x": "1", "a": "1"})]
)
async def test_a_change_during_a_patch(rig, kube, proxy, if_unchanged, data):
    read = await kube.create(ConfigMap("a"))

    async def reconcile(w, ctx):
        await ctx.patch(read, {"data": {"a": "1"}}, if_unchanged=if_unchanged)

    await rig.start(reconcile, edits=[ConfigMap], backoff=NO_RETRY)
    with proxy.hold(verb="patch", resource="configmaps") as held:
        await kube.create(widget())
        await held.hit()
        await kube.patch(read, {"data": {"x": "1"}})
    await rig.running.quiet()
    assert (await kube.get(ConfigMap, "a"))["data"] == data
    assert ("409 Conflict" in (await rig.ready()).message) == if_unchanged


@pytest.mark.parametrize("verb", ["patch", "delete"])
async def test_owning_a_kind_allows_no_edit_of_others_objects(rig, kube, verb):
    async def reconcile(w, ctx):
        for obj in (await ctx.apply(ConfigMap("ours")), await ctx.get(ConfigMap, "theirs")):
            await (ctx.delete(obj) if verb == "delete" else ctx.patch(obj, {"data": {"a": "1"}}))

    theirs = await kube.create(ConfigMap("theirs"))
    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert "add ConfigMap to edits=[...]" in (await rig.ready()).message
    assert await kube.get(ConfigMap, "theirs") == theirs
    ours = await kube.get(ConfigMap, "ours")
    assert ours is None if verb == "delete" else ours["data"] == {"a": "1"}


async def test_deleting_what_is_being_deleted_sends_nothing(rig, kube, proxy):
    async def reconcile(w, ctx):
        for each in await ctx.list(ConfigMap):
            await ctx.delete(each)

    await kube.create(ConfigMap("slow", metadata={"finalizers": ["example.com/hold"]}))
    await kube.create(ConfigMap("quick"))
    await rig.start(reconcile, watches=[ConfigMap], edits=[ConfigMap])
    await rig.create(widget())
    await rig.wake()
    assert names(await kube.list(ConfigMap)) == ["slow"]
    assert [each for each in writes(proxy) if "delete" in each] == [
        "delete configmaps/quick",
        "delete configmaps/slow",
    ]
    await kube.patch(ConfigMap("slow"), {"metadata": {"finalizers": None}})


async def test_a_pass_can_patch_its_own_object_and_go_on(rig, kube):
    async def reconcile(w, ctx):
        await ctx.patch(w, {"metadata": {"annotations": {"seen": "yes"}}})
        for name in w.spec.parts:
            await ctx.apply(ConfigMap(name))
        await ctx.prune(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    assert (w.metadata.annotations, rig.passes) == ({"seen": "yes"}, ["w"])
    await kube.patch(w, {"metadata": {"annotations": None}, "spec": {"parts": []}})
    await rig.running.quiet()
    assert (await kube.list(ConfigMap), rig.passes) == ([], ["w", "w"])


async def test_patching_its_own_spec_is_observed_by_one_more_pass(rig):
    async def reconcile(w, ctx):
        await ctx.patch(w, {"spec": {"text": "filled in"}})

    await rig.start(reconcile)
    w = await rig.create(widget())
    assert w.status.observed_generation == w.metadata.generation == 2


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda w, ctx: ctx.delete(w), "cannot delete Widget"),
        (lambda w, ctx: ctx.patch(ConfigMap("a"), {}), "add it to edits=[...]"),
        (lambda w, ctx: ctx.delete(Deployment("a")), "get it first"),
        (lambda w, ctx: ctx.patch(Deployment("a"), {"status": {}}), "set obj.status"),
        (lambda w, ctx: ctx.patch(Deployment("a"), {"spec": {}}), "has gone"),
    ],
)
async def test_a_wrong_edit_says_what_to_change(rig, proxy, edit, complaint):
    await rig.start(edit, edits=[Deployment], backoff=NO_RETRY)
    await rig.create(widget())
    assert complaint in (await rig.ready()).message
    assert writes(proxy) == ["patch widgets/w/status"]


async def test_a_delete_if_unchanged_spares_what_has_changed(rig, kube):
    read = await kube.create(ConfigMap("a"))
    current = await kube.patch(read, {"data": {"new": "1"}})

    async def reconcile(obj, ctx):
        with pytest.raises(caulk.Conflict):
            await ctx.delete(read, if_unchanged=True)
        unread = ConfigMap("a", metadata={"uid": read["metadata"]["uid"]})
        with pytest.raises(caulk.UsageError, match="read from the server"):
            await ctx.delete(unread, if_unchanged=True)
        obj.status.seen = (await kube.get(ConfigMap, "a"))["data"]["new"]
        await ctx.delete(current, if_unchanged=True)

    await rig.start(reconcile, edits=[ConfigMap])
    await rig.create(widget())
    assert ((await rig.get()).status.seen, await kube.get(ConfigMap, "a")) == ("1", None)
