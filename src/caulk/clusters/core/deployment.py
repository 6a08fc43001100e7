"""Moves workers from one MachineSet to the next when their template changes."""

import copy
from collections.abc import Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import TemplateMetadata
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.conditions import ConditionValue, mirror
from caulk.clusters.api.contract import find, refusals_in, wait, wait_if_paused
from caulk.clusters.api.machines import MachineDeployment, MachineSelector, MachineSet, SetSpec
from caulk.clusters.api.names import as_label, derived
from caulk.clusters.api.refusal import refuse_any
from caulk.clusters.core import checks, replicas
from caulk.clusters.core.ownership import join, remove
from caulk.clusters.core.rollout import Bounds, Size, step


def declare(app: caulk.Operator) -> None:
    deployments = app.controller(
        MachineDeployment,
        owns=[MachineSet],
        watches=[Cluster],
        edits=[MachineDeployment],
        finalizer=keys.DEPLOYMENT_FINALIZER,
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
    sets = sorted(await ctx.children(MachineSet), key=lambda each: each.created)
    new = next((each for each in reversed(sets) if _is_current(each, deployment, ctx)), None)
    old = [each for each in sets if each is not new]
    wanted = await replicas.desired(deployment, spec.replicas, _last_desired(new, sets), ctx)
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
    await remove(await ctx.children(MachineSet), deployment, ctx)


def _is_current(group: MachineSet, deployment: MachineDeployment, ctx: caulk.Context) -> bool:
    ours, theirs = (replicas.revision(each.spec.template.spec) for each in (deployment, group))
    return ours == theirs and not replicas.is_overdue(group, deployment.spec.rollout.after, ctx)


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
    await ctx.apply(_machine_set(deployment, name, grown, bounds.replicas))
    for group, wanted in zip(old, shrunk, strict=True):
        if _size(group) == (0, 0, 0):
            await ctx.delete(group)
        else:
            await ctx.patch(group, {"spec": {"replicas": wanted}})


def _next_name(deployment: MachineDeployment, old: Sequence[MachineSet]) -> str:
    """The same template needs another name only when ``rollout.after`` has outdated its set."""
    seed = deployment.metadata.uid, replicas.revision(deployment.spec.template.spec)
    names = (derived(deployment.name, *seed, number) for number in range(len(old) + 1))
    return next(name for name in names if all(each.name != name for each in old))


def _selector(deployment: MachineDeployment) -> dict[str, str]:
    cluster = deployment.spec.cluster_name
    return {keys.CLUSTER_NAME: cluster, keys.DEPLOYMENT_NAME: as_label(deployment.name)}


def _machine_set(deployment: MachineDeployment, name: str, wanted: int, total: int) -> MachineSet:
    own, template = deployment.spec, copy.copy(deployment.spec.template)
    template.metadata |= TemplateMetadata(labels=_selector(deployment))
    selector = MachineSelector(match_labels=_selector(deployment) | {keys.SET_NAME: name})
    spec = SetSpec(
        cluster_name=own.cluster_name, replicas=wanted, selector=selector, template=template
    )
    if own.deletion.order:
        spec.deletion = own.deletion
    metadata = caulk.ObjectMeta(
        name=name,
        labels=template.metadata.labels,
        annotations={keys.DESIRED_REPLICAS: str(total)},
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
