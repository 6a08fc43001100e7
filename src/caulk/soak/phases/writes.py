"""Injects a fault at each write of a sample's life, and compares the objects that it ends with."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

from caulk.soak import namespaces, samples
from caulk.soak.harness import Harness
from caulk.soak.phase_order import PHASES
from caulk.soak.report.model import Check, SoakFinding
from caulk.soak.report.wording import plural
from caulk.soak.write_faults import AT_A_WRITE, FAULTS, LifeTraits, Trial, WritePoint, in_order
from caulk.soak.writes import findings
from caulk.soak.writes.baseline import Baseline, LifeDifference
from caulk.soak.writes.life import SOON, Life, LifeOutcome, Patience

_FEWEST_TRIALS = len(AT_A_WRITE)
"""So many are run whatever the budget, so that a slow operator meets each fault at some write."""
_LIVES = 3
"""A difference is reported only if this many lives with the fault all have it."""
_LIVES_AFTER_CHANCE = 6
"""So many must have it, in turn with lives without the fault, if one of those has had it before."""
_MOST_LISTED = 5
_ALSO_IN = dict.fromkeys(("reject", "lose-reply", "delay-watches"), "faults") | {
    "kill": "restart",
    "delete-namespace": "namespace",
}
"""The other phase that injects each fault."""


async def writes(harness: Harness) -> None:
    await harness.clear()
    await _Phase(harness).run()


class _Phase:
    def __init__(self, harness: Harness) -> None:
        self._harness, self._journal = harness, harness.journal
        self._settings, self._replay = harness.plan.scenario.writes, harness.plan.scenario.replay
        self._deadline = time.monotonic() + harness.budget.left
        self._soon = min(SOON, harness.preset.grace)
        self._baseline = Baseline()
        self._reported: dict[LifeDifference, SoakFinding] = {}
        self._repeats: Counter[LifeDifference] = Counter()
        self._tried: list[Trial] = []
        self._void: dict[Trial, str] = {}

    async def run(self) -> None:
        self._journal.step("recording two lives without faults")
        first, second = [await Life(self._harness, self._baseline).learn() for _ in range(2)]
        # A loop of writes has no end to count up to, so only its first write is a point.
        loops = self._harness.traffic.background
        needless = first.needless & second.needless
        points = [
            each
            for each in first.writes
            if each in second.writes and (each.number == 1 or each.request not in loops)
            if each not in needless
        ]
        if not points:
            self._journal.unmeasured("writes", "the operator writes nothing for a sample")
            return
        trials = [self._replay] if self._replay else self._in_order(points, first)
        for number, trial in enumerate(trials, 1):
            if number > _FEWEST_TRIALS and time.monotonic() > self._deadline:
                break
            self._journal.step(f"fault {number} of {len(trials)}: {trial}")
            await self._try(trial)
        self._sum_up(points, trials)

    def _in_order(self, points: Sequence[WritePoint], life: LifeOutcome) -> list[Trial]:
        harness, workload = self._harness, self._harness.workload

        def generates(write: WritePoint) -> bool:
            made = harness.objects.resource(life.writes[write].group, life.writes[write].resource)
            return bool(made and self._baseline.has_generated_names(made.kind.kind))

        creating = [each for each in points if life.writes[each].status == 201]
        kinds = {name.kind for name in self._baseline.stages["create"].fields}
        kinds.update(each["kind"] for each in namespaces.applied_at_home(harness))
        traits = LifeTraits(
            creating=creating,
            generating=[each for each in creating if generates(each)],
            has_finalizer=any(workload.finalizers.get(each) for each in workload.leading),
            has_secrets="Secret" in kinds,
        )
        faults = set(self._settings.faults or self._unskipped_faults())
        if not any(each.stage == "create" for each in creating):
            faults.discard("delay-watches")
        if not self._can_delete_namespace():
            faults.discard("delete-namespace")
        return in_order(points, traits, faults, self._settings.seed)

    def _unskipped_faults(self) -> Sequence[str]:
        """Whoever skips `restart` does not want the operator killed here either, and so on."""
        skipped = self._harness.plan.scenario.skip
        if {*skipped, "writes"}.issuperset(PHASES):
            return FAULTS
        return [each for each in FAULTS if _ALSO_IN.get(each) not in skipped]

    def _can_delete_namespace(self) -> bool:
        """It also adds nothing if the phase `namespace` was stuck with the Secrets still there."""
        harness, workload = self._harness, self._harness.workload
        kinds = (samples.kind_of(workload.samples[each]) for each in workload.leading)
        resources = (harness.objects.resource(kind.group, kind.kind) for kind in kinds)
        stuck = any(
            (each.kind, each.phase) == ("stuck-finalizer", "namespace")
            for each in self._journal.draft.findings
        )
        namespaced = any(each and each.namespaced for each in resources)
        return namespaced and not workload.own_names and not stuck

    async def _try(self, trial: Trial) -> None:
        grace = self._harness.preset.grace

        def at_first(each: LifeDifference) -> float:
            hurried = each in self._reported or each.kind == "duplicates"
            return self._soon if hurried else grace

        began, outcome = time.monotonic(), await self._live(trial, at_first)
        if outcome.void:
            self._void[trial] = outcome.void
            if not outcome.writes:
                await self._harness.liveness.verify()
            return
        self._tried.append(trial)
        for known in self._reported.keys() & outcome.differences:
            self._repeats[known] += 1
            if self._repeats[known] <= _MOST_LISTED:
                self._reported[known].evidence.append(f"Also seen once, after {trial}.")
        if not outcome.differences:
            self._passed(trial, outcome)
        elif {*outcome.differences} - self._reported.keys() and await self._confirm(trial, outcome):
            self._deadline += time.monotonic() - began  # One leak must not hide the next.

    async def _confirm(self, trial: Trial, outcome: LifeOutcome) -> bool:
        """Reports what replays have and lives without the fault lack. Says if it is a leak."""
        harness, grace = self._harness, self._harness.preset.grace
        suspects, by_chance = (
            {*outcome.differences} - self._reported.keys(),
            self._baseline.by_chance,
        )
        lives = _LIVES_AFTER_CHANCE if any(by_chance[each] for each in suspects) else _LIVES
        self._journal.step(f"replaying {trial}")

        def at_last(each: LifeDifference) -> float:
            # Duplicates are there because the operator has retried. It may yet mend the others.
            brief = each.kind == "duplicates" or (each.kind == "orphans" and outcome.unguarded)
            return grace if brief or each not in suspects else self._settings.patience

        replay = outcome
        for life in range(2, lives + 1):
            if life == 2 or lives > _LIVES:
                by_chance.update(unprovoked := await Life(harness, self._baseline).control(outcome))
                if suspects <= unprovoked:
                    self._undecided(trial, suspects)
                    return False
                suspects -= unprovoked
            replay = await self._live(trial, at_last if life == lives else lambda _: self._soon)
            if not (again := suspects & {*replay.differences}):
                self._journal.note(
                    f"After {trial}, one life differed ({_listed(suspects)}). That is no finding, "
                    "since the operator mended it later, or it does not depend on the fault alone."
                )
                if life == lives and not replay.differences and not replay.void:
                    self._passed(trial, replay)
                return False
            suspects = again
        confirmed = [each for each in replay.differences if each in suspects]
        for each in confirmed:
            found = findings.finding(harness, trial, each, replay, lives, by_chance[each])
            self._reported[each] = found
            self._journal.found(found)
        return not all(findings.is_mild(each, replay) for each in confirmed)

    async def _live(self, trial: Trial, patience: Patience) -> LifeOutcome:
        with self._journal.fault(str(trial)):
            return await Life(self._harness, self._baseline, trial).compare(patience)

    def _passed(self, trial: Trial, outcome: LifeOutcome) -> None:
        if outcome.erratic:
            self._undecided(trial, outcome.erratic)
        else:
            phase = self._journal.phase
            self._journal.checked(Check(phase=phase, signal=str(trial), outcome="clean"))

    def _undecided(self, trial: Trial, differences: Iterable[LifeDifference]) -> None:
        self._tried.remove(trial)
        self._void[trial] = f"a life without a fault had the same result ({_listed(differences)})"

    def _sum_up(self, points: Sequence[WritePoint], trials: Sequence[Trial]) -> None:
        journal = self._journal
        if self._replay and self._void:
            known = "; ".join(dict.fromkeys(f"{each.stage}: {each.request}" for each in points))
            journal.doubt(f"the scenario's replay showed nothing, since {self._void[self._replay]}")
            journal.note(f"The writes of a sample's life are, by stage: {known}.")
            return
        for trial, why in self._void.items():
            journal.unmeasured(str(trial), why)
        if not self._tried:
            journal.unmeasured("writes", "none of its faults could be injected and judged")
            return
        tried, listed = (Counter(each.fault for each in some) for some in (self._tried, trials))
        shares = ", ".join(
            f"{each} {tried[each]} of {listed[each]}" for each in FAULTS if listed[each]
        )
        journal.note(
            f"A sample's life has {plural(len(points), 'write')}, without those that change "
            f"nothing. The phase writes covered {len(self._tried)} of {len(trials)} faults "
            f"({100 * len(self._tried) // len(trials)}%): {shares}."
        )


def _listed(differences: Iterable[LifeDifference]) -> str:
    return ", ".join(sorted(map(str, differences)))
