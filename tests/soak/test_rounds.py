"""Phases on the specimen of the lessons about rounds. They share one control plane."""

import shutil
from contextlib import asynccontextmanager

import pytest

from benchmarks.specimens.lessons.rounds import SPECIMEN
from benchmarks.specimens.planted import HERE
from caulk.formats.manifests import read_manifests
from caulk.sandbox.control_plane import ControlPlane
from caulk.soak import restarting
from caulk.soak.harness import assembled
from caulk.soak.journal import Journal
from caulk.soak.phase_order import phase_function
from caulk.soak.phases import edit_trial, startup
from caulk.soak.plan import SoakPlan
from caulk.soak.scenario import Scenario, ScenarioEdit, Seconds
from caulk.testing import eventually


@pytest.fixture(scope="module")
def plane():
    with ControlPlane(crds=[each.object for each in read_manifests(HERE / "crd.yaml")]) as plane:
        yield plane


@asynccontextmanager
async def running(plane, *habits, quick=True, **scenario):
    plan = SoakPlan(
        command=[*SPECIMEN, *habits],
        manifests=[],
        samples=read_manifests(HERE / "sample.yaml"),
        scenario=Scenario(grace=0.5, objects=1, **scenario),
        quick=quick,
    )
    for name in ("probes", "home"):
        shutil.rmtree(plane.directory / name, ignore_errors=True)
    async with assembled(plan, plane, Journal("widgets", "quick")) as harness:
        assert await startup.start(harness)
        try:
            yield harness
        finally:
            await harness.clear()


async def soaked(plane, phase, *habits, sizes=(2,), **options):
    edits = [ScenarioEdit({"spec": {"size": size}}) for size in sizes]
    async with running(plane, *habits, edits=edits, **options) as harness:
        await edit_trial.guess(harness, await harness.ensure_standing())
        with harness.journal.during(phase):
            await phase_function(phase)(harness)
        return harness.journal.report()


def findings(report):
    return {(each.kind, each.severity) for each in report.findings}


async def reconciled(harness, batch):
    page = await harness.instruments._metrics.scrape()
    return any(
        batch[0].obj["metadata"]["name"] in each for each in page.samples.get("widget_done", ())
    )


async def test_a_worker_that_waits_is_not_quiet_if_the_metrics_show_it(plane):
    async with running(plane, "queue-metrics", "series") as harness:
        assert await reconciled(harness, await harness.ensure_standing())


@pytest.mark.parametrize("habit", ["throttled", "backs-off"])
async def test_a_pause_in_the_work_is_learnt_where_there_are_no_metrics(plane, habit):
    async with running(plane, habit, "series") as harness:
        with harness.waiter.learning_pauses():
            await harness.ensure_standing()
        harness.standing += (batch := await harness.workload.create())
        assert await reconciled(harness, batch)


@pytest.mark.parametrize("habit", ["throttled", "backs-off"])
async def test_a_pause_is_learnt_even_if_it_is_over_before_the_wait_begins(plane, habit):
    async with running(plane, habit, "series") as harness:
        workload = harness.workload
        with harness.waiter.learning_pauses():
            async with harness.waiter.expecting_reaction("create"):
                harness.standing += await workload.make(workload.copy())
                await eventually(lambda: reconciled(harness, harness.standing))
        harness.standing += (batch := await workload.create())
        assert await reconciled(harness, batch)


async def test_a_lock_in_a_config_map_is_no_work_and_is_released_for_a_restart(plane):
    async with running(plane, "old-lock", "records") as harness:
        traffic = harness.traffic
        assert await harness.waiter.until(lambda: traffic.seen["apply configmaps"] > 2, 10)
        assert traffic.writes == 0
        restarting.kill(harness)
        await restarting.start_again(harness)
        await harness.ensure_standing()
        assert await harness.waiter.until(lambda: traffic.writes, 10)


@pytest.mark.parametrize("phase", ["flap", "churn"])
async def test_a_leak_that_only_one_of_the_edits_causes_is_found(plane, phase):
    report = await soaked(plane, phase, "keeps-threes", sizes=(2, 3))
    assert findings(report) == {("tasks", "leak")}


async def test_a_phase_without_reconciles_is_unmeasured(plane):
    report = await soaked(plane, "repeat", "creations-only")
    assert ("repeat", "the operator did the work of only 0 of 3 rounds") in [
        (each.what, each.why) for each in report.unmeasured
    ]
    assert not [each for each in report.checks if each.phase == "repeat"]


async def test_only_a_needless_write_and_the_costliest_page_of_discovery_are_findings(plane):
    report = await soaked(plane, "repeat", "records", "rewrites", "openapi")
    assert [(each.kind, each.severity, each.culprit) for each in report.findings] == [
        ("discovery", "leak", "GET /openapi/v2"),
        (
            "needless-writes",
            "warning",
            "patch widgets.specimen.example.com/status, changing nothing",
        ),
    ]
    assert "such as GET /version" in report.findings[0].evidence[1]


async def test_the_discovery_that_helm_always_does_is_only_a_warning(plane):
    assert findings(await soaked(plane, "repeat", "helm")) == {("discovery", "warning")}


@pytest.mark.parametrize(
    ("habit", "expected"),
    [("backlog", ("backlog", "warning")), ("keeps-failures", ("tasks", "leak"))],
)
@pytest.mark.long
async def test_growth_under_a_fault_is_a_leak_only_if_it_stays_after_it(plane, habit, expected):
    assert findings(await soaked(plane, "failing", habit)) == {expected}


async def test_memory_that_drains_after_a_fault_is_a_backlog(plane):
    # Within the usual budget, a busy machine may get too few rounds for memory to be judged.
    report = await soaked(plane, "failing", "backlog", quick=False, budget=Seconds(3600))
    assert (report.verdict, findings(report)) == ("clean", {("backlog", "warning")})
    assert "heap" in {each.signal for each in report.findings}
