"""Getting a pass's status stored, and saying so when some of it cannot be."""

import asyncio
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Unreachable, UsageError
from caulk.kube.limits import MIB
from caulk.kube.secrecy import HIDDEN
from caulk.kube.wire import Document
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.outcomes import Outcome, Result, Superseded, outcome_of
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.status import StatusChanges, status_of

RESEND_AFTER = 600.0
"""Seconds until conditions that the server ignored are sent again, in case its schema has grown."""
MOST_ALTERED = 16
"""The most fields of one object that are reported to have had a credential hidden."""

# The API server answers 413 to a request over its own limit. What etcd or gRPC refuses, it passes
# on as a 500 that only these words tell from a passing fault.
_TOO_LARGE = re.compile(r"etcdserver: request is too large|message larger than max")
_LARGEST_REQUEST = 3 * MIB
_TIMES = re.compile(rb'"lastTransitionTime":"[^"]*",?')


@dataclass(slots=True)
class StatusNote:
    """A note of the problems that earlier passes had in storing the status.

    Most objects have none.
    """

    failed: bool = False
    """Whether some of the last pass's changes to the status were not stored."""
    ignored: int = 0
    """A hash of the last write of conditions that the server accepted and did not keep."""
    ignored_at: float = 0.0
    altered: frozenset[str] = frozenset()
    """The fields that have already been reported to have had a credential hidden."""

    children = ()

    @classmethod
    def find(cls, state: ObjectState) -> "StatusNote | None":
        note = state.notes.get(cls) if state.notes else None
        return note if isinstance(note, cls) else None

    @classmethod
    def of(cls, state: ObjectState) -> "StatusNote":
        if (note := cls.find(state)) is None:
            state.notes = state.notes or {}
            note = state.notes[cls] = cls()
        return note


class StatusWriter:
    def __init__(
        self,
        controller: ControllerSpec,
        owner: Owner,
        state: ObjectState,
        status: StatusChanges,
        handle: PassHandle,
        event: Callable[..., None],
    ) -> None:
        self._controller = controller
        self._owner = owner
        self._state = state
        self._status = status
        self._handle = handle
        self._event = event

    async def conclude(self, outcome: Outcome) -> Outcome:
        """Writes the status. Returns how the pass has ended, counting a write that failed."""
        done, status = outcome.result is Result.DONE, self._status
        observed = outcome.result is not Result.SUPERSEDED and not (
            done and self._owner.meta.deleting
        )
        if (
            observed
            and self._controller.writes_ready
            and not (done and "Ready" in status.conditions)
        ):
            status.set_condition("Ready", str(done), outcome.reason, outcome.message)
        elif outcome.reason == "Misfit" and not status.following:
            # The handler never saw the object, so it could not set its own condition.
            self._set_failure(outcome)
        try:
            await self._write(observed)
        except Superseded as error:
            return outcome if outcome.result is Result.ERROR else outcome_of(error)
        except Exception as error:
            StatusNote.of(self._state).failed = True
            if _is_refusal(error):
                return await self._write_reduced(outcome, error)
            if outcome.result is not Result.ERROR:
                return outcome_of(error)
            self._log_failure(error)  # The pass's own error says more, and causes a retry anyway.
        else:
            if note := StatusNote.find(self._state):
                note.failed = False
        return outcome

    async def abandon(self, seconds: float) -> None:
        """Writes the changes that a cancelled pass had made to the status so far."""
        try:
            async with asyncio.timeout(seconds):
                await self._write(observed=False)
        except Exception as error:
            self._log_failure(error)

    async def _write_reduced(self, outcome: Outcome, refusal: Exception) -> Outcome:
        """Writes ever smaller parts of a refused status, so that at least the failure is shown."""
        status = self._status
        failure = self._describe(refusal)
        if outcome.result in (Result.FAIL, Result.ERROR):
            message = f"{failure.message}. The pass had failed too: {outcome.message}"
            failure = msgspec.structs.replace(
                failure, message=message, bug=outcome.bug or failure.bug, after=outcome.after
            )
        # A condition of the pass's own may be the only Ready that its kind has.
        own_ready = "Ready" in status.conditions
        wordless = msgspec.structs.replace(failure, message="")
        steps = [(status.keep_only_conditions, failure), (status.discard, failure)]
        for drop, said in (*steps, (status.discard, wordless)):
            try:
                drop()
                self._set_failure(said, own_ready=own_ready)
                await self._write(observed=True)
                break
            except Exception as error:
                if said is wordless or not _is_refusal(error):
                    self._log_failure(error)
                    break
        return failure

    def _describe(self, refusal: Exception) -> Outcome:
        if not _is_too_large(refusal):
            outcome = outcome_of(refusal)
            return msgspec.structs.replace(
                outcome, message=f"the status was not stored: {outcome.message}"
            )
        message = (
            f"the status is too large to store: it has {self._status.size() / MIB:.1f} MiB, and "
            "etcd's usual limit for a whole object is 1.5 MiB. Only its conditions are kept current"
        )
        return Outcome(Result.ERROR, "StatusTooLarge", message)

    def _set_failure(self, failure: Outcome, *, own_ready: bool = False) -> None:
        controller = self._controller
        condition = controller.failure_condition
        if condition is None and (controller.writes_ready or own_ready):
            condition = "Ready", "False"
        if condition:
            self._status.set_condition(*condition, failure.reason, failure.message)

    def _log_failure(self, error: Exception) -> None:
        if not isinstance(error, Superseded):
            why = outcome_of(error).message
            PassLog(self._handle).warning("The status could not be written: %s", why)

    async def _write(self, observed: bool) -> None:
        owner, note = self._owner, StatusNote.find(self._state)
        endpoint = await owner.cache.api.endpoint(self._controller.kind)
        sent: list[Json] = []

        def needed(document: Document) -> Json | None:
            return self._status.patch(document, observed=observed, subresource=endpoint.has_status)

        def decide(document: Document) -> Json | None:
            patch = needed(document)
            recent = note and time.monotonic() - note.ignored_at < RESEND_AFTER
            if patch is None or (note and recent and note.ignored == _hash(patch, document)):
                return None
            sent.append(patch["status"])
            return patch

        try:
            await owner.amend(decide, subresource="status" if endpoint.has_status else "")
        except Unreachable:
            # The server may hang up on such a request before its answer can be read.
            if sent and len(msgspec.json.encode(sent[-1])) > _LARGEST_REQUEST:
                raise ApiError(413, "RequestEntityTooLarge", "the request is too large") from None
            raise
        self._report_altered()
        if sent and "conditions" in sent[-1] and not self._state.changed:
            stored = owner.latest()
            if not self._status.conditions_are_in(stored) and (patch := needed(stored)):
                self._note_ignored(patch, stored)

    def _report_altered(self) -> None:
        if not self._status.altered:
            return
        note = StatusNote.of(self._state)
        # A map's key is part of a field's name, and may itself be a credential.
        fields = {self._handle.secrets.hide(field) for field in self._status.altered}
        if new := sorted(fields - note.altered)[: MOST_ALTERED - len(note.altered)]:
            note.altered = note.altered.union(new)
            message = (
                f"a credential from a Secret was stored as {HIDDEN} in {', '.join(new)}. "
                "If the value is public, the operator's code can say so with reveal(value)"
            )
            self._warn("SecretInStatus", message)

    def _note_ignored(self, patch: Json, stored: Document) -> None:
        """Remembers, and reports once, conditions that the server dropped without an error.

        It does that when the kind's schema has no field for them.
        """
        note = StatusNote.of(self._state)
        if not note.ignored and (lost := self._status.conditions_missing_from(stored)):
            message = (
                f"the server did not keep the condition {', '.join(lost)}, since the schema of "
                f"{self._handle.kind} has no status.conditions to hold it"
            )
            self._warn("ConditionDropped", message)
        note.ignored, note.ignored_at = _hash(patch, stored), time.monotonic()

    def _warn(self, reason: str, message: str) -> None:
        PassLog(self._handle).warning("%s", message)
        self._event(reason, message, warning=True)


def _is_too_large(error: Exception) -> bool:
    return isinstance(error, ApiError) and (
        error.status == 413 or (error.status >= 429 and bool(_TOO_LARGE.search(error.message)))
    )


def _is_refusal(error: Exception) -> bool:
    """Whether the fault lies in what was written, so that writing less might succeed."""
    if not isinstance(error, ApiError):
        return isinstance(error, UsageError | TypeError | ValueError | RecursionError)
    by_admission = error.status == 403 and "cannot patch resource" not in error.message
    return by_admission or error.status in (400, 422) or _is_too_large(error)


def _hash(patch: Json, document: Document) -> int:
    """Hashes a write together with the status that it would change, ignoring transition times."""
    stored = status_of(document)
    return hash(_TIMES.sub(b"", msgspec.json.encode([patch["status"], stored], order="sorted")))
