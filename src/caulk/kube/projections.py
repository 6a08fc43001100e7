"""Reducing objects to the fields that some views read."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from types import GenericAlias
from typing import Any, TypeAlias, TypedDict
from weakref import WeakKeyDictionary

import msgspec

from caulk.kube.codec import Json
from caulk.kube.hints import unwrap
from caulk.kube.kinds import KindLike
from caulk.kube.models import Model, Resource
from caulk.kube.wire import Document

_Tree: TypeAlias = "dict[str, _Tree] | None"
"""The keys that are read of an object, or of each object in a list. `None` means all of it."""

Summarize: TypeAlias = Callable[[Json], object]
"""Gives what caulk itself must remember of the fields that are dropped, or raises `KeepWhole`."""

SUMMARY = "#summary"
"""The first key of a reduced object."""

_encode = msgspec.json.Encoder().encode
_json = msgspec.json.Decoder(dict).decode


class KeepWhole(Exception):
    """No summary can stand for this object."""


class Projection:
    """The fields of some views of one kind, and always the whole metadata.

    A view decodes the same from a reduced object as from the whole, or fails in the same way.
    """

    def __init__(self, tree: dict[str, _Tree], summarize: Summarize) -> None:
        self._tree = tree
        self._summarize = summarize
        self._decode = msgspec.json.Decoder(_record(tree)).decode
        self._covered: WeakKeyDictionary[type, bool] = WeakKeyDictionary()

    @classmethod
    def of(cls, models: Iterable[KindLike], summarize: Summarize) -> "Projection | None":
        """Returns `None` unless every model is a view."""
        metadata: _Tree = {"metadata": None}
        tree = reduce(_merged, map(_tree_of_view, models), metadata)
        return None if tree is None else cls(tree, summarize)

    def covers(self, model: KindLike) -> bool:
        if not isinstance(model, type):
            return False
        if model not in self._covered:
            self._covered[model] = _merged(self._tree, _tree_of_view(model)) == self._tree
        return self._covered[model]

    def reduce(self, whole: Document) -> Document:
        """An object that has another shape than the views is kept whole, to fail as a `Misfit`."""
        try:
            kept, summary = self._decode(whole.body), self._summarize(_json(whole.body))
        except (msgspec.ValidationError, RecursionError, KeepWhole):
            return whole
        return Document(whole.meta, _encode({SUMMARY: summary, **kept}))


def is_reduced(obj: Json) -> bool:
    """A whole object may have any key, but it begins with ``apiVersion``."""
    return next(iter(obj)) == SUMMARY


def _tree_of_view(model: KindLike) -> _Tree:
    if not (isinstance(model, type) and issubclass(model, Resource)) or model.__definition__:
        return None
    try:
        return _tree(model, ())
    except (NameError, TypeError):
        return None  # Reading it reports that its annotations cannot be evaluated.


def _tree(annotation: Any, within: tuple[type, ...]) -> _Tree:
    hint = unwrap(annotation).sole()
    if hint and hint.origin in (list, Sequence) and hint.args:
        hint = unwrap(hint.args[0]).sole()
    if hint is None or not hint.subclasses(Model) or hint.origin in within:
        return None
    config = hint.origin.__struct_config__
    if config.array_like or config.forbid_unknown_fields or config.tag_field:
        return None
    return {
        field.encode_name: _tree(field.type, (*within, hint.origin))
        for field in msgspec.structs.fields(hint.bare)
    }


def _merged(one: _Tree, other: _Tree) -> _Tree:
    if one is None or other is None:
        return None
    return {**one, **other, **{key: _merged(one[key], other[key]) for key in one if key in other}}


def _record(tree: dict[str, _Tree]) -> Any:
    """Returns a type that decodes only the tree's keys, and leaves their values as they are."""
    members: dict[str, Any] = {}
    for key, inner in tree.items():
        if inner is None:
            members[key] = msgspec.Raw
        else:
            record = _record(inner) | None
            members[key] = record | GenericAlias(list, record)
    make: Any = TypedDict
    return make("Projected", members, total=False)
