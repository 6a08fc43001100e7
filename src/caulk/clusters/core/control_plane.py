"""A simulated KubeadmControlPlane: credentials, and Machines that change one at a time."""

from collections.abc import Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Secret, TemplateMetadata
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import find, owning, refusals_in, wait, wait_if_paused
from caulk.clusters.api.infrastructure import DevMachine, DevMachineTemplate
from caulk.clusters.api.machines import (
    Bootstrap,
    KubeadmConfig,
    KubeadmControlPlane,
    Machine,
    MachineSpec,
)
from caulk.clusters.api.names import as_label
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.api.versions import KubernetesVersion
from caulk.clusters.core import (
    checks,
    credentials,
    dependents,
    kubeadm_secrets,
    replicas,
    up_to_date,
)
from caulk.clusters.core.ownership import remove, share

_UPSTREAM_CONDITIONS = (
    *("CertificatesAvailable", "EtcdClusterHealthy", "ControlPlaneComponentsHealthy"),
    *("MachinesReady", "MachinesUpToDate", "Remediating", "Deleting"),
)
"""Conditions that only Cluster API's controller keeps true."""


def declare(app: caulk.Operator, *, kubeadm: bool = False) -> None:
    """`kubeadm` says that Cluster API's own bootstrap controller runs beside this one."""
    planes = app.controller(
        KubeadmControlPlane,
        owns=[Machine, DevMachine, KubeadmConfig, Secret],
        reads=[Secret],
        watches=[Cluster, dependents.watch(Machine), DevMachine, KubeadmConfig, DevMachineTemplate],
        edits=[KubeadmControlPlane, Machine, (Machine, "status"), DevMachineTemplate],
        previous_managers=["capi-kubeadmcontrolplane"],
        finalizer=keys.CONTROL_PLANE_FINALIZER,
    )
    planes.reconcile(_reconcile_for_kubeadm if kubeadm else reconcile)
    planes.finalize(finalize)


async def _reconcile_for_kubeadm(plane: KubeadmControlPlane, ctx: caulk.Context) -> None:
    await kubeadm_secrets.keep(plane, ctx)
    await reconcile(plane, ctx)
    # Cluster API's health checks ask a Machine's owner to replace it, and would wait for ever.
    for machine in await ctx.children(Machine):
        asked = machine.status.condition("OwnerRemediated")
        if asked and asked.status == "False" and not machine.deleting:
            why = f"Machine {machine.name} has failed its health check, but caulk does not support"
            ctx.event("NotRemediated", f"{why} remediation: delete it yourself", warning=True)


async def reconcile(plane: KubeadmControlPlane, ctx: caulk.Context) -> None:
    if (cluster := await owning(Cluster, plane, ctx)) is None:
        raise wait("no Cluster refers to it")
    wait_if_paused(plane, cluster, ctx)
    machines = await dependents.claim(Machine, plane, ctx)
    # The Secrets are created once and not applied on each pass, so list them to keep them.
    await ctx.children(Secret)
    if plane.deleting:
        return
    with refusals_in("Available", ctx):
        checks.check_control_plane(plane.spec)
        factory = await _machine_factory(plane, cluster, ctx)
        machines = await factory.recognise(machines, ctx)
        # During a rollout there may be one Machine too many, so prefer the Cluster's count.
        counts = cluster.status.control_plane
        last = (counts and counts.desired_replicas) or len(machines) or None
        wanted = await replicas.desired(plane, plane.spec.replicas, last, ctx)
        outdated = [
            each
            for each in machines
            if not factory.fits(each) or replicas.is_overdue(each, plane.spec.rollout.after, ctx)
        ]
        if cluster.status.initialization.infrastructure_provisioned and not cluster.deleting:
            authority = await credentials.keep_authority(plane, cluster, ctx)
            # With a kubeconfig any sooner, Fleet would be backing off when the first Machine
            # starts.
            if any(each.started for each in machines):
                await credentials.keep_kubeconfig(plane, cluster, authority, ctx)
                plane.status.initialization.control_plane_initialized = True
            await factory.keep(machines, ctx)
            await _step(plane, factory, wanted, machines, outdated, ctx)
    machines = list(await ctx.children(Machine))
    await up_to_date.report(machines, {each.name for each in outdated}, ctx)
    _report(plane, cluster, wanted, machines, len(outdated), ctx)


async def finalize(plane: KubeadmControlPlane, ctx: caulk.Context) -> None:
    wait_if_paused(plane, await owning(Cluster, plane, ctx), ctx)
    machines = await dependents.of(Machine, plane, ctx)
    await remove([await replicas.without_etcd_hook(each, ctx) for each in machines], plane, ctx)


async def _machine_factory(
    plane: KubeadmControlPlane, cluster: Cluster, ctx: caulk.Context
) -> replicas.MachineFactory:
    template = plane.spec.machine_template
    reference = template.spec.infrastructure_ref
    if (infrastructure := await find(DevMachineTemplate, reference.name, ctx)) is None:
        why = f"there is no DevMachineTemplate {reference.name}"
        raise SpecRefusal("spec.machineTemplate.spec", why, reason="TemplateNotFound")
    await share(infrastructure, cluster, ctx)
    checks.check_backend(infrastructure)
    spec = MachineSpec(
        cluster_name=cluster.name,
        version=KubernetesVersion.parse(plane.spec.version).text,
        bootstrap=Bootstrap(),
        infrastructure_ref=reference,
        deletion=template.spec.deletion,
        readiness_gates=template.spec.readiness_gates,
    )
    labels = {
        keys.CLUSTER_NAME: cluster.name,
        keys.CONTROL_PLANE: "",
        keys.CONTROL_PLANE_NAME: as_label(plane.name),
    }
    metadata = template.metadata | TemplateMetadata(labels=labels)
    return replicas.MachineFactory(metadata, spec, infrastructure, plane.spec.kubeadm_config_spec)


async def _step(
    plane: KubeadmControlPlane,
    factory: replicas.MachineFactory,
    wanted: int,
    machines: Sequence[Machine],
    outdated: Sequence[Machine],
    ctx: caulk.Context,
) -> None:
    """Adds or removes one Machine, and only while all the others are available."""
    if any(each.deleting for each in machines):
        return
    surge = plane.spec.rollout.strategy.rolling_update.max_surge not in (0, "0")
    most = wanted + (surge and bool(outdated))
    if never_started := [each for each in outdated if not each.started]:
        # This Machine may never start, and would then block its own replacement.
        await ctx.delete(never_started[0])
    elif len(machines) < most and len(machines) - len(outdated) < wanted:
        if all(each.available for each in machines):
            await factory.make(next(replicas.free_names(plane, machines)), ctx)
    elif outdated or len(machines) > wanted:
        leaving = min(
            outdated or machines,
            key=lambda m: (keys.DELETE_FIRST not in m.metadata.annotations, m.available, m.created),
        )
        if all(each.available for each in machines if each is not leaving):
            await ctx.delete(leaving)


def _report(
    plane: KubeadmControlPlane,
    cluster: Cluster,
    wanted: int,
    machines: Sequence[Machine],
    outdated: int,
    ctx: caulk.Context,
) -> None:
    status = plane.status
    status.drop(_UPSTREAM_CONDITIONS)
    replicas.count(status, machines, max(len(machines) - outdated, 0))
    status.selector = f"{keys.CLUSTER_NAME}={cluster.name},{keys.CONTROL_PLANE}"
    status.observed_generation = plane.metadata.generation
    if status.available_replicas and status.versions:
        status.version = min(KubernetesVersion.parse(each.version) for each in status.versions).text
    ctx.condition("Initialized", status.initialization.control_plane_initialized)
    ctx.condition("ScalingUp", len(machines) < wanted)
    ctx.condition("ScalingDown", len(machines) > wanted)
    ctx.condition("RollingOut", outdated > 0)
    none = "" if status.available_replicas else "no Machine is available"
    ctx.condition("Available", not none, message=none)
