"""Repeats one piece of work, and judges each signal in series of rounds, called looks.

The first look selects suspect signals. Only the new rounds of a later one can confirm a leak, so
that testing many signals does not turn chance into a finding.
"""

from collections.abc import Iterator

from caulk.soak import findings
from caulk.soak.growth import SPANS, climbs
from caulk.soak.harness import Harness
from caulk.soak.looks import FIRST_LOOK, LEAST_FOR_MEMORY, SECOND_LOOK, Look, Looks, Work
from caulk.soak.memory import MemoryJudge
from caulk.soak.report.model import Check
from caulk.soak.signals.source import Blame, Nature, Signal
from caulk.soak.signals.traffic import DISCOVERY, RETRIES, WRITES_TO_DELETED

__all__ = ["Work", "measure"]

Suspect = tuple[Signal, str]


async def measure(harness: Harness, work: Work) -> None:
    await _Measurement(harness, work).run()


class _Measurement:
    def __init__(self, harness: Harness, work: Work) -> None:
        self._harness, self._work, self._journal = harness, work, harness.journal
        self._noisy = harness.preset.noisy and work.span is None
        self._looks = Looks(harness, work)
        self._memory = MemoryJudge(harness, work, self._looks)

    async def run(self) -> None:
        looks, memory = self._looks, self._memory
        await looks.warm_up(with_memory=self._noisy)
        first = last = await looks.look("first look", self._first_length(), with_memory=self._noisy)
        self._note_coverage(first)
        suspects = await self._triage(first)
        memory.begin(first)
        await self._weigh_without_fault([])

        rounds = max(self._second_length(suspects), memory.rounds_wanted())
        if rounds:
            last = await looks.look("second look", rounds, with_memory=memory.in_doubt)
            suspects = [each for each in suspects if self._climbs(last, *each)]
            memory.add(last)
        suspects = await self._outlasting_grace(suspects, first, last)
        await self._confirm(last, await self._weigh_without_fault(suspects))
        while rounds := memory.rounds_wanted():
            memory.add(await looks.look("another look", rounds, with_memory=True))
            await self._weigh_without_fault([])
        await memory.conclude()

    def _first_length(self) -> int:
        left = self._harness.budget.left
        if not self._noisy:
            return SPANS * (self._work.span or 1)
        if self._work.at_rest:
            return FIRST_LOOK
        # Memory is worth twice the phase's share, and in `churn`, where most leaks show, any time.
        possible = self._looks.fitting(2 * left) > SPANS or self._journal.phase == "churn"
        return max(self._looks.fitting(left, FIRST_LOOK), LEAST_FOR_MEMORY if possible else SPANS)

    def _second_length(self, suspects: list[Suspect]) -> int:
        if not suspects or self._work.slow:
            return 0
        first = self._looks.done[0].rounds
        if not self._noisy or all(signal.nature is not Nature.LEVEL for signal, _ in suspects):
            return first
        # A pool may still be filling, so a short first look is made up for in overtime.
        most = FIRST_LOOK if first == FIRST_LOOK else SECOND_LOOK - first
        return max(first, self._looks.fitting(self._harness.budget.left_with_overtime, most))

    def _note_coverage(self, look: Look) -> None:
        phase, worked = self._journal.phase, sum(look.worked)
        if not look.worked_throughout:
            self._journal.unmeasured(
                phase, f"the operator did the work of only {worked} of {look.rounds} rounds"
            )
        elif self._noisy and not look.memory:
            why = f"the time budget allowed only {look.rounds} rounds; see `budget`"
            self._journal.unmeasured(f"memory in {phase}", why)
        elif self._noisy and look.rounds < FIRST_LOOK:
            self._journal.note(
                f"The time budget allowed {look.rounds} of {FIRST_LOOK} rounds in {phase}."
            )

    async def _triage(self, look: Look) -> list[Suspect]:
        """Returns the counts that need a second look. Known and mild ones are reported at once."""
        suspects, mild = [], []
        climbing = [each for each in self._climbing(look) if not self._work.provoked(*each)]
        for signal, key in self._one_for_discovery(climbing):
            if findings.report_again(self._harness, signal, key, look.growth(signal, key)):
                continue
            if signal in self._work.mild:
                mild.append((signal, key))
            elif signal == DISCOVERY:
                suspects += [each for each in climbing if each[0] == DISCOVERY]
            else:
                suspects.append((signal, key))
        await self._confirm(look, mild)
        # Many operators write a few times after each deletion, which is not worth a second look.
        if late := [each for each in suspects if each[0] == WRITES_TO_DELETED]:
            ended = {*late} - {*await self._outlasting_grace(late, look, look)}
            suspects = [each for each in suspects if each not in ended]
        return suspects

    def _one_for_discovery(self, suspects: list[Suspect]) -> list[Suspect]:
        """One discovery client fetches many pages, and the costliest stands for them all."""
        pages = [key for signal, key in suspects if signal == DISCOVERY]
        costliest = max(sorted(pages), key=self._harness.traffic.discovery_bytes, default="")
        return [each for each in suspects if each[0] != DISCOVERY or each[1] == costliest]

    def _climbing(self, look: Look) -> Iterator[Suspect]:
        phase = self._journal.phase
        for signal, counts in look.counts[-1].items():
            if signal not in self._work.ignored:
                self._journal.checked(Check(phase=phase, signal=signal.name, outcome="clean"))
                # The first retry comes after a back-off, which may outlast a third of the look.
                late = signal == RETRIES and not self._work.slow
                yield from ((signal, k) for k in counts if self._climbs(look, signal, k, late=late))

    def _climbs(self, look: Look, signal: Signal, key: str, *, late: bool = False) -> bool:
        rounds = look.rounds / SPANS
        least = max(1, signal.floor * rounds)
        if signal.nature is Nature.UNEXPECTED_REQUESTS:
            # Requests must keep pace with the work, since a timer's requests are harmless.
            least = max(least, rounds * self._work.units / 4)
        return climbs(look.series(signal, key), least, late=late)

    async def _weigh_without_fault(self, suspects: list[Suspect]) -> list[Suspect]:
        """Lifts a lasting fault if anything has grown under it. Returns the suspects that stay."""
        piled_up = [each for each in suspects if each[0].nature is Nature.LEVEL]
        if not (self._work.without_fault and (piled_up or self._memory.awaits_weighing)):
            return suspects
        first, last = self._looks.done[0], self._looks.done[-1]
        blames = {
            each: await self._harness.instruments.blame(*each, self._looks.replay)
            for each in piled_up
        }
        self._journal.step("lifting the fault, for the operator to catch up")
        async with self._work.without_fault() as caught_up:
            staying = await self._outlasting_grace(piled_up, first, last)
            await self._memory.weigh_again(caught_up=caught_up)
        if staying and not caught_up:
            self._journal.doubt(
                f"{staying[0][0].name} grew in the phase {self._journal.phase}, and the operator "
                "did not catch up after the fault, so that may be a backlog"
            )
            staying = []
        for signal, key in piled_up:
            if (signal, key) not in staying:
                self._report_backlog(signal, key, last, blames[signal, key], caught_up=caught_up)
        return [each for each in suspects if each not in piled_up or each in staying]

    def _report_backlog(
        self, signal: Signal, key: str, look: Look, blame: Blame, *, caught_up: bool
    ) -> None:
        end = "They went once the fault had lifted." if caught_up else "They may not have gone."
        blame = Blame(blame.culprit, [end, *blame.evidence], blame.incidental)
        growth = findings.Growth(signal, key, look.growth(signal, key), blame, True, "backlog")
        findings.report(self._harness, [growth])

    async def _outlasting_grace(
        self, suspects: list[Suspect], first: Look, last: Look
    ) -> list[Suspect]:
        """The suspects whose surplus remains after the grace period, or whose requests go on."""
        self._journal.step("waiting for a surplus to go")
        grace, step = self._work.grace or self._harness.preset.grace, 0.5
        pending = [each for each in suspects if each[0].nature is not Nature.UNEXPECTED_REQUESTS]
        unexpected_requests = [each for each in suspects if each not in pending]
        latest = {each: (0.0, last.series(*each)[-1]) for each in pending}
        waited = 0.0
        while pending and waited < grace:
            await self._harness.waiter.idle(step)
            waited += step
            reading = await self._harness.instruments.count()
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

    async def _confirm(self, look: Look, leaking: list[Suspect]) -> None:
        growing = []
        leaking = self._one_for_discovery(leaking)
        for signal, key in sorted(leaking, key=lambda each: -look.growth(*each).amount):
            blame = await self._harness.instruments.blame(signal, key, self._looks.replay)
            mild = signal in self._work.mild
            growing.append(findings.Growth(signal, key, look.growth(signal, key), blame, mild))
        findings.report(self._harness, growing)
