"""Keeps a number of Machines that are alike."""

import copy
import itertools
from collections.abc import Sequence
from typing import TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Template, TemplateMetadata
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import find, owning, refusals_in, wait_if_paused
from caulk.clusters.api.infrastructure import DevMachine, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfig,
    KubeadmConfigTemplate,
    Machine,
    MachineDeployment,
    MachineSet,
    Order,
)
from caulk.clusters.api.names import as_label
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.api.versions import KubernetesVersion
from caulk.clusters.core import checks, dependents, replicas, up_to_date
from caulk.clusters.core.deployment import UPSTREAM_CONDITIONS, is_current
from caulk.clusters.core.ownership import join, remove, share

T = TypeVar("T", bound=Template)

BATCH = 50
"""The most Machines made or deleted in one pass, so that a large set does not hold a worker."""


def declare(app: caulk.Operator) -> None:
    sets = app.controller(
        MachineSet,
        owns=[Machine, DevMachine, KubeadmConfig],
        watches=[
            *(Cluster, MachineDeployment, dependents.watch(Machine), DevMachine, KubeadmConfig),
            *(DevMachineTemplate, KubeadmConfigTemplate),
        ],
        edits=[MachineSet, Machine, (Machine, "status"), DevMachineTemplate, KubeadmConfigTemplate],
        finalizer=[keys.SET_FINALIZER, keys.SET_TOPOLOGY_FINALIZER],
        # With Cluster API's manager, either side can remove what the other has applied.
        field_manager="capi-machineset",
        previous_managers=["clusters/machineset"],
    )
    sets.reconcile(reconcile)
    sets.finalize(finalize)


async def reconcile(group: MachineSet, ctx: caulk.Context) -> None:
    try:
        with refusals_in("ScalingUp", ctx):
            await _scale(group, await join(group, group.spec.cluster_name, ctx), ctx)
    except (SpecRefusal, caulk.Invalid, caulk.NotOurs):
        # Report even on failure, or a set that cannot grow would block its own replacement.
        await _report(group, ctx)
        raise
    await _report(group, ctx)


async def finalize(group: MachineSet, ctx: caulk.Context) -> None:
    wait_if_paused(group, await find(Cluster, group.spec.cluster_name, ctx), ctx)
    await remove(await dependents.of(Machine, group, ctx), group, ctx)


async def _scale(group: MachineSet, cluster: Cluster, ctx: caulk.Context) -> None:
    spec, machines = group.spec, await dependents.claim(Machine, group, ctx)
    if group.deleting:
        return
    checks.check_replicas(spec.replicas, "spec")
    wanted = await replicas.desired(group, spec.replicas, len(machines) or None, ctx)
    living = [each for each in machines if not each.deleting]
    surplus = _deletion_order(living, spec.deletion.order)[: max(len(living) - wanted, 0)]
    for machine in surplus[:BATCH]:
        await ctx.delete(machine)
    # A Machine that is being deleted still counts.
    missing = wanted - len(machines)
    if max(missing, len(surplus)) > BATCH:
        ctx.again(0)
    ctx.condition("ScalingDown", missing < 0)
    await _share_templates(group, cluster, ctx)
    if surplus or not wanted:
        ctx.condition("ScalingUp", False)
        return

    factory = await _machine_factory(group, ctx)
    await factory.keep(await factory.recognise(living, ctx), ctx)
    if missing > 0 and (cluster.deleting or not _is_joinable(cluster)):
        ctx.condition("ScalingUp", True, "WaitingForControlPlane", "there is no cluster to join")
        return
    for name in itertools.islice(replicas.free_names(group, machines), min(max(missing, 0), BATCH)):
        await factory.make(name, ctx)
    ctx.condition("ScalingUp", len(await ctx.children(Machine)) < wanted)


async def _share_templates(group: MachineSet, cluster: Cluster, ctx: caulk.Context) -> None:
    spec = group.spec.template.spec
    for kind, reference in (
        (DevMachineTemplate, spec.infrastructure_ref),
        (KubeadmConfigTemplate, spec.bootstrap.config_ref),
    ):
        if reference and (template := await find(kind, reference.name, ctx)):
            await share(template, cluster, ctx)


def _is_joinable(cluster: Cluster) -> bool:
    return cluster.status.initialization.control_plane_initialized


def _deletion_order(machines: Sequence[Machine], order: Order | None) -> list[Machine]:
    """Machines that are marked for deletion come first, and then those that are of no use."""
    sign = {"Oldest": 1, "Newest": -1}.get(order or "", 0)

    def rank(machine: Machine) -> tuple[bool, bool, float]:
        marked = keys.DELETE_FIRST in machine.metadata.annotations
        return not marked, machine.available, sign * machine.created.timestamp()

    return sorted(machines, key=rank)


async def _machine_factory(group: MachineSet, ctx: caulk.Context) -> replicas.MachineFactory:
    checks.check_workers(group.spec)
    spec = copy.copy(group.spec.template.spec)
    spec.version = KubernetesVersion.parse(spec.version).text if spec.version else None
    infrastructure = await _template(DevMachineTemplate, spec.infrastructure_ref.name, ctx)
    checks.check_backend(infrastructure)
    config = spec.bootstrap.config_ref
    bootstrap = await _template(KubeadmConfigTemplate, config.name, ctx) if config else None
    metadata = group.spec.template.metadata | TemplateMetadata(labels=_selector(group))
    return replicas.MachineFactory(metadata, spec, infrastructure, bootstrap)


async def _template(kind: type[T], name: str, ctx: caulk.Context) -> T:
    if (template := await find(kind, name, ctx)) is None:
        why = f"there is no {kind.__name__} {name}"
        raise SpecRefusal("spec.template.spec", why, reason="TemplateNotFound")
    return template


def _selector(group: MachineSet) -> dict[str, str]:
    return {keys.CLUSTER_NAME: group.spec.cluster_name, keys.SET_NAME: as_label(group.name)}


async def _outdated(group: MachineSet, machines: Sequence[Machine], ctx: caulk.Context) -> set[str]:
    deployment = await owning(MachineDeployment, group, ctx)
    if deployment and not is_current(group, deployment, ctx):
        return {each.name for each in machines}
    ours = replicas.revision(group.spec.template.spec)
    return {m.name for m in machines if m.metadata.annotations.get(keys.REVISION, ours) != ours}


async def _report(group: MachineSet, ctx: caulk.Context) -> None:
    """Writes the status.

    The observed generation comes last, since it tells a deployment that no Machine is on its way.
    """
    machines = await dependents.of(Machine, group, ctx)
    outdated = await _outdated(group, machines, ctx)
    await up_to_date.report(machines, outdated, ctx)
    replicas.count(group.status, machines, len(machines) - len(outdated))
    group.status.drop(UPSTREAM_CONDITIONS)
    group.status.selector = ",".join(f"{k}={v}" for k, v in _selector(group).items())
    group.status.observed_generation = group.metadata.generation
