"""How the time of a run is shared, and how memory is judged on the rounds that it allows."""

import asyncio
import random
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from caulk.soak import looks
from caulk.soak.budget import Budget
from caulk.soak.journal import Journal
from caulk.soak.phase_order import PHASES
from caulk.soak.plan import DEFAULT, QUICK, SoakPlan
from caulk.soak.report.model import SoakFinding
from caulk.soak.rounds import Work, measure
from caulk.soak.scenario import Scenario, WritesSettings
from caulk.soak.signals.source import Blame, Nature, Signal
from caulk.soak.signals.traffic import WRITES_TO_DELETED
from caulk.soak.waiter import Waiter

FLOOR = 1000
HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=FLOOR)


class Simulation:
    """A run with a clock of its own, whose operator has only a heap."""

    def __init__(self, monkeypatch, heap, *, pace, skip=()):
        self.rounds, self.now, self.under_fault = 0, 0.0, 0
        self._heap, self._pace = heap, pace
        monkeypatch.setattr(Journal, "now", property(lambda _: self.now))
        monkeypatch.setattr(looks, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.plan = SoakPlan(
            command=["true"], manifests=[], samples=[], scenario=Scenario(skip=list(skip))
        )
        self.journal, self.preset = Journal("simulated", "default"), self.plan.preset
        self.budget, self.instruments = Budget(self.plan, self.journal), self
        self.traffic = SimpleNamespace(reactions=0, object_requests=0, discovery_bytes=len)
        self.waiter, self.confirmed, self.standing = Waiter(None, self.traffic), {}, []
        self.waiter.was_throttled = self.mark = self.reconciles = lambda: asyncio.sleep(0)
        self.count = lambda: asyncio.sleep(0, {})
        self.finished = lambda: asyncio.sleep(0, self.rounds)
        self.blame = lambda *_: asyncio.sleep(0, Blame("render"))

    async def read_memory(self):
        return {HEAP: {"": self._heap(self)}}

    async def round(self):
        self.rounds, self.now = self.rounds + 1, self.now + self._pace
        self.under_fault += 1

    async def run(self, phase="churn", **more):
        with self.journal.during(phase):
            await measure(self, Work(round=self.round, per="object", units=1, **more))
        return self.journal.report()


def noisy(amount, sigma, seed=1):
    noise = random.Random(seed)
    return lambda run: amount(run) + noise.gauss(0, sigma)


def test_the_shares_of_the_phases_add_up_to_the_budget_and_skipped_ones_get_none(monkeypatch):
    run = Simulation(monkeypatch, None, pace=0, skip=["crds", "flap"])
    for phase in (each for each in PHASES if each not in run.plan.scenario.skip):
        with run.journal.during(phase):
            assert run.budget.left > 0
            run.now += run.budget.left
    assert run.now == pytest.approx(run.preset.budget)


@pytest.mark.parametrize(
    ("quick", "asked", "now", "left"),
    [(True, None, 20, 15), (True, None, 46, 4), (True, 30, 46, 30), (False, None, 300, 45)],
)
def test_further_faults_keep_no_quick_run_past_its_minute(monkeypatch, quick, asked, now, left):
    monkeypatch.setattr(Journal, "now", now)
    scenario, journal = Scenario(writes=WritesSettings(budget=asked)), Journal("run", "")
    plan = SoakPlan(command=["true"], manifests=[], samples=[], scenario=scenario, quick=quick)
    with journal.during("writes"):
        assert Budget(plan, journal).left == left


@pytest.mark.parametrize(
    ("writes", "pods", "copies"),
    [(0, 0, (4, 3)), (8, 0, (4, 3)), (20, 0, (2, 1)), (5, 1, (3, 1)), (9, 60, (1, 1))],
)
def test_a_round_has_fewer_copies_the_more_work_each_makes(writes, pods, copies):
    assert (DEFAULT.copies(writes, pods), QUICK.copies(writes, pods)) == copies


async def test_a_quick_operator_gets_all_its_rounds(monkeypatch):
    run = Simulation(monkeypatch, noisy(lambda _: 0, 500), pace=0.1)
    report = await run.run()
    assert (report.verdict, run.rounds, report.notes) == ("clean", 4 + 24, [])


@pytest.mark.parametrize("seed", range(10))
async def test_a_slow_noisy_one_is_clean_on_fewer_rounds_with_a_higher_limit(monkeypatch, seed):
    run = Simulation(monkeypatch, noisy(lambda _: 0, 20 * FLOOR, seed), pace=10)
    report = await run.run()
    assert (report.verdict, run.rounds) == ("clean", 2 + 9)
    assert report.checks[0].limit.amount > FLOOR
    assert report.notes == ["The time budget allowed 9 of 24 rounds in churn."]


async def test_memory_is_unmeasured_where_too_few_rounds_fit(monkeypatch):
    report = await Simulation(monkeypatch, lambda _: 0, pace=30).run("repeat")
    assert [each.what for each in report.unmeasured] == ["memory in repeat"]
    assert not report.checks


@pytest.mark.parametrize("pace", [0.1, 1, 2, 3, 5, 8, 12, 20, 60])
async def test_the_pace_changes_no_verdict_on_a_leak_or_a_cache_that_fills(monkeypatch, pace):
    leak = Simulation(monkeypatch, noisy(lambda run: 4 * FLOOR * run.rounds, 500), pace=pace)
    assert (await leak.run()).verdict == "leak"

    filling = noisy(lambda run: 4 * FLOOR * min(run.rounds, 35), 500)
    assert (await Simulation(monkeypatch, filling, pace=pace).run()).verdict == "clean"


@pytest.mark.parametrize(("steps", "verdict"), [(2, "clean"), (9, "inconclusive")])
async def test_a_step_in_a_full_look_earns_another_whatever_the_budget(monkeypatch, steps, verdict):
    def heap(run):
        return 100 * FLOOR * min(steps, (run.rounds + 20) // 36)

    run = Simulation(monkeypatch, noisy(heap, 100), pace=1.4)
    assert (await run.run()).verdict == verdict
    assert run.rounds == 4 + 24 + 48 + 48


async def test_growth_gets_only_limited_overtime_once_the_verdict_is_leak(monkeypatch):
    run = Simulation(monkeypatch, noisy(lambda run: 4 * FLOOR * run.rounds, 500), pace=12)
    run.journal.found(SoakFinding(kind="tasks", phase="rest", signal="tasks", culprit="monitor"))
    report = await run.run()
    assert run.now <= run.preset.budget
    assert "rounds cannot tell that from a cache that fills" in report.reason


@pytest.mark.parametrize(
    ("heap", "caught_up", "verdict", "kinds"),
    [
        pytest.param(lambda run: 9000 * run.under_fault, True, "clean", ["backlog"], id="drains"),
        pytest.param(
            lambda run: 9000 * min(run.rounds, 28), True, "clean", [], id="its pages are used again"
        ),
        pytest.param(lambda run: 9000 * run.rounds, True, "leak", ["heap"], id="stays"),
        pytest.param(
            lambda run: 9000 * run.under_fault + 2000 * run.rounds,
            *(True, "leak", ["heap"]),
            id="a leak beneath a backlog",
        ),
        pytest.param(lambda run: 9000 * run.rounds, False, "inconclusive", [], id="never resumes"),
    ],
)
async def test_growth_under_a_fault_is_weighed_again(monkeypatch, heap, caught_up, verdict, kinds):
    run = Simulation(monkeypatch, noisy(heap, 300), pace=0.1)

    @asynccontextmanager
    async def without_fault():
        run.under_fault = 0
        yield caught_up

    report = await run.run("failing", without_fault=without_fault)
    assert (report.verdict, [each.kind for each in report.findings]) == (verdict, kinds)


@pytest.mark.parametrize(("endless", "verdict", "rounds"), [(0, "clean", 28), (1, "leak", 52)])
async def test_writes_to_deleted_objects_get_a_second_look_only_if_they_go_on(
    monkeypatch, endless, verdict, rounds
):
    run, waits = Simulation(monkeypatch, lambda _: 0, pace=0.1), []
    run.waiter.idle = lambda seconds: asyncio.sleep(0, waits.append(seconds))
    run.count = lambda: asyncio.sleep(
        0, {WRITES_TO_DELETED: {"patch widgets": run.rounds + endless * len(waits)}}
    )
    assert ((await run.run()).verdict, run.rounds) == (verdict, rounds)


async def test_a_phase_that_is_cut_short_keeps_no_clean_check(monkeypatch):
    def heap(run):
        if run.rounds > 30:
            raise TimeoutError
        return 9000 * run.rounds

    run = Simulation(monkeypatch, heap, pace=0.1)
    run.count = lambda: asyncio.sleep(0, {Signal("tasks", "tasks", "tasks"): {"main": 1}})
    with pytest.raises(TimeoutError):
        await run.run()
    assert [each.outcome for each in run.journal.draft.checks] == ["clean"]
    report = run.journal.report()
    assert ([each.what for each in report.unmeasured], report.checks) == (["churn"], [])
