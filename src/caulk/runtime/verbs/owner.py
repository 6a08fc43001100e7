"""The object that a pass is about, and its finalizers."""

import asyncio
from collections.abc import Collection
from functools import cached_property
from typing import Any

import msgspec

from caulk.cache.cache import Cache
from caulk.cache.informer import Informer
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Meta
from caulk.runtime.controller import Controller
from caulk.runtime.outcomes import Superseded
from caulk.runtime.subject import Subject
from caulk.runtime.verbs.ownership import Parent
from caulk.runtime.verbs.writer import Decide, Writer


class Owner:
    def __init__(
        self,
        controller: Controller[Any],
        cache: Cache,
        informer: Informer,
        subject: Subject,
        document: Document,
    ) -> None:
        self.parent = Parent(
            controller._operator, controller.name, controller.kind, subject.key, subject.uid
        )
        self.writer = Writer(cache, subject, controller._field_manager)
        self.meta = document.meta
        """As it was when the pass began."""
        self._controller = controller
        self.cache = cache
        self._informer = informer
        self._subject = subject
        self._document = document

    def latest(self) -> Document:
        """Raises `Superseded` if it has gone, or now belongs to another shard."""
        entry = self._informer.store.get(self._subject.key)
        if entry is not None and entry.version != self._document.meta.resource_version:
            self._document = entry.document
        if entry is None or self._document.meta.uid != self.meta.uid:
            raise Superseded(f"{self.parent.kind.kind} {self.parent.key} has gone")
        return self._document

    async def confirm(self) -> bool:
        """Whether, by a live read, nobody else has changed or deleted it since the pass began."""
        await self.cache.fetch(self.parent.kind, self.parent.key)
        return not self._subject.changed

    async def amend(self, decide: Decide, *, subresource: str = "") -> None:
        def if_still_ours(document: Document) -> Json | None:
            self.latest()
            return decide(document)

        kind = self.parent.kind
        left = await self.writer.amend(kind, self.latest(), if_still_ours, subresource=subresource)
        if left is None:
            raise Superseded(f"{kind.kind} {self.parent.key} has gone")
        self._document = left  # which spares `latest` from unpacking it

    async def hold(self, finalizer: str, *, noting: Kind | None = None) -> None:
        """Saves a finalizer, and beside it a kind that must be swept.

        In `finalize` it is too late for a finalizer. The one that is held and the note must do.
        """

        def add(document: Document) -> Json | None:
            meta, changes = document.meta, dict[str, Any]()
            if finalizer not in meta.finalizers and not self.meta.deleting:
                if meta.deleting:
                    raise Superseded(f"{self.parent.kind.kind} {meta.key} is being deleted")
                changes["finalizers"] = [*meta.finalizers, finalizer]
            if noting and noting not in (kinds := noted_kinds(meta, finalizer)):
                names = (f"{kind.api_version}/{kind.kind}" for kind in (*kinds, noting))
                changes["annotations"] = {finalizer: ",".join(names)}
            return {"metadata": changes} if changes else None

        if add(self.latest()):
            async with self._turn:
                await self.amend(add)

    @cached_property
    def clusters(self) -> set[str]:
        """The remote clusters in which it may have children to sweep."""
        return self._noted_clusters(self.latest())

    async def note_cluster(self, cluster: str) -> None:
        """Comes before the first child there. Calls that are made together share one write."""
        if cluster not in self.clusters:
            self._to_note.add(cluster)
            async with self._turn:
                if cluster not in self.clusters:
                    await self._renote(add={*self._to_note})

    async def forget_clusters(self, clusters: Collection[str]) -> None:
        if clusters:
            async with self._turn:
                await self._renote(remove=clusters)

    async def release(self, *finalizers: str) -> None:
        def remove(document: Document) -> Json | None:
            kept = [each for each in document.meta.finalizers if each not in finalizers]
            return None if kept == document.meta.finalizers else {"metadata": {"finalizers": kept}}

        await self.amend(remove)

    @cached_property
    def _turn(self) -> asyncio.Lock:
        """Or a pass that applies to many clusters at once would conflict with itself."""
        return asyncio.Lock()

    @cached_property
    def _to_note(self) -> set[str]:
        return set()

    async def _renote(self, add: Collection[str] = (), remove: Collection[str] = ()) -> None:
        def change(document: Document) -> Json | None:
            noted = self._noted_clusters(document)
            if (wanted := noted.union(add).difference(remove)) == noted:
                return None
            value = msgspec.json.encode(sorted(wanted)).decode() if wanted else None
            return {"metadata": {"annotations": {self._controller._clusters_annotation: value}}}

        await self.amend(change)
        self.clusters = self.clusters.union(add).difference(remove)

    def _noted_clusters(self, document: Document) -> set[str]:
        noted = document.meta.annotations.get(self._controller._clusters_annotation, "[]")
        try:
            return msgspec.json.decode(noted, type=set[str])
        except msgspec.DecodeError:
            return set()


def noted_kinds(meta: Meta, finalizer: str) -> list[Kind]:
    kinds = []
    for name in meta.annotations.get(finalizer, "").split(","):
        api_version, _, kind = name.rpartition("/")
        try:
            kinds.append(Kind(api_version, kind))
        except UsageError:
            continue  # anybody who can edit the object can put anything here
    return kinds
