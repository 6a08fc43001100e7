"""The processes of a control plane with nodes: where they listen, restarts and deletion."""

import ssl

import pytest

from caulk.sandbox.loopback import LoopbackServer
from caulk.testing import SandboxError, eventually
from tests.sandbox.nodes.objects import (
    DATA,
    Deployment,
    Namespace,
    Pod,
    StatefulSet,
    conditions,
    pod,
    workload,
)
from tests.sandbox.support import LOOPBACK, listening_addresses


def test_only_loopback_is_bound_and_strangers_are_refused(nodes, control_plane):
    bound = {name: listening_addresses(pid) for name, pid in control_plane.pids.items()}
    assert bound["kube-scheduler"] == bound["kube-controller-manager"] == []
    assert [address for address, _ in bound["kubelet"]] == [LOOPBACK, LOOPBACK]
    trust = ssl.create_default_context(cafile=control_plane.directory / "kubelet-ca.crt")
    for _, port in bound["kubelet"]:
        assert not LoopbackServer(port, trust).answers("/health")


async def test_pods_and_rules_outlast_a_restart_of_the_api_server(
    nodes, control_plane, kube, settled
):
    nodes.simulate(name="unready", ready=False)
    await kube.create(pod("unready"))
    await kube.create(workload(Deployment, replicas=2))
    before = await settled(Pod)

    control_plane.stop_api_server()
    try:
        with pytest.raises(SandboxError, match="the API server has been stopped"):
            await nodes.settled()
        nodes.simulate(name="later", ready=False)
    finally:
        control_plane.start_api_server()

    assert await settled(Pod) == before
    await kube.create(pod("later"))
    assert conditions(await settled(Pod, "later"))["Ready"] is False


async def test_a_namespace_with_workloads_and_claims_finishes_deleting(nodes, kube):
    namespace = await kube.create(Namespace(f"{kube.namespace}-doomed"))
    name = namespace["metadata"]["name"]
    database = workload(StatefulSet, replicas=2, volumeClaimTemplates=DATA)
    database["metadata"]["namespace"] = name
    await kube.create(database)
    await eventually(lambda: kube.get(Pod, "web-1", namespace=name))
    await kube.delete(namespace)

    async def gone():
        return await kube.get(Namespace, name) is None

    await eventually(gone, timeout=120)
