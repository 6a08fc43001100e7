"""Deciding whether to adopt an object that has the name of a wanted child, but is not ours."""

from contextlib import suppress

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Meta
from caulk.runtime.spec.outcomes import NotOurs, Superseded
from caulk.runtime.state.ownership import MARK, OPERATOR_LABEL, OWNER_LABEL, mark_on
from caulk.runtime.verbs.scope import ClusterScope


class Adoption:
    def __init__(self, scope: ClusterScope) -> None:
        self._controller = scope.controller
        self._has_cluster = scope.has_cluster
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._reads = scope.reads
        self._home_reads = scope.home_reads

    async def check(self, kind: Kind, namesake: Document, *, asked: bool) -> None:
        """Raises unless the namesake may be adopted.

        After a refusal, its next change wakes the owner.
        """
        if refusal := await self._refusal(kind, namesake.meta, asked):
            await self.follow(kind, namesake)
            raise NotOurs(f"{kind.kind} {namesake.meta.key} already exists{refusal}")
        if not await self._owner.confirm(f"Adopting {kind.kind} {namesake.meta.key}"):
            raise Superseded(f"{self._owner} has changed, so {kind.kind} was not adopted")

    async def follow(self, kind: Kind, namesake: Document) -> None:
        """Has its changes wake the owner, as a child's would."""
        with suppress(Error):  # the back-off still brings another pass
            await self._reads.follow(kind, namesake.meta.key, namesake)

    async def _refusal(self, kind: Kind, namesake: Meta, asked: bool) -> str | None:
        if other := await self._other_owner(kind, namesake):
            return f" and belongs to {other}, so it was left alone"
        # An owner that is being deleted may just have orphaned this very child.
        if self._owner.meta.deleting:
            return f", and {self._owner} is being deleted, so it adopts nothing"
        if not asked and not self._cluster_was_renamed(kind, namesake):
            return (
                f" and is not a child of {self._owner}, so it was left alone: "
                "rename or delete one of them, or pass adopt=True"
            )
        return None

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
