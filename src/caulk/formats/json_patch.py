"""Making JSON Patches (RFC 6902). Only the API server applies them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from caulk.formats.merge_patch import same

Operation: TypeAlias = dict[str, Any]


def difference(old: Any, new: Any) -> list[Operation]:
    """The operations that turn `old` into `new`. They share their values with `new`."""
    return list(_changes(old, new, ""))


def _changes(old: Any, new: Any, path: str) -> Iterator[Operation]:
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _in_object(old, new, path)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _in_array(old, new, path)
    elif not same(old, new):
        yield {"op": "replace", "path": path, "value": new}


def _in_object(old: dict[str, Any], new: dict[str, Any], path: str) -> Iterator[Operation]:
    for key in old | new:
        at = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        if key not in new:
            yield {"op": "remove", "path": at}
        elif key not in old:
            yield {"op": "add", "path": at, "value": new[key]}
        else:
            yield from _changes(old[key], new[key], at)


def _in_array(old: list[Any], new: list[Any], path: str) -> Iterator[Operation]:
    """Leaves a common tail alone, so that an insertion does not rewrite all that follows it."""
    old_end, new_end = len(old), len(new)
    while old_end and new_end and same(old[old_end - 1], new[new_end - 1]):
        old_end, new_end = old_end - 1, new_end - 1
    paired = min(old_end, new_end)
    for index in range(paired):
        yield from _changes(old[index], new[index], f"{path}/{index}")
    for index in reversed(range(paired, old_end)):
        yield {"op": "remove", "path": f"{path}/{index}"}
    for index in range(paired, new_end):
        yield {"op": "add", "path": f"{path}/{index}", "value": new[index]}
