"""What the phase `writes` makes of a difference that its fault did not cause."""

import asyncio
from types import SimpleNamespace
from unittest import mock

import pytest

from caulk.soak.budget import Budget
from caulk.soak.journal import Journal
from caulk.soak.phases import writes
from caulk.soak.plan import DEFAULT, SoakPlan
from caulk.soak.write_faults import Trial
from caulk.soak.writes.baseline import Baseline, LifeDifference
from caulk.soak.writes.life import Life, LifeOutcome
from tests.soak.test_writes import config, life, pods

TRIALS = [Trial("reject", "create", "create pods", number) for number in (1, 2, 3, 4)]


async def judged(monkeypatch, with_fault, without):
    """Tries each of `TRIALS`. The arguments say which lives end without their Pod."""
    baseline, without = Baseline(), iter(without)
    for _ in range(2):
        baseline.learn("create", life("s1-", config(), *pods("a")).while_alive())

    def ending(lacks):
        snapshot = life("s2-", config(), *([] if lacks else pods("a"))).while_alive()
        erratic = {*baseline.erratic("create", snapshot)}
        return LifeOutcome(differences=baseline.differences("create", snapshot), erratic=erratic)

    def scripted(_harness, _baseline, trial=None):
        return SimpleNamespace(
            compare=lambda _: asyncio.sleep(0, ending(trial.number in with_fault)),
            control=lambda _: asyncio.sleep(0, {*ending(next(without, False)).differences}),
        )

    monkeypatch.setattr(writes, "Life", scripted)
    plan, journal = SoakPlan(command=["true"], manifests=[], samples=[]), Journal("run", "quick")
    with journal.during("writes"):
        harness = SimpleNamespace(plan=plan, preset=plan.preset, journal=journal)
        harness.budget = Budget(plan, journal)
        phase = writes._Phase(harness)
        phase._baseline = baseline
        for trial in TRIALS:
            await phase._try(trial)
        phase._sum_up([each.point for each in TRIALS], TRIALS)
    report = journal.report()
    fates = {each.what: "unmeasured" for each in report.unmeasured}
    fates |= {each.signal: each.outcome for each in report.checks}
    return [fates.get(str(each)) for each in TRIALS]


@pytest.mark.parametrize(
    ("with_fault", "without", "fates"),
    [
        pytest.param({2}, [], "clean leak clean clean", id="never"),
        pytest.param({1, 3}, [1], "unmeasured clean leak clean", id="once"),
        pytest.param({1, 2, 4}, [1, 0, 0, 1], "unmeasured unmeasured clean unmeasured", id="twice"),
    ],
)
async def test_a_fault_is_not_clean_because_chance_had_the_same_result(
    monkeypatch, with_fault, without, fates
):
    assert await judged(monkeypatch, with_fault, without) == fates.split()


async def test_a_finalizer_that_holds_as_long_as_it_did_without_a_fault_is_not_stuck():
    """Crossplane holds a new resource for 30 s, and by then its back-off is longer still."""
    stuck = [LifeDifference("stuck-finalizer", "example.com/cleanup on Widget")]

    async def poke(_):
        if living._outcome.waited >= 30:
            stuck.clear()

    harness = mock.MagicMock(preset=DEFAULT, waiter=mock.AsyncMock())
    harness.waiter.until.side_effect = lambda condition, _: condition()
    harness.workload.end_back_off = poke
    living = Life(harness, Baseline(seconds={"delete": 30}))
    living._outcome.stage, living._injector.struck = "delete", True
    living._differences, living._is_behind = stuck.copy, bool
    assert await living._converge(lambda _: DEFAULT.grace) == []


@pytest.mark.parametrize("kind", ["diverged", "missing", "orphans", "stuck-finalizer"])
async def test_what_a_retry_mends_after_a_long_back_off_is_no_finding(monkeypatch, kind):
    """No annotation ends kopf's back-off, which lasts a minute."""
    difference = LifeDifference(kind, "ConfigMap")

    async def compare(patience):
        return LifeOutcome(differences=[difference] if patience(difference) < 60 else [])

    scripted = SimpleNamespace(compare=compare, control=lambda _: asyncio.sleep(0, set()))
    monkeypatch.setattr(writes, "Life", lambda *_: scripted)
    plan, journal = SoakPlan(command=["true"], manifests=[], samples=[]), Journal("run", "quick")
    with journal.during("writes"):
        harness = SimpleNamespace(plan=plan, preset=plan.preset, journal=journal)
        harness.budget = Budget(plan, journal)
        await writes._Phase(harness)._try(TRIALS[0])
    assert [each.outcome for each in journal.report().checks] == ["clean"]
