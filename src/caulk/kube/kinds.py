"""Naming a kind of object without asking a server."""

import re
import sys
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import msgspec

from caulk.kube.errors import UsageError

_API_VERSION = re.compile(r"\*|([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?([a-z][-a-z0-9]*|\*)")
_KIND = re.compile(r"\*|[A-Za-z][-A-Za-z0-9]*")


@dataclass(frozen=True, slots=True)
class Kind:
    """A kind whose objects are plain dicts: ``Kind("apps/v1", "Deployment")``.

    In a declaration, ``*`` stands for kinds that are known only at run time: ``Kind("*", "*")``,
    or ``Kind("example.com/*", "*")`` for one group. Such a kind is watched while it is in use.

    A running operator learns `plural` and `scope` from the server. Give them only where
    ``caulk manifests``, which has no server to ask, would guess wrong.
    """

    api_version: str
    kind: str
    _: KW_ONLY
    plural: str | None = field(default=None, compare=False)
    scope: Literal["Namespaced", "Cluster"] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.api_version, str) and _API_VERSION.fullmatch(self.api_version)):
            raise UsageError(f'{self.api_version!r} is not an API version such as "apps/v1"')
        if not (isinstance(self.kind, str) and _KIND.fullmatch(self.kind)):
            raise UsageError(f'{self.kind!r} is not a kind such as "Deployment"')
        if self.scope not in (None, "Namespaced", "Cluster"):
            raise UsageError(f'scope is "Namespaced" or "Cluster", not {self.scope!r}')

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Kind):
            return NotImplemented
        return self.kind == other.kind and self.api_version == other.api_version

    def __hash__(self) -> int:
        return hash(self.kind)

    def __str__(self) -> str:
        return f"{self.kind} ({self.api_version})"

    def __call__(
        self,
        name: str,
        /,
        *,
        namespace: str | None = None,
        labels: Mapping[str, str] | None = None,
        annotations: Mapping[str, str] | None = None,
        **fields: Any,
    ) -> dict[str, Any]:
        """A new object of this kind: ``ConfigMap("pages", data={"a": "b"})``."""
        given = {"namespace": namespace, "labels": labels, "annotations": annotations}
        metadata = {"name": name, **{key: value for key, value in given.items() if value}}
        metadata.update(fields.pop("metadata", {}))
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, **fields}

    @property
    def group(self) -> str:
        return "*" if self.api_version == "*" else self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]


def is_wildcard(kind: Kind) -> bool:
    return kind.kind == "*" or kind.version == "*"


def resource_of(kind: Kind) -> str:
    """A kind's name in URLs and RBAC rules: its `plural`, or else the regular plural."""
    word = kind.kind.lower()
    if kind.plural or word == "*":
        return kind.plural or word
    if word.endswith("sis"):
        return word[:-2] + "es"
    if word.endswith(("ss", "us", "is", "ias", "x", "z", "ch", "sh")):
        return word + "es"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word if word.endswith("s") else word + "s"


def covers(declared: Kind, used: Kind) -> bool:
    """Whether declaring one kind, which may be a wildcard, allows the use of another."""
    return (
        declared.group in ("*", used.group)
        and declared.version in ("*", used.version)
        and declared.kind in ("*", used.kind)
    )


KindLike: TypeAlias = Kind | type[Any]
"""A `Kind`, a `Resource` class or a lightkube resource class."""

SECRET = Kind("v1", "Secret", scope="Namespaced")
POD = Kind("v1", "Pod", scope="Namespaced")
EVENT = Kind("v1", "Event", scope="Namespaced")
LEASE = Kind("coordination.k8s.io/v1", "Lease", scope="Namespaced")


def kind_of(model: KindLike) -> Kind:
    """The kind that a class stands for."""
    if isinstance(model, Kind):
        return model
    if isinstance(model, type):
        kind: Kind | None = getattr(model, "__kind__", None)
        if kind is None and _is_lightkube_resource(model):
            kind = _lightkube_kind(model)
        if kind is not None:
            return kind
        if model.__module__.startswith("lightkube.models."):
            raise UsageError(f"import {model.__name__} from lightkube.resources, not .models")
        if model.__module__.startswith(("kubernetes.client.", "kubernetes_asyncio.client.")):
            raise UsageError(
                f"{model.__name__} is a model of the official client: make it a dict with "
                "ApiClient().sanitize_for_serialization(obj), having set its api_version and kind"
            )
    name = model.__name__ if isinstance(model, type) else f"a {type(model).__name__} object"
    raise UsageError(
        f"{name} is not a kind: use a caulk.Resource class with api=, a class from "
        'lightkube.resources, or caulk.Kind("apps/v1", "Deployment")'
    )


def model_of(obj: object) -> KindLike:
    """What an object would be decoded as: its class or, for a dict, the `Kind` that it names."""
    if not isinstance(obj, dict):
        return type(obj)
    if not (obj.get("apiVersion") and obj.get("kind")):
        raise UsageError('an object given as a dict needs "apiVersion" and "kind"')
    return _named(str(obj["apiVersion"]), str(obj["kind"]))


_named = lru_cache(maxsize=256)(Kind)


def _is_lightkube_resource(model: type) -> bool:
    # lightkube is optional, so it is not imported here. Any class of its own has already done that.
    lightkube = sys.modules.get("lightkube.core.resource")
    if lightkube is None:
        return False
    return issubclass(model, lightkube.Resource) and issubclass(model, msgspec.Struct)


def _lightkube_kind(model: Any) -> Kind:
    """Asks lightkube for the kind of one of its classes, and remembers the answer on the class."""
    from lightkube.core.resource import NamespacedResource, api_info

    info, namespaced = api_info(model), issubclass(model, NamespacedResource)
    if info.parent is not None:
        raise UsageError(f"{model.__name__} is a subresource: use {info.parent.kind} itself")
    kind = model.__kind__ = Kind(
        info.resource.api_version,
        info.resource.kind,
        plural=info.plural,
        scope="Namespaced" if namespaced else "Cluster",
    )
    return kind
