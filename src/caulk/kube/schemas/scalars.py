"""Schemas for single values, and the constraints that `msgspec.Meta` puts on a value."""

import enum
import re
from datetime import date, datetime
from fractions import Fraction
from typing import Any, Literal
from uuid import UUID

import msgspec

from caulk.kube.codec import Json
from caulk.kube.hints import Hint
from caulk.kube.schemas.docstrings import class_doc
from caulk.kube.schemas.keywords import INT_OR_STRING, Inexpressible
from caulk.kube.schemas.patterns import unshared

# The server's idea of each format is looser than msgspec's, and an object that it admits but the
# operator cannot read would be stuck. The patterns close the gap.
_SCHEMAS: dict[object, Json] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    date: {"type": "string", "format": "date"},
    datetime: {
        "type": "string",
        "format": "date-time",
        "pattern": r"^[-\d]{10}[Tt][:\d]{8}(\.\d+)?([Zz]|[-+]([01]\d|2[0-3]):[0-5]\d)$",
    },
    UUID: {"type": "string", "format": "uuid", "pattern": r"^\w{8}(-\w{4}){3}-\w{12}$"},
    # Not `format: byte`, which refuses the empty string.
    bytes: {
        "type": "string",
        "pattern": r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$",
    },
}
_LENGTHS = {"string": "Length", "array": "Items", "object": "Properties"}


def scalar_schema(hint: Hint) -> Json | None:
    """The schema of a type that is a single value, without its constraints."""
    if hint.origin is Literal:
        return _one_of(hint, [value for value in hint.args if value is not None])
    if hint.subclasses(enum.Flag):
        raise Inexpressible(f"{hint} is a Flag, whose values combine; use a set of an Enum")
    if hint.subclasses(enum.Enum):
        schema = _one_of(hint, [member.value for member in hint.origin])
        return {"description": doc, **schema} if (doc := class_doc(hint.origin)) else schema
    return dict(_SCHEMAS[hint.origin]) if hint.origin in _SCHEMAS else None


def union_schema(schemas: list[Json]) -> Json | None:
    """The schema of a union, for the few that the server can tell apart."""
    by_type = {schema.get("type"): schema for schema in schemas}
    if all("enum" in schema for schema in schemas):
        return _one_of("the union", [value for schema in schemas for value in schema["enum"]])
    if len(schemas) != 2 or "enum" in by_type.get("integer", {"enum"}):
        return None
    if schemas in ([_SCHEMAS[int], _SCHEMAS[float]], [_SCHEMAS[float], _SCHEMAS[int]]):
        return {"type": "number"}
    if "string" not in by_type or "format" in by_type["string"]:
        return None
    both = {**by_type["integer"], **by_type["string"], INT_OR_STRING: True}
    del both["type"]
    # The words become a pattern, because an enum would rule out the integers.
    if words := both.pop("enum", None):
        both["pattern"] = f"^({'|'.join(map(re.escape, words))})$"
    return both


def constraints(hint: Hint, schema: Json) -> Json:
    """The keywords that the hint's `Meta`s add to its schema."""
    added: Json = {}
    for meta in hint.marked(msgspec.Meta):
        _check(meta, hint)
        lengths = _LENGTHS.get(schema.get("type", ""), "Length")
        said = {
            "description": meta.description,
            "minimum": meta.ge if meta.gt is None else meta.gt,
            "maximum": meta.le if meta.lt is None else meta.lt,
            "exclusiveMinimum": None if meta.gt is None else True,
            "exclusiveMaximum": None if meta.lt is None else True,
            "multipleOf": meta.multiple_of,
            "pattern": meta.pattern,
            f"min{lengths}": meta.min_length,
            f"max{lengths}": meta.max_length,
            **(meta.extra_json_schema or {}),
        }
        added |= {keyword: value for keyword, value in said.items() if value is not None}
    return added


def _check(meta: msgspec.Meta, hint: Hint) -> None:
    if meta.pattern and (part := unshared(meta.pattern)):
        raise Inexpressible(
            f"its pattern has {part}, which the server's RE2 lacks; rewrite it or use a Rule"
        )
    if meta.multiple_of and Fraction(str(meta.multiple_of)) != meta.multiple_of:
        raise Inexpressible(
            f"a float cannot hold {meta.multiple_of} exactly, so the server and Python would "
            "disagree on its multiples; count in a smaller unit, with an int"
        )
    if meta.tz is False:
        raise Inexpressible("the server admits only times with a zone; remove tz=False")
    if hint.origin is bytes and (meta.min_length or meta.max_length is not None):
        raise Inexpressible("the server would measure the base64, not the bytes; use str")


def _one_of(name: object, values: list[Any]) -> Json:
    kinds = {type(value) for value in values}
    if kinds == {int, str}:
        return {INT_OR_STRING: True, "enum": values}
    if kinds not in ({int}, {str}, {bool}):
        raise Inexpressible(f"the values of {name} must be strings or integers")
    return {**_SCHEMAS[kinds.pop()], "enum": values}
