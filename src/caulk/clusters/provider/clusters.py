"""Gives each DevCluster an endpoint, which shows a Node for each host that has started."""

import random

import caulk
from caulk.clusters.api.base import Json, Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import (
    amend,
    find,
    is_paused,
    of_cluster,
    owning,
    refusals_in,
    wait,
    wait_if_paused,
)
from caulk.clusters.api.infrastructure import DevCluster, DevMachine
from caulk.clusters.api.machines import Machine
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.core.checks import check_annotations
from caulk.clusters.core.credentials import authority_in
from caulk.clusters.provider.endpoints import HOST, PORTS, ServedEndpoint, ServedEndpoints
from caulk.clusters.provider.nodes import node_of

_PATH = "spec.controlPlaneEndpoint"


class DevClusterReconciler:
    def __init__(self, app: caulk.Operator) -> None:
        self._endpoints = endpoints = ServedEndpoints()
        by_port = caulk.Watch(DevCluster, indexes={"port": _port})
        clusters = app.controller(
            DevCluster,
            reads=[Secret],
            watches=[Cluster, Machine, DevMachine, by_port],
            edits=[DevCluster],
        )
        clusters.reconcile(self.reconcile)
        clusters.forget(endpoints.close)
        app.service(endpoints.serve)

    async def reconcile(self, dev: DevCluster, ctx: caulk.Context) -> None:
        if (cluster := await owning(Cluster, dev, ctx)) is None:
            raise wait("no Cluster refers to it")
        # A cluster that has started is served even while it is paused.
        if is_paused(dev, cluster) and not _port(dev):
            wait_if_paused(dev, cluster, ctx)
        with refusals_in("Ready", ctx):
            dev.spec.backend.check()
            if not dev.status.initialization.provisioned:
                check_annotations(dev.metadata.annotations)
            endpoint = await self._endpoint(dev, ctx)
            await amend(
                dev, ctx, {"spec": {"controlPlaneEndpoint": {"host": HOST, "port": endpoint.port}}}
            )
            # Set the Nodes before serving, so that none seems to have gone.
            endpoint.cluster.nodes.show(await _nodes(cluster, ctx))
            saved = await ctx.get(Secret, f"{cluster.name}-ca")
            if saved and saved.data.get("tls.crt") != endpoint.trusted:
                endpoint.secure(authority_in(saved))
            # Check this last, so that a cluster with a wrong annotation is still served.
            check_annotations(dev.metadata.annotations)
        dev.status.initialization.provisioned = True
        ctx.condition("Paused", is_paused(dev, cluster))
        ctx.condition("Ready", True)

    async def _endpoint(self, dev: DevCluster, ctx: caulk.Context) -> ServedEndpoint:
        uid, port, host = dev.metadata.uid, _port(dev), dev.spec.control_plane_endpoint.host
        if host not in ("", HOST) or not 0 <= port < 2**16:
            raise SpecRefusal(
                _PATH, f"a simulated cluster is served at {HOST}, on a port up to 65535"
            )
        if (endpoint := self._endpoints.get(uid)) and port in (0, endpoint.port):
            return endpoint
        if port:
            if endpoint := self._endpoints.open(uid, port):
                return endpoint
            ctx.condition("Ready", False, "PortTaken", why := f"cannot listen on port {port}")
            raise caulk.Wait(why)
        start = random.Random(uid).randrange(len(PORTS))
        for port in (*PORTS[start:], *PORTS[:start]):
            # After a restart, a port may be free only because its DevCluster has not been
            # reconciled yet.
            promised = await ctx.list(DevCluster, namespace="*", index=("port", port))
            if not promised and (endpoint := self._endpoints.open(uid, port)):
                return endpoint
        why = f"cannot listen on any port from {PORTS[0]} to {PORTS[-1]}: see ulimit -n"
        ctx.condition("Ready", False, "NoPort", why)
        raise caulk.Wait(why)


def _port(dev: DevCluster) -> int:
    return dev.spec.control_plane_endpoint.port


async def _nodes(cluster: Cluster, ctx: caulk.Context) -> list[Json]:
    nodes = []
    for machine in await of_cluster(Machine, cluster.name, ctx):
        host = await find(DevMachine, machine.spec.infrastructure_ref.name, ctx)
        if host and machine.owns(host) and host.status.initialization.provisioned:
            nodes.append(node_of(host, machine))
    return nodes
