"""The source for Cluster API, on its own CRD."""

import asyncio
from pathlib import Path

import pytest

import caulk
from caulk.fleet import ClusterAPI
from caulk.formats.manifests import read_manifests
from caulk.testing import eventually
from tests.fleet.fake import secret
from tests.fleet.test_namespaces import restart_without_secrets
from tests.support import Secret, widget

CRD = Path(__file__).parents[3] / "shared/upstream/cluster-api/crds/cluster.x-k8s.io_clusters.yaml"
SECRET_TYPE = "cluster.x-k8s.io/secret"
PROVISIONED = {
    "v1beta1": {"infrastructureReady": True},
    "v1beta2": {"initialization": {"infrastructureProvisioned": True}},
}


@pytest.fixture
def control_plane(far_plane):
    """The shared one may hold other tests' Clusters, at other versions."""
    return far_plane


def _stand_in():
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"schema": {"openAPIV3Schema": anything}, "subresources": {"status": {}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "clusters.cluster.x-k8s.io"},
        "spec": {
            "group": "cluster.x-k8s.io",
            "scope": "Namespaced",
            "names": {"kind": "Cluster", "plural": "clusters"},
            "versions": [{"name": name, **version} for name in PROVISIONED],
        },
    }


async def serve_clusters(control_plane, newest):
    """As a release does whose newest version is that. Without ../shared, a stand-in serves."""
    crd = read_manifests(CRD)[0].object if CRD.exists() else _stand_in()
    for each in crd["spec"]["versions"]:
        each.update(served=each["name"] <= newest, storage=each["name"] == newest)
    await asyncio.to_thread(control_plane.install, [crd])
    return caulk.Kind(f"cluster.x-k8s.io/{newest}", "Cluster")


@pytest.mark.parametrize("version", PROVISIONED)
async def test_a_cluster_is_connected_from_provisioning_until_it_has_gone(
    rig, kube, fake, control_plane, version
):
    async def provision():
        path = f"/apis/{kind.api_version}/namespaces/{kube.namespace}/clusters/a/status"
        patch = {"status": PROVISIONED[version]}
        await kube.request("PATCH", path, patch, content_type="application/merge-patch+json")

    kind = await serve_clusters(control_plane, version)
    spec = {"controlPlaneEndpoint": {"host": "a.invalid", "port": 6443}}
    cluster = await kube.create(kind("a", metadata={"finalizers": ["example.com/slow"]}, spec=spec))
    await rig.start(source=ClusterAPI())
    assert "not provisioned" in rig.health("a").message
    await rig.create(widget(text="a"))

    await provision()
    await eventually(lambda: "a-kubeconfig does not exist" in rig.health("a").message)
    await kube.create(Secret("a-ca"))
    labels = {"cluster.x-k8s.io/cluster-name": "a"}
    made = {**secret("a-kubeconfig", fake.kubeconfig(), labels=labels), "type": SECRET_TYPE}
    kubeconfig = await kube.create(made)
    await rig.until_count(3)
    assert rig.app.statistics().cached["v1/Secret"].objects == 1

    fake.tokens.add("second")
    rotated = secret("a-kubeconfig", fake.kubeconfig(user={"token": "second"}))
    await kube.patch(kubeconfig, {"data": rotated["data"]})
    await eventually(lambda: "Bearer second" in fake.authorizations)
    [member] = rig.fleet._members.by_name.values()
    assert await rig.fleet._members.confirm(member.cluster)

    await kube.delete(cluster)
    await rig.running.quiet()
    await kube.delete(kubeconfig)
    await rig.running.quiet()
    assert (rig.health("a").connected, fake.counts["discoveries"]) == (True, 1)

    await kube.patch(cluster, {"metadata": {"finalizers": None}})
    await rig.until_ready("ClusterNotFound")
    await eventually(lambda: not fake.open)

    owner = {"apiVersion": kind.api_version, "kind": "Cluster", "name": "a"}
    made["metadata"]["ownerReferences"] = [{**owner, "uid": cluster["metadata"]["uid"]}]
    made["metadata"]["finalizers"] = ["example.com/slow"]
    left = await kube.create(made)
    cluster = await kube.create(kind("a", spec=spec))
    await provision()
    await eventually(lambda: rig.health("a") and "an earlier Cluster" in rig.health("a").message)
    await kube.patch(left, {"metadata": {"finalizers": None}})
    await kube.delete(cluster)


async def test_a_namespace_whose_secrets_are_forbidden_does_not_hold_up_the_start(
    rig, kube, fake, control_plane, elsewhere
):
    kind = await serve_clusters(control_plane, "v1beta2")
    for namespace in (kube.namespace, elsewhere):
        cluster = await kube.create(kind("a", namespace=namespace, spec={"paused": False}))
        await kube.patch(cluster, {"status": PROVISIONED["v1beta2"]}, subresource="status")
    await kube.create(secret("a-kubeconfig", fake.kubeconfig()))
    await rig.start(source=ClusterAPI(), settings={"namespaces": [kube.namespace, elsewhere]})
    async with asyncio.timeout(30):
        await restart_without_secrets(rig, kube, elsewhere)
    await rig.until_up("a")
