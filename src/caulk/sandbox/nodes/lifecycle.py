"""A pod's next status, worked out from its present one, the rules and the time."""

import copy
from collections.abc import Mapping, Sequence

from caulk.kube.codec import Json
from caulk.kube.timestamps import timestamp
from caulk.sandbox.loopback import HOST
from caulk.sandbox.nodes import containers
from caulk.sandbox.nodes.containers import RestartPolicy, SimulatedContainer, Timers, exit_code
from caulk.sandbox.nodes.references import VOLUMES
from caulk.sandbox.nodes.rules import PodRule, behaviour_of

_INIT, _MAIN, _EPHEMERAL = "initContainers", "containers", "ephemeralContainers"
_STATUSES = {
    _INIT: "initContainerStatuses",
    _MAIN: "containerStatuses",
    _EPHEMERAL: "ephemeralContainerStatuses",
}
_TERMINATED, _KILLED = 143, 137


def has_ended(pod: Json) -> bool:
    return pod["status"].get("phase") in ("Succeeded", "Failed")


def is_waiting(pod: Json) -> bool:
    """Whether any container has yet to start, or to start again."""
    return any(
        "waiting" in status["state"]
        for group in _STATUSES
        for _, status in _with_statuses(pod["spec"], pod["status"], group)
    )


class PodLifecycle:
    """Builds `status`, and leaves the pod as it is."""

    def __init__(self, pod: Json) -> None:
        self._pod, self._spec = pod, pod["spec"]
        self.status: Json = copy.deepcopy(pod["status"])
        self._groups = {each: _with_statuses(self._spec, self.status, each) for each in _STATUSES}
        for group, members in self._groups.items():
            if members:
                self.status[_STATUSES[group]] = [status for _, status in members]

    def advance(
        self, rules: Sequence[PodRule], missing: Mapping[str, str], timers: Timers, address: str
    ) -> Json:
        """Takes every step that is due, so that a pod with no obstacle needs one write."""
        status = self.status
        status.setdefault("startTime", timestamp())
        status.update(hostIP=HOST, hostIPs=[{"ip": HOST}])
        deadline = self._spec.get("activeDeadlineSeconds")
        if deadline and timers.reached(timers.began + deadline):
            message = "Pod was active on the node longer than the specified deadline"
            status.update(reason="DeadlineExceeded", message=message)
            return self._end(_TERMINATED)
        if "podIP" not in status and VOLUMES in missing:
            for _, each in (*self._groups[_INIT], *self._groups[_MAIN]):
                containers.wait(each, "ContainerCreating", missing[VOLUMES])
        else:
            status.update(podIP=address, podIPs=[{"ip": address}])
            self._advance_containers(rules, missing, timers)
        status["phase"] = self._phase()
        if status["phase"] in ("Succeeded", "Failed"):
            self._terminate_all(0)
        self._set_conditions()
        return status

    def stop(self) -> Json:
        """The last status of a deleted pod. A server exits cleanly, and a task is cut short."""
        return self._end(0 if self._spec["restartPolicy"] == "Always" else _TERMINATED)

    def lose_node(self) -> Json:
        """The last status of a pod whose node has gone, as the pod garbage collector writes it."""
        self._set("DisruptionTarget", True, "DeletionByPodGC", "PodGC: node no longer exists")
        return self._end(_KILLED)

    def _end(self, code: int) -> Json:
        self._terminate_all(code)
        succeeded = code == 0 and all(exit_code(each) == 0 for _, each in self._groups[_MAIN])
        self.status["phase"] = "Succeeded" if succeeded else "Failed"
        self._set_conditions()
        return self.status

    def _terminate_all(self, code: int) -> None:
        for group, members in self._groups.items():
            for spec, status in members:
                containers.terminate(status, code)
                status["ready"] = group == _INIT and _is_initialized(spec, status)

    def _advance_containers(
        self, rules: Sequence[PodRule], missing: Mapping[str, str], timers: Timers
    ) -> None:
        def advance(spec: Json, status: Json, policy: RestartPolicy, finishes: bool) -> None:
            behaviour = behaviour_of(rules, self._pod, spec)
            uid, lacks = self._pod["metadata"]["uid"], missing.get(spec["name"])
            SimulatedContainer(
                uid, spec, status, behaviour, policy, finishes, lacks, timers
            ).advance()

        policy, held = self._spec["restartPolicy"], False
        initialized = self._main_has_run()
        for spec, status in self._groups[_INIT]:
            if held:
                containers.wait(status, "PodInitializing")
            elif _is_sidecar(spec):
                advance(spec, status, "Always", finishes=False)
                held = not (initialized or status["started"])
            else:
                advance(spec, status, "Never" if policy == "Never" else "OnFailure", finishes=True)
                status["ready"] = exit_code(status) == 0
                held = not status["ready"]
        for spec, status in self._groups[_MAIN]:
            if held:
                containers.wait(status, "PodInitializing")
            else:
                advance(spec, status, policy, self._is_task(spec))
        for spec, status in self._groups[_EPHEMERAL]:
            advance(spec, status, "Never", finishes=False)
            status["ready"] = False

    def _is_task(self, container: Json) -> bool:
        """Outside a Job, a readiness probe marks a server, whatever its restart policy."""
        owners = self._pod["metadata"].get("ownerReferences", ())
        return self._spec["restartPolicy"] != "Always" and (
            "readinessProbe" not in container or any(each["kind"] == "Job" for each in owners)
        )

    def _main_has_run(self) -> bool:
        return any("containerID" in status for _, status in self._groups[_MAIN])

    def _phase(self) -> str:
        if any(exit_code(status) for _, status in self._groups[_INIT]):
            return "Failed"
        main = [status for _, status in self._groups[_MAIN]]
        codes = [exit_code(status) for status in main]
        if None not in codes:
            return "Failed" if any(codes) else "Succeeded"
        return "Running" if all("containerID" in status for status in main) else "Pending"

    def _set_conditions(self) -> None:
        phase, init = self.status["phase"], self._groups[_INIT]
        ended = {"Succeeded": "PodCompleted", "Failed": "PodFailed"}.get(phase)
        self._set("PodScheduled", True)
        self._set("PodReadyToStartContainers", "podIP" in self.status and not ended)

        incomplete = [spec["name"] for spec, status in init if not _is_initialized(spec, status)]
        if incomplete and not self._main_has_run():
            message = f"containers with incomplete status: [{' '.join(incomplete)}]"
            self._set("Initialized", False, "ContainersNotInitialized", message)
        else:
            self._set("Initialized", True)

        serving = [*(each for each in init if _is_sidecar(each[0])), *self._groups[_MAIN]]
        unready = [status["name"] for _, status in serving if not status["ready"]]
        why: tuple[str, ...] = ()
        if ended:
            why = (ended,)
        elif unready:
            why = ("ContainersNotReady", f"containers with unready status: [{' '.join(unready)}]")
        self._set("ContainersReady", not why, *why)
        met = {each["type"] for each in self.status["conditions"] if each["status"] == "True"}
        gates = [each["conditionType"] for each in self._spec.get("readinessGates", ())]
        if not why and (closed := [gate for gate in gates if gate not in met]):
            why = ("ReadinessGatesNotReady", f'the pod readiness gate "{closed[0]}" is not "True"')
        self._set("Ready", not why, *why)

    def _set(self, name: str, holds: bool, reason: str = "", message: str = "") -> None:
        conditions = self.status.setdefault("conditions", [])
        condition = next((each for each in conditions if each["type"] == name), None)
        if condition is None:
            conditions.append(condition := {"type": name})
        if condition.get("status") != str(holds):
            condition.update(status=str(holds), lastTransitionTime=timestamp())
        for field, text in (("reason", reason), ("message", message)):
            if text:
                condition[field] = text
            else:
                condition.pop(field, None)


def _with_statuses(spec: Json, status: Json, group: str) -> list[tuple[Json, Json]]:
    known = {
        each["name"]: each for each in status.get(_STATUSES[group], ()) if containers.is_ours(each)
    }
    return [
        (each, known.get(each["name"]) or containers.new_status(each))
        for each in spec.get(group, ())
    ]


def _is_initialized(init_container: Json, status: Json) -> bool:
    return bool(status["started"] if _is_sidecar(init_container) else exit_code(status) == 0)


def _is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"
