"""Moves workers from one MachineSet to the next when their template changes."""

import copy
from collections.abc import Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Json, TemplateMetadata
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.conditions import ConditionValue, mirror
from caulk.clusters.api.contract import amend, find, refusals_in, wait, wait_if_paused
from caulk.clusters.api.machines import MachineDeployment, MachineSelector, MachineSet, SetSpec
from caulk.clusters.api.names import as_label, derived, digest
from caulk.clusters.api.refusal import refuse_any
from caulk.clusters.core import autoscaler, checks, dependents, replicas
from caulk.clusters.core.ownership import join, remove
from caulk.clusters.core.rollout import Bounds, Size, step

UPSTREAM_CONDITIONS = ("MachinesReady", "MachinesUpToDate", "Remediating", "Deleting")
"""Conditions of a deployment, or of its sets, that only Cluster API's controllers keep true."""


def declare(app: caulk.Operator) -> None:
    deployments = app.controller(
        MachineDeployment,
        owns=[MachineSet],
        watches=[Cluster, dependents.watch(MachineSet)],
        edits=[MachineDeployment, MachineSet],
        finalizer=[keys.DEPLOYMENT_FINALIZER, keys.DEPLOYMENT_TOPOLOGY_FINALIZER],
        # With Cluster API's manager, either side can remove what the other has applied.
        field_manager="capi-machinedeployment",
        previous_managers=["clusters/machinedeployment"],
    )
    deployments.reconcile(reconcile)
    deployments.finalize(finalize)


async def reconcile(deployment: MachineDeployment, ctx: caulk.Context) -> None:
    spec = deployment.spec
    with refusals_in("Available", ctx):
        cluster = await join(deployment, spec.cluster_name, ctx)
        refuse_any("spec", {"remediation": (spec.remediation, "remediation")})
        checks.check_workers(spec)
        checks.check_rollout(spec.rollout, "spec")
    await _prefix_version(deployment, ctx)
    sets = sorted(await dependents.claim(MachineSet, deployment, ctx), key=lambda s: s.created)
    if deployment.deleting:
        return
    # Cluster API keeps empty sets, and a move makes all sets about equally old.
    fitting = [each for each in reversed(sets) if is_current(each, deployment, ctx)]
    new = max(fitting, key=lambda each: bool(each.spec.replicas), default=None)
    old = [each for each in sets if each is not new]
    with refusals_in("Available", ctx):
        wanted = await _desired(deployment, cluster, new, sets, ctx)
    bounds = Bounds.of(wanted, spec.rollout.strategy.rolling_update)

    if spec.paused:
        ctx.condition("Paused", True)
    elif not all(map(_has_reported, sets)):
        raise wait("a MachineSet has yet to say how many Machines it has")
    elif not cluster.deleting:
        with refusals_in("Available", ctx):
            await _roll(deployment, bounds, new, old, ctx)
    _report(deployment, bounds, new, old, ctx)


async def finalize(deployment: MachineDeployment, ctx: caulk.Context) -> None:
    wait_if_paused(deployment, await find(Cluster, deployment.spec.cluster_name, ctx), ctx)
    await remove(await dependents.of(MachineSet, deployment, ctx), deployment, ctx)


async def _prefix_version(deployment: MachineDeployment, ctx: caulk.Context) -> None:
    """Adds the leading ``v``, as Cluster API's webhook does.

    After a handover that webhook would add it to the deployment and to its set at different times,
    and Cluster API's controller would take the difference for a new version.
    """
    version = deployment.spec.template.spec.version
    if version and not version.startswith("v") and not deployment.deleting:
        patch = {"spec": {"template": {"spec": {"version": f"v{version}"}}}}
        await amend(deployment, ctx, patch, exactly=True)


def is_current(group: MachineSet, deployment: MachineDeployment, ctx: caulk.Context) -> bool:
    ours, theirs = (replicas.revision(each.spec.template.spec) for each in (deployment, group))
    return ours == theirs and not replicas.is_overdue(group, deployment.spec.rollout.after, ctx)


async def _desired(
    deployment: MachineDeployment,
    cluster: Cluster,
    new: MachineSet | None,
    sets: Sequence[MachineSet],
    ctx: caulk.Context,
) -> int:
    """Returns the replicas, and keeps those that a topology leaves open in the autoscaler's range.

    Cluster API and release 0.1.0 let a number stay outside it. So that taking over from them
    deletes no Machine, such a number stays until it or the range is changed.
    """
    last, annotations = _last_desired(new, sets), deployment.metadata.annotations
    wanted = await replicas.desired(deployment, deployment.spec.replicas, last, ctx)
    if not _is_left_open(deployment, cluster) or not (allowed := autoscaler.Range.of(annotations)):
        return wanted
    if wanted == last and _has_same_range(new or sets[-1], deployment):
        return wanted
    if (nearest := allowed.nearest(wanted)) != wanted:
        why = f"{wanted} replicas became {nearest}, to be from {allowed.least} to {allowed.most}"
        ctx.event("OutsideAutoscalerRange", why, warning=True)
        await amend(deployment, ctx, {"spec": {"replicas": nearest}}, exactly=True)
    return nearest


def _is_left_open(deployment: MachineDeployment, cluster: Cluster) -> bool:
    name, topology = deployment.metadata.labels.get(keys.WORKER_NAME), cluster.spec.topology
    workers = topology.workers.machine_deployments if topology else ()
    return any(each.name == name and each.replicas is None for each in workers)


def _has_same_range(group: MachineSet, deployment: MachineDeployment) -> bool:
    """A set bears the range that was last acted on, unless it is as release 0.1.0 left it."""
    noted, now = (autoscaler.annotations_in(x.metadata.annotations) for x in (group, deployment))
    return noted == now or keys.TEMPLATE_HASH not in group.metadata.labels


def _last_desired(new: MachineSet | None, sets: Sequence[MachineSet]) -> int | None:
    """The replicas that were last wanted.

    During a rollout the sets add up to more or fewer, so the number is noted on the set that grows.
    """
    if not sets:
        return None
    noted = (new or sets[-1]).metadata.annotations.get(keys.DESIRED_REPLICAS, "")
    return int(noted) if noted.isdecimal() else sum(_size(each).wanted for each in sets)


def _has_reported(group: MachineSet) -> bool:
    return group.status.observed_generation == group.metadata.generation


def _size(group: MachineSet | None) -> Size:
    if group is None:
        return Size(0, 0, 0)
    status = group.status
    return Size(group.spec.replicas or 0, status.replicas or 0, status.available_replicas or 0)


async def _roll(
    deployment: MachineDeployment,
    bounds: Bounds,
    new: MachineSet | None,
    old: Sequence[MachineSet],
    ctx: caulk.Context,
) -> None:
    grown, shrunk = step(bounds, _size(new), [_size(each) for each in old])
    name = new.name if new else _next_name(deployment, old)
    labels = _set_selector(deployment, name, new)
    await ctx.apply(_machine_set(deployment, name, labels, grown, bounds.replicas))
    for group, wanted in zip(old, shrunk, strict=True):
        if _size(group) == (0, 0, 0):
            await ctx.delete(group)
        else:
            await ctx.patch(group, _shrinking(deployment, group, wanted))


def _shrinking(deployment: MachineDeployment, group: MachineSet, wanted: int) -> Json:
    """The patch for an old set. One from release 0.1.0 also gets the selector of today's."""
    if keys.TEMPLATE_HASH in group.metadata.labels:
        return {"spec": {"replicas": wanted}}
    labels = _set_selector(deployment, group.name, group)
    spec = {
        "replicas": wanted,
        "selector": {"matchLabels": {**labels, keys.SET_NAME: None}},
        "template": {"metadata": {"labels": labels}},
    }
    return {"metadata": {"labels": labels}, "spec": spec}


def _next_name(deployment: MachineDeployment, old: Sequence[MachineSet]) -> str:
    """The same template needs another name only when ``rollout.after`` has outdated its set."""
    seed = deployment.metadata.uid, replicas.revision(deployment.spec.template.spec)
    names = (derived(deployment.name, *seed, number) for number in range(len(old) + 1))
    return next(name for name in names if all(each.name != name for each in old))


def _selector(deployment: MachineDeployment) -> dict[str, str]:
    cluster = deployment.spec.cluster_name
    return {keys.CLUSTER_NAME: cluster, keys.DEPLOYMENT_NAME: as_label(deployment.name)}


def _set_selector(
    deployment: MachineDeployment, name: str, present: MachineSet | None
) -> dict[str, str]:
    """Cluster API tells sets' Machines apart by a label, whose value only has to be unique."""
    unique = present.metadata.labels.get(keys.TEMPLATE_HASH) if present else None
    return _selector(deployment) | {keys.TEMPLATE_HASH: unique or digest(name)}


def _machine_set(
    deployment: MachineDeployment, name: str, labels: dict[str, str], wanted: int, total: int
) -> MachineSet:
    own, template = deployment.spec, copy.copy(deployment.spec.template)
    template.metadata |= TemplateMetadata(labels=labels)
    selector = MachineSelector(match_labels=labels)
    spec = SetSpec(
        cluster_name=own.cluster_name, replicas=wanted, selector=selector, template=template
    )
    if own.deletion.order:
        spec.deletion = own.deletion
    allowed = autoscaler.annotations_in(deployment.metadata.annotations)
    metadata = caulk.ObjectMeta(
        name=name,
        labels=template.metadata.labels,
        annotations={keys.DESIRED_REPLICAS: str(total), **allowed},
        finalizers=[keys.SET_FINALIZER],
    )
    return MachineSet(metadata=metadata, spec=spec)


def _report(
    deployment: MachineDeployment,
    bounds: Bounds,
    new: MachineSet | None,
    old: Sequence[MachineSet],
    ctx: caulk.Context,
) -> None:
    status = deployment.status
    status.drop(UPSTREAM_CONDITIONS)
    for field, total in replicas.totals([each.status for each in (new, *old) if each]).items():
        setattr(status, field, total)
    status.up_to_date_replicas = _size(new).present
    status.selector = ",".join(f"{k}={v}" for k, v in _selector(deployment).items())
    status.observed_generation = deployment.metadata.generation

    present, available = status.replicas or 0, status.available_replicas or 0
    growing, shrinking = available < bounds.replicas, present > bounds.replicas
    status.phase = "ScalingDown" if shrinking else "ScalingUp" if growing else "Running"
    hindrance = mirror(new.status, "ScalingUp", ConditionValue(None)).message if new else ""
    ctx.condition("ScalingUp", present < bounds.replicas, message=hindrance)
    ctx.condition("ScalingDown", shrinking)
    ctx.condition("RollingOut", any(_size(each).present for each in old))
    if available >= bounds.least:
        ctx.condition("Available", True)
    else:
        short = f"{available} of the {bounds.least} Machines that it needs are available"
        ctx.condition("Available", False, message=hindrance or short)
