"""The verbs for workloads, in a remote cluster."""

import caulk
import caulk.fleet
from tests.fleet.fake import secret
from tests.sandbox.nodes.objects import StatefulSet, until, workload
from tests.support import Widget, condition, widget


async def test_a_remote_child_is_replaced_at_its_present_size(operate, kube, far, far_proxy):
    app = caulk.Operator("widgets")
    widgets = app.controller(Widget)
    fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={"role": "cluster"}))
    remote = fleet.attach(widgets, owns=[StatefulSet])

    @widgets.reconcile
    async def reconcile(w, ctx):
        there = await remote(ctx, "far")
        child = workload(StatefulSet, replicas=1, serviceName=w.spec.text)
        ctx.require_ready(await there.apply(child, recreate=True, initial=["spec.replicas"]))

    await kube.create(secret("far", far_proxy.kubeconfig.read_bytes()))
    running = await operate(app)
    owner = await kube.create(widget(text="a"))
    old = await until(far, StatefulSet, "web", bool)
    await far.patch(old, {"spec": {"replicas": 9}})

    lost = far_proxy.lose_reply(verb="delete")
    await kube.patch(owner, {"spec": {"text": "b"}})
    new = await until(far, StatefulSet, "web", lambda found: found["spec"]["serviceName"] == "b")
    await running.quiet()
    assert (lost.hits, new["spec"]["replicas"]) == (1, 9)
    assert condition(await kube.get(Widget, "w")).reason == "NotReady"
