"""Upstream's webhooks are absent, so the server admits all of this."""

import pytest

from caulk.clusters.api import keys
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.infrastructure import DevCluster, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlaneTemplate,
    Machine,
    MachineDeployment,
    MachineSet,
)
from caulk.clusters.scale import workload
from caulk.formats.merge_patch import merged
from tests.clusters.support import UPSTREAM, cluster, cluster_class, patch, until, variable, workers

WORKERS = {"machineDeploymentClass": {"names": ["worker"]}}
MD = "spec.topology.workers.machineDeployments"


def patching(path, **value):
    """The workers are made last, so all else would be there by the time that this failed."""
    operation = {"op": "add", "path": f"/spec/template/spec/{path}", **value}
    return {"patches": [patch(KubeadmConfigTemplate, WORKERS, operation)]}


REAL = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "AWSClusterTemplate"}
SURGE = {"op": "add", "path": "/spec/template/spec/rollout", "value": {"strategy": 3}}
SIZE = {"variables": [variable("size", required=True, type="integer", maximum=9)]}
PATCH = "spec.patches[patch].definitions[0].jsonPatches[0]"
SLOW = {
    "op": "replace",
    "path": "/spec/template/spec/backend/inMemory/vm/provisioning/startupDuration",
    "value": "ten seconds",
}
REMEDIATED = {"metadata": {"annotations": {keys.REMEDIATE: ""}}}

CASES = [  # of the class, of the topology, and what the message holds
    ({}, {"classRef": {"name": "absent"}}, "spec.topology.classRef.name: there is no ClusterClass"),
    (
        {},
        {"classRef": {"namespace": "far"}},
        "spec.topology.classRef: this operator does not watch",
    ),
    ({}, {"version": "banana"}, "spec.topology.version: 'banana' is not a version"),
    ({}, {"controlPlane": {"replicas": -1}}, "spec.topology.controlPlane.replicas: -1"),
    ({}, {"workers": workers({"name": "a", "class": "gpu"})}, f"{MD}[a].class: there is no gpu"),
    ({}, {"workers": workers({"name": "a", "replicas": -1})}, f"{MD}[a].replicas: -1"),
    ({}, {"workers": workers({"name": "a", "metadata": {"labels": {"a": "b c"}}})}, "labels[a]"),
    ({}, {"workers": {"machinePools": [{"class": "a", "name": "b"}]}}, "not support MachinePools"),
    ({}, {"controlPlane": {"deletion": {"nodeDrainTimeoutSeconds": 5}}}, "not support draining"),
    (
        {},
        {"variables": [{"name": "x", "value": 1}]},
        "spec.topology.variables[x]: the class defines",
    ),
    (SIZE, {}, "spec.topology.variables[size]: is required"),
    (SIZE, {"variables": [{"name": "size", "value": 10}]}, "[size].value: its maximum is 9"),
    (patching("no/such", value=1), {}, f"{PATCH}: cannot add /spec/template/spec/no/such"),
    (patching("files", valueFrom={"template": "{{ nonesuch }}"}), {}, '"nonesuch" not defined'),
    (patching("files", valueFrom={"template": "{{ now }}"}), {}, "the function now"),
    (patching("files", valueFrom={"variable": "builtin.x"}), {}, f"{PATCH}.valueFrom.variable"),
    (
        {"patches": [patch(KubeadmControlPlaneTemplate, {"controlPlane": True}, SURGE)]},
        {},
        "rollout",
    ),
    ({"patches": [patch(KubeadmConfigTemplate, {"controlPlane": True}, SURGE)]}, {}, "matches no"),
    ({"patches": [{"name": "p", "external": {"generatePatchesExtension": "x"}}]}, {}, "extensions"),
    ({"infrastructure": {"templateRef": REAL}}, {}, "not support AWSClusterTemplate"),
    ({"infrastructure": {"templateRef": {"name": "gone"}}}, {}, "no DevClusterTemplate gone"),
    (
        {"patches": [patch(DevMachineTemplate, WORKERS, SLOW)]},
        {},
        "'ten seconds' is not a duration",
    ),
    ({}, {"controlPlane": REMEDIATED}, f"[{keys.REMEDIATE}]: caulk does not support remediation"),
]
BY_THE_SERVER = [  # which only upstream's schemas can find
    (patching("files", value="text"), {}, ".spec.template.spec.files"),
    (patching("format", value="punched-cards"), {}, "spec.template.spec.format"),
]


@pytest.mark.long
async def test_nothing_is_made_of_a_wrong_cluster(world, kube, proxy):
    cases = CASES + (BY_THE_SERVER if UPSTREAM.exists() else [])
    await world.start()
    for number, (of_class, of_topology, _) in enumerate(cases):
        await kube.create(cluster_class(name := f"case-{number}", **of_class))
        await kube.create(cluster(name, **merged({"classRef": {"name": name}}, of_topology)))
    for number, (*_, phrase) in enumerate(cases):
        said = await world.condition("TopologyReconciled", "ReconcileFailed", f"case-{number}")
        assert (said.status, phrase in said.message) == ("False", True), said.message
    await kube.create(cluster(long := "x" * 64))
    said = await world.condition("TopologyReconciled", "ReconcileFailed", long)
    assert said.message.startswith("metadata.name: ")
    await world.quiet()
    assert {each.resource for each in proxy.writes} <= {"clusters", "clusterclasses", "events"}

    await world.change("case-2", version="v1.33.0")
    await world.reaches(name="case-2")
    for each in await kube.list(Cluster):
        await kube.delete(each)

    async def all_gone():
        return not await kube.list(Cluster)

    await until(all_gone)


async def test_a_running_cluster_is_left_as_it_is(world, kube):
    await world.start()
    await kube.create(good := cluster())
    await world.reaches()
    await world.quiet()
    before = await world.objects()
    fewer = {"workers": None}  # which would delete the workers, if any of it were acted on
    for spec, phrase in [
        ({"topology": {"version": "v1.32.9", **fewer}}, "v1.32.9 would be a downgrade"),
        ({"topology": {"version": "v1.35.0"}}, "v1.35.0 skips a minor version"),
        ({"topology": {"version": "v1.33.0", "classRef": {"name": "absent"}}}, "no ClusterClass"),
        ({"topology": None}, "spec.topology: cannot be removed"),
        (good["spec"] | {"clusterNetwork": {"pods": {"cidrBlocks": ["10/8"]}}}, "cidrBlocks[0]"),
        ({"clusterNetwork": None, "controlPlaneRef": {"name": "other"}}, "cannot be changed"),
    ]:
        await kube.patch(good, {"spec": spec})
        assert phrase in (await world.condition("TopologyReconciled", "ReconcileFailed")).message

    later = '{{ semverCompare ">=1.34.0" .builtin.machineDeployment.version }}'
    wrong = [("no/such", "workers could not follow to v1.34.0"), ("format", "that is refused")]
    for number, (path, phrase) in enumerate(wrong[: 1 + UPSTREAM.exists()]):
        patches = [patching(path, value="x")["patches"][0] | {"enabledIf": later}]
        await kube.create(cluster_class(name := f"later-{number}", patches=patches))
        upgrade = cluster(classRef={"name": name}, version="v1.34.0")
        await kube.patch(good, {"spec": upgrade["spec"] | {"controlPlaneRef": None}})
        assert phrase in (await world.condition("TopologyReconciled", "ReconcileFailed")).message

    async def references():
        spec = (await kube.get(Cluster, "one")).spec
        return spec.infrastructure_ref and spec.control_plane_ref

    for topology in ({"version": "v1.32.9"}, None):
        dropped = {"infrastructureRef": None, "controlPlaneRef": None, "topology": topology}
        await kube.patch(good, {"spec": dropped})
        await until(references)
    await world.quiet()
    assert await world.objects() == before
    await world.delete()


async def test_what_others_do_around_a_running_cluster_deletes_nothing_of_it(world, kube):
    async def refused(phrase):
        async def said():
            found = (await kube.get(Cluster, "one")).status.condition("TopologyReconciled")
            return phrase in found.message

        await until(said)
        await world.quiet()
        assert (await world.objects()).keys() >= before.keys()

    await world.start()
    foreign = await kube.create(Secret.__kind__("one-kubeconfig"))
    await kube.create(cluster())
    said = await world.condition("ControlPlaneAvailable", "NameTaken")
    assert "one-kubeconfig already exists" in said.message
    assert said.message.endswith("rename or delete one of them")
    await kube.delete(foreign)
    await world.reaches()
    await world.quiet()
    before, hosts = await world.objects(), await kube.get(DevMachineTemplate, workload.NAME)
    for wrong, phrase in [
        ({"spec": {"backend": {"inMemory": None, "docker": {}}}}, "the Docker backend"),
        ({"metadata": {"labels": {"a": "b c"}}}, "spec.template.metadata.labels[a]"),
    ]:
        await kube.patch(hosts, {"spec": {"template": wrong}})
        await refused(phrase)
        assert await world.objects() == before
        undo = [{"op": "replace", "path": "/spec/template", "value": hosts.spec.template}]
        await kube.patch(hosts, undo)

    for kind, key in ((Machine, keys.REMEDIATE), (DevCluster, keys.MANAGED_BY)):
        obj, *_ = await kube.list(kind)
        await kube.patch(obj, {"metadata": {"annotations": {key: ""}}})
        assert key in (await world.condition("Ready", "NotSupported", obj.name, kind)).message
        await kube.patch(obj, {"metadata": {"annotations": {key: None}}})

    [original] = await kube.list(MachineDeployment.__kind__)
    metadata = {"name": "zz-copy", "labels": original["metadata"]["labels"]}
    spec = original["spec"] | {"replicas": 0}
    await kube.create(MachineDeployment.__kind__("zz-copy", metadata=metadata, spec=spec))
    await refused("and zz-copy bear its label")
    await world.delete()


async def test_an_orphaned_cluster_is_taken_back_with_every_machine(world, kube, proxy):
    await world.start()
    await kube.create(cluster())
    one = await world.reaches()
    await world.quiet()
    before = await world.objects()
    await kube.delete(one, propagation="Orphan")

    async def gone():
        return not await kube.get(Cluster, "one")

    await until(gone)
    await world.quiet()
    assert (await world.objects()).keys() == before.keys()

    references = {
        "infrastructureRef": one.spec.infrastructure_ref,
        "controlPlaneRef": one.spec.control_plane_ref,
    }
    # The topology comes first, before the deployment has joined the new Cluster.
    with proxy.reject(resource="machinedeployments", where=is_joining, times=None):
        await kube.create(merged(cluster(), {"spec": references}))
        await world.condition("TopologyReconciled", "ReconcileSucceeded")
    await world.reaches()
    await world.quiet()
    assert (await world.objects()).keys() == before.keys()
    assert [each for each in proxy.writes if each.verb == "delete"] == []

    # Its deployment now has a name that the Cluster would not give it.
    [group] = await kube.list(MachineDeployment)
    for lost in (None, "other"):
        await kube.patch(
            group, {"metadata": {"labels": {keys.WORKER_NAME: lost, keys.OWNED: None}}}
        )
        said = await world.condition("TopologyReconciled", "ReconcileFailed")
        assert f"{group.name} has lost its label {keys.WORKER_NAME}=md-0" in said.message
        await kube.patch(group, {"metadata": {"labels": {keys.WORKER_NAME: "md-0"}}})
        await world.condition("TopologyReconciled", "ReconcileSucceeded")
    await world.quiet()
    assert (await world.objects()).keys() == before.keys()
    await world.delete()


def is_joining(request):
    return b"ownerReferences" in request.body and b"selector" not in request.body


async def test_a_template_stays_while_another_cluster_or_class_refers_to_it(world, kube):
    async def templates(count):
        return len(await kube.list(DevMachineTemplate, labels=keys.WORKER_NAME)) == count

    async def workerless():
        return not await kube.list(KubeadmConfigTemplate, labels=keys.WORKER_NAME)

    await world.start()
    await kube.create(cluster(workers=workers({"name": "md-0", "replicas": 0})))
    [group] = await until(lambda: kube.list(MachineDeployment))
    machine = {
        "clusterName": "other",
        "bootstrap": {"dataSecretName": "none"},
        "infrastructureRef": group.spec.template.spec.infrastructure_ref,
    }
    spec = {"clusterName": "other", "selector": {}, "template": {"spec": machine}}
    borrower = await kube.create(MachineSet.__kind__("borrower", spec=spec))
    await world.condition("ScalingUp", "ClusterNotFound", "borrower", MachineSet)
    await world.change(workers=None)
    await until(workerless)
    await world.quiet()
    assert await templates(1)
    lent = {"apiVersion": DevMachineTemplate.__kind__.api_version, "kind": "DevMachineTemplate"}
    lent["name"] = machine["infrastructureRef"].name
    plane = {"machineInfrastructure": {"templateRef": lent}}
    other_class = await kube.create(cluster_class("other", controlPlane=plane))
    await world.condition("VariablesReady", "VariablesReady", "other", ClusterClass)
    await kube.delete(borrower)
    await world.quiet()
    assert await templates(1)
    await kube.delete(other_class)
    await until(lambda: templates(0))
