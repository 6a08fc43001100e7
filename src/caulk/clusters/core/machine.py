"""Follows a Machine from its bootstrap data to its host, and through Fleet to its Node."""

from datetime import UTC, datetime, timedelta
from typing import TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Json, Object, ObjectStatus, Part
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.conditions import ConditionValue, gated, mirror, summary
from caulk.clusters.api.contract import amend, find, hooks, refusals_in, wait, wait_if_paused
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import KubeadmConfig, Machine, NodeReference
from caulk.clusters.core import checks
from caulk.clusters.core.ownership import adopt, join, remove
from caulk.clusters.core.replicas import NODE_DELETION_TIMEOUT
from caulk.fleet import Fleet

T = TypeVar("T", bound=Object)

_STARTING = ConditionValue(False, "Provisioning", "the host is starting")
_NO_NODE = ConditionValue(False, "NodeDoesNotExist", "it has no Node")
_UPSTREAM_CONDITIONS = (
    *("NodeHealthy", "HealthCheckSucceeded", "OwnerRemediated", "Updating", "Deleting"),
    *("APIServerPodHealthy", "ControllerManagerPodHealthy", "SchedulerPodHealthy"),
    *("EtcdPodHealthy", "EtcdMemberHealthy", "NodeKubeadmLabelsAndTaintsSet"),
)
"""Conditions that only Cluster API's controllers keep true."""
_HOOKS = {
    keys.PRE_DRAIN_HOOK: "WaitingForPreDrainHook",
    keys.PRE_TERMINATE_HOOK: "WaitingForPreTerminateHook",
}


class NodeSpec(Part):
    provider_id: str = caulk.field(name="providerID", default="")


class NodeStatus(ObjectStatus):
    node_info: Json | None = None


class Node(Object, api="v1", scope="Cluster"):
    spec: NodeSpec = caulk.field(default_factory=NodeSpec)
    status: NodeStatus


class MachineReconciler:
    def __init__(self, app: caulk.Operator, fleet: Fleet) -> None:
        machines = app.controller(
            Machine,
            watches=[Cluster, DevMachine, KubeadmConfig],
            edits=[Machine, DevMachine, KubeadmConfig],
            finalizer=keys.MACHINE_FINALIZER,
        )
        machines.reconcile(self.reconcile)
        machines.finalize(self.finalize)
        nodes = caulk.Watch(Node, indexes={"provider": lambda node: node.spec.provider_id})
        self._remote = fleet.attach(machines, watches=[nodes])

    async def reconcile(self, machine: Machine, ctx: caulk.Context) -> None:
        with refusals_in("Ready", ctx):
            await join(machine, machine.spec.cluster_name, ctx)
            checks.check_settings(machine.spec, "spec")
            checks.check_annotations(machine.metadata.annotations)
            parts = {
                "BootstrapConfigReady": await _bootstrap(machine, ctx),
                "InfrastructureReady": await _infrastructure(machine, ctx),
                "NodeReady": await self._node(machine, ctx),
            }
        status, done = machine.status, machine.status.initialization
        status.drop(_UPSTREAM_CONDITIONS, machine.spec.readiness_gates)
        for type, verdict in parts.items():
            ctx.condition(type, *verdict)
        ctx.condition(
            "Ready", *(ready := summary(parts | gated(status, machine.spec.readiness_gates)))
        )
        ctx.condition("Available", bool(ready.status) and _has_settled(machine, ctx))
        status.observed_generation = machine.metadata.generation
        reached = {
            "Running": status.node_ref,
            "Provisioned": done.infrastructure_provisioned,
            "Provisioning": done.bootstrap_data_secret_created,
        }
        status.phase = next((phase for phase, so in reached.items() if so), "Pending")

    async def finalize(self, machine: Machine, ctx: caulk.Context) -> None:
        spec = machine.spec
        wait_if_paused(machine, cluster := await find(Cluster, spec.cluster_name, ctx), ctx)
        parts = [await find(DevMachine, spec.infrastructure_ref.name, ctx)] + (
            [await find(KubeadmConfig, ref.name, ctx)] if (ref := spec.bootstrap.config_ref) else []
        )
        try:
            _wait_for_hooks(machine, ctx)
            await remove([each for each in parts if each], machine, ctx)
            if cluster and not cluster.deleting:
                await self._await_node_gone(machine, ctx)
        except caulk.Wait:
            machine.status.phase = "Deleting"
            raise

    async def _find_node(self, machine: Machine, ctx: caulk.Context) -> Node | None:
        if not machine.spec.provider_id:
            return None
        there = await self._remote(ctx, machine.spec.cluster_name)
        return next(
            iter(await there.list(Node, index=("provider", machine.spec.provider_id))), None
        )

    async def _node(self, machine: Machine, ctx: caulk.Context) -> ConditionValue:
        status = machine.status
        try:
            node = await self._find_node(machine, ctx)
        except caulk.Wait:
            health = self._remote.health(ctx, machine.spec.cluster_name)
            if health.healthy is False and status.node_ref:
                return ConditionValue(None, "ConnectionDown", "its cluster cannot be reached")
            # Keep the condition as it was through a restart or a brief outage.
            return mirror(status, "NodeReady", _NO_NODE)
        if node is None:
            return _NO_NODE
        status.node_ref, status.node_info = NodeReference(name=node.name), node.status.node_info
        return ConditionValue(node.status.holds("Ready"))

    async def _await_node_gone(self, machine: Machine, ctx: caulk.Context) -> None:
        """Waits for the Node to go. A timeout of 0 means for ever."""
        seconds = machine.spec.deletion.node_deletion_timeout_seconds
        timeout = timedelta(seconds=NODE_DELETION_TIMEOUT if seconds is None else seconds)
        assert machine.metadata.deletion_timestamp
        left = machine.metadata.deletion_timestamp + timeout - datetime.now(UTC)
        if timeout and left.total_seconds() <= 0:
            return
        ctx.again(max(left.total_seconds(), 1))
        if await self._find_node(machine, ctx):
            raise caulk.Wait("its Node must go first")


def _wait_for_hooks(machine: Machine, ctx: caulk.Context) -> None:
    for prefix, reason in _HOOKS.items():
        if held := hooks(machine, prefix):
            ctx.condition("Deleting", True, reason, why := f"its deletion is held by {held}")
            raise wait(why)
    # The condition must stop naming a hook that has been removed.
    if machine.status.condition("Deleting"):
        ctx.condition("Deleting", True, "WaitingForDeletion", "waiting for its host and Node to go")


async def _part(
    kind: type[T], reference: ContractReference, path: str, machine: Machine, ctx: caulk.Context
) -> T | None:
    checks.check_kind(reference, kind, path)
    if part := await find(kind, reference.name, ctx):
        await adopt(part, machine, machine.spec.cluster_name, path, ctx)
        await _drop_old_mark(part, machine, ctx)
    return part


async def _drop_old_mark(part: Object, machine: Machine, ctx: caulk.Context) -> None:
    """After a move, the part's mark names a set or control plane that this server never had."""
    maker = part.metadata.labels.get(keys.MAKER)
    owners = [each.uid for each in machine.metadata.owner_references if each.controller]
    if maker and owners and maker not in owners:
        labels = {keys.MAKER: None, keys.OPERATOR: None}
        await ctx.patch(part, {"metadata": {"labels": labels, "annotations": {keys.MARK: None}}})


async def _bootstrap(machine: Machine, ctx: caulk.Context) -> ConditionValue:
    bootstrap = machine.spec.bootstrap
    if reference := bootstrap.config_ref:
        config = await _part(KubeadmConfig, reference, "spec.bootstrap.configRef", machine, ctx)
        if bootstrap.data_secret_name is None and config and config.status.data_secret_name:
            named = {"dataSecretName": config.status.data_secret_name}
            await amend(machine, ctx, {"spec": {"bootstrap": named}})
    if bootstrap.data_secret_name is None:
        return ConditionValue(False, "WaitingForData", "it has no bootstrap data")
    machine.status.initialization.bootstrap_data_secret_created = True
    return ConditionValue(True, "Ready")


async def _infrastructure(machine: Machine, ctx: caulk.Context) -> ConditionValue:
    reference, done = machine.spec.infrastructure_ref, machine.status.initialization
    host = await _part(DevMachine, reference, "spec.infrastructureRef", machine, ctx)
    if host is None:
        gone = ConditionValue(False, "Deleted", f"DevMachine {reference.name} has been deleted")
        return gone if done.infrastructure_provisioned else _STARTING
    if host.status.initialization.provisioned and host.spec.provider_id:
        await amend(machine, ctx, {"spec": {"providerID": host.spec.provider_id}})
        done.infrastructure_provisioned = True
    return mirror(host.status, "Ready", _STARTING)


def _has_settled(machine: Machine, ctx: caulk.Context) -> bool:
    """Whether a Machine that is ready now has been so for ``minReadySeconds``."""
    left, ready = float(machine.spec.min_ready_seconds or 0), machine.status.condition("Ready")
    if left and ready and ready.status == "True" and ready.last_transition_time:
        left -= (datetime.now(UTC) - ready.last_transition_time).total_seconds()
    if left > 0:
        ctx.again(left)
    return left <= 0
