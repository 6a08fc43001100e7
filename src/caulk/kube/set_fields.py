"""Marking the fields that a decoded `Model` had in its JSON as set.

msgspec does not say which fields it filled in with defaults. A field whose value differs from its
default must have been in the JSON, so the object alone often tells. Only if some field equals its
default is the JSON read a second time, into an outline.

A mark matters only while the field equals its default, and an assignment marks the field itself.
So a differing value needs a mark only if it can be changed in place, as a list can.

This runs for every object that is read, so the code for each class is generated, as `dataclasses`
does it. A loop over the fields would cost more than the decoding.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from enum import Enum
from functools import lru_cache
from keyword import iskeyword
from types import NoneType
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import FieldInfo

from caulk.kube.errors import UsageError
from caulk.kube.hints import unwrap
from caulk.kube.models import ObjectMeta, Resource
from caulk.kube.outlines import is_markable, outline_of

_IMMUTABLE = (str, int, float, bytes, datetime, Enum, NoneType)
_INLINED = 2
"""Structs down to this depth are handled in their parent's function, which saves a call."""

_OWN_METADATA = """\
metadata = value0.metadata
if metadata.finalizers: metadata.__dict__["finalizers"] = None
if metadata.owner_references:
    metadata.__dict__["owner_references"] = None
    for owner in metadata.owner_references:
        if not (owner.controller and owner.block_owner_deletion): return False
""".splitlines()
"""The server omits whatever is empty in an object's own metadata, so empty there means absent."""


class FieldMarker(NamedTuple):
    by_value: Callable[[Any], bool]
    """Marks an object without its JSON, and returns whether that sufficed."""
    by_json: Callable[[Any, bytes], None]


def marker(model: Any) -> FieldMarker:
    if (outline := outline_of(model)) is Raw:
        return FieldMarker(lambda obj: True, lambda obj, body: None)
    decode, by_outline = msgspec.json.Decoder(outline).decode, _by_outline(model)
    by_value = _by_value(model, issubclass(model, Resource))
    return FieldMarker(by_value, lambda obj, body: by_outline(obj, decode(body)))


@lru_cache(maxsize=1024)
def _by_value(cls: type, outermost: bool = False) -> Callable[[Any], bool]:
    if cls in (list, tuple):
        return lambda items: all(_by_value(item.__class__)(item) for item in items)
    if cls is dict:
        return lambda items: _by_value(list)(items.values())
    names: dict[str, object] = {"by_value": _by_value}
    return _compiled("value0", [*_by_value_lines(cls, 0, names, outermost), "return True"], names)


def _by_value_lines(
    cls: type, depth: int, names: dict[str, object], outermost: bool = False
) -> Iterator[str]:
    value, inner = f"value{depth}", f"value{depth + 1}"
    for field in _fields(cls):
        name, read = field.name, _attribute(value, field.name)
        if is_markable(cls, field):
            yield f"if {read} == {_named(_default(field), names)}: return False"
            if not _is_immutable(field.type):
                yield f"{value}.__dict__[{name!r}] = None"
        if outermost and name == "metadata" and field.type is ObjectMeta:
            yield from _OWN_METADATA
        elif struct := _inlined(field, depth):
            head = f"if type({inner} := {read}) is {_named(struct, names)}:"
            yield from _block(head, _by_value_lines(struct, depth + 1, names))
        elif _may_hold_structs(field.type):
            marked = f"by_value(type({inner}))({inner})"
            yield f"if ({inner} := {read}) is not None and not {marked}: return False"


@lru_cache(maxsize=1024)
def _by_outline(cls: Any) -> Callable[[Any, Any], None]:
    """Returns a function that marks a value, given its JSON as an outline or as plain values."""
    if cls in (list, tuple):
        return _items_by_outline
    if cls is dict:
        return lambda items, seen: _items_by_outline(items.values(), _values(seen))
    names: dict[str, object] = {"by_outline": _by_outline}
    lines = ["if type(seen0) is not dict: return", *_by_outline_lines(cls, 0, names)]
    return _compiled("value0, seen0", lines, names)


def _by_outline_lines(cls: type, depth: int, names: dict[str, object]) -> Iterator[str]:
    value, seen = f"value{depth}", f"seen{depth}"
    inner, inner_seen = f"value{depth + 1}", f"seen{depth + 1}"
    for field in _fields(cls):
        read, found = _attribute(value, field.name), f"{seen}.get({field.encode_name!r})"
        if is_markable(cls, field):
            yield f"if {found} is not None: {value}.__dict__[{field.name!r}] = None"
        if struct := _inlined(field, depth):
            head = (
                f"if ({inner_seen} := {found}) and type({inner_seen}) is dict "
                f"and type({inner} := {read}) is {_named(struct, names)}:"
            )
            yield from _block(head, _by_outline_lines(struct, depth + 1, names))
        elif _may_hold_structs(field.type):
            yield f"if {inner_seen} := {found}: by_outline(type({read}))({read}, {inner_seen})"


def _items_by_outline(items: Any, seen: Any) -> None:
    if type(seen) is list:
        for item, inner in zip(items, seen, strict=False):
            _by_outline(item.__class__)(item, inner)


def _values(seen: Any) -> list[Any] | None:
    return list(seen.values()) if type(seen) is dict else None


def _inlined(field: FieldInfo, depth: int) -> type | None:
    """Returns the field's class, if that is one struct and is not too deep."""
    hint = unwrap(field.type).sole()
    if depth < _INLINED and hint and hint.subclasses(msgspec.Struct):
        struct: type = hint.origin
        return struct
    return None


def _attribute(value: str, name: str) -> str:
    """A class that was made at run time may have a field with a name such as ``from``."""
    return f"getattr({value}, {name!r})" if iskeyword(name) else f"{value}.{name}"


def _named(constant: object, names: dict[str, object]) -> str:
    """Returns a new name by which generated code can refer to a constant."""
    names[name := f"constant{len(names)}"] = constant
    return name


def _block(head: str, body: Iterable[str]) -> list[str]:
    lines = [f"    {line}" for line in body]
    return [head, *lines] if lines else []


def _compiled(parameters: str, lines: list[str], names: dict[str, Any]) -> Callable[..., Any]:
    exec("\n".join(_block(f"def mark({parameters}):", lines)), names)
    function: Callable[..., Any] = names["mark"]
    return function


def _fields(cls: type) -> Iterator[FieldInfo]:
    if issubclass(cls, msgspec.Struct) and not cls.__module__.startswith("lightkube."):
        yield from msgspec.structs.fields(cls)


def _default(field: FieldInfo) -> object:
    try:
        return field.default_factory() if callable(field.default_factory) else field.default
    except UsageError:
        # This is a status with a required field, so any object that could be read has its own.
        return None


def _is_immutable(annotation: Any) -> bool:
    choices = unwrap(annotation).choices()
    return all(each.origin is Literal or each.subclasses(_IMMUTABLE) for each in choices)


def _may_hold_structs(annotation: Any) -> bool:
    return any(
        isinstance(each.bare, TypeVar)
        or each.subclasses(msgspec.Struct)
        or (each.origin is not Literal and any(map(_may_hold_structs, each.args)))
        for each in unwrap(annotation).choices()
    )
