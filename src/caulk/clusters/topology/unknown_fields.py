"""Refuses fields that a model lacks. A misspelt list of workers would otherwise read as empty."""

from difflib import get_close_matches
from functools import cache

import msgspec

from caulk.clusters.api.base import Json
from caulk.clusters.api.refusal import SpecRefusal


def check_unknown_fields(decoded: object, stored: object, path: str) -> None:
    """Walks a decoded value beside the JSON that it came from."""
    if isinstance(decoded, list) and isinstance(stored, list):
        for index, (item, source) in enumerate(zip(decoded, stored, strict=False)):
            check_unknown_fields(item, source, f"{path}[{index}]")
    elif isinstance(decoded, msgspec.Struct) and isinstance(stored, dict):
        check_fields(decoded, stored, path)
        known = _attributes(type(decoded))
        for key, source in stored.items():
            check_unknown_fields(getattr(decoded, known[key]), source, f"{path}.{key}")


def check_fields(decoded: msgspec.Struct, stored: Json, path: str) -> None:
    """Checks the object's own fields, and not those of the objects within it."""
    known = _attributes(type(decoded))
    for key in stored:
        if key not in known:
            hint = "".join(f": did you mean {x}?" for x in get_close_matches(key, known, 1))
            raise SpecRefusal(f"{path}.{key[:80]}", f"there is no such field{hint}")


@cache
def _attributes(model: type[msgspec.Struct]) -> dict[str, str]:
    return dict(zip(model.__struct_encode_fields__, model.__struct_fields__, strict=True))
