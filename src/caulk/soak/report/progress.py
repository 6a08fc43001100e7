"""How far the samples got, and what work a run drew from the operator."""

from typing import Literal

import msgspec

State = Literal["ready", "failed", "unfinished", "unknown"]
"""A sample is `unknown` if its status has nothing by which to tell."""


class ReachedCondition(msgspec.Struct, frozen=True):
    type: str
    status: str
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.type}={self.status}" + (f" ({self.reason})" if self.reason else "")


class SampleProgress(msgspec.Struct, kw_only=True):
    """Where the first copy of one custom sample came to rest, with no fault injected."""

    kind: str
    name: str
    state: State
    why: str = ""
    """For a sample that failed or did not finish, the condition or phase, with its message."""
    conditions: list[ReachedCondition] = []
    stage: str = ""
    """Its `status.phase` or `status.state`."""
    edits: list[str] = []
    """The fields that edits changed."""
    dropped_edits: list[str] = []
    """Each edit that was tried and given up, with the reason."""


class RunProgress(msgspec.Struct, kw_only=True):
    samples: list[SampleProgress] = []
    made: dict[str, int] = {}
    """The objects that the operator made for one copy of the samples, by kind."""
    pods_run: int = 0
    """The pods of one copy that became ready or completed, whichever controller made them."""
    pods_completed: int = 0
    own_names: bool = False
    """Whether the samples work only under their own names, so that no fresh name was tried."""

    def lacks(self, earlier: "RunProgress") -> list[str]:
        """What an earlier run exercised and this one did not. Amounts may differ."""
        missing = [f"no {kind} was made" for kind in earlier.made if kind not in self.made]
        if earlier.pods_run and not self.pods_run:
            missing.append("no pod ran")
        if earlier.pods_completed and not self.pods_completed:
            missing.append("no pod completed")
        if self.own_names and not earlier.own_names:
            missing.append("no fresh name was tried")
        for old in earlier.samples:
            alike = [each for each in self.samples if each.kind == old.kind]
            gaps = sorted((_gaps(old, each) for each in alike), key=len)
            missing += gaps[0] if gaps else [f"no sample had the kind {old.kind}"]
        return list(dict.fromkeys(missing))


def _gaps(old: SampleProgress, new: SampleProgress) -> list[str]:
    reached = {(each.type, each.status) for each in new.conditions}
    states = [
        f"{each.type}={each.status}"
        for each in old.conditions
        if (each.type, each.status) not in reached
    ]
    if old.stage and old.stage != new.stage:
        states.append(old.stage)
    return [
        *(f"no {old.kind} reached {state}" for state in states),
        *(f"no edit changed {old.kind} {path}" for path in old.edits if path not in new.edits),
    ]
