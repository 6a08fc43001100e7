"""JSON merge patches (RFC 7386): objects merge, `None` removes, and all else replaces."""

from typing import Any


def merged(target: Any, patch: Any) -> Any:
    """The result of a patch. Neither argument is changed, though the result shares their parts."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def difference(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The smallest patch from `old` to `new`. A patch cannot set `None`, so that means absent."""
    patch: dict[str, Any] = {}
    for key, was in old.items():
        if was is not None and new.get(key) is None:
            patch[key] = None
    for key, value in new.items():
        if (was := old.get(key)) is None:
            if value is not None:
                patch[key] = value
        elif isinstance(value, dict) and isinstance(was, dict):
            if inner := difference(was, value):
                patch[key] = inner
        elif value is not None and not same(was, value):
            patch[key] = value
    return patch


def same(a: Any, b: Any) -> bool:
    """Equality as JSON has it, in which `True` is not 1."""
    if a != b:
        return False
    if isinstance(a, dict):
        return all(same(value, b[key]) for key, value in a.items())
    if isinstance(a, list):
        return all(map(same, a, b))
    return isinstance(a, bool) == isinstance(b, bool)
