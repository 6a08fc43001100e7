"""Children that garbage collection cannot reach are neither left behind nor made too late."""

import asyncio

import pytest

import caulk
from caulk.runtime.guards import guards
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY, Rig
from tests.support import (
    ConfigMap,
    Widget,
    delete_orphaning,
    events,
    gone,
    names,
    strip_finalizers,
    widget,
)


@pytest.fixture
def settings(kube, elsewhere):
    return {"namespaces": [kube.namespace, elsewhere]}


@pytest.fixture
def reconcile(elsewhere):
    async def reconcile(w, ctx):
        if w.spec.text == "paused":
            raise caulk.Wait("paused", after=1000)
        child = ConfigMap(w.metadata.name, namespace=elsewhere)
        await ctx.apply(child, retain=w.spec.text == "keep")

    return reconcile


def bolts(served):
    schema = {"openAPIV3Schema": {"type": "object"}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "bolts.versions.caulk.dev"},
        "spec": {
            "group": "versions.caulk.dev",
            "scope": "Namespaced",
            "names": {"kind": "Bolt", "plural": "bolts"},
            "versions": [
                {"name": each, "served": each in served, "storage": each == "v2", "schema": schema}
                for each in ("v1", "v2")
            ],
        },
    }


@pytest.mark.parametrize("wildcard", [False, True], ids=["named", "wildcard"])
async def test_they_go_though_their_version_is_no_longer_served(
    rig, kube, control_plane, elsewhere, settings, wildcard
):
    v1, v2 = (caulk.Kind(f"versions.caulk.dev/{each}", "Bolt") for each in ("v1", "v2"))

    async def reconcile(w, ctx):
        await ctx.apply(v1("bolt", namespace=elsewhere))

    async def unserved():
        try:
            await kube.request("GET", "/apis/versions.caulk.dev/v1/bolts")
        except caulk.NotFound:
            return True

    await asyncio.to_thread(control_plane.install, [bolts(["v1", "v2"])])
    owns = [caulk.Kind("versions.caulk.dev/v1", "*") if wildcard else v1]
    await rig.start(reconcile, owns=owns, settings=settings)
    w = await rig.create(widget())
    assert await kube.get(v2, "bolt", namespace=elsewhere)
    await kube.patch(bolts([]), {"spec": bolts(["v2"])["spec"]})
    await eventually(unserved)
    await kube.delete(w)
    await eventually(gone(kube, Widget, "w"))
    assert await kube.get(v2, "bolt", namespace=elsewhere) is None


@pytest.mark.parametrize("running", [True, False], ids=["running", "stopped"])
async def test_the_finalizer_comes_back_though_no_pass_reaches_the_apply(
    rig, kube, elsewhere, reconcile, settings, running
):
    await rig.start(reconcile, owns=[ConfigMap], settings=settings)
    w = await rig.create(widget())
    if not running:
        await rig.running.stop()
    await kube.patch(w, {"metadata": {"finalizers": None}, "spec": {"text": "paused"}})
    if not running:
        await rig.running.start()
    await rig.running.quiet()
    await kube.delete(w)
    await rig.running.quiet()
    assert await kube.list(ConfigMap, namespace=elsewhere) == []


@pytest.mark.parametrize("text", ["", "keep"], ids=["far", "retained"])
async def test_a_lagging_shard_does_not_make_one_again(
    rig, operate, kube, proxy, control_plane, elsewhere, reconcile, settings, text, monkeypatch
):
    other = Rig(operate, kube)
    await rig.start(reconcile, owns=[ConfigMap], settings=settings | {"selector": "shard=a"})
    direct = {"selector": "shard=b", "kubeconfig": control_plane.kubeconfig}
    await other.start(reconcile, owns=[ConfigMap], settings=settings | direct)
    w = await rig.create(widget(labels={"shard": "a"}, text=text))
    proxy.clear()
    with proxy.delay_watches(resource="widgets"):
        await kube.patch(w, {"metadata": {"labels": {"shard": "b"}}})
        await kube.delete(w)
        await eventually(gone(kube, Widget, "w"))
        await kube.delete(ConfigMap("w", namespace=elsewhere))
        await eventually(lambda: not rig.app.statistics().controllers["widget"].objects)
    assert [each.verb for each in proxy.writes if each.resource == "configmaps"] == []


async def test_one_that_is_made_just_as_its_owner_goes_is_deleted_again(
    rig, kube, proxy, elsewhere, reconcile, settings
):
    await rig.start(reconcile, owns=[ConfigMap], settings=settings)
    with proxy.hold(verb="apply") as held:
        w = await kube.create(widget())
        await held.hit()
        await strip_finalizers(kube, w)
        await kube.delete(w)
    await rig.running.quiet()
    assert await kube.list(ConfigMap, namespace=elsewhere) == []


@pytest.mark.parametrize("allowed", [True, False], ids=["allowed", "forbidden"])
async def test_those_of_a_kind_that_was_dropped_from_owns_are_deleted_or_reported(
    rig, operate, kube, elsewhere, reconcile, settings, allowed
):
    async def do_nothing(w, ctx):
        pass

    await rig.start(reconcile, owns=[ConfigMap], settings=settings)
    w = await rig.create(widget())
    await rig.running.stop()
    running = await Rig(operate, kube).start(do_nothing, settings=settings | {"admin": allowed})
    await kube.delete(w)
    await running.quiet()
    assert await rig.get() is None
    left = await kube.list(ConfigMap, namespace=elsewhere)
    reports = await events(kube, "ChildrenAbandoned")
    assert (len(left), len(reports)) == ((0, 0) if allowed else (1, 1))


class TestTheOrphansGuard:
    @pytest.fixture(autouse=True)
    def _quick_rounds(self, monkeypatch):
        monkeypatch.setattr(guards, "CHECK_INTERVAL", 0.05)

    def reported(self, caplog):
        found = (r.getMessage() for r in caplog.records if getattr(r, "guard", "") == "orphans")
        return sorted(message.split()[1].partition("/")[2] for message in found)

    async def test_it_names_each_child_whose_owner_has_gone_and_deletes_none(
        self, rig, kube, elsewhere, reconcile, settings, caplog
    ):
        running = await rig.start(reconcile, owns=[ConfigMap], settings=settings, labels="!shard")
        made = {
            name: await rig.create(widget(name)) for name in ("a", "b", "moved", "orphaned", "ok")
        }
        await kube.delete(await rig.create(widget("retained", text="keep")))
        await delete_orphaning(kube, made["orphaned"])
        await kube.patch(made["moved"], {"metadata": {"labels": {"shard": "b"}}})
        await eventually(gone(kube, Widget, "orphaned"))
        await running.stop()
        for name in "ab":
            await kube.delete(await strip_finalizers(kube, made[name]))
        await running.start()
        await eventually(lambda: len(self.reported(caplog)) >= 2)
        [finding] = await running.leaks()
        assert "which has gone" in finding
        assert self.reported(caplog) == ["a", "b"]
        assert len(await kube.list(ConfigMap, namespace=elsewhere)) == 6

    async def test_it_spares_a_child_that_a_move_has_given_to_the_namesake(self, rig, kube, caplog):
        async def reconcile(w, ctx):
            if w.spec.text == "paused":
                raise caulk.Wait("it is paused")
            await ctx.apply(ConfigMap(w.metadata.name))

        running = await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
        for name in ("given", "left"):
            await delete_orphaning(kube, await rig.create(widget(name)))
            await eventually(gone(kube, Widget, name))
        await running.stop()
        owner = await kube.create(widget("given", text="paused"))
        await kube.create(widget("left", text="paused"))
        kind = {"apiVersion": Widget.__kind__.api_version, "kind": "Widget"}
        reference = kind | {"name": "given", "uid": owner.metadata.uid, "controller": True}
        await kube.patch(ConfigMap("given"), {"metadata": {"ownerReferences": [reference]}})
        await running.start()
        await eventually(lambda: self.reported(caplog))
        assert len(await running.leaks()) == 1
        assert self.reported(caplog) == ["left"]

    async def test_it_names_a_near_child_that_a_namesake_has_not_taken_back(
        self, rig, kube, caplog
    ):
        async def reconcile(w, ctx):
            await ctx.apply(ConfigMap(ctx.name()))

        running = await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
        await delete_orphaning(kube, await rig.create(widget()))
        await eventually(gone(kube, Widget, "w"))
        old = names(await kube.list(ConfigMap))
        await rig.create(widget())
        assert await eventually(lambda: self.reported(caplog)) == old
        [finding] = await running.leaks()
        assert "replaced by a namesake" in finding
