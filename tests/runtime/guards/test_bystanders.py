"""Edits to fields that a pass does not set are no write loop, and do not hide a real one."""

import asyncio
import itertools

import pytest

import caulk
from caulk.runtime.state.write_history import STREAK
from tests.support import ConfigMap, Deployment, widget

CONTAINER = "/spec/template/spec/containers/0"


def deployment(**metadata):
    container = {"name": "a", "image": "ours", "resources": {"limits": {"cpu": "1000m"}}}
    pod = {"containers": [container], "nodeSelector": {"disk": "ssd"}}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    return Deployment("d", spec=spec, **metadata)


def restart(number):
    """What ``kubectl rollout restart`` sends, which itself refuses to run twice in a second."""
    annotations = {"kubectl.kubernetes.io/restartedAt": str(number)}
    return {"spec": {"template": {"metadata": {"annotations": annotations}}}}


def sidecar(number):
    container = {"name": f"sidecar-{number}", "image": "s"}
    return [{"op": "add", "path": CONTAINER, "value": container}]


def scale(number):
    return {"spec": {"replicas": number + 2}}


def annotate(number):
    return {"metadata": {"annotations": {"theirs": str(number)}}}


@pytest.fixture
async def rival(kube, control_plane):
    async with caulk.Client(
        control_plane.kubeconfig, namespace=kube.namespace, field_manager="rival"
    ) as client:
        yield client


@pytest.mark.parametrize("edit", [restart, sidecar, scale, annotate])
async def test_edits_to_other_fields_are_no_loop_even_if_the_status_follows_them(rig, kube, edit):
    async def reconcile(w, ctx):
        w.status.count = (await ctx.apply(deployment()))["metadata"]["generation"]

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    for number in range(STREAK + 2):
        await kube.patch(Deployment("d"), edit(number))
        await rig.running.quiet()
    assert (await rig.get()).status.count == STREAK + 3  # so no pass was held back
    assert await rig.running.leaks() == []


async def test_drift_is_repaired_at_once_after_kubectl_has_restarted_a_child(
    rig, kube, control_plane
):
    async def reconcile(w, ctx):
        await ctx.apply(deployment())

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    for number in range(STREAK + 1):
        await kube.patch(Deployment("d"), restart(number))
        await rig.running.quiet()
    await kube.patch(Deployment("d"), restart("2020-01-01T00:00:00Z"))
    await asyncio.to_thread(
        control_plane.kubectl, "rollout", "restart", "deployment/d", "-n", kube.namespace
    )
    await kube.patch(Deployment("d"), [{"op": "add", "path": f"{CONTAINER}/image", "value": "x"}])
    await rig.running.quiet()
    template = (await kube.get(Deployment, "d"))["spec"]["template"]
    assert template["spec"]["containers"][0]["image"] == "ours"
    assert list(template["metadata"]["annotations"]) == ["kubectl.kubernetes.io/restartedAt"]
    assert await rig.running.leaks() == []


async def test_answering_each_edit_on_the_same_child_is_no_loop(rig, kube):
    async def reconcile(w, ctx):
        children = await ctx.children(Deployment)
        replicas = children[0]["spec"]["replicas"] if children else 1
        await ctx.apply(deployment(labels={"replicas": str(replicas)}))

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    for number in range(STREAK + 2):
        await kube.patch(Deployment("d"), scale(number))
        await rig.running.quiet()
    assert (await kube.get(Deployment, "d"))["metadata"]["labels"]["replicas"] == str(STREAK + 3)
    assert await rig.running.leaks() == []


@pytest.mark.parametrize(
    ("path", "field"),
    [
        (f"{CONTAINER}/image", "spec.template.spec.containers.0.image"),
        ("/spec/template/spec/nodeSelector/zone", "spec.template.spec.nodeSelector.zone"),
    ],
    ids=["a field", "a key of a map that is replaced whole"],
)
async def test_a_fight_among_other_edits_is_still_named(rig, kube, rival, path, field):
    async def reconcile(w, ctx):
        await ctx.apply(deployment())

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    for number in range(STREAK):
        await rival.patch(Deployment("d"), [{"op": "add", "path": path, "value": "theirs"}])
        await rig.running.quiet()
        await kube.patch(Deployment("d"), restart(number))
        await rig.running.quiet()
    [leak] = await rig.running.leaks()
    assert f"is fighting field manager 'rival' over {field} of Deployment" in leak


async def test_churn_is_still_named_when_the_childs_controller_answers_each_write(rig, kube):
    clock = itertools.count()

    async def reconcile(w, ctx):
        await ctx.apply(deployment(annotations={"at": str(next(clock))}))

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    for number in range(STREAK):
        revision = {"annotations": {"deployment.kubernetes.io/revision": str(number)}}
        answer = {"metadata": revision, "status": {"observedGeneration": number + 1}}
        await kube.patch(Deployment("d"), answer, subresource="status")
        await rig.running.quiet()
    [leak] = await rig.running.leaks()
    assert "keeps changing metadata.annotations.at of Deployment" in leak


async def test_a_write_that_the_server_ignores_is_called_that(rig, kube):
    async def reconcile(w, ctx):
        await ctx.patch(ConfigMap("a"), {"metadata": {"generation": 7}})
        ctx.again(0)

    await kube.create(ConfigMap("a"))
    await rig.start(reconcile, edits=[ConfigMap])
    await rig.create(widget())
    [leak] = await rig.running.leaks()
    assert "and the server keeps ignoring or rewriting that" in leak
