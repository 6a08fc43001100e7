"""The CRDs: made from our own models, or upstream's made fit for a server without its webhooks."""

import types
from collections.abc import Sequence
from typing import NamedTuple

import caulk
from caulk.clusters.api import infrastructure, keys, machines
from caulk.clusters.api.base import CORE, VERSION, Json, Object, Template
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass


class _KubectlView(NamedTuple):
    """How kubectl shows a kind."""

    short_names: Sequence[str] = ()
    columns: dict[str, str] = {}


def _condition(type: str) -> dict[str, str]:
    return {type: f'.status.conditions[?(@.type=="{type}")].status'}


_CLUSTER = {"Cluster": r".metadata.labels.cluster\.x-k8s\.io/cluster-name"}
_PHASE = {"Phase": ".status.phase"}
_COUNTS = {
    "Desired": ".spec.replicas",
    "Current": ".status.replicas",
    "Available": ".status.availableReplicas",
    "Up-to-date": ".status.upToDateReplicas",
}
_WORKERS = _CLUSTER | _COUNTS | {"Version": ".spec.template.spec.version"}
_VERSION = {"Version": ".spec.version"}
_TOPOLOGY = {"Class": ".spec.topology.classRef.name", "Version": ".spec.topology.version"}

KINDS: dict[type[Object], _KubectlView] = {
    ClusterClass: _KubectlView(["cc"], _condition("Ready")),
    Cluster: _KubectlView(["cl"], _TOPOLOGY | _condition("Available") | _PHASE),
    machines.MachineDeployment: _KubectlView(["md"], _WORKERS),
    machines.MachineSet: _KubectlView(["ms"], _WORKERS),
    machines.Machine: _KubectlView(["ma"], _CLUSTER | _condition("Ready") | _PHASE | _VERSION),
    machines.MachineHealthCheck: _KubectlView(["mhc"], _CLUSTER),
    machines.KubeadmControlPlane: _KubectlView(["kcp"], _CLUSTER | _COUNTS | _VERSION),
    machines.KubeadmControlPlaneTemplate: _KubectlView(),
    machines.KubeadmConfig: _KubectlView([], _CLUSTER | _condition("Ready")),
    machines.KubeadmConfigTemplate: _KubectlView(),
    infrastructure.DevCluster: _KubectlView([], _CLUSTER | _condition("Ready")),
    infrastructure.DevClusterTemplate: _KubectlView(),
    infrastructure.DevMachine: _KubectlView([], _CLUSTER | _condition("Ready")),
    infrastructure.DevMachineTemplate: _KubectlView(),
}


def own() -> list[Json]:
    return [*(prepared(_define(view, listing)) for view, listing in KINDS.items()), pools()]


def pools() -> Json:
    """``clusterctl describe`` fails unless it can list MachinePools. This CRD admits none."""
    crd = prepared(_define(machines.MachinePool, _KubectlView()))
    [version] = crd["spec"]["versions"]
    refusal = {"rule": "false", "message": "caulk does not support MachinePools"}
    version["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = [refusal]
    return crd


def prepared(crd: Json) -> Json:
    """Adds labels, and serves only the contract's version, as nothing converts the others.

    ``clusterctl move`` looks only at kinds with its label, and takes only what a Cluster or class
    owns. Users' templates have no owner, so that nothing deletes them, and it is told to take all.
    """
    metadata, spec = crd["metadata"], crd["spec"]
    versions = [each | {"served": each["name"] == VERSION} for each in spec["versions"]]
    labels = metadata.get("labels", {}) | {CORE: VERSION, keys.CLUSTERCTL: ""}
    if spec["names"]["kind"].endswith("Template"):
        labels[keys.MOVE] = ""
    return crd | {"metadata": metadata | {"labels": labels}, "spec": spec | {"versions": versions}}


def _define(view: type[Object], listing: _KubectlView) -> Json:
    keywords = {
        "api": view.__kind__.api_version,
        "define": True,
        "short_names": listing.short_names,
        "categories": ["cluster-api"],
    }
    body = {"__doc__": view.__doc__, "__module__": view.__module__}
    [crd] = caulk.crds(
        [types.new_class(view.__name__, (view,), keywords, lambda n: n.update(body))]
    )
    [version] = crd["spec"]["versions"]
    schema = version["schema"]["openAPIV3Schema"]
    _drop_defaults(schema)
    version["additionalPrinterColumns"][:-1] = [
        {
            "name": name,
            "type": "integer" if path in _COUNTS.values() else "string",
            "jsonPath": path,
        }
        for name, path in listing.columns.items()
    ]
    if issubclass(view, Template):
        del version["subresources"], schema["properties"]["status"]
    elif "Desired" in listing.columns:
        version["subresources"]["scale"] = {
            "specReplicasPath": ".spec.replicas",
            "statusReplicasPath": ".status.replicas",
            "labelSelectorPath": ".status.selector",
        }
    return crd


def _drop_defaults(schema: Json) -> None:
    """Removes defaults. Upstream's CRDs have none, and objects must read the same under either."""
    schema.pop("default", None)
    inner = (schema.get("items"), schema.get("additionalProperties"))
    for each in (*schema.get("properties", {}).values(), *inner):
        if isinstance(each, dict):
            _drop_defaults(each)
