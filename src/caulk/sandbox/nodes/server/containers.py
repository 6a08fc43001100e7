"""Finding the pod and the container that a request names."""

from caulk.kube.codec import Json
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.server.exchange import Refusal

_STATUSES = ("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")


def find_pod(pods: Pods, namespace: str, name: str) -> Json:
    if (pod := pods.get(namespace, name)) is None:
        raise Refusal(404, f"pod {namespace}/{name} does not exist on this node")
    return pod


def status_of(pod: Json, container: str) -> Json:
    """The container's status, which is empty until the kubelet has reported one."""
    statuses = (each for key in _STATUSES for each in pod.get("status", {}).get(key) or ())
    return next((each for each in statuses if each["name"] == container), {})


def is_running(status: Json) -> bool:
    return "running" in status.get("state", {})
