"""Whether an object is ready, by the rules of kstatus in sigs.k8s.io/cli-utils.

kstatus asks whether a controller has caught up. A caller here asks whether the object can be used,
so a few rules are stricter. docs/workloads.md lists them.
"""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from caulk.kube.codec import Json
from caulk.kube.kinds import POD, Kind

_SCHEDULING_GRACE = timedelta(seconds=15)
_NO_DEADLINE = 2**31 - 1
"""With this `progressDeadlineSeconds`, a Deployment has no Progressing condition."""


class Unready(NamedTuple):
    why: str
    failed: bool = False
    """Whether waiting is not expected to help."""


_NO_STATUS = Unready("its controller has yet to report on it")


def unready(kind: Kind, obj: Json, *, expects_status: bool = False) -> Unready | None:
    """Returns why a whole object is not ready, or `None` if it is.

    `expects_status` is for a custom kind with a status subresource.
    """
    metadata, status, name = obj["metadata"], _status(obj), (kind.group, kind.kind)
    if metadata.get("deletionTimestamp"):
        return Unready("it is being deleted")
    if (expects_status and not status) or (
        name in _ALWAYS_OBSERVED and "observedGeneration" not in status
    ):
        return _NO_STATUS
    if stale := _staleness(status, metadata):
        return stale
    if holds(obj, "Stalled"):
        return Unready(_told(obj, "Stalled"), failed=True)
    if holds(obj, "Reconciling"):
        return Unready(_told(obj, "Reconciling"))
    if rule := _RULES.get(name):
        return rule(obj)
    if not (ready := condition(obj, "Ready")):
        return None
    # Without the subresource, writing a condition makes a new generation.
    if expects_status and (stale := _staleness(ready, metadata)):
        return stale
    return None if holds(obj, "Ready") else Unready(_told(obj, "Ready"))


def changes_with_time(kind: Kind, obj: Json) -> bool:
    """Whether `unready` may come to say something else of the same version of an object."""
    return kind == POD and condition(obj, "PodScheduled").get("reason") == "Unschedulable"


def condition(obj: Json, type: str) -> Json:
    """The object's condition of that type, which is empty if there is none."""
    conditions = _status(obj).get("conditions")
    for each in conditions if isinstance(conditions, list) else ():
        if isinstance(each, dict) and each.get("type") == type:
            return each
    return {}


def holds(obj: Json, type: str) -> bool:
    return condition(obj, type).get("status") == "True"


def _status(obj: Json) -> Json:
    return status if isinstance(status := obj.get("status"), dict) else {}


def _told(obj: Json, type: str) -> str:
    found = condition(obj, type)
    return str(found.get("message") or found.get("reason") or f"{type} is {found.get('status')}")


def _staleness(report: Json, metadata: Json) -> Unready | None:
    observed, generation = report.get("observedGeneration"), metadata.get("generation")
    # Some controllers write the generation as a string.
    if observed is None or generation is None or str(observed) == str(generation):
        return None
    return Unready(f"its status is for generation {observed}, and it is at {generation}")


def _counts(obj: Json, wanted: int, noun: str, **fields: str) -> Unready | None:
    """Checks that each field of the status has reached `wanted`. Its keyword names the state."""
    for state, field in fields.items():
        if (count := _status(obj).get(field, 0)) < wanted:
            return Unready(f"{count} of {wanted} {noun} {state}")
    return None


def _replicas(obj: Json, **fields: str) -> Unready | None:
    wanted = obj["spec"].get("replicas", 1)
    if short := _counts(obj, wanted, "replicas", ready="readyReplicas", **fields):
        return short
    if (present := _status(obj).get("replicas", 0)) != wanted:
        return Unready(f"it has {present} replicas, and should have {wanted}")
    return None


def _deployment(obj: Json) -> Unready | None:
    progress = condition(obj, "Progressing").get("reason")
    if progress == "ProgressDeadlineExceeded":
        return Unready(_told(obj, "Progressing"), failed=True)
    if short := _replicas(obj, updated="updatedReplicas", available="availableReplicas"):
        return _with_replica_failure(obj, short)
    has_deadline = obj["spec"].get("progressDeadlineSeconds", _NO_DEADLINE) != _NO_DEADLINE
    if has_deadline and not (holds(obj, "Progressing") and progress == "NewReplicaSetAvailable"):
        return Unready("its rollout has not finished")
    return None if holds(obj, "Available") else Unready("it is not available")


def _replica_set(obj: Json) -> Unready | None:
    if holds(obj, "ReplicaFailure"):
        return Unready(_told(obj, "ReplicaFailure"))
    return _replicas(obj, available="availableReplicas", labelled="fullyLabeledReplicas")


def _with_replica_failure(obj: Json, short: Unready) -> Unready:
    failing = holds(obj, "ReplicaFailure")
    return Unready(f"{short.why}: {_told(obj, 'ReplicaFailure')}") if failing else short


def _stateful_set(obj: Json) -> Unready | None:
    strategy, status = obj["spec"].get("updateStrategy", {}), _status(obj)
    if (short := _replicas(obj)) or strategy.get("type") == "OnDelete":
        return short
    wanted = obj["spec"].get("replicas", 1)
    if (partition := strategy.get("rollingUpdate", {}).get("partition")) is not None:
        return _counts(obj, wanted - partition, "replicas", updated="updatedReplicas")
    if status.get("currentRevision") != status.get("updateRevision"):
        short = _counts(obj, wanted, "replicas", updated="updatedReplicas")
        return short or Unready("its rollout has not finished")
    return _counts(obj, wanted, "replicas", updated="currentReplicas")


def _daemon_set(obj: Json) -> Unready | None:
    return _counts(
        obj,
        _status(obj).get("desiredNumberScheduled", 0),
        "pods",
        ready="numberReady",
        scheduled="currentNumberScheduled",
        updated="updatedNumberScheduled",
        available="numberAvailable",
    )


def _job(obj: Json) -> Unready | None:
    if holds(obj, "Complete"):
        return None
    if holds(obj, "Failed"):
        return Unready(_told(obj, "Failed"), failed=True)
    if holds(obj, "Suspended"):
        return Unready("it is suspended")
    wanted = obj["spec"].get("completions") or obj["spec"].get("parallelism", 1)
    short = _counts(obj, wanted, "pods", succeeded="succeeded")
    return short or Unready("it has not completed")


def _pod(obj: Json) -> Unready | None:
    status = _status(obj)
    phase = status.get("phase", "Pending")
    if phase == "Succeeded" or (phase == "Running" and holds(obj, "Ready")):
        return None
    if phase == "Failed":
        return Unready(status.get("message") or "it has failed", failed=True)
    if condition(obj, "PodScheduled").get("reason") == "Unschedulable":
        age = datetime.now(UTC) - datetime.fromisoformat(obj["metadata"]["creationTimestamp"])
        return Unready(_told(obj, "PodScheduled"), failed=age > _SCHEDULING_GRACE)
    waiting = {
        each["name"]: each["state"]["waiting"].get("reason", "a wait")
        for each in status.get("containerStatuses", ())
        if "waiting" in each.get("state", {})
    }
    why = ", ".join(f"container {name} is in {reason}" for name, reason in waiting.items())
    crashing = "CrashLoopBackOff" in waiting.values()
    return Unready(why or f"it is {phase.lower()}, and not ready", failed=crashing)


def _claim(obj: Json) -> Unready | None:
    phase = _status(obj).get("phase", "Pending")
    return None if phase == "Bound" else Unready(f"it is {phase.lower()}, and not bound")


def _service(obj: Json) -> Unready | None:
    lacking = obj["spec"].get("type") == "LoadBalancer" and not obj["spec"].get("clusterIP")
    return Unready("it has no cluster IP") if lacking else None


def _definition(obj: Json) -> Unready | None:
    for type in ("NamesAccepted", "Established"):
        found = condition(obj, type)
        if found.get("status") == "False" and found.get("reason") != "Installing":
            return Unready(_told(obj, type), failed=True)
    return None if holds(obj, "Established") else Unready("it is not established")


_RULES: dict[tuple[str, str], Callable[[Json], Unready | None]] = {
    ("", "PersistentVolumeClaim"): _claim,
    ("", "Pod"): _pod,
    ("", "Service"): _service,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _definition,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "Deployment"): _deployment,
    ("apps", "ReplicaSet"): _replica_set,
    ("apps", "StatefulSet"): _stateful_set,
    ("batch", "Job"): _job,
}
_ALWAYS_OBSERVED = {("policy", "PodDisruptionBudget"), *(k for k in _RULES if k[0] == "apps")}
"""The kinds whose controllers always write `observedGeneration`."""
