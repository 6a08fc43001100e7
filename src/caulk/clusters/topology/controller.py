"""Makes a Cluster's objects what its topology says, or leaves them all as they are and says why."""

import asyncio
from collections.abc import Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Json, Template
from caulk.clusters.api.cluster import Cluster, Topology
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.conditions import ConditionValue, mirror
from caulk.clusters.api.contract import (
    RECHECK_AFTER,
    amend,
    is_paused,
    of_cluster,
    refusals_in,
    wait,
)
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.api.machines import KubeadmControlPlane, MachineSet
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.topology import checks, upgrades
from caulk.clusters.topology.blueprint import TEMPLATES, Blueprint
from caulk.clusters.topology.current import OWNED, PRUNED, SOLE, Current, Objects
from caulk.clusters.topology.desired import Desired, DesiredObject
from caulk.clusters.topology.sweep import sweep
from caulk.clusters.topology.templates import Renderer
from caulk.clusters.topology.unknown_fields import check_fields, check_unknown_fields

CONDITION = "TopologyReconciled"

_MANAGER = "capi-topology"


class TopologyReconciler:
    def __init__(self, app: caulk.Operator, renderer: Renderer) -> None:
        self._app, self._renderer = app, renderer
        app.controller(
            Cluster,
            name="topology",
            owns=OWNED,
            watches=[ClusterClass, *TEMPLATES, *SOLE, *PRUNED, MachineSet],
            edits=[Cluster],
            field_manager=_MANAGER,
        ).reconcile(self.reconcile)

    async def reconcile(self, cluster: Cluster, ctx: caulk.Context) -> None:
        if (topology := cluster.spec.topology) is None:
            if cluster.status.condition(CONDITION):
                why = "spec.topology: cannot be removed, so the cluster is left as it is"
                ctx.condition(CONDITION, False, "ReconcileFailed", why)
                await _restore_references(cluster, ctx)
                raise caulk.Fail(why)
            return
        if is_paused(cluster, cluster):
            ctx.condition(CONDITION, False, "Paused", "the Cluster is paused")
            raise wait("it is paused")
        if keys.CLUSTER_FINALIZER not in cluster.metadata.finalizers:
            raise wait("it has no finalizer yet")
        try:
            with refusals_in(CONDITION, ctx, "ReconcileFailed"):
                desired = await self._compute(cluster, topology, ctx)
                await self._dry_run([*desired.objects, *desired.later], cluster, ctx)
                await _write(desired, ctx)
        except (SpecRefusal, caulk.Invalid, caulk.Misfit, caulk.NotOurs):
            await _restore_references(cluster, ctx)
            raise
        ctx.condition(CONDITION, *_verdict(desired))

    async def _compute(self, cluster: Cluster, topology: Topology, ctx: caulk.Context) -> Desired:
        if stored := await ctx.get(Cluster.__kind__, cluster.name):
            check_fields(cluster.spec, stored["spec"], "spec")
            check_unknown_fields(topology, stored["spec"].get("topology"), "spec.topology")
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

    async def _dry_run(
        self, objects: Sequence[DesiredObject], cluster: Cluster, ctx: caulk.Context
    ) -> None:
        """Sends newly patched objects to the server as a dry run, before anything is written."""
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
                raise SpecRefusal(what, error.message) from None


def _verdict(desired: Desired) -> ConditionValue:
    """Names any deployment that left the topology before this controller had taken it over."""
    verdict, current = desired.steps.verdict, desired.current
    left = [
        each.name
        for name, each in current.workers.items()
        if name not in desired.steps.workers
        and not (each.deleting or (type(each), each.name) in current.children)
    ]
    if left and verdict.status:
        why = "is not in the topology, and is kept because caulk did not make it"
        return verdict._replace(message=f"MachineDeployment {', '.join(left)} {why}")
    return verdict


async def _blueprint(topology: Topology, ctx: caulk.Context) -> Blueprint:
    named, path = topology.class_ref, "spec.topology.classRef"
    try:
        found = await ctx.get(ClusterClass, named.name, namespace=named.namespace)
    except caulk.UsageError as error:
        # The class has no valid name, or is in a namespace that is not watched.
        raise SpecRefusal(path, str(error)) from None
    if found is None:
        where = f" in namespace {named.namespace}" if named.namespace else ""
        raise SpecRefusal(f"{path}.name", f"there is no ClusterClass {named.name}{where}")
    # Cluster API's controller observes a class too, but writes no Ready.
    observed = found.status.observed_generation == found.metadata.generation
    if not (observed and found.status.condition("Ready")):
        why = f"ClusterClass {found.name} has not been reconciled"
        ctx.condition(CONDITION, False, "ClusterClassNotReconciled", why)
        raise caulk.Wait(why, after=RECHECK_AFTER)
    origin, ready = (
        f"{path}: ClusterClass {found.name}",
        mirror(found.status, "Ready", ConditionValue(None)),
    )
    if not ready.status:
        raise SpecRefusal(origin, ready.message)
    try:
        return await Blueprint.read(found, ctx)
    except SpecRefusal as error:
        raise SpecRefusal(origin, str(error)) from None


async def _write(desired: Desired, ctx: caulk.Context) -> None:
    cluster, current = desired.cluster, desired.current
    # Adopt inherited objects first. Once the objects that refer to them are adopted, they can no
    # longer be found.
    for (kind, name), orphan in current.inherited.items():
        await ctx.create(kind.__kind__(name, spec=getattr(orphan, "spec", None)), adopt=True)
        ctx.again(0)  # What a pass has adopted, only the next can prune.
    # Only what the Cluster refers to, or owns already, is ever taken over.
    roles = (current.infrastructure, current.control_plane, *current.workers.values())
    adoptable: Objects = {(type(each), each.name): each for each in roles if each}
    for wanted in desired.objects:
        key = wanted.kind, wanted.name
        present = adoptable.get(key) or current.children.get(key)
        if present and present.deleting:
            continue
        if not wanted.held:
            await ctx.apply(wanted.manifest, adopt=key in adoptable)
        elif present:
            # `create` leaves an existing object untouched, and keeps it from being pruned.
            await ctx.create(wanted.manifest, adopt=key in adoptable)
    kept = {(each.kind, each.name) for each in desired.objects}
    others = (
        each for key, each in (current.children | current.inherited).items() if key not in kept
    )
    await sweep([each for each in others if isinstance(each, Template)], cluster.name, ctx)
    await ctx.prune(*PRUNED)
    await amend(
        cluster, ctx, desired.cluster_patch, exactly="topology" in desired.cluster_patch["spec"]
    )


async def _restore_references(cluster: Cluster, ctx: caulk.Context) -> None:
    """Restores the Cluster's references to what it has, even if its topology is invalid."""
    if is_paused(cluster, cluster):
        return
    spec: Json = {}
    for field, kind, reference in (
        ("infrastructureRef", DevCluster, cluster.spec.infrastructure_ref),
        ("controlPlaneRef", KubeadmControlPlane, cluster.spec.control_plane_ref),
    ):
        owned = [each for each in await of_cluster(kind, cluster.name, ctx) if cluster.owns(each)]
        if reference is None and len(owned) == 1:
            spec[field] = kind.reference(owned[0].name)
    if spec:
        await amend(cluster, ctx, {"spec": spec}, exactly=True)
