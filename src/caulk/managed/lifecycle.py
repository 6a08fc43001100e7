"""Observing an outside resource, and then creating, updating or deleting it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.managed import comparison
from caulk.managed.conditions import declare
from caulk.managed.details import DetailsPublisher
from caulk.managed.external import Details, External, Observation, Refused
from caulk.managed.filled import TAKEN_BACK, digest, unclaimed_late_fields
from caulk.managed.location import LOCATION, ExternalLocation
from caulk.managed.models import EXTERNAL_NAME
from caulk.managed.record import (
    FAILED,
    PENDING,
    REQUESTED,
    SUCCEEDED,
    WRITTEN,
    LastWritten,
    ResourceRecord,
    encoded,
)
from caulk.managed.secrets import SecretReader
from caulk.managed.state import BACKOFF, ResourceState
from caulk.runtime.api import Context
from caulk.runtime.library import CurrentPass, Superseded

T = TypeVar("T")

GRACE = 30.0
"""For this many seconds after a create, not finding the resource does not prove it absent."""
READ_DELAY = 1.0
"""The seconds that a write is given to show in what is read."""

_MOST_PATHS = 10


class PassProgress:
    """The step that a pass has reached, which gives the reason of its Event if it fails."""

    def __init__(self, timeout: float) -> None:
        self.reason = ""
        self.interrupted = False
        """Whether an operation outside was begun and has not returned."""
        self.timeout = timeout

    async def outside(self, reason: str, operation: Awaitable[T]) -> T:
        self.reason, self.interrupted = reason, True
        try:
            async with asyncio.timeout(self.timeout) as limit:
                result = await operation
        except TimeoutError:
            if limit.expired():
                raise Error(f"the server has not answered within {self.timeout:g} s") from None
            raise
        self.interrupted = False
        return result


class Lifecycle:
    def __init__(
        self,
        ctx: Context,
        external: External[Any, Any],
        record: ResourceRecord,
        publisher: DetailsPublisher,
        state: ResourceState,
        progress: PassProgress,
        allowed: frozenset[str],
        claim: Callable[[Observation | None], Awaitable[None]] | None,
    ) -> None:
        """`claim` raises if the resource that has just been looked up is another namespace's."""
        self._claim = claim
        self._ctx = ctx
        self._external = external
        self._record = record
        self._publisher = publisher
        self._state = state
        self._progress = progress
        self._allowed = allowed
        self._target: dict[str, str] = {}
        self._desired: Json = {}
        self._fingerprint = ""
        self._secret_versions: dict[str, str] = {}
        self._late: Json = {}
        self._unshown = record.written.unshown

    async def prepare(self, secret_reader: SecretReader) -> None:
        """Reads what the pass needs from Kubernetes.

        For a deletion it reads as little as it can.
        """
        external, record = self._external, self._record
        self._progress.reason = "CannotObserveExternalResource"
        location = record.location
        external.location, external.remembered = location.at, location.remembered
        if record.document.meta.deleting:
            external.location = external.location or await external.locate()
            return
        self._target = await external.locate() or external.location
        self._desired = await external.desired()
        self._fingerprint = comparison.fingerprint(
            external.parameters, external.hidden, secret_reader.versions
        )
        self._secret_versions = dict(secret_reader.versions)
        self._progress.reason = "CannotPublishConnectionDetails"
        external.published = await self._publisher.read()

    async def keep(self, poll: float) -> float:
        """Creates or updates the resource as needed. Returns the seconds until the next poll."""
        external = self._external
        if external.location and external.location != self._target:
            await self._check_old_location_is_empty()
            external.remembered = {}
        external.location = dict(self._target)
        seen = await self._observe()
        if seen is None and self._may_yet_appear():
            self._ctx.event("PendingExternalResource", "Waiting for the new resource to appear")
            return min(poll, READ_DELAY + self._record.age(SUCCEEDED))
        if seen is None:
            return await self._create()

        self._ready(seen.ready, "Available" if seen.ready else "Unavailable")
        external.resource.status.at_provider = seen.status or None
        wanted, changes = await self._compare(seen)
        await self._publish(seen.details)
        if changes and "Update" in self._allowed:
            await self._update(wanted, changes)
            return min(poll, READ_DELAY)
        self._state.update = None
        return poll if seen.again is None else min(poll, max(seen.again, READ_DELAY))

    async def end(self) -> float | None:
        """Deletes the resource.

        Returns the seconds to wait, or `None` once it has certainly gone.
        """
        ctx, record, state = self._ctx, self._record, self._state
        self._ready(False, "Deleting")
        # The controllers behind the other finalizers may still be using the resource.
        if len(record.document.meta.finalizers) > 1:
            return BACKOFF.longest
        if await self._observe() is None:
            recent = record.age(PENDING) < self._progress.timeout + GRACE
            in_flight = record.create_is_open and recent and not state.seen
            return READ_DELAY if in_flight or self._may_yet_appear() else None

        await record.save(self._identity())
        owner = CurrentPass.of(ctx).owner
        # The object may have been paused or orphaned since the pass began.
        if not await owner.is_unchanged():
            record.check(latest := owner.latest())
            if latest.meta.finalizers != record.document.meta.finalizers:
                raise Superseded(f"{owner} has changed")
        gone = await self._progress.outside("CannotDeleteExternalResource", self._external.delete())
        if not state.deletes:
            ctx.event("DeletedExternalResource", "Asked for the outside resource to be deleted")
        state.deletes += 1
        if gone is True or await self._observe() is None:
            return None
        return BACKOFF.delay(state.deletes)

    async def _observe(self) -> Observation | None:
        seen = await self._progress.outside(
            "CannotObserveExternalResource", self._external.observe()
        )
        # Only now is it known which resource is meant, and nothing of it has been saved or shown.
        if self._claim and (seen or not self._record.document.meta.deleting):
            await self._claim(seen)
        self._state.seen |= seen is not None
        return seen

    def _may_yet_appear(self) -> bool:
        # Even a resource that has been seen may be missed by a lagging read, and creating it again
        # could make a duplicate.
        harmless = self._external.repeatable or self._record.document.meta.deleting
        return self._record.age(SUCCEEDED) < GRACE and not (self._state.seen and harmless)

    async def _check_old_location_is_empty(self) -> None:
        was = self._external.location
        if await self._observe() is not None or self._may_yet_appear():
            key = next(k for k in was | self._target if was.get(k) != self._target.get(k))
            raise Error(
                f"{key} cannot change from {was.get(key, '')!r} while the outside resource exists. "
                f"Change it back, or to leave that one behind, remove the annotation {LOCATION}"
            )

    async def _create(self) -> float:
        ctx, record = self._ctx, self._record
        self._external.resource.status.at_provider = None
        if "Create" not in self._allowed:
            self._ready(False, "Unavailable")
            raise Error("the outside resource does not exist, and managementPolicies lacks Create")
        # Create the Secret first, since the server may reveal the details only once.
        await self._publish(None)
        self._progress.reason = "CannotUpdateManagedResource"
        await record.save(self._identity() | record.stamp(PENDING), add_finalizer=True)
        self._ready(False, "Creating")
        state = self._state
        seen_before, state.seen, state.update = state.seen, False, None
        try:
            creating = self._external.create(self._desired)
            details = await self._progress.outside("CannotCreateExternalResource", creating)
        except Refused:
            state.seen = seen_before
            await record.save_with_retries(record.stamp(FAILED))
            raise
        # The Event names the resource, so that the name is not lost if saving it fails.
        name = self._external.name
        ctx.event("CreatedExternalResource", f"Created the outside resource {name}")
        await self._conclude(record.stamp(SUCCEEDED), details, unseen=True)
        state.missing.created(self._source())
        return 0

    async def _compare(self, seen: Observation) -> tuple[Json, list[str]]:
        """Returns the wanted state and what differs from it.

        It also saves late-initialized fields, the resource's identity and the finalizer.
        """
        external, record, written = self._external, self._record, self._record.written
        filled = unclaimed_late_fields(before := record.filled, external.parameters)
        taken_back = [key for key, value in filled.items() if value == TAKEN_BACK]
        # The user never asked for those values, so their removal is no wish to have them cleared.
        claimed = {key: value for key, value in written.fields.items() if key not in taken_back}
        # The last write may have set a field that does not show, and that is no longer wanted so.
        source_changed = written.source and written.source != self._source()
        if "LateInitialize" in self._allowed:
            found = comparison.late_values(external, self._desired, seen.state, claimed)
            self._late = {key: value for key, value in found.items() if key not in taken_back}
            self._desired = self._late | {k: v for k, v in self._desired.items() if v is not None}
        late = self._late
        wanted = comparison.completed(external, self._desired, seen.state, claimed)
        changes = [*self._differences(wanted, seen), *seen.outdated]
        if written.hidden != self._fingerprint or source_changed:
            changes.append("fields that cannot be read back")

        notes = self._identity() | ({} if changes else self._written())
        notes |= record.note_filled(late=filled | {key: digest(late[key]) for key in late})
        if record.create_is_open:
            notes |= record.stamp(SUCCEEDED)
        self._progress.reason = "CannotUpdateManagedResource"
        await record.save(notes, parameters=late and record.parameters() | late, add_finalizer=True)
        if news := [key for key in taken_back if before.late[key] != TAKEN_BACK]:
            self._ctx.event(
                "LateValueRemoved",
                f"{', '.join(news)} was late-initialized, and has been removed from the spec. It "
                "stays as it is outside: to clear it there, give it an empty value",
            )
        return wanted, changes

    def _differences(self, wanted: Json, seen: Observation) -> list[str]:
        """Returns the paths that differ, other than those that the server does not show."""
        external, missing = self._external, self._state.missing
        forms = external.normalize(wanted), external.normalize(seen.state)
        paths = comparison.differences(*forms, external.hidden)
        if external.shows_all:
            self._unshown = []
            return [*paths]
        absent = {path for path, is_missing in paths.items() if is_missing}
        known = absent.intersection(self._record.written.unshown)
        missing.observed(absent - known)
        learnt = missing.unshown(self._source()) if missing.writes else set()
        self._unshown = sorted(known | learnt)
        return [path for path in paths if path not in self._unshown]

    async def _update(self, wanted: Json, changes: list[str]) -> None:
        what = ", ".join(changes[:_MOST_PATHS]) + (" and more" if changes[_MOST_PATHS:] else "")
        update = hash(msgspec.json.encode([wanted, changes, self._fingerprint], order="sorted"))
        self._progress.reason = reason = "CannotUpdateExternalResource"
        if not self._state.may_update(update):
            raise Error(f"still different after an update, so updates are slowed: {what}")
        details = await self._progress.outside(reason, self._external.update(wanted))
        self._ctx.event("UpdatedExternalResource", f"Updated {what}")
        await self._conclude({}, details, unseen=bool(self._state.missing.writes))
        self._state.updated(update)
        self._state.missing.updated(source := self._source())
        # A field that shows now, and has gone by the next pass, is being removed by somebody.
        if self._state.missing.unshown(source) and (seen := await self._observe()):
            self._differences(wanted, seen)

    async def _conclude(self, notes: dict[str, str], details: Details | None, unseen: bool) -> None:
        """Saves the record and publishes the details.

        Neither can be obtained again, so each is tried even if the other fails. `unseen` says that
        the write had fields which the server has yet to show.
        """
        self._progress.reason = "CannotUpdateManagedResource"
        try:
            await self._record.save_with_retries(notes | self._identity() | self._written(unseen))
        finally:
            await self._publish(details)

    async def _publish(self, details: Details | None) -> None:
        reason, self._progress.reason = self._progress.reason, "CannotPublishConnectionDetails"
        await self._publisher.publish(details)
        self._progress.reason = reason

    def _ready(self, ready: bool, reason: str) -> None:
        declare(self._ctx, self._external.resource, "Ready", ready, reason)

    def _identity(self) -> dict[str, str]:
        external = self._external
        location = ExternalLocation(
            self._record.document.meta.uid, external.location, external.remembered
        )
        known = location.at or location.remembered
        return {EXTERNAL_NAME: external.name, LOCATION: encoded(known and location)}

    def _written(self, unseen: bool = False) -> dict[str, str]:
        fields = comparison.claims(self._external, self._desired)
        source = self._source() if self._unshown or unseen else ""
        return {WRITTEN: encoded(LastWritten(fields, self._fingerprint, self._unshown, source))}

    def _source(self) -> str:
        """A digest of all that the wanted state comes from. It holds no Secret's data.

        A user's request to reconcile counts too, since the server may have learnt a field that it
        used to ignore.
        """
        parameters = self._external.parameters | self._late
        return digest([parameters, self._secret_versions, self._record.notes.get(REQUESTED, "")])
