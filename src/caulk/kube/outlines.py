"""The outline of a model: a type that decodes JSON only to see which keys it has.

An outline builds no values, and has only the keys that `set_fields` needs to know about.
"""

from collections.abc import Mapping, Sequence
from types import GenericAlias
from typing import Any, TypedDict

import msgspec
from msgspec import Raw
from msgspec.structs import FieldInfo

from caulk.kube.hints import Hint, unwrap
from caulk.kube.models import Model, Resource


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


def outline_of(model: type) -> Any:
    """Returns the outline, which is `Raw` if the model has nothing to mark."""
    return _outline(model, {})


def is_markable(struct: type, field: FieldInfo) -> bool:
    """Whether the field can have a value that is sent only if it is marked as set."""
    has_default = not field.required and field.default not in (None, msgspec.UNSET)
    return has_default and issubclass(struct, Model)


def _outline(annotation: Any, structs: dict[Any, Any]) -> Any:
    """Returns the type into which JSON is decoded to see which of its keys are present.

    That is `Raw` if there is nothing to mark inside, and `Any` if no outline can describe it.

    `structs` collects the outline of each struct that has been met.
    """
    outlines = [_outline_of_one(each, structs) for each in unwrap(annotation).besides_none()]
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
    if hint.origin.__struct_config__.array_like:
        return Raw
    members = {f.encode_name: _outline(f.type, structs) for f in msgspec.structs.fields(hint.bare)}
    # Only the outermost resource has metadata that the server has trimmed.
    if hint.subclasses(Resource) and hint.bare is next(iter(structs)):
        members["metadata"] = _OwnMetadata | None
    fields = msgspec.structs.fields(hint.origin)
    marked = {field.encode_name for field in fields if is_markable(hint.origin, field)}
    members = {key: each for key, each in members.items() if each is not Raw or key in marked}
    make: Any = TypedDict
    return make("Outline", members, total=False) if members else Raw
