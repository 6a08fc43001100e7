"""What a provider's author writes: how to observe, create, update and delete one sort of thing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, AnyStr, ClassVar, Generic, TypeAlias, TypeVar

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.managed.models import Resource, SecretKey
from caulk.managed.references import Reference
from caulk.managed.secrets import SecretReader

R = TypeVar("R", bound=Resource)
C = TypeVar("C")

Details: TypeAlias = Mapping[str, str | bytes]
"""Keys of the connection Secret. Those that are left out stay as they are."""


class Refused(Error):
    """The request was turned down, and certainly changed nothing.

    After any other exception the connection is replaced, and a create counts as perhaps done.
    """


@dataclass(frozen=True, slots=True)
class Observation:
    """An outside resource that exists."""

    state: Json
    """The resource's present state, in the shape of `External.desired`."""
    ready: bool = field(default=True, kw_only=True)
    status: Json | None = field(default=None, kw_only=True)
    """The value of ``status.atProvider``. Omit what changes by itself, or each poll will write."""
    details: Details | None = field(default=None, kw_only=True, repr=False)
    outdated: Sequence[str] = field(default=(), kw_only=True)
    """Reasons for an update that comparing cannot find."""
    again: float | None = field(default=None, kw_only=True)
    """Seconds after which to look again, if the poll would be later."""


@dataclass(frozen=True, slots=True)
class Use:
    """Says that a field of ``forProvider`` names another outside resource, whose rights it gets."""

    path: str
    """Dotted, as on the wire. ``*`` is every item of a list or a map."""
    kind: str
    """The name of the kind that manages such resources."""
    identity: Callable[[str], str] = field(default=str, kw_only=True)
    """From the field's value to the other's external name, or the first part of its identity."""
    within: bool = field(default=False, kw_only=True)
    """Whether the resource lies within the other, and so belongs to whoever holds that."""


class External(ABC, Generic[R, C]):
    """One outside resource, for the length of one pass. Subclass it for each kind."""

    repeatable: ClassVar[bool] = False
    """Whether `observe` would find what `create` made, even if the reply to `create` were lost."""
    hidden: ClassVar[Sequence[str]] = ()
    """Dotted paths of what can be written but perhaps not read."""
    shows_all: ClassVar[bool] = False
    """Whether the server shows all else that it stores, so that a missing field was dropped."""
    late: ClassVar[Sequence[str]] = ()
    """Fields that, while unset, are left as they are outside and copied into the spec."""
    shared: ClassVar[Sequence[str]] = ()
    """Maps and lists of strings in which others' entries are kept."""
    references: ClassVar[Sequence[Reference[Any]]] = ()
    privileged: ClassVar[Sequence[str]] = ()
    """Dotted paths of what acts with the server's own identity, such as a command that it runs.

    A ClusterProviderConfig must allow them.
    """
    uses: ClassVar[Sequence[Use]] = ()
    """Through a ClusterProviderConfig, these cannot name what another namespace holds."""

    client: C
    """What the provider's `connect` yielded. It is set only during the four operations."""

    def __init__(self, resource: R, parameters: Json, vault: SecretReader) -> None:
        self.resource = resource
        self.parameters = parameters
        """``spec.forProvider`` with its unknown fields, and without references."""
        self.name = resource.external_name or self.default_name()
        """The external name. What `observe`, `create` or `update` sets is saved."""
        self.location: dict[str, str] = {}
        """Where to look: what `locate` said when the resource was last found or made."""
        self.remembered: dict[str, str] = {}
        """What later passes should know of the resource.

        It is saved on the object in plain text.
        """
        self.published: Mapping[str, bytes] | None = None
        """What the connection Secret holds, if one is asked for."""
        self._secret_reader = vault

    @abstractmethod
    async def observe(self) -> Observation | None:
        """Returns the resource, or `None` only if it is certainly absent. If in doubt, raise."""

    @abstractmethod
    async def create(self, wanted: Json) -> Details | None: ...

    @abstractmethod
    async def update(self, wanted: Json) -> Details | None:
        """`wanted` includes what others have set and may keep, so it can replace the whole."""

    @abstractmethod
    async def delete(self) -> bool | None:
        """Called until `observe` finds nothing. `True` says that it has gone, whatever is seen."""

    def default_name(self) -> str:
        """The external name to start with.

        Return an empty one if the outside system chooses names.
        """
        return self.resource.metadata.name

    async def locate(self) -> dict[str, str]:
        """Returns what identifies the resource besides its name.

        That cannot change while it exists.
        """
        return {}

    @classmethod
    def identify(cls, name: str, location: Mapping[str, str]) -> Sequence[str]:
        """Returns what tells a resource from the others of its kind on one server.

        An empty part after the first may stand for any value.
        """
        return [name, *(location[key] for key in sorted(location))]

    async def desired(self) -> Json:
        """Returns the desired state. Read Secrets here, so that a new version causes an update."""
        return dict(self.parameters)

    def normalize(self, state: Json) -> Json:
        """The form in which a desired and an observed state are compared. Leave `state` as is."""
        return state

    async def secret(self, ref: SecretKey | Mapping[str, str]) -> bytes:
        """A value from a Secret. The resource waits until there is one."""
        if not isinstance(ref, SecretKey):
            own = self.resource.metadata.namespace
            ref = msgspec.convert({"namespace": own, **ref} if own else ref, SecretKey)
        return await self._secret_reader.value(ref)

    def conceal(self, value: str | bytes) -> None:
        """Keeps a value out of logs, Events and status, as the credentials in Secrets are kept."""
        self._secret_reader.conceal(value)

    def reveal(self, value: AnyStr) -> AnyStr:
        """Marks a text as public for this pass, and returns it: see `caulk.Context.reveal`."""
        self._secret_reader.reveal(value)
        return value
