"""Checks each ClusterClass once for all its Clusters, and publishes its variables."""

import caulk
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.contract import refusals_in, wait_if_paused
from caulk.clusters.core.ownership import add_owner, share
from caulk.clusters.topology import checks
from caulk.clusters.topology.blueprint import TEMPLATES, Blueprint
from caulk.clusters.topology.unknown_fields import check_unknown_fields

_INDEX = "borrowed class"


def declare(app: caulk.Operator) -> None:
    borrowers = caulk.Watch(Cluster, indexes={_INDEX: _borrowed_class})
    classes = app.controller(ClusterClass, watches=[*TEMPLATES, borrowers], edits=TEMPLATES)
    classes.reconcile(reconcile)


def _borrowed_class(cluster: Cluster) -> str | None:
    """The Cluster's class, if that is in another namespace."""
    named = cluster.spec.topology.class_ref if cluster.spec.topology else None
    far = named and named.namespace and named.namespace != cluster.metadata.namespace
    return f"{named.namespace}/{named.name}" if named and far else None


async def reconcile(cluster_class: ClusterClass, ctx: caulk.Context) -> None:
    wait_if_paused(cluster_class, None, ctx)
    spec, status = cluster_class.spec, cluster_class.status
    status.observed_generation = cluster_class.metadata.generation
    with refusals_in("Ready", ctx):
        with refusals_in("VariablesReady", ctx):
            checks.check_variables(spec)
        ctx.condition("VariablesReady", True)
        status.variables = [
            {
                "name": each.name,
                "definitionsConflict": False,
                "definitions": [
                    {
                        "from": "inline",
                        "required": each.required,
                        "schema": {"openAPIV3Schema": each.schema.open_api},
                    }
                ],
            }
            for each in sorted(spec.variables, key=lambda each: each.name)
        ] or None
        checks.check_class(spec)
        if stored := await ctx.get(ClusterClass.__kind__, cluster_class.name):
            check_unknown_fields(spec, stored["spec"], "spec")
        blueprint = await Blueprint.read(cluster_class, ctx)
    ctx.condition("Ready", True)
    await _own_if_shared(blueprint, ctx)


async def _own_if_shared(blueprint: Blueprint, ctx: caulk.Context) -> None:
    """Makes a class that other namespaces use an owner of its templates, as Cluster API does.

    ``clusterctl move`` copies such a class and keeps the original, but deletes at the source
    whichever templates it does not own. Any other class joins in owning those that it uses too.
    """
    owner = blueprint.cluster_class
    unowned = {(type(t), t.name): t for t in blueprint.templates if not owner.owns(t)}
    key = f"{owner.metadata.namespace}/{owner.name}"
    borrowed = unowned and await ctx.list(Cluster, namespace="*", index=(_INDEX, key))
    for each in unowned.values():
        await (add_owner if borrowed and not owner.deleting else share)(each, owner, ctx)
