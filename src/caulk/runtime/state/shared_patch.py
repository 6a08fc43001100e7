"""Patches to an event loop or a module, which stay in place while any operator needs them."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

_installed: dict[Hashable, tuple[ExitStack, set[object]]] = {}


@contextmanager
def shared_patch(
    key: Hashable, patch: Callable[[], AbstractContextManager[None]]
) -> Iterator[None]:
    """Enters `patch` for the first user of a key, and leaves it after the last, in any order."""
    if key not in _installed:
        _installed[key] = ExitStack(), set()
        _installed[key][0].enter_context(patch())
    stack, users = _installed[key]
    users.add(me := object())
    try:
        yield
    finally:
        users.remove(me)
        if not users:
            del _installed[key]
            stack.close()


def is_replaceable(target: object, name: str) -> bool:
    """Returns whether a method exists and can be patched, which those of C types cannot be."""
    try:
        inherited = name not in vars(target)
        setattr(target, name, getattr(target, name))
        if inherited:
            delattr(target, name)
    except (AttributeError, TypeError):
        return False
    return True
