"""What every kind is made of.

The classes are views, though `definitions` can make CRDs of them: they must also fit upstream's
CRDs, which have conditions of their own and, for some kinds, no ``observedGeneration``.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, Literal, TypeAlias

import caulk

Json: TypeAlias = dict[str, Any]

VERSION = "v1beta2"
CORE = f"cluster.x-k8s.io/{VERSION}"
BOOTSTRAP = f"bootstrap.{CORE}"
CONTROL_PLANE = f"controlplane.{CORE}"
INFRASTRUCTURE = f"infrastructure.{CORE}"


class Part(caulk.Model, keep_unknown=True):
    pass


class ContractReference(Part):
    api_group: str
    kind: str
    name: str


class TemplateMetadata(Part):
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}

    def __or__(self, other: "TemplateMetadata") -> "TemplateMetadata":
        return TemplateMetadata(
            labels=self.labels | other.labels, annotations=self.annotations | other.annotations
        )


class Gate(Part):
    condition_type: str
    polarity: Literal["Positive", "Negative"] | None = None


class ApiEndpoint(Part):
    host: str = ""
    port: int = 0


class RollingUpdate(Part):
    max_surge: int | str | None = None
    max_unavailable: int | str | None = None


class Strategy(Part):
    type: str = "RollingUpdate"
    rolling_update: RollingUpdate = caulk.field(default_factory=RollingUpdate)


class Rollout(Part):
    after: datetime | None = None
    strategy: Strategy = caulk.field(default_factory=Strategy)


class ObjectStatus(Part):
    observed_generation: int = 0
    conditions: list[caulk.Condition] = []

    def condition(self, type: str) -> caulk.Condition | None:
        return next((each for each in self.conditions if each.type == type), None)

    def holds(self, type: str) -> bool:
        return any(each.type == type and each.status == "True" for each in self.conditions)

    def drop(self, types: Collection[str], gates: Iterable[Gate] | None = None) -> None:
        """Removes conditions that would go stale, unless a gate names them."""
        stale = {*types} - {each.condition_type for each in gates or ()}
        self.conditions = [each for each in self.conditions if each.type not in stale]


class VersionCount(Part):
    version: str
    replicas: int = 0


class GroupStatus(ObjectStatus):
    """The status of anything that keeps a number of Machines."""

    replicas: int | None = None
    ready_replicas: int | None = None
    available_replicas: int | None = None
    up_to_date_replicas: int | None = None
    versions: list[VersionCount] | None = None
    selector: str = ""


class Object(caulk.Resource, keep_unknown=True):
    @classmethod
    def reference(cls, name: str) -> ContractReference:
        return ContractReference(api_group=cls.__kind__.group, kind=cls.__kind__.kind, name=name)

    @classmethod
    def is_named_by(cls, reference: ContractReference) -> bool:
        return (reference.api_group, reference.kind) == (cls.__kind__.group, cls.__kind__.kind)

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def deleting(self) -> bool:
        return self.metadata.deletion_timestamp is not None

    @property
    def created(self) -> datetime:
        assert self.metadata.creation_timestamp
        return self.metadata.creation_timestamp

    @property
    def controlled(self) -> bool:
        return any(each.controller for each in self.metadata.owner_references)

    def owns(self, other: "Object") -> bool:
        return any(each.uid == self.metadata.uid for each in other.metadata.owner_references)

    def controls(self, other: "Object") -> bool:
        owners = other.metadata.owner_references
        return any(each.controller and each.uid == self.metadata.uid for each in owners)

    def owner(self, kind: type["Object"]) -> caulk.OwnerReference | None:
        owners = self.metadata.owner_references
        return next((each for each in owners if each.kind == kind.__kind__.kind), None)

    def as_owner(self) -> Json:
        return {
            "apiVersion": self.__kind__.api_version,
            "kind": self.__kind__.kind,
            "name": self.name,
            "uid": self.metadata.uid,
            "controller": True,
            "blockOwnerDeletion": True,
        }


class TemplateSpec(Part):
    template: Json


class Template(Object):
    spec: TemplateSpec


class Secret(Object, api="v1"):
    type: str = ""
    data: dict[str, bytes] = {}
