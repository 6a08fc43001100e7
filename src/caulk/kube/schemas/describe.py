"""The structural schema of a model: OpenAPI as CRDs restrict it, with everything inline.

Two promises shape it. What the server admits decodes into the model, and what `codec.plain` makes
of a valid model is admitted. A type that would break either is refused, with the field's path.
"""

import dataclasses
import re
from collections import abc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import NoneType
from typing import Any, Literal

import msgspec
from msgspec.structs import FieldInfo

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.hints import Hint, field_naming, unwrap
from caulk.kube.markers import Column, ListKeys, Rule
from caulk.kube.schemas.defaults import default_of
from caulk.kube.schemas.docstrings import class_doc, field_docs
from caulk.kube.schemas.keywords import (
    INT_OR_STRING,
    KEEP_UNKNOWN,
    LIST_KEYS,
    LIST_TYPE,
    RULES,
    Inexpressible,
)
from caulk.kube.schemas.scalars import constraints, scalar_schema, union_schema

_LISTS = (list, tuple, abc.Sequence, abc.MutableSequence, abc.Collection)
_SETS = (set, frozenset, abc.Set, abc.MutableSet)
_DICTS = (dict, abc.Mapping, abc.MutableMapping)


@dataclass(frozen=True)
class Described:
    schema: Json
    columns: list[Json]
    """Printer columns, in the order of the fields that `Column` marks."""


def describe(model: type[msgspec.Struct], *, skip: Sequence[str] = ()) -> Described:
    """A model's schema and columns, less the fields whose wire names are in `skip`."""
    root = _FieldPath(label=model.__name__, json_path="", around=(model,), columns=[])
    with root.naming_errors():
        return Described(_model(unwrap(model), root, skip), root.columns)


@dataclass(frozen=True, kw_only=True)
class _FieldPath:
    """The position in a model that is being described, for errors and printer columns."""

    label: str
    # The path is None inside a list or dict, where no path leads to a single value.
    json_path: str | None
    around: tuple[object, ...]
    columns: list[Json]

    def field(self, field: FieldInfo) -> "_FieldPath":
        step = re.sub(r"([^-\w])", r"\\\1", field.encode_name)
        path = None if self.json_path is None else f"{self.json_path}.{step}"
        return dataclasses.replace(self, label=f"{self.label}.{field.name}", json_path=path)

    def item(self) -> "_FieldPath":
        return dataclasses.replace(self, label=f"{self.label}[*]", json_path=None)

    def inside(self, hint: Hint) -> "_FieldPath":
        if hint.bare in self.around:
            raise Inexpressible(
                f"{hint} contains itself, and a CRD cannot be recursive; use dict[str, Any] here"
            )
        return dataclasses.replace(self, around=(*self.around, hint.bare))

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except Inexpressible as problem:
            label = f"{self.label}.{problem.field}" if problem.field else self.label
            raise UsageError(f"{label}: {problem}") from None


def _value(annotation: Any, place: _FieldPath) -> Json:
    hint = unwrap(annotation)
    choices = hint.choices()
    values = [choice for choice in choices if choice.bare is not NoneType]
    schemas = [_one_type(choice, place.inside(choice)) for choice in values]
    schema = schemas[0] if len(schemas) == 1 else union_schema(schemas) if schemas else None
    if schema is None:
        raise Inexpressible(
            f"a CRD cannot express {' | '.join(map(str, values)) or None}, since its only unions "
            "are `X | None` and `int | str`; use an optional field for each choice, or Any"
        )
    if any(map(_allows_none, choices)):
        schema["nullable"] = True
    marked = Hint(hint.bare, tuple(marker for choice in values for marker in choice.markers))
    _add_rules(schema, marked.marked(Rule))
    for column in dict.fromkeys(marked.marked(Column)):
        place.columns.append(_column(column, schema, place))
    return schema


def _allows_none(hint: Hint) -> bool:
    return hint.bare in (NoneType, Any, object) or (hint.origin is Literal and None in hint.args)


def _one_type(hint: Hint, place: _FieldPath) -> Json:
    schema: Json | None
    if hint.bare in (Any, object):
        schema = {KEEP_UNKNOWN: True}
    elif hint.subclasses(msgspec.Struct):
        schema = _model(hint, place)
    elif hint.origin in _LISTS or hint.origin in _SETS:
        schema = _array(hint, place)
    elif hint.origin in _DICTS:
        schema = _dict(hint, place)
    elif (schema := scalar_schema(hint)) is None:
        raise Inexpressible(
            f"a CRD cannot express {hint}; use a caulk.Model, or a plain type such as str"
        )
    if hint.marked(ListKeys) and LIST_KEYS not in schema:
        raise Inexpressible("ListKeys belongs on a list of models")
    for marker in (Rule, ListKeys, Column):
        if marker in hint.markers:
            raise Inexpressible(f"{marker.__name__} needs its arguments")
    return schema | constraints(hint, schema)


def _model(hint: Hint, place: _FieldPath, skip: Sequence[str] = ()) -> Json:
    config = hint.origin.__struct_config__
    if config.array_like or config.tag is not None:
        raise Inexpressible(f"{hint} has array_like= or tag=, which caulk does not send; remove it")
    fields = [field for field in _fields(hint) if field.encode_name not in skip]
    docs = field_docs(hint.origin)
    schema: Json = {"description": doc} if (doc := class_doc(hint.origin)) else {}
    schema["type"] = "object"
    if required := [field.encode_name for field in fields if field.required]:
        schema["required"] = required
    schema["properties"] = {
        field.encode_name: _property(field, docs.get(field.name), place.field(field))
        for field in fields
    }
    if getattr(hint.origin, "__keep_unknown__", False):
        schema[KEEP_UNKNOWN] = True
    _add_rules(schema, getattr(hint.origin, "__rules__", ()))
    return schema


def _fields(hint: Hint) -> Sequence[FieldInfo]:
    try:
        return msgspec.structs.fields(hint.bare)
    except (NameError, AttributeError, SyntaxError, TypeError) as error:
        raise Inexpressible(
            f"an annotation of {hint} cannot be resolved ({error}); define or import what it names "
            "at the top level of its module, outside `if TYPE_CHECKING`",
            field=field_naming(hint.origin, getattr(error, "name", None)),
        ) from None


def _property(field: FieldInfo, doc: str | None, place: _FieldPath) -> Json:
    with place.naming_errors():
        schema = _value(field.type, place)
        _check_readable(field)
        if not field.required:
            if (default := default_of(field, schema)) is not None:
                schema["default"] = default
        elif schema.get("nullable") and (INT_OR_STRING in schema or "type" in schema):
            raise Inexpressible("None is sent as no field at all, so it needs `= None`")
    if "enum" in schema:
        # An enum cannot admit null, but the server drops a null from a field that is not nullable.
        schema.pop("nullable", None)
    doc = doc or schema.get("description")
    schema.pop("description", None)
    return {"description": doc, **schema} if doc else schema


def _check_readable(field: FieldInfo) -> None:
    try:
        msgspec.json.Decoder(field.type)
    except (TypeError, ValueError) as error:
        raise Inexpressible(
            f"it cannot be read from JSON ({error}); put each Meta on the very type that it "
            "limits, as in `Annotated[int, Meta(ge=1)] | None`"
        ) from None


def _array(hint: Hint, place: _FieldPath) -> Json:
    item, *others = hint.args or (Any, ...)
    schema: Json = {"type": "array"}
    if hint.origin is tuple and others != [...]:
        if any(other != item for other in others):
            raise Inexpressible("the items of a list have one type; use a Model for a mixed tuple")
        schema |= {"minItems": len(hint.args), "maxItems": len(hint.args)}
    schema["items"] = _item(item, place.item())
    if hint.origin in _SETS:
        if not _is_scalar(schema["items"]) or INT_OR_STRING in schema["items"]:
            raise Inexpressible(
                "a set holds strings or numbers of one type; use a list, with ListKeys for models"
            )
        schema[LIST_TYPE] = "set"
    for keys in hint.marked(ListKeys):
        schema |= {LIST_TYPE: "map", LIST_KEYS: _list_keys(keys, unwrap(item), schema["items"])}
    return schema


def _list_keys(keys: ListKeys, item: Hint, schema: Json) -> list[str]:
    if not item.subclasses(msgspec.Struct):
        raise Inexpressible("ListKeys belongs on a list of models")
    fields = {name: field for field in _fields(item) for name in (field.name, field.encode_name)}
    for key in keys.fields:
        if key not in fields:
            raise Inexpressible(f"ListKeys names {key!r}, but {item} has no such field")
        of_key = schema["properties"][fields[key].encode_name]
        if not (_is_scalar(of_key) and (fields[key].required or "default" in of_key)):
            raise Inexpressible(
                f"the list key {key!r} must be a string, number or boolean that is never None"
            )
    return list(dict.fromkeys(fields[key].encode_name for key in keys.fields))


def _is_scalar(schema: Json) -> bool:
    return schema.get("type") not in ("object", "array") and not schema.get("nullable")


def _dict(hint: Hint, place: _FieldPath) -> Json:
    key, value = map(unwrap, hint.args or (str, Any))
    if key.bare not in (str, Any) or constraints(key, {}):
        raise Inexpressible(
            "the keys of a dict must be plain str; to limit them, use a Model or a Rule"
        )
    if value.bare in (Any, object) and not value.markers:
        return {"type": "object", KEEP_UNKNOWN: True}
    return {"type": "object", "additionalProperties": _item(hint.args[1], place.item())}


def _item(annotation: Any, place: _FieldPath) -> Json:
    with place.naming_errors():
        schema = _value(annotation, place)
    if "enum" in schema and schema.get("nullable"):
        # The server checks null against an enum, but not against allOf, so the enum moves there.
        schema["allOf"] = [{"enum": schema.pop("enum")}]
    return schema


def _add_rules(schema: Json, rules: Sequence[Rule]) -> None:
    for rule in dict.fromkeys(rules):
        if "type" not in schema and INT_OR_STRING not in schema:
            raise Inexpressible("a Rule cannot see into Any; give the field a type")
        message = {"message": rule.message} if rule.message else {}
        schema.setdefault(RULES, []).append({"rule": rule.expression.strip(), **message})


def _column(column: Column, schema: Json, place: _FieldPath) -> Json:
    if place.json_path is None:
        raise Inexpressible("a Column shows one value, so it cannot be inside a list or dict")
    shown_as = schema.get("type")
    if shown_as not in ("integer", "number", "boolean"):
        shown_as = "date" if schema.get("format") == "date-time" else "string"
    priority = {"priority": 1} if column.wide else {}
    return {"name": column.name, "type": shown_as, "jsonPath": place.json_path, **priority}
