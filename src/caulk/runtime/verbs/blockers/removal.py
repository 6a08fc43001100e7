"""The writes that remove blockers.

One merge patch, exactly as a dry run accepted it, makes the wanted change and the removal together,
so the object is never in a state between the two. The server records that patch as an update, whose
fields a later apply could not drop. So a second write hands them to the manager that applies.

The first write leaves an annotation, and the second takes it away. If the operator stops between
them, or loses a reply, the next write to the object finishes the work and reports the removal.
"""

import time
from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.api import Api
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, Invalid, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key, document
from caulk.runtime.state.fingerprints import content_digest, digest
from caulk.runtime.state.objects import ClusterState
from caulk.runtime.verbs.blockers.dry_runs import MOST_DRY_RUNS, DryRuns, TooManyDryRuns
from caulk.runtime.verbs.blockers.immutable import Immutable, immutable_fields
from caulk.runtime.verbs.blockers.managed_fields import transferred
from caulk.runtime.verbs.blockers.paths import describe, without
from caulk.runtime.verbs.blockers.prediction import predict_apply
from caulk.runtime.verbs.blockers.schema import fetch_schema
from caulk.runtime.verbs.blockers.search import find_blockers, may_be_blocked

REMOVED = "caulk.dev/removed-fields"
REMEMBERED = 256
"""The most refusals that are remembered for one owner in one cluster."""
SEARCH_PERIOD = 600.0
"""A search that found nothing is repeated after this many seconds, as admission can change."""

_INTERIM_MANAGER = "caulk-removal"
_LONGEST_LIST = 4096
_ATTEMPTS = 8


class _Writer(Protocol):
    """The part of `Writer` that a removal uses. Importing that class would make a cycle."""

    on_removal: Callable[[str], None] | None

    def as_manager(self, manager: str) -> "_Writer": ...

    async def send(
        self, kind: Kind, key: Key, known: Document, patch: Json, how: Literal["merge"]
    ) -> Document: ...

    async def amend(
        self, kind: Kind, known: Document, decide: Callable[[Document], Json | None]
    ) -> Document | None: ...


class BlockerRemoval:
    """Removes blockers from objects of one kind.

    Each method returns the object as it left it, or raises `Conflict` if somebody else has changed
    the object.
    """

    def __init__(
        self, writer: _Writer, api: Api, state: ClusterState, manager: str, kind: Kind
    ) -> None:
        self._writer = writer
        self._api = api
        self._state = state
        self._manager = manager
        self._kind = kind

    async def for_apply(self, known: Document, intent: Json, refusal: Invalid) -> Document:
        """Removes the blockers of a refused apply. If there are none, raises `refusal` again.

        It is raised as `Immutable` if the apply changes a field that cannot be changed.
        """

        async def predict(live: Json) -> Json:
            if (schema := await fetch_schema(self._api, self._kind)) is None:
                refusal.message += (
                    ". The server publishes no OpenAPI schema for this kind, so fields that may "
                    "stand in the way were not looked for"
                )
                raise refusal
            _, entries = await self._read(known)
            return predict_apply(schema, live, entries, intent, self._manager)

        return await self._remove(known, intent, refusal, predict, _INTERIM_MANAGER)

    async def for_patch(
        self, known: Document, patch: Json, wanted: Json, refusal: Invalid
    ) -> Document:
        """As `for_apply`, for a merge patch. Nothing that `wanted` mentions is removed."""

        async def predict(live: Json) -> Json:
            return dict(merged(live, patch))

        return await self._remove(known, wanted, refusal, predict, self._manager)

    async def finish(self, known: Document) -> Document:
        """Reports the removal that the object's annotation tells of, and makes the second write."""
        if REMOVED not in known.meta.annotations:
            return known
        if (names := known.meta.annotations[REMOVED]) and self._writer.on_removal:
            where = f" in cluster {self._state.cluster}" if self._state.cluster else ""
            self._writer.on_removal(
                f"Removed from {self._kind.kind} {known.meta.key}{where} what the server refuses "
                f"beside the wanted fields: {names[:_LONGEST_LIST]}"
            )
        # The object's controller is likely to be answering the first write at this very moment.
        for _ in range(_ATTEMPTS):
            current, entries = await self._read(known)
            metadata: Json = {
                "annotations": {REMOVED: None},
                "resourceVersion": current.meta.resource_version,
            }
            if (handed := transferred(entries, _INTERIM_MANAGER, self._manager)) != entries:
                metadata["managedFields"] = handed
            try:
                left = await self._writer.send(
                    self._kind, known.meta.key, current, {"metadata": metadata}, "merge"
                )
            except (Conflict, NotFound):
                continue
            if content_digest(current) == content_digest(known):
                return left
            # The object has changed, so the caller must check again that it is still its child.
            break
        raise self._changed(known)

    async def _remove(
        self,
        known: Document,
        wanted: Json,
        refusal: Invalid,
        predict: Callable[[Json], Awaitable[Json]],
        manager: str,
    ) -> Document:
        target = self._kind, known.meta.key
        causes = sorted({(each.reason, each.field) for each in refusal.causes})
        question = digest(
            (content_digest(known), wanted, causes, time.monotonic() // SEARCH_PERIOD)
        )
        asked, fixed = (self._state.refused or {}).get(target, (None, ()))
        if asked == question:
            raise Immutable(refusal, fixed) if fixed else refusal
        dry_runs, blockers, fixed = DryRuns(self._api, self._kind, known, manager), None, ()
        try:
            if await may_be_blocked(dry_runs, wanted, refusal):
                refused = await predict(dry_runs.live)
                fixed = await immutable_fields(dry_runs, refused, refusal)
                blockers = await find_blockers(dry_runs, refused, wanted, refusal)
        except TooManyDryRuns:
            refusal.message += f". {MOST_DRY_RUNS} dry runs did not show what stands in the way"
        except NotFound:
            raise self._changed(known) from None
        if blockers is None:
            remembered = self._state.refused = self._state.refused or {}
            remembered[target] = question, fixed
            if len(remembered) > REMEMBERED:
                del remembered[next(iter(remembered))]
            raise Immutable(refusal, fixed) if fixed else refusal
        names = ", ".join(describe(refused, each) for each in blockers)
        note = {"metadata": {"annotations": {REMOVED: names[:_LONGEST_LIST]}}}
        patch = difference(dry_runs.live, merged(without(refused, blockers), note))

        def if_unchanged(live: Document) -> Json:
            if content_digest(live) != content_digest(known):
                raise self._changed(known)
            return {**patch, "metadata": {**patch["metadata"], "uid": known.meta.uid}}

        left = await self._writer.as_manager(manager).amend(self._kind, known, if_unchanged)
        if left is None:
            raise self._changed(known)
        return await self.finish(left)

    async def _read(self, known: Document) -> tuple[Document, list[Json]]:
        """Fetches the object and its ``managedFields``, which the cache does not keep."""
        whole = await self._api.get_whole(self._kind, known.meta.key)
        if whole is None or (current := document(self._kind, whole)).meta.uid != known.meta.uid:
            raise self._changed(known)
        return current, msgspec.json.decode(whole)["metadata"].get("managedFields", [])

    def _changed(self, known: Document) -> Conflict:
        return Conflict(409, "Conflict", f"{self._kind.kind} {known.meta.key} has changed")
