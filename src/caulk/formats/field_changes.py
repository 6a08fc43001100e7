"""The fields in which two versions of a Kubernetes object differ, for people to read."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from caulk.formats.merge_patch import same

Path: TypeAlias = tuple[str | int, ...]

_BOOKKEEPING = {
    ("metadata", name)
    for name in ("resourceVersion", "generation", "managedFields", "uid", "creationTimestamp")
}
_PLAIN = re.compile(r"[A-Za-z_][-\w]*", re.ASCII)


class FieldChange(NamedTuple):
    """`None` stands for a field that is absent."""

    path: Path
    old: Any
    new: Any


def field_changes(old: Any, new: Any, path: Path = ()) -> Iterator[FieldChange]:
    """Yields each value that differs, except the server's own bookkeeping."""
    if path in _BOOKKEEPING or same(old, new):
        return
    if (old or new) and isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for key in {**old, **new}:
            yield from field_changes(old.get(key), new.get(key), (*path, key))
    elif (old or new) and isinstance(old, list | None) and isinstance(new, list | None):
        old, new = dict(enumerate(old or ())), dict(enumerate(new or ()))
        for index in {**old, **new}:
            yield from field_changes(old.get(index), new.get(index), (*path, index))
    else:
        yield FieldChange(path, old, new)


def spell(path: Path) -> str:
    """Returns a path such as ``spec.ports[0].name`` or ``data["tls.key"]``."""
    steps = (
        f".{step}" if isinstance(step, str) and _PLAIN.fullmatch(step) else f"[{json.dumps(step)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".")
