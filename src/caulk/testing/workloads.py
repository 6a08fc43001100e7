"""A test's namespace on a control plane with nodes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from caulk.kube.client import Client
from caulk.kube.kinds import Kind
from caulk.testing.waiting import eventually

_OWNERS_FIRST = {
    "/apis/batch/v1": ("cronjobs", "jobs"),
    "/apis/apps/v1": ("deployments", "replicasets", "statefulsets", "daemonsets"),
    "/api/v1": ("replicationcontrollers", "pods"),
}


@asynccontextmanager
async def running_workloads(admin: Client) -> AsyncIterator[None]:
    """Waits until the client's namespace can have pods, and deletes its workloads at the end.

    They would otherwise take host ports and room on the nodes from later tests.
    """
    await eventually(lambda: admin.get(Kind("v1", "ServiceAccount"), "default"))
    yield
    for group, resources in _OWNERS_FIRST.items():
        for resource in resources:
            path = f"{group}/namespaces/{admin.namespace}/{resource}"
            await admin.request("DELETE", path, query={"propagationPolicy": "Background"})
