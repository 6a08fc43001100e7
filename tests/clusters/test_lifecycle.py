"""A cluster's life when nothing goes wrong."""

import asyncio
import socket
from datetime import UTC, datetime

import pytest

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.infrastructure import DevMachine, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlane,
    Machine,
    MachineDeployment,
    MachineHealthCheck,
    MachineSet,
)
from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.workload import NAME, Shape
from tests.clusters.support import by_hand, cluster, cluster_class, patch, until, variable, workers


async def test_restarts_change_nothing_and_bring_the_nodes_back(world, kube, proxy):
    await world.start()
    await kube.create(cluster(version="1.33.0"))
    found = await world.reaches()
    await world.quiet()
    before = await world.objects()

    await world.provider.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", found.spec.control_plane_endpoint.port))
    await world.controllers.stop()
    await world.provider.start()
    await world.controllers.start()
    await world.reaches()
    await world.quiet()
    assert await world.objects() == before

    proxy.clear()
    apps = world.controllers.app, world.provider.app
    for controller in (
        caulk.Controller(s, app._inner) for app in apps for s in app._spec.controllers
    ):
        for name in ("one", *(name for _, name in before)):
            controller.wake(name, namespace=kube.namespace)
    await world.quiet()
    assert proxy.writes == []


async def test_deletion_takes_workers_then_the_control_plane_then_the_rest(world, kube, proxy):
    await world.start()
    await kube.create(cluster())
    await world.reaches()
    await kube.patch(cluster(), {"spec": {"paused": True}})
    await kube.delete(cluster())
    await world.condition("Paused", "Paused")
    await world.quiet()
    assert [w for w in proxy.writes if w.verb == "delete"] == []

    [worker] = await kube.list(Machine, labels=keys.WORKER_NAME)
    hooks = {
        f"{keys.PRE_DRAIN_HOOK}/a": "WaitingForPreDrainHook",
        f"{keys.PRE_TERMINATE_HOOK}/b": "WaitingForPreTerminateHook",
    }
    await kube.patch(worker, {"metadata": {"annotations": dict.fromkeys(hooks, "")}})
    await kube.patch(cluster(), {"spec": {"paused": None}})
    for hook, reason in hooks.items():
        assert hook in (await world.condition("Deleting", reason, worker.name, Machine)).message
        assert len(await kube.list(DevMachine)) == 2
        await kube.patch(worker, {"metadata": {"annotations": {hook: None}}})
    await world.delete()
    # A delete names a version, so one that crosses a write of status is refused and sent again.
    deleted = [w.resource for w in proxy.writes if w.verb == "delete" and w.status != 409]
    assert [each for each in deleted if each not in ("devmachines", "kubeadmconfigs")] == [
        *("machinedeployments", "machinesets", "machines"),
        *("kubeadmcontrolplanes", "machines"),
        "devclusters",
    ]
    await world.quiet()
    assert world.controllers.app.statistics().clusters == 0


@pytest.mark.long
async def test_an_upgrade_goes_in_order_and_waits_where_it_is_deferred(world, kube):
    def groups(**annotations):
        last = {"name": "a", "replicas": 1, "metadata": {"annotations": annotations or {"x": "y"}}}
        return workers({"name": "c", "replicas": 1}, {"name": "b", "replicas": 1}, last)

    await world.start()
    await kube.create(cluster(workers=groups(**{keys.DEFER_UPGRADE: ""})))
    await world.reaches(Shape("v1.33.0", 3))
    events = []

    async def record():
        async for change in kube.watch(Machine):
            role = change.object.metadata.labels.get(keys.WORKER_NAME, "plane")
            if change.type != "MODIFIED":
                events.append((change.type, role))

    recording = asyncio.create_task(record())
    await until(lambda: len(events) == 4)
    hook = f"{keys.BEFORE_UPGRADE_HOOK}/backup"
    await kube.patch(cluster(), {"metadata": {"annotations": {hook: ""}}})
    await world.change(version="v1.34.0")
    assert hook in (await world.condition("TopologyReconciled", "ClusterUpgrading")).message
    assert [each.spec.version for each in await kube.list(KubeadmControlPlane)] == ["v1.33.0"]
    await kube.patch(cluster(), {"metadata": {"annotations": {hook: None}}})
    await world.condition("TopologyReconciled", "MachineDeploymentsUpgradeDeferred")
    await world.change(workers=groups())
    await world.reaches(Shape("v1.34.0", 3))
    await until(lambda: len(events) >= 12)
    recording.cancel()
    await asyncio.wait([recording])
    assert events[4:] == [
        (type, role) for role in ("plane", *"cba") for type in ("ADDED", "DELETED")
    ]


async def test_a_new_spec_rotates_templates_and_new_metadata_does_not(world, kube):
    value = {"valueFrom": {"template": "[echo {{ .word | upper }} {{ .builtin.cluster.name }}]"}}
    command = {"op": "add", "path": "/spec/template/spec/preKubeadmCommands", **value}
    custom = cluster_class(
        "custom",
        variables=[variable("word", type="string", default="first")],
        patches=[
            patch(KubeadmConfigTemplate, {"machineDeploymentClass": {"names": ["work*"]}}, command)
        ],
        infrastructure={"naming": {"template": "{{ .cluster.name }}-infra-{{ .random }}"}},
    )
    await world.start()
    await kube.create(custom)
    await kube.create(cluster(classRef={"name": "custom"}))
    found = await world.reaches()
    assert found.spec.infrastructure_ref.name.startswith("one-infra-")
    before = (await world.objects()).keys()

    async def labelled():
        return await kube.list(Machine, labels={"team": "red"})

    await world.change(workers=workers({"name": "md-0", "metadata": {"labels": {"team": "red"}}}))
    [worker] = await until(labelled)
    [group] = await kube.list(MachineDeployment)
    await kube.patch(group, {"metadata": {"labels": {keys.WORKER_NAME: None}}})
    await until(lambda: kube.list(MachineDeployment, labels=keys.WORKER_NAME))
    await world.quiet()
    assert (await world.objects()).keys() == before

    async def rolled():
        machines, sets = await labelled(), await kube.list(MachineSet)
        configs = await kube.list(KubeadmConfigTemplate, labels=keys.OWNED)
        return (
            worker.name not in [m.name for m in machines] and len(sets + configs) == 2 and configs
        )

    await world.change(variables=[{"name": "word", "value": "second"}])
    [template] = await until(rolled)
    assert template.spec.template["spec"]["preKubeadmCommands"] == ["echo SECOND one"]
    assert ("KubeadmConfigTemplate", template.name) not in before


@pytest.mark.long
async def test_a_control_plane_of_three_changes_one_machine_at_a_time(world, kube):
    async def settled(replicas, unlike=""):
        [plane] = await kube.list(KubeadmControlPlane)
        status, name = plane.status, plane.spec.machine_template.spec.infrastructure_ref.name
        counts = {status.replicas, status.available_replicas, status.up_to_date_replicas}
        current = status.observed_generation == plane.metadata.generation
        return current and counts == {replicas} and name != unlike and name

    await world.start()
    async with (duplicates := Duplicates(kube, control_plane=3)).watching():
        await kube.create(cluster(controlPlane={"replicas": 3}, workers=None))
        await world.condition("Available", "Available")
        first = await until(lambda: settled(3))
        duplicates.control_plane = 4
        faster = {"spec": {"backend": {"inMemory": {"etcd": None}}}}
        await kube.patch(DevMachineTemplate.__kind__(NAME), {"spec": {"template": faster}})
        second = await until(lambda: settled(3, unlike=first))
        await world.change(controlPlane={"replicas": 1})
        await until(lambda: settled(1))
    assert (duplicates.found, duplicates.seen) == ({}, 2 + 6 * 2)
    assert [each.name for each in await kube.list(DevMachineTemplate, labels=keys.OWNED)] == [
        second
    ]


async def test_replicas_that_stop_being_stated_stay_as_they_were(world, kube):
    def groups(**replicas):
        return workers(*({"name": name, **replicas.get(name, {})} for name in ("none", "one")))

    async def stated():
        found = await kube.list(KubeadmControlPlane) + await kube.list(MachineDeployment)
        return [each.spec.replicas for each in found]

    async def count(wanted):
        return len(await kube.list(Machine)) == wanted

    await world.start()
    await kube.create(cluster(workers=groups(none={"replicas": 0}, one={"replicas": 1})))
    await world.reaches()
    stuck = {"spec": {"backend": {"inMemory": {"vm": {"provisioning": {"startupDuration": "1h"}}}}}}
    await kube.patch(DevMachineTemplate.__kind__(NAME), {"spec": {"template": stuck}})
    await until(lambda: count(4))  # so both are amid a rollout, with a Machine too many
    await world.change(controlPlane=None, workers=groups())
    await world.condition("TopologyReconciled", "ReconcileSucceeded")
    await world.quiet()
    assert await stated() == [1, 0, 1]


async def test_workers_are_replaced_on_request_and_go_with_their_entry(world, kube):
    async def worker():
        found = await kube.list(Machine, labels=keys.WORKER_NAME)
        return len(found) == 1 and found[0].available and found[0].metadata.uid

    async def other_than(uid):
        return (now := await worker()) != uid and now

    await world.start()
    await kube.create(cluster())
    await world.reaches()
    first = await worker()
    await kube.delete((await kube.list(Machine, labels=keys.WORKER_NAME))[0])
    second = await until(lambda: other_than(first))
    after = f"{datetime.fromtimestamp(datetime.now(UTC).timestamp() + 1, UTC):%Y-%m-%dT%H:%M:%SZ}"
    await world.change(
        workers=workers({"name": "md-0", "replicas": 1, "rollout": {"after": after}})
    )
    await until(lambda: other_than(second))

    async def workerless():
        return not [name for _, name in await world.objects() if "md-0" in name]

    await world.change(workers=None)
    await until(workerless)
    assert (await kube.list(MachineDeployment), len(await kube.list(MachineHealthCheck))) == ([], 1)


async def test_a_cluster_needs_no_topology(world, kube):
    await world.start()
    for each in by_hand():
        await kube.create(each)

    async def running():
        return [each.status.phase for each in await kube.list(Machine)] == ["Running"] * 2

    await until(running)
    await world.condition("Available", "Available")
    await world.delete()
