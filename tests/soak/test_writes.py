from types import SimpleNamespace

import pytest

from caulk.kube.kinds import Kind
from caulk.sandbox.census import CensusEntry
from caulk.soak.phase_order import PHASES
from caulk.soak.scenario import read_scenario
from caulk.soak.write_faults import AT_A_WRITE, FAULTS, LifeTraits, Trial, WritePoint, in_order
from caulk.soak.writes.baseline import Baseline
from caulk.soak.writes.snapshots import LifeObjects

WRITES = [
    WritePoint("create", "patch widgets.example.com", 1),
    WritePoint("create", "create secrets", 1),
    WritePoint("create", "create pods", 1),
    WritePoint("create", "patch widgets.example.com/status", 1),
    WritePoint("create", "patch widgets.example.com/status", 2),
    WritePoint("edit", "update secrets", 1),
    WritePoint("delete", "delete pods", 1),
    WritePoint("delete", "patch widgets.example.com", 1),
]
TRAITS = LifeTraits(WRITES[1:3], WRITES[2:3], has_finalizer=True, has_secrets=True)


def test_every_write_gets_every_fault_and_a_generated_name_comes_first():
    trials = in_order(WRITES, TRAITS, FAULTS, seed=0)
    # The sample cannot be replaced after the write that lets it go.
    assert len(set(trials)) == len(trials) == 4 * len(WRITES) - 1 + 2
    assert trials[:2] == [Trial("lose-reply", *WRITES[2]), Trial("reject", *WRITES[3])]
    assert {each.fault for each in trials[:8]} == set(FAULTS)
    assert trials.index(Trial("reject", *WRITES[6])) < trials.index(Trial("reject", *WRITES[7]))
    assert trials == in_order(WRITES, TRAITS, FAULTS, 0) != in_order(WRITES, TRAITS, FAULTS, 1)
    assert {each.fault for each in in_order(WRITES, TRAITS, ["kill"], 0)} == {"kill"}


@pytest.mark.parametrize("seed", range(3))
def test_the_first_few_trials_of_a_long_life_have_every_fault(seed):
    creates = [WritePoint("create", f"create kind{n}s", 1) for n in range(20)]
    writes = [*creates, *WRITES[3:]]
    traits = LifeTraits(creates, creates[:10], has_finalizer=True, has_secrets=True)
    faults = [each.fault for each in in_order(writes, traits, FAULTS, seed)]
    assert (set(faults[:4]), set(faults[:6])) == (set(AT_A_WRITE), set(FAULTS))


def test_the_scenario_of_each_trial_replays_only_that(tmp_path):
    for trial in in_order(WRITES, TRAITS, FAULTS, seed=0):
        (tmp_path / "s.yaml").write_text(trial.scenario)
        scenario = read_scenario(tmp_path / "s.yaml")
        assert (scenario.replay, set(PHASES) - set(scenario.skip)) == (trial, {"writes"})


def obj(kind, name, metadata=(), **content):
    own = {"name": name, "uid": f"uid-{kind}-{name}", "resourceVersion": "1"}
    own |= {"creationTimestamp": "2999-01-01T00:00:00Z", **dict(metadata)}
    return {"apiVersion": "v1", "kind": kind, "metadata": own, **content}


def life(prefix, *children):
    """The objects of a life whose sample is `web`. A child's name may begin with `{}`."""
    tracker = SimpleNamespace(live={}, ours=set(), creating_request=lambda _: "POST")
    objects = LifeObjects(tracker)
    objects.add(obj("Widget", f"{prefix}web"), "web")
    for each in children:
        name = each["metadata"]["name"].format(prefix)
        made = each | {"metadata": each["metadata"] | {"name": name, "uid": f"uid-{name}"}}
        entry = CensusEntry.of(Kind("v1", made["kind"]), made)
        tracker.live[entry.uid] = entry, made
    return objects


def config(**data):
    return obj("ConfigMap", "{}web", data={"size": "1", "token": "x"} | data)


def pods(*suffixes):
    return [obj("Pod", f"{{}}web-{each}") for each in suffixes]


@pytest.fixture
def baseline():
    baseline = Baseline()
    for prefix, token, suffixes in (("s1-", "a", "k"), ("s2-", "b", "lm")):
        alive = life(prefix, config(token=token), *pods(*suffixes)).while_alive()
        baseline.learn("create", alive)
        baseline.learn("edit", alive)
        baseline.learn("delete", life(prefix).after_deletion())
    return baseline


@pytest.mark.parametrize(
    ("children", "expected"),
    [
        ([config(), *pods("x")], []),
        ([config(), *pods("x", "y")], []),
        ([config(), *pods("x", "y", "z")], [("duplicates", "Pod")]),
        ([config()], [("missing", "Pod")]),
        ([config(size="2"), *pods("x")], [("diverged", "ConfigMap data.size")]),
        ([config(), *pods("x"), obj("ConfigMap", "lock-of-a-new-process")], []),
        ([config(), *pods("x"), obj("Secret", "{}web.v2", {"labels": {"owner": "helm"}})], []),
        ([config(), *pods("x", "y"), obj("Pod", "{}web-z", {"deletionTimestamp": "now"})], []),
    ],
)
def test_only_what_two_lives_without_faults_share_is_compared(baseline, children, expected):
    found = baseline.differences("create", life("s3-", *children).while_alive())
    assert [(each.kind, each.subject) for each in found] == expected
    assert baseline.has_generated_names("Pod") and not baseline.has_generated_names("ConfigMap")


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({}, [("orphans", "Pod")]),
        ({"deletionTimestamp": "now", "finalizers": ["a/b"]}, [("stuck-finalizer", "a/b on Pod")]),
        ({"deletionTimestamp": "now"}, []),
        ({"ownerReferences": [{"uid": "uid-Widget-s3-web"}]}, []),
        ({"namespace": "deleted"}, []),
        ({"creationTimestamp": "2000-01-01T00:00:00Z"}, []),
    ],
)
def test_what_kubernetes_will_remove_is_no_leftover(baseline, metadata, expected):
    left = life("s3-", obj("Pod", "{}web-x", metadata)).after_deletion("deleted")
    assert [(each.kind, each.subject) for each in baseline.differences("delete", left)] == expected


def test_a_replacement_that_changes_the_spec_may_add_a_child_as_an_edit_does():
    baseline = Baseline()
    baseline.learn("create", life("s1-", *pods(1)).while_alive())
    baseline.learn("edit", life("s1-", *pods(1, 2)).while_alive())
    baseline.learn("delete", life("s1-").after_deletion())
    lenient = baseline.after_another_edit(taken_back=True)

    def kinds(judge, count):
        snapshot = life("s2-", *pods(*range(count))).while_alive()
        return "".join(each.kind for each in judge.differences("edit", snapshot))

    assert [kinds(baseline, n) for n in (1, 2, 3)] == ["missing", "", "duplicates"]
    assert [kinds(lenient, n) for n in range(5)] == ["missing", "", "", "", "duplicates"]
