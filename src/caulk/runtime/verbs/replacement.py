"""Deleting a child whose immutable field has changed, so that it can be made again.

Every step can be repeated. After a crash or a lost reply, the next pass finds the old child and
decides again, or finds it terminating and waits, or finds none and creates the new one.
"""

from typing import Literal, NoReturn, TypeAlias

import msgspec

from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.digests import digest
from caulk.kube.errors import ApiError, Conflict, Forbidden, UsageError
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.wire import Document
from caulk.runtime.spec.outcomes import Superseded, Wait
from caulk.runtime.state.fingerprints import content_digest
from caulk.runtime.state.ownership import refers_to, written_mark
from caulk.runtime.verbs.adoption import missing_marks
from caulk.runtime.verbs.blockers.dry_runs import DryRuns
from caulk.runtime.verbs.blockers.immutable import Immutable
from caulk.runtime.verbs.carried_values import CarriedValues
from caulk.runtime.verbs.initial_fields import InitialFields
from caulk.runtime.verbs.scope import ClusterScope

Recreate: TypeAlias = bool | Literal["orphan"]

APPLIED = "caulk.dev/applied"
"""An annotation with the digest of what was last applied, on a child that may be replaced."""

_CLAIM = Kind("v1", "PersistentVolumeClaim")
_HOLD_DATA = {
    ("", "Namespace"),
    ("", "PersistentVolume"),
    ("", "PersistentVolumeClaim"),
    ("apiextensions.k8s.io", "CustomResourceDefinition"),
}


def check_recreate(kind: Kind, recreate: object, initial: InitialFields | None) -> None:
    if recreate is not True and recreate != "orphan":
        raise UsageError(f'recreate= is True, False or "orphan", not {recreate!r}')
    if initial and kind == SECRET:
        raise UsageError(
            "a Secret cannot have both initial= and recreate=, since its owner would have to "
            "hold those values while it is replaced"
        )


def with_digest(kind: Kind, child: Json, compared: Json) -> Json:
    """Returns the child with the annotation `APPLIED`. A Secret's data is never hashed."""
    if kind == SECRET:
        return child
    metadata, applied = child["metadata"], digest({**compared, "metadata": None})
    annotations = {**metadata["annotations"], APPLIED: applied}
    return {**child, "metadata": {**metadata, "annotations": annotations}}


class Replacement:
    """The first half of replacing one child. Once `delete` has returned, its name is free."""

    def __init__(
        self, scope: ClusterScope, kind: Kind, old: Document, initial: InitialFields | None
    ) -> None:
        self._scope = scope
        self._kind = kind
        self._old = old
        self._live: Json = msgspec.json.decode(old.body)
        self._initial = initial
        self._name = f"{kind.kind} {old.meta.key}"

    async def delete(
        self, new: Json, refusal: Immutable, recreate: Recreate, *, retain: bool
    ) -> None:
        """Raises `refusal` with an explanation, unless the child may be replaced by `new`."""
        scope, kind, orphan = self._scope, self._kind, recreate == "orphan"
        cause = f"{', '.join(refusal.fields)} of {self._name} cannot be changed"
        why = self._objection(new, recreate, retain)
        if not (why or orphan):
            why = await self._claims_at_risk()
        if why := why or await self._rejection(new):
            refusal.message = f"{cause}, and {why}. The server says: {refusal.message}"
            raise refusal
        await self._carry(self._live)
        if not await scope.owner.confirm(f"Replacing {self._name}"):
            raise Superseded(f"{scope.owner} has changed, so {self._name} was not replaced")
        old = self._old
        if not scope.owner_id.tie_to(kind, old.meta) and (marks := missing_marks(old, new)):
            # It has been accepted for adoption, and only a child's going would wake the owner.
            old = await scope.writer.send(kind, old.meta.key, old, marks, "merge")

        def if_unchanged(live: Document) -> bool:
            if not live.meta.deleting and content_digest(live) != content_digest(old):
                raise Conflict(409, "Conflict", f"{self._name} has changed")
            return True

        await scope.writer.delete(kind, old, if_unchanged, "Orphan" if orphan else "Background")
        kept = ". Its dependents stay, and any that no new one takes over are yours to delete"
        scope.owner.reporter.info(
            "Recreating", f"{cause}, so it is deleted and made again{kept if orphan else ''}"
        )
        left = await scope.sources.cache.fetch(kind, old.meta.key)
        if left and left.meta.uid == old.meta.uid:
            await Replacement(scope, kind, left, self._initial).wait()

    async def wait(self) -> NoReturn:
        """Raises `Wait` for a child that is terminating. The owner is woken once it is gone."""
        await self._carry(self._live)
        held = f", and is held by {', '.join(f)}" if (f := self._old.meta.finalizers) else ""
        raise Wait(f"{self._name} must go before it is made again{held}", reason="Recreating")

    async def _carry(self, live: Json) -> None:
        if self._initial:
            carried = CarriedValues(self._scope, self._kind, self._old.meta.key)
            await carried.save(self._initial.values_in(live))

    def _objection(self, new: Json, recreate: Recreate, retain: bool) -> str | None:
        kind, scope, meta = (self._kind.group, self._kind.kind), self._scope, self._old.meta
        by_hand = "so it is never replaced: if it may go, use ctx.delete"
        if kind in _HOLD_DATA:
            return f"deleting it would destroy data, {by_hand}"
        if retain or ((mark := written_mark(self._kind, meta)) and mark.tie == "retained"):
            return f"it is retained, {by_hand}"
        if not recreate:
            return 'to replace it, apply it with recreate=True, or "orphan" to keep its dependents'
        if scope.owner.meta.deleting:
            return f"it is not replaced while {scope.owner} is being deleted"
        if doubt := scope.handle.incomplete_listing:
            return f"it is not replaced, because {doubt} in this pass"
        if meta.annotations.get(APPLIED, "") == new["metadata"]["annotations"].get(APPLIED):
            return (
                "it is not replaced, because it was made from this very object: somebody else, "
                "such as a webhook, has set that field. Leave it out, or name it in initial="
            )
        return None

    async def _claims_at_risk(self) -> str | None:
        is_stateful_set = (self._kind.group, self._kind.kind) == ("apps", "StatefulSet")
        if not (is_stateful_set and self._live["spec"].get("volumeClaimTemplates")):
            return None
        only = 'so it is replaced only by recreate="orphan"'
        if self._policy_may_delete_claims():
            return f"its claims may be deleted with it, {only}"
        # A change of policy reaches only the claims that have a pod, so the others must be read.
        meta = self._old.meta
        selection = Selection(_CLAIM, meta.namespace, metadata_only=True)
        try:
            claims = await self._scope.sources.cache.api.list(selection)
        except Forbidden:
            return (
                f"its claims may be deleted with it, {only}, or once caulk can list them: "
                "add PersistentVolumeClaim to reads=[...]"
            )
        owned = next((each.meta.name for each in claims if refers_to(each.meta, meta.uid)), None)
        return owned and f"its claim {owned} would be deleted with it, {only}"

    def _policy_may_delete_claims(self) -> bool:
        spec, generation = self._live["spec"], self._old.meta.generation
        policy = spec.get("persistentVolumeClaimRetentionPolicy", {}).get("whenDeleted")
        # A policy that has just been changed has yet to reach the claims.
        stale = self._live["status"].get("observedGeneration", generation) != generation
        return bool(policy == "Delete" or stale)

    async def _rejection(self, new: Json) -> str | None:
        scope = self._scope
        api, manager = scope.sources.cache.api, scope.controller.field_manager
        try:
            await DryRuns(api, self._kind, self._old, manager).create_exactly(new)
        except ApiError as error:
            return f"it is not replaced, because a new one would be refused: {error}"
        return None
