"""Makes a Cluster's objects what its topology says, or leaves them all as they are and says why."""

import asyncio
from collections.abc import Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Object
from caulk.clusters.api.cluster import Cluster, Topology
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.conditions import Verdict, mirror
from caulk.clusters.api.conduct import PATIENCE, amend, is_paused, of_cluster, wait
from caulk.clusters.api.infrastructure import DevCluster, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlane,
    MachineDeployment,
    MachineHealthCheck,
    MachineSet,
)
from caulk.clusters.api.refusal import Refusal
from caulk.clusters.topology import checks, upgrades
from caulk.clusters.topology.blueprint import TEMPLATES, Blueprint
from caulk.clusters.topology.current import Current
from caulk.clusters.topology.desired import Desired, Wanted
from caulk.clusters.topology.spelling import check_spelling
from caulk.clusters.topology.templates import Renderer

CONDITION = "TopologyReconciled"

_MANAGER = "capi-topology"
_SOLE = (DevCluster, KubeadmControlPlane)
_ROTATED = (DevMachineTemplate, KubeadmConfigTemplate)
_PRUNED = (MachineDeployment, MachineHealthCheck)


class Topologies:
    def __init__(self, app: caulk.Operator, renderer: Renderer) -> None:
        self._app, self._renderer = app, renderer
        app.controller(
            Cluster,
            name="topology",
            owns=[*_SOLE, *_ROTATED, *_PRUNED],
            watches=[ClusterClass, *TEMPLATES, *_SOLE, MachineDeployment, MachineSet],
            edits=[Cluster],
            field_manager=_MANAGER,
        ).reconcile(self.reconcile)

    async def reconcile(self, cluster: Cluster, ctx: caulk.Context) -> None:
        if (topology := cluster.spec.topology) is None:
            if cluster.status.condition(CONDITION):
                why = "spec.topology: cannot be removed, so the cluster is left as it is"
                ctx.condition(CONDITION, False, "ReconcileFailed", why)
                raise caulk.Fail(why)
            return
        if is_paused(cluster, cluster):
            ctx.condition(CONDITION, False, "Paused", "the Cluster is paused")
            raise wait("it is paused")
        if keys.CLUSTER_FINALIZER not in cluster.metadata.finalizers:
            raise wait("it has no finalizer yet")
        try:
            desired = await self._compute(cluster, topology, ctx)
            await self._rehearse(desired.objects, cluster, ctx)
            await _write(desired, ctx)
        except (Refusal, caulk.Invalid, caulk.Misfit, caulk.NotOurs) as error:
            ctx.condition(CONDITION, False, "ReconcileFailed", str(error))
            raise
        ctx.condition(CONDITION, *desired.steps.verdict)

    async def _compute(self, cluster: Cluster, topology: Topology, ctx: caulk.Context) -> Desired:
        if stored := await ctx.get(Cluster.__kind__, cluster.name):
            check_spelling(topology, stored["spec"].get("topology"), "spec.topology")
        blueprint = await _blueprint(topology, ctx)
        spec = blueprint.cluster_class.spec
        checks.check_topology(cluster, topology, spec)
        current = await Current.read(cluster, ctx)
        steps = upgrades.plan(cluster, topology, current)
        desired = Desired(cluster, topology, blueprint, current, steps, self._renderer)
        roles = (spec.control_plane, *spec.workers.machine_deployments)
        namings = (spec.infrastructure.naming, *(each.naming for each in roles))
        if spec.patches or any(each.template for each in namings):
            await asyncio.to_thread(desired.compute)
        else:
            desired.compute()
        return desired

    async def _rehearse(
        self, objects: Sequence[Wanted], cluster: Cluster, ctx: caulk.Context
    ) -> None:
        """Has the server judge whatever patches have newly made, before anything is written."""
        for wanted in objects:
            metadata = wanted.manifest["metadata"]
            if (patched := metadata.get("annotations", {}).get(keys.PATCHED)) is None:
                continue
            present = await ctx.get(wanted.kind, wanted.name)
            if present and present.metadata.annotations.get(keys.PATCHED) == patched:
                continue
            placed = {"metadata": metadata | {"namespace": cluster.metadata.namespace}}
            try:
                await self._app.client.apply(wanted.manifest | placed, dry_run=True)
            except caulk.ApiError as error:
                # Server-side apply answers a wrong type or an unknown field with 500.
                if error.status not in (400, 422) and "typed patch object" not in error.message:
                    raise
                what = f"the class's spec.patches make a {wanted.kind.__name__} that is refused"
                raise Refusal(what, error.message) from None


async def _blueprint(topology: Topology, ctx: caulk.Context) -> Blueprint:
    named, path = topology.class_ref, "spec.topology.classRef"
    try:
        found = await ctx.get(ClusterClass, named.name, namespace=named.namespace)
    except caulk.UsageError as error:  # no name at all, or a namespace that is not watched
        raise Refusal(path, str(error)) from None
    if found is None:
        where = f" in namespace {named.namespace}" if named.namespace else ""
        raise Refusal(f"{path}.name", f"there is no ClusterClass {named.name}{where}")
    if found.status.observed_generation != found.metadata.generation:
        why = f"ClusterClass {found.name} has not been reconciled"
        ctx.condition(CONDITION, False, "ClusterClassNotReconciled", why)
        raise caulk.Wait(why, after=PATIENCE)
    origin, ready = (
        f"{path}: ClusterClass {found.name}",
        mirror(found.status, "Ready", Verdict(None)),
    )
    if not ready.status:
        raise Refusal(origin, ready.message)
    try:
        return await Blueprint.read(found, ctx)
    except Refusal as error:
        raise Refusal(origin, str(error)) from None


async def _write(desired: Desired, ctx: caulk.Context) -> None:
    cluster = desired.cluster
    present: dict[tuple[type[Object], str], Object] = {
        (kind, each.name): each for kind in (*_SOLE, *_PRUNED) for each in await ctx.children(kind)
    }
    # Only what the Cluster refers to, or owns already, is ever taken over.
    current = desired.current
    inherited = (current.infrastructure, current.control_plane, *current.workers.values())
    adoptable = {(type(each), each.name) for each in inherited if each}
    for wanted in desired.objects:
        child = present.get(key := (wanted.kind, wanted.name))
        if not wanted.held and not (child and child.deleting):
            await ctx.apply(wanted.manifest, adopt=key in adoptable)
        elif child and not child.deleting:
            await ctx.create(wanted.manifest)  # which leaves it untouched, and out of the pruning
    await _sweep_templates(desired, ctx)
    await ctx.prune(*_PRUNED)
    await amend(
        cluster, ctx, desired.cluster_patch, exactly="topology" in desired.cluster_patch["spec"]
    )


async def _sweep_templates(desired: Desired, ctx: caulk.Context) -> None:
    """Deletes each template that nothing could make another Machine from."""
    name = desired.cluster.name
    used = {each.name for each in desired.objects if each.kind in _ROTATED}
    planes = await ctx.children(KubeadmControlPlane)
    for plane in planes:
        used.add(plane.spec.machine_template.spec.infrastructure_ref.name)
    templates: list[Object] = [each for kind in _ROTATED for each in await ctx.children(kind)]
    if not (unused := [each for each in templates if each.name not in used]):
        return
    deployments = await of_cluster(MachineDeployment, name, ctx)
    sets = await of_cluster(MachineSet, name, ctx)
    groups: list[MachineDeployment | MachineSet] = [*deployments, *sets]
    if len([*groups, *planes]) < len(deployments) + len(sets) + len(planes):
        return  # one does not fit its model, and may be using any of them
    for spec in (each.spec.template.spec for each in groups):
        used.update(r.name for r in (spec.infrastructure_ref, spec.bootstrap.config_ref) if r)
    for template in unused:
        if template.name not in used:
            await ctx.delete(template)
