"""Reads from a sample's status how far it has got, whatever habits its operator has.

kstatus knows only `Ready`, `Stalled` and `Reconciling`, and takes any other object to be ready.
Most operators have conditions and phases of their own, so these are judged by their words.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from caulk.kube.codec import Json
from caulk.soak.report.progress import ReachedCondition, State

_FAILURE = frozenset(
    {"failed", "failure", "failing", "error", "errors", "errored", "degraded", "stalled"}
    | {"invalid", "irreconcilable", "denied", "rejected", "unhealthy", "unavailable"}
)
_RECONCILED = frozenset({"synced", "reconciled", "reconcile", "accepted", "valid"})
_COMPLETED = frozenset({"complete", "completed", "succeeded", "finished"})
_SUCCESS = frozenset(
    {"ready", "available", "deployed", "healthy", "provisioned", "established", "programmed"}
    | {"success", "successful", "installed", "applied", "bound", "synced", "reconciled"}
    | {"accepted", "valid", *_COMPLETED}
)
_UNDER_WAY = frozenset(
    {"pending", "creating", "provisioning", "initializing", "starting", "waiting", "installing"}
    | {"deploying", "updating", "upgrading", "reconciling", "issuing", "progress"}
)
_GOOD_STAGES = _SUCCESS | {"running", "active", "done"}
_NEGATIONS = frozenset({"no", "not"})
_SUMMARIES = ("Ready", "Available")
_ERROR_FIELDS = ("error", "errors", "errorMessage", "failureMessage", "failureReason")
_STAGE_FIELDS = ("phase", "state", "status")
_NO_ERROR = re.compile(r"\W*(none|nil|null|false|ok|no ?errors?|0)?\W*", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class SampleStatus(NamedTuple):
    state: State
    why: str = ""
    conditions: tuple[ReachedCondition, ...] = ()
    stage: str = ""

    @property
    def is_short(self) -> bool:
        return self.state in ("failed", "unfinished")

    def reaches(self, goal: "SampleStatus") -> bool:
        """Whether it has got as far as the goal. Conditions that are not true come and go."""
        return (
            self.state == goal.state
            and goal.stage in ("", self.stage)
            and _held(goal.conditions) <= _held(self.conditions)
        )

    def shared_with(self, other: "SampleStatus") -> "SampleStatus":
        held = _held(other.conditions)
        return self._replace(
            conditions=tuple(each for each in self.conditions if each.type in held),
            stage=self.stage if self.stage == other.stage else "",
        )


class _KopfRecord(msgspec.Struct):
    """What kopf keeps in an annotation for each handler, until all of them have ended."""

    started: str
    retries: int
    success: bool
    message: str = ""


def status_of(obj: Json) -> SampleStatus:
    status = given if isinstance(given := obj.get("status"), dict) else {}
    listed = given if isinstance(given := status.get("conditions"), list) else []
    messages = {
        _condition(each): str(each.get("message") or "")
        for each in listed
        if isinstance(each, dict) and "type" in each
    }
    state, cause = _judge(list(messages), stage := _stage(status), status.get("ready"))
    if isinstance(cause, ReachedCondition):
        message = messages[cause]
    else:
        message = str(status.get("message") or status.get("error") or status.get("reason") or "")
    why = f"{cause}: {message}".removesuffix(": ") if cause else ""
    # An error may be left from an earlier try, so it does not count beside a sign of success.
    if state in ("unknown", "unfinished") and (error := _recorded_error(status)):
        state, why = "failed", error
    if not why and (why := _failing_handler(obj)):
        state = "unfinished"
    return SampleStatus(state, why, tuple(messages), stage)


def _stage(status: Json) -> str:
    """`status.status` is often a sentence, which is no stage and may differ for every object."""
    texts = {key: each for key in _STAGE_FIELDS if isinstance(each := status.get(key), str)}
    stages = [each for key, each in texts.items() if each and (key != "status" or each.isalpha())]
    return next(filter(_is_failed_stage, stages), stages[0] if stages else "")


def _is_failed_stage(stage: str) -> bool:
    words = _words(stage)
    return bool(_FAILURE.intersection(words)) and not _NEGATIONS.intersection(words)


def _recorded_error(status: Json) -> str:
    """A field that is meant for errors, or a sentence that begins as "Failed to" does."""
    for key in _ERROR_FIELDS:
        if (error := status.get(key)) and not _NO_ERROR.fullmatch(str(error)):
            return f"status.{key}: {error}"
    for key in ("status", "message", "reason"):
        if isinstance(text := status.get(key), str):
            first, _, rest = text.partition(" ")
            if _is_failed_stage(first) and not (rest and _NO_ERROR.fullmatch(rest.split(",")[0])):
                return f"status.{key}: {text}"
    return ""


def _failing_handler(obj: Json) -> str:
    """kopf writes no condition for a handler that raises, and by default retries it for ever."""
    for key, value in (obj.get("metadata", {}).get("annotations") or {}).items():
        with suppress(msgspec.DecodeError, RecursionError):
            record = msgspec.json.decode(value, type=_KopfRecord)
            if record.message and not record.success:
                return f"the handler {key.rpartition('/')[2]}: {record.message}"
    return ""


def _judge(
    conditions: list[ReachedCondition], stage: str, ready: object
) -> tuple[State, ReachedCondition | str]:
    """Returns the state, and what shows that it falls short. Earlier rules outrank later ones."""
    if failure := next(filter(_is_failure, conditions), None):
        return "failed", failure
    if _is_failed_stage(stage):
        return "failed", f"the phase {stage}"
    words = _words(stage)
    # What has run to its end may rightly be no longer ready.
    if any(each.status == "True" and each.type.lower() in _COMPLETED for each in conditions):
        return "ready", ""
    if summaries := [each for name in _SUMMARIES for each in conditions if each.type == name]:
        return _all_true(summaries[:1])
    if _UNDER_WAY.intersection(words) or _NEGATIONS.intersection(words):
        return "unfinished", f"the phase {stage}"
    if _GOOD_STAGES.intersection(words) or ready is True:
        return "ready", ""
    if ready is False:
        return "unfinished", "status.ready=false"
    for each in conditions:
        if each.status == "True" and _ends_in(each, _SUCCESS if _is_negated(each) else _UNDER_WAY):
            return "unfinished", each
    steps = [each for each in conditions if _ends_in(each, _SUCCESS) and not _is_negated(each)]
    return _all_true(steps) if steps else ("unknown", "")


def _all_true(conditions: list[ReachedCondition]) -> tuple[State, ReachedCondition | str]:
    for each in conditions:
        if each.status != "True":
            return "failed" if _FAILURE.intersection(_words(each.reason)) else "unfinished", each
    return "ready", ""


def _is_failure(condition: ReachedCondition) -> bool:
    """Whether it is as `ReleaseFailed=True`, `NoErrors=False` or `Synced=False` are."""
    words = _words(condition.type)
    if _ends_in(condition, _FAILURE) or _FAILURE.intersection(words[:1]):
        return condition.status == ("False" if _is_negated(condition) else "True")
    return (
        condition.status == "False"
        and bool(_RECONCILED.intersection(words))
        and (_RECONCILED | _SUCCESS).issuperset(words)
        and not _UNDER_WAY.intersection(_words(condition.reason))
    )


def _is_negated(condition: ReachedCondition) -> bool:
    return bool(_NEGATIONS.intersection(_words(condition.type)))


def _ends_in(condition: ReachedCondition, words: frozenset[str]) -> bool:
    return bool(words.intersection(_words(condition.type)[-1:]))


def _condition(given: Json) -> ReachedCondition:
    return ReachedCondition(
        str(given["type"]), str(given.get("status")).capitalize(), str(given.get("reason") or "")
    )


def _held(conditions: Iterable[ReachedCondition]) -> set[str]:
    return {each.type for each in conditions if each.status == "True"}


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text.replace("UpToDate", "Ready"))]
