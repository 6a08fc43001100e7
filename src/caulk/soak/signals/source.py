"""Defines a signal, which is one measured quantity, and the interface of the sources of signals."""

import enum
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from caulk.kube.errors import Error
from caulk.soak.report.model import Owner

KIB = 1024


class Nature(enum.Enum):
    LEVEL = "An exact count of what exists. A surplus must outlast the grace period."
    FLOW = "An exact count of requests. They must still be coming after the grace period."
    UNEXPECTED_REQUESTS = "An exact count of requests, which work should not cause."
    NOISY = "An amount that only statistics can judge."


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    kind: str
    """The kind of finding that is reported if the signal grows."""
    unit: str
    nature: Nature = Nature.LEVEL
    floor: float = 0
    """The least growth in a round that is worth reporting."""


Reading = dict[Signal, Mapping[str, float]]
"""Each signal is counted by key, such as sockets by peer. A noisy one has the single key ""."""

Replay = Callable[[], Awaitable[None]]
"""A callback that runs a few more rounds of the work under which something grew."""


@dataclass(frozen=True, slots=True)
class Blame:
    culprit: str
    evidence: list[str] = field(default_factory=list)
    incidental: bool = False
    """Whether the stack is wholly in libraries, and so joins any finding that grows in step."""
    excuse: str = ""
    """If set, the growth is known to deserve only a warning, and this text replaces the fix."""
    owner: Owner | None = None
    """If the culprit is a frame, whose code that is."""
    library: str = ""
    serves: list[str] = field(default_factory=list)
    """The kinds of finding that would explain this growth too, as connections do their buffers."""
    names: list[str] = field(default_factory=list)
    """Names from the program's code, which are shown even if a password is a word in them."""


class SignalUnreadable(Error):
    """A source gave no answer, or nonsense."""


class SignalSource:
    async def count(self) -> Reading:
        """Reads the source's exact signals."""
        return {}

    async def read_memory(self) -> Reading:
        """Reads the source's memory signals, which are noisy and cost more to read."""
        return {}

    async def mark(self) -> None:
        """Remembers how things are now, for `blame` to compare with."""

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        return Blame(key)
