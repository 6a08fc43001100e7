"""What is saved on a managed resource itself, so that it survives a restart."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.backoff import Backoff
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Unreachable
from caulk.kube.wire import Document
from caulk.managed.comparison import Claims
from caulk.managed.filled import Filled
from caulk.managed.location import LOCATION, ExternalLocation, location_in
from caulk.managed.models import EXTERNAL_NAME
from caulk.managed.policies import PAUSED
from caulk.runtime.library import Owner, Superseded

FINALIZER = "finalizer.managedresource.crossplane.io"
PENDING, SUCCEEDED, FAILED = (
    f"crossplane.io/external-create-{each}" for each in ("pending", "succeeded", "failed")
)
POLL_INTERVAL = "crossplane.io/poll-interval"
REQUESTED = "crossplane.io/reconcile-requested-at"
WRITTEN = "caulk.dev/external-written"
FILLED = "caulk.dev/external-filled"
HELD = "caulk.dev/external-held"

_USERS_KEYS = {EXTERNAL_NAME, PAUSED, POLL_INTERVAL, REQUESTED}
_KEYS = _USERS_KEYS | {PENDING, SUCCEEDED, FAILED, LOCATION, WRITTEN, FILLED, HELD}
_CHECKED = [
    ("metadata", "generation"),
    *(("metadata", "annotations", key) for key in sorted(_KEYS)),
]
_NEVER = datetime.fromtimestamp(0, UTC)
_SAVE_BACKOFF = Backoff(0.25, 8)
_SAVE_ATTEMPTS = 7


class LastWritten(msgspec.Struct, omit_defaults=True):
    """What the spec asked for when the outside resource last matched it."""

    fields: Claims = {}
    hidden: str = ""
    unshown: list[str] = []
    """The paths that the server has been found not to show."""
    source: str = ""
    """A digest of what the last write came from, kept until the server has shown all of it."""


class _RawSpec(msgspec.Struct):
    spec: msgspec.Raw


_decode = msgspec.json.Decoder(_RawSpec).decode


class ResourceRecord:
    """The spec and annotations as this pass knows them: as it found them, and as it saved them."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self.document = document = owner.latest()
        self.spec = _spec(document)
        self.notes = _notes(document)
        self.has_finalizer = FINALIZER in document.meta.finalizers

    def parameters(self) -> Json:
        """A copy of ``forProvider``."""
        copy: Json = msgspec.json.decode(msgspec.json.encode(self.spec.get("forProvider") or {}))
        return copy

    @property
    def location(self) -> ExternalLocation:
        return location_in(self.notes, self.document.meta.uid)

    @property
    def written(self) -> LastWritten:
        try:
            return msgspec.json.decode(self.notes[WRITTEN], type=LastWritten)
        except (KeyError, msgspec.DecodeError):
            return LastWritten()

    @property
    def filled(self) -> Filled:
        try:
            return msgspec.json.decode(self.notes[FILLED], type=Filled)
        except (KeyError, msgspec.DecodeError):
            return Filled()

    def note_filled(self, **changes: Any) -> dict[str, str]:
        """Returns that annotation with these fields changed."""
        filled = msgspec.structs.replace(self.filled, **changes)
        return {FILLED: encoded((filled.references or filled.late) and filled)}

    @property
    def create_is_open(self) -> bool:
        """Whether a create was begun, and its result was never recorded."""
        if PENDING not in self.notes:
            return False
        begun = self._time(PENDING) or datetime.now(UTC)
        return all((self._time(key) or _NEVER) < begun for key in (SUCCEEDED, FAILED))

    def age(self, key: str) -> float:
        return abs((datetime.now(UTC) - (self._time(key) or _NEVER)).total_seconds())

    def stamp(self, key: str) -> dict[str, str]:
        """Returns this annotation with a time later than the others', even if clocks disagree."""
        others = (self._time(each) or _NEVER for each in (PENDING, SUCCEEDED, FAILED))
        now = max(datetime.now(UTC), max(others) + datetime.resolution).astimezone(UTC)
        return {key: now.strftime("%Y-%m-%dT%H:%M:%S.%fZ")}

    async def save(
        self,
        notes: Mapping[str, str],
        *,
        parameters: Json | None = None,
        add_finalizer: bool = False,
    ) -> None:
        """Saves only if what the pass relies on is still so, and otherwise ends the pass."""
        patch: Json = {"metadata": {}}
        if changed := {k: v for k, v in notes.items() if self.notes.get(k, "") != v}:
            patch["metadata"]["annotations"] = changed
        if parameters and (edits := difference(self.spec.get("forProvider") or {}, parameters)):
            patch["spec"] = {"forProvider": edits}
        if not (changed or "spec" in patch or (add_finalizer and not self.has_finalizer)):
            return

        def decide(document: Document) -> Json:
            self.check(document)
            finalizers = document.meta.finalizers
            if add_finalizer and FINALIZER not in finalizers:
                patch["metadata"]["finalizers"] = [*finalizers, FINALIZER]
            return patch

        await self._owner.amend(decide, relies_on=_CHECKED)
        self.spec = merged(self.spec, patch.get("spec", {}))
        self.notes |= changed
        self.has_finalizer |= add_finalizer

    async def save_with_retries(self, notes: Mapping[str, str]) -> None:
        """Records what has happened outside, even if the object has changed in the meantime."""
        if not (changed := {k: v for k, v in notes.items() if self.notes.get(k, "") != v}):
            return
        for attempt in range(1, _SAVE_ATTEMPTS + 1):
            try:
                await self._owner.amend(lambda _: {"metadata": {"annotations": changed}})
                break
            except (ApiError, Unreachable):
                if attempt == _SAVE_ATTEMPTS:
                    raise
                await asyncio.sleep(_SAVE_BACKOFF.delay(attempt))
        self.notes |= changed

    def check(self, document: Document) -> None:
        now = _spec(document), _notes(document), document.meta.deleting
        if now != (self.spec, self.notes, self.document.meta.deleting):
            raise Superseded(f"{document.meta.key} has changed")

    def _time(self, key: str) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.notes[key])
        except (KeyError, ValueError):
            return None
        return moment if moment.tzinfo else None


def encoded(value: Any) -> str:
    return msgspec.json.encode(value, order="sorted").decode() if value else ""


def _spec(document: Document) -> Json:
    spec: Json = msgspec.json.decode(_decode(document.body).spec)
    return spec


def _notes(document: Document) -> dict[str, str]:
    return {key: value for key, value in document.meta.annotations.items() if key in _KEYS}
