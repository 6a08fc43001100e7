"""The Cluster, and the topology that it may ask for."""

from typing import Any

import caulk
from caulk.clusters.api.base import (
    CORE,
    ApiEndpoint,
    ContractReference,
    Gate,
    Json,
    Object,
    ObjectStatus,
    Part,
    Rollout,
    TemplateMetadata,
    VersionCount,
)
from caulk.clusters.api.machines import MachineSettings


class ClusterVariable(Part):
    name: str
    value: Any = None


class VariableOverrides(Part):
    overrides: list[ClusterVariable] = []


class HealthCheck(Part):
    enabled: bool | None = None
    checks: Json | None = None
    remediation: Json | None = None


class RoleSettings(MachineSettings):
    """What both a class and a topology can say of the control plane, or of some workers."""

    metadata: TemplateMetadata = caulk.field(default_factory=TemplateMetadata)
    health_check: HealthCheck = caulk.field(default_factory=HealthCheck)
    rollout: Rollout = caulk.field(default_factory=Rollout)
    failure_domain: str | None = None


class RoleTopology(RoleSettings):
    replicas: int | None = None
    variables: VariableOverrides = caulk.field(default_factory=VariableOverrides)


class WorkerTopology(RoleTopology):
    name: str
    class_name: str = caulk.field(name="class")


class WorkersTopology(Part):
    machine_deployments: list[WorkerTopology] = []
    machine_pools: list[Json] = []


class ClassReference(Part):
    name: str
    namespace: str | None = None


class Topology(Part):
    class_ref: ClassReference
    version: str
    control_plane: RoleTopology = caulk.field(default_factory=RoleTopology)
    workers: WorkersTopology = caulk.field(default_factory=WorkersTopology)
    variables: list[ClusterVariable] = []


class Ranges(Part):
    cidr_blocks: list[str] = []


class Network(Part):
    service_domain: str | None = None
    services: Ranges = caulk.field(default_factory=Ranges)
    pods: Ranges = caulk.field(default_factory=Ranges)


class ClusterSpec(Part):
    paused: bool = False
    cluster_network: Network = caulk.field(default_factory=Network)
    control_plane_endpoint: ApiEndpoint = caulk.field(default_factory=ApiEndpoint)
    infrastructure_ref: ContractReference | None = None
    control_plane_ref: ContractReference | None = None
    topology: Topology | None = None
    availability_gates: list[Gate] | None = None


class ClusterInitialization(Part):
    infrastructure_provisioned: bool = False
    control_plane_initialized: bool = False


class Counts(Part):
    desired_replicas: int | None = None
    replicas: int | None = None
    ready_replicas: int | None = None
    available_replicas: int | None = None
    up_to_date_replicas: int | None = None
    versions: list[VersionCount] | None = None


class ClusterStatus(ObjectStatus):
    initialization: ClusterInitialization = caulk.field(default_factory=ClusterInitialization)
    control_plane: Counts | None = None
    workers: Counts | None = None
    phase: str = ""


class Cluster(Object, api=CORE):
    """A Kubernetes cluster."""

    spec: ClusterSpec
    status: ClusterStatus
