"""Children that a change to the operator or to a kubeconfig puts out of reach are reported."""

from caulk.testing import eventually
from tests.fleet.test_children import cut_off, rig
from tests.fleet.test_departures import abandoned
from tests.runtime.support import Rig
from tests.support import ConfigMap, Widget, events, gone, names, widget

__all__ = ["rig"]


async def test_a_kubeconfig_that_points_at_another_cluster(rig, kube, far, control_plane, caplog):
    await rig.start(rig.install, owns=[ConfigMap])
    await rig.create(widget(text="far", parts=["a"]))
    await rig.enrol("far", control_plane.kubeconfig.read_bytes())
    [message] = await eventually(lambda: events(kube, "ChildrenAbandoned"))
    assert "another address" in message and message in caplog.messages
    assert repr(("far", kube.namespace)) in repr(abandoned(rig))
    assert names(await far.list(ConfigMap)) == ["a"]


async def test_another_address_for_the_same_cluster_is_not_reported(rig, kube, far_plane):
    await rig.start(rig.install, owns=[ConfigMap])
    await rig.create(widget(text="far", parts=["a"]))
    rig.passes.clear()
    await rig.enrol("far", far_plane.kubeconfig.read_bytes())
    await eventually(lambda: rig.passes)
    await rig.until_up("far")
    await rig.running.quiet()
    assert await events(kube, "ChildrenAbandoned") == []


async def test_a_controller_that_is_no_longer_attached(rig, operate, kube, far, caplog):
    async def reconcile(w, ctx):
        pass

    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await rig.running.stop()
    running = await Rig(operate, kube).start(reconcile)
    await running.quiet()
    [message] = await events(kube, "ChildrenAbandoned")
    assert f"{kube.namespace}/far" in message
    await kube.delete(made)
    await eventually(gone(kube, Widget, "w"))
    assert caplog.messages.count(message) == 2


async def test_an_edit_that_retains_a_child_waits_for_its_cluster(rig, kube, far, far_proxy):
    async def reconcile(w, ctx):
        there = await rig.remote(ctx, "far")
        await there.apply(ConfigMap("data"), retain=w.spec.text == "keep")
        await rig.remote.prune(ctx)

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget())
    outage = await cut_off(rig, far_proxy)
    await kube.delete(await rig.change(text="keep"))
    await rig.running.quiet()
    await rig.running.stop()
    outage.remove()
    await rig.running.start()
    await eventually(gone(kube, Widget, "w"))
    assert names(await far.list(ConfigMap)) == ["data"]
