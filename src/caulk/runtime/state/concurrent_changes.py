"""Telling the changes that could reverse a pass's decision from those that merely keep coming.

A pass does not prune or adopt if its object has changed since the pass began: the next pass decides
again. But something may touch an annotation more often than a pass can finish, and then no pass
would ever get that far. So a label, an annotation or a part of the status that has already held one
pass back does not hold back the next, which came to the same point with its new value.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from caulk.kube.codec import Json
from caulk.kube.wire import Document

MOST_FIELDS = 64
REPORT_AFTER = 3
"""The user is told once this many passes in a row have been held back."""

_INCIDENTAL = ("metadata.labels.", "metadata.annotations.", "metadata.finalizers", "status.")
_BOOKKEEPING = {"metadata.resourceVersion", "metadata.generation"}


class ConcurrentChanges(NamedTuple):
    """The fields that others changed while an object's last few passes needed it unchanged."""

    fields: frozenset[str] = frozenset()
    held_back: int = 0

    def explains(self, changed: frozenset[str]) -> bool:
        return changed <= self.fields

    def after(self, changed: frozenset[str]) -> "ConcurrentChanges":
        fields = self.fields | {field for field in changed if field.startswith(_INCIDENTAL)}
        held_back = 0 if self.explains(changed) else self.held_back + 1
        return ConcurrentChanges(fields if len(fields) <= MOST_FIELDS else self.fields, held_back)


def changed_fields(before: Document, after: Document) -> frozenset[str]:
    """Returns the paths that differ, such as ``spec.size`` and ``metadata.labels.app``."""
    old, new = (dict(_fields(msgspec.json.decode(each.body))) for each in (before, after))
    paths = (old.keys() | new.keys()) - _BOOKKEEPING
    return frozenset(path for path in paths if old.get(path) != new.get(path))


def _fields(obj: Json, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in obj.items():
        if isinstance(value, dict) and prefix in ("", "metadata."):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
