"""The workloads of some namespaces, as the server has them now."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from caulk.kube.client import ALL_NAMESPACES, Client
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.readiness import holds
from caulk.kube.selectors import LabelSelector
from caulk.sandbox.nodes.storage import STORAGE_CLASS
from caulk.sandbox.nodes.watching import CLAIM, NODE, POD, SERVICE, VOLUME

DEPLOYMENT = Kind("apps/v1", "Deployment")
REPLICA_SET = Kind("apps/v1", "ReplicaSet")
REPLICATION_CONTROLLER = Kind("v1", "ReplicationController")
STATEFUL_SET = Kind("apps/v1", "StatefulSet")
DAEMON_SET = Kind("apps/v1", "DaemonSet")
JOB = Kind("batch/v1", "Job")
BUDGET = Kind("policy/v1", "PodDisruptionBudget")
ENDPOINTS = Kind("v1", "Endpoints")
ENDPOINT_SLICE = Kind("discovery.k8s.io/v1", "EndpointSlice")

WORKLOADS = (DEPLOYMENT, REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET, DAEMON_SET, JOB)
_NAMESPACED = (*WORKLOADS, POD, CLAIM, BUDGET, SERVICE, ENDPOINTS, ENDPOINT_SLICE)
SURVEYED = frozenset({*_NAMESPACED, NODE, VOLUME, STORAGE_CLASS})
"""The kinds whose changes may give the scheduler, the controllers or the kubelet work."""


class PendingWork(NamedTuple):
    """Something that is still to happen to an object."""

    what: str
    certain: bool = True
    """Otherwise the object may be stuck for good, which shows only in that nothing changes."""


class ClusterSnapshot:
    def __init__(self, namespaces: Sequence[str], objects: dict[Kind, list[Json]]) -> None:
        self.namespaces = namespaces
        self._objects = objects
        self.by_uid = {uid_of(each): each for found in objects.values() for each in found}
        self._owned: defaultdict[tuple[str, Kind], list[Json]] = defaultdict(list)
        self._pods: defaultdict[str, list[Json]] = defaultdict(list)
        for kind in (POD, REPLICA_SET, ENDPOINT_SLICE):
            for each in objects[kind]:
                if owner := controller_of(each):
                    self._owned[owner["uid"], kind].append(each)
        for pod in objects[POD]:
            self._pods[pod["metadata"]["namespace"]].append(pod)

    @classmethod
    async def take(cls, client: Client, namespaces: Sequence[str]) -> Self:
        """Reads the objects in these namespaces, or in all if none is given."""
        scopes = [(kind, each) for kind in _NAMESPACED for each in namespaces or [ALL_NAMESPACES]]
        scopes += [(kind, ALL_NAMESPACES) for kind in (NODE, VOLUME, STORAGE_CLASS)]
        lists = await asyncio.gather(*(client.list(kind, namespace=each) for kind, each in scopes))
        objects: dict[Kind, list[Json]] = {}
        for (kind, _), found in zip(scopes, lists, strict=True):
            objects.setdefault(kind, []).extend(found)
        return cls(namespaces, objects)

    def __getitem__(self, kind: Kind) -> list[Json]:
        return self._objects[kind]

    @property
    def version(self) -> str:
        """Changes whenever an object does."""
        versions = [each["metadata"]["resourceVersion"] for each in self.by_uid.values()]
        return hashlib.sha256(" ".join(versions).encode()).hexdigest()

    def owned(self, owner: Json, kind: Kind = POD) -> list[Json]:
        return self._owned[uid_of(owner), kind]

    def pods_beside(self, obj: Json, labels: Json | None = None) -> list[Json]:
        """The pods in an object's namespace that match `labels`."""
        selector = LabelSelector.of(labels)
        pods = self._pods[obj["metadata"]["namespace"]]
        return [pod for pod in pods if selector.matches(pod["metadata"].get("labels", {}))]


def uid_of(obj: Json) -> str:
    return str(obj["metadata"]["uid"])


def controller_of(obj: Json) -> Json | None:
    return next(
        (o for o in obj["metadata"].get("ownerReferences", ()) if o.get("controller")), None
    )


def is_deleted(obj: Json) -> bool:
    return "deletionTimestamp" in obj["metadata"]


def count_ready(pods: Iterable[Json]) -> int:
    return sum(holds(pod, "Ready") for pod in pods)
