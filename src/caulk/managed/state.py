"""What is remembered about a managed resource between passes. Losing it costs only a call."""

import time
from dataclasses import dataclass, field
from typing import ClassVar

from caulk.kube.backoff import Backoff
from caulk.managed.unshown import WRITES, MissingFields
from caulk.runtime.api import Context
from caulk.runtime.library import CurrentPass

BACKOFF = Backoff(1.0, 60.0)
UPDATE_BACKOFF = Backoff(120.0, 3600.0)
"""For an update that is repeated because it has not helped."""

_EARLY = 0.002
"""Timers fire up to a millisecond before their time."""


@dataclass(slots=True)
class ResourceState:
    children: ClassVar[tuple[()]] = ()

    inputs: int | None = None
    """A hash of all that the last call outside depended on."""
    due: float = 0.0
    """Until this time, a pass with the same inputs repeats the last result without a call."""
    last_error: tuple[str, str] | None = None
    """The reason and the message, if that answer was an error."""
    failures: int = 0
    seen: bool = False
    """Whether the resource has been observed since it was last created."""
    update: int | None = None
    """A hash of the last update and its differences. It is cleared once they have gone."""
    updates: int = 0
    next_update: float = 0.0
    deletes: int = 0
    missing: MissingFields = field(default_factory=MissingFields)

    @classmethod
    def of(cls, ctx: Context) -> "ResourceState":
        return CurrentPass.of(ctx).note(cls, cls)

    def seconds_until_due(self, inputs: int) -> float:
        """The seconds until the next call outside, which is zero if the inputs have changed."""
        left = self.due - time.monotonic()
        return left if inputs == self.inputs and left > _EARLY else 0

    def succeeded(self, inputs: int, delay: float) -> None:
        self.inputs, self.due = inputs, time.monotonic() + delay
        self.last_error, self.failures = None, 0

    def failed(self, inputs: int | None, reason: str, message: str) -> float:
        self.failures += 1
        delay = BACKOFF.delay(self.failures)
        self.inputs, self.due, self.last_error = inputs, time.monotonic() + delay, (reason, message)
        return delay

    def may_update(self, update: int) -> bool:
        # It takes more than one write to learn that the server does not show a field.
        learning = bool(self.missing.writes) and self.updates < WRITES
        return update != self.update or learning or time.monotonic() >= self.next_update

    def updated(self, update: int) -> None:
        """Records an update. If it does not help, its repeats wait two minutes, and then longer."""
        self.updates = self.updates + 1 if update == self.update else 1
        self.update = update
        self.next_update = time.monotonic() + UPDATE_BACKOFF.delay(self.updates)
