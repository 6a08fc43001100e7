"""Typed objects: `Model` for any part of one, and `Resource` for a whole kind.

Models are msgspec Structs with one addition: each remembers which fields were set, by code or by
the JSON that it was read from. So a default that nobody chose is never claimed from another
writer, while an explicit ``replicas=0`` is sent even though 0 is the default.
"""

import re
import sys
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, Literal, dataclass_transform

import msgspec

from caulk.kube.errors import UsageError
from caulk.kube.hints import unwrap
from caulk.kube.kinds import Kind, is_wildcard, resource_of
from caulk.kube.markers import Rule, Scale

_WORD = re.compile(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?")


class _ModelMeta(msgspec.StructMeta):
    def __new__(
        mcs,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        /,
        *,
        rules: Sequence[Rule] = (),
        keep_unknown: bool | None = None,
        **options: Any,
    ) -> "_ModelMeta":
        if not (isinstance(rules, (list, tuple)) and all(isinstance(r, Rule) for r in rules)):
            raise UsageError(f'{name}: rules is a list, as in rules=[Rule("self.min <= self.max")]')
        inherited = [rule for base in bases for rule in getattr(base, "__rules__", ())]
        namespace["__rules__"] = tuple(dict.fromkeys([*inherited, *rules]))
        if keep_unknown is not None:
            namespace["__keep_unknown__"] = keep_unknown
        return super().__new__(mcs, name, bases, namespace, **{"kw_only": True, **options})

    # This is hidden from type checkers, which would otherwise lose each model's signature.
    if not TYPE_CHECKING:

        def __call__(cls, /, *args, **fields):
            model = super().__call__(*args, **fields)
            model.__dict__.update(dict.fromkeys(fields))
            return model


@dataclass_transform(kw_only_default=True, field_specifiers=(msgspec.field,))
class Model(msgspec.Struct, metaclass=_ModelMeta, rename="camel", dict=True):
    """A part of an object. Fields are `snake_case` here and `camelCase` on the wire.

    Give an irregular name as ``pod_ip: str = caulk.field(name="podIP")``. Class keywords:

    rules
        CEL `Rule`s that the server checks against the model as a whole, besides those of its bases.
    keep_unknown
        The server keeps fields that the model lacks, where it would prune them.
    """

    __rules__: ClassVar[Sequence[Rule]] = ()
    __keep_unknown__: ClassVar[bool] = False

    # This is hidden from type checkers, which would otherwise accept any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if name in self.__struct_fields__:
                super().__setattr__(name, value)
                # The value is stored in a slot. The key in `__dict__` only marks the field as set.
                self.__dict__[name] = None
            elif isinstance(getattr(type(self), name, None), property):
                super().__setattr__(name, value)
            else:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")

        # Struct's own ways of copying would forget which fields were set, or mark them all.

        def __copy__(self):
            twin = super().__copy__()
            twin.__dict__.update(_chosen(self))
            return twin

        def __replace__(self, **changes):
            twin = super().__replace__(**changes)
            twin.__dict__.update(_chosen(self), **dict.fromkeys(changes))
            return twin

        def __reduce__(self):
            return _restore, (type(self), msgspec.structs.asdict(self), _chosen(self))


def _chosen(model: Model) -> dict[str, None]:
    return {name: None for name in model.__dict__ if name in model.__struct_fields__}


def _restore(cls: type[Model], fields: dict[str, Any], chosen: dict[str, None]) -> Model:
    model = cls(**fields)
    model.__dict__.clear()
    model.__dict__.update(chosen)
    return model


class OwnerReference(Model):
    api_version: str
    kind: str
    name: str
    uid: str
    controller: bool = False
    block_owner_deletion: bool = False


class ObjectMeta(Model):
    """The metadata of a `Resource`. What an object lacks is empty here, never `None`."""

    name: str = ""
    namespace: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    finalizers: list[str] = []
    owner_references: list[OwnerReference] = []
    generate_name: str = ""
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    creation_timestamp: datetime | None = None
    deletion_timestamp: datetime | None = None


class Condition(Model):
    """One aspect of an object's state."""

    type: str
    """What this condition is about, in CamelCase."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str = ""
    """Why, in one CamelCase word for programs."""
    message: str = ""
    """Why, for people."""
    last_transition_time: datetime | None = None
    """When the status last changed."""
    observed_generation: int | None = None
    """The generation of the object that this was judged from."""


@dataclass(frozen=True, kw_only=True)
class Definition:
    """What a CRD needs beyond the schema, for a kind that this operator defines."""

    short_names: Sequence[str] = ()
    categories: Sequence[str] = ()
    storage: bool = False
    scale: Scale | None = None


def _annotated(namespace: dict[str, Any]) -> Mapping[str, object]:
    if sys.version_info >= (3, 14):
        import annotationlib

        if annotate := annotationlib.get_annotate_from_class_namespace(namespace):
            return annotationlib.call_annotate_function(annotate, annotationlib.Format.FORWARDREF)
    return typing.cast(Mapping[str, object], namespace.get("__annotations__", {}))


def _check_definition(name: str, kind: Kind, definition: Definition) -> None:
    if "." not in kind.group:
        raise UsageError(f'{name} needs a group with a dot in it, as in api="example.com/v1"')
    if not _WORD.fullmatch(resource_of(kind)):
        raise UsageError(f"{name}: plural is a lower-case word, not {resource_of(kind)!r}")
    if not isinstance(definition.scale, Scale | None):
        raise UsageError(f"{name}: scale is a caulk.Scale, not {definition.scale!r}")
    for names in (definition.short_names, definition.categories):
        if isinstance(names, str) or not all(_WORD.fullmatch(each) for each in names):
            raise UsageError(
                f"{name}: short_names and categories are lists of lower-case words, not {names!r}"
            )


class _ResourceMeta(_ModelMeta):
    def __new__(
        mcs,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        /,
        *,
        api: str | None = None,
        kind: str | None = None,
        plural: str | None = None,
        scope: Literal["Namespaced", "Cluster"] | None = None,
        define: bool = False,
        short_names: Sequence[str] = (),
        categories: Sequence[str] = (),
        storage: bool = False,
        scale: Scale | None = None,
        **options: Any,
    ) -> "_ModelMeta":
        if api is not None:
            scope = scope or ("Namespaced" if define else None)
            namespace["__kind__"] = Kind(api, kind or name, plural=plural, scope=scope)
            namespace["__definition__"] = None
            if is_wildcard(namespace["__kind__"]):
                raise UsageError(f"{name} is one kind, so it can have no *; use caulk.Kind")
        elif define or kind or plural or scope:
            raise UsageError(f'{name} needs its group and version, as in api="example.com/v1"')
        if define:
            definition = Definition(
                short_names=short_names, categories=categories, storage=storage, scale=scale
            )
            _check_definition(name, namespace["__kind__"], definition)
            namespace["__definition__"] = definition
        elif short_names or categories or storage or scale:
            raise UsageError(f"{name}: scale, short_names, categories and storage need define=True")

        # An object has no status until somebody writes one, so `status` always has a default.
        # Its annotation may be a string that cannot be evaluated yet.
        if "status" in _annotated(namespace) and "status" not in namespace:
            namespace["status"] = msgspec.field(default_factory=lambda: empty_status(cls))
        cls: _ModelMeta = super().__new__(mcs, name, bases, namespace, **options)
        return cls


class Resource(Model, metaclass=_ResourceMeta):
    """A kind of object, with the fields that you need. Class keywords:

    api
        Its group and version: ``"example.com/v1"``, or ``"v1"`` for the core group.
    define
        This operator defines the kind, so it gets a CRD, ``observedGeneration`` and a ``Ready``
        condition. Otherwise the class is a view of somebody else's kind.
    kind, plural
        Where they are not the class's name and its regular plural.
    scope
        ``"Cluster"`` for a kind outside namespaces.
    short_names, categories
        For kubectl.
    storage
        Of several versions of one kind, this is the one that the server stores.
    scale
        A `Scale`, for ``kubectl scale`` and autoscalers.
    """

    __kind__: ClassVar[Kind]
    __definition__: ClassVar[Definition | None] = None
    __columns__: ClassVar[Sequence[Mapping[str, str]]] = ()
    """Printer columns that no `Column` can express, for a library's base class."""

    metadata: ObjectMeta


def empty_status(model: type) -> Any:
    """The status of an object of this class that has none yet."""
    if (status := model.__dict__.get("__status__")) is None:
        status = model.__status__ = _status_class(model)  # type: ignore[attr-defined]
    return status()


def _status_class(model: type) -> Any:
    try:
        hint = next(f.type for f in msgspec.structs.fields(model) if f.name == "status")
    except NameError as error:
        raise UsageError(f"{model.__name__} cannot be read from JSON: {error}") from None
    status = next(each for each in unwrap(hint).choices() if each.bare is not type(None))
    if status.origin in (Any, object) or status.subclasses(Mapping):
        return dict
    if status.subclasses(msgspec.Struct):
        required = [field.name for field in msgspec.structs.fields(status.bare) if field.required]
        if required:
            raise UsageError(
                f"{model.__name__}.status starts empty, so every field of {status} needs a "
                f"default; give one to {', '.join(required)}"
            )
    return status.origin
