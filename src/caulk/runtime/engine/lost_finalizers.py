"""Restores finalizers that others remove, and reports the objects that go without their cleanup.

``kubectl replace`` erases finalizers. They are put back beside the passes, since the object may be
deleted while its pass runs or waits for a worker.
"""

import asyncio
import logging
from typing import NamedTuple

from caulk.cache.informer import StoreChange
from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.kube.watch import Event
from caulk.kube.wire import Document, Key, Meta
from caulk.runtime.engine.last_reconcile import edit_missed, has_near_children, revision
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.objects import ClusterState, ObjectState
from caulk.runtime.state.ownership import OWNER_LABEL, OwnerId
from caulk.runtime.verbs.writer import Writer

log = logging.getLogger("caulk")

RETRY = 2.0


class _Loss(NamedTuple):
    finalizers: frozenset[str]
    missed_edit: bool = False
    """Whether it went with an edit that no pass has seen, and with children to be collected."""


class LostFinalizers:
    """Holds an entry for an object from the loss until it is mended or reported."""

    def __init__(self, running: RunningController) -> None:
        self._running = running
        self._spec = spec = running.spec
        self._ours = frozenset(
            (spec.children_finalizer, *(spec.finalizers if spec.finalize else ()))
        )
        self._losses: dict[tuple[Key, str], _Loss] = {}
        self._added = asyncio.Event()
        self._leading = False
        self._failure = ""

    def observe(self, change: StoreChange, state: ObjectState | None) -> None:
        """Looks for a lost finalizer in a change that the object's own pass did not make."""
        if not self._leading or change.old is None:
            return
        if change.new and not self._spec.finalize and state and not state.has_far_children:
            return  # This spares most changes the unpacking of both versions.
        old, new = change.old.document.meta, change.new.document.meta if change.new else None
        state = state if state and state.uid == old.uid else None
        if state and state.deletion and state.deletion.finalized:
            return
        lost, missed_edit = self._ours.intersection(old.finalizers), False
        if new and new.uid == old.uid:
            lost = lost.difference(new.finalizers)
            earlier = self._losses.get((old.key, old.uid))
            if earlier and earlier.finalizers.issubset(new.finalizers):
                del self._losses[old.key, old.uid]  # A pass has restored them first.
        elif state and "foregroundDeletion" not in old.finalizers:
            missed_edit = self._misses_edit(state, old)
        if lost or missed_edit:
            earlier = self._losses.get((old.key, old.uid), _Loss(frozenset()))
            self._losses[old.key, old.uid] = _Loss(lost | earlier.finalizers, missed_edit)
            self._added.set()

    def observe_event(self, event: Event, namespace: str) -> None:
        """Notices a deletion in the foreground, whose near children no finalizer can hold."""
        if not self._leading or event.document is None:
            return
        meta, running = event.document.meta, self._running
        if not (meta.deleting and "foregroundDeletion" in meta.finalizers):
            return
        state, deletion = running.objects.get(meta.key), running.deletions.of(meta)
        if state and state.uid == meta.uid and deletion and not deletion.foreground:
            deletion.foreground = True
            if self._misses_edit(state, meta):
                why = "a deletion in the foreground collects near children at once"
                self._warn(meta.key, meta.uid, "EditMissed", edit_missed(self._name(meta.key), why))

    def _misses_edit(self, state: ObjectState, meta: Meta) -> bool:
        edited = state.reconciled not in (None, revision(meta))
        return edited and not state.orphaning and has_near_children(self._running, state)

    async def run(self) -> None:
        """Runs on the leader alone."""
        self._leading = True
        while await self._added.wait():
            self._added.clear()
            for (key, uid), loss in list(self._losses.items()):
                try:
                    await self._settle(key, uid, loss)
                except Error as error:
                    if str(error) != self._failure:
                        log.warning("Cannot check the finalizers of %s: %s", key, str(error))
                    self._failure = str(error)
                    asyncio.get_running_loop().call_later(RETRY, self._added.set)
                else:
                    if self._losses.get((key, uid)) is loss:
                        del self._losses[key, uid]

    async def _settle(self, key: Key, uid: str, loss: _Loss) -> None:
        spec, running = self._spec, self._running
        cache = running.resources.cache

        def restore(document: Document) -> Json | None:
            meta = document.meta
            missing = sorted(loss.finalizers.difference(meta.finalizers))
            # Another shard, or somebody who means to hand the object over, has it now.
            if not missing or meta.deleting or not self._is_in_shard(meta):
                return None
            return {"metadata": {"finalizers": [*meta.finalizers, *missing]}}

        writer = Writer(cache, ClusterState(key, uid, running.queue, None), spec.field_manager)
        left = await cache.fetch(spec.kind, key)
        if left is not None:
            left = await writer.amend(spec.kind, left, restore) if left.meta.uid == uid else None
        if left is None:
            self._report(key, uid, loss)
        elif left.meta.deleting and (lost := loss.finalizers.difference(left.meta.finalizers)):
            self._report(key, uid, _Loss(lost))

    def _is_in_shard(self, meta: Meta) -> bool:
        return self._running.informer.selection.labels.matches(meta.labels)

    def _report(self, key: Key, uid: str, loss: _Loss) -> None:
        spec, running = self._spec, self._running
        name = self._name(key)
        if loss.finalizers:
            skipped = []
            if loss.finalizers - {spec.children_finalizer}:
                skipped.append("finalize did not finish")
            if spec.children_finalizer in loss.finalizers:
                skipped.append(f"children with the label {OWNER_LABEL}={uid} may remain")
            unless = "" if running.informer.complete else ", unless another shard has done so"
            message = (
                f"{name} was deleted after somebody removed {', '.join(sorted(loss.finalizers))}, "
                f"as kubectl replace does, so {' and '.join(skipped)}: clean up by hand{unless}"
            )
            if spec.cleanup_advice:
                message += f". {spec.cleanup_advice(key, uid)}"
            self._warn(key, uid, "FinalizerLost", message)
            running.counters.finalizers_lost += 1
        if loss.missed_edit:
            self._warn(key, uid, "EditMissed", edit_missed(name, "no finalizer held it"))
        running.resources.recorder.forget(uid)

    def _warn(self, key: Key, uid: str, reason: str, message: str) -> None:
        spec = self._spec
        log.warning("%s", message)
        about = OwnerId(spec.operator, spec.name, spec.kind, key, uid)
        self._running.resources.recorder.record(about, reason, message, warning=True)

    def _name(self, key: Key) -> str:
        return f"{self._spec.kind.kind} {key}"
