"""Reading and rewriting ``metadata.managedFields``, the server's record of who owns which field."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import msgspec

from caulk.kube.codec import Json

Steps: TypeAlias = tuple[str, ...]
"""A field's path as the server spells it: ``("f:spec", "f:ports", 'k:{"port":80}')``."""

_ITSELF = "."


class FieldSet:
    """The set of fields that some entries of ``managedFields`` own."""

    def __init__(self, entries: Iterable[Json]) -> None:
        self.members = {path for each in entries for path in _paths(each.get("fieldsV1", {}), ())}
        self.reached = {path[:n] for path in self.members for n in range(1, len(path) + 1)}
        """The members, and the paths of all the lists and maps that contain one."""

    def spelt(self) -> Json:
        tree: Json = {}
        for path in self.members:
            node = tree
            for step in (*path, _ITSELF):
                node = node.setdefault(step, {})
        return tree


def item_step(prefix: str, identity: object) -> str:
    """Returns the step to an item: ``k:`` and its keys in a keyed list, or ``v:`` and its value."""
    return prefix + msgspec.json.encode(identity, order="sorted").decode()


def is_apply_of(manager: str, entry: Json) -> bool:
    found = entry.get("manager"), entry.get("operation"), entry.get("subresource", "")
    return found == (manager, "Apply", "")


def transferred(entries: list[Json], source: str, manager: str) -> list[Json]:
    """Returns the entries as they would be if `manager` had applied all that `source` owns."""
    if not (given := [each for each in entries if each.get("manager") == source]):
        return entries
    joined = given + [each for each in entries if is_apply_of(manager, each)]
    fields = FieldSet(joined).spelt()
    entry = {**given[0], "manager": manager, "operation": "Apply", "fieldsV1": fields}
    return [entry, *(each for each in entries if each not in joined)]


def _paths(tree: Json, path: Steps) -> Iterator[Steps]:
    if path and (not tree or _ITSELF in tree):
        yield path
    for step, below in tree.items():
        # Go escapes more characters than msgspec does, so the step is encoded again.
        if step.startswith(("k:", "v:")):
            step = item_step(step[:2], msgspec.json.decode(step[2:]))
        if step != _ITSELF:
            yield from _paths(below, (*path, step))
