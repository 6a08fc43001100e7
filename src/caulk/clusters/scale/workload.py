"""The class and the Clusters that the test makes, and what each phase asks of them."""

from typing import NamedTuple

from caulk.clusters.api.base import Json, Template
from caulk.clusters.api.cluster import Cluster, Counts
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.infrastructure import DevClusterTemplate, DevMachineTemplate
from caulk.clusters.api.machines import KubeadmConfigTemplate, KubeadmControlPlaneTemplate

NAME = "simulated"


class Shape(NamedTuple):
    """The version and size of a cluster, which always has one control-plane Machine."""

    version: str
    workers: int

    def manifest(self, name: str) -> Json:
        workers = [{"class": "worker", "name": "md-0", "replicas": self.workers}]
        topology = {
            "classRef": {"name": NAME},
            "version": self.version,
            "controlPlane": {"replicas": 1},
            "workers": {"machineDeployments": workers},
        }
        return Cluster.__kind__(name, spec={"topology": topology})

    def is_reached_by(self, cluster: Cluster) -> bool:
        status = cluster.status
        return (
            None not in (cluster.spec.infrastructure_ref, cluster.spec.control_plane_ref)
            and status.holds("Available")
            and status.holds("TopologyReconciled")
            and self._is_counted(status.control_plane, 1)
            and self._is_counted(status.workers, self.workers)
        )

    def _is_counted(self, counts: Counts | None, wanted: int) -> bool:
        versions = [(self.version, wanted)] if wanted else []
        return (
            counts is not None
            and counts.available_replicas == counts.up_to_date_replicas == wanted
            and [(v.version, v.replicas) for v in counts.versions or ()] == versions
        )


CREATED, SCALED, UPGRADED = Shape("v1.33.0", 1), Shape("v1.33.0", 2), Shape("v1.34.0", 2)


def cluster_class(startup: float) -> list[Json]:
    """A VM takes `startup` seconds and each later stage a fifth of that, as upstream's 10 and 2."""

    def stage(seconds: float) -> Json:
        return {"provisioning": {"startupDuration": f"{seconds:.3f}s", "startupJitter": "0.2"}}

    def template(kind: type[Template], spec: Json) -> Json:
        return kind.__kind__(NAME, spec={"template": {"spec": spec}})

    def named(kind: type[Template]) -> Json:
        own = kind.__kind__
        return {"templateRef": {"apiVersion": own.api_version, "kind": own.kind, "name": NAME}}

    stages = {"vm": stage(startup)} | dict.fromkeys(
        ("node", "etcd", "apiServer"), stage(startup / 5)
    )
    joining = {"joinConfiguration": {"nodeRegistration": {"criSocket": "unix:///run/cri.sock"}}}
    unready = {"type": "Ready", "status": "False", "timeoutSeconds": 300}
    health = {"healthCheck": {"checks": {"unhealthyNodeConditions": [unready]}}}
    hosts, bootstrap = named(DevMachineTemplate), named(KubeadmConfigTemplate)
    plane = {**named(KubeadmControlPlaneTemplate), "machineInfrastructure": hosts, **health}
    worker = {"class": "worker", "bootstrap": bootstrap, "infrastructure": hosts, **health}
    spec = {
        "infrastructure": named(DevClusterTemplate),
        "controlPlane": plane,
        "workers": {"machineDeployments": [worker]},
    }
    return [
        template(DevClusterTemplate, {"backend": {"inMemory": {}}}),
        template(DevMachineTemplate, {"backend": {"inMemory": stages}}),
        template(KubeadmConfigTemplate, joining),
        template(KubeadmControlPlaneTemplate, {"kubeadmConfigSpec": joining}),
        ClusterClass.__kind__(NAME, spec=spec),
    ]
