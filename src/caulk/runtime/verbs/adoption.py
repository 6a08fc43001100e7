"""Deciding whether to adopt an object that has the name of a wanted child, but is not ours."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.codec import Json
from caulk.kube.errors import Error, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key, Meta
from caulk.runtime.spec.outcomes import NotOurs, Superseded
from caulk.runtime.state.ownership import (
    MARK,
    OPERATOR_LABEL,
    OWNER_LABEL,
    Tie,
    mark_on,
    refers_to,
    written_mark,
)
from caulk.runtime.verbs.scope import ClusterScope

Adopt: TypeAlias = bool | Callable[[Any], bool]
"""Whether to adopt a namesake. A user's function takes a model, and one from `asking` JSON."""


def asking(function: Callable[[Any], object], decode: Callable[[bytes], Any]) -> Adopt:
    def ask(body: bytes) -> bool:
        answer = function(decode(body))
        if inspect.isawaitable(answer):
            if inspect.iscoroutine(answer):
                answer.close()
            raise UsageError("the function of adopt= cannot wait: write it with `def` or `lambda`")
        return bool(answer)

    return ask


class Adoption:
    def __init__(self, scope: ClusterScope) -> None:
        self._controller = scope.controller
        self._has_cluster = scope.has_cluster
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._reads = scope.reads
        self._home_reads = scope.home_reads

    async def check(self, kind: Kind, namesake: Document, *, asked: Adopt) -> None:
        """Raises unless the namesake may be adopted.

        After a refusal, its next change wakes the owner.
        """
        if refusal := await self._refusal(kind, namesake, asked):
            await self.follow(kind, namesake)
            raise NotOurs(f"{kind.kind} {namesake.meta.key} already exists{refusal}")
        if self._owner.orphaning:
            return  # `is_too_late` decides, and recording the orphaning has changed the owner.
        if not await self._owner.confirm(f"Adopting {kind.kind} {namesake.meta.key}"):
            raise Superseded(f"{self._owner} has changed, so {kind.kind} was not adopted")

    async def follow(self, kind: Kind, namesake: Document) -> None:
        """Has its changes wake the owner, as a child's would."""
        with suppress(Error):  # the back-off still brings another pass
            await self._reads.follow(kind, namesake.meta.key, namesake)

    def report(self, kind: Kind, key: Key) -> None:
        where = f" in cluster {self._owner_id.cluster}" if self._owner_id.cluster else ""
        self._owner.reporter.info("Adopted", f"Adopted {kind.kind} {key}{where}")

    def is_too_late(self, kind: Kind, namesake: Document, tie: Tie) -> bool:
        """Whether a deleted owner must leave a namesake as it is, which is reported if it stays.

        One that refers to the owner goes with it anyway. A near one that does not may just have
        been orphaned, and a new reference would delete it. If no watch saw the deletion, that is
        the only sign of ``--cascade=orphan``, so the far children are kept too.
        """
        owner = self._owner
        if not owner.meta.deleting:
            return False
        if tie == "retained":
            return owner.orphaning and not refers_to(namesake.meta, self._owner_id.uid)
        if tie == "finalizer":
            if owner.orphaning:
                self._report_kept(kind, namesake, ", because its children may have been orphaned")
            return owner.orphaning
        if not refers_to(namesake.meta, self._owner_id.uid):
            # All the children of a cluster-scoped owner are near, except those in other clusters.
            has_far = bool(self._owner_id.key.namespace or self._controller.remote_declared)
            others = ", and so do the children elsewhere"
            others = others if owner.suspect_orphaning() and has_far else ""
            why = "because it has no owner reference and may have been orphaned"
            self._report_kept(kind, namesake, f"{others}, {why}")
        return True

    def _report_kept(self, kind: Kind, namesake: Document, why: str) -> None:
        self._owner.reporter.warn(
            "NotAdopted",
            f"{kind.kind} {namesake.meta.key} stays after {self._owner} has gone{why}: "
            "delete what is not wanted",
        )

    async def _refusal(self, kind: Kind, found: Document, asked: Adopt) -> str | None:
        namesake = found.meta
        if other := await self._other_owner(kind, namesake):
            return f" and belongs to {other}, so it was left alone"
        # An owner that is being deleted may just have orphaned this very child.
        if self._owner.meta.deleting and not self._owner.is_taking_over(kind, namesake):
            return f", and {self._owner} is being deleted, so it adopts nothing"
        if self._cluster_was_renamed(kind, namesake):
            return None
        if callable(asked) and not asked(found.body):
            return " and the function of adopt= refuses it, so it was left alone"
        if not asked and self._has_lost_reference(kind, namesake):
            return (
                f" and has lost its owner reference to {self._owner}, so it was left alone as an "
                "orphan: put the reference back, delete it, or pass adopt=True"
            )
        if not asked:
            return (
                f" and is not a child of {self._owner}, so it was left alone: "
                "rename or delete one of them, or pass adopt=True"
            )
        return None

    def _has_lost_reference(self, kind: Kind, namesake: Meta) -> bool:
        mark = written_mark(kind, namesake)
        return mark is not None and mark.uid == self._owner_id.uid and not mark_on(kind, namesake)

    async def _other_owner(self, kind: Kind, namesake: Meta) -> str | None:
        owner_id = self._owner_id
        for reference in namesake.owner_references:
            if reference.controller and reference.uid != owner_id.uid:
                return f"{reference.kind} {reference.name}"
        mark = mark_on(kind, namesake)
        if mark is None or mark.uid == owner_id.uid:
            return None
        other = f"{mark.controller} {mark.owner} of operator {mark.operator}"
        if mark.tie == "reference":
            return other
        # Another controller's owner cannot be looked up, so nothing shows whether it has gone.
        if not owner_id.made(mark):
            return f"{other} (if that has gone, remove the annotation {MARK})"
        former = await self._owner.cache.fetch(owner_id.kind, mark.owner_key)
        if former is None or former.meta.uid != mark.uid:
            return None
        # A retained child does not change when its owner goes, so the owner is what must be
        # watched.
        self._home_reads.follow_own(mark.owner_key)
        return other

    def _cluster_was_renamed(self, kind: Kind, namesake: Meta) -> bool:
        """Whether this same owner made the namesake, under a cluster name that no longer exists."""
        mark, owner_id = mark_on(kind, namesake), self._owner_id
        if not (mark and mark.cluster and owner_id.made(mark) and mark.uid == owner_id.uid):
            return False
        return self._controller.remote_declared is not None and not self._has_cluster(mark.cluster)


def missing_marks(existing: Document, stamped: Json) -> Json | None:
    """Returns the patch that gives an object the labels, mark and owner reference of `stamped`."""
    now, ours = msgspec.json.decode(existing.body)["metadata"], stamped["metadata"]
    labels = {name: ours["labels"][name] for name in (OPERATOR_LABEL, OWNER_LABEL)}
    marks: Json = {"labels": labels, "annotations": {MARK: ours["annotations"][MARK]}}
    uid, references = labels[OWNER_LABEL], now.get("ownerReferences", [])
    marks["ownerReferences"] = [
        *(each for each in references if each["uid"] != uid),
        *(each for each in ours.get("ownerReferences", ()) if each["uid"] == uid),
    ] or None
    if not (patch := difference(now, merged(now, marks))):
        return None
    return {"metadata": {**patch, "resourceVersion": existing.meta.resource_version}}
