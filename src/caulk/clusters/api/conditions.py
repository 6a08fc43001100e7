"""Conditions that are made of other conditions."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from caulk.clusters.api.base import Gate, ObjectStatus

_TRUTH = {"True": True, "False": False, "Unknown": None}


class ConditionValue(NamedTuple):
    """The arguments of `caulk.Context.condition`, after the type."""

    status: bool | None
    reason: str = ""
    message: str = ""


def mirror(status: ObjectStatus, type: str, otherwise: ConditionValue) -> ConditionValue:
    found = status.condition(type)
    return ConditionValue(_TRUTH[found.status], found.reason, found.message) if found else otherwise


def summary(parts: Mapping[str, ConditionValue]) -> ConditionValue:
    """Combines conditions: false if any is false, or else unknown if any is unknown.

    The message names those conditions.
    """
    for status in (False, None):
        if bad := [f"* {k}: {v.message or v.reason}" for k, v in parts.items() if v[0] is status]:
            return ConditionValue(status, "", "\n".join(bad))
    return ConditionValue(True)


def gated(status: ObjectStatus, gates: Iterable[Gate] | None) -> dict[str, ConditionValue]:
    """The conditions that gates name. Each must be true, or false if its polarity is negative."""
    verdicts = {}
    for gate in gates or ():
        found = mirror(
            status, gate.condition_type, ConditionValue(None, message="not reported yet")
        )
        if found.status is not None and gate.polarity == "Negative":
            found = found._replace(status=not found.status)
        verdicts[gate.condition_type] = found
    return verdicts
