"""The Node objects that the simulated kubelet serves."""

from caulk.kube.codec import Json
from caulk.kube.timestamps import timestamp
from caulk.sandbox.loopback import HOST

_RUNTIME = "simulated://1"
_ZONES = "abc"
_CAPACITY = {"cpu": "1000", "memory": "4Ti", "ephemeral-storage": "64Ti", "pods": "5000"}
_CONDITIONS = (
    ("MemoryPressure", "False", "KubeletHasSufficientMemory"),
    ("DiskPressure", "False", "KubeletHasNoDiskPressure"),
    ("PIDPressure", "False", "KubeletHasSufficientPID"),
    ("Ready", "True", "KubeletReady"),
)


def is_simulated(node: Json) -> bool:
    return bool(node["status"]["nodeInfo"]["containerRuntimeVersion"] == _RUNTIME)


def node(name: str, index: int, version: str, kubelet_port: int) -> Json:
    """Returns a Node that is the same on every machine, so that tests' results are too."""
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/os": "linux",
        "beta.kubernetes.io/arch": "amd64",
        "topology.kubernetes.io/region": "sandbox",
        "topology.kubernetes.io/zone": f"sandbox-{_ZONES[index % len(_ZONES)]}",
    }
    times = dict.fromkeys(("lastHeartbeatTime", "lastTransitionTime"), timestamp())
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "status": {
            "capacity": _CAPACITY,
            "allocatable": _CAPACITY,
            "conditions": [
                {"type": kind, "status": status, "reason": reason, **times}
                for kind, status, reason in _CONDITIONS
            ],
            "addresses": [
                {"type": "InternalIP", "address": HOST},
                {"type": "Hostname", "address": name},
            ],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": kubelet_port}},
            "nodeInfo": {
                "operatingSystem": "linux",
                "architecture": "amd64",
                "kubeletVersion": version,
                "containerRuntimeVersion": _RUNTIME,
            },
        },
    }
