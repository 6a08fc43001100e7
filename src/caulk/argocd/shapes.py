"""What the kinds share: how they are defined, and how Argo CD's JSON is handled."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import msgspec

import caulk

Json: TypeAlias = dict[str, Any]

CATEGORIES = ("crossplane", "managed", "argocd")

_SWITCHES = {"automated", "orphanedResources", "plugin", "clusters", "managedNamespaceMetadata"}
"""Objects that turn something on by being there, even if they are empty."""
_LITERALS = {"valuesObject", "elements", "input", "revisionHistoryLimit", "shard", "enabled"}
"""Values in which zero, false and empty mean something."""
_LITERALS |= {"requeueAfterSeconds", "maxUpdate", "includeSharedProjects"}
_STRING_MAPS = {"labels", "annotations", "projectLabels", "matchLabels", "values", "map"}
_STRING_MAPS |= {"commonLabels", "commonAnnotations"}


class OpenModel(caulk.Model, keep_unknown=True):
    """Fields that are not listed are kept, and sent to Argo CD."""


def explicit(value: Any, key: str = "") -> Any:
    """A copy in which whatever is empty can be taken for absent, as Argo CD takes it."""
    if key in _LITERALS and value not in (None, {}, []):
        return msgspec.json.encode(value, order="sorted")
    if isinstance(value, list):
        return [explicit(item) for item in value]
    if not isinstance(value, dict):
        return value
    if key in _STRING_MAPS:
        return {name: repr(item) for name, item in value.items()}
    copy = {name: explicit(item, name) for name, item in value.items()}
    return copy | {"(set)": True} if key in _SWITCHES else copy


def picked(source: Mapping[str, Any] | None, keys: Iterable[str]) -> Json:
    return {key: source[key] for key in keys if source and source.get(key)}


def without(source: Mapping[str, Any], keys: Iterable[str]) -> Json:
    unwanted = set(keys)
    return {key: value for key, value in source.items() if key not in unwanted}


def connection_state(seen: Json | None, before: Json | None) -> Json | None:
    """Argo CD tests connections on a timer. Only a new result is worth a write to Kubernetes."""
    if not (seen and seen.get("status") and seen.get("attemptedAt")):
        return None
    result = {"status": seen["status"], "message": seen.get("message", "")}
    if before and result.items() <= before.items():
        return before
    return {**result, "attemptedAt": seen["attemptedAt"]}


def text(value: bytes, what: str) -> str:
    try:
        return value.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise caulk.ConfigError(f"the value that {what} names is not UTF-8 text") from None


def line(value: bytes, what: str) -> str:
    """Reads a password or a token, without the line break that `echo` and editors add."""
    return text(value, what).rstrip("\r\n")
