"""Starts each DevMachine, which only takes the time that its spec says."""

import random
from datetime import UTC, datetime

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import amend, owning, refusals_in, wait, wait_if_paused
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import Machine


def declare(app: caulk.Operator) -> None:
    app.controller(DevMachine, watches=[Cluster, Machine], edits=[DevMachine]).reconcile(reconcile)


async def reconcile(host: DevMachine, ctx: caulk.Context) -> None:
    if host.status.initialization.provisioned and host.spec.provider_id:
        return
    provider_id = f"in-memory://{host.name}"
    # `clusterctl move` and a restore from a backup keep the spec of a running host, but no status.
    if host.spec.provider_id == provider_id:
        host.status.initialization.provisioned = True
        ctx.condition("Ready", True)
        return
    if (machine := await owning(Machine, host, ctx)) is None:
        raise wait("no Machine refers to it")
    wait_if_paused(host, cluster := await ctx.get(Cluster, machine.spec.cluster_name), ctx)
    with refusals_in("Ready", ctx):
        host.spec.backend.check()
        seconds = startup(host, control_plane=keys.CONTROL_PLANE in machine.metadata.labels)

    data = machine.status.condition("BootstrapConfigReady")
    ready = cluster and cluster.status.initialization.infrastructure_provisioned
    if ready and data and data.status == "True" and data.last_transition_time:
        # This uses times that are stored anyway, so a restart loses nothing. They are rounded down
        # to seconds.
        since = datetime.now(UTC) - max(data.last_transition_time, host.created)
        if not seconds or (left := seconds + 1 - since.total_seconds()) <= 0:
            # The new spec ends this pass, and the next one reports the host as provisioned.
            await amend(host, ctx, {"spec": {"providerID": provider_id}})
            return
        ctx.again(left)
    ctx.condition("Ready", False, "Provisioning", "the host is starting")


def startup(host: DevMachine, *, control_plane: bool) -> float:
    """The seconds to start the VM, then the Node, and then etcd and the API server together."""
    dice = random.Random(host.metadata.uid)
    vm, node, etcd, api_server = (
        each.seconds * (1 + each.jitter * dice.random()) for each in host.spec.backend.stages()
    )
    return vm + node + control_plane * max(etcd, api_server)
