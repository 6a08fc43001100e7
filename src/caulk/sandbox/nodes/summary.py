"""The words that ``--once`` prints beside a workload, such as "2/3 ready", and what holds it back.

`kube/readiness.py` judges from one object whether it can be used. This module gives no verdict, and
reads the workload's pods to find the cause.
"""

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.readiness import condition, holds
from caulk.kube.wire import Key
from caulk.sandbox.nodes.settling.snapshot import (
    DAEMON_SET,
    JOB,
    WORKLOADS,
)
from caulk.sandbox.nodes.watching import CLAIM, POD


async def summarize(client: Client, kind: Kind, key: Key) -> str:
    """Describes a workload, pod or claim. For any other kind it returns an empty string."""
    if kind not in (*WORKLOADS, POD, CLAIM):
        return ""
    obj = await client.get(kind, key.name, namespace=key.namespace)
    if obj is None:
        return "gone"
    status = obj["status"]
    if kind == CLAIM:
        return str(status["phase"]).lower()
    if kind == POD:
        done = "complete" if status["phase"] == "Succeeded" else "ready"
        return f"not ready: {why}" if (why := _obstacle(obj)) else done
    if kind == JOB:
        states = (each for each in ("Complete", "Failed", "Suspended") if holds(obj, each))
        state = next(states, "not complete").lower()
        if state in ("complete", "suspended"):
            return state
    else:
        if kind == DAEMON_SET:
            ready, wanted = status["numberReady"], status["desiredNumberScheduled"]
        else:
            ready, wanted = status.get("readyReplicas", 0), obj["spec"]["replicas"]
        state = f"{ready}/{wanted} ready"
    return f"{state}: {why}" if (why := await _cause(client, obj)) else state


async def _cause(client: Client, workload: Json) -> str:
    namespace, labels = workload["metadata"]["namespace"], workload["spec"]["selector"]
    for pod in await client.list(POD, namespace=namespace, labels=labels):
        if why := _obstacle(pod):
            return f"Pod {pod['metadata']['name']}: {why}"
    return str(condition(workload, "ReplicaFailure").get("message", ""))


def _obstacle(pod: Json) -> str:
    status = pod["status"]
    if holds(pod, "Ready") or status["phase"] == "Succeeded":
        return ""
    for each in (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())):
        if code := each["state"].get("terminated", {}).get("exitCode"):
            return f"container {each['name']} exited with code {code}"
        if waiting := each["state"].get("waiting"):
            return ": ".join(waiting[field] for field in ("reason", "message") if field in waiting)
    messages = (condition(pod, name).get("message") for name in ("PodScheduled", "Ready"))
    return str(next(filter(None, messages), status["phase"]))
