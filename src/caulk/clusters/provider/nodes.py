"""One cluster's Nodes: what follows from its hosts, and what clients have changed in them."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

import msgspec

from caulk.clusters.api import keys
from caulk.clusters.api.base import Json
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import Machine
from caulk.clusters.provider.status import RequestRefusal, check_preconditions
from caulk.clusters.provider.store import ObjectStore, at_version
from caulk.formats.merge_patch import difference, merged

CONTROL_PLANE_ROLE = "node-role.kubernetes.io/control-plane"
LARGEST_NODE = 256 * 1024

# Cluster API counts a Node as healthy only if it reports all four.
_CONDITIONS = (
    ("MemoryPressure", "False", "KubeletHasSufficientMemory"),
    ("DiskPressure", "False", "KubeletHasNoDiskPressure"),
    ("PIDPressure", "False", "KubeletHasSufficientPID"),
    ("Ready", "True", "KubeletReady"),
)

_Key: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][\w./-]*\Z")]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    pass


class _Taint(_Strict):
    key: _Key
    effect: Literal["NoSchedule", "PreferNoSchedule", "NoExecute"]
    value: str = ""
    time_added: str | None = None


class _MetadataPatch(_Strict):
    labels: dict[_Key, str | None] | None = None
    annotations: dict[_Key, str | None] | None = None
    resource_version: str | None = None
    uid: str | None = None


class _SpecPatch(_Strict):
    taints: list[_Taint] | None = None
    unschedulable: bool | None = None


class _NodePatch(_Strict):
    """For these fields, a strategic merge patch means the same as a JSON merge patch."""

    metadata: _MetadataPatch = msgspec.field(default_factory=_MetadataPatch)
    spec: _SpecPatch = msgspec.field(default_factory=_SpecPatch)


class NodeStore(ObjectStore):
    """Patches and deletes last as long as the Node's host, and are kept only in memory."""

    def __init__(self) -> None:
        super().__init__()
        self._patches: dict[str, Json] = {}
        self._deleted: set[str] = set()
        self._registered: dict[str, Json] = {}

    def show(self, nodes: Iterable[Json]) -> None:
        """Replaces the Nodes with these, as their kubelets would register them."""
        self._registered = {node["metadata"]["uid"]: node for node in nodes}
        self._deleted &= self._registered.keys()
        for name, old in list(self.by_name.items()):
            if (uid := old["metadata"]["uid"]) not in self._registered:
                self._patches.pop(uid, None)
                self.remove(name)
        for uid, node in self._registered.items():
            if uid not in self._deleted:
                self.put(merged(node, self._patches.get(uid, {})))

    def patch(self, stored: Json, body: bytes, *, dry_run: bool) -> Json:
        try:
            given = msgspec.json.decode(body, type=_NodePatch).metadata
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            can = "labels, annotations, spec.taints and spec.unschedulable"
            raise RequestRefusal(422, f"a simulated Node takes only {can}: {error}") from None
        check_preconditions(stored, given.uid, given.resource_version)
        uid = stored["metadata"]["uid"]
        node: Json = merged(stored, msgspec.json.decode(body))
        node = merged(node, {"metadata": {"uid": uid, "resourceVersion": None}})
        if len(msgspec.json.encode(node)) > LARGEST_NODE:
            raise RequestRefusal(413, f"a simulated Node can have {LARGEST_NODE // 1024} KiB")
        if dry_run:
            return at_version(node, stored["metadata"]["resourceVersion"])
        self._patches[uid] = difference(self._registered[uid], node)
        return self.put(node)

    def delete(self, stored: Json) -> None:
        """A kubelet registers its Node only as it starts, so the Node does not come back."""
        self._deleted.add(uid := stored["metadata"]["uid"])
        self._patches.pop(uid, None)
        super().delete(stored)


def node_of(host: DevMachine, machine: Machine) -> Json:
    """Builds a Node from stored objects alone, so that it is the same after a restart."""
    ready = host.status.condition("Ready")
    joined = f"{(ready and ready.last_transition_time) or host.created:%Y-%m-%dT%H:%M:%SZ}"
    labels = {"kubernetes.io/hostname": host.name[:63], "kubernetes.io/os": "linux"}
    if keys.CONTROL_PLANE in machine.metadata.labels:
        labels[CONTROL_PLANE_ROLE] = ""
    uid = host.metadata.uid
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": host.name, "uid": uid, "creationTimestamp": joined, "labels": labels},
        "spec": {"providerID": host.spec.provider_id},
        "status": {
            "conditions": [
                {"type": type, "status": status, "reason": reason, "lastTransitionTime": joined}
                for type, status, reason in _CONDITIONS
            ],
            "nodeInfo": {
                **dict.fromkeys(("machineID", "systemUUID", "bootID"), uid),
                **dict.fromkeys(("kernelVersion", "osImage"), "simulated"),
                "architecture": "amd64",
                "operatingSystem": "linux",
                "containerRuntimeVersion": "in-memory://0",
                "kubeletVersion": machine.spec.version or "",
                "kubeProxyVersion": "",
            },
        },
    }
