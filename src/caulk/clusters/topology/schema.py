"""Variables' OpenAPI schemas, as Kubernetes reads them: defaults first, and no unknown fields."""

import base64
import copy
import ipaddress
import operator
import re
import uuid
from collections.abc import Callable, Iterator
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any

from caulk.clusters.api.base import Json
from caulk.clusters.api.names import digest
from caulk.clusters.api.refusal import SpecRefusal, unsupported
from caulk.formats.duration import parse_duration
from caulk.formats.merge_patch import same

DEEPEST = 32

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
_KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_SIZES: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}
_JUNCTIONS = ("allOf", "anyOf", "oneOf")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\$", re.DOTALL)
_ENDS = {"$": r"(?:\Z|(?=\n^))", r"\z": r"\Z"}
"""Go's ``$`` matches before a newline only under ``(?m)``, where ``^`` matches after it."""
_KEYWORDS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("type", "format", "pattern", "description"), (str,)),
    **dict.fromkeys(("properties", "items", "additionalProperties", "not", "x-metadata"), (dict,)),
    **dict.fromkeys(("required", "enum", *_JUNCTIONS), (list,)),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), (int, float)),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "uniqueItems"), (bool,)),
    **dict.fromkeys((_KEEP_UNKNOWN, _INT_OR_STRING), (bool,)),
    **{f"{end}{size}": (int,) for end in ("min", "max") for size in _SIZES.values()},
    **dict.fromkeys(("default", "example"), (object,)),
}
_FORMATS: dict[str, Callable[[str], object]] = {
    "byte": lambda text: base64.b64decode(text, validate=True),
    "cidr": lambda text: "/" in text and ipaddress.ip_network(text, strict=False),
    "date": date.fromisoformat,
    "date-time": datetime.fromisoformat,
    "duration": parse_duration,
    "hostname": lambda text: bool(re.fullmatch(r"(?!-)[-\w]{1,63}(\.[-\w]{1,63})*", text, re.A)),
    "ipv4": ipaddress.IPv4Address,
    "ipv6": ipaddress.IPv6Address,
    "uri": lambda text: bool(re.fullmatch(r"([A-Za-z][-+.\w]*:|/)\S*", text, re.A)),
    "uuid": uuid.UUID,
    **dict.fromkeys(("password", "int32", "int64", "float", "double"), str),
}


def check_schema(schema: Any, path: str, depth: int = 0) -> None:
    """Refuses whatever `check_value` would not enforce."""
    if not isinstance(schema, dict):
        raise SpecRefusal(path, "must be a schema")
    if depth > DEEPEST:
        raise SpecRefusal(path, f"a schema can be nested {DEEPEST} deep")
    for keyword, value in schema.items():
        if keyword == "x-kubernetes-validations":
            raise unsupported(f"{path}.{keyword}", "CEL rules")
        if keyword not in _KEYWORDS:
            raise unsupported(f"{path}.{keyword}", "this keyword")
        if not isinstance(value, _KEYWORDS[keyword]):
            raise SpecRefusal(f"{path}.{keyword}", f"cannot be {_describe(value)}")
    for keyword, known in (("type", _TYPES), ("format", _FORMATS)):
        if keyword in schema and schema[keyword] not in known:
            raise unsupported(f"{path}.{keyword}", f"{schema[keyword]!r}, only {', '.join(known)}")
    if not all(isinstance(name, str) for name in schema.get("required", ())):
        raise SpecRefusal(f"{path}.required", "must be a list of names")
    try:
        _pattern(schema.get("pattern", ""))
    except (re.error, OverflowError, ValueError) as error:
        raise SpecRefusal(f"{path}.pattern", str(error)) from None
    for where, inner in _inner_schemas(schema):
        check_schema(inner, f"{path}.{where}", depth + 1)
    if "default" in schema:
        check_value(defaulted(schema["default"], schema), schema, f"{path}.default")


@lru_cache(maxsize=256)
def _pattern(text: str) -> re.Pattern[str]:
    """Compiles a pattern with Go's meaning, where Python would silently give it another."""

    def translated(token: re.Match[str]) -> str:
        if re.search(r".\[:\^?[a-z]+:\]$", token[0]):
            raise ValueError("caulk does not support classes such as [:alpha:]")
        return _ENDS.get(token[0], token[0])

    return re.compile(_TOKEN.sub(translated, text), re.ASCII)


def _inner_schemas(schema: Json) -> Iterator[tuple[str, Any]]:
    yield from ((f"properties.{k}", v) for k, v in schema.get("properties", {}).items())
    yield from ((k, schema[k]) for k in ("items", "additionalProperties", "not") if k in schema)
    for keyword in _JUNCTIONS:
        yield from ((f"{keyword}[{n}]", each) for n, each in enumerate(schema.get(keyword, ())))


def defaulted(value: Any, schema: Json) -> Any:
    """Returns a copy of the value, in which each object has its properties' defaults."""
    if isinstance(value, list) and "items" in schema:
        return [defaulted(item, schema["items"]) for item in value]
    if not (isinstance(value, dict) and schema):
        return copy.deepcopy(value)
    properties, other = schema.get("properties", {}), schema.get("additionalProperties", {})
    defaults = {name: each["default"] for name, each in properties.items() if "default" in each}
    return {k: defaulted(v, properties.get(k, other)) for k, v in (defaults | value).items()}


def check_value(value: Any, schema: Json, path: str) -> None:
    """Checks a value. Errors never quote it, since variables may hold credentials."""
    for problem in _problems(value, schema):
        raise SpecRefusal(path, problem)
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            check_value(item, schema["items"], f"{path}[{index}]")
    elif isinstance(value, dict):
        _check_fields(value, schema, path)
    for each in schema.get("allOf", ()):
        check_value(value, each, path)


def _check_fields(value: Json, schema: Json, path: str) -> None:
    for name in schema.get("required", ()):
        if name not in value:
            raise SpecRefusal(f"{path}.{name}", "is required")
    properties, other = schema.get("properties", {}), schema.get("additionalProperties")
    for name, item in value.items():
        if (inner := properties.get(name, other)) is not None:
            check_value(item, inner, f"{path}.{name}")
        elif schema.get("type") == "object" and not schema.get(_KEEP_UNKNOWN):
            raise SpecRefusal(f"{path}.{name}", "is not in the variable's schema")


def _problems(value: Any, schema: Json) -> Iterator[str]:
    names = ["integer", "string"] if schema.get(_INT_OR_STRING) else [schema.get("type")]
    if names != [None] and not any(type(value) in _TYPES[name] for name in names if name):
        yield f"must be of type {' or '.join(map(str, names))}, not {_describe(value)}"
    if "enum" in schema and not any(same(value, each) for each in schema["enum"]):
        yield f"must be one of {schema['enum']}"
    if size := _SIZES.get(type(value)):
        for end, breaks in (("min", operator.lt), ("max", operator.gt)):
            if breaks(len(value), limit := schema.get(f"{end}{size}", len(value))):
                yield f"its size is {len(value)}, but {end}{size} is {limit}"
    if type(value) in (int, float):
        yield from _number_problems(value, schema)
    if isinstance(value, str):
        if not _pattern(schema.get("pattern", "")).search(value):
            yield f"must match {schema['pattern']}"
        if "format" in schema and not has_format(value, schema["format"]):
            yield f"must be in the format {schema['format']}"
    unique = schema.get("uniqueItems") and isinstance(value, list)
    if unique and len({digest(item) for item in value}) < len(value):
        yield "must have no item twice"
    if "anyOf" in schema and not any(_fits(value, each) for each in schema["anyOf"]):
        yield "must fit a schema in anyOf"
    if "oneOf" in schema and sum(_fits(value, each) for each in schema["oneOf"]) != 1:
        yield "must fit exactly one schema in oneOf"
    if "not" in schema and _fits(value, schema["not"]):
        yield "must not fit the schema in not"


def _number_problems(value: float, schema: Json) -> Iterator[str]:
    for end, breaks in (("minimum", operator.lt), ("maximum", operator.gt)):
        exclusive = schema.get(f"exclusive{end.title()}")
        if end in schema and (breaks(value, schema[end]) or (exclusive and value == schema[end])):
            yield f"its {'exclusive ' if exclusive else ''}{end} is {schema[end]}"
    if (factor := schema.get("multipleOf")) and Fraction(str(value)) % Fraction(str(factor)):
        yield f"must be a multiple of {factor}"


def has_format(text: str, name: str) -> bool:
    try:
        return _FORMATS[name](text) is not False
    except ValueError:
        return False


def _fits(value: Any, schema: Json) -> bool:
    try:
        check_value(value, schema, "")
    except SpecRefusal:
        return False
    return True


def _describe(value: Any) -> str:
    return next((name for name, types in _TYPES.items() if type(value) in types), "null")
