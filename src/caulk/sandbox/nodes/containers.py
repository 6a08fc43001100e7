"""One container's life: waiting, running, exiting, and backing off before it runs again."""

import hashlib
import math
from dataclasses import dataclass, field
from typing import Literal

from caulk.kube.backoff import Backoff
from caulk.kube.codec import Json
from caulk.kube.timestamps import timestamp
from caulk.sandbox.nodes.rules import Behaviour

RestartPolicy = Literal["Always", "OnFailure", "Never"]

_RUNTIME = "simulated://"
_BACKING_OFF = "CrashLoopBackOff"
_BACKOFF = Backoff(first=10, longest=300)


@dataclass(slots=True)
class Timers:
    """When one pod's states began, which its status tells only to the second."""

    began: float
    now: float = 0
    due: float = math.inf
    """The seconds until the next change."""
    pending: str | None = None
    """What is yet to happen, other than a restart after a back-off or the pod's deadline."""
    _states: dict[tuple[str, str], tuple[int, float]] = field(default_factory=dict)

    def set(self, now: float) -> None:
        self.now, self.due, self.pending = now, math.inf, None

    def since(self, status: Json, state: str) -> float:
        key, restarts = (status["name"], state), status["restartCount"]
        if key not in self._states or self._states[key][0] < restarts:
            self._states[key] = restarts, self.now
        return self._states[key][1]

    def reached(self, time: float, pending: str | None = None) -> bool:
        if self.now < time < math.inf:
            self.due, self.pending = min(self.due, time - self.now), self.pending or pending
        return self.now >= time


def new_status(spec: Json) -> Json:
    return {
        "name": spec["name"],
        "image": spec["image"],
        "imageID": "",
        "state": {"waiting": {}},
        "lastState": {},
        "ready": False,
        "started": False,
        "restartCount": 0,
    }


def is_ours(status: Json) -> bool:
    """A status that was written by hand may lack what ours have, and is replaced."""
    if "containerID" in status:
        return "started" in status and bool(status["containerID"].startswith(_RUNTIME))
    return "started" in status and "waiting" in status["state"]


def wait(status: Json, reason: str, message: str | None = None) -> None:
    waiting = {"reason": reason, "message": message} if message else {"reason": reason}
    status.update(state={"waiting": waiting}, ready=False, started=False)


def terminate(status: Json, code: int) -> None:
    """Ends a container that is running. One that is backing off stays as it last ended."""
    if running := status["state"].get("running"):
        ended = {
            "exitCode": code,
            "reason": "Error" if code else "Completed",
            "startedAt": running["startedAt"],
            "finishedAt": timestamp(),
            "containerID": status["containerID"],
        }
        status["state"] = {"terminated": ended}
    elif "waiting" in status["state"] and status["lastState"]:
        status["state"] = status["lastState"]
    status.update(ready=False, started=False)


def exit_code(status: Json) -> int | None:
    code: int | None = status["state"].get("terminated", {}).get("exitCode")
    return code


@dataclass(slots=True)
class SimulatedContainer:
    """Moves one container through its states, by changing its `status` in place."""

    pod_uid: str
    spec: Json
    status: Json
    behaviour: Behaviour
    policy: RestartPolicy
    finishes: bool
    """Whether it exits by itself, with no rule that says so."""
    missing: str | None
    timers: Timers

    def advance(self) -> None:
        """Takes every step that is due."""
        while self._step():
            pass

    def _step(self) -> bool:
        state = self.status["state"]
        if "running" in state:
            return self._run()
        if "terminated" in state:
            return self._restart()
        return self._start()

    def _start(self) -> bool:
        status, behaviour, image = self.status, self.behaviour, self.spec["image"]
        reason = status["state"].get("waiting", {}).get("reason")
        if reason == _BACKING_OFF and self._backing_off():
            return False
        status["image"] = image
        if behaviour.pull_error:
            wait(status, "ImagePullBackOff", f'Back-off pulling image "{image}"')
        elif self.missing:
            wait(status, "CreateContainerConfigError", self.missing)
        elif not self.timers.reached(self.timers.began + behaviour.start_after, "starts late"):
            wait(status, "ContainerCreating")
        else:
            status["restartCount"] += bool(status["lastState"])
            run = f"{self.pod_uid}/{status['name']}/{status['restartCount']}"
            status.update(
                state={"running": {"startedAt": timestamp()}},
                started=True,
                imageID=f"{image.partition('@')[0]}@sha256:{_digest(image)}",
                containerID=_RUNTIME + _digest(run),
            )
            return True
        return False

    def _run(self) -> bool:
        if self.status["image"] != self.spec["image"]:
            terminate(self.status, 0)
            self.status["lastState"] = self.status["state"]
            wait(self.status, "ContainerCreating")
            return True
        began, code = self.timers.since(self.status, "running"), self._exit_code()
        end = began + (self.behaviour.run_for or 0)
        if code is not None and self.timers.reached(end, "is yet to exit"):
            terminate(self.status, code)
            return True
        self.status["ready"] = self.behaviour.ready
        return False

    def _restart(self) -> bool:
        if not self._restarts_after(exit_code(self.status)):
            return False
        self.status["lastState"] = self.status["state"]
        message = f"back-off {self._backoff()}s restarting failed container={self.status['name']}"
        wait(self.status, _BACKING_OFF, message)
        return True

    def _backing_off(self) -> bool:
        """A container that would now run well does not wait, so a test sees it recover at once."""
        end = self.timers.since(self.status, "waiting") + self._backoff()
        return self._restarts_after(self._exit_code()) and not self.timers.reached(end)

    def _backoff(self) -> int:
        restarts: int = self.status["restartCount"]
        return int(_BACKOFF.delay(restarts)) if restarts else 0

    def _exit_code(self) -> int | None:
        if self.behaviour.exit_code is not None:
            return self.behaviour.exit_code
        return 0 if self.finishes or self.behaviour.run_for is not None else None

    def _restarts_after(self, code: int | None) -> bool:
        return code is not None and (
            self.policy == "Always" or (self.policy == "OnFailure" and code != 0)
        )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
