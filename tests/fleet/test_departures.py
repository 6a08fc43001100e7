"""Remote children go from every cluster that can be reached, and the rest are reported."""

import asyncio
import json

import pytest

import caulk
from caulk.fleet import departures
from caulk.runtime.guards import guards
from caulk.testing import eventually
from tests.fleet.test_children import CLUSTERS, cut_off, rig
from tests.support import (
    ConfigMap,
    Namespace,
    Secret,
    Widget,
    events,
    gone,
    names,
    strip_finalizers,
    widget,
)

__all__ = ["rig"]


def abandoned(rig):
    families = rig.app._running.run.remote_clusters.families()
    [family] = [each for each in families if each.name == "caulk_remote_children_abandoned_total"]
    return family


@pytest.mark.parametrize("meanwhile", ["running", "stopped", "cut off"])
async def test_kubectl_replace_does_not_lose_the_cluster_that_an_owner_leaves(
    rig, kube, far, far_proxy, control_plane, meanwhile
):
    await rig.enrol("other", control_plane.kubeconfig.read_bytes())
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    if meanwhile == "stopped":
        await rig.running.stop()
    outage = await cut_off(rig, far_proxy) if meanwhile == "cut off" else None
    replaced = {"metadata": {"annotations": None, "finalizers": None}, "spec": {"text": "other"}}
    await kube.patch(made, replaced)
    if meanwhile == "stopped":
        await rig.running.start()
    await eventually(lambda: kube.get(ConfigMap, "a"))
    if outage:
        await rig.running.quiet()
        assert len(json.loads((await rig.get()).metadata.annotations[CLUSTERS])) == 2
        outage.remove()
    await eventually(gone(far, ConfigMap, "a"))


async def replaced_while_stopped(rig, kube, annotations=None):
    """Makes a child in the far cluster, and then erases that cluster from its owner."""
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await rig.running.stop()
    metadata = {"annotations": {CLUSTERS: None, **(annotations(made) if annotations else {})}}
    await kube.patch(made, {"metadata": metadata | {"finalizers": None}, "spec": {"text": ""}})


async def test_an_unrecorded_cluster_that_connects_while_the_first_pass_writes_is_pruned(
    rig, kube, proxy, far, far_proxy
):
    def origins_to_rewrite(made):
        origins = {"origins": {"x": "an-earlier-uid"}, "uid": made.metadata.uid}
        return {"widgets.caulk.dev/widget.names": json.dumps(origins)}

    await replaced_while_stopped(rig, kube, origins_to_rewrite)
    with proxy.hold(where=lambda each: b"an-earlier-uid" in each.body) as held:
        with far_proxy.reject(503, times=None):
            await rig.running.start()
            await proxy.until(lambda: held.hits)
        await rig.until_up("far")
    await eventually(gone(far, ConfigMap, "a"))


async def test_a_child_whose_kind_is_listed_late_in_an_unrecorded_cluster_is_pruned(
    rig, kube, far, far_proxy
):
    await replaced_while_stopped(rig, kube)
    with far_proxy.reject(500, times=None, resource="configmaps"):
        await rig.running.start()
        await rig.until_up("far")
        await rig.running.quiet()
        assert await far.get(ConfigMap, "a")
    await eventually(gone(far, ConfigMap, "a"))


async def test_a_child_that_arrives_late_from_an_unrecorded_cluster_is_pruned(rig, kube, far):
    """So it seems to a shard that has taken an owner over, and whose watch is behind."""
    await replaced_while_stopped(rig, kube)
    child = await far.get(ConfigMap, "a")
    await far.delete(child)
    await rig.running.start()
    await rig.until_up("far")
    await rig.running.quiet()
    marks = {key: child["metadata"][key] for key in ("labels", "annotations")}
    await far.create(ConfigMap("a", **marks))
    await eventually(gone(far, ConfigMap, "a"))


async def test_orphaning_waits_for_a_secret_that_is_absent_for_a_moment(rig, kube, far):
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await kube.delete(Secret("far"))
    await rig.running.quiet()
    await kube.delete(made, propagation="Orphan")

    async def waits():
        return "in case it comes back" in (await rig.ready()).message

    await eventually(waits)
    await rig.enrol("far", rig.kubeconfig)
    await eventually(gone(kube, Widget, "w"))
    mark = (await far.get(ConfigMap, "a"))["metadata"]["annotations"]["caulk.dev/child"]
    assert json.loads(mark)["tie"] == "retained"


@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
async def test_deletion_waits_for_a_secret_that_is_absent_for_a_moment(rig, kube, far, restart):
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await kube.delete(Secret("far"))
    await rig.running.quiet()
    if restart:
        await rig.running.stop()
        await rig.running.start()
    await kube.delete(made)
    await rig.running.quiet()
    assert "in case it comes back" in (await rig.ready()).message
    await rig.enrol("far", rig.kubeconfig)
    await eventually(gone(kube, Widget, "w"))
    assert (await far.list(ConfigMap), await events(kube, "ChildrenAbandoned")) == ([], [])


@pytest.mark.parametrize("how", ["deleted", "moved"])
async def test_children_that_are_given_up_are_reported(rig, kube, far, monkeypatch, caplog, how):
    monkeypatch.setattr(departures, "RETURN_TIMEOUT", 0.3)
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await kube.delete(Secret("far"))
    await rig.running.quiet()
    await (kube.delete(made) if how == "deleted" else rig.change(text=""))
    [message] = await eventually(lambda: events(kube, "ChildrenAbandoned"))
    assert f"cluster {kube.namespace}/far" in message
    assert message in caplog.messages
    assert kube.namespace in repr(abandoned(rig))
    assert names(await far.list(ConfigMap)) == ["a"]

    if how == "moved":  # should it ever come back, the owner takes up where it left off
        await rig.enrol("far", rig.kubeconfig)
        await eventually(gone(far, ConfigMap, "a"))


async def test_deleting_the_namespace_of_both_secret_and_owner_removes_them(rig, kube, far, proxy):
    await rig.start(rig.install, owns=[ConfigMap], settings={"namespaces": [], "admin": True})
    await rig.create(widget(text="far", parts=["a"]))
    with proxy.delay_watches(resource="widgets"):  # so the Secret is seen to go first
        await kube.delete(Namespace(kube.namespace))
        await eventually(
            lambda: any(m.cluster.deleting for m in rig.fleet._members.by_name.values())
        )
    await eventually(gone(kube, Widget, "w"))
    assert await far.list(ConfigMap) == []
    await eventually(lambda: not rig.health("far"))


async def test_an_orphaning_delete_marks_them_as_retained(rig, kube, far):
    await rig.start(rig.install, owns=[ConfigMap])
    await kube.delete(await rig.create(widget(text="far", parts=["a"])), propagation="Orphan")
    await eventually(gone(kube, Widget, "w"))
    [child] = await far.list(ConfigMap)
    assert '"tie":"retained"' in child["metadata"]["annotations"]["caulk.dev/child"]


async def test_the_orphans_guard_names_the_cluster(rig, kube, monkeypatch, caplog):
    monkeypatch.setattr(guards, "CHECK_INTERVAL", 0.05)
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await rig.running.stop()
    await kube.delete(await strip_finalizers(kube, made))
    await rig.running.start()
    await eventually(lambda: "which has gone" in caplog.text)
    [finding] = await rig.running.leaks()
    assert f"of cluster {kube.namespace}/far" in finding


async def test_a_wait_that_is_caught_after_a_disconnection_is_no_error(rig, kube):
    asked, disconnected = asyncio.Event(), asyncio.Event()

    async def carry_on(obj, ctx):
        try:
            there = await rig.remote(ctx, "far")
            asked.set()
            await disconnected.wait()
            await there.apply(ConfigMap("a"))
        except caulk.Wait as wait:
            reasons.append(wait.reason)

    reasons = []
    await rig.start(carry_on, owns=[ConfigMap])
    await rig.until_up("far")
    await kube.create(widget())
    await asked.wait()
    await kube.delete(Secret("far"))
    await eventually(lambda: not rig.health("far"))
    disconnected.set()
    await rig.running.quiet()
    assert (reasons[0], await events(kube, "Error")) == ("ClusterUnreachable", [])


def test_only_the_latest_clusters_are_counted():
    counted = departures.Departures()
    for n in [0, *range(departures.MOST_COUNTED), 0, "new"]:
        counted.count_abandoned(f"c{n}")
    assert (len(counted.abandoned), counted.abandoned["c0"]) == (departures.MOST_COUNTED, 3)
    assert "c1" not in counted.abandoned
