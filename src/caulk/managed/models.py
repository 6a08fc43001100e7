"""What every managed resource and ProviderConfig has, under Crossplane's names."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import field

from caulk.kube import models
from caulk.kube.markers import Column
from caulk.kube.models import Condition, Model
from caulk.managed.location import location_in

EXTERNAL_NAME = "crossplane.io/external-name"

Action = Literal["Observe", "Create", "Update", "Delete", "LateInitialize", "*"]


class Policy(Model):
    resolve: Literal["Always", "IfNotPresent"] | None = None
    """Always follows the other object. By default a value, once found, is kept."""
    resolution: Literal["Required", "Optional"] | None = None
    """Optional goes on without a value."""


class Ref(Model):
    """Another object, by name."""

    name: str
    policy: Policy | None = None


class ConfigRef(Ref):
    """A ProviderConfig in the same namespace, or a ClusterProviderConfig."""

    kind: str


class Selector(Model):
    """Another object, by its labels."""

    match_labels: dict[str, str] | None = None
    match_controller_ref: bool | None = None
    """It must have the same controller as this object."""
    policy: Policy | None = None


class SecretName(Model):
    name: str
    namespace: str


class SecretKey(SecretName):
    """One value in a Secret."""

    key: str


class Spec(Model, keep_unknown=True):
    """The base of a managed resource's spec, to which a kind adds `for_provider`."""

    provider_config_ref: Ref = field(default_factory=lambda: Ref(name="default"))
    management_policies: list[Action] = field(default_factory=lambda: ["*"])
    """What may be done to the outside resource. An empty list pauses."""
    deletion_policy: Literal["Delete", "Orphan"] = "Delete"
    write_connection_secret_to_ref: SecretName | None = None


class Status(Model):
    at_provider: dict[str, Any] | None = None
    """What was last seen outside."""
    conditions: list[Condition] = []
    observed_generation: int | None = None


class Resource(models.Resource):
    """The base of a kind whose objects each stand for one resource outside Kubernetes."""

    __columns__: ClassVar = (
        {
            "name": "Synced",
            "type": "string",
            "jsonPath": '.status.conditions[?(@.type=="Synced")].status',
        },
        {
            "name": "External-Name",
            "type": "string",
            "jsonPath": ".metadata.annotations.crossplane\\.io/external-name",
        },
    )

    spec: Spec
    status: Status

    @property
    def external_name(self) -> str:
        """Empty until the outside resource has been seen, or is about to be made."""
        return self.metadata.annotations.get(EXTERNAL_NAME, "")

    @property
    def external_location(self) -> dict[str, str]:
        """What `External.locate` gave when the outside resource was last found or made."""
        return location_in(self.metadata.annotations, self.metadata.uid).at


class EnvironmentVariable(Model):
    name: str


class File(Model):
    path: str


class CredentialsSpec(Model, keep_unknown=True):
    source: str
    """Secret, Filesystem or Environment."""
    secret_ref: SecretKey | None = None
    fs: File | None = None
    env: EnvironmentVariable | None = None


class ConfigSpec(Model, keep_unknown=True):
    """The base of a ProviderConfig's spec, to which a provider adds its address."""

    credentials: CredentialsSpec

    def server_identity(self) -> object:
        """A value that is equal for two configs that mean the same server.

        By default it is every field that the provider has added.
        """
        common = "credentials", "allowed_namespaces", "allow_privileged"
        return {key: getattr(self, key) for key in self.__struct_fields__ if key not in common}


class ConfigStatus(Model):
    users: Annotated[int | None, Column("Users")] = None
    """How many managed resources name it."""
    conditions: list[Condition] = []


class Config(models.Resource):
    """The base of a provider's ProviderConfig kind."""

    spec: ConfigSpec
    status: ConfigStatus


class UserRef(Model):
    api_version: str
    kind: Annotated[str, Column("Resource-Kind")]
    name: Annotated[str, Column("Resource-Name")]
    uid: str | None = None


class Usage(models.Resource):
    """Says that a managed resource uses a ProviderConfig."""

    provider_config_ref: Ref
    resource_ref: UserRef
