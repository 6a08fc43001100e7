"""The variable ``builtin``, which tells patches what they are patching."""

from caulk.clusters.api import keys
from caulk.clusters.api.base import Json, TemplateMetadata
from caulk.clusters.api.cluster import Cluster, Topology, WorkerTopology
from caulk.clusters.api.versions import KubernetesVersion

_UNSTABLE = ("kubectl.kubernetes.io/last-applied-configuration", "cluster.x-k8s.io/conversion-data")


def of(cluster: Cluster, topology: Topology, role: Json | None = None) -> Json:
    metadata, network, named = cluster.metadata, cluster.spec.cluster_network, topology.class_ref
    annotations = {k: v for k, v in metadata.annotations.items() if k not in _UNSTABLE}
    # Include the labels that the topology is about to add, or adding them would change every
    # template.
    labels = metadata.labels | {keys.CLUSTER_NAME: cluster.name, keys.OWNED: ""}
    ranges = {
        "serviceDomain": network.service_domain,
        "services": network.services.cidr_blocks,
        "pods": network.pods.cidr_blocks,
    }
    own = {
        "name": metadata.name,
        "namespace": metadata.namespace,
        "uid": metadata.uid,
        "metadata": _metadata(TemplateMetadata(labels=labels, annotations=annotations)),
        "topology": {
            "version": KubernetesVersion.parse(topology.version).text,
            "classRef": {"name": named.name, "namespace": named.namespace or metadata.namespace},
        },
        "network": _present(ranges),
    }
    return {"builtin": {"cluster": _present(own), **(role or {})}}


def control_plane(
    name: str, version: str, replicas: int | None, metadata: TemplateMetadata, machine: str
) -> Json:
    own = {"machineTemplate": {"infrastructureRef": {"name": machine}}}
    return {"controlPlane": _common(name, version, replicas, metadata) | own}


def deployment(
    name: str,
    worker: WorkerTopology,
    version: str,
    metadata: TemplateMetadata,
    machine: str,
    config: str,
) -> Json:
    own = {
        "topologyName": worker.name,
        "class": worker.class_name,
        "infrastructureRef": {"name": machine},
        "bootstrap": {"configRef": {"name": config}},
    }
    return {"machineDeployment": _common(name, version, worker.replicas, metadata) | own}


def _common(name: str, version: str, replicas: int | None, metadata: TemplateMetadata) -> Json:
    counted = {} if replicas is None else {"replicas": replicas}
    return {"name": name, "version": version, "metadata": _metadata(metadata), **counted}


def _metadata(metadata: TemplateMetadata) -> Json:
    return _present({"labels": metadata.labels, "annotations": metadata.annotations})


def _present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value}
