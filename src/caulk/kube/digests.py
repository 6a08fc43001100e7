"""A hash of configuration. Users store it in pod templates, so it must never change."""

import hashlib
import json
from typing import Any

import msgspec

from caulk.kube.errors import UsageError

_NOT_CONTENT = ("apiVersion", "kind", "metadata", "status")


def digest(*values: object) -> str:
    """A hash of 32 hex digits, which is the same for equal values in every process and release.

    Put it in an annotation of a pod template, and the pods restart when the values change. Of an
    object that came from the server, such as a ConfigMap, metadata and status are left out.
    """
    try:
        plain = msgspec.to_builtins(values, str_keys=True, order="deterministic")
        text = json.dumps(_canonical(plain), sort_keys=True, separators=(",", ":"))
    except (TypeError, RecursionError) as error:
        raise UsageError(f"caulk.digest takes what can be written as JSON: {error}") from None
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _canonical(value: Any) -> Any:
    """Removes the differences that a trip through the API server makes."""
    if isinstance(value, dict):
        metadata = value.get("metadata")
        left_out = _NOT_CONTENT if isinstance(metadata, dict) and _is_stored(metadata) else ()
        return {k: _canonical(v) for k, v in value.items() if v is not None and k not in left_out}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_stored(metadata: dict[str, Any]) -> bool:
    return bool(metadata.get("uid") and metadata.get("resourceVersion"))
