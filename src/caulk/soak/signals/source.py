"""What is measured, and what it takes to measure something."""

import enum
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from caulk.kube.errors import Error

KIB = 1024


class Nature(enum.Enum):
    LEVEL = "An exact count of what exists. A surplus must outlast the grace period."
    FLOW = "An exact count of requests. They must still be coming after the grace period."
    TOLL = "An exact count of requests, which work should not cause."
    NOISY = "An amount that only statistics can judge."


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    kind: str
    """Of the finding, if it grows."""
    unit: str
    nature: Nature = Nature.LEVEL
    floor: float = 0
    """The least growth in a round that is worth reporting."""


Reading = dict[Signal, Mapping[str, float]]
"""Each signal is counted by key, such as sockets by peer. A noisy one has the single key ""."""

Replay = Callable[[], Awaitable[None]]
"""Does a few more rounds of the work under which something grew."""


@dataclass(frozen=True, slots=True)
class Blame:
    culprit: str
    evidence: list[str] = field(default_factory=list)
    incidental: bool = False
    """It lies wholly in libraries, so it shares a finding with whatever grows in step with it."""
    excuse: str = ""
    """Takes the place of the fix, if it is known to deserve only a warning."""


class Unreadable(Error):
    """A source gave no answer, or nonsense."""


class Source:
    async def count(self) -> Reading:
        """Its exact signals."""
        return {}

    async def weigh(self) -> Reading:
        """Its noisy ones, which cost more to read."""
        return {}

    async def mark(self) -> None:
        """Remembers how things are now, for `blame` to compare with."""

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        return Blame(key)
