"""Finds the first thing that is still to happen. It runs in the kubelet, which knows its pods."""

from collections.abc import AsyncIterator, Callable, Sequence

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.sandbox.nodes.node_objects import is_simulated
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.settling import refusals, support, workloads
from caulk.sandbox.nodes.settling import snapshot as kinds
from caulk.sandbox.nodes.settling.snapshot import (
    ClusterSnapshot,
    PendingWork,
    controller_of,
    is_deleted,
)
from caulk.sandbox.nodes.settling.waiting import Survey
from caulk.sandbox.nodes.watching import CLAIM, NODE, POD, SERVICE, VOLUME, key_of

_CHECKS: dict[Kind, Callable[[Json, ClusterSnapshot], PendingWork | None]] = {
    CLAIM: support.claim,
    VOLUME: support.volume,
    kinds.REPLICA_SET: workloads.replica_set,
    kinds.REPLICATION_CONTROLLER: workloads.replica_set,
    kinds.DEPLOYMENT: workloads.deployment,
    kinds.STATEFUL_SET: workloads.stateful_set,
    kinds.DAEMON_SET: workloads.daemon_set,
    kinds.JOB: workloads.job,
    kinds.BUDGET: workloads.budget,
    SERVICE: support.service,
}
_OWNERS = {(kind.api_version, kind.kind) for kind in kinds.WORKLOADS}
_FEW_EVENTS = "/api/v1/namespaces/kube-public/events"


class Surveyor:
    """Remembers its last snapshot, since a wait asks again and again about the same objects."""

    def __init__(self, client: Client, pods: Pods) -> None:
        self._client, self._pods = client, pods
        self._revision = ""
        self._snapshot: ClusterSnapshot | None = None

    async def survey(self, namespaces: Sequence[str]) -> Survey:
        earlier, snapshot = self._snapshot, await self._current(namespaces)
        # The server reads every Event to find a refusal, so none is sought while objects change.
        moving = (
            earlier is not None
            and earlier.namespaces == namespaces
            and earlier.version != snapshot.version
        )
        found = Survey(snapshot.version)
        async for obj, work in _work(snapshot, self._pods):
            certain = work.certain and (moving or not await self._is_refused(obj))
            if certain or not found.work:
                found = Survey(found.version, f"{obj['kind']} {key_of(obj)} {work.what}", certain)
            if certain:
                break
        return found

    async def _current(self, namespaces: Sequence[str]) -> ClusterSnapshot:
        """Lists the objects anew, unless nothing at all has been written since the last time."""
        # Events are not cached, so a list of them has etcd's present revision.
        page = await self._client.request("GET", _FEW_EVENTS, query={"limit": "1"})
        revision, snapshot = page["metadata"]["resourceVersion"], self._snapshot
        if not snapshot or (revision, namespaces) != (self._revision, snapshot.namespaces):
            snapshot = await ClusterSnapshot.take(self._client, namespaces)
            self._revision, self._snapshot = revision, snapshot
        return snapshot

    async def _is_refused(self, obj: Json) -> bool:
        if (obj["apiVersion"], obj["kind"]) not in _OWNERS:
            return False
        messages = await refusals.refusals(self._client, obj)
        return bool(messages) and not await refusals.is_lifted(self._client, obj, messages)


async def _work(snapshot: ClusterSnapshot, pods: Pods) -> AsyncIterator[tuple[Json, PendingWork]]:
    nodes = {node["metadata"]["name"] for node in snapshot[NODE] if is_simulated(node)}
    for pod in snapshot[POD]:
        if "nodeName" not in pod["spec"]:
            if work := support.unscheduled_pod(pod, snapshot):
                yield pod, work
        elif what := await pods.pending(pod, nodes):
            yield pod, PendingWork(what)
    for obj in (*snapshot[POD], *snapshot[kinds.REPLICA_SET]):
        if _is_garbage(obj, snapshot):
            yield obj, PendingWork("is yet to be deleted after its owner")
    for kind, check in _CHECKS.items():
        for obj in snapshot[kind]:
            if (kind in (CLAIM, VOLUME) or not is_deleted(obj)) and (work := check(obj, snapshot)):
                yield obj, work


def _is_garbage(obj: Json, snapshot: ClusterSnapshot) -> bool:
    reference = controller_of(obj)
    if not reference or is_deleted(obj) or len(obj["metadata"]["ownerReferences"]) > 1:
        return False
    if (reference["apiVersion"], reference["kind"]) not in _OWNERS:
        return False
    owner = snapshot.by_uid.get(reference["uid"])
    return owner is None or "foregroundDeletion" in owner["metadata"].get("finalizers", ())
