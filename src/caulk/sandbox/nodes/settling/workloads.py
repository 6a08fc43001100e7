"""What the controller of each kind of workload has yet to do."""

from caulk.kube.codec import Json
from caulk.kube.readiness import condition, holds
from caulk.sandbox.nodes.lifecycle import has_ended
from caulk.sandbox.nodes.settling.snapshot import (
    REPLICA_SET,
    ClusterSnapshot,
    PendingWork,
    count_ready,
    is_deleted,
)
from caulk.sandbox.nodes.watching import NODE

_BEHIND = PendingWork("has a status that is behind")
_MAKING_PODS = "is making or removing pods"
_ROLLING = "is rolling out"
_REVISION = "controller-revision-hash"
_JOB_CONTROLLER = "kubernetes.io/job-controller"


def replica_set(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    pods = _active(snapshot.owned(obj))
    ready = count_ready(pods)
    if not _shows(obj, replicas=len(pods), readyReplicas=ready, availableReplicas=ready):
        return _BEHIND
    if len(pods) != obj["spec"]["replicas"]:
        undeletable = condition(obj, "ReplicaFailure").get("reason") == "FailedDelete"
        return PendingWork(_MAKING_PODS, certain=not undeletable)
    return None


def deployment(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    if condition(obj, "Progressing").get("reason") == "ReplicaSetCreateError":
        return PendingWork("cannot make its ReplicaSet", certain=False)
    sets, wanted = snapshot.owned(obj, REPLICA_SET), obj["spec"]["replicas"]
    totals = {
        field: sum(each["status"].get(field, 0) for each in sets)
        for field in ("replicas", "readyReplicas", "availableReplicas")
    }
    if not _shows(obj, **totals):
        return _BEHIND
    asked = sum(each["spec"]["replicas"] for each in sets)
    if obj["spec"].get("paused") or asked == wanted == obj["status"].get("updatedReplicas", 0):
        return None
    terminating = any(is_deleted(pod) for each in sets for pod in snapshot.owned(each))
    return PendingWork(_ROLLING, certain=totals["readyReplicas"] == asked and not terminating)


def stateful_set(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    spec, pods = obj["spec"], {pod["metadata"]["name"]: pod for pod in snapshot.owned(obj)}
    ready = count_ready(pods.values())
    if not _shows(obj, replicas=len(pods), readyReplicas=ready, availableReplicas=ready):
        return _BEHIND
    first = spec.get("ordinals", {}).get("start", 0)
    names = [
        f"{obj['metadata']['name']}-{first + n}"
        for n in range(min(spec["replicas"], len(pods) + 1))
    ]
    unhealthy = {name for name, pod in pods.items() if is_deleted(pod) or not holds(pod, "Ready")}
    for name in names:
        if name not in pods or (has_ended(pods[name]) and not is_deleted(pods[name])):
            return PendingWork(_MAKING_PODS)
        if name in unhealthy and spec["podManagementPolicy"] == "OrderedReady":
            return None
    if len(pods) > len(names):
        return PendingWork(_MAKING_PODS, certain=not unhealthy)
    if spec["updateStrategy"]["type"] == "RollingUpdate":
        partition = spec["updateStrategy"].get("rollingUpdate", {}).get("partition", 0)
        revisions = {pods[name]["metadata"]["labels"].get(_REVISION) for name in names[partition:]}
        if revisions - {obj["status"].get("updateRevision")}:
            return PendingWork(_ROLLING, certain=not unhealthy)
    return None


def daemon_set(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    status, template, owned = obj["status"], obj["spec"]["template"]["spec"], snapshot.owned(obj)
    pods, wanted = _active(owned), status["desiredNumberScheduled"]
    if not _shows(obj):
        return _BEHIND
    selector = template.get("nodeSelector", {}).items()
    nodes = [n for n in snapshot[NODE] if selector <= n["metadata"].get("labels", {}).items()]
    if wanted != len(nodes):
        narrowed = template.keys() & {"affinity", "nodeName"}
        certain = not (narrowed or any(node["spec"].get("taints") for node in nodes))
        return PendingWork("has not counted its nodes", certain)
    ready = count_ready(pods)
    healthy = ready == len(owned)
    if len(pods) != wanted:
        return PendingWork(_MAKING_PODS, certain=healthy or len(owned) < wanted)
    if not _shows(obj, currentNumberScheduled=wanted, numberReady=ready, numberAvailable=ready):
        return _BEHIND
    rolls = obj["spec"]["updateStrategy"]["type"] == "RollingUpdate"
    if rolls and status.get("updatedNumberScheduled", 0) < wanted:
        return PendingWork(_ROLLING, certain=healthy)
    return None


def job(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    """A Job that is backing off after a failed pod, for 10 s or more, counts as settled."""
    spec, status, owned = obj["spec"], obj["status"], snapshot.owned(obj)
    if holds(obj, "Complete") or holds(obj, "Failed"):
        return None
    if spec.get("managedBy", _JOB_CONTROLLER) != _JOB_CONTROLLER:
        return None
    pods = _active(owned)
    uncounted = status.get("uncountedTerminatedPods") or any(
        has_ended(pod)
        and "batch.kubernetes.io/job-tracking" in pod["metadata"].get("finalizers", ())
        for pod in owned
    )
    counts = status.get("active", 0), status.get("ready"), holds(obj, "Suspended")
    if uncounted or counts != (len(pods), count_ready(pods), spec["suspend"]):
        return _BEHIND
    restarts = sum(
        each["restartCount"]
        for pod in pods
        for group in ("initContainerStatuses", "containerStatuses")
        for each in pod["status"].get(group, ())
    )
    limit, failed = spec["backoffLimit"], status.get("failed", 0)
    gives_up = spec["template"]["spec"]["restartPolicy"] == "OnFailure" and restarts >= max(
        limit, 1
    )
    if (
        gives_up
        or failed > limit
        or holds(obj, "FailureTarget")
        or holds(obj, "SuccessCriteriaMet")
    ):
        return PendingWork("is finishing")
    idle = spec["suspend"] or spec["parallelism"] == 0
    return None if pods or idle or failed else PendingWork(_MAKING_PODS)


def budget(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    if not _shows(obj):
        return _BEHIND
    selector = obj["spec"].get("selector")
    pods = [] if selector is None else _active(snapshot.pods_beside(obj, selector))
    if obj["status"]["currentHealthy"] != count_ready(pods):
        failing = condition(obj, "DisruptionAllowed").get("reason") == "SyncFailed"
        return PendingWork(
            _BEHIND.what, certain=not (failing or obj["status"].get("disruptedPods"))
        )
    return None


def _active(pods: list[Json]) -> list[Json]:
    return [pod for pod in pods if not (has_ended(pod) or is_deleted(pod))]


def _shows(obj: Json, **counts: int) -> bool:
    """Whether the status is about the present spec, and has these counts."""
    status = obj["status"]
    return status.get("observedGeneration", 0) >= obj["metadata"]["generation"] and all(
        status.get(field, 0) == count for field, count in counts.items()
    )
