import pytest
from lightkube.resources import apps_v1

import caulk
from tests.runtime.support import NO_RETRY
from tests.sandbox.nodes.objects import CLAIM, DATA, Claim, DaemonSet, StatefulSet, pod, workload
from tests.support import ConfigMap, Deployment, Pod, Widget, widget


class Bare(caulk.Resource, api="apps/v1", kind="StatefulSet"):
    """A view with none of the fields that tell whether it is ready."""


async def test_it_waits_for_each_kind_and_says_why(rig, nodes):
    children = [
        workload(StatefulSet, "db", replicas=3, volumeClaimTemplates=DATA),
        workload(Deployment, "web"),
        workload(DaemonSet, "agent"),
        pod("one"),
        Claim("disk", spec=CLAIM),
        ConfigMap("settings"),
    ]

    async def reconcile(w, ctx):
        ctx.require_ready(*[await ctx.apply(each) for each in children])

    await rig.start(reconcile, owns=[StatefulSet, Deployment, DaemonSet, Pod, Claim, ConfigMap])
    with nodes.simulate(name="db-1", ready=False), nodes.simulate(labels="app!=db", ready=False):
        await rig.create(widget())
        ready = await rig.ready()
    assert (ready.status, ready.reason) == ("False", "NotReady")
    assert ready.message == (
        "StatefulSet db: 1 of 3 replicas ready; Deployment web: 0 of 1 replicas ready; "
        "DaemonSet agent: 0 of 3 pods ready; and 1 more"
    )
    await rig.running.quiet()
    assert (await rig.ready()).status == "True"


async def test_every_model_gives_the_same_answer(rig, nodes, kube):
    async def reconcile(w, ctx):
        ctx.require_ready(await ctx.get([Bare, apps_v1.StatefulSet][w.spec.size], "db"))

    async def messages():
        await rig.running.quiet()
        return {(await rig.ready(name)).message for name in ("view", "lightkube")}

    await rig.start(reconcile, reads=[StatefulSet])
    await rig.create(widget("view", size=0))
    await rig.create(widget("lightkube", size=1))
    assert await messages() == {"an object that it needs does not exist"}
    with nodes.simulate(ready=False):
        await kube.create(workload(StatefulSet, "db"))
        assert await messages() == {"StatefulSet db: 0 of 1 replicas ready"}
    assert await messages() == {""}


async def test_the_status_from_before_a_change_does_not_count(rig, nodes):
    passed = []

    async def reconcile(w, ctx):
        servers = await ctx.apply(workload(Deployment, minReadySeconds=0, replicas=w.spec.size))
        ctx.require_ready(servers)
        passed.append((w.spec.size, servers["status"]["replicas"]))

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget(size=2))
    await rig.change(size=1)
    assert set(passed) == {(2, 2), (1, 1)}


async def test_a_custom_object_is_ready_when_its_controller_says_so(rig, nodes):
    async def reconcile(w, ctx):
        if w.spec.text == "wait":
            raise caulk.Wait("for rain")
        if w.metadata.name == "w":
            ctx.require_ready(await ctx.get(Widget, "part"))

    await rig.start(reconcile)
    await rig.create(widget("part", text="wait"))
    await rig.create(widget())
    assert (await rig.ready()).message == "Widget part: for rain"
    await rig.change("part", text="")
    assert (await rig.ready()).status == "True"


@pytest.mark.usefixtures("nodes")
async def test_an_object_that_was_never_sent_is_refused(rig):
    async def reconcile(w, ctx):
        ctx.require_ready(ConfigMap("a"))

    await rig.start(reconcile, backoff=NO_RETRY)
    await rig.create(widget())
    assert "ConfigMap a did not come from the server" in (await rig.ready()).message
