"""Repeats one piece of work, and judges each signal in two series of rounds, called looks.

The first look selects suspect signals. Only the new rounds of the second can confirm a leak, so
that testing many signals does not turn chance into a finding.
"""

import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass, field

from caulk.soak import findings
from caulk.soak.growth import SPANS, Trend, climbs
from caulk.soak.harness import Harness
from caulk.soak.report.model import Check, Outcome, Rate
from caulk.soak.signals.source import Nature, Reading, Signal
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, RETRIES, WRITES

FIRST_LOOK = 24
SECOND_LOOK = 48

_REPLAYED = 3

Suspect = tuple[Signal, str]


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
    warm_up: int | None = None
    grace: float | None = None
    leeway: float = 1
    """A factor for the floors of memory signals, for rounds that do much work."""
    slow: bool = False
    """Whether rounds take so long that the second look is skipped."""


@dataclass
class _Look:
    rounds: int
    units: float = 0
    per: str = ""
    counts: list[Reading] = field(default_factory=list)
    """The exact counts at the start, and after each third of the rounds."""
    memory: dict[Signal, list[float]] = field(default_factory=dict)

    def series(self, signal: Signal, key: str) -> list[float]:
        return [reading.get(signal, {}).get(key, 0) for reading in self.counts]

    def growth(self, signal: Signal, key: str) -> Rate:
        series = self.series(signal, key)
        return Rate((series[-1] - series[0]) / self.units, signal.unit, self.per)

    def rate(self, signal: Signal, per_round: float) -> Rate:
        return Rate(per_round * self.rounds / self.units, signal.unit, self.per)


async def measure(harness: Harness, work: Work) -> None:
    await _Measurement(harness, work).run()


class _Measurement:
    def __init__(self, harness: Harness, work: Work) -> None:
        self._rig, self._work, self._journal = harness, work, harness.journal
        self._noisy = harness.preset.noisy and work.span is None

    async def run(self) -> None:
        harness, work = self._rig, self._work
        warm_up = work.warm_up or harness.preset.warm_up
        for number in range(warm_up):
            self._journal.step(f"warming up, round {number + 1} of {warm_up}")
            await work.round()
            if self._noisy:
                await harness.instruments.read_memory()
        await harness.instruments.mark()

        rounds = FIRST_LOOK if self._noisy else SPANS * (work.span or 1)
        first = last = await self._look("first look", rounds, with_memory=self._noisy)
        suspects = await self._triage(first)
        trends = {signal: Trend.of(values) for signal, values in first.memory.items()}
        doubtful = {
            each: trend for each, trend in trends.items() if not trend.clean(self._floor(each))
        }
        for signal in trends.keys() - doubtful.keys():
            self._check(signal, "clean", first.rate(signal, max(0, trends[signal].limit)))

        if doubtful or (suspects and not work.slow):
            rounds = SECOND_LOOK if doubtful else rounds
            last = await self._look("second look", rounds, with_memory=bool(doubtful))
            suspects = [each for each in suspects if self._climbs(last, *each)]
        await self._confirm(last, await self._outlasting_grace(suspects, first, last))
        await self._judge_noisy(doubtful, last)

    async def _look(self, name: str, rounds: int, *, with_memory: bool) -> _Look:
        instruments, look = self._rig.instruments, _Look(rounds)
        look.counts.append(await instruments.count())
        began, reconciled = time.monotonic(), await instruments.reconciles()
        for number in range(1, rounds + 1):
            self._journal.step(f"{name}, round {number} of {rounds}")
            await self._work.round()
            for signal, amount in (await instruments.read_memory() if with_memory else {}).items():
                look.memory.setdefault(signal, []).append(amount[""])
            if number % (rounds // SPANS) == 0:
                look.counts.append(await instruments.count())
        look.units, look.per = rounds * self._work.units, self._work.per
        if look.per == "second":
            look.units = time.monotonic() - began
        reconciles = (await instruments.reconciles() or 0) - (reconciled or 0)
        if reconciles >= SPANS and look.per in ("second", "reconcile", "failing reconcile"):
            look.units, look.per = reconciles, look.per.replace("second", "reconcile")
        return look

    async def _triage(self, look: _Look) -> list[Suspect]:
        """Returns the counts that need a second look. Known and mild ones are reported at once."""
        suspects, mild = [], []
        for signal, key in self._climbing(look):
            if findings.report_again(self._rig, signal, key, look.growth(signal, key)):
                continue
            if signal in self._work.mild:
                mild.append((signal, key))
            else:
                suspects.append((signal, key))
        await self._confirm(look, mild)
        return suspects

    def _climbing(self, look: _Look) -> Iterator[Suspect]:
        for signal, counts in look.counts[-1].items():
            if signal not in self._work.ignored:
                self._check(signal, "clean")
                # The first retry comes after a back-off, which may outlast a third of the look.
                late = signal == RETRIES and not self._work.slow
                yield from ((signal, k) for k in counts if self._climbs(look, signal, k, late=late))

    def _climbs(self, look: _Look, signal: Signal, key: str, *, late: bool = False) -> bool:
        rounds = look.rounds / SPANS
        least = max(1, signal.floor * rounds)
        if (
            signal.nature is Nature.UNEXPECTED_REQUESTS
        ):  # Requests must keep pace with the work, since a timer's requests are harmless.
            least = max(least, rounds * self._work.units / 4)
        return climbs(look.series(signal, key), least, late=late)

    async def _outlasting_grace(
        self, suspects: list[Suspect], first: _Look, last: _Look
    ) -> list[Suspect]:
        """The suspects whose surplus remains after the grace period, or whose requests go on."""
        self._journal.step("waiting for a surplus to go")
        grace, step = self._work.grace or self._rig.preset.grace, 0.5
        pending = [each for each in suspects if each[0].nature is not Nature.UNEXPECTED_REQUESTS]
        unexpected_requests = [each for each in suspects if each not in pending]
        latest = {each: (0.0, last.series(*each)[-1]) for each in pending}
        waited = 0.0
        while pending and waited < grace:
            await self._rig.waiter.idle(step)
            waited += step
            reading = await self._rig.instruments.count()
            for signal, key in list(pending):
                now = reading.get(signal, {}).get(key, 0)
                if now != latest[signal, key][1]:
                    latest[signal, key] = waited, now
                if signal.nature is Nature.FLOW:
                    gone = waited - latest[signal, key][0] >= grace / 2
                else:
                    gone = 2 * now <= first.series(signal, key)[0] + last.series(signal, key)[-1]
                if gone:
                    pending.remove((signal, key))
        return pending + unexpected_requests

    async def _confirm(self, look: _Look, leaking: list[Suspect]) -> None:
        growing = []
        for signal, key in sorted(leaking, key=lambda each: -look.growth(*each).amount):
            blame = await self._rig.instruments.blame(signal, key, self._replay)
            mild = signal in self._work.mild
            growing.append(findings.Growth(signal, key, look.growth(signal, key), blame, mild))
        findings.report(self._rig, growing)

    async def _judge_noisy(self, doubtful: dict[Signal, Trend], look: _Look) -> None:
        suspects = [
            signal for signal, trend in doubtful.items() if trend.suspect(self._floor(signal))
        ]
        # The heap is judged first, and a leak in it explains any growth of resident memory.
        explained = False
        for signal in doubtful:
            trend = Trend.of(look.memory[signal])
            if signal in suspects and trend.leaks(self._floor(signal), len(suspects)):
                if not explained:
                    await self._report_noisy(signal, trend, look)
                explained = True
            elif trend.clean(self._floor(signal)) or not explained:
                outcome: Outcome = "clean" if trend.clean(self._floor(signal)) else "inconclusive"
                self._check(signal, outcome, look.rate(signal, max(0, trend.limit)))

    async def _report_noisy(self, signal: Signal, trend: Trend, look: _Look) -> None:
        self._journal.step("looking for the culprit")
        blame = await self._rig.instruments.blame(signal, "", self._replay)
        done = look.units * (FIRST_LOOK + look.rounds) / look.rounds
        blame.evidence.insert(0, f"No plateau within {done:,.0f} {look.per}s.")
        rate, mild = look.rate(signal, trend.mean), signal in self._work.mild
        findings.report(self._rig, [findings.Growth(signal, "", rate, blame, mild)])

    def _floor(self, signal: Signal) -> float:
        return signal.floor * self._work.leeway

    def _check(self, signal: Signal, outcome: Outcome, limit: Rate | None = None) -> None:
        phase = self._journal.phase
        self._journal.checked(Check(phase=phase, signal=signal.name, outcome=outcome, limit=limit))

    async def _replay(self) -> None:
        for _ in range(_REPLAYED):
            await self._work.round()
