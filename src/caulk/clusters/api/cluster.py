"""The Cluster, and the topology that it may ask for."""

from typing import Any

import caulk
from caulk.clusters.api.base import (
    CORE,
    Endpoint,
    Gate,
    Json,
    Metadata,
    Object,
    Part,
    Reference,
    Rollout,
    Status,
    VersionCount,
)
from caulk.clusters.api.machines import Settings


class Variable(Part):
    name: str
    value: Any = None


class Overrides(Part):
    overrides: list[Variable] = []


class HealthCheck(Part):
    enabled: bool | None = None
    checks: Json | None = None
    remediation: Json | None = None


class Role(Settings):
    """What both a class and a topology can say of the control plane, or of some workers."""

    metadata: Metadata = caulk.field(default_factory=Metadata)
    health_check: HealthCheck = caulk.field(default_factory=HealthCheck)
    rollout: Rollout = caulk.field(default_factory=Rollout)
    failure_domain: str | None = None


class RoleTopology(Role):
    replicas: int | None = None
    variables: Overrides = caulk.field(default_factory=Overrides)


class WorkerTopology(RoleTopology):
    name: str
    class_name: str = caulk.field(name="class")


class Workers(Part):
    machine_deployments: list[WorkerTopology] = []
    machine_pools: list[Json] = []


class ClassReference(Part):
    name: str
    namespace: str | None = None


class Topology(Part):
    class_ref: ClassReference
    version: str
    control_plane: RoleTopology = caulk.field(default_factory=RoleTopology)
    workers: Workers = caulk.field(default_factory=Workers)
    variables: list[Variable] = []


class Ranges(Part):
    cidr_blocks: list[str] = []


class Network(Part):
    service_domain: str | None = None
    services: Ranges = caulk.field(default_factory=Ranges)
    pods: Ranges = caulk.field(default_factory=Ranges)


class ClusterSpec(Part):
    paused: bool = False
    cluster_network: Network = caulk.field(default_factory=Network)
    control_plane_endpoint: Endpoint = caulk.field(default_factory=Endpoint)
    infrastructure_ref: Reference | None = None
    control_plane_ref: Reference | None = None
    topology: Topology | None = None
    availability_gates: list[Gate] | None = None


class Initialization(Part):
    infrastructure_provisioned: bool = False
    control_plane_initialized: bool = False


class Counts(Part):
    desired_replicas: int | None = None
    replicas: int | None = None
    ready_replicas: int | None = None
    available_replicas: int | None = None
    up_to_date_replicas: int | None = None
    versions: list[VersionCount] | None = None


class ClusterStatus(Status):
    initialization: Initialization = caulk.field(default_factory=Initialization)
    control_plane: Counts | None = None
    workers: Counts | None = None
    phase: str = ""


class Cluster(Object, api=CORE):
    """A Kubernetes cluster."""

    spec: ClusterSpec
    status: ClusterStatus
