"""Gives each KubeadmConfig the Secret that the contract asks for. No host ever reads it."""

import caulk
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import find, owning, refusals_in, wait, wait_if_paused
from caulk.clusters.api.machines import KubeadmConfig, Machine
from caulk.clusters.core.credentials import claim, secret

_DATA = {"format": b"cloud-config", "value": b"#cloud-config\n# For a simulated machine.\n"}


def declare(app: caulk.Operator) -> None:
    configs = app.controller(
        KubeadmConfig, owns=[Secret], reads=[Secret], watches=[Cluster, Machine]
    )
    configs.reconcile(reconcile)


async def reconcile(config: KubeadmConfig, ctx: caulk.Context) -> None:
    status = config.status
    # The data is needed only once, so the Secret is kept but never checked or made again.
    if status.initialization.data_secret_created:
        await ctx.children(Secret)
    elif (machine := await owning(Machine, config, ctx)) is None:
        raise wait("no Machine refers to it")
    else:
        wait_if_paused(config, await ctx.get(Cluster, machine.spec.cluster_name), ctx)
        with refusals_in("Ready", ctx):
            status.data_secret_name = await _data_secret(config, machine, ctx)
        status.initialization.data_secret_created = True
    status.observed_generation = config.metadata.generation
    ctx.condition("Ready", True)


async def _data_secret(config: KubeadmConfig, machine: Machine, ctx: caulk.Context) -> str:
    """Returns its name. ``clusterctl move`` drops the status, but the Machine still has that."""
    if (name := machine.spec.bootstrap.data_secret_name) is None:
        return (await ctx.create(secret(ctx.name(), machine.spec.cluster_name, _DATA))).name
    if saved := await find(Secret, name, ctx):
        await claim(saved, config, ctx)
    return name
