"""Tells the writes that only record the soak's own pokes from those that are needless."""

import re
from collections.abc import Iterator
from typing import Any

from caulk.soak.samples import POKE
from caulk.soak.signals.objects import ObjectTracker

_OWN = f".metadata.annotations.{POKE}"
_BY_THE_SERVER = (".metadata.resourceVersion", ".metadata.generation", ".metadata.managedFields")
_OF_A_VERSION = re.compile(r"generation|resource.?version|hash|checksum|digest", re.IGNORECASE)
"""Matches the name of a field that says which version of an object was last handled."""


class PokeRecords:
    """Compares the objects with how they were when this was made, before a series of pokes."""

    def __init__(self, objects: ObjectTracker) -> None:
        self._objects, self._before = objects, dict(objects.live)

    def kept_in(self, group: str, plural: str, subresource: str) -> bool:
        """Whether the operator has copied a poke, or noted that it saw one, in this resource."""
        resource = self._objects.resource(group, plural)
        return any(
            records_poke(self._before[uid][1], obj, subresource, poked=uid in self._objects.ours)
            for uid, (entry, obj) in self._objects.live.items()
            if resource and entry.kind == resource.kind and uid in self._before
        )


def records_poke(old: Any, new: Any, subresource: str, *, poked: bool) -> bool:
    """Whether a change is such a record. If the object was `poked`, the poke itself is none."""
    return any(
        POKE in f"{path}{value}" or _OF_A_VERSION.search(path.rpartition(".")[2])
        for path, value in _changes(old, new, "")
        if not path.startswith(_BY_THE_SERVER) and not (poked and path == _OWN)
        if subresource != "status" or path.startswith(".status")
    )


def _changes(old: Any, new: Any, path: str) -> Iterator[tuple[str, Any]]:
    """The innermost fields that are new or different, with their new values."""
    if isinstance(new, list):
        old, new = dict(enumerate(old)) if isinstance(old, list) else {}, dict(enumerate(new))
    if isinstance(new, dict):
        for key, value in new.items():
            earlier = old.get(key) if isinstance(old, dict) else None
            yield from _changes(earlier, value, f"{path}.{key}")
    elif old != new:
        yield path, new
