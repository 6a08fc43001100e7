"""Checks each ClusterClass once for all its Clusters, and publishes its variables."""

import caulk
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.contract import refusals_in, wait_if_paused
from caulk.clusters.topology import checks
from caulk.clusters.topology.blueprint import TEMPLATES, Blueprint
from caulk.clusters.topology.unknown_fields import check_unknown_fields


def declare(app: caulk.Operator) -> None:
    app.controller(ClusterClass, watches=TEMPLATES).reconcile(reconcile)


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
        await Blueprint.read(cluster_class, ctx)
    ctx.condition("Ready", True)
