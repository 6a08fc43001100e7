"""The handle by which running code finds out which pass it belongs to.

Tasks, timers and connections keep the context that they were made in, perhaps for ever. So the
context holds this small handle, which is emptied when the pass ends, and never the pass itself.
"""

from collections.abc import Callable
from contextvars import ContextVar

import msgspec

from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.state.secrets import SeenSecrets

MANY = 300
"""With this many readers that each decode this many objects, a change takes a third of a second."""


class Walk(msgspec.Struct, gc=False):
    """How one pass has used one list."""

    readers: int = 1
    """The number of objects that had listed the same, and so are all woken when it changes."""
    decoded: int = 0
    counted: bool = False
    """Whether the pass has asked for the length or the names."""
    filtered: bool = False
    """Whether a selector has been applied that the index does not answer."""

    @property
    def needs_only_names(self) -> bool:
        return self.counted and not (self.decoded or self.filtered)


class PassHandle(msgspec.Struct, eq=False):
    controller: str
    kind: str
    key: Key
    active: bool = True
    applying: int = 0
    """The number of applies that have been called and have not finished."""
    skipped: str = ""
    """An object that a listing has left out because it could not be read, in a few words."""
    unlisted: str = ""
    """A namespace that a listing has left out, and that may still exist."""
    secrets: SeenSecrets = msgspec.field(default_factory=SeenSecrets)
    on_write: Callable[[Kind, Key, str, Document | None, Document | None], None] | None = None
    """If the pass is traced, this takes each write: its target, cluster, and old and new object."""

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

    @property
    def incomplete_listing(self) -> str | None:
        """The reason why a listing in this pass may have left objects out, if there is one."""
        if self.skipped:
            return f"{self.skipped} was skipped"
        return f"namespace {self.unlisted} could not be listed" if self.unlisted else None

    def too_late(self) -> UsageError:
        return UsageError(
            f"the pass for {self} has ended, and its context with it: finish all work before "
            "returning, or move it to an @app.service"
        )

    def end(self) -> None:
        self.active, self.on_write = False, None
        self.secrets.forget()


current_pass: ContextVar[PassHandle | None] = ContextVar("current_pass", default=None)
