"""Noticing that a pass has changed its object in place outside the status, which is not saved."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from caulk.kube.codec import plain

_encode = msgspec.json.Encoder(enc_hook=repr).encode


def fingerprint(obj: Any) -> bytes:
    """The object without its status, as bytes. Every pass pays for this twice."""
    try:
        return _encode(_without_status(obj.__class__)(obj))
    except (TypeError, ValueError, RecursionError):  # The pass has put in what JSON cannot hold.
        return b""


def dropped_fields(given: Any, changed: Any, stored: Any) -> list[str]:
    """The fields that the pass changed, except those that it has also saved with `patch`."""
    return list(_differences(plain(given), plain(changed), plain(stored), ()))


def _differences(given: Any, changed: Any, stored: Any, path: tuple[str, ...]) -> Iterator[str]:
    if changed in (given, stored) or path == ("status",):
        return
    if not isinstance(changed, dict):
        yield ".".join(path)
        return
    given, stored = (each if isinstance(each, dict) else {} for each in (given, stored))
    for key in sorted({*given, *changed}):
        yield from _differences(given.get(key), changed.get(key), stored.get(key), (*path, key))


@lru_cache(maxsize=1024)
def _without_status(model: Any) -> Callable[[Any], object]:
    if model is dict:
        return lambda obj: {**obj, "status": None}
    names = getattr(model, "__struct_fields__", None) or model.__dataclass_fields__
    return attrgetter(*(name for name in names if name != "status"))
