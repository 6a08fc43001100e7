"""The provider and the simulated control plane, as Cluster API's own controllers need them."""

import re
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization

import caulk
from caulk.clusters import app
from caulk.clusters.api import keys
from caulk.clusters.api.base import Secret
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import Machine
from caulk.clusters.core.credentials import authority_in
from caulk.clusters.scale.cluster_api import ClusterApi
from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.process import ScaleOperator
from caulk.clusters.scale.workload import CREATED, SCALED, UPGRADED
from tests.cli.commands import caulk as command
from tests.clusters import real
from tests.clusters.support import PATIENCE, World, cluster, needs_upstream, until, upstream


async def test_the_control_plane_alone_keeps_the_machines_and_adds_kubeadms_secrets(
    world, kube, operate
):
    await world.start()
    await kube.create(cluster())
    await world.reaches()
    await world.quiet()
    await world.controllers.stop()
    before = await world.objects()

    alone = await operate(app.build_control_plane(), check_permissions=False, guards=False)
    await alone.quiet(timeout=PATIENCE)

    after = await world.objects()
    assert {key: after[key] for key in before} == before
    assert after.keys() - before.keys() == {("Secret", f"one-{x}") for x in ("etcd", "proxy", "sa")}
    for name in ("one-etcd", "one-proxy"):
        assert authority_in(await kube.get(Secret, name))
    pair = (await kube.get(Secret, "one-sa")).data
    private = serialization.load_pem_private_key(pair["tls.key"], None)
    assert serialization.load_pem_public_key(pair["tls.crt"]) == private.public_key()


async def test_the_control_plane_alone_says_that_it_does_not_remediate(world, kube, operate):
    async def warnings():
        events = await kube.list(caulk.Kind("v1", "Event"))
        return [each["message"] for each in events if each["reason"] == "NotRemediated"]

    await world.start()
    await kube.create(cluster())
    await world.reaches()
    await world.controllers.stop()
    alone = await operate(app.build_control_plane(), check_permissions=False, guards=False)
    await alone.quiet(timeout=PATIENCE)
    assert await warnings() == []

    [machine] = await kube.list(Machine.__kind__, labels=keys.CONTROL_PLANE)
    conditions = machine["status"]["conditions"]
    asked = conditions[0] | {"type": "OwnerRemediated", "status": "False"}
    await kube.patch(
        machine, {"status": {"conditions": [*conditions, asked]}}, subresource="status"
    )
    [said] = await until(warnings)
    assert said.startswith(f"Machine {machine['metadata']['name']} has failed its health check")


async def test_a_host_that_has_lost_its_status_does_not_start_again(world, kube):
    await world.start()
    slow = {"inMemory": {"vm": {"provisioning": {"startupDuration": "1h"}}}}
    spec = {"providerID": "in-memory://moved", "backend": slow}
    paused = {"cluster.x-k8s.io/paused": ""}
    await kube.create(DevMachine.__kind__("moved", annotations=paused, spec=spec))
    assert (await world.condition("Ready", "Ready", "moved", DevMachine)).status == "True"
    assert (await kube.get(DevMachine, "moved")).status.initialization.provisioned


@needs_upstream
def test_the_in_memory_class_lives_its_life_under_cluster_apis_controllers():
    real.confined(_life)


async def _life(proxy, kube, release):
    plane, world = proxy.control_plane, World(None, kube)
    accounts = await command("clusters", "manifests", "--only=rbac")
    plane.kubectl("apply", "--filename=-", input=accounts.out)
    ours = [
        ScaleOperator(name, [f"--kubeconfig={plane.kubeconfig_for(account, 'clusters-system')}"])
        for name, account in (("control-plane", "clusters"), ("provider", "clusters-provider"))
    ]

    def manifest(shape):
        [made] = upstream(
            "cluster-template-in-memory",
            CLUSTER_NAME="one",
            NAMESPACE=kube.namespace,
            KUBERNETES_VERSION=shape.version,
            CONTROL_PLANE_MACHINE_COUNT=1,
            WORKER_MACHINE_COUNT=shape.workers,
        )
        return made

    async with ClusterApi(proxy, release) as theirs, (duplicates := Duplicates(kube)).watching():
        try:
            for each in ours:
                await each.start_serving()
            for each in upstream("clusterclass-in-memory"):
                await kube.create(each)
            await kube.create(manifest(CREATED))
            await world.reaches(CREATED)
            await until(lambda: _nodes_are_annotated(kube))

            duplicates.workers = 2
            await kube.patch(manifest(SCALED), {"spec": manifest(SCALED)["spec"]})
            await world.reaches(SCALED)
            duplicates.control_plane, duplicates.workers = 2, 3
            await kube.patch(manifest(UPGRADED), {"spec": manifest(UPGRADED)["spec"]})
            await world.reaches(UPGRADED)

            reasons = {each["reason"] for each in await kube.list(caulk.Kind("v1", "Event"))}
            assert {"SuccessfulDrainNode", "NodeVolumesDetached"} <= reasons
            assert not [each for each in reasons if re.match("Failed.*(Node|Volume)", each)]
            # The provider keeps patches only in memory, so the core must send them again.
            await ours[1].restart()
            await until(lambda: _nodes_are_annotated(kube))
            await world.delete()
            assert duplicates.found == {}
            assert theirs.installation.missing_rules == []
            assert [each.output for each in ours if "ERROR" in each.output] == []
        except BaseException as error:
            for each in (*ours, *(each.process for each in theirs.containers.values())):
                error.add_note(each.output[-3000:])
            raise AssertionError("\n".join([repr(error), *error.__notes__])) from error
        finally:
            for each in ours:
                each.kill()


async def _nodes_are_annotated(kube):
    machines = {each.name for each in await kube.list(Machine)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kubeconfig")
        path.write_bytes((await kube.get(Secret, "one-kubeconfig")).data["value"])
        async with caulk.Client(path) as there:
            nodes = await there.list(caulk.Kind("v1", "Node"))
    annotations = [each["metadata"].get("annotations", {}) for each in nodes]
    return {each.get("cluster.x-k8s.io/machine") for each in annotations} == machines
