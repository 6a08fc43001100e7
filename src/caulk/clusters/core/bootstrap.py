"""Gives each KubeadmConfig the Secret that the contract asks for. No host ever reads it."""

import caulk
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import owning, refusals_in, wait, wait_if_paused
from caulk.clusters.api.machines import KubeadmConfig, Machine
from caulk.clusters.core.credentials import secret

_DATA = {"format": b"cloud-config", "value": b"#cloud-config\n# For a simulated machine.\n"}


def declare(app: caulk.Operator) -> None:
    app.controller(KubeadmConfig, owns=[Secret], watches=[Cluster, Machine]).reconcile(reconcile)


async def reconcile(config: KubeadmConfig, ctx: caulk.Context) -> None:
    status = config.status
    # The data is needed only once, so the Secret is kept but never checked or made again.
    if status.initialization.data_secret_created:
        await ctx.children(Secret)
    elif (machine := await owning(Machine, config, ctx)) is None:
        raise wait("no Machine refers to it")
    else:
        cluster = machine.spec.cluster_name
        wait_if_paused(config, await ctx.get(Cluster, cluster), ctx)
        with refusals_in("Ready", ctx):
            status.data_secret_name = (await ctx.create(secret(ctx.name(), cluster, _DATA))).name
        status.initialization.data_secret_created = True
    status.observed_generation = config.metadata.generation
    ctx.condition("Ready", True)
