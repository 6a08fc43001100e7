"""The pass that is still due when an object is edited and deleted before it is reconciled.

Only `reconcile` knows whether the edit retains a child. No mode could stop that function from
having effects outside the cluster, and invented replies would make those effects wrong. So it runs
for real, as it would have if the operator had kept up, and only before `finalize` first does. An
annotation keeps that order across restarts.
"""

from typing import NamedTuple

import msgspec

from caulk.kube.errors import Forbidden, Invalid
from caulk.kube.wire import Document, Meta
from caulk.runtime.engine import takeover
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.outcomes import Outcome, Result
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.deletions import ObservedDeletion
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.verbs.pass_scope import PassScope
from caulk.runtime.verbs.status import status_of

ATTEMPTS = 3
RETRY = 1.0
"""Seconds between attempts. The controller's back-off could hold the deletion for minutes."""


class _Record(msgspec.Struct, omit_defaults=True):
    uid: str
    finalizing: int | None = None
    """The generation at which `finalize` began. Without one, the last reconcile is due."""
    takeover: bool = False


class LastReconcile(NamedTuple):
    scope: PassScope
    deletion: ObservedDeletion

    async def is_due(self) -> bool:
        state, owner = self.scope.state, self.scope.owner
        record = self._record()
        if self.deletion.takeover is None:
            unfinished = record.takeover if record else await takeover.is_unfinished(self.scope)
            self.deletion.takeover = unfinished
        if self.deletion.finalizing is not None or (record and record.finalizing is not None):
            return False
        if self.deletion.gave_up or self.deletion.reconciles >= ATTEMPTS or not self._can_matter():
            return False
        if state.reconciled is not None:
            return state.reconciled != revision(owner.meta)
        if self.deletion.takeover:
            return True
        return record is not None or _status_is_behind(owner.latest(), self.scope.running.spec)

    async def begin(self) -> None:
        """Records that it is due, since the status that a waiting pass writes would hide that."""
        await self._save(_Record(self.deletion.uid, takeover=bool(self.deletion.takeover)))

    def conclude(self, outcome: Outcome) -> Outcome:
        """Schedules the next pass. The outcome that it returns leaves ``Ready`` alone."""
        if outcome.result is Result.SUPERSEDED:
            return outcome
        self.deletion.reconciles += 1
        spent = self.deletion.reconciles >= ATTEMPTS
        self.scope.again = RETRY if outcome.result is Result.ERROR and not spent else 0
        if outcome.result is Result.DONE:
            if spent and self.scope.state.changed:
                self.give_up("it keeps changing")
        elif spent or outcome.result is not Result.ERROR:
            self.give_up(outcome.message)
        return Outcome(Result.SUPERSEDED, message=f"{self.scope.owner} is being deleted")

    def give_up(self, why: str) -> None:
        self.deletion.gave_up = True
        owner = self.scope.owner
        if self.deletion.takeover:
            owner.reporter.warn(
                "NotTakenOver",
                f"{owner} is deleted before a pass could adopt all that the earlier operator has "
                f"made for it, so children without an owner reference may stay: {why}",
            )
        else:
            owner.reporter.warn("EditMissed", edit_missed(str(owner), why))

    async def rule_out(self) -> None:
        """Records that `finalize` begins, after which `reconcile` must never run again."""
        deletion, owner, record = self.deletion, self.scope.owner, self._record()
        if not self._can_matter():
            return
        began = record.finalizing if record else None
        began = deletion.finalizing if began is None else began
        generation = owner.meta.generation
        if began is None:
            await self._save(_Record(deletion.uid, generation))
        elif began < generation and not deletion.gave_up and not deletion.orphaning:
            endpoint = await owner.cache.api.endpoint(owner.id.kind)
            # Without a status subresource, finalize's own writes make new generations.
            if endpoint.has_status:
                self.give_up("finalize had already begun")
        deletion.finalizing = generation if began is None else began

    def _can_matter(self) -> bool:
        """A library whose handlers add the finalizer never retains a child."""
        running, state = self.scope.running, self.scope.state
        if running.spec.reconcile is None or not running.spec.adds_finalizer:
            return False
        if self.deletion.takeover:
            return True
        return self.scope.owner.far_children.exist or has_near_children(running, state)

    def _record(self) -> _Record | None:
        key = self.scope.running.spec.deletion_annotation
        try:
            record = msgspec.json.decode(self.scope.owner.meta.annotations[key], type=_Record)
        except (KeyError, msgspec.DecodeError):
            return None
        return record if record.uid == self.deletion.uid else None

    async def _save(self, record: _Record) -> None:
        if record == self._record():
            return
        key = self.scope.running.spec.deletion_annotation
        patch = {"metadata": {"annotations": {key: msgspec.json.encode(record).decode()}}}
        try:
            await self.scope.owner.amend(lambda _: patch)
        except (Forbidden, Invalid) as error:
            # An admission rule may allow no change to a deleted object except to its finalizers.
            PassLog(self.scope.handle).warning("Could not write %s: %s", key, str(error))


def revision(meta: Meta) -> int:
    """A hash that changes when a user edits the spec, the labels or the annotations."""
    # The records of any of caulk's controllers are no edits.
    annotations = frozenset(x for x in meta.annotations.items() if "caulk.dev/" not in x[0])
    return hash((_last_edit(meta), frozenset(meta.labels.items()), annotations))


def has_near_children(running: RunningController, state: ObjectState) -> bool:
    """Whether garbage collection will delete any of the object's children."""
    children = running.sources.cached_children(state.key, state.uid)
    return any(mark.tie == "reference" for _, mark in children)


def edit_missed(owner: str, why: str) -> str:
    return (
        f"{owner} is deleted without a finished pass for its last edit, so a child that the edit "
        f"should retain may be deleted with it: {why}"
    )


def _last_edit(meta: Meta) -> int:
    """The generation of the spec. Deletion adds one, in the kinds that have generations."""
    return meta.generation - 1 if meta.deleting and meta.generation else meta.generation


def _status_is_behind(document: Document, controller: ControllerSpec) -> bool:
    """Whether a deleted object has been edited, and its status shows no finished pass since."""
    edited = _last_edit(document.meta)
    if edited <= 1:
        return False
    status = status_of(document)
    conditions = status.get("conditions")
    listed = conditions if isinstance(conditions, list) else []
    parts = [status, *(each for each in listed if isinstance(each, dict))]
    if any(each.get("observedGeneration") == document.meta.generation for each in parts):
        return False  # Release 0.1.0 left no other sign that finalize has begun.
    # Any other Ready may have been written by another controller.
    finished = {"type": "Ready", "status": "True", "observedGeneration": edited}
    return not (controller.writes_ready and any(finished.items() <= x.items() for x in parts))
