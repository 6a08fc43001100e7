"""How the sandbox runs kube-controller-manager and kube-scheduler."""

import json
from contextlib import suppress
from pathlib import Path

from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import SandboxProgram, Workspace

MANAGER = "kube-controller-manager"
SCHEDULER = "kube-scheduler"
KUBELET = "kubelet"
_REQUESTS_A_SECOND = 500

_ALWAYS = ("garbage-collector", "namespace")
_FOR_NODES = (
    *("deployment", "replicaset", "replicationcontroller", "statefulset", "daemonset"),
    *("job", "cronjob", "ttl-after-finished"),
    *("disruption", "resourcequota", "pod-garbage-collector", "taint-eviction"),
    *("serviceaccount", "serviceaccount-token", "root-ca-certificate-publisher"),
    "clusterrole-aggregation",
    *("persistentvolume-binder", "ephemeral-volume"),
    *("persistentvolume-protection", "persistentvolumeclaim-protection"),
    *("endpoints", "endpointslice", "endpointslice-mirroring"),
)
"""The node lifecycle controller is not among them, so nodes need no heartbeat."""


def manager_flags(kubeconfig: Path, *, nodes: bool) -> list[str]:
    names = (*_ALWAYS, *_FOR_NODES) if nodes else _ALWAYS
    return [
        f"--kubeconfig={kubeconfig}",
        f"--controllers={','.join(f'{name}-controller' for name in names)}",
        "--leader-elect=false",
        "--secure-port=0",
        f"--kube-api-qps={_REQUESTS_A_SECOND}",
        f"--kube-api-burst={2 * _REQUESTS_A_SECOND}",
        # The binder does not retry a write that conflicts, as when a StatefulSet takes ownership
        # of a new claim. The claim then waits for a resync, which is 15 s by default.
        "--pvclaimbinder-sync-period=1s",
        # The volume controllers would make this folder under /usr, and look into it.
        f"--flex-volume-plugin-dir={kubeconfig.with_name('volume-plugins')}",
    ]


def wait_for_manager(manager: SandboxProgram) -> None:
    # No endpoint tells when the collector has listed every kind.
    manager.wait_until(lambda: "Proceeding to collect garbage" in manager.output())


def are_busy(workspace: Workspace) -> bool:
    """Whether the scheduler or the manager works, waits for a core or is stopped, by /proc."""
    for program in filter(None, map(workspace.programs.get, (SCHEDULER, MANAGER))):
        with suppress(SandboxError):
            if {"R", "D", "T"} & set(processes.thread_states(program.pid)):
                return True
    return False


def start_scheduler(workspace: Workspace, executable: Path, kubeconfig: Path) -> None:
    rate = {"qps": _REQUESTS_A_SECOND, "burst": 2 * _REQUESTS_A_SECOND}
    config = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": str(kubeconfig), **rate},
        "leaderElection": {"leaderElect": False},
        "podMaxBackoffSeconds": 1,
    }
    path = workspace.write("scheduler.json", json.dumps(config).encode())
    workspace.start(executable, [f"--config={path}", "--secure-port=0"])
