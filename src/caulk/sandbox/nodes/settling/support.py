"""What is yet to happen around workloads: scheduling, volumes and endpoints."""

from caulk.kube.codec import Json
from caulk.kube.readiness import condition, holds
from caulk.sandbox.nodes import services, storage
from caulk.sandbox.nodes.lifecycle import has_ended
from caulk.sandbox.nodes.scheduling import claims_of, overlooked_volumes
from caulk.sandbox.nodes.settling.snapshot import (
    ENDPOINT_SLICE,
    ENDPOINTS,
    ClusterSnapshot,
    PendingWork,
    is_deleted,
    uid_of,
)
from caulk.sandbox.nodes.watching import CLAIM, key_of


def unscheduled_pod(pod: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    spec, scheduled = pod["spec"], condition(pod, "PodScheduled")
    if spec["schedulerName"] != "default-scheduler" or spec.get("schedulingGates"):
        return None
    if has_ended(pod) or is_deleted(pod):
        return None
    if scheduled.get("reason") != "Unschedulable":
        return PendingWork("is being scheduled")
    claims = {key_of(each): each for each in snapshot[CLAIM]}
    return PendingWork("is being scheduled", certain=bool(overlooked_volumes(pod, claims)))


def claim(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    metadata, spec = obj["metadata"], obj["spec"]
    if is_deleted(obj):
        users = (pod for pod in snapshot.pods_beside(obj) if "nodeName" in pod["spec"])
        used = any(metadata["name"] in claims_of(pod) for pod in users)
        protected = "kubernetes.io/pvc-protection" in metadata.get("finalizers", ())
        return PendingWork("is being deleted") if protected and not used else None
    classes = (
        c for c in snapshot[storage.STORAGE_CLASS] if c["provisioner"] == storage.PROVISIONER
    )
    ours = next((c for c in classes if c["metadata"]["name"] == storage.class_of(obj)), None)
    provisioned = spec.get("volumeName") in (None, f"pvc-{uid_of(obj)}")
    if obj["status"].get("phase") == "Pending":
        late = ours and ours["volumeBindingMode"] == "WaitForFirstConsumer"
        if late and "volume.kubernetes.io/selected-node" not in metadata.get("annotations", ()):
            return None
        return PendingWork("is being bound", certain=bool(ours and provisioned))
    return PendingWork("is being expanded", provisioned) if storage.is_too_small(obj) else None


def volume(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    reference = obj["spec"].get("claimRef", {})
    if snapshot.namespaces and reference.get("namespace") not in snapshot.namespaces:
        return None
    if obj["status"].get("phase") == "Bound" and reference.get("uid") not in snapshot.by_uid:
        return PendingWork("is being released")
    if storage.is_reclaimable(obj):
        others = set(obj["metadata"].get("finalizers", ())) - {"kubernetes.io/pv-protection"}
        return PendingWork("is being deleted", certain=not others)
    return None


def service(obj: Json, snapshot: ClusterSnapshot) -> PendingWork | None:
    spec = obj["spec"]
    if services.awaits_load_balancer(obj):
        return PendingWork("is getting an address")
    if not spec.get("selector") or spec["type"] == "ExternalName":
        return None
    selected = snapshot.pods_beside(obj, {"matchLabels": spec["selector"]})
    pods = [pod for pod in selected if "podIP" in pod["status"] and not has_ended(pod)]
    listed = {
        each.get("targetRef", {}).get("uid"): each["conditions"].get("serving")
        for found in snapshot.owned(obj, ENDPOINT_SLICE)
        for each in found.get("endpoints") or ()
    }
    if listed != {uid_of(pod): holds(pod, "Ready") for pod in pods}:
        return PendingWork("has EndpointSlices that are behind")
    subsets = (
        s for e in snapshot[ENDPOINTS] if key_of(e) == key_of(obj) for s in e.get("subsets", ())
    )
    ready = {a.get("targetRef", {}).get("uid") for s in subsets for a in s.get("addresses", ())}
    if not spec.get("publishNotReadyAddresses"):
        pods = [pod for pod in pods if holds(pod, "Ready") and not is_deleted(pod)]
    if ready != set(map(uid_of, pods)):
        # Endpoints leave out a pod that lacks a named port, and all pods past the thousandth.
        named = any(isinstance(port["targetPort"], str) for port in spec.get("ports", ()))
        return PendingWork("has Endpoints that are behind", certain=not named and len(pods) <= 1000)
    return None
