"""Machines, and the kinds that keep a number of them."""

from typing import Literal, TypeAlias

import caulk
from caulk.clusters.api.base import (
    BOOTSTRAP,
    CONTROL_PLANE,
    CORE,
    ContractReference,
    Gate,
    GroupStatus,
    Json,
    Object,
    ObjectStatus,
    Part,
    Rollout,
    Template,
    TemplateMetadata,
)

Order: TypeAlias = Literal["Random", "Newest", "Oldest"]


class MachineDeletion(Part):
    order: Order | None = None
    node_deletion_timeout_seconds: int | None = None
    node_drain_timeout_seconds: int | None = None
    node_volume_detach_timeout_seconds: int | None = None


class MachineSettings(Part):
    """What can be changed in a Machine without replacing it."""

    deletion: MachineDeletion = caulk.field(default_factory=MachineDeletion)
    min_ready_seconds: int | None = None
    readiness_gates: list[Gate] | None = None
    taints: list[Json] | None = None


class Bootstrap(Part):
    config_ref: ContractReference | None = None
    data_secret_name: str | None = None


class MachineSpec(MachineSettings):
    cluster_name: str
    bootstrap: Bootstrap
    infrastructure_ref: ContractReference
    version: str | None = None
    failure_domain: str | None = None
    provider_id: str | None = caulk.field(name="providerID", default=None)


class MachineInitialization(Part):
    bootstrap_data_secret_created: bool = False
    infrastructure_provisioned: bool = False


class NodeReference(Part):
    name: str


class MachineStatus(ObjectStatus):
    initialization: MachineInitialization = caulk.field(default_factory=MachineInitialization)
    node_ref: NodeReference | None = None
    node_info: Json | None = None
    phase: str = ""


class Machine(Object, api=CORE):
    """One host, which becomes a Node."""

    spec: MachineSpec
    status: MachineStatus = caulk.field(default_factory=MachineStatus)

    @property
    def started(self) -> bool:
        """Whether it has had a host. After ``clusterctl move``, only its spec says so at first."""
        return bool(self.spec.provider_id) or self.status.initialization.infrastructure_provisioned

    @property
    def available(self) -> bool:
        return self.status.holds("Available") and not self.deleting


class MachineTemplate(Part):
    metadata: TemplateMetadata = caulk.field(default_factory=TemplateMetadata)
    spec: MachineSpec


class MachineSelector(Part):
    match_labels: dict[str, str] = {}
    match_expressions: list[Json] | None = None


class SetSpec(Part):
    cluster_name: str
    replicas: int | None = None
    selector: MachineSelector
    template: MachineTemplate
    deletion: MachineDeletion = caulk.field(default_factory=MachineDeletion)
    machine_naming: Json | None = None


class MachineSet(Object, api=CORE):
    """A number of Machines that are alike."""

    spec: SetSpec
    status: GroupStatus = caulk.field(default_factory=GroupStatus)


class DeploymentSpec(SetSpec):
    paused: bool = False
    rollout: Rollout = caulk.field(default_factory=Rollout)
    remediation: Json | None = None


class DeploymentStatus(GroupStatus):
    phase: str = ""


class MachineDeployment(Object, api=CORE):
    """Workers, which are replaced a few at a time when their template changes."""

    spec: DeploymentSpec
    status: DeploymentStatus


class MachinePool(Object, api=CORE):
    """Not supported. The kind exists only so that clusterctl can list it."""

    spec: Json = {}


class MachineHealthCheck(Object, api=CORE):
    """When Machines count as unhealthy. Nothing acts on it."""

    spec: Json


class ControlPlaneMachineSpec(MachineSettings):
    infrastructure_ref: ContractReference


class ControlPlaneMachine(Part):
    metadata: TemplateMetadata = caulk.field(default_factory=TemplateMetadata)
    spec: ControlPlaneMachineSpec


class ControlPlaneRollout(Rollout):
    before: Json | None = None


class ControlPlaneSpec(Part):
    version: str
    replicas: int | None = None
    machine_template: ControlPlaneMachine
    kubeadm_config_spec: Json = {}
    rollout: ControlPlaneRollout = caulk.field(default_factory=ControlPlaneRollout)
    machine_naming: Json | None = None
    remediation: Json | None = None


class ControlPlaneInitialization(Part):
    control_plane_initialized: bool = False


class ControlPlaneStatus(GroupStatus):
    initialization: ControlPlaneInitialization = caulk.field(
        default_factory=ControlPlaneInitialization
    )
    version: str | None = None
    """The lowest among its Machines, once it is initialized."""


class KubeadmControlPlane(Object, api=CONTROL_PLANE):
    """A simulated control plane."""

    spec: ControlPlaneSpec
    status: ControlPlaneStatus


class KubeadmControlPlaneTemplate(Template, api=CONTROL_PLANE):
    """What a class makes each KubeadmControlPlane from."""


class KubeadmConfigInitialization(Part):
    data_secret_created: bool = False


class KubeadmConfigStatus(ObjectStatus):
    initialization: KubeadmConfigInitialization = caulk.field(
        default_factory=KubeadmConfigInitialization
    )
    data_secret_name: str | None = None


class KubeadmConfig(Object, api=BOOTSTRAP):
    """How a Machine would join its cluster. Its data is a placeholder."""

    spec: Json = {}
    status: KubeadmConfigStatus


class KubeadmConfigTemplate(Template, api=BOOTSTRAP):
    """What each worker's KubeadmConfig is made from."""
