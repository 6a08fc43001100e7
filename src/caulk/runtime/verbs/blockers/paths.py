"""The parts of an object by their paths: finding, removing and naming them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, TypeAlias

import msgspec

from caulk.formats.merge_patch import same
from caulk.kube.codec import Json

Path: TypeAlias = tuple[str | int, ...]

_NEVER_REMOVED = ("apiVersion", "kind", "metadata", "status")
"""These parts are never removed as blockers.

Metadata holds owner references, finalizers, and the annotations by which people lock objects.
"""
_STEP = re.compile(r"\[([^\]]*)\]|([^.\[\]]+)")
_IDENTIFYING = ("name", "port", "containerPort", "mountPath", "devicePath", "topologyKey", "ip")


def is_within(path: Path, outer: Path) -> bool:
    return path[: len(outer)] == outer


def value_at(value: Any, path: Path) -> Any:
    for step in path:
        value = value[step]
    return value


def children(obj: Json, path: Path) -> list[Path]:
    value = value_at(obj, path)
    steps = range(len(value)) if isinstance(value, list) else value
    return [(*path, step) for step in steps] if isinstance(value, dict | list) else []


def foreign(obj: Json, wanted: Json) -> list[Path]:
    """Returns the paths of the largest parts of `obj` that `wanted` does not mention."""
    body = {name: value for name, value in obj.items() if name not in _NEVER_REMOVED}
    return list(_foreign(body, wanted, ()))


def without(value: Any, removed: Collection[Path]) -> Any:
    if not removed:
        return value
    below = defaultdict[str | int, set[Path]](set)
    for path in removed:
        below[path[0]].add(path[1:])
    kept = {
        step: without(item, below[step])
        for step, item in (enumerate(value) if isinstance(value, list) else value.items())
        if () not in below[step]
    }
    return list(kept.values()) if isinstance(value, list) else kept


def locate(obj: Json, removed: Collection[Path], field: str) -> Path:
    """Returns the path in `obj` of a `field` that the server named, having seen it without
    `removed`.

    The server may name a field that is absent, or use an internal name. The path ends before that.
    """
    value: Any = obj
    path: Path = ()
    for index, name in _STEP.findall(field):
        step: str | int = index or name
        if isinstance(value, list) and index.isdecimal():
            kept = [n for n in range(len(value)) if (*path, n) not in removed]
            if int(index) >= len(kept):
                break
            step = kept[int(index)]
        elif not (isinstance(value, dict) and step in value):
            break
        value, path = value[step], (*path, step)
    return path


def describe(obj: Json, path: Path) -> str:
    """Formats a path, such as ``spec.ports[name=http,port=81]``.

    The only values that it shows are the keys of list items.
    """
    value: Any = obj
    text = ""
    for step in path:
        value = value[step]
        if isinstance(step, str):
            text += f".{step}"
            continue
        item = value if isinstance(value, dict) else {}
        keys = [f"{n}={item[n]}" for n in _IDENTIFYING if isinstance(item.get(n), str | int)]
        text += f"[{','.join(keys) or step}]"
    return text.removeprefix(".")


def _foreign(value: Any, wanted: Any, path: Path) -> Iterator[Path]:
    if wanted is None:
        if value is not None:
            yield path
    elif isinstance(value, dict) and isinstance(wanted, dict):
        for name, item in value.items():
            yield from _foreign(item, wanted.get(name), (*path, name))
    elif isinstance(value, list) and isinstance(wanted, list):
        if (pairs := _paired(value, wanted)) is None:
            return
        for index, item in enumerate(value):
            yield from _foreign(item, pairs.get(index), (*path, index))


def _paired(items: list[Any], wanted: list[Any]) -> dict[int, Any] | None:
    """Returns the wanted items by their indexes in `items`, or `None` if one cannot be matched."""
    pairs: dict[int, Any] = {}
    for each in wanted:
        holders = [n for n, item in enumerate(items) if n not in pairs and _holds(item, each)]
        if not holders:
            return None
        pairs[min(holders, key=lambda n: len(msgspec.json.encode(items[n])))] = each
    return pairs


def _holds(value: Any, wanted: Any) -> bool:
    if wanted is None or (value is None and not wanted):  # The server omits zero values.
        return True
    if isinstance(value, dict) and isinstance(wanted, dict):
        return all(_holds(value.get(name), each) for name, each in wanted.items())
    if isinstance(value, list) and isinstance(wanted, list):
        return all(any(_holds(item, each) for item in value) for each in wanted)
    return same(value, wanted)
