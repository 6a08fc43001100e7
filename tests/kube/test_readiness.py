"""States that are hard to hold still. tests/runtime/verbs/test_readiness.py has real ones."""

from datetime import UTC, datetime

import pytest

import caulk
from caulk.kube.readiness import unready

Custom = caulk.Kind("example.com/v1", "Custom")
CRD = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
Deployment, StatefulSet, DaemonSet, ReplicaSet = (
    caulk.Kind("apps/v1", name) for name in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
)
Pod, Job = caulk.Kind("v1", "Pod"), caulk.Kind("batch/v1", "Job")


def having(*conditions, **status):
    listed = [dict(zip(("type", "status", "reason"), e.split(), strict=False)) for e in conditions]
    return {"observedGeneration": 2, "conditions": listed, **status}


TWO = dict.fromkeys(["replicas", "readyReplicas", "updatedReplicas", "availableReplicas"], 2)
DONE = "Available True", "Progressing True NewReplicaSetAvailable"
ROLLING = {**TWO, "updatedReplicas": 1, "currentRevision": "a", "updateRevision": "b"}
CRASHING = [{"name": "db", "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]


def partition(at):
    return {"updateStrategy": {"rollingUpdate": {"partition": at}}}


@pytest.mark.parametrize(
    ("kind", "spec", "status", "expected"),
    [
        (Deployment, {}, having(*DONE, **TWO), "ready"),
        (Deployment, {"replicas": 0}, {}, "yet to report"),
        (Deployment, {}, having(*DONE, **TWO, observedGeneration=1), "for generation 1"),
        (Deployment, {}, having(*DONE, **TWO | {"replicas": 3}), "has 3 replicas"),
        (Deployment, {}, having(*DONE, **ROLLING), "1 of 2 replicas updated"),
        (Deployment, {}, having("ReplicaFailure True Quota"), "0 of 2 replicas ready: Quota"),
        (Deployment, {}, having("Available True", **TWO), "ready"),
        (Deployment, {"progressDeadlineSeconds": 9}, having("Available True", **TWO), "rollout"),
        (Deployment, {}, having("Progressing False ProgressDeadlineExceeded"), "failed: Progress"),
        (StatefulSet, {}, having(**ROLLING), "1 of 2 replicas updated"),
        (StatefulSet, partition(0), having(**ROLLING), "1 of 2 replicas updated"),
        (StatefulSet, partition(1), having(**ROLLING), "ready"),
        (StatefulSet, {"updateStrategy": {"type": "OnDelete"}}, having(**ROLLING), "ready"),
        (StatefulSet, {"updateStrategy": {"type": "OnDelete"}}, having(), "0 of 2"),
        (ReplicaSet, {}, having(**TWO, fullyLabeledReplicas=2), "ready"),
        (ReplicaSet, {}, having("ReplicaFailure True Quota", **TWO), "Quota"),
        (DaemonSet, {}, having(desiredNumberScheduled=3, numberReady=1), "1 of 3 pods ready"),
        (Job, {}, having(active=1, startTime="2026-01-01T00:00:00Z"), "0 of 1 pods succeeded"),
        (Job, {}, having("Suspended True"), "suspended"),
        (Pod, {}, {"phase": "Succeeded"}, "ready"),
        (Pod, {}, {"phase": "Failed"}, "failed: it has failed"),
        (Pod, {}, {"phase": "Running", "containerStatuses": CRASHING}, "failed: container db"),
        (Pod, {}, having("PodScheduled False Unschedulable"), "failed: Unschedulable"),
        (CRD, {}, having("Established False Installing"), "not established"),
        (CRD, {}, having("NamesAccepted False Taken"), "failed: Taken"),
        (CRD, {}, having("Established True"), "ready"),
        (Custom, {}, {}, "yet to report"),
        (Custom, {}, {"phase": "Up", "conditions": {"odd": 1}}, "ready"),
        (Custom, {}, having("Ready True", observedGeneration="2"), "ready"),
        (Custom, {}, having("Ready Unknown"), "Ready is Unknown"),
        (Custom, {}, having("Ready True", "Reconciling True Busy"), "Busy"),
        (Custom, {}, having("Stalled True Broken"), "failed: Broken"),
        (Custom, {}, having("Stalled True Broken", observedGeneration=1), "for generation 1"),
        (
            Custom,
            {},
            {"conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1}]},
            "for generation 1",
        ),
    ],
)
def test_a_state(kind, spec, status, expected):
    metadata = {"generation": 2, "creationTimestamp": "2020-01-01T00:00:00Z"}
    obj = kind("a", metadata=metadata, spec={"replicas": 2, **spec}, status=status)
    found = unready(kind, obj, expects_status=kind == Custom)
    assert (found is None) == (expected == "ready")
    if found:
        assert found.failed == expected.startswith("failed: ")
        assert expected.removeprefix("failed: ") in found.why


def test_a_new_pod_is_given_time_to_be_scheduled():
    metadata = {"creationTimestamp": datetime.now(UTC).isoformat()}
    pod = Pod("a", metadata=metadata, status=having("PodScheduled False Unschedulable"))
    assert unready(Pod, pod) == ("Unschedulable", False)


def test_what_is_being_deleted_is_not_ready():
    obj = Custom("a", metadata={"deletionTimestamp": "2026"}, status=having("Ready True"))
    assert unready(Custom, obj) == ("it is being deleted", False)
