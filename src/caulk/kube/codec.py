"""Conversion between the server's JSON and the objects that users hold."""

import enum
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeAlias

import msgspec

from caulk.formats.yaml import json_as_yaml
from caulk.kube.errors import Misfit, UsageError
from caulk.kube.kinds import SECRET, Kind, KindLike, kind_of, model_of
from caulk.kube.models import Model
from caulk.kube.secrecy import hide, spellings
from caulk.kube.set_fields import marker
from caulk.kube.wire import TOO_DEEP, meta_of

Json: TypeAlias = dict[str, Any]

APPLY = "application/apply-patch+yaml"

_BACKSLASH = ord("\\")
_SCALARS = frozenset({str, int, float, bool, type(None)})
_MICRO_TIMES = frozenset({"acquireTime", "renewTime", "pingTime", "eventTime", "lastObservedTime"})
"""Every field of a built-in kind that is a MicroTime, which must have six fractional digits.
Other times keep their short form, since a custom resource or an annotation stores it as given."""

_encode = msgspec.json.Encoder().encode


def decode(model: KindLike, body: bytes) -> Any:
    """A new object of the model's class, or a dict for a `Kind`. Raises `Misfit`."""
    return decoder_of(model)(body)


def _decoder(model: KindLike) -> Callable[[bytes], Any]:
    target: type = dict if isinstance(model, Kind) else model
    try:
        strictly: Callable[[bytes], Any] = msgspec.json.Decoder(target).decode
        by_value, by_json = marker(target)
    except (TypeError, NameError) as error:
        raise UsageError(f"{target.__name__} cannot be read from JSON: {error}") from None

    def read(body: bytes) -> Any:
        # Looking for one byte takes a small part of the time of looking for a text.
        if _BACKSLASH in body and TOO_DEEP in body:
            raise _misfit(model, body, None)
        readable = body
        try:
            try:
                obj = strictly(body)
            except msgspec.ValidationError:
                if b"null" not in body:
                    raise
                # Most operators never need msgspec.inspect.
                from caulk.kube.nulls import without_nulls

                obj = strictly(readable := without_nulls(body, target))
            if not by_value(obj):
                by_json(obj, readable)
            return obj
        except msgspec.ValidationError as error:
            problem = str(error)
        except RecursionError:
            problem = None
        raise _misfit(model, body, problem)

    return read


decoder_of: Callable[[Any], Callable[[bytes], Any]] = lru_cache(maxsize=1024)(_decoder)
"""Returns `decode` for one model."""


def _misfit(model: KindLike, body: bytes, problem: str | None) -> Misfit:
    """`problem` is the decoder's complaint, or `None` for an object that is nested too deeply."""
    kind = kind_of(model)
    if problem and kind == SECRET:
        problem = hide(problem, spellings(msgspec.json.decode(body)))
    problem = problem or "it is nested too deeply"
    return Misfit(f"{kind.kind} {meta_of(body).key} does not fit its model: {problem}")


def encode(body: object, content_type: str = "") -> bytes:
    """JSON values as the body of a request. The server parses that of an apply as YAML."""
    try:
        encoded = _encode(body)
    except UnicodeEncodeError:
        raise UsageError(
            "a text holds a lone surrogate, as one from undecodable bytes does, and so is not "
            "Unicode: send such data as bytes"
        ) from None
    return json_as_yaml(encoded.decode()).encode() if content_type.startswith(APPLY) else encoded


def intent(obj: object) -> Json:
    """Converts an object to JSON with only the fields that were set. The result is a copy."""
    kind = kind_of(model_of(obj))
    said = {"apiVersion": kind.api_version, "kind": kind.kind, **plain(obj)}
    if not isinstance(said.setdefault("metadata", {}), dict):
        raise UsageError(f'the "metadata" of a {kind.kind} must be a dict')
    return said


def plain(value: Any, name: object = None) -> Any:
    """Any value as JSON. Models leave out `None`, and defaults that were neither set nor read.

    `name` is the key that the value stands under, which decides the format of a time.
    """
    if type(value) in _SCALARS:
        return value
    if isinstance(value, dict):
        said = {
            k if type(k) is str else _key(k): v if type(v) is str else plain(v, k)
            for k, v in value.items()
        }
        # In a JSON Patch operation, the path names the field, which decides the time's format.
        if "op" in value and isinstance(value.get("value"), datetime):
            said["value"] = plain(value["value"], str(value.get("path")).rpartition("/")[2])
        return said
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return _fields(value)
    if isinstance(value, (set, frozenset)):
        # A set is sorted, because otherwise the same object could look changed each time.
        return sorted(plain(item) for item in value)
    if isinstance(value, Mapping):
        return plain(dict(value))
    if isinstance(value, datetime) and name in _MICRO_TIMES:
        return value.isoformat(timespec="microseconds").replace("+00:00", "Z")
    try:
        return msgspec.to_builtins(value)
    except TypeError:
        raise UsageError(f"a {type(value).__name__} cannot be sent as JSON") from None


def keep_stated_defaults(value: Any, said: Any, earlier: Any) -> None:
    """Adds to `said`, the JSON of `value`, each default that the `earlier` JSON spelt out.

    A model that is built anew leaves its defaults out, where one that was read has them. Without
    this, two equal models would give different JSON.
    """
    if isinstance(value, Model) and isinstance(earlier, dict):
        for name, key, _ in _layout(type(value)):
            if key in earlier and (field := getattr(value, name)) not in (None, msgspec.UNSET):
                inner = said[key] if key in said else plain(field, key)
                keep_stated_defaults(field, inner, earlier[key])
                if inner == earlier[key]:
                    said[key] = inner
    elif isinstance(value, list | tuple) and isinstance(earlier, list):
        for item, inner, before in zip(value, said, earlier, strict=False):
            keep_stated_defaults(item, inner, before)
    elif isinstance(value, Mapping) and isinstance(earlier, dict):
        for key in value.keys() & earlier.keys() & said.keys():
            keep_stated_defaults(value[key], said[key], earlier[key])


def _key(key: object) -> str:
    return str(key.value if isinstance(key, enum.Enum) else key)


def _fields(struct: msgspec.Struct) -> Json:
    chosen = struct.__dict__ if isinstance(struct, Model) else ()
    said = {}
    for name, wire_name, default in _layout(type(struct)):
        value = getattr(struct, name)
        if value is None or value is msgspec.UNSET:
            continue
        if name in chosen or value != default:
            said[wire_name] = plain(value, wire_name)
        elif isinstance(value, Model) and (inner := _fields(value)):
            # The value equals its default, but a field inside it was set explicitly.
            said[wire_name] = inner
    return said


@lru_cache(maxsize=1024)
def _layout(model: type[msgspec.Struct]) -> tuple[tuple[str, str, object], ...]:
    return tuple(
        (
            field.name,
            field.encode_name,
            field.default_factory() if callable(field.default_factory) else field.default,
        )
        for field in msgspec.structs.fields(model)
    )
