"""What a soak learns from its first copy of the samples, with the specimen of the lessons."""

import shutil
from contextlib import asynccontextmanager

import pytest

from benchmarks.specimens.lessons.progress import HERE, SHOPS
from caulk import Client, Kind
from caulk.formats.manifests import read_manifests
from caulk.sandbox import census
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.install.aggregation import CLUSTER_ROLE, until_aggregated
from caulk.soak.harness import assembled
from caulk.soak.journal import Journal
from caulk.soak.phases import crds, faults, startup, trial
from caulk.soak.plan import SoakPlan
from caulk.soak.scenario import Scenario

SECRET = Kind("v1", "Secret")
CONFIG_MAP = Kind("v1", "ConfigMap")


@pytest.fixture(scope="module")
def plane():
    definitions = [each.object for each in read_manifests(HERE / "crd.yaml")]
    with ControlPlane(crds=definitions, nodes=1) as plane:
        yield plane


@asynccontextmanager
async def tried(plane, *habits, grace=0.5):
    plan = SoakPlan(
        command=[*SHOPS, *habits],
        manifests=[],
        samples=read_manifests(HERE / "sample.yaml"),
        scenario=Scenario(grace=grace, objects=2),
        quick=True,
    )
    for name in ("probes", "home"):
        shutil.rmtree(plane.directory / name, ignore_errors=True)
    journal = Journal("shops", "quick")
    async with assembled(plan, plane, journal) as harness:
        with journal.during("samples"):
            assert await startup.start(harness) and await trial.try_samples(harness)
            yield harness
        await harness.clear()


@pytest.mark.long
async def test_later_copies_get_as_far_as_the_first_which_waited_for_its_pods(plane):
    async with tried(plane, "opens-late", grace=10) as harness:
        progress = harness.journal.draft.progress
        batch = await harness.workload.create(1)
        assert harness.workload.goal.status(batch[0]).state == "ready"
        await harness.workload.delete(batch)

    assert (progress.made, progress.pods_run, progress.pods_completed) == ({"Deployment": 1}, 1, 0)
    assert progress.samples[0].edits == ["spec.tills[0].replicas", "spec.tills[0].image"]
    assert (progress.samples[0].state, progress.own_names) == ("ready", False)


async def test_a_sample_that_never_finishes_is_inconclusive_with_the_operators_error(plane):
    async with tried(plane, "needs-a-bank") as harness:
        report = harness.journal.report()

    assert (report.verdict, report.progress.own_names) == ("inconclusive", False)
    assert report.reason == (
        "the Shop corner got no further than Ready=False (Waiting): it has no account. "
        "The operator's last error: error: the bank refused the connection"
    )


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("fails-late", "every reconcile of the samples failed"),
        ("gives-up", "permanently: no bank"),
        ("logs-late", "logged at every poke. The operator's last error: error: no bank"),
    ],
)
async def test_an_operator_that_writes_and_fails_without_a_condition_is_inconclusive(
    plane, habit, reason
):
    async with tried(plane, habit) as harness:
        report = harness.journal.report()

    assert (report.verdict, report.progress.own_names) == ("inconclusive", False)
    assert reason in report.reason


async def test_a_harmless_error_at_every_poke_leaves_an_operator_clean(plane):
    async with tried(plane, "grumbles") as harness:
        assert harness.journal.report().verdict == "clean"


async def test_a_sealed_sample_keeps_its_name_and_an_edit_without_a_way_back_is_dropped(plane):
    async with tried(plane, "sealed", "never-shrinks") as harness:
        assert harness.workload.copy() == []
        await harness.clear()
        (made,) = await harness.ensure_standing()
        assert made.obj["metadata"]["name"] == "corner"
        report = harness.journal.report()

    (sample,) = report.progress.samples
    assert (report.verdict, report.progress.own_names, sample.state) == ("clean", True, "ready")
    assert sample.edits == ["spec.tills[0].image"]
    assert sample.dropped_edits == [
        "spec.tills[0].replicas: taking it back leads to "
        "ReconcileSuccess=False (UnsupportedOperation)"
    ]


async def test_an_operator_that_serves_one_copy_at_a_time_gets_only_one(plane):
    async with tried(plane, "serves-one") as harness:
        (made,) = harness.standing
        assert (harness.workload.copies, harness.workload.goal.status(made).state) == (1, "ready")
        assert harness.journal.report().verdict == "clean"


async def test_later_copies_that_keep_falling_short_are_inconclusive(plane):
    async with tried(plane, "tires") as harness:
        harness.workload.goal.patience = 0.5
        for _ in range(2):
            assert harness.journal.report().verdict == "clean"
            harness.standing += await harness.workload.create(1)
        report = harness.journal.report()

    assert report.verdict == "inconclusive"
    assert report.reason.endswith("as far as the first: it stopped at Ready=False (Tired)")


async def test_an_edit_that_only_the_log_objects_to_is_dropped(plane):
    async with tried(plane, "logs-only") as harness:
        (sample,) = harness.journal.draft.progress.samples

    assert sample.dropped_edits == [
        "spec.tills[0].replicas: it leads to an error at every reconcile"
    ]
    assert (sample.state, sample.edits) == ("unknown", ["spec.tills[0].image"])


async def test_a_child_that_the_spec_names_is_renamed_and_only_warned_of_if_it_stays(plane):
    async with tried(plane, "keeps-secret") as harness:
        assert len(await harness.client.list(SECRET, labels="shop")) == 2
        await harness.clear()
        assert not await harness.client.list(SECRET, labels="shop")
        (finding,) = harness.journal.report().findings

    assert (finding.kind, finding.severity) == ("orphans", "warning")
    assert finding.culprit == "Secret named by Shop spec.secretName"
    # Without this check, a comparison could never call the warning fixed.
    assert (finding.phase, finding.signal) in {
        (each.phase, each.signal) for each in harness.journal.draft.checks
    }


async def test_children_are_not_left_to_be_counted_once_a_finalizer_is_stripped(plane):
    async with tried(plane, "stuck") as harness:
        assert len(await harness.client.list(CONFIG_MAP, labels="shop")) == 2
        await harness.clear()
        assert not await harness.client.list(CONFIG_MAP, labels="shop")
        assert [each.kind for each in harness.journal.report().findings] == ["stuck-finalizer"]


async def test_a_copy_that_is_slower_than_the_first_gets_the_grace_period(plane):
    async with tried(plane, "opens-late", grace=10) as harness:
        workload = harness.workload
        workload.goal.patience = 0
        batch = await workload.make(workload.copy())
        await workload.until_seen([made.obj for made in batch])
        assert await workload.goal.require(batch)
        await workload.delete(batch)


async def test_a_finalizer_that_outlasts_two_grace_periods_is_slow_and_not_stuck(plane):
    async with tried(plane, "lingers") as harness:
        await harness.clear()
        report = harness.journal.report()

    assert report.findings == []
    assert sum(note.startswith("A deletion took") for note in report.notes) == 1


async def test_a_childs_finalizer_is_removed_only_for_a_controller_that_is_not_run(plane):
    async with tried(plane, "delegates") as harness:
        first, second = harness.standing
        await harness.workload.delete([first])
        assert len(await harness.client.list(CONFIG_MAP, labels="shop")) == 2
        harness.workload.absent.names = ["auditor"]
        await harness.workload.delete([second])
        assert not await harness.client.list(CONFIG_MAP, labels="shop")
        (finding,) = harness.journal.report().findings

    assert (finding.kind, finding.severity) == ("stuck-finalizer", "warning")
    assert finding.culprit == "progress.example.com/audit on ConfigMap"
    assert finding.evidence[-1].endswith("are not run: auditor.")


@pytest.mark.long
async def test_an_operator_that_creates_nothing_also_fails_under_fresh_names(plane):
    async with tried(plane, "counts-failures") as harness:
        with harness.journal.during("faults"):
            await faults.faults(harness)
        (finding,) = harness.journal.report().findings

    assert (finding.kind, finding.culprit) == ("metric-series", "shop_failures_total{shop}")


async def test_an_installation_waits_until_roles_are_aggregated_through_every_level(plane):
    def role(name, **fields):
        return CLUSTER_ROLE(f"level-{name}", labels={"level": str(name)}, **fields)

    rule = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}
    async with Client(plane.kubeconfig) as client:
        for level in range(1, 9):
            selectors = [{"matchLabels": {"level": str(level - 1)}}]
            await client.create(role(level, aggregationRule={"clusterRoleSelectors": selectors}))
        await client.create(role(0, rules=[rule]))
        await until_aggregated(client)
        assert (await client.get(CLUSTER_ROLE, "level-8"))["rules"] == [rule]


async def test_only_an_operator_that_watches_every_kind_is_taken_to_poll_discovery(plane):
    async with Client(plane.kubeconfig) as client:
        served = await census.resources(client)
    every = {(each.kind.group, each.plural) for each in served if each.plural != "events"}
    usual = {each for each in every if each[0] in ("", "apps", "rbac.authorization.k8s.io")}
    own = {("pkg.example.com", f"kind{n}s") for n in range(100)}
    assert len(usual) >= 20
    assert crds.watches_every_kind(every, served)
    assert not crds.watches_every_kind(usual | own, served)
