"""Marking the fields that a decoded `Model` had in its JSON as set.

msgspec does not say which fields it filled in with defaults. So the JSON is read a second time
into an outline, which builds no values and holds only the keys that matter. A field that is
required, or whose default is `None`, is sent whether or not it is marked, so it is left out.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import GenericAlias
from typing import Any, NamedTuple, TypedDict

import msgspec
from msgspec import Raw

from caulk.kube.hints import Hint, unwrap
from caulk.kube.models import Model, Resource


class _Fields(NamedTuple):
    """The names of a struct's fields, by their keys in JSON."""

    every: Mapping[str, str]
    markable: Mapping[str, str]
    """The fields that are sent only if they are marked as set."""


class _OwnerRefOutline(TypedDict, total=False):
    controller: Raw
    blockOwnerDeletion: Raw


class _OwnMetadata(TypedDict, total=False):
    """The parts of an object's own metadata that need marking.

    The server omits empty metadata, so any field that was read there is sent without a mark. Only
    these two lists need one, so that they are still sent if the code empties them.
    """

    finalizers: Raw
    ownerReferences: list[_OwnerRefOutline]


def marker(model: type) -> Callable[[Any, bytes], None] | None:
    """A function that marks an object given its JSON, or `None` if there is nothing to mark."""
    if (outline := _outline(model, {})) is Raw:
        return None
    decode = msgspec.json.Decoder(outline).decode
    return lambda obj, body: _mark(obj, decode(body))


def _mark(value: Any, seen: Any) -> None:
    if type(seen) is dict:
        if type(value) is dict:
            for item, inner in zip(value.values(), seen.values(), strict=False):
                _mark(item, inner)
        elif fields := _fields(value.__class__):
            every, markable = fields
            for key, inner in seen.items():
                if key in markable and inner is not None:
                    value.__dict__[markable[key]] = None
                if type(inner) is not Raw and inner and key in every:
                    _mark(getattr(value, every[key]), inner)
    elif type(seen) is list and type(value) in (list, tuple):
        for item, inner in zip(value, seen, strict=False):
            _mark(item, inner)


@lru_cache(maxsize=1024)
def _fields(struct: Any) -> _Fields | None:
    if not issubclass(struct, msgspec.Struct):
        return None
    fields = msgspec.structs.fields(struct)
    markable = {f.encode_name: f.name for f in fields if not f.required and f.default is not None}
    every = {field.encode_name: field.name for field in fields}
    return _Fields(every, markable if issubclass(struct, Model) else {})


def _outline(annotation: Any, structs: dict[Any, Any]) -> Any:
    """Returns the type into which JSON is decoded to see which of its keys are present.

    That is `Raw` if there is nothing to mark inside, and `Any` if no outline can describe it.

    `structs` collects the outline of each struct that has been met.
    """
    choices = [each for each in unwrap(annotation).choices() if each.bare is not type(None)]
    outlines = [_outline_of_one(each, structs) for each in choices]
    if all(each is Raw for each in outlines):
        return Raw
    return Any if len(outlines) > 1 or outlines[0] is Any else outlines[0] | None


def _outline_of_one(hint: Hint, structs: dict[Any, Any]) -> Any:
    if hint.subclasses(msgspec.Struct):
        if hint.bare not in structs:
            # This placeholder ends the recursion if the struct contains itself.
            structs[hint.bare] = Any
            structs[hint.bare] = _outline_of_struct(hint, structs)
        return structs[hint.bare]
    arguments = hint.args if hint.subclasses((Sequence, Mapping)) else ()
    inner = [_outline(each, structs) for each in arguments]
    if all(each is Raw for each in inner):
        return Raw
    if hint.subclasses(Mapping):
        return GenericAlias(dict, (str, inner[1]))
    return GenericAlias(list, inner[0]) if hint.args[1:] in ((), (...,)) else Any


def _outline_of_struct(hint: Hint, structs: dict[Any, Any]) -> Any:
    if hint.origin.__module__.startswith("lightkube."):
        # lightkube's models need no marks, as all their defaults are None, and there are hundreds.
        return Raw
    if hint.origin.__struct_config__.array_like or not (fields := _fields(hint.origin)):
        return Raw
    members = {f.encode_name: _outline(f.type, structs) for f in msgspec.structs.fields(hint.bare)}
    # Only the outermost resource has metadata that the server has trimmed.
    if hint.subclasses(Resource) and hint.bare is next(iter(structs)):
        members["metadata"] = _OwnMetadata | None
    members = {k: each for k, each in members.items() if each is not Raw or k in fields.markable}
    make: Any = TypedDict
    return make("Outline", members, total=False) if members else Raw
