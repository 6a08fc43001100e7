"""A merge patch rewritten as a JSON Patch that tests only what it depends on.

The server applies such a patch to whatever version is current, and refuses all of it if a test
fails. Its tests compare strings as they are escaped, so tested values are the server's own bytes.
Testing for `null` also passes where the key is absent.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import msgspec

from caulk.formats.json_patch import Operation
from caulk.formats.merge_patch import merged, same
from caulk.kube.codec import Json

Path: TypeAlias = tuple[str, ...]

_CONDITIONS = ("status", "conditions")
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_items = msgspec.json.Decoder(list[msgspec.Raw]).decode


def tested_patch(body: bytes, patch: Json, relies_on: Iterable[Path]) -> list[Operation]:
    """Returns the operations that apply `patch`, provided that `relies_on` is still as in `body`.

    A value that the patch replaces must be unchanged too, since the new one may be made from it.
    Fields of the status are the exception, because the pass decides them whatever they were.
    """
    root = _members(body)
    return [*(_unchanged(root, path) for path in relies_on), *_merge(root, patch, ())]


def _unchanged(members: dict[str, msgspec.Raw], path: Path) -> Operation:
    """Tests the value at a path, or else the absence of the first object on the way to it."""
    for depth, key in enumerate(path[:-1], 1):
        if (inner := _as_object(members.get(key))) is None:
            return _step("test", path[:depth], members.get(key))
        members = inner
    return _step("test", path, members.get(path[-1]))


def _merge(members: dict[str, msgspec.Raw], patch: Json, parent: Path) -> Iterator[Operation]:
    for key, value in patch.items():
        path, old = (*parent, key), members.get(key)
        if isinstance(value, dict) and (inner := _as_object(old)) is not None:
            yield from _merge(inner, value, path)
        elif (
            path == _CONDITIONS
            and old
            and _are_keyed(msgspec.json.decode(old))
            and _are_keyed(value)
        ):
            yield from _conditions(_items(old), value)
        else:
            if path[0] != "status" or path == _CONDITIONS or isinstance(value, dict):
                yield _step("test", path, old)
            if value is not None:
                yield _step("add", path, merged(None, value))
            elif old is not None:
                yield {"op": "remove", "path": _pointer(path)}


def _conditions(stored: list[msgspec.Raw], wanted: list[Json]) -> Iterator[Operation]:
    """Edits one condition at a time, so that others' conditions may change meanwhile."""
    old = [msgspec.json.decode(each) for each in stored]
    new = {each["type"]: each for each in wanted}
    kept = [each["type"] for each in old if each["type"] in new]
    for index in reversed(range(len(old))):
        path, condition = (*_CONDITIONS, str(index)), new.get(old[index]["type"])
        if same(old[index], condition):
            continue
        yield _step("test", path, stored[index])
        if condition is None:
            yield {"op": "remove", "path": _pointer(path)}
        else:
            yield _step("replace", path, condition)
    if added := [type for type in new if type not in kept]:
        # If the list has just these types, nobody has added one of ours meanwhile. JSON Patch
        # cannot test a length, so a marker is appended and looked for where the end should be.
        for index, type in enumerate(kept):
            yield _step("test", (*_CONDITIONS, str(index), "type"), type)
        end = (*_CONDITIONS, str(len(kept)))
        yield _step("add", (*_CONDITIONS, "-"), "end")
        yield _step("test", end, "end")
        yield {"op": "remove", "path": _pointer(end)}
        yield from (_step("add", (*_CONDITIONS, "-"), new[type]) for type in added)


def _are_keyed(conditions: Any) -> bool:
    """Whether this is a list of conditions, each with a type of its own."""
    if not isinstance(conditions, list):
        return False
    types = [each.get("type") if isinstance(each, dict) else None for each in conditions]
    return all(isinstance(each, str) for each in types) and len({*types}) == len(types)


def _as_object(raw: msgspec.Raw | None) -> dict[str, msgspec.Raw] | None:
    return _members(raw) if raw and memoryview(raw)[0] == ord("{") else None


def _step(op: str, path: Path, value: object) -> Operation:
    return {"op": op, "path": _pointer(path), "value": value}


def _pointer(path: Path) -> str:
    return "".join("/" + part.replace("~", "~0").replace("/", "~1") for part in path)
