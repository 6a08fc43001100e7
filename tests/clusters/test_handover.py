"""What Cluster API's controllers and ``clusterctl move`` leave and expect, without running them.

test_real_handover.py has the same with the real programs.
"""

import asyncio

import pytest

import caulk
from caulk.clusters.api import definitions, keys
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.infrastructure import DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmControlPlane,
    Machine,
    MachineDeployment,
    MachinePool,
    MachineSet,
)
from caulk.clusters.scale.workload import NAME, SCALED, UPGRADED
from caulk.clusters.topology.blueprint import TEMPLATES
from tests.clusters.handover import assert_fit_for_cluster_api, machines, patched_class
from tests.clusters.support import by_hand, cluster, cluster_class, until, workers

STALE = {
    "type": "MachinesReady",
    "status": "True",
    "reason": "Ready",
    "message": "",
    "lastTransitionTime": "2026-01-01T00:00:00Z",
}
STUCK = {"backend": {"inMemory": {"vm": {"provisioning": {"startupDuration": "1h"}}}}}


async def stored(kube):
    """The Cluster and all that bears its name, as dicts."""
    kinds = [each.__kind__ for each in (*definitions.KINDS, Secret)]
    return [obj for kind in kinds for obj in await kube.list(kind, labels=keys.CLUSTER_NAME)]


async def leave_as_cluster_api_does(kube):
    finalizers = {
        "MachineDeployment": keys.DEPLOYMENT_TOPOLOGY_FINALIZER,
        "MachineSet": keys.SET_TOPOLOGY_FINALIZER,
    }
    for obj in await stored(kube):
        kind, metadata = obj["kind"], obj["metadata"]
        patch = {
            part: {key: None for key in metadata.get(part, ()) if "caulk.dev/" in key}
            for part in ("labels", "annotations")
        }
        if kind in finalizers:
            patch["finalizers"] = [*metadata["finalizers"], finalizers[kind]]
        if kind in (*finalizers, "KubeadmControlPlane"):
            conditions = [*obj["status"]["conditions"], STALE]
            await kube.patch(obj, {"status": {"conditions": conditions}}, subresource="status")
        if kind in ("MachineDeployment", "MachineHealthCheck") or kind.endswith("Template"):
            [owner] = metadata["ownerReferences"]
            patch["ownerReferences"] = [owner | {"controller": False}]
        if kind == "Machine" and keys.CONTROL_PLANE in metadata["labels"]:
            patch["annotations"][keys.ETCD_CLEANUP_HOOK] = ""
        await kube.patch(obj, {"metadata": patch})


async def move(kube):
    """Deletes and creates every object as clusterctl does, though on one server."""
    await kube.patch(cluster(), {"spec": {"paused": True}})
    waiting, ordered = await stored(kube), []
    while waiting:
        placed = {each["metadata"]["uid"] for each in ordered}
        owners = [{o["uid"] for o in x["metadata"].get("ownerReferences", ())} for x in waiting]
        ordered += [each for each, uids in zip(waiting, owners, strict=True) if uids <= placed]
        waiting = [each for each in waiting if each not in ordered]
    for obj in reversed(ordered):
        await kube.patch(obj, {"metadata": {"annotations": {keys.DELETE_FOR_MOVE: ""}}})
        await kube.delete(obj)
        if obj["metadata"].get("finalizers"):
            await kube.patch(obj, {"metadata": {"finalizers": None}})
    uids = {}
    for obj in ordered:
        old = obj["metadata"]
        kept = {k: old[k] for k in ("name", "labels", "annotations", "finalizers") if k in old}
        owners = [each | {"uid": uids[each["uid"]]} for each in old.get("ownerReferences", ())]
        made = await kube.create(obj | {"metadata": kept | {"ownerReferences": owners}})
        uids[old["uid"]] = made["metadata"]["uid"]


def deletes(proxy):
    return [each.path for each in proxy.writes if each.verb == "delete"]


async def verdicts(kube):
    found = [each.status.condition("UpToDate") for each in await kube.list(Machine)]
    return sorted(each.status if each else "" for each in found)


async def test_what_cluster_api_made_is_taken_over_and_lives_on(world, kube, proxy):
    await world.start(*patched_class())
    await kube.create(cluster())
    await world.reaches()
    await world.quiet()
    await assert_fit_for_cluster_api(kube)
    before, objects = await machines(kube), await world.objects()
    await world.controllers.stop()
    await leave_as_cluster_api_does(kube)

    await world.controllers.start()
    await world.quiet()
    await world.reaches()
    assert (await machines(kube), deletes(proxy)) == (before, [])
    assert (await world.objects()).keys() == objects.keys()
    assert keys.REVISION in (await kube.get(Secret, "one-kubeconfig")).metadata.annotations
    for kind in (MachineDeployment, MachineSet, KubeadmControlPlane):
        assert [each.status.condition(STALE["type"]) for each in await kube.list(kind)] == [None]

    await kube.patch(cluster(), UPGRADED.manifest("one"))
    await world.reaches(UPGRADED)
    await world.quiet()
    assert len(await kube.list(MachineSet)) == 1

    # This time it is deleted before anything has been taken over.
    await world.controllers.stop()
    await leave_as_cluster_api_does(kube)
    await kube.delete(cluster())
    proxy.clear()
    await world.controllers.start()
    await world.delete()
    assert len({each for each in deletes(proxy) if "/devmachines/" in each}) == 3


@pytest.mark.long
async def test_a_cluster_is_moved_amid_a_rollout_and_lives_on(world, kube, proxy):
    async def rolling():
        return await verdicts(kube) == ["False", "False", "True", "True"]

    await world.start()
    await kube.create(cluster())
    await world.reaches()
    await world.quiet()
    assert await verdicts(kube) == ["True", "True"]
    hosts = await kube.get(DevMachineTemplate, NAME)
    await kube.patch(hosts, {"spec": {"template": {"spec": STUCK}}})
    await until(rolling)
    await world.quiet()
    await assert_fit_for_cluster_api(kube)
    objects = await world.objects()

    proxy.clear()
    await move(kube)
    moved = await machines(kube)
    await kube.patch(cluster(), {"spec": {"paused": None}})
    await until(rolling)
    await world.condition("Available", "Available")
    await world.quiet()
    assert (await machines(kube), deletes(proxy)) == (moved, [])
    assert (await world.objects()).keys() == objects.keys()
    everything = await stored(kube)
    uids = {each["metadata"]["uid"] for each in everything}
    assert {each["metadata"]["labels"].get(keys.MAKER) for each in everything} <= {None, *uids}

    await kube.patch(
        hosts, [{"op": "replace", "path": "/spec/template", "value": hosts.spec.template}]
    )
    await kube.patch(cluster(), SCALED.manifest("one"))
    await world.reaches(SCALED)
    await world.quiet()
    assert len(await kube.list(DevMachineTemplate, labels=keys.OWNED)) == 2

    # Even if the pause has yet to be seen, what clusterctl deletes takes nothing with it.
    proxy.clear()
    [group] = await kube.list(MachineDeployment)
    await kube.patch(group, {"metadata": {"annotations": {keys.DELETE_FOR_MOVE: ""}}})
    await kube.delete(group)
    await world.condition("Paused", "Paused", group.name, MachineDeployment)
    assert deletes(proxy) == []
    await kube.patch(group, {"metadata": {"annotations": {keys.DELETE_FOR_MOVE: None}}})
    await world.delete()


def test_clusterctl_finds_every_kind_and_takes_templates_that_have_no_owner():
    labels = {crd["spec"]["names"]["kind"]: crd["metadata"]["labels"] for crd in definitions.own()}
    assert all(keys.CLUSTERCTL in each for each in labels.values())
    forced = {kind for kind, each in labels.items() if keys.MOVE in each}
    assert forced == {each.__name__ for each in TEMPLATES}


async def test_clusterctl_can_list_machine_pools_and_nobody_can_make_one(kube):
    with pytest.raises(caulk.Invalid, match="caulk does not support MachinePools"):
        await kube.create(MachinePool.__kind__("pool", spec={"clusterName": "one"}))
    assert await kube.list(MachinePool) == []


async def test_a_version_gets_its_v_before_cluster_apis_webhook_would_add_it(world, kube):
    await world.start()
    for each in by_hand(version="1.33.0"):
        await kube.create(each)
    await world.condition("Available", "Available")
    await world.quiet()
    groups = [*await kube.list(MachineDeployment), *await kube.list(MachineSet)]
    assert [each.spec.template.spec.version for each in groups] == ["v1.33.0"] * 2


async def test_a_borrowed_class_owns_its_templates_and_so_do_their_other_users(world, kube):
    async def owners():
        found = [each for kind in TEMPLATES for each in await kube.list(kind)]
        return sorted(sorted(x.name for x in each.metadata.owner_references) for each in found)

    async def become(*wanted):
        async def so():
            return await owners() == sorted(wanted)

        await until(so)

    other = f"{kube.namespace}-other"
    await kube.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": other}})
    await world.start(namespaces=[kube.namespace, other])
    for each in (second := cluster_class("second"), *by_hand("plain")):
        await kube.create(each)
    await world.condition("Available", "Available", "plain")
    await world.quiet()
    assert await owners() == [[]] * 4
    borrower = cluster(classRef={"namespace": kube.namespace})
    borrower["metadata"]["namespace"], borrower["spec"]["paused"] = other, True
    await kube.create(borrower)
    await become(*[["second", NAME]] * 2, *[["plain", "second", NAME]] * 2)

    await kube.delete(cluster_class())
    await become(*[["second"]] * 2, *[["plain", "second"]] * 2)
    await kube.delete(second)
    await become(*[["plain"]] * 2)


@pytest.mark.long
async def test_workers_without_replicas_keep_to_the_autoscalers_range(world, kube):
    def ranged(least, most, **more):
        annotations = {keys.AUTOSCALER_MIN: str(least), keys.AUTOSCALER_MAX: str(most)}
        return workers({"name": "md-0", "metadata": {"annotations": annotations}, **more})

    async def settled():
        await world.condition("TopologyReconciled", "ReconcileSucceeded")
        await world.quiet()
        [group] = await kube.list(MachineDeployment)
        return group.spec.replicas, len(await kube.list(Machine, labels=keys.WORKER_NAME))

    await world.start()
    await kube.create(cluster(workers=ranged(2, 3)))
    assert await settled() == (2, 2)
    [group] = await kube.list(MachineDeployment)
    for asked, got in ((3, 3), (0, 2), (50, 3)):
        await kube.patch(group, {"spec": {"replicas": asked}})
        assert await settled() == (got, got)
    for given, got in ((ranged(0, 1), 1), (ranged(0, 1, replicas=2), 2), (ranged(0, 1), 1)):
        await world.change(workers=given)
        assert await settled() == (got, got)

    # Cluster API lets a number stay outside the range, and taking over must delete no Machine.
    await world.controllers.stop()
    [its_set] = await kube.list(MachineSet)
    noted = {"metadata": {"annotations": {keys.DESIRED_REPLICAS: "2"}}}
    await asyncio.gather(*(kube.patch(x, {"spec": {"replicas": 2}}) for x in (group, its_set)))
    await kube.patch(its_set, noted)
    await world.controllers.start()
    assert await settled() == (2, 2)

    # The range may also be written on the deployment itself.
    await world.change(workers=workers({"name": "md-0"}))
    assert await settled() == (2, 2)
    await kube.patch(group, {"metadata": ranged(3, 4)["machineDeployments"][0]["metadata"]})
    assert await settled() == (3, 3)

    # Release 0.1.0 ignored the range too, and its sets have neither that nor the label.
    await world.controllers.stop()
    await asyncio.gather(*(kube.patch(x, {"spec": {"replicas": 2}}) for x in (group, its_set)))
    old = {keys.DESIRED_REPLICAS: "2", keys.AUTOSCALER_MIN: None, keys.AUTOSCALER_MAX: None}
    await kube.patch(
        its_set, {"metadata": {"labels": {keys.TEMPLATE_HASH: None}, "annotations": old}}
    )
    await world.controllers.start()
    assert await settled() == (2, 2)

    for wrong, phrase in (
        (ranged("few", 3), "'few' is not a number"),
        (ranged(4, 3), "maximum, 3"),
    ):
        await world.change(workers=wrong)
        assert phrase in (await world.condition("TopologyReconciled", "ReconcileFailed")).message
    assert (await kube.get(Cluster, "one")).status.workers.replicas == 2
