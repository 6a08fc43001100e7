"""What to do about a namesake that is not ours."""

from typing import Any

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Meta
from caulk.runtime.controller import Controller
from caulk.runtime.outcomes import NotOurs, Superseded
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.ownership import MARK, OPERATOR_LABEL, OWNER_LABEL, Parent, mark_on


async def check_adoption(
    controller: Controller[Any],
    owner: Owner,
    parent: Parent,
    kind: Kind,
    namesake: Document,
    *,
    asked: bool,
) -> None:
    """Raises unless it may be taken over."""
    what, us = f"{kind.kind} {namesake.meta.key} already exists", f"{parent.kind.kind} {parent.key}"
    if rival := await _rival(owner, parent, kind, namesake.meta):
        raise NotOurs(f"{what} and belongs to {rival}, so it was left alone")
    if owner.meta.deleting:  # and may have orphaned this very child
        raise NotOurs(f"{what}, and {us} is being deleted, so it adopts nothing")
    if not asked and not _cluster_was_renamed(controller, parent, kind, namesake.meta):
        raise NotOurs(
            f"{what} and is not a child of {us}, so it was left alone: "
            "rename or delete one of them, or pass adopt=True"
        )
    if not await owner.confirm():
        raise Superseded(f"{us} has changed, so {kind.kind} was not adopted")


def missing_marks(existing: Document, stamped: Json) -> Json | None:
    """The patch that makes an object a child as `stamped` would be, and changes nothing else."""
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


async def _rival(owner: Owner, parent: Parent, kind: Kind, namesake: Meta) -> str | None:
    for reference in namesake.owner_references:
        if reference.controller and reference.uid != parent.uid:
            return f"{reference.kind} {reference.name}"
    mark = mark_on(kind, namesake)
    if mark is None or mark.uid == parent.uid:
        return None
    rival = f"{mark.controller} {mark.owner} of operator {mark.operator}"
    if mark.tie == "reference":
        return rival
    if not parent.made(mark):  # so there is no telling whether that owner has gone
        return f"{rival} (if that has gone, remove the annotation {MARK})"
    former = await owner.cache.fetch(parent.kind, mark.owner_key)
    return rival if former and former.meta.uid == mark.uid else None


def _cluster_was_renamed(
    controller: Controller[Any], parent: Parent, kind: Kind, namesake: Meta
) -> bool:
    """Whether this very owner made it, under a name for the cluster that is no more."""
    mark, reach = mark_on(kind, namesake), controller._reach
    if not (mark and reach and mark.cluster and parent.made(mark) and mark.uid == parent.uid):
        return False
    return not reach._has(mark.cluster)
