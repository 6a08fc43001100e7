"""Typed objects: `Model` for any part of one, and `Resource` for a whole kind.

Models are msgspec Structs with one addition: each remembers which fields code has set. What is
sent to the server is what the code *said*, so a default that nobody chose is never claimed from
another writer, while an explicit ``replicas=0`` is sent even though 0 is the default.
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
from caulk.kube.kinds import Kind


class _ModelMeta(msgspec.StructMeta):
    def __new__(
        mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **options: Any
    ) -> "_ModelMeta":
        for option in ("rules", "keep_unknown"):
            if option in options:
                namespace[f"__{option}__"] = options.pop(option)
        return super().__new__(mcs, name, bases, namespace, **{"kw_only": True, **options})

    if not TYPE_CHECKING:  # or type checkers would lose each model's signature

        def __call__(cls, /, *args, **fields):
            model = super().__call__(*args, **fields)
            model.__dict__.update(dict.fromkeys(fields))
            return model


@dataclass_transform(kw_only_default=True, field_specifiers=(msgspec.field,))
class Model(msgspec.Struct, metaclass=_ModelMeta, rename="camel", dict=True):
    """A part of an object. Fields are `snake_case` here and `camelCase` on the wire.

    Give an irregular name as ``pod_ip: str = caulk.field(name="podIP")``. Class keywords:

    rules
        CEL `Rule`s that the server checks against the model as a whole.
    keep_unknown
        The server keeps fields that the model lacks, where it would prune them.
    """

    __rules__: ClassVar[Sequence[Any]] = ()
    __keep_unknown__: ClassVar[bool] = False

    if not TYPE_CHECKING:  # or type checkers would accept any attribute

        def __setattr__(self, name, value):
            if name not in self.__struct_fields__:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            super().__setattr__(name, value)
            self.__dict__[name] = None  # fields live in slots, so this only marks it as set

        def __copy__(self):
            twin = super().__copy__()
            twin.__dict__.update(self.__dict__)
            return twin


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


def _annotated(namespace: dict[str, Any]) -> Mapping[str, object]:
    if sys.version_info >= (3, 14):
        import annotationlib

        if annotate := annotationlib.get_annotate_from_class_namespace(namespace):
            return annotationlib.call_annotate_function(annotate, annotationlib.Format.FORWARDREF)
    return typing.cast(Mapping[str, object], namespace.get("__annotations__", {}))


def _check_definition(name: str, kind: Kind, *name_lists: Sequence[str]) -> None:
    if "." not in kind.group:
        raise UsageError(f'{name} needs a group with a dot in it, as in api="example.com/v1"')
    for names in name_lists:
        if isinstance(names, str) or not all(
            re.fullmatch(r"[a-z]([-a-z0-9]*[a-z0-9])?", each) for each in names
        ):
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
        **options: Any,
    ) -> "_ModelMeta":
        if api is not None:
            scope = scope or ("Namespaced" if define else None)
            namespace["__kind__"] = Kind(api, kind or name, plural=plural, scope=scope)
            namespace["__definition__"] = None
        elif define or kind or plural or scope:
            raise UsageError(f'{name} needs its group and version, as in api="example.com/v1"')
        if define:
            _check_definition(name, namespace["__kind__"], short_names, categories)
            namespace["__definition__"] = Definition(short_names=short_names, categories=categories)
        elif short_names or categories:
            raise UsageError(f"{name} has short_names or categories, which need define=True")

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
    """

    __kind__: ClassVar[Kind]
    __definition__: ClassVar[Definition | None] = None

    metadata: ObjectMeta


def empty_status(model: type) -> Any:
    """The status of an object of this class that has none yet."""
    if (status := model.__dict__.get("__status__")) is None:
        hint = typing.get_type_hints(model)["status"]
        choices = typing.get_args(hint) if type(None) in typing.get_args(hint) else (hint,)
        status = typing.get_origin(choices[0]) or choices[0]
        model.__status__ = status = dict if status in (Any, Mapping) else status  # type: ignore[attr-defined]
    try:
        return status()
    except TypeError:
        raise UsageError(
            f"{model.__name__}.status starts empty, so every field of {status.__name__} "
            "needs a default"
        ) from None
