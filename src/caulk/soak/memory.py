"""Judges the memory signals of one phase, look by look."""

from dataclasses import dataclass

from caulk.soak import findings
from caulk.soak.growth import Trend
from caulk.soak.harness import Harness
from caulk.soak.looks import FIRST_LOOK, LEAST_FOR_MEMORY, SECOND_LOOK, Look, Looks, Work
from caulk.soak.report.model import Check, Outcome, Rate, quantity
from caulk.soak.signals.source import Blame, Signal

_MOST_LOOKS = 3
"""One more is run if these were too short to tell a leak from a cache that fills."""


@dataclass
class _Doubt:
    """A signal that no look has yet shown to be clean."""

    floor: float
    look: Look
    """The latest look that read it."""
    trend: Trend
    level: float
    """Under a lasting fault: its amount when the operator last had no backlog."""
    confirmed: bool = False
    """Whether the latest look confirms what the one before suspected."""

    @property
    def grows(self) -> bool:
        return self.trend.grows(self.floor)


class MemoryJudge:
    def __init__(self, harness: Harness, work: Work, looks: Looks) -> None:
        self._harness, self._work, self._looks = harness, work, looks
        self._doubts: dict[Signal, _Doubt] = {}
        self._weighed: Look | None = None
        self._caught_up = True
        self._longest = FIRST_LOOK if work.without_fault else SECOND_LOOK
        """The longest look. Under a fault, a longer one would make a backlog seem to grow."""

    @property
    def in_doubt(self) -> bool:
        return bool(self._doubts)

    @property
    def awaits_weighing(self) -> bool:
        """Whether something has grown since the fault was last lifted."""
        return any(
            doubt.look is not self._weighed and doubt.trend.mean > doubt.floor
            for doubt in self._doubts.values()
        )

    def begin(self, look: Look) -> None:
        for signal, values in look.memory.items():
            floor = signal.floor * self._work.leeway
            trend = Trend.of(values)
            # The first reading already holds any backlog of the rounds before it.
            level = values[0] - max(0, trend.mean) * (self._looks.warmed_up + 1)
            self._doubts[signal] = _Doubt(floor, look, trend, level)
        self._dismiss_clean()

    def add(self, look: Look) -> None:
        suspects = [s for s, doubt in self._doubts.items() if doubt.trend.suspect(doubt.floor)]
        for signal, doubt in self._doubts.items() if look.memory else ():
            comparable = not self._work.without_fault or look.rounds <= doubt.look.rounds
            doubt.look, doubt.trend = look, Trend.of(look.memory[signal])
            doubt.confirmed = (
                signal in suspects and comparable and doubt.trend.leaks(doubt.floor, len(suspects))
            )
        self._dismiss_clean()

    def rounds_wanted(self) -> int:
        """The length of the next look, or 0. Only a signal that grows is worth overtime."""
        budget, looks = self._harness.budget, self._looks
        if not self._doubts or self._leaking or not self._caught_up:
            return 0
        grows = any(doubt.grows for doubt in self._doubts.values())
        if len(looks.done) >= _MOST_LOOKS + (grows and self._too_few_rounds):
            return 0
        rounds = looks.fitting(budget.left, self._longest)
        if grows:
            # Most such growth soon ends, so the second look is not the one to spend it all.
            most = self._longest if len(looks.done) > 1 else FIRST_LOOK
            rounds = max(rounds, looks.fitting(budget.left_for_growth, most))
        elif any(map(self._may_burst, self._doubts.values())):
            # A shorter look could not clear it, since that is clean unless it shows steady growth.
            longest = looks.fitting(budget.left_for_growth, self._longest) == self._longest
            return self._longest if longest else 0
        elif len(looks.done) > 1 and all(d.trend.mean <= d.floor for d in self._doubts.values()):
            return 0
        return rounds if rounds >= LEAST_FOR_MEMORY else 0

    async def weigh_again(self, *, caught_up: bool) -> None:
        """Reads memory with the fault lifted. What has not stayed was a backlog."""
        if not self.awaits_weighing:
            return
        self._caught_up, self._weighed = caught_up, self._looks.done[-1]
        reading = await self._harness.instruments.read_memory()
        explained = False
        for signal, doubt in list(self._doubts.items()):
            now = reading[signal][""]
            kept, doubt.level = (now - doubt.level) / doubt.look.rounds, now
            if kept >= doubt.floor and not explained:
                continue
            # An allocator keeps the pages of a heap that has drained.
            if doubt.grows and not explained:
                self._report_backlog(signal, doubt, now)
                explained = True
            del self._doubts[signal]
            self._check(signal, "clean", doubt.look.rate(signal, max(doubt.floor, kept)))

    async def conclude(self) -> None:
        # The heap is judged first, and a leak in it explains any growth of resident memory.
        leaking = self._leaking
        if leaking:
            await self._report_leak(leaking[0], self._doubts[leaking[0]])
            return
        for signal, doubt in self._doubts.items():
            trend, look = doubt.trend, doubt.look
            limit = look.rate(signal, trend.unseen)
            if not (doubt.grows or self._may_burst(doubt)):
                self._check(signal, "clean", limit)
            elif doubt.grows and (why := self._unproved):
                grew = f"{signal.name} grew by {look.rate(signal, trend.mean)}"
                phase = self._harness.journal.phase
                self._harness.journal.doubt(f"{grew} in the phase {phase}, but {why}")
            else:
                self._check(signal, "inconclusive", limit)

    def _may_burst(self, doubt: _Doubt) -> bool:
        """In a look of full length, a mean above the floor may be a leak that comes in bursts."""
        return doubt.trend.mean > doubt.floor and doubt.look.rounds >= self._longest

    @property
    def _unproved(self) -> str:
        """Why growth cannot be called a leak yet, if there is a reason."""
        if not self._caught_up:
            return "the operator did not catch up after the fault, so that may be a backlog"
        if self._too_few_rounds:
            rounds = self._looks.rounds
            return f"{rounds} rounds cannot tell that from a cache that fills; raise `budget`"
        return ""

    @property
    def _too_few_rounds(self) -> bool:
        return self._looks.rounds < FIRST_LOOK + self._longest

    @property
    def _leaking(self) -> list[Signal]:
        return [] if self._unproved else [s for s, doubt in self._doubts.items() if doubt.confirmed]

    def _dismiss_clean(self) -> None:
        for signal, doubt in list(self._doubts.items()):
            if doubt.trend.clean(doubt.floor):
                self._check(signal, "clean", doubt.look.rate(signal, doubt.trend.unseen))
                del self._doubts[signal]

    async def _report_leak(self, signal: Signal, doubt: _Doubt) -> None:
        harness, look = self._harness, doubt.look
        harness.journal.step("looking for the culprit")
        blame = await harness.instruments.blame(signal, "", self._looks.replay)
        done = look.units * self._looks.rounds / look.rounds
        blame.evidence.insert(0, f"No plateau within {done:,.0f} {look.per}s.")
        rate, mild = look.rate(signal, doubt.trend.mean), signal in self._work.mild
        findings.report(harness, [findings.Growth(signal, "", rate, blame, mild)])

    def _report_backlog(self, signal: Signal, doubt: _Doubt, now: float) -> None:
        values = doubt.look.memory[signal]
        start, peak, end = (quantity(each, "bytes") for each in (values[0], values[-1], now))
        course = f"It went from {start} to {peak}, and was {end} once the operator had caught up."
        blame = Blame(f"{signal.name} under a fault", [course])
        rate = doubt.look.rate(signal, doubt.trend.mean)
        findings.report(self._harness, [findings.Growth(signal, "", rate, blame, True, "backlog")])

    def _check(self, signal: Signal, outcome: Outcome, limit: Rate) -> None:
        journal = self._harness.journal
        journal.checked(
            Check(phase=journal.phase, signal=signal.name, outcome=outcome, limit=limit)
        )
