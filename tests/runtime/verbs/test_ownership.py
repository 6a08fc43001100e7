"""caulk never deletes or overwrites what is not its own."""

import asyncio

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import (
    ConfigMap,
    Deployment,
    Secret,
    Service,
    Widget,
    delete_orphaning,
    gone,
    names,
    widget,
    writes,
)

PriorityClass = caulk.Kind("scheduling.k8s.io/v1", "PriorityClass")


def parts(**options):
    async def reconcile(w, ctx):
        for name in w.spec.parts:
            await ctx.apply(ConfigMap(name, data={"of": w.metadata.name}), **options)
        await ctx.prune(ConfigMap)

    return reconcile


def orphan(kube, child):
    return kube.patch(child, {"metadata": {"ownerReferences": None}})


TEMPLATE = {
    "metadata": {"labels": {"a": "b"}},
    "spec": {"containers": [{"name": "a", "image": "a"}]},
}


@pytest.mark.parametrize(
    "obj",
    [
        ConfigMap("a"),
        Secret("a"),
        Service("a", spec={"ports": [{"port": 80}]}),
        caulk.Kind("v1", "Pod")("a", spec=TEMPLATE["spec"]),
        caulk.Kind("v1", "ServiceAccount")("a"),
        Deployment("a", spec={"selector": {"matchLabels": {"a": "b"}}, "template": TEMPLATE}),
        caulk.Kind("rbac.authorization.k8s.io/v1", "Role")("a"),
        caulk.Kind("coordination.k8s.io/v1", "Lease")("a"),
        caulk.Kind("tests.caulk.dev/v1", "Widget")("a"),
    ],
    ids=lambda obj: obj["kind"],
)
async def test_the_server_takes_version_1_as_create_only(rig, kube, obj):
    """Undocumented, and what keeps an apply from taking over a namesake."""
    if obj["kind"] == "Widget":
        await rig.start(parts(), owns=[ConfigMap])
    guarded = {**obj, "metadata": {"name": "a", "resourceVersion": "1"}}
    assert (await kube.apply(guarded))["metadata"]["uid"]
    with pytest.raises(caulk.Conflict):
        await kube.apply(guarded)


async def test_a_users_namesake_is_left_alone(rig, kube):
    theirs = await kube.create(ConfigMap("a", data={"precious": "yes"}))
    await rig.start(parts(), owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget(parts=["a"]))
    ready = await rig.ready()
    assert (ready.status, ready.reason) == ("False", "NotOurs")
    assert "adopt=True" in ready.message
    assert await kube.get(ConfigMap, "a") == theirs


async def test_a_namesake_that_appears_during_the_apply_is_left_alone(rig, kube, proxy):
    await rig.start(parts(), owns=[ConfigMap], backoff=NO_RETRY)
    with proxy.hold(verb="apply") as held:
        await kube.create(widget(parts=["a"]))
        await held.hit()
        theirs = await kube.create(ConfigMap("a", data={"precious": "yes"}))
    await rig.running.quiet()
    assert await kube.get(ConfigMap, "a") == theirs


async def test_adopting_takes_a_namesake_and_keeps_its_other_fields(rig, kube):
    await kube.create(ConfigMap("a", data={"precious": "yes"}))
    await rig.start(parts(adopt=True), owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    child = await kube.get(ConfigMap, "a")
    assert child["data"] == {"precious": "yes", "of": "w"}
    assert child["metadata"]["ownerReferences"][0]["uid"] == w.metadata.uid


@pytest.mark.parametrize(
    "options",
    [{}, {"adopt": True}, {"adopt": True, "retain": True}, {"adopt": True, "controlling": False}],
    ids=str,
)
async def test_a_second_owner_cannot_steal_a_child(rig, kube, options):
    await rig.start(parts(**options), owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget("first", parts=["a"]))
    child = await kube.get(ConfigMap, "a")
    await rig.create(widget("second", parts=["a"]))
    assert await kube.get(ConfigMap, "a") == child
    message = (await rig.ready("second")).message
    assert "belongs to" in message
    assert "first" in message


async def test_a_child_orphaned_behind_the_caches_back_is_not_attached_again(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("a", data={"text": w.spec.text}))

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    w = await rig.create(widget(text="1"))
    with proxy.delay_watches(resource="configmaps"):
        free = await orphan(kube, await kube.get(ConfigMap, "a"))
        await kube.patch(w, {"spec": {"text": "2"}})

        async def refused():
            return (await rig.ready()).reason == "NotOurs"

        await eventually(refused)
    assert await kube.get(ConfigMap, "a") == free


async def test_a_child_replaced_behind_the_caches_back_is_not_overwritten(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("a", data={"text": w.spec.text}))

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    w = await rig.create(widget(text="1"))
    with proxy.delay_watches(resource="configmaps"):
        await kube.delete(ConfigMap("a"))
        theirs = await kube.create(ConfigMap("a", data={"precious": "yes"}))
        await kube.patch(w, {"spec": {"text": "2"}})

        async def refused():
            return (await rig.ready()).reason == "NotOurs"

        await eventually(refused)
    assert await kube.get(ConfigMap, "a") == theirs


async def test_children_of_an_owner_deleted_as_orphan_are_not_adopted_back(rig, kube, proxy):
    await rig.start(parts(adopt=True), owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    with proxy.delay_watches(resource="widgets"):
        await delete_orphaning(kube, w)
        await eventually(gone(kube, Widget, "w"))
        await proxy.until(
            lambda: any(r.verb == "get" and r.resource == "widgets" for r in proxy.requests)
        )
    await rig.running.quiet()
    assert "ownerReferences" not in (await kube.get(ConfigMap, "a"))["metadata"]


@pytest.mark.parametrize("watches", [[], [ConfigMap]], ids=["alone", "watched"])
async def test_prune_deletes_only_this_owners_unapplied_children(rig, kube, elsewhere, watches):
    settings = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(parts(), owns=[ConfigMap], watches=watches, settings=settings)
    await rig.create(widget("w", parts=["keep", "drop", "orphaned"]))
    await rig.create(widget("other", parts=["others"]))
    metadata = (await kube.get(ConfigMap, "drop"))["metadata"]
    marks = {"labels": metadata["labels"], "annotations": metadata["annotations"]}
    await kube.create(
        ConfigMap("copy", metadata={**marks, "ownerReferences": metadata["ownerReferences"]})
    )
    await kube.create(ConfigMap("drop", namespace=elsewhere, metadata=marks))
    await kube.create(ConfigMap("labelled", labels=metadata["labels"]))
    await rig.running.stop()
    await orphan(kube, await kube.get(ConfigMap, "orphaned"))
    await kube.patch(await rig.get(), {"spec": {"parts": ["keep"]}})
    await rig.running.start()
    await rig.running.quiet()

    assert names(await kube.list(ConfigMap)) == ["copy", "keep", "labelled", "orphaned", "others"]
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["drop"]


async def test_prune_spares_another_controllers_children_of_the_same_owner(rig, kube):
    @rig.app.controller(Widget, name="second", owns=[ConfigMap]).reconcile
    async def second(w, ctx):
        await ctx.apply(ConfigMap("seconds"))
        await ctx.prune(ConfigMap)

    await rig.start(parts(), owns=[ConfigMap])
    await rig.create(widget(parts=["a"]))
    before = await kube.list(ConfigMap)
    await rig.change(size=2)
    assert names(before) == ["a", "seconds"]
    assert await kube.list(ConfigMap) == before


@pytest.mark.parametrize("how", ["orphaned", "replaced"])
async def test_prune_spares_a_child_that_stops_being_ours_during_the_delete(rig, kube, proxy, how):
    await rig.start(parts(), owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    with proxy.hold(verb="delete") as held:
        await kube.patch(w, {"spec": {"parts": []}})
        await held.hit()
        if how == "orphaned":
            theirs = await orphan(kube, await kube.get(ConfigMap, "a"))
        else:
            await kube.delete(ConfigMap("a"))
            theirs = await kube.create(ConfigMap("a"))
    await rig.running.quiet()
    assert await kube.get(ConfigMap, "a") == theirs


async def test_prune_still_deletes_a_child_that_merely_changed_during_the_delete(rig, kube, proxy):
    await rig.start(parts(), owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    with proxy.hold(verb="delete") as held:
        await kube.patch(w, {"spec": {"parts": []}})
        await held.hit()
        await kube.patch(ConfigMap("a"), {"data": {"x": "y"}})
    await rig.running.quiet()
    assert await kube.list(ConfigMap) == []


async def test_prune_deletes_nothing_after_a_failed_apply_even_a_caught_one(rig, kube, proxy):
    async def reconcile(w, ctx):
        for name in w.spec.parts:
            try:
                await ctx.apply(ConfigMap(name))
            except caulk.ApiError:
                w.status.seen = "caught"
        await ctx.prune(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget(parts=["old"]))
    assert (await rig.change(parts=["Not A Name"])).status.seen == "caught"
    assert names(await kube.list(ConfigMap)) == ["old"]


async def test_prune_deletes_nothing_on_a_stale_view_of_the_owner(rig, kube, proxy):
    proceed = asyncio.Event()

    async def reconcile(w, ctx):
        if not w.spec.parts:
            await proceed.wait()
        await parts()(w, ctx)

    await rig.start(reconcile, owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    child = await kube.get(ConfigMap, "a")
    await kube.patch(w, {"spec": {"parts": []}})
    await eventually(lambda: len(rig.passes) == 2)
    with proxy.delay_watches(resource="widgets"):
        await kube.patch(w, {"spec": {"parts": ["a"]}})
        proceed.set()
        await eventually(lambda: len(rig.passes) == 3)
    await rig.running.quiet()
    assert await kube.get(ConfigMap, "a") == child


async def test_prune_knows_a_child_that_was_applied_at_another_version(rig, kube):
    v1, v2 = (caulk.Kind(f"autoscaling/{v}", "HorizontalPodAutoscaler") for v in ("v1", "v2"))

    async def reconcile(w, ctx):
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "d"}
        await ctx.apply(v2("a", spec={"maxReplicas": 2, "scaleTargetRef": target}))
        w.status.count = len(await ctx.children(v1))
        await ctx.prune(v1)

    await rig.start(reconcile, owns=[v1, v2])
    await rig.create(widget())
    before = await kube.get(v2, "a")
    assert (await rig.change(size=2)).status.count == 1
    assert await kube.get(v2, "a") == before


async def test_an_early_return_deletes_nothing(rig, kube):
    async def reconcile(w, ctx):
        if w.spec.text != "paused":
            await parts()(w, ctx)

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget(parts=["a"]))
    await rig.change(text="paused")
    assert names(await kube.list(ConfigMap)) == ["a"]
    await rig.change(text="")


async def test_a_retained_child_outlives_prune_and_its_owner_and_can_be_adopted(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("canary"))
        if w.spec.parts:
            await ctx.apply(ConfigMap("data"), retain=True, adopt=w.spec.text == "adopt")
        await ctx.prune(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget(parts=["data"]))
    await kube.delete(await rig.change(parts=[]))
    await eventually(gone(kube, ConfigMap, "canary"))
    assert names(await kube.list(ConfigMap)) == ["data"]

    await rig.create(widget(parts=["data"]))
    assert (await rig.ready()).reason == "NotOurs"
    await rig.change(text="adopt")
    assert (await rig.ready()).status == "True"


async def test_another_controller_can_take_control_of_a_child_that_we_do_not_control(
    rig, kube, proxy
):
    await rig.start(parts(controlling=False), owns=[ConfigMap])
    w = await rig.create(widget(parts=["a"]))
    boss = await kube.create(Secret("boss"))
    reference = {"apiVersion": "v1", "kind": "Secret", "name": "boss", "controller": True}
    await kube.apply(
        ConfigMap(
            "a", metadata={"ownerReferences": [{**reference, "uid": boss["metadata"]["uid"]}]}
        )
    )
    await rig.running.quiet()
    references = (await kube.get(ConfigMap, "a"))["metadata"]["ownerReferences"]
    assert {each["uid"] for each in references} == {w.metadata.uid, boss["metadata"]["uid"]}
    assert (await rig.ready()).status == "True"


class TestChildrenOutOfGarbageCollectionsReach:
    @pytest.fixture
    async def start(self, rig, kube, elsewhere):
        async def reconcile(w, ctx):
            await ctx.apply(ConfigMap("far", namespace=elsewhere))
            await ctx.apply(ConfigMap("kept", namespace=elsewhere), retain=True)
            await ctx.apply(PriorityClass(elsewhere, value=1))

        def start(owns=(ConfigMap, PriorityClass)):
            return rig.start(reconcile, owns=owns, settings={"namespaces": []})

        yield start
        await kube.delete(PriorityClass(elsewhere))

    async def left(self, kube, elsewhere):
        wide = await kube.get(PriorityClass, elsewhere)
        return names(await kube.list(ConfigMap, namespace=elsewhere)) + ["wide"] * bool(wide)

    async def test_a_finalizer_is_saved_first_and_they_go_with_their_owner(
        self, start, rig, kube, proxy, elsewhere
    ):
        await start()
        w = await rig.create(widget())
        assert w.metadata.finalizers == ["widgets.caulk.dev/widget.children"]
        assert writes(proxy)[:2] == ["patch widgets/w", "apply configmaps/far"]
        assert (
            "ownerReferences"
            not in (await kube.get(ConfigMap, "far", namespace=elsewhere))["metadata"]
        )
        await kube.delete(w)
        await eventually(gone(kube, Widget, "w"))
        assert await self.left(kube, elsewhere) == ["kept"]

    async def test_none_is_made_if_the_finalizer_cannot_be_saved(
        self, start, rig, kube, proxy, elsewhere
    ):
        await start()
        refused = proxy.reject(verb="patch", resource="widgets", subresource="", times=None)
        await kube.create(widget())
        await refused.hit(3)
        assert await self.left(kube, elsewhere) == []

    @pytest.mark.parametrize(
        "owns", [(ConfigMap, PriorityClass), (caulk.Kind("*", "*"),)], ids=["named", "wildcard"]
    )
    async def test_they_go_though_the_owner_was_deleted_during_an_outage(
        self, start, rig, kube, elsewhere, owns
    ):
        running = await start(owns)
        w = await rig.create(widget())
        await running.stop()
        await kube.delete(w)
        await running.start()
        await eventually(gone(kube, Widget, "w"))
        assert await self.left(kube, elsewhere) == ["kept"]

    async def test_the_owner_stays_while_they_cannot_be_deleted(
        self, start, rig, kube, proxy, elsewhere
    ):
        await start()
        w = await rig.create(widget())
        with proxy.reject(verb="delete", times=None) as refused:
            await kube.delete(w)
            await refused.hit(3)
            assert (await rig.ready()).status == "False"
        await eventually(gone(kube, Widget, "w"))
        assert await self.left(kube, elsewhere) == ["kept"]

    async def test_they_stay_when_the_owner_is_deleted_as_orphan(self, start, rig, kube, elsewhere):
        await start()
        await delete_orphaning(kube, await rig.create(widget()))
        await eventually(gone(kube, Widget, "w"))
        assert await self.left(kube, elsewhere) == ["far", "kept", "wide"]

    async def test_a_copy_of_ones_marks_is_not_swept(self, start, rig, kube, elsewhere):
        await start()
        w = await rig.create(widget())
        metadata = (await kube.get(ConfigMap, "far", namespace=elsewhere))["metadata"]
        marks = {"labels": metadata["labels"], "annotations": metadata["annotations"]}
        await kube.create(ConfigMap("copy", namespace=elsewhere, metadata=marks))
        await kube.delete(w)
        await eventually(gone(kube, Widget, "w"))
        assert await self.left(kube, elsewhere) == ["copy", "kept"]


async def test_a_cluster_scoped_owner_has_ordinary_children_in_any_namespace(rig, kube):
    class Region(caulk.Resource, api="tests.caulk.dev/v1", define=True, scope="Cluster"):
        pass

    async def reconcile(region, ctx):
        await ctx.apply(ConfigMap("a", namespace=kube.namespace))
        ctx.event("Made", "a ConfigMap")

    await rig.start(reconcile, kind=Region, owns=[ConfigMap])
    region = await rig.create(Region(metadata=caulk.ObjectMeta(name=kube.namespace)))
    assert names(await kube.list(ConfigMap)) == ["a"]
    assert (await kube.get(Region, kube.namespace)).metadata.finalizers == []
    events = caulk.Kind("v1", "Event")
    assert await kube.list(
        events, namespace="default", fields={"involvedObject.name": kube.namespace}
    )
    await kube.delete(region)
    await eventually(gone(kube, ConfigMap, "a"))


async def test_a_renamed_controller_must_adopt_and_deletes_nothing_meanwhile(rig, operate, kube):
    await rig.start(parts(), owns=[ConfigMap])
    await rig.create(widget(parts=["a", "b"]))
    await rig.running.stop()
    await kube.patch(await rig.get(), {"spec": {"parts": ["a"]}})

    for adopt, reason in ((False, "NotOurs"), (True, "Reconciled")):
        app = caulk.Operator("widgets")
        controller = app.controller(Widget, name="renamed", owns=[ConfigMap], backoff=NO_RETRY)
        controller.reconcile(parts(adopt=adopt))
        running = await operate(app)
        await running.quiet()
        await running.stop()
        assert (await rig.ready()).reason == reason
        assert names(await kube.list(ConfigMap)) == ["a", "b"]


async def test_another_controllers_retained_child_cannot_be_adopted(rig, kube):
    @rig.app.controller(Widget, name="keeper", labels={"keeper": "y"}, owns=[ConfigMap]).reconcile
    async def keeper(w, ctx):
        await ctx.apply(ConfigMap("a", data={"precious": "yes"}), retain=True)

    await rig.start(parts(adopt=True), owns=[ConfigMap], labels="!keeper", backoff=NO_RETRY)
    await rig.create(widget("first", labels={"keeper": "y"}))
    kept = await kube.get(ConfigMap, "a")
    await rig.create(widget("second", parts=["a"]))
    assert rig.passes == ["second"]
    assert await kube.get(ConfigMap, "a") == kept


@pytest.mark.parametrize("retain", [True, False])
async def test_a_recreated_owner_can_take_back_what_was_created_once(rig, kube, retain):
    async def reconcile(w, ctx):
        child = ConfigMap("password", data={"p": w.spec.text})
        made = await ctx.create(child, adopt=True, retain=retain or w.spec.text == "first")
        w.status.seen, w.status.count = made["data"]["p"], len(await ctx.children(ConfigMap))

    await rig.start(reconcile, owns=[ConfigMap])
    await kube.delete(await rig.create(widget(text="first")))
    second = await rig.create(widget(text="second"))
    assert (second.status.seen, second.status.count) == ("first", 1)
    assert ("ownerReferences" in (await kube.get(ConfigMap, "password"))["metadata"]) != retain


async def test_prune_deletes_nothing_after_a_listing_skipped_a_misfit(rig, kube):
    class Input(caulk.Resource, api="v1", kind="ConfigMap"):
        data: dict[str, str]

    async def reconcile(w, ctx):
        for each in await ctx.list(Input):
            await ctx.create(Secret(each.metadata.name))
        await ctx.prune(Secret)

    await kube.create(ConfigMap("a", data={"a": "b"}))
    await rig.start(reconcile, owns=[Secret], watches=[Input])
    await rig.create(widget())
    await kube.patch(ConfigMap("a"), {"data": None})
    await rig.running.quiet()
    await rig.wake()
    assert (len(rig.passes), names(await kube.list(Secret))) == (3, ["a"])


@pytest.mark.parametrize("pruning", [True, False])
async def test_a_forgotten_await_fails_the_pass_and_prunes_nothing(rig, kube, pruning):
    async def reconcile(w, ctx):
        applying = ctx.apply(ConfigMap("a"))
        if w.spec.size == 1:
            await applying
        else:
            applying.close()
        if pruning:
            await ctx.prune(ConfigMap)

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    await rig.change(size=2)
    assert "await" in (await rig.ready()).message
    assert names(await kube.list(ConfigMap)) == ["a"]


async def test_pruning_first_fails_on_the_very_first_pass(rig, kube):
    async def reconcile(w, ctx):
        await ctx.prune(ConfigMap)
        await ctx.create(ConfigMap("a"))

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert "call it last" in (await rig.ready()).message
    assert await kube.list(ConfigMap) == []


async def test_a_far_child_that_finalize_makes_is_swept_too(rig, kube, elsewhere):
    async def finalize(w, ctx):
        if await ctx.get(ConfigMap, "done") is None:
            await ctx.create(ConfigMap("backup", namespace=elsewhere))
            raise caulk.Wait("for the backup", after=1000)

    both = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(parts(), finalize=finalize, owns=[ConfigMap], reads=[ConfigMap], settings=both)
    await kube.delete(await rig.create(widget()))
    await rig.running.quiet()
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["backup"]
    await rig.create(ConfigMap("done"))
    assert (await rig.get(), await kube.list(ConfigMap, namespace=elsewhere)) == (None, [])


async def test_dropping_a_kind_from_owns_strands_its_children_unharmed(rig, operate, kube):
    await rig.start(parts(), owns=[ConfigMap])
    await rig.create(widget(parts=["a"]))
    await rig.running.stop()
    child = await kube.get(ConfigMap, "a")

    app = caulk.Operator("widgets")

    @app.controller(Widget, owns=[Secret]).reconcile
    async def reconcile(w, ctx):
        w.status.seen = "by the new version"
        await ctx.prune(Secret)

    await (await operate(app)).quiet()
    assert ((await rig.get()).status.seen, await kube.get(ConfigMap, "a")) == (
        "by the new version",
        child,
    )


@pytest.mark.parametrize("how", ["deleted", "released", "its owner deleted"])
async def test_the_end_of_a_namesakes_claim_is_noticed_at_once(rig, kube, how):
    await rig.start(parts(adopt=True, retain=True), owns=[ConfigMap], backoff=NO_RETRY)
    idle = rig.app.statistics().watches
    if how == "its owner deleted":
        rival = await rig.create(widget("rival", parts=["a"]))
    else:
        boss = (await kube.create(Secret("boss")))["metadata"]["uid"]
        reference = {"apiVersion": "v1", "kind": "Secret", "name": "boss", "controller": True}
        rival = ConfigMap("a", metadata={"ownerReferences": [reference | {"uid": boss}]})
        rival = await kube.create(rival)
    await rig.create(widget(parts=["a"]))
    assert (await rig.ready()).reason == "NotOurs"
    await (orphan(kube, rival) if how == "released" else kube.delete(rival))
    await rig.running.quiet()
    assert (await rig.ready()).status == "True"
    assert rig.app.statistics().watches == idle
