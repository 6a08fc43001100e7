"""Adopts a Cluster's infrastructure and control plane, sums up its health, and takes it apart."""

from collections.abc import Sequence
from typing import TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Object
from caulk.clusters.api.cluster import Cluster, Counts
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.conditions import ConditionValue, gated, mirror, summary
from caulk.clusters.api.contract import amend, find, of_cluster, refusals_in, wait_if_paused
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.api.machines import KubeadmControlPlane, Machine, MachineDeployment, MachineSet
from caulk.clusters.api.names import LONGEST
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.core import checks
from caulk.clusters.core.ownership import adopt, remove
from caulk.clusters.core.replicas import totals
from caulk.fleet import Fleet

T = TypeVar("T", bound=Object)

_DELETION_ORDER: Sequence[Sequence[type[Object]]] = (
    (MachineDeployment, MachineSet, Machine),
    (KubeadmControlPlane,),
    (DevCluster,),
)
_UNDER_WAY = ("ClusterUpgrading", "MachineDeploymentsUpgradeDeferred")
"""Reasons for which a topology is not reconciled, though all is well."""
_UPSTREAM_CONDITIONS = (
    *("ControlPlaneMachinesReady", "ControlPlaneMachinesUpToDate"),
    *("WorkerMachinesReady", "WorkerMachinesUpToDate"),
    *("RollingOut", "ScalingUp", "ScalingDown", "Remediating"),
)
"""Conditions that only Cluster API's controller keeps true."""


class ClusterReconciler:
    def __init__(self, app: caulk.Operator, fleet: Fleet) -> None:
        dependents = [kind for stage in _DELETION_ORDER for kind in stage]
        clusters = app.controller(
            Cluster,
            watches=[ClusterClass, *dependents],
            edits=[Cluster, *dependents],
            finalizer=keys.CLUSTER_FINALIZER,
        )
        clusters.reconcile(self.reconcile)
        clusters.finalize(self.finalize)
        self._remote = fleet.attach(clusters)

    async def reconcile(self, cluster: Cluster, ctx: caulk.Context) -> None:
        wait_if_paused(cluster, cluster, ctx)
        status = cluster.status
        with refusals_in("Available", ctx):
            if len(cluster.name) > LONGEST:
                raise SpecRefusal("metadata.name", f"is longer than a label's {LONGEST} characters")
            parts = {
                "InfrastructureReady": await _infrastructure(cluster, ctx),
                "ControlPlaneAvailable": await _control_plane(cluster, ctx),
                "WorkersAvailable": await _workers(cluster, ctx),
                "RemoteConnectionProbe": self._probe(cluster, ctx),
            }
        for type, verdict in parts.items():
            ctx.condition(type, *verdict)
        ctx.condition("ControlPlaneInitialized", status.initialization.control_plane_initialized)
        ctx.condition("Deleting", False)
        ctx.condition("Available", *summary(parts | await _further_parts(cluster, ctx)))
        status.observed_generation = cluster.metadata.generation
        provisioned = status.initialization.infrastructure_provisioned
        status.phase = "Provisioned" if provisioned else "Provisioning"

    async def finalize(self, cluster: Cluster, ctx: caulk.Context) -> None:
        """Deletes the parts by their owner references, as the Cluster may have lost its own."""
        wait_if_paused(cluster, cluster, ctx)
        cluster.status.phase = "Deleting"
        ctx.condition("Available", False, "Deleting")
        for kinds in _DELETION_ORDER:
            found = [each for kind in kinds for each in await of_cluster(kind, cluster.name, ctx)]
            await remove(found, cluster, ctx)

    def _probe(self, cluster: Cluster, ctx: caulk.Context) -> ConditionValue:
        status, never = (
            cluster.status,
            ConditionValue(None, "NotConnected", "it has not been reached yet"),
        )
        health = self._remote.health(ctx, cluster.name)
        if health.healthy:
            return ConditionValue(True, "ProbeSucceeded")
        if health.healthy is None or not status.initialization.control_plane_initialized:
            # Keep the condition as it was, so that restarting the operator does not change it.
            return mirror(status, "RemoteConnectionProbe", never)
        return ConditionValue(False, health.reason, health.message)


async def _part(
    kind: type[T],
    reference: ContractReference | None,
    path: str,
    cluster: Cluster,
    ctx: caulk.Context,
) -> T | None:
    """Returns the Cluster's infrastructure or control plane.

    Without a reference, that is the one which the Cluster owns, so dropping a reference is
    harmless.
    """
    if reference is None:
        return next(filter(cluster.owns, await of_cluster(kind, cluster.name, ctx)), None)
    checks.check_kind(reference, kind, path)
    if (part := await find(kind, reference.name, ctx)) and not cluster.owns(part):
        if any(map(cluster.owns, await of_cluster(kind, cluster.name, ctx))):
            raise SpecRefusal(
                path, f"cannot be changed while the Cluster has another {kind.__name__}"
            )
        # The topology controller may be creating another part now, so it decides.
        if cluster.spec.topology:
            return None
        await adopt(part, cluster, cluster.name, path, ctx)
    return part


async def _infrastructure(cluster: Cluster, ctx: caulk.Context) -> ConditionValue:
    reference, absent = cluster.spec.infrastructure_ref, "its DevCluster is not provisioned"
    part = await _part(DevCluster, reference, "spec.infrastructureRef", cluster, ctx)
    if part is None:
        return ConditionValue(False, "NotReady", absent)
    if part.status.initialization.provisioned:
        endpoint = part.spec.control_plane_endpoint
        await amend(cluster, ctx, {"spec": {"controlPlaneEndpoint": endpoint}})
        cluster.status.initialization.infrastructure_provisioned = True
    return mirror(part.status, "Ready", ConditionValue(False, "NotReady", absent))


async def _control_plane(cluster: Cluster, ctx: caulk.Context) -> ConditionValue:
    reference = cluster.spec.control_plane_ref
    plane = await _part(KubeadmControlPlane, reference, "spec.controlPlaneRef", cluster, ctx)
    unavailable = ConditionValue(False, "NotAvailable", "no Machine is available")
    if plane is None:
        cluster.status.control_plane = None
        return unavailable
    before = cluster.status.control_plane or Counts()
    # The control plane restores its replicas from this count if its spec loses them.
    wanted = plane.spec.replicas or before.desired_replicas
    cluster.status.control_plane = Counts(desired_replicas=wanted, **totals([plane.status]))
    if plane.status.initialization.control_plane_initialized:
        cluster.status.initialization.control_plane_initialized = True
    return mirror(plane.status, "Available", unavailable)


async def _workers(cluster: Cluster, ctx: caulk.Context) -> ConditionValue:
    groups = list(filter(cluster.owns, await of_cluster(MachineDeployment, cluster.name, ctx)))
    wanted = sum(each.spec.replicas or 0 for each in groups if not each.deleting)
    counts = totals([each.status for each in groups])
    cluster.status.workers = Counts(desired_replicas=wanted, **counts)
    new = ConditionValue(False, message="it is being created")
    return summary({g.name: mirror(g.status, "Available", new) for g in groups if not g.deleting})


async def _further_parts(cluster: Cluster, ctx: caulk.Context) -> dict[str, ConditionValue]:
    """The other conditions that the Cluster's availability depends on: the topology, and gates."""
    gates, topology = cluster.spec.availability_gates, cluster.spec.topology
    if topology is None:
        cluster.status.drop(_UPSTREAM_CONDITIONS, gates)
        return gated(cluster.status, gates)
    reconciled = mirror(
        cluster.status, "TopologyReconciled", ConditionValue(False, "ClusterCreating")
    )
    parts = {} if reconciled.reason in _UNDER_WAY else {"TopologyReconciled": reconciled}
    if gates is None and reconciled.reason != "ReconcileFailed":
        named = topology.class_ref
        if found := await ctx.get(ClusterClass, named.name, namespace=named.namespace):
            gates = found.spec.availability_gates
    cluster.status.drop(_UPSTREAM_CONDITIONS, gates)
    return parts | gated(cluster.status, gates)
