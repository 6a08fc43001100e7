"""How many managed resources exist, are Ready and are Synced, under crossplane-runtime's names."""

import time
from collections import Counter
from collections.abc import Sequence

import msgspec

from caulk.runtime.api import Operator
from caulk.runtime.library import (
    ControllerSpec,
    RunningController,
    check_seconds,
    metrics,
    operator_spec,
)

_DESCRIPTIONS = {
    "exists": "Managed resources of each kind.",
    "ready": "Managed resources whose condition Ready is True.",
    "synced": "Managed resources whose condition Synced is True.",
}


class _Condition(msgspec.Struct):
    type: object = None
    status: object = None


class _Status(msgspec.Struct):
    conditions: list[_Condition] | None = None


class _Object(msgspec.Struct):
    status: _Status | None = None


class StateMetrics:
    """Counts when it is scraped, but at most once in `interval` seconds."""

    def __init__(self, interval: float) -> None:
        self.controllers: list[ControllerSpec] = []
        self.interval = interval
        self._counts: dict[metrics.Labels, Counter[str]] = {}
        self._due = 0.0

    @classmethod
    def of(cls, app: Operator, interval: float) -> "StateMetrics":
        """An operator has only one, however many providers it holds."""
        check_seconds("state_metrics_interval=", interval)
        collectors = operator_spec(app).collectors
        if not (found := next((each for each in collectors if isinstance(each, cls)), None)):
            collectors.append(found := cls(interval))
        found.interval = min(found.interval, interval)
        return found

    def __call__(self, running: Sequence[RunningController]) -> list[metrics.Family]:
        managed = {_labels(each): each for each in running if each.spec in self.controllers}
        if time.monotonic() >= self._due or managed.keys() != self._counts.keys():
            self._counts = {labels: _count(each) for labels, each in managed.items()}
            self._due = time.monotonic() + self.interval
        return [
            metrics.gauge(
                f"crossplane_managed_resource_{state}",
                description,
                ("gvk",),
                {labels: counts[state] for labels, counts in self._counts.items()},
            )
            for state, description in _DESCRIPTIONS.items()
        ]


def _labels(running: RunningController) -> metrics.Labels:
    kind = running.spec.kind
    return (f"{kind.api_version}, Kind={kind.kind}",)


def _count(running: RunningController) -> Counter[str]:
    counts = Counter[str]()
    for entry in running.informer:
        status = msgspec.json.decode(entry.body, type=_Object).status or _Status()
        true = [each.type for each in status.conditions or () if each.status == "True"]
        counts.update(exists=1, ready=int("Ready" in true), synced=int("Synced" in true))
    return counts
