"""The object that a pass is about, and what caulk notes in its metadata."""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NoReturn

import msgspec

from caulk.kube.codec import Json
from caulk.kube.wire import Document
from caulk.runtime.spec.outcomes import Superseded
from caulk.runtime.state.concurrent_changes import REPORT_AFTER, ConcurrentChanges, changed_fields
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.far_children import NONE, FarChildren
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.names import ChildNames, Origins
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.state.ownership import OwnerId
from caulk.runtime.state.reporter import Reporter
from caulk.runtime.verbs.owner_writer import OwnerWriter
from caulk.runtime.verbs.tested_patch import Path
from caulk.runtime.verbs.writer import Decide

FRESH = 1.0
"""Seconds for which a live read of the owner answers for the making of more children."""


class Owner:
    def __init__(
        self, running: RunningController, state: ObjectState, document: Document, handle: PassHandle
    ) -> None:
        controller = self._controller = running.spec
        self.cache = running.sources.cache
        self.id = OwnerId(
            controller.operator, controller.name, controller.kind, state.key, state.uid
        )
        self.writer = OwnerWriter(
            self.cache, state, controller.field_manager, running.informer.selection
        )
        self.meta = document.meta
        """As it was when the pass began."""
        self.reporter = Reporter(running.resources.recorder, self.id, handle)
        self._informer = running.informer
        self._state = state
        self._first = self._document = document
        self._earlier_changes, state.concurrent_changes = state.concurrent_changes, None
        self._read_at = float("-inf")
        """When the last live read began."""
        self._exists = True
        self._recorded: tuple[Document, FarChildren] | None = None
        """The last version that was found to say all that is known of far children."""

    def __str__(self) -> str:
        return f"{self.id.kind.kind} {self.id.key}"

    def latest(self) -> Document:
        """Raises `Superseded` if it has gone, or now belongs to another shard."""
        entry = self._informer.store.get(self._state.key)
        if entry is not None and entry.version != self._document.meta.resource_version:
            self._document = entry.document
        if entry is None or self._document.meta.uid != self.meta.uid:
            raise Superseded(f"{self} has gone")
        return self._document

    async def exists(self, *, within: float = 0) -> bool:
        """By a live read that began at most so many seconds ago. Concurrent calls share one."""
        since = time.monotonic() - within
        async with self._lock:
            if self._read_at <= since:
                began = time.monotonic()
                live = await self.cache.fetch(self.id.kind, self.id.key)
                self._read_at, self._exists = began, bool(live and live.meta.uid == self.meta.uid)
        return self._exists

    async def check_alive(self) -> None:
        """Raises `Superseded` if a live read shows that it has gone, left or is being deleted."""
        await self.exists(within=FRESH)
        if self.latest().meta.deleting and not self.meta.deleting:
            raise Superseded(f"{self} is being deleted")

    async def is_unchanged(self) -> bool:
        """Whether, by a live read, nobody else has changed or deleted it since the pass began."""
        return await self.exists() and not self._state.changed

    async def confirm(self, action: str) -> bool:
        """Like `is_unchanged`, but tolerates `ConcurrentChanges`, and reports a long delay."""
        if await self.is_unchanged():
            return True
        try:
            changed = changed_fields(self._first, self.latest())
        except Superseded:
            return False
        before, reported = (
            self._earlier_changes or ConcurrentChanges(),
            self._state.concurrent_changes is not None,
        )
        self._state.concurrent_changes = concurrent_changes = before.after(changed)
        if concurrent_changes.held_back == REPORT_AFTER and not reported:
            fields = ", ".join(sorted(changed - before.fields)[:5])
            self.reporter.warn(
                "ChangingTooOften",
                f"{action} is put off until a pass sees {self} unchanged: "
                f"it has changed during each of the last {REPORT_AFTER}, now in {fields}",
            )
        return before.explains(changed)

    async def amend(
        self, decide: Decide, *, subresource: str = "", relies_on: Sequence[Path] = ()
    ) -> None:
        """`relies_on` is whatever `decide` looks at, besides the values that its patch replaces."""

        def if_still_ours(document: Document) -> Json | None:
            self.latest()
            return decide(document)

        kind = self.id.kind
        left = await self.writer.amend(
            kind, self.latest(), if_still_ours, subresource=subresource, relies_on=relies_on
        )
        if left is None:
            raise Superseded(f"{self} has gone")
        self._document = left  # which spares `latest` from unpacking it

    async def hold(self, finalizer: str) -> None:
        def add(document: Document) -> Json | None:
            if finalizer in (meta := document.meta).finalizers:
                return None
            if meta.deleting:
                raise Superseded(f"{self} is being deleted")
            return {"metadata": {"finalizers": [*meta.finalizers, finalizer]}}

        await self.amend(add)

    async def release(self, *finalizers: str) -> None:
        def remove(document: Document) -> Json | None:
            kept = [each for each in document.meta.finalizers if each not in finalizers]
            return None if kept == document.meta.finalizers else {"metadata": {"finalizers": kept}}

        await self.amend(remove)

    @property
    def far_children(self) -> FarChildren:
        return self._state.far_children or NONE

    async def record_far_children(self, more: FarChildren = NONE) -> None:
        """Saves all that is known of far children. This comes before making the first.

        Calls that are made together share one write. In `finalize` it is too late for a finalizer,
        so the one that is held must do.
        """
        self._state.far_children = self.far_children.including(more)
        if self.far_children.exist and self._recorded != (self.latest(), self.far_children):
            await self._save_far_children()

    async def forget_clusters(self, clusters: Collection[str]) -> None:
        if clusters:
            await self._save_far_children(without=clusters)

    async def _save_far_children(self, without: Collection[str] = ()) -> None:
        state, controller, saved = self._state, self._controller, NONE

        def save(document: Document) -> Json | None:
            nonlocal saved
            meta = document.meta
            recorded = FarChildren.recorded_on(meta, controller)
            saved = state.far_children = self.far_children.including(recorded).without(without)
            late = meta.deleting and not self.meta.deleting
            if late and controller.children_finalizer not in meta.finalizers:
                raise Superseded(f"{self} is being deleted")
            return saved.patch_for(meta, controller)

        async with self._lock:
            await self.amend(save, relies_on=[("metadata", "finalizers")])
            self._recorded = self._document, saved

    @cached_property
    def names(self) -> ChildNames:
        return ChildNames(self.meta.name, self._state.origins or Origins(self.meta.uid))

    @property
    def has_named(self) -> bool:
        """Whether the pass has called `ctx.name`."""
        return "names" in self.__dict__

    def origin_of(self, child: str) -> str:
        return self.names.origin_of(child) if self._state.origins else ""

    def check_names(self) -> None:
        """Stops a pass that has caught the error from `inherit`, or runs beside that call."""
        if self.has_named and self.names.outdated:
            raise Superseded(f"{self} has inherited its children's names")

    async def inherit(self, origins: Mapping[str, str]) -> NoReturn:
        """Has `ctx.name` use earlier UIDs from now on, and starts the pass again."""
        names, state = self.names, self._state
        if not names.outdated:
            names.outdated = True
            state.origins = Origins(self.meta.uid, {**names.inherited.origins, **origins})
            state.wake(self.id.kind, self.id.key)
            self.reporter.info(
                "NamesInherited",
                f"{self} takes back, under their old names, children that were made for it when "
                f"its UID was {next(iter(origins.values()))}",
            )
        raise Superseded(f"{self} has inherited its children's names")

    async def restore_records(self, found: FarChildren) -> None:
        """Joins what the metadata says with what is remembered or `found`, and saves that.

        ``kubectl replace`` erases annotations and finalizers, and the pass that follows may never
        reach the calls that would put them back.
        """
        state, key = self._state, self._controller.names_annotation
        recorded = self.meta.annotations.get(key)
        if recorded and state.origins is None:
            state.origins = Origins.read(recorded, self.meta.uid)
        if (origins := state.origins) and origins.origins:
            wanted = msgspec.json.encode(origins).decode()
            if recorded != wanted:
                await self.amend(lambda _: {"metadata": {"annotations": {key: wanted}}})
        await self.record_far_children(
            FarChildren.recorded_on(self.meta, self._controller).including(found)
        )

    @cached_property
    def _lock(self) -> asyncio.Lock:
        """Or a pass that applies to many clusters at once would conflict with itself."""
        return asyncio.Lock()
