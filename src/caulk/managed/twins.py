"""Crossplane 2's namespaced kinds, each derived from a provider's cluster-scoped one.

A twin is a subclass, so an `External` and `connect` serve both. In a twin, whatever names another
object takes an optional `namespace`. Without that field the server would drop another namespace
from a reference, and a namesake in the object's own would be used without a word.
"""

import operator
import types
import typing
from collections.abc import Mapping
from functools import cache, reduce
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec

from caulk.kube.errors import UsageError
from caulk.kube.hints import unwrap
from caulk.kube.models import Model
from caulk.managed.models import Config, ConfigRef, Ref, Resource, SecretName, Selector, Usage

M = TypeVar("M")

Fields = Mapping[str, tuple[Any, Any]]
"""By name, each field's annotation and default."""


def _optional(annotation: Any, description: str) -> tuple[Any, None]:
    return Annotated[annotation, msgspec.Meta(description=description)] | None, None


_NAMESPACE = {"namespace": _optional(str, "If it is given, it must be this object's own.")}
_SHARING = {
    "allowed_namespaces": _optional(
        list[str], "The namespaces that may use it, as names or patterns with *. By default all."
    ),
    "allow_privileged": _optional(
        bool, "Allow fields that act with the server's own identity, such as a command to run."
    ),
}


class Twins:
    """Makes the twins of one provider's kinds, in `group` and the groups that end in it."""

    def __init__(self, config: type[Config], group: str) -> None:
        if not isinstance(group, str) or group == config.__kind__.group:
            raise UsageError(f'namespaced= is another group, such as "m.{config.__kind__.group}"')
        self._old, self._new = config.__kind__.group, group
        name, spec = config.__kind__.kind, _spec_of(config)
        self.config = self._twin(config, name, "Namespaced", _localized(spec))
        shared = _subclass(spec, _SHARING)
        self.cluster_config = self._twin(config, f"Cluster{name}", "Cluster", shared)
        self.usage = usage_kind(self.config)
        self._resources: dict[type[Resource], type[Resource]] = {}

    def of(self, model: type[Resource]) -> type[Resource]:
        if model not in self._resources:
            shared = self.cluster_config.__kind__.kind
            default = msgspec.field(default_factory=lambda: ConfigRef(kind=shared, name="default"))
            fields = {
                "provider_config_ref": (ConfigRef, default),
                # Crossplane 2 has dropped this field, but to ignore a carried-over Orphan would
                # delete what was meant to stay.
                "deletion_policy": (Literal["Delete", "Orphan"] | None, None),
            }
            spec = _subclass(_localized(_spec_of(model)), fields)
            self._resources[model] = self._twin(model, model.__kind__.kind, "Namespaced", spec)
        return self._resources[model]

    def _twin(self, model: Any, name: str, scope: str, spec: type) -> Any:
        kind, definition = model.__kind__, model.__definition__
        if not (definition and f".{kind.group}".endswith(f".{self._old}")):
            raise UsageError(
                f"{model.__name__} can have no namespaced twin: it needs define=True, and a group "
                f"that ends in {self._old}"
            )
        return _subclass(
            model,
            {"spec": (spec, msgspec.NODEFAULT)},
            name,
            api=f"{kind.group.removesuffix(self._old)}{self._new}/{kind.version}",
            plural=kind.plural if name == kind.kind else None,
            scope=scope,
            define=True,
            categories=definition.categories,
        )


def usage_kind(config: type[Config]) -> type[Usage]:
    kind, definition = config.__kind__, config.__definition__
    typed = {"provider_config_ref": (ConfigRef, msgspec.NODEFAULT)}
    return _subclass(
        Usage,
        typed if kind.scope == "Namespaced" else {},
        f"{kind.kind}Usage",
        api=kind.api_version,
        scope=kind.scope,
        define=True,
        categories=definition.categories if definition else (),
    )


def _spec_of(model: type[Model]) -> Any:
    return next(each.type for each in msgspec.structs.fields(model) if each.name == "spec")


def _localized(annotation: Any) -> Any:
    """The annotation, with an optional namespace in each reference within it."""
    hint = unwrap(annotation)
    if hint.subclasses(Model) and not hint.args:
        new = _localized_model(hint.bare)
    elif hint.origin is Literal or (args := tuple(map(_localized, hint.args))) == hint.args:
        return annotation
    else:
        new = reduce(operator.or_, args) if hint.is_union else hint.origin[args]
    if new is hint.bare:
        return annotation
    return typing.Annotated[new, *hint.markers] if hint.markers else new


@cache
def _localized_model(model: type[Model]) -> Any:
    fields: dict[str, tuple[Any, Any]] = {}
    for each in msgspec.structs.fields(model):
        if (annotation := _localized(each.type)) is not each.type:
            default = cast(Any, msgspec.field)(
                default=each.default, default_factory=each.default_factory, name=each.encode_name
            )
            fields[each.name] = annotation, default
    if issubclass(model, Ref | Selector | SecretName):
        fields |= _NAMESPACE
    return _subclass(model, fields) if fields else model


def _subclass(base: type[M], fields: Fields, name: str = "", **options: Any) -> type[M]:
    body = {
        "__doc__": base.__doc__,
        "__module__": __name__,
        "__annotations__": {key: annotation for key, (annotation, _) in fields.items()},
        **{key: value for key, (_, value) in fields.items() if value is not msgspec.NODEFAULT},
    }
    return types.new_class(name or base.__name__, (base,), options, lambda ns: ns.update(body))
