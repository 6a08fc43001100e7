import pytest

import caulk
from caulk.runtime.manifests.roles import rbac
from tests.runtime.support import NO_RETRY
from tests.sandbox.nodes.objects import workload
from tests.support import Deployment, Widget, widget, writes


class HerdSpec(caulk.Model):
    head_count: int = 1


class HerdStatus(caulk.Model):
    present: int = 0
    selector: str = ""


SCALE = caulk.Scale(spec="spec.headCount", status="status.present", selector="status.selector")


class Herd(caulk.Resource, api="tests.caulk.dev/v1", define=True, scale=SCALE):
    spec: HerdSpec
    status: HerdStatus


async def test_a_defined_kind_is_scaled_and_its_status_patched(rig, kube, proxy, control_plane):
    async def reconcile(w, ctx):
        herd = await ctx.get(Herd, "h")
        herd = await ctx.patch(herd, {"spec": {"replicas": w.spec.size}}, subresource="scale")
        status = {"present": herd.spec.head_count, "selector": "a=b"}
        herd = await ctx.patch(herd, {"status": status}, subresource="status")
        w.status.count = herd.status.present

    control_plane.install(caulk.crds([Herd]))
    await kube.create(Herd.__kind__("h"))
    await rig.start(reconcile, edits=[(Herd, "scale"), (Herd, "status")])
    assert (await rig.create(widget(size=4))).status.count == 4
    path = f"/apis/tests.caulk.dev/v1/namespaces/{kube.namespace}/herds/h/scale"
    assert '"status":{"replicas":4,"selector":"a=b"}' in control_plane.kubectl("get", "--raw", path)

    assert (await rig.change(size=0)).status.count == 0
    proxy.clear()
    await rig.wake()
    assert writes(proxy) == []


async def test_a_later_namesake_is_not_scaled(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.patch(first, {"spec": {"replicas": 0}}, subresource="scale")

    first = await kube.create(workload(Deployment, replicas=2))
    await rig.start(reconcile, edits=[(Deployment, "scale")], backoff=NO_RETRY)
    with proxy.hold(verb="patch", subresource="scale") as held:
        await kube.create(widget())
        await held.hit()
        await kube.delete(first)
        await kube.create(workload(Deployment, replicas=2))
    await rig.running.quiet()
    assert "has gone" in (await rig.ready()).message
    assert (await kube.get(Deployment, "web"))["spec"]["replicas"] == 2


async def test_what_is_undeclared_or_would_be_dropped_is_refused(rig, kube):
    async def reconcile(w, ctx):
        await ctx.patch(target, {"spec": {"paused": True}}, subresource=w.spec.text)

    target = await kube.create(workload(Deployment))
    edits = [(Deployment, "scale"), (Deployment, "status")]
    await rig.start(reconcile, edits=edits, backoff=NO_RETRY)
    await rig.create(widget())
    for subresource, complaint in {
        "": "add it to edits=[...]",
        "resize": 'add it to edits=[(Deployment, "resize")]',
        "scale": "has only replicas",
        "status": "has only that",
    }.items():
        await rig.change(text=subresource)
        assert complaint in (await rig.ready()).message


def test_a_subresource_gives_no_right_to_change_the_rest():
    app = caulk.Operator("scaler")
    app.controller(Widget, edits=[(Deployment, "scale")])
    rules = [r for o in rbac(app, caulk.Settings(), "a", "b") for r in o.get("rules", ())]
    assert {(*r["resources"], *r["verbs"]) for r in rules if r["apiGroups"] == ["apps"]} == {
        ("deployments", "get"),
        ("deployments/scale", "get", "patch"),
    }


@pytest.mark.parametrize(
    ("paths", "complaint"),
    [
        ({"spec": "spec.head_count"}, "no integer field spec.head_count"),
        ({"status": "status.selector"}, "no integer field status.selector"),
        ({"selector": "status.present"}, "no string field status.present"),
        ({"spec": ".spec.headCount"}, "not '.spec.headCount'"),
        ({"status": "spec.headCount"}, 'such as status="status.replicas"'),
    ],
)
def test_a_wrong_path_in_a_scale_is_refused_by_name(paths, complaint):
    def define():
        scale = caulk.Scale(**{"spec": SCALE.spec, "status": SCALE.status, **paths})

        class Wrong(caulk.Resource, api="tests.caulk.dev/v1", define=True, scale=scale):
            spec: HerdSpec
            status: HerdStatus

        caulk.crds([Wrong])

    with pytest.raises(caulk.UsageError, match=complaint):
        define()
