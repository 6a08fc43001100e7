"""A release with an object in another namespace, where the operator has only a Role."""

import pytest

import caulk
from caulk.helm.operator.app import HelmOptions, build
from caulk.helm.operator.watches import read_watches
from caulk.testing import eventually
from tests.helm.support import Kit, both_helms
from tests.support import ConfigMap, Event, Namespace, gone

Definition = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
Role = caulk.Kind("rbac.authorization.k8s.io/v1", "Role")


@pytest.fixture
async def other(rig, operate, kube):
    """The namespace, once Kits "k" and "moved" each have a ConfigMap there."""
    await kube.create(Namespace(other := f"{kube.namespace}-b"))
    watches = read_watches(rig.write_watches(), rig.program)
    rig.app = build(watches, rig.program.path, HelmOptions())
    rig.app.allow(ConfigMap, "get", "list", "watch", "create", "update", "patch", "delete")
    rig.app.allow(Definition, "get", "create")
    rig.running = await operate(rig.app, namespaces=[kube.namespace, other])
    for name in ("k", "moved"):
        await rig.create(name, objects=[ConfigMap(f"{name}-far", namespace=other)])
        assert await kube.get(ConfigMap, f"{name}-far", namespace=other)
    return other


@both_helms
async def test_a_release_is_upgraded_and_uninstalled_after_its_other_namespace_was_deleted(
    other, rig, kube, caplog
):
    async def upgraded():
        return (await rig.data("moved"))["text"] == "new"

    await kube.delete(Namespace(other))
    await eventually(gone(kube, Namespace, other), timeout=60)
    await kube.patch(Kit("moved"), {"spec": {"objects": None, "text": "new"}})
    await kube.delete(Kit("k"))
    await eventually(gone(kube, Kit, "k"), timeout=60)
    await eventually(upgraded, timeout=60)
    assert (await kube.get(ConfigMap, "k"), await rig.secrets()) == (None, [])
    assert f"Gave up on ConfigMap k-far in namespace {other}" in caplog.text


async def test_an_uninstall_waits_for_a_namespace_whose_role_is_missing(other, rig, kube):
    async def said_to_wait():
        wanted = f"k-far in namespace {other}, which still exists"
        return any(wanted in each["message"] for each in await kube.list(Event))

    async def refused():
        try:
            await rig.app.client.list(ConfigMap, namespace=other)
        except caulk.Forbidden:
            return True

    [role] = await kube.list(Role, namespace=other)
    await kube.delete(role)
    await eventually(refused)
    await kube.delete(Kit("k"))
    await eventually(said_to_wait)
    del role["metadata"]["resourceVersion"]
    await kube.create(role)
    await eventually(gone(kube, Kit, "k"), timeout=60)
    assert await kube.get(ConfigMap, "k-far", namespace=other) is None
