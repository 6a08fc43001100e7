import asyncio
import json

import pytest

import caulk
from caulk.fleet import Cluster, ClusterAPI, Contexts, Source
from caulk.fleet.sources import contexts
from caulk.testing import eventually
from tests.fleet.fake import secret
from tests.support import Secret, widget

PROVISIONED = {
    "v1beta1": {"infrastructureReady": True},
    "v1beta2": {"initialization": {"infrastructureProvisioned": True}},
}


async def serve_clusters(control_plane, version):
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    versions = [
        {
            "name": name,
            "served": name == version,
            "storage": name == version,
            "schema": {"openAPIV3Schema": anything},
        }
        for name in PROVISIONED
    ]
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": "clusters.cluster.x-k8s.io",
            "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
        },
        "spec": {
            "group": "cluster.x-k8s.io",
            "scope": "Namespaced",
            "names": {"kind": "Cluster", "plural": "clusters"},
            "versions": versions,
        },
    }
    await asyncio.to_thread(control_plane.install, [crd])
    return caulk.Kind(f"cluster.x-k8s.io/{version}", "Cluster")


@pytest.mark.parametrize("version", PROVISIONED)
async def test_a_cluster_of_cluster_api_is_connected_from_provisioning_until_it_has_gone(
    rig, kube, fake, control_plane, version
):
    kind = await serve_clusters(control_plane, version)
    cluster = await kube.create(kind("a", metadata={"finalizers": ["example.com/slow"]}))
    await rig.start(source=ClusterAPI())
    assert "not provisioned" in rig.health("a").message
    await rig.create(widget(text="a"))

    await kube.patch(cluster, {"status": PROVISIONED[version]})
    await eventually(lambda: "a-kubeconfig does not exist" in rig.health("a").message)
    await kube.create(Secret("a-ca"))
    kubeconfig = await kube.create(secret("a-kubeconfig", fake.kubeconfig(), labels={}))
    await rig.until_count(3)
    assert rig.app.statistics().cached["v1/Secret"].objects == 1

    await kube.delete(cluster)
    await rig.running.quiet()
    await kube.delete(kubeconfig)
    await rig.running.quiet()
    assert (rig.health("a").connected, fake.counts["discoveries"]) == (True, 1)

    await kube.patch(cluster, {"metadata": {"finalizers": None}})
    await rig.until_ready("ClusterNotFound")
    await eventually(lambda: not fake.open)

    left = secret("a-kubeconfig", fake.kubeconfig(), labels={})
    owner = {"apiVersion": kind.api_version, "kind": "Cluster", "name": "a"}
    left["metadata"]["ownerReferences"] = [{**owner, "uid": cluster["metadata"]["uid"]}]
    left["metadata"]["finalizers"] = ["example.com/slow"]
    left = await kube.create(left)
    await kube.create(kind("a", status=PROVISIONED[version]))
    await eventually(lambda: rig.health("a") and "an earlier Cluster" in rig.health("a").message)
    await kube.patch(left, {"metadata": {"finalizers": None}})


async def test_a_source_of_ones_own_and_a_namesake_that_inherits_nothing(rig, fake):
    rosters = []

    class Inventory(Source):
        async def follow(self, roster):
            rosters.append(roster)
            roster.put(Cluster("a", uid="first"), fake.kubeconfig())

    await rig.start(source=Inventory())
    assert (await rig.create(widget(text="a"))).status.count == 3
    [roster] = rosters

    roster.put(Cluster("a", uid="first", labels={"new": "label"}), fake.kubeconfig())
    assert rig.health("a").connected
    roster.put(Cluster("a", uid="second"), fake.kubeconfig())
    assert (rig.health("a").connected, rig.health("a").last_success) == (False, None)
    await rig.until_up("a")
    assert fake.counts["discoveries"] == 2

    roster.remove("a")
    await rig.until_ready("ClusterNotFound")


async def test_a_source_that_fails_stops_the_operator_with_its_error(rig, tmp_path):
    with pytest.raises(caulk.ConfigError, match="cannot read the kubeconfig"):
        await rig.start(source=Contexts(tmp_path / "absent"))


async def test_the_contexts_of_a_file_are_followed_and_survive_its_being_broken(
    rig, fake, fakes, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(contexts, "INTERVAL", 0.02)
    (tmp_path / "token").write_text("token-of-a")
    first = json.loads(fake.kubeconfig(user={"token": "", "tokenFile": "token"}))
    first["contexts"].append({"name": "arn:aws:eks/broken", "context": {"cluster": "absent"}})
    file = tmp_path / "kubeconfig"
    file.write_text(json.dumps(first))
    await rig.start(source=Contexts(file))
    assert (await rig.create(widget(text="a"))).status.count == 3
    assert "no cluster 'absent'" in rig.health("arn:aws:eks/broken").message

    file.write_text("")
    await eventually(lambda: "Keeping the clusters as they were" in caplog.text)
    assert rig.health("a").connected

    file.write_text((await fakes("b")).kubeconfig())
    await rig.until_up("b")
    assert list(rig.fleet.health()) == ["b"]
