"""Unchanged intent sends nothing, and drift is repaired."""

import asyncio
import base64

import pytest
from lightkube.models.meta_v1 import ObjectMeta
from lightkube.resources import core_v1

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Deployment, Secret, Service, gone, names, widget, writes


async def page(w, ctx):
    await ctx.apply(ConfigMap("page", data={"text": w.spec.text}))


async def server(w, ctx):
    container = {
        "name": "a",
        "image": "a",
        "resources": {"limits": {"cpu": "1000m"}},
        "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}],
    }
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [container]}}
    await ctx.apply(
        Deployment("d", spec={"selector": {"matchLabels": {"a": "b"}}, "template": template})
    )


async def test_an_object_costs_two_writes_and_one_pass(rig, kube, proxy):
    await rig.start(page, owns=[ConfigMap])
    w = await rig.create(widget(text="hi"))

    child = await kube.get(ConfigMap, "page")
    assert child["data"] == {"text": "hi"}
    [reference] = child["metadata"]["ownerReferences"]
    assert (reference["uid"], reference["controller"]) == (w.metadata.uid, True)
    assert writes(proxy) == ["apply configmaps/page", "patch widgets/w/status"]
    assert rig.passes == ["w"]
    assert w.metadata.finalizers == []


async def test_a_pass_that_changes_nothing_sends_nothing(rig, proxy):
    await rig.start(server, owns=[Deployment])
    await rig.create(widget())
    proxy.clear()
    await rig.wake()
    assert rig.passes == ["w", "w"]
    assert list(proxy.requests) == []


async def test_what_others_add_to_a_child_is_neither_undone_nor_written_about(rig, kube, proxy):
    await rig.start(server, owns=[Deployment])
    await rig.create(widget())
    proxy.clear()
    theirs = {
        "metadata": {"labels": {"x": "y"}, "annotations": {"x": "y"}},
        "spec": {"replicas": 7},
    }
    await kube.patch(await kube.get(Deployment, "d"), theirs)
    await rig.running.quiet()
    assert len(rig.passes) == 2
    assert writes(proxy) == []


CONTAINER = "/spec/template/spec/containers/0"


@pytest.mark.parametrize(
    "drift",
    [
        {"op": "replace", "path": f"{CONTAINER}/image", "value": "evil"},
        {"op": "remove", "path": f"{CONTAINER}/resources"},
        {"op": "move", "from": f"{CONTAINER}/env/0", "path": f"{CONTAINER}/env/1"},
        {"op": "remove", "path": "/metadata/labels"},
    ],
    ids=["edit", "removal", "reordering", "unlabelling"],
)
@pytest.mark.parametrize("watches", [[], [Deployment]], ids=["alone", "watched"])
async def test_drift_is_repaired(rig, kube, drift, watches):
    await rig.start(server, owns=[Deployment], watches=watches)
    await rig.create(widget())
    before = await kube.get(Deployment, "d")
    await kube.patch(before, [drift])
    await rig.running.quiet()
    after = await kube.get(Deployment, "d")
    assert after["spec"] == before["spec"]
    assert after["metadata"]["labels"] == before["metadata"]["labels"]


@pytest.mark.parametrize(("labels", "times"), [(None, 1), ("caulk.dev/owner-uid", 2)])
async def test_a_kind_that_is_kept_whole_is_not_kept_again_for_its_owner(rig, proxy, labels, times):
    watcher = rig.app.controller(Secret, watches=[caulk.Watch(ConfigMap, labels=labels)])

    @watcher.reconcile
    async def nothing(secret, ctx):
        pass

    await rig.start(page, owns=[ConfigMap])
    await rig.create(widget())
    assert rig.app.statistics().cached["v1/ConfigMap"].objects == times
    assert sum(each.resource == "configmaps" for each in proxy.watches) == times


async def test_a_child_that_stops_being_one_is_forgotten(rig, kube):
    async def once(w, ctx):
        if len(rig.passes) == 1:
            await page(w, ctx)

    await rig.start(once, owns=[ConfigMap])
    await rig.create(widget())
    assert rig.app.statistics().controllers["widget"].children == 1
    await kube.patch(ConfigMap("page"), {"metadata": {"ownerReferences": None}})
    await rig.running.quiet()
    assert rig.app.statistics().controllers["widget"].children == 0


async def test_a_deleted_child_comes_back(rig, kube):
    await rig.start(page, owns=[ConfigMap])
    await rig.create(widget())
    await kube.delete(first := await kube.get(ConfigMap, "page"))
    await rig.running.quiet()
    assert (await kube.get(ConfigMap, "page"))["metadata"]["uid"] != first["metadata"]["uid"]


async def test_a_key_dropped_from_string_data_leaves_the_secret(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.apply(Secret("s", stringData=dict.fromkeys(w.spec.parts, "héllo")))

    await rig.start(reconcile, owns=[Secret])
    await rig.create(widget(parts=["a", "b"]))
    await rig.change(parts=["a"])
    assert (await kube.get(Secret, "s"))["data"] == {
        "a": base64.b64encode("héllo".encode()).decode()
    }


async def test_every_sort_of_kind_can_be_a_child_and_comes_back_as_it_went(rig, kube):
    class View(caulk.Resource, api="v1", kind="ConfigMap"):
        data: dict[str, str] = {}
        immutable: bool = False

    got = []

    async def reconcile(w, ctx):
        got.append(
            await ctx.apply(core_v1.ConfigMap(metadata=ObjectMeta(name="a"), data={"k": "a"}))
        )
        got.append(await ctx.apply(View(metadata=caulk.ObjectMeta(name="b"), data={"k": "b"})))
        got.append(await ctx.apply(ConfigMap("c", data={"k": "c"})))
        got.append([child.data["k"] for child in await ctx.children(View)])

    await rig.start(reconcile, owns=[core_v1.ConfigMap])
    await rig.create(widget())
    assert [type(each) for each in got[:3]] == [core_v1.ConfigMap, View, dict]
    assert got[3] == ["a", "b", "c"]
    assert "immutable" not in await kube.get(ConfigMap, "b")  # a default that nobody chose


async def test_create_makes_a_child_once_even_across_a_restart(rig, kube, proxy):
    seen = []

    async def reconcile(w, ctx):
        seen.append((await ctx.create(ConfigMap("once", data={"n": str(len(seen))})))["data"]["n"])
        await ctx.prune(ConfigMap)

    running = await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget())
    await running.stop()
    await running.start()
    await running.quiet()
    await kube.patch(await kube.get(ConfigMap, "once"), {"metadata": {"labels": None}})
    await running.quiet()
    assert seen == ["0", "0", "0"]
    assert (await kube.get(ConfigMap, "once"))["metadata"]["labels"][
        "caulk.dev/operator"
    ] == "widgets"


async def test_a_pass_sees_its_own_writes_though_the_watch_is_behind(rig, kube, proxy):
    async def reconcile(w, ctx):
        if not await ctx.children(ConfigMap):
            await ctx.apply(ConfigMap(f"made-{len(rig.passes)}", data={"a": "1"}))
        [child] = await ctx.children(ConfigMap)
        w.status.seen = (await ctx.get(ConfigMap, child["metadata"]["name"]))["data"]["a"]
        w.status.count += 1
        if w.status.count < 3:
            ctx.again(0)

    await rig.start(reconcile, owns=[ConfigMap])
    with proxy.delay_watches(resource="configmaps"):
        await kube.create(widget())
        await eventually(lambda: len(rig.passes) == 3)
    await rig.running.quiet()
    assert names(await kube.list(ConfigMap)) == ["made-1"]
    assert ((await rig.get()).status.seen, len(rig.passes)) == ("1", 3)


async def test_a_child_whose_reply_was_lost_is_made_once(rig, kube, proxy):
    await rig.start(page, owns=[ConfigMap])
    lost = proxy.lose_reply(verb="apply")
    await rig.create(widget(text="hi"))
    assert lost.hits == 1
    assert [each["data"] for each in await kube.list(ConfigMap)] == [{"text": "hi"}]
    assert (await rig.ready()).status == "True"


async def test_going_back_to_the_old_intent_after_a_failed_write_is_sent(rig, kube, proxy):
    """The failed write landed, and the cache has not heard."""

    async def impatient(w, ctx):
        async with asyncio.timeout(1 if w.spec.text == "new" else None):
            await page(w, ctx)

    async def says(text):
        return (await kube.get(ConfigMap, "page"))["data"] == {"text": text}

    await rig.start(impatient, owns=[ConfigMap], backoff=NO_RETRY)
    w = await rig.create(widget(text="old"))
    with proxy.delay_watches(resource="configmaps"):
        with proxy.hold(verb="apply", reply=True):
            await kube.patch(w, {"spec": {"text": "new"}})
            await eventually(lambda: says("new"))
            await proxy.until(lambda: writes(proxy).count("patch widgets/w/status") == 2)
        await kube.patch(w, {"spec": {"text": "old"}})
        await eventually(lambda: says("old"))


async def test_names_are_repeatable_and_valid_for_a_service(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(Service(ctx.name("Web_UI", 1), spec={"ports": [{"port": 80}]}))

    await rig.start(reconcile, owns=[Service])
    long = "9." + "x" * 200
    w = await rig.create(widget(long))
    await rig.wake(long)
    [first] = names(await kube.list(Service))
    await kube.delete(w)
    await eventually(gone(kube, Service, first))
    await rig.create(widget(long))
    assert names(await kube.list(Service)) not in ([], [first])


@pytest.mark.parametrize(
    ("child", "complaint"),
    [
        (ConfigMap("", metadata={"generateName": "a-"}), "use ctx.name"),
        (ConfigMap(""), "needs metadata.name"),
        (ConfigMap("a", metadata={"uid": "1"}), "was read from the server"),
        (Secret("a"), "add it to owns=[...]"),
        (ConfigMap("a", namespace="unwatched"), "add that to --namespace"),
        (ConfigMap("../a"), "cannot be the name"),
        ({"metadata": {"name": "a"}}, 'needs "apiVersion" and "kind"'),
        (ConfigMap("a", data={"a": object()}), "cannot be sent as JSON"),
    ],
)
async def test_a_wrong_child_is_refused_with_the_fix(rig, proxy, child, complaint):
    async def reconcile(w, ctx):
        await ctx.apply(child)

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert complaint in (await rig.ready()).message
    assert writes(proxy) == ["patch widgets/w/status"]


async def test_a_kind_under_a_wildcard_is_watched_only_while_in_use(rig, kube, proxy):
    running = await rig.start(page, owns=[caulk.Kind("*", "*")])
    idle = rig.app.statistics()
    w = await rig.create(widget(text="hi"))
    assert rig.app.statistics().watches == idle.watches + 1
    await kube.patch(await kube.get(ConfigMap, "page"), {"data": {"text": "drift"}})
    await running.quiet()
    assert (await kube.get(ConfigMap, "page"))["data"] == {"text": "hi"}

    await kube.delete(w)
    await running.quiet()
    assert rig.app.statistics().cached == idle.cached
    await proxy.until(lambda: [each.resource for each in proxy.watches] == ["widgets"])
