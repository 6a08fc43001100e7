"""Carrying changes to a typed object back into the JSON that it was read from.

A model may lack fields, fill in defaults and respell values, so encoding it again would change
what nobody touched. Instead each part of the object remembers its JSON, and gives that back
unless it has changed. List items are followed by identity, so they can be moved too.
"""

from typing import Any

import msgspec

from caulk.formats.merge_patch import same
from caulk.kube.codec import plain

_ABSENT: Any = object()


class DecodedValue:
    """A value as it was read, and the JSON behind it."""

    __slots__ = ("_chosen", "_name", "_parts", "_read", "_said", "_stored", "value")

    def __init__(self, value: Any, stored: Any, name: object = None) -> None:
        self.value, self._stored, self._name = value, stored, name
        self._read = read = _as_read(stored, value)
        self._chosen = frozenset(getattr(value, "__dict__", ()))
        members = _members(value)
        self._said = (
            plain(value, name) if members is None and value is not msgspec.UNSET else _ABSENT
        )
        self._parts = {k: DecodedValue(v, _member(read, k), k) for k, v in (members or {}).items()}

    def rewrite(self, value: Any) -> Any:
        """Returns the JSON for the `value` that has taken this one's place, keeping unchanged
        parts.
        """
        members = _members(value)
        if members is None or type(value) is not type(self.value):
            said = plain(value, self._name)
            return self._stored if same(said, self._said) else said
        written: Any
        if isinstance(value, msgspec.Struct):
            written = self._rewrite_struct(value)
        else:
            origins = self._origins_of(value) if isinstance(value, (list, tuple)) else self._parts
            parts = {k: _rewrite(v, origins.get(k), k) for k, v in members.items()}
            written = parts if isinstance(value, dict) else list(parts.values())
        # The model filled in a default here, and the function may have changed it.
        if self._stored is _ABSENT or self._stored is None:
            untouched = not written if isinstance(value, msgspec.Struct) else self._holds(members)
            return self._stored if untouched else plain(value)
        if self._read is not self._stored and same(written, self._read):
            return self._stored
        return written

    def _rewrite_struct(self, struct: msgspec.Struct) -> dict[str, Any]:
        written = dict(self._stored) if isinstance(self._stored, dict) else {}
        chosen = getattr(struct, "__dict__", {}).keys() - self._chosen
        for name, key in zip(
            struct.__struct_fields__, struct.__struct_encode_fields__, strict=True
        ):
            value, origin = getattr(struct, name), self._parts[key]
            if value is None or value is msgspec.UNSET:
                if value is not origin.value:
                    written.pop(key, None)
            elif (part := origin.rewrite(value)) is not _ABSENT:
                written[key] = part
            elif name in chosen:
                # The function assigned the same value that the model had filled in as a default.
                written[key] = plain(value, key)
        return written

    def _origins_of(self, items: list[Any] | tuple[Any, ...]) -> dict[int, "DecodedValue | None"]:
        """Matches list items to those that were read.

        A copy is matched to a removed item by its name, or else by equality.
        """
        by_identity = {id(part.value): part for part in self._parts.values()}
        kept = set(map(id, items))
        gone = [part for key, part in by_identity.items() if key not in kept]
        found = {}
        for index, item in enumerate(items):
            origin = by_identity.get(id(item))
            if origin is None and isinstance(item, msgspec.Struct):
                origin = next((part for part in gone if part.resembles(item)), None)
                gone = [part for part in gone if part is not origin]
            found[index] = origin
        return found

    def resembles(self, item: Any) -> bool:
        name = getattr(item, "name", None)
        return bool(name == getattr(self.value, "name", None) if name else item == self.value)

    def _holds(self, members: dict[Any, Any]) -> bool:
        return members.keys() == self._parts.keys() and all(
            part.rewrite(members[key]) is _ABSENT for key, part in self._parts.items()
        )


def _rewrite(value: Any, origin: DecodedValue | None, name: object) -> Any:
    written = origin.rewrite(value) if origin else _ABSENT
    return plain(value, name) if written is _ABSENT else written


def _as_read(stored: Any, value: Any) -> Any:
    """Returns a list or map without the nulls that decoding dropped, so that its items line up."""
    if isinstance(stored, list) and isinstance(value, (list, tuple)) and len(value) < len(stored):
        return [item for item in stored if item is not None]
    if isinstance(stored, dict) and isinstance(value, dict) and len(value) < len(stored):
        return {key: item for key, item in stored.items() if item is not None}
    return stored


def _members(value: Any) -> dict[Any, Any] | None:
    """Returns the parts of a value by their keys in JSON, or `None` if it has no parts."""
    if isinstance(value, msgspec.Struct):
        return dict(
            zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        )
    if isinstance(value, (list, tuple)):
        return dict(enumerate(value))
    if isinstance(value, dict) and all(type(key) is str for key in value):
        return value
    return None


def _member(stored: Any, key: Any) -> Any:
    if isinstance(stored, list) and isinstance(key, int):
        return stored[key] if key < len(stored) else _ABSENT
    return stored.get(key, _ABSENT) if isinstance(stored, dict) else _ABSENT
