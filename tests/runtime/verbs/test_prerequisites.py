"""A namespace, a kind or a permission that comes late is noticed, whatever the back-off."""

import asyncio

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.process.test_namespaces import Scene
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Namespace, widget

Nut = caulk.Kind("late.caulk.dev/v1", "Nut")
NUTS = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "nuts.late.caulk.dev"},
    "spec": {
        "group": "late.caulk.dev",
        "scope": "Namespaced",
        "names": {"kind": "Nut", "plural": "nuts"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": {"type": "object"}},
            }
        ],
    },
}


@pytest.fixture(autouse=True)
def _quick_checks(monkeypatch):
    monkeypatch.setattr("caulk.runtime.state.prerequisites.INTERVAL", 0.05)


def missing(rig):
    return rig.app._running.run.controllers[0].sources.prerequisites.missing


async def test_a_namespace(rig, kube, proxy):
    late = f"{kube.namespace}-late"

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(w.metadata.name, namespace=late))

    settings = {"namespaces": [], "admin": True, "selector": "test=late"}
    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY, settings=settings)
    await rig.create(widget("a", labels={"test": "late"}))
    await rig.create(widget("b", labels={"test": "late"}))
    await eventually(lambda: sum(b"caulk-probe" in each.body for each in proxy.requests) >= 3)
    assert (rig.passes, len(missing(rig))) == (["a", "b"], 1)
    await kube.create(Namespace(late))
    await eventually(lambda: kube.get(ConfigMap, "b", namespace=late))
    await rig.running.quiet()
    assert (len(await kube.list(ConfigMap, namespace=late)), missing(rig)) == (2, set())


async def test_a_permission(rig, kube):
    scene = Scene(rig, kube)
    await scene.start()
    role = scene.rights[0]
    # Its watches stay allowed, since their recovery would wake every object by itself.
    read_only = [{**rule, "verbs": ["get", "list", "watch"]} for rule in role["rules"]]
    await kube.patch(role, {"rules": read_only})

    async def refused():
        try:
            await client.apply(ConfigMap("canary", namespace=scene.b))
        except caulk.Forbidden:
            return True

    async with scene.operator_client() as client:
        await eventually(refused)
    await rig.create(widget(parts=[scene.b]))
    assert "forbidden" in (await rig.ready()).message
    await kube.patch(role, {"rules": role["rules"]})
    await eventually(lambda: kube.get(ConfigMap, "w", namespace=scene.b))


async def test_a_kind(rig, kube, control_plane):
    async def reconcile(w, ctx):
        await ctx.apply(Nut("nut"))

    await rig.start(reconcile, owns=[caulk.Kind("late.caulk.dev/v1", "*")], backoff=NO_RETRY)
    await rig.create(widget())
    await asyncio.to_thread(control_plane.install, [NUTS])
    await eventually(lambda: kube.get(Nut, "nut"))


async def test_nothing_is_asked_for_an_object_that_has_gone(rig, kube):
    async def reconcile(w, ctx):
        await ctx.get(caulk.Kind("never.caulk.dev/v1", "Nut"), "nut")

    await rig.start(reconcile, reads=[caulk.Kind("never.caulk.dev/v1", "*")], backoff=NO_RETRY)
    w = await rig.create(widget())
    assert missing(rig)
    await kube.delete(w)
    await eventually(lambda: not missing(rig))
