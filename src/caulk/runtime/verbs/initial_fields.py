"""The fields that `initial=` names: set when a child is made, and then left to others.

Leaving such a field out of later applies would remove it, unless somebody else had written it
meanwhile. So they repeat the value that the child has. Each apply names the version from which that
was read, and so cannot undo a change.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET, Kind

_STEP = re.compile(r"(?:^|(?<!^)\.)([^.\[\]]+)|\[([^\[\]=]+)(?:=([^\[\]]+))?\]")
_EXAMPLES = "spec.replicas, data[app.conf] or spec.template.spec.containers[name=web].image"


class _Item(NamedTuple):
    """The item of a list whose field has a value."""

    field: str
    value: str

    def index_in(self, items: Any) -> int | None:
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if isinstance(item, dict) and str(item.get(self.field)) == self.value:
                return index
        return None


_Steps: TypeAlias = tuple[str | _Item, ...]


class InitialFields:
    def __init__(self, kind: Kind, child: Json, paths: Sequence[str]) -> None:
        """Raises `UsageError` unless the child sets every one of the paths."""
        is_list = isinstance(paths, Collection) and not isinstance(paths, str)
        if not (is_list and all(isinstance(path, str) for path in paths)):
            raise UsageError('initial= takes a list of paths, as in initial=["spec.replicas"]')
        self._steps = {path: _parse(path, secret=kind == SECRET) for path in paths}
        values = self.values_in(child)
        for path in paths:
            if values.get(path) is None:
                raise UsageError(
                    f"initial= names {path}, which this {kind.kind} does not set. "
                    f"Paths use the names on the wire, as in {_EXAMPLES}"
                )

    def values_in(self, obj: Json) -> Json:
        """Returns each path's value, or `None` if it is unset.

        A path through a list item that does not exist is left out, as that item is yet to be made.
        """
        values = {}
        for path, steps in self._steps.items():
            value: Any = obj
            for step in steps:
                if isinstance(step, str):
                    value = value.get(step) if isinstance(value, dict) else None
                elif (index := step.index_in(value)) is not None:
                    value = value[index]
                else:
                    break
            else:
                values[path] = value
        return values

    def with_values(self, child: Json, values: Mapping[str, Any]) -> Json:
        """Returns the child with these values, of which `None` removes. It is not changed."""
        for path, steps in self._steps.items():
            if path in values:
                child = _replaced(child, steps, values[path])
        return child

    def left_out_of(self, child: Json) -> Json:
        return self.with_values(child, dict.fromkeys(self._steps))


def _replaced(within: Any, steps: _Steps, value: Any) -> Any:
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(step, _Item):
        if (index := step.index_in(within)) is None:
            return within
        return [*within[:index], _replaced(within[index], rest, value), *within[index + 1 :]]
    if not isinstance(within, dict):
        return within
    if (new := _replaced(within.get(step), rest, value)) is None:
        return {name: each for name, each in within.items() if name != step}
    return {**within, step: new}


@lru_cache(maxsize=256)
def _parse(path: str, *, secret: bool) -> _Steps:
    matches = list(_STEP.finditer(path))
    if not matches or "".join(each[0] for each in matches) != path:
        raise UsageError(f"initial= names {path!r}, which is not a path such as {_EXAMPLES}")
    steps = tuple(_Item(m[2], m[3]) if m[3] else m[1] or m[2] for m in matches)
    if _identifies(steps):
        raise UsageError(
            f"initial= names {path}, which cannot be left to others: name a field of the child's "
            "content, or one label or annotation of your own"
        )
    return ("data", *steps[1:]) if secret and steps[0] == "stringData" else steps


def _identifies(steps: _Steps) -> bool:
    """Whether the path tells which object or item this is, or whose."""
    match steps:
        case ("metadata", "labels" | "annotations", str(key)):
            return key.startswith("caulk.dev/")
        case ("apiVersion" | "kind" | "metadata" | "status", *_) | (*_, _Item()):
            return True
        case (*_, _Item(field), str(last)):
            return field == last
    return False
