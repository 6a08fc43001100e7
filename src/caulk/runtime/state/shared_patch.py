"""Changes to an event loop or a module that last while any operator that needs them runs."""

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
