import pytest

from caulk.soak.report.progress import ReachedCondition, RunProgress, SampleProgress
from caulk.soak.status import status_of


def having(conditions, **more):
    """Each condition is written as `Type=Status/Reason`."""
    parts = (each.replace("=", "/").split("/") for each in conditions.split())
    listed = [dict(zip(("type", "status", "reason"), each, strict=False)) for each in parts]
    return status_of({"status": {"conditions": listed, **more}})


@pytest.mark.parametrize(
    ("conditions", "more", "state"),
    [
        ("AllReplicasReady=True NoWarnings=False ReconcileSuccess=True", {}, "ready"),
        ("AllReplicasReady=True ReconcileSuccess=Unknown/Initialising", {}, "unfinished"),
        ("AllReplicasReady=True ReconcileSuccess=False/UnsupportedOperation", {}, "failed"),
        ("HeadPodReady=True RayClusterSuspended=False", {"state": "ready"}, "ready"),
        ("HeadPodReady=True RayClusterProvisioned=False", {}, "unfinished"),
        ("ReplicaFailure=True", {"state": "ready"}, "failed"),
        ("Completed=True Ready=False", {}, "ready"),
        ("Failed=True", {}, "failed"),
        ("Synced=False", {}, "failed"),
        ("Ready=True Synced=False/ReconcileError", {}, "failed"),
        ("Synced=False/Pending", {}, "unfinished"),
        ("Initialized=True Deployed=True", {}, "ready"),
        ("Initialized=True ReleaseFailed=True", {}, "failed"),
        ("Running=True Failure=False Successful=True", {}, "ready"),
        ("Available=True Progressing=True Degraded=False", {}, "ready"),
        ("Ready=True BackupReady=False", {}, "ready"),
        ("Ready=False/InstallFailed", {}, "failed"),
        ("ErrorOccurred=False ResourcesUpToDate=True", {}, "ready"),
        ("ErrorOccurred=True", {}, "failed"),
        ("NoErrors=True", {}, "unknown"),
        ("NoErrors=False", {}, "failed"),
        ("NotReady=True", {}, "unfinished"),
        ("Issuing=True", {}, "unfinished"),
        ("", {"phase": "Cluster in healthy state"}, "ready"),
        ("", {"phase": "NotReady"}, "unfinished"),
        ("", {"phase": "Pending"}, "unfinished"),
        ("", {"phase": "ERROR"}, "failed"),
        ("", {"ready": False}, "unfinished"),
        ("", {"status": "Failed"}, "failed"),
        ("", {"phase": "Running", "status": "Error"}, "failed"),
        ("", {"status": "Ready"}, "ready"),
        ("", {"status": "Failed to reach the bank"}, "failed"),
        ("", {"status": "Waiting for changes, after 0 errors"}, "unknown"),
        ("", {"message": "Errors: 0, synced: 3"}, "unknown"),
        ("", {"error": "no bank"}, "failed"),
        ("", {"errors": [{"message": "no bank"}]}, "failed"),
        ("", {"phase": "Pending", "failureMessage": "no bank"}, "failed"),
        ("", {"error": "<nil>", "errors": [], "errorMessage": ""}, "unknown"),
        ("Ready=True", {"error": "a conflict at the first try"}, "ready"),
        ("", {"phase": "Blue", "state": {"a": 1}}, "unknown"),
    ],
)
def test_a_status_is_judged_by_its_words(conditions, more, state):
    status = having(conditions, **more)
    assert (status.state, bool(status.why)) == (state, state in ("failed", "unfinished"))


@pytest.mark.parametrize("status", [None, "up", {"conditions": {"a": 1}}, {"conditions": [1, {}]}])
def test_a_status_of_any_other_shape_tells_nothing(status):
    assert status_of({"status": status}).state == "unknown"


@pytest.mark.parametrize(
    ("record", "why"),
    [
        ('{"started":"","retries":1,"success":false,"message":"no bank"}', "open: no bank"),
        ('{"started":"","retries":2,"success":true,"message":"no bank"}', ""),
        ('{"started":"","retries":0,"success":false}', ""),
        ('{"success":false,"message":"not kopf"}', ""),
        ("{", ""),
    ],
)
def test_a_sample_is_unfinished_while_kopf_retries_a_handler(record, why):
    status = status_of({"metadata": {"annotations": {"kopf.zalando.org/open": record}}})
    assert status[:2] == (("unfinished", f"the handler {why}") if why else ("unknown", ""))


def test_a_copy_must_have_every_true_condition_of_the_first():
    first = having("Ready=True Issuing=False Published=True")
    assert having("Ready=True Published=True").reaches(first)
    assert not having("Ready=True Issuing=False").reaches(first)
    assert having("Ready=True").reaches(first.shared_with(having("Ready=True")))


def test_a_run_says_what_it_lacks_of_an_earlier_one():
    done = [ReachedCondition("Completed", "True")]
    full = RunProgress(
        samples=[SampleProgress(kind="A", name="a", state="ready", conditions=done, edits=["x"])],
        made={"Job": 2},
        pods_run=2,
        pods_completed=2,
    )
    short = RunProgress(samples=[SampleProgress(kind="A", name="a", state="unknown")], pods_run=1)
    assert short.lacks(full) == [
        "no Job was made",
        "no pod completed",
        "no A reached Completed=True",
        "no edit changed A x",
    ]
    assert full.lacks(short) == full.lacks(full) == []
