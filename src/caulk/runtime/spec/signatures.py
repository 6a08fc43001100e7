"""Checking the signature of an author's function, and recognising one that was written for kopf."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from caulk.kube.errors import UsageError

_KOPFS = frozenset(
    {"annotations", "body", "diff", "labels", "logger", "memo", "meta", "name", "namespace"}
    | {"new", "old", "patch", "retry", "spec", "status", "stopped", "uid"}
)
"""The keywords that functions written for kopf commonly ask for."""


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """A function's signature, even if its annotations name something that is not defined yet.

    Python 3.14 evaluates annotations only when they are read, so authors may use names there that
    are defined further down, or imported under ``if TYPE_CHECKING``.
    """
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        signature_of(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # A function written in C may have no signature.
        pass
    return True


def check_signature(function: Callable[..., Any], role: str, second: str) -> str | None:
    """Refuses a function that cannot be awaited with two arguments.

    One that can, but looks as if it were written for kopf, gives a warning to show.
    """
    name = getattr(function, "__name__", role)
    form = f"`async def {name}(obj, {second})`"
    fits = accepts(function, 2) and any(
        map(inspect.iscoroutinefunction, (function, type(function).__call__))
    )
    if not (callable(function) and _is_kopfs(signature_of(function))):
        if not fits:
            raise UsageError(f"{name} must be written as {form}")
        return None
    message = (
        f"{name} has kopf's signature, but caulk passes the whole object and then `{second}`, "
        f"whatever the arguments are called: write {form}, and use obj.spec and obj.metadata"
    )
    if not fits:
        raise UsageError(message)
    return message


def _is_kopfs(signature: inspect.Signature) -> bool:
    kinds = {each.kind for each in signature.parameters.values()}
    names = [*signature.parameters]
    if kinds == {inspect.Parameter.VAR_KEYWORD}:
        return True
    open_ended = inspect.Parameter.VAR_KEYWORD in kinds
    return not _KOPFS.isdisjoint(names if open_ended else names[1:2])
