"""A Server becomes a StatefulSet, whose claims outlive it unless the user says otherwise."""

import secrets

import caulk

from . import workload
from .kinds import Claim, ConfigMap, Secret, Server, Service, StatefulSet
from .program import app

controller = app.controller(
    Server,
    owns=[ConfigMap, Secret, Service, StatefulSet],
    watches=[caulk.Watch(Claim, labels=workload.LABEL)],
    edits=[Claim],
)


@controller.reconcile
async def reconcile(server: Server, ctx: caulk.Context) -> None:
    await keep_superuser_password(server, ctx)
    await ctx.apply(workload.service(server))
    configuration = await ctx.apply(workload.configuration(server))

    # A claim template is immutable, so more storage takes a new StatefulSet. No pod restarts.
    replicas = await ctx.apply(
        workload.stateful_set(server, restart_on=caulk.digest(configuration)), recreate="orphan"
    )
    await grow_claims(server, ctx)

    server.status.replicas = replicas["status"].get("readyReplicas", 0)
    ctx.require_ready(replicas)


async def keep_superuser_password(server: Server, ctx: caulk.Context) -> None:
    """It is made once, and stays with the volumes: a later Server of this name takes both back."""
    labels = workload.labels(server)
    await ctx.create(
        Secret(
            metadata=caulk.ObjectMeta(name=workload.superuser_secret(server), labels=labels),
            data={"password": secrets.token_urlsafe().encode()},
        ),
        retain=server.spec.deletion_policy == "Retain",
        adopt=lambda found: labels.items() <= found.metadata.labels.items(),
    )


async def grow_claims(server: Server, ctx: caulk.Context) -> None:
    size = {"spec": {"resources": {"requests": {"storage": f"{server.spec.storage}Gi"}}}}
    for claim in await ctx.list(Claim, labels=workload.labels(server)):
        if claim["status"]["phase"] == "Bound":
            await ctx.patch(claim, size)
