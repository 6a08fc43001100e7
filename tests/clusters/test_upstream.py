"""Cluster API's own classes and templates, unchanged."""

import asyncio
import subprocess

import pytest

from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.infrastructure import DevMachineTemplate
from caulk.clusters.api.machines import KubeadmControlPlane, Machine
from caulk.clusters.scale.workload import CREATED
from caulk.sandbox.programs import find
from tests.clusters.support import needs_upstream, until, upstream

pytestmark = needs_upstream


def template(name, namespace):
    [manifest] = upstream(
        name,
        CLUSTER_NAME="one",
        NAMESPACE=namespace,
        KUBERNETES_VERSION=CREATED.version,
        CONTROL_PLANE_MACHINE_COUNT=1,
        WORKER_MACHINE_COUNT=1,
    )
    return manifest


@pytest.mark.long
async def test_kubectl_watches_the_in_memory_cluster_come_up(world, kube, tmp_path):
    await world.start(*upstream("clusterclass-in-memory"))
    await kube.create(template("cluster-template-in-memory", kube.namespace))
    secret = await until(lambda: kube.get(Secret, "one-kubeconfig"))
    (tmp_path / "config").write_bytes(secret.data["value"])
    program = await asyncio.to_thread(find, "kubectl")

    def run(*arguments):
        return asyncio.create_subprocess_exec(
            *(program, *arguments, f"--kubeconfig={tmp_path}/config"),
            env={"HOME": str(tmp_path)},
            stdout=subprocess.PIPE,
        )

    kubectl = await run("get", "nodes", "--watch")
    try:
        heading, *rows = [(await kubectl.stdout.readline()).decode().split() for _ in range(3)]
    finally:
        kubectl.kill()
        await kubectl.communicate()
    assert heading == ["NAME", "STATUS", "ROLES", "AGE", "VERSION"]
    assert {(row[1], row[2], row[4]) for row in rows} == {
        ("Ready", "control-plane", "v1.33.0"),
        ("Ready", "<none>", "v1.33.0"),
    }
    kubectl = await run("describe", "node", rows[0][0])
    described, _ = await kubectl.communicate()
    assert (kubectl.returncode, f"in-memory://{rows[0][0]}" in described.decode()) == (0, True)
    await world.reaches(CREATED)
    assert {m.status.node_ref.name for m in await kube.list(Machine)} == {row[0] for row in rows}
    await world.delete()


async def test_the_quick_start_is_rendered_and_its_docker_refused(world, kube):
    await world.start(*upstream("clusterclass-quick-start"))
    manifest = template("cluster-template-development", kube.namespace)
    manifest["spec"]["topology"]["variables"] = [
        {"name": "etcdImageTag", "value": "3.5.3-0"},
        {"name": "podSecurityStandard", "value": {"enforce": "privileged"}},
    ]
    await kube.create(manifest)
    assert "Docker" in (await world.condition("InfrastructureReady", "NotSupported")).message
    assert "Docker" in (await world.condition("ControlPlaneAvailable", "NotSupported")).message

    await world.condition("TopologyReconciled", "ClusterCreating")
    variables = (await kube.get(Cluster, "one")).spec.topology.variables
    assert [each.name for each in variables[2:]] == ["imageRepository", "coreDNSImageTag"]
    assert variables[1].value["audit"] == "restricted"
    [plane] = await kube.list(KubeadmControlPlane)
    config = plane.spec.kubeadm_config_spec
    assert config["clusterConfiguration"]["etcd"] == {"local": {"imageTag": "3.5.3-0"}}
    assert config["clusterConfiguration"].keys() == {"etcd", "apiServer"}
    assert 'enforce: "privileged"' in config["files"][0]["content"]
    assert "pod-security.admission.config.k8s.io/v1\n" in config["files"][0]["content"]
    hosts = await kube.get(
        DevMachineTemplate, plane.spec.machine_template.spec.infrastructure_ref.name
    )
    assert hosts.spec.template["spec"]["backend"]["docker"]["customImage"] == "kindest/node:v1.33.0"
    assert await kube.list(Machine) == []
    await world.delete()


async def test_a_class_with_cel_is_refused_by_name(world):
    await world.start(*upstream("e2e-clusterclass-quick-start"))
    said = await world.condition("VariablesReady", "NotSupported", "quick-start", ClusterClass)
    assert "spec.variables[kubeadmControlPlaneMaxSurge]" in said.message
    assert "CEL" in said.message
