"""How each of a controller's objects is being deleted: with its children, or orphaning them.

``--cascade=orphan`` shows only as the finalizer ``orphan``, which the garbage collector removes
within moments. So every replica, leading or not, looks for it in each version that its watch
brings, and copies what it sees into an annotation. No object is finalized until the watch has
brought its deletion, since a live read would skip the version that tells.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from caulk.cache.informer import Informer
from caulk.kube.api import Api
from caulk.kube.errors import Conflict, Error, Invalid, NotFound
from caulk.kube.watch import Event, EventType
from caulk.kube.wire import Key, Meta

log = logging.getLogger("caulk")

ORPHANING = "caulk.dev/orphaning"
RETRY = 2.0
FLUSH_LIMIT = 2.0


@dataclass(slots=True)
class ObservedDeletion:
    uid: str
    seen_by_watch: bool
    """Whether the watch reported the start of the deletion.

    If it was only found by a list, the ``orphan`` finalizer may have come and gone unobserved.
    """
    orphaning: bool = False
    skip_reported: bool = False
    """The user has been told that `finalize` does not write to orphaned children."""
    takeover: bool | None = None
    """Whether the object may still have an earlier operator's children, once that is known."""
    awaited: str = ""
    """A resource version that was read live, and that the watch has yet to deliver."""
    foreground: bool = False
    """Whether this is known to be a foreground deletion, which collects near children first."""
    reconciles: int = 0
    """The number of attempts at the reconcile that was still due when the object was deleted."""
    gave_up: bool = False
    """Whether that reconcile has been given up, and reported."""
    finalizing: int | None = None
    """The generation at which `finalize` began."""
    finalized: bool = False
    """Whether the cleanup is done, so that only the finalizers are left to remove."""


class Deletions:
    """Tracks each object that is being deleted, and records on it whether it is being orphaned."""

    def __init__(
        self,
        api: Api,
        informer: Informer,
        finalizers: Collection[str],
        manager: str,
        wake: Callable[[Key], None],
    ) -> None:
        self._api = api
        self._informer = informer
        self._finalizers = frozenset(finalizers)
        self._manager = manager
        self._wake = wake
        self._known: dict[Key, ObservedDeletion] = {}
        self._unrecorded: dict[Key, str] = {}
        self._to_record = asyncio.Event()
        self._failure = ""

    def of(self, meta: Meta) -> ObservedDeletion | None:
        """Returns the object's deletion, or `None` until the watch delivers it and wakes the
        object.
        """
        if (found := self._known.get(meta.key)) and found.uid == meta.uid:
            return found
        # Another controller that shares the informer may have listed the object before this one
        # started.
        return None if self._informer.is_ahead(meta.key) else self._note(meta, seen_by_watch=False)

    async def catch_up(self, meta: Meta) -> None:
        """Waits until the watch has delivered every version of the object up to this one."""
        # No watch ever delivers the versions that a dry run makes.
        if (deletion := self.of(meta)) and not self._api.transport.dry_run:
            deletion.awaited = meta.resource_version
            while deletion.awaited and self._informer.is_ahead(meta.key):
                await asyncio.sleep(0.02)

    def observe(self, event: Event, namespace: str) -> None:
        if event.document is None:
            if event.type is EventType.LISTED:
                for key in [key for key in self._known if namespace in ("", key.namespace)]:
                    if self._informer.store.get(key) is None:
                        del self._known[key]
        elif event.type is EventType.DELETED or not event.document.meta.deleting:
            if self._known:
                self._known.pop(event.document.meta.key, None)
        else:
            meta = event.document.meta
            known = self._known.get(meta.key)
            if self._note(meta, seen_by_watch=event.type is EventType.CHANGED) is not known:
                self._wake(meta.key)

    def _note(self, meta: Meta, *, seen_by_watch: bool) -> ObservedDeletion:
        deletion = self._known.get(meta.key)
        if deletion is None or deletion.uid != meta.uid:
            deletion = self._known[meta.key] = ObservedDeletion(meta.uid, seen_by_watch)
        if deletion.awaited == meta.resource_version:
            deletion.awaited = ""
        recorded = meta.annotations.get(ORPHANING) == meta.uid
        deletion.orphaning |= recorded or "orphan" in meta.finalizers
        if recorded or self._finalizers.isdisjoint(meta.finalizers):
            self._unrecorded.pop(meta.key, None)
        elif deletion.orphaning:
            self._unrecorded[meta.key] = meta.uid
            self._to_record.set()
        return deletion

    async def run(self) -> None:
        while await self._to_record.wait():
            self._to_record.clear()
            await self._record_all()
            if self._failure:
                await asyncio.sleep(RETRY)

    async def flush(self) -> None:
        """Writes the annotations that are still missing, as the operator stops."""
        with suppress(TimeoutError):
            async with asyncio.timeout(FLUSH_LIMIT):
                await self._record_all()
        if self._unrecorded:
            log.error(
                "Could not record that %s %s were deleted with --cascade=orphan. To keep their "
                "children, annotate each with %s=UID before the operator runs again",
                self._informer.kind.kind,
                ", ".join(map(str, self._unrecorded)),
                ORPHANING,
            )

    async def record(self, key: Key) -> None:
        """Annotates the object if it is being orphaned and does not say so yet.

        A failure is not raised, because this process remembers the fact and `run` tries again.
        """
        if (uid := self._unrecorded.get(key)) is None:
            return
        try:
            await self._annotate(key, uid)
            self._failure = ""
        except Error as error:
            if not self._failure:
                log.warning("Cannot record that %s is being orphaned: %s", key, str(error))
            self._failure = str(error)
            if key in self._known:
                self._to_record.set()
                return
        if self._unrecorded.get(key) == uid:
            del self._unrecorded[key]

    async def _record_all(self) -> None:
        for key in list(self._unrecorded):
            await self.record(key)

    async def _annotate(self, key: Key, uid: str) -> None:
        """Writes the annotation, even on a standby.

        It can only prevent deletes, so it needs no Lease.
        """
        endpoint = await self._api.endpoint(self._informer.kind)
        patch = {"metadata": {"uid": uid, "annotations": {ORPHANING: uid}}}
        try:
            await self._api.transport.request(
                "PATCH",
                endpoint.path(*key),
                query={"fieldManager": self._manager},
                body=msgspec.json.encode(patch),
                content_type="application/merge-patch+json",
                repeatable=True,
                fenced=False,
            )
        except (NotFound, Conflict):
            pass  # The object has gone, and another of the same name may have taken its place.
        except Invalid as error:
            if all(cause.field != "metadata.uid" for cause in error.causes):
                raise
