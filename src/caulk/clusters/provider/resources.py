"""The kinds that a simulated cluster serves, and the discovery documents that list them."""

import uuid
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from caulk.clusters.api.base import Json
from caulk.clusters.provider.nodes import NodeStore
from caulk.clusters.provider.store import ObjectStore
from caulk.clusters.provider.tokens import NAMESPACE, TokenStore


class ServedResource(NamedTuple):
    api_version: str
    kind: str
    namespaced: bool
    short_names: Sequence[str] = ()
    writes: Sequence[str] = ()
    """The verbs beyond get, list and watch."""
    fields: Sequence[str] = ()
    """The fields to select by, beyond the name and the namespace."""

    @property
    def plural(self) -> str:
        return f"{self.kind.lower()}s"

    @property
    def prefix(self) -> str:
        return f"/apis/{self.api_version}" if "/" in self.api_version else "/api/v1"


NODES = ServedResource("v1", "Node", False, ["no"], ["delete", "patch"])
SECRETS = ServedResource("v1", "Secret", True, [], ["create", "delete", "update"], ["type"])
NAMESPACES = ServedResource("v1", "Namespace", False, ["ns"])
_EMPTY = (
    ServedResource("v1", "Pod", True, ["po"], fields=["spec.nodeName", "status.phase"]),
    ServedResource("v1", "ConfigMap", True, ["cm"]),
    ServedResource("v1", "PersistentVolume", False, ["pv"]),
    ServedResource("storage.k8s.io/v1", "VolumeAttachment", False),
)
"""A client that drains a Node, or waits for its volumes to detach, must find that it has none."""

RESOURCES = {(each.prefix, each.plural): each for each in (NODES, SECRETS, NAMESPACES, *_EMPTY)}


class SimulatedCluster:
    """A cluster's objects. Most are asked only for Nodes, so the rest is made on demand."""

    def __init__(self) -> None:
        self.nodes = NodeStore()

    @cached_property
    def tokens(self) -> TokenStore:
        return TokenStore()

    @cached_property
    def _namespaces(self) -> ObjectStore:
        return ObjectStore(map(_namespace, ("default", NAMESPACE)))

    @cached_property
    def _empty(self) -> ObjectStore:
        return ObjectStore()

    def store(self, resource: ServedResource) -> ObjectStore:
        if resource is NODES:
            return self.nodes
        if resource is SECRETS:
            return self.tokens
        return self._namespaces if resource is NAMESPACES else self._empty


def _namespace(name: str) -> Json:
    labels = {"kubernetes.io/metadata.name": name}
    own = {"name": name, "uid": str(uuid.uuid5(uuid.NAMESPACE_DNS, name)), "labels": labels}
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": own, "status": {"phase": "Active"}}


def _discovery() -> dict[str, Json]:
    pages: dict[str, Json] = {}
    for each in RESOURCES.values():
        listed = {"kind": "APIResourceList", "groupVersion": each.api_version, "resources": []}
        pages.setdefault(each.prefix, listed)["resources"].append(
            {
                "name": each.plural,
                "singularName": each.kind.lower(),
                "shortNames": each.short_names,
                "kind": each.kind,
                "namespaced": each.namespaced,
                "verbs": sorted(["get", "list", "watch", *each.writes]),
            }
        )
    groups = []
    for page in pages.values():
        group, _, version = page["groupVersion"].rpartition("/")
        if group:
            only = {"groupVersion": page["groupVersion"], "version": version}
            groups.append({"name": group, "versions": [only], "preferredVersion": only})
    pages["/api"] = {"kind": "APIVersions", "versions": ["v1"]}
    pages["/apis"] = {"kind": "APIGroupList", "apiVersion": "v1", "groups": groups}
    pages["/"] = {"paths": sorted([*pages, "/healthz", "/livez", "/readyz", "/version"])}
    return pages


DISCOVERY = _discovery()
