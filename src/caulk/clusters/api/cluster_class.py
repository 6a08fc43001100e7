"""The ClusterClass."""

from typing import Any

import caulk
from caulk.clusters.api.base import CORE, Gate, Json, Object, ObjectStatus, Part
from caulk.clusters.api.cluster import RoleSettings


class TemplateReference(Part):
    api_version: str
    kind: str
    name: str


class Templated(Part):
    template_ref: TemplateReference


class NamingTemplate(Part):
    template: str = ""


class InfrastructureClass(Templated):
    naming: NamingTemplate = caulk.field(default_factory=NamingTemplate)


class RoleClass(RoleSettings):
    naming: NamingTemplate = caulk.field(default_factory=NamingTemplate)


class ControlPlaneClass(RoleClass):
    template_ref: TemplateReference
    machine_infrastructure: Templated | None = None


class WorkerClass(RoleClass):
    name: str = caulk.field(name="class")
    bootstrap: Templated
    infrastructure: Templated


class WorkerClasses(Part):
    machine_deployments: list[WorkerClass] = []
    machine_pools: list[Json] = []
    """A class may offer them, but a topology that asks for one is refused."""


class VariableSchema(Part):
    open_api: Json = caulk.field(name="openAPIV3Schema")


class VariableDefinition(Part):
    name: str
    required: bool = False
    schema: VariableSchema
    deprecated: Json | None = caulk.field(name="deprecatedV1Beta1Metadata", default=None)


class ValueSource(Part):
    variable: str | None = None
    template: str | None = None


class Operation(Part):
    op: str
    path: str
    value: Any = None
    value_from: ValueSource | None = None


class ClassNames(Part):
    names: list[str] = []


class Roles(Part):
    infrastructure_cluster: bool = False
    control_plane: bool = False
    machine_deployment_class: ClassNames = caulk.field(default_factory=ClassNames)
    machine_pool_class: ClassNames = caulk.field(default_factory=ClassNames)


class PatchSelector(Part):
    api_version: str
    kind: str
    match_resources: Roles


class PatchDefinition(Part):
    selector: PatchSelector
    json_patches: list[Operation]


class ClassPatch(Part):
    name: str
    description: str | None = None
    enabled_if: str | None = None
    definitions: list[PatchDefinition] = []
    external: Json | None = None


class ClassSpec(Part):
    infrastructure: InfrastructureClass
    control_plane: ControlPlaneClass
    workers: WorkerClasses = caulk.field(default_factory=WorkerClasses)
    variables: list[VariableDefinition] = []
    patches: list[ClassPatch] = []
    availability_gates: list[Gate] | None = None
    kubernetes_versions: list[str] = []
    upgrade: Json | None = None


class ClassStatus(ObjectStatus):
    variables: list[Json] | None = None


class ClusterClass(Object, api=CORE):
    """The templates, variables and patches from which Clusters are made."""

    spec: ClassSpec
    status: ClassStatus
