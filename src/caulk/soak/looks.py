"""Runs the rounds of a phase, in series called looks, and reads the signals as they go."""

import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from caulk.soak.growth import BLOCKS, SPANS
from caulk.soak.harness import Harness
from caulk.soak.report.model import Rate
from caulk.soak.signals.source import Reading, Signal
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES

FIRST_LOOK = 24
SECOND_LOOK = 48
LEAST_FOR_MEMORY = 9

_LENGTHS = (SECOND_LOOK, 33, FIRST_LOOK, 18, LEAST_FOR_MEMORY, SPANS)
"""The lengths that a look may have. Each makes three equal spans, and wastes little of a block."""
_TRIES = 3
"""How often a round is run before it is given up as one that draws no work."""
_LATE_WORK = 1
"""The idle seconds for which the work of such a round is awaited."""
_REPLAYED = 3


@dataclass(frozen=True, kw_only=True)
class Work:
    round: Callable[[], Awaitable[None]]
    per: str
    units: float
    """How many of `per` a round does. Reconciles are taken from the metrics, if they can be."""
    span: int | None = None
    """If set, a look has only three times this many rounds, which is too few to judge memory."""
    ignored: Collection[Signal] = (WRITES, EVENTS, DISCOVERY)
    mild: Collection[Signal] = ()
    """The signals whose growth is only a warning."""
    provoked: Callable[[Signal, str], bool] = lambda signal, key: False
    """Whether the growth of a count is the soak's own doing, and so no finding."""
    warm_up: int | None = None
    grace: float | None = None
    leeway: float = 1
    """A factor for the floors of memory signals, for rounds that do much work."""
    slow: bool = False
    """Whether rounds take so long that the second look is skipped."""
    without_fault: Callable[[], AbstractAsyncContextManager[bool]] | None = None
    """For work under a lasting fault: lifts it for a block, and says if the operator caught up."""

    @property
    def at_rest(self) -> bool:
        return self.per == "second"


@dataclass
class Look:
    rounds: int
    units: float = 0
    per: str = ""
    counts: list[Reading] = field(default_factory=list)
    """The exact counts at the start, and after each third of the rounds."""
    memory: dict[Signal, list[float]] = field(default_factory=dict)
    worked: list[bool] = field(default_factory=list)
    """For each round, whether the operator did its work."""

    @property
    def worked_throughout(self) -> bool:
        """Whether each third had work, without which no count could be seen to climb."""
        span = self.rounds // SPANS
        return all(any(self.worked[n : n + span]) for n in range(0, self.rounds, span))

    def series(self, signal: Signal, key: str) -> list[float]:
        return [reading.get(signal, {}).get(key, 0) for reading in self.counts]

    def growth(self, signal: Signal, key: str) -> Rate:
        series = self.series(signal, key)
        return Rate((series[-1] - series[0]) / self.units, signal.unit, self.per)

    def rate(self, signal: Signal, per_round: float) -> Rate:
        return Rate(per_round * self.rounds / self.units, signal.unit, self.per)


class Looks:
    def __init__(self, harness: Harness, work: Work) -> None:
        self.done: list[Look] = []
        self.warmed_up = 0
        """How many rounds were run, but belong to no look."""
        self._harness, self._work = harness, work
        self._pace = 0.0
        """The seconds that a round has lately taken, with its readings."""
        self._retrying = True

    @property
    def rounds(self) -> int:
        return sum(look.rounds for look in self.done)

    def fitting(self, seconds: float, most: int = SECOND_LOOK) -> int:
        """The longest look that there is time for, or else the shortest that there is."""
        return next((n for n in _LENGTHS if n <= most and n * self._pace <= seconds), SPANS)

    async def warm_up(self, *, with_memory: bool) -> None:
        harness = self._harness
        rounds = harness.preset.warm_up if self._work.warm_up is None else self._work.warm_up
        for number in range(1, rounds + 1):
            harness.journal.step(f"warming up, round {number} of {rounds}")
            began, waiter = time.monotonic(), harness.waiter
            with waiter.learning_pauses():
                await self._work.round()
            if with_memory:
                await harness.instruments.read_memory()
            self._pace = time.monotonic() - began
            self.warmed_up += 1
            # The first round is no measure of the pace, since it is drawn out to learn the pauses.
            ahead = (rounds - number + (FIRST_LOOK if with_memory else SPANS)) * self._pace
            if number > with_memory and ahead > harness.budget.left and not self._work.at_rest:
                break
        await harness.instruments.mark()

    async def look(self, name: str, rounds: int, *, with_memory: bool) -> Look:
        """Runs a look. It is run anew if a throttle turns out to have held back its work."""
        with_memory &= rounds >= BLOCKS
        look = await self._run(name, rounds, with_memory)
        if not self._work.at_rest and await self._harness.waiter.was_throttled():
            self.warmed_up += rounds
            await self.warm_up(with_memory=with_memory)
            fitting = self.fitting(self._harness.budget.left, rounds)
            rounds = max(fitting, LEAST_FOR_MEMORY) if with_memory else fitting
            look = await self._run(name, rounds, with_memory)
        self.done.append(look)
        return look

    async def replay(self) -> None:
        for _ in range(_REPLAYED):
            await self._work.round()

    async def _run(self, name: str, rounds: int, with_memory: bool) -> Look:
        instruments, look = self._harness.instruments, Look(rounds)
        look.counts.append(await instruments.count())
        began, reconciled = time.monotonic(), await instruments.reconciles()
        for number in range(1, rounds + 1):
            self._harness.journal.step(f"{name}, round {number} of {rounds}")
            look.worked.append(await self._round())
            for signal, amount in (await instruments.read_memory() if with_memory else {}).items():
                look.memory.setdefault(signal, []).append(amount[""])
            if number % (rounds // SPANS) == 0:
                look.counts.append(await instruments.count())
        lasted = time.monotonic() - began
        self._pace, look.per = lasted / rounds, self._work.per
        # A look without work has no clean checks, so its rounds serve only to state any growth.
        look.units = (sum(look.worked) or rounds) * self._work.units
        if self._work.at_rest:
            look.units = lasted
        reconciles = (await instruments.reconciles() or 0) - (reconciled or 0)
        if reconciles >= SPANS and look.per in ("second", "reconcile", "failing reconcile"):
            look.units, look.per = reconciles, look.per.replace("second", "reconcile")
        return look

    async def _round(self) -> bool:
        """Runs a round, and returns whether the operator took up its work and finished it."""
        if self._work.at_rest:
            await self._work.round()
            return True
        instruments, traffic, waiter = (h := self._harness).instruments, h.traffic, h.waiter

        def requested() -> bool:
            return traffic.reactions + traffic.object_requests > requests

        for _ in range(_TRIES if self._retrying else 1):
            reconciles = await instruments.finished()
            requests, gave_up = traffic.reactions + traffic.object_requests, waiter.gave_up
            await self._work.round()
            worked = requested() or await instruments.finished() > reconciles
            if not worked and self._retrying and await waiter.until(requested, _LATE_WORK):
                await waiter.settle()
                worked = True
            if worked and waiter.gave_up == gave_up:
                return True
        self._retrying = False
        return False
