"""Taking over an earlier operator's children, and their fields."""

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import (
    ConfigMap,
    Deployment,
    Secret,
    Widget,
    delete_orphaning,
    events,
    gone,
    widget,
    writes,
)

pytestmark = pytest.mark.usefixtures("widgets")

THEIRS = "old.example.com/finalizer"


@pytest.fixture
async def client_named(control_plane, kube):
    def make(manager):
        path = control_plane.kubeconfig
        return caulk.Client(path, namespace=kube.namespace, field_manager=manager)

    return make


def is_theirs(found):
    return "old" in found["metadata"].get("labels", {})


@pytest.mark.parametrize(
    ("manager", "verb", "previous", "left"),
    [
        ("old", "create", ["old"], {"kept", "users"}),
        ("old", "apply", ["old"], {"kept", "users"}),
        ("widgets/widget", "create", [], {"kept", "users"}),
        ("old", "create", [], {"kept", "users", "dropped"}),
    ],
)
async def test_a_previous_managers_key_goes(rig, kube, client_named, manager, verb, previous, left):
    async with client_named(manager) as old:
        made = await getattr(old, verb)(Secret("s", data={"kept": "YQ==", "dropped": "YQ=="}))
    await kube.patch(made, {"data": {"users": "YQ=="}})

    async def reconcile(w, ctx):
        await ctx.apply(Secret("s", stringData={"kept": "a"}), adopt=True)

    await rig.start(reconcile, owns=[Secret], previous_managers=previous)
    await rig.create(widget())
    now = await kube.get(Secret, "s")
    assert ({*now["data"]}, now["metadata"]["uid"]) == (left, made["metadata"]["uid"])
    assert len(await events(kube, "FieldsTakenOver")) == ("dropped" not in left)
    assert await events(kube, "Adopted") == [f"Adopted Secret {kube.namespace}/s"]


async def test_a_child_that_was_adopted_earlier_is_taken_over_once(
    operate, kube, proxy, client_named
):
    template = {
        "metadata": {"labels": {"a": "b"}},
        "spec": {"containers": [{"name": "a", "image": "a"}]},
    }
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    async with client_named("old") as old:
        await old.create(Deployment("d", spec={**spec, "minReadySeconds": 5}))
        scale = f"/apis/apps/v1/namespaces/{kube.namespace}/deployments/d/scale"
        merge = "application/merge-patch+json"
        await old.request(
            "PATCH",
            scale,
            {"spec": {"replicas": 3}},
            query={"fieldManager": "old"},
            content_type=merge,
        )
    await kube.create(widget())

    async def reconcile(w, ctx):
        await ctx.apply(Deployment("d", spec=spec), adopt=True)

    for previous, seconds, patches in ([], 5, 0), (["old"], None, 1), (["old"], None, 1):
        app = caulk.Operator("widgets")
        app.controller(Widget, owns=[Deployment], previous_managers=previous).reconcile(reconcile)
        running = await operate(app, admin=True)
        await running.quiet()
        await running.stop()
        now = (await kube.get(Deployment, "d"))["spec"]
        assert (now.get("minReadySeconds"), now["replicas"]) == (seconds, 3)
        assert writes(proxy).count("patch deployments/d") == patches


async def test_fields_of_another_api_version_stay_and_are_reported(rig, kube, client_named):
    v1, v2 = (caulk.Kind(f"autoscaling/{v}", "HorizontalPodAutoscaler") for v in ("v1", "v2"))
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "d"}
    spec = {"scaleTargetRef": target, "maxReplicas": 5}
    async with client_named("newer") as newer, client_named("older") as older:
        await newer.create(v2("h", labels={"newer": ""}, spec=spec))
        await older.patch(v1("h"), {"metadata": {"labels": {"older": ""}}})

    async def reconcile(w, ctx):
        await ctx.apply(v2("h", spec=spec), adopt=True)

    await rig.start(reconcile, owns=[v2], previous_managers=["newer", "older"])
    await rig.create(widget())
    assert {"newer", "older"} & {*(await kube.get(v2, "h"))["metadata"]["labels"]} == {"older"}
    assert await events(kube, "FieldsNotTakenOver") == [
        f"older wrote fields of HorizontalPodAutoscaler {kube.namespace}/h as autoscaling/v1, "
        "which cannot be joined to those written as autoscaling/v2: they stay when you stop "
        "applying them"
    ]


async def test_create_and_the_passs_own_patches_keep_their_fields(rig, kube, client_named):
    async with client_named("old") as old:
        await old.create(Secret("s", data={"password": "YQ=="}))

    async def reconcile(w, ctx):
        await ctx.create(Secret("s"), adopt=True)
        child = await ctx.apply(ConfigMap("c", data={"size": str(w.spec.size)}))
        if w.spec.size == 1:
            await ctx.patch(child, {"data": {"patched": "yes"}})

    await rig.start(reconcile, owns=[Secret, ConfigMap], previous_managers=["old"])
    await rig.create(widget())
    await rig.change(size=2)
    assert (await kube.get(Secret, "s"))["data"] == {"password": "YQ=="}
    assert (await kube.get(ConfigMap, "c"))["data"] == {"size": "2", "patched": "yes"}


async def test_a_second_owners_reference_and_a_finalizer_stay(rig, kube, client_named):
    other = (await kube.create(ConfigMap("other")))["metadata"]
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "name": "other", "uid": other["uid"]}
    child = ConfigMap("c", data={"dropped": "1"})
    child["metadata"].update(ownerReferences=[reference], finalizers=[THEIRS])
    async with client_named("old") as old:
        await old.create(child)

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("c", data={"kept": "1"}), adopt=True)

    await rig.start(reconcile, owns=[ConfigMap], previous_managers=["old"])
    await rig.create(widget())
    now = await kube.get(ConfigMap, "c")
    assert (now["data"], now["metadata"]["finalizers"]) == ({"kept": "1"}, [THEIRS])
    assert {each["name"] for each in now["metadata"]["ownerReferences"]} == {"other", "w"}


@pytest.mark.parametrize("wrong", ["kopf", [""], [1]])
def test_previous_managers_must_be_a_list_of_names(wrong):
    with pytest.raises(caulk.UsageError, match="previous_managers="):
        caulk.Operator("a").controller(Widget, previous_managers=wrong)


@pytest.mark.parametrize("verb", ["apply", "create"])
async def test_a_function_chooses_what_is_adopted(rig, kube, verb):
    async def reconcile(w, ctx):
        await getattr(ctx, verb)(ConfigMap(w.metadata.name), adopt=is_theirs)

    await kube.create(ConfigMap("theirs", labels={"old": ""}))
    users = await kube.create(ConfigMap("users", data={"a": "1"}))
    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget("theirs"))
    await rig.create(widget("users"))
    assert (await rig.ready("theirs")).status == "True"
    assert "adopt= refuses it" in (await rig.ready("users")).message
    assert await kube.get(ConfigMap, "users") == users
    assert await events(kube, "Adopted") == [f"Adopted ConfigMap {kube.namespace}/theirs"]

    await kube.patch(users, {"metadata": {"labels": {"old": ""}}})
    await rig.running.quiet()
    assert (await rig.ready("users")).status == "True"


async def test_an_async_function_adopts_nothing(rig, kube):
    async def never(found):
        return False

    async def reconcile(w, ctx):
        with pytest.raises(caulk.UsageError, match="cannot wait"):
            await ctx.apply(ConfigMap("c"), adopt=never)

    users = await kube.create(ConfigMap("c"))
    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert ((await rig.ready()).status, await kube.get(ConfigMap, "c")) == ("True", users)


async def test_a_predecessor_that_the_function_refuses_does_not_give_its_name(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name("c"), labels={"a": "b"}), adopt=is_theirs, retain=True)

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await kube.delete(await rig.create(widget()))
    [first] = await kube.list(ConfigMap, labels="a")
    await rig.create(widget())
    assert (await rig.ready()).status == "True"
    assert first in (both := await kube.list(ConfigMap, labels="a"))
    assert len(both) == 2


@pytest.mark.parametrize("case", ["deleted", "orphaned", "bystander"])
async def test_an_owner_that_is_deleted_during_the_switch(rig, kube, elsewhere, case):
    owner = widget()
    owner.metadata.finalizers = [THEIRS]
    owner = await kube.create(owner)
    near = ConfigMap("near", labels={"old": ""})
    near["metadata"]["ownerReferences"] = [
        {
            "apiVersion": "tests.caulk.dev/v1",
            "kind": "Widget",
            "name": "w",
            "uid": owner.metadata.uid,
        }
    ]
    await kube.create(near)
    labels = {} if case == "bystander" else {"old": ""}
    far = await kube.create(ConfigMap("far", namespace=elsewhere, labels=labels))
    await (delete_orphaning(kube, owner) if case == "orphaned" else kube.delete(owner))

    async def only_their_finalizer_is_left():
        return (await rig.get()).metadata.finalizers == [THEIRS]

    await eventually(only_their_finalizer_is_left, timeout=60)

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("far", namespace=elsewhere), adopt=is_theirs)
        await ctx.apply(ConfigMap("near"), adopt=is_theirs)

    settings = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(reconcile, owns=[ConfigMap], finalizer=THEIRS, settings=settings)
    await eventually(gone(kube, Widget, "w"))
    await rig.running.quiet()
    left = await kube.get(ConfigMap, "far", namespace=elsewhere)
    if case == "deleted":
        assert left is None
    elif case == "orphaned":
        assert left["metadata"]["uid"] == far["metadata"]["uid"]
        assert "ownerReferences" not in (await kube.get(ConfigMap, "near"))["metadata"]
        assert "so do the children elsewhere" in (await events(kube, "NotAdopted"))[0]
    else:
        assert left == far
        assert "adopt= refuses it" in (await events(kube, "NotTakenOver"))[0]


async def test_every_child_that_may_have_been_orphaned_is_named(rig, kube, elsewhere):
    owner = widget()
    owner.metadata.finalizers = [THEIRS]
    await kube.delete(await kube.create(owner))
    places = {"first": kube.namespace, "second": kube.namespace, "far": elsewhere}
    made = [await kube.create(ConfigMap(name, namespace=at)) for name, at in places.items()]

    async def reconcile(w, ctx):
        for name, at in places.items():
            await ctx.apply(ConfigMap(name, namespace=at), adopt=True)

    settings = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(reconcile, owns=[ConfigMap], finalizer=THEIRS, settings=settings)
    await eventually(gone(kube, Widget, "w"))
    await rig.running.quiet()
    assert [await kube.get(ConfigMap, name, namespace=at) for name, at in places.items()] == made
    named = {each.split()[1] for each in await events(kube, "NotAdopted")}
    assert named == {f"{at}/{name}" for name, at in places.items()}
