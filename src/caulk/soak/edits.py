"""Edits that can be made and taken back, and guesses at them from a sample and its CRD's schema."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from caulk.formats.merge_patch import merged
from caulk.kube.codec import Json
from caulk.soak.samples import POKE, FieldPath, leaves

_BARE: Json = {"metadata": {"labels": {}, "annotations": {}}}
_COUNTS = ("size", "count")
_HOST_LISTS = ("dnsNames", "hostnames", "domains")
_PROSE = ("description", "message", "greeting", "text", "title", "comment", "displayName")
_MOST_OF_A_SORT = 8
_MOST_ABSENT = 3
"""How many levels of fields that the sample lacks an edit may add."""


class Sort(enum.IntEnum):
    """What a guessed edit changes. Those that give an operator the most to do come first."""

    REPLICAS = enum.auto()
    IMAGE = enum.auto()
    HOST_NAME = enum.auto()
    NUMBER = enum.auto()
    PROSE = enum.auto()
    DATA = enum.auto()
    METADATA = enum.auto()
    PORT = enum.auto()


@dataclass(frozen=True)
class PatchEdit:
    """A merge patch, as a scenario gives it."""

    patch: Json

    @property
    def fields(self) -> list[str]:
        return [_spelt(path) for path, _ in leaves(self.patch, into_lists=False)]

    def making(self, current: Json) -> Json:
        return self.patch

    def undoing(self, current: Json, created: Json) -> Json:
        return _undoing(self.patch, merged(_BARE, created))


@dataclass(frozen=True)
class FieldEdit:
    """A new value for one field, which may lie in a list. `old` is `None` for an absent field."""

    sort: Sort
    path: FieldPath
    old: Any
    new: Any

    @property
    def fields(self) -> list[str]:
        if not isinstance(self.new, dict):
            return [_spelt(self.path)]
        return [_spelt((*self.path, *inner)) for inner, _ in leaves(self.new)]

    def making(self, current: Json) -> Json:
        return dict(_setting(current, self.path, self.new))

    def undoing(self, current: Json, created: Json) -> Json:
        return dict(_setting(current, self.path, self.old))


Edit = PatchEdit | FieldEdit

RELABEL = PatchEdit({"metadata": {"labels": {POKE: "edited"}}})


def guesses(obj: Json, schema: Json) -> list[FieldEdit]:
    """Edits for an object as the server has it, the best first.

    Booleans and enums are left alone, as they pause an operator or tell it to keep its children,
    and so is text that may name something else.
    """
    properties = schema.get("properties", {})
    found = [
        edit
        for key in ("spec", "data")
        if key in obj or (key == "spec" and key in properties)
        for edit in _guesses(obj.get(key), properties.get(key, {}), (key,), obj)
    ]
    found.sort(key=lambda edit: (edit.old is None, len(edit.fields[0].split("."))))
    return [
        edit for sort in Sort for edit in [e for e in found if e.sort is sort][:_MOST_OF_A_SORT]
    ]


def _guesses(value: Any, schema: Json, path: FieldPath, parent: Any) -> Iterator[FieldEdit]:
    if "selector" in str(path[-1]).lower() or "enum" in schema:
        return
    if value is None:
        for sort, new in _additions(schema, path, _MOST_ABSENT):
            yield FieldEdit(sort, path, None, new)
    elif isinstance(value, dict) and _is_metadata(schema, path):
        yield FieldEdit(Sort.METADATA, (*path, POKE), None, "edited")
    elif isinstance(value, dict):
        if path[-1] == "data" and "properties" not in schema:
            # The copy of a value is in the right encoding, whichever that is.
            texts = [each for each in value.values() if isinstance(each, str)]
            yield from (FieldEdit(Sort.DATA, (*path, "soak"), None, each) for each in texts[:1])
        others = given if isinstance(given := schema.get("additionalProperties"), dict) else {}
        properties = schema.get("properties", {})
        for key in {**value, **properties}:
            yield from _guesses(value.get(key), properties.get(key, others), (*path, key), value)
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _guesses(each, schema.get("items", {}), (*path, index), value)
    elif type(value) is int:
        if (new := _neighbour(value, schema, parent if _counts_replicas(path) else {})) is not None:
            port = str(path[-1]).lower().endswith("port")
            sort = Sort.REPLICAS if _counts_replicas(path) else Sort.PORT if port else Sort.NUMBER
            yield FieldEdit(sort, path, value, new)
    elif isinstance(value, str) and value and (changed := _other_text(value, path)):
        yield FieldEdit(changed[0], path, value, changed[1])


def _additions(schema: Json, path: FieldPath, depth: int) -> Iterator[tuple[Sort, Any]]:
    """Harmless values for a field that the sample lacks."""
    if schema.get("type") == "integer" and path[-1] == "replicas" and len(path) == 2:
        yield Sort.REPLICAS, 2
    elif schema.get("type") == "string" and path[-1] == "description":
        yield Sort.PROSE, "Edited by a soak test"
    elif _is_metadata(schema, path):
        yield Sort.METADATA, {POKE: "edited"}
    elif depth > 1 and not schema.get("required") and "selector" not in str(path[-1]).lower():
        for key, inner in schema.get("properties", {}).items():
            for sort, new in _additions(inner, (*path, key), depth - 1):
                yield sort, {key: new}


def _is_metadata(schema: Json, path: FieldPath) -> bool:
    """Whether it holds annotations or labels, which the operator is likely to give a child."""
    name, values = str(path[-1]), schema.get("additionalProperties")
    named = name.lower().endswith(("annotations", "labels")) and name != "matchLabels"
    return named and isinstance(values, dict) and values.get("type") == "string"


def _counts_replicas(path: FieldPath) -> bool:
    name = str(path[-1]).lower()
    if name.startswith(("min", "max")):
        return False
    return "replica" in name or name == "instances" or (name in _COUNTS and len(path) == 2)


def _neighbour(value: int, schema: Json, siblings: Json) -> int | None:
    """The next number up or else down, within the schema's bounds and those of an autoscaler."""
    step = schema.get("multipleOf", 1)
    most = schema.get("maximum", siblings.get("maxReplicas"))
    least = schema.get("minimum", siblings.get("minReplicas"))
    if not isinstance(most, int | float) or value + step <= most:
        return int(value + step)
    return int(value - step) if value - step >= (least if isinstance(least, int) else 1) else None


def _other_text(value: str, path: FieldPath) -> tuple[Sort, str] | None:
    name, holder = str(path[-1]), str(path[-2]) if len(path) > 1 else ""
    if name == "image" or name.endswith("Image"):
        image = value.partition("@")[0]
        return Sort.IMAGE, f"{image}-soak" if ":" in image.rpartition("/")[2] else f"{image}:soak"
    if name == "imageTag" or (name == "tag" and holder.lower().endswith("image")):
        return Sort.IMAGE, f"{value}-soak"
    if holder in _HOST_LISTS and path[-1] == 0 and value[0].isalnum():
        return Sort.HOST_NAME, f"soak.{value}"
    # Text with a space is unlikely to name something that must exist.
    return (Sort.PROSE, f"{value} ") if name in _PROSE or " " in value else None


def _setting(current: Any, path: FieldPath, value: Any) -> Any:
    """The merge patch that sets a field. It must repeat the whole of any list on the way."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        return {
            step: _setting(current.get(step) if isinstance(current, dict) else None, rest, value)
        }
    if not isinstance(current, list):
        return current
    return [
        merged(each, _setting(each, rest, value)) if index == step else each
        for index, each in enumerate(current)
    ]


def _undoing(patch: Json, original: Json) -> Json:
    return {
        key: _undoing(value, original[key])
        if isinstance(value, dict) and isinstance(original.get(key), dict)
        else original.get(key)
        for key, value in patch.items()
    }


def _spelt(path: FieldPath) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in path).removeprefix(".")
