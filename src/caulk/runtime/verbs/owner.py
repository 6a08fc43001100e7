"""The object that a pass reconciles, and the records that caulk keeps in its metadata."""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NoReturn

import msgspec

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Meta
from caulk.runtime.spec.outcomes import Superseded
from caulk.runtime.state.concurrent_changes import REPORT_AFTER, ConcurrentChanges, changed_fields
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.far_children import NONE, FarChildren
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.names import ChildNames, Origins
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.state.ownership import OwnerId, mark_on, written_mark
from caulk.runtime.state.reporter import Reporter
from caulk.runtime.state.sources import DeclaredSources
from caulk.runtime.verbs.owner_writer import OwnerWriter
from caulk.runtime.verbs.tested_patch import Path
from caulk.runtime.verbs.writer import Decide

FRESH = 1.0
"""A live read of the owner is reused for this many seconds when more children are created."""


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
        """The owner's metadata as it was when the pass began."""
        self.reporter = Reporter(running.resources.recorder, self.id, handle)
        self.in_last_reconcile = False
        """Whether this is the reconcile that was still due when the owner was deleted.

        It prunes nothing and ends no retention, since it runs only to prevent deletes.
        """
        self._running = running
        self._informer = running.informer
        self._state = state
        self._first = self._document = document
        self._earlier_changes, state.concurrent_changes = state.concurrent_changes, None
        self._read_at = float("-inf")
        """The time at which the last live read of the owner began."""
        self._exists = True
        self._recorded: tuple[Document, FarChildren] | None = None
        """The last version of the owner whose record of far children was found to be complete."""

    def __str__(self) -> str:
        return f"{self.id.kind.kind} {self.id.key}"

    def latest(self) -> Document:
        """Returns the owner's latest cached version.

        Raises `Superseded` if the owner has gone, or now belongs to another shard.
        """
        entry = self._informer.store.get(self._state.key)
        if entry is not None and entry.version != self._document.meta.resource_version:
            self._document = entry.document
        if entry is None or self._document.meta.uid != self.meta.uid:
            raise Superseded(f"{self} has gone")
        return self._document

    async def exists(self, *, within: float = 0) -> bool:
        """Whether the owner exists, by a live read that began at most `within` seconds ago.

        Concurrent calls share one read.
        """
        since = time.monotonic() - within
        async with self._lock:
            if self._read_at <= since:
                began = time.monotonic()
                live = await self.cache.fetch(self.id.kind, self.id.key)
                self._read_at, self._exists = began, bool(live and live.meta.uid == self.meta.uid)
        return self._exists

    async def check_alive(self) -> None:
        """Raises `Superseded` if a live read shows that the owner has gone or is being deleted.

        An owner that has moved to another shard counts as gone.
        """
        await self.exists(within=FRESH)
        if self.latest().meta.deleting and not self.meta.deleting:
            raise Superseded(f"{self} is being deleted")

    async def is_unchanged(self) -> bool:
        """Whether a live read shows that nobody else has changed the owner since the pass began."""
        return await self.exists() and not self._state.changed

    async def confirm(self, action: str) -> bool:
        """Returns whether the owner is unchanged enough for `action`, which cannot be undone.

        Unlike `is_unchanged`, this tolerates `ConcurrentChanges`, and warns if the action keeps
        being put off.
        """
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
        """Patches the owner as `decide` says, and raises `Superseded` if it has gone.

        `relies_on` names the paths that `decide` reads, besides those that its patch replaces.
        """

        def if_still_ours(document: Document) -> Json | None:
            self.latest()
            return decide(document)

        kind = self.id.kind
        left = await self.writer.amend(
            kind, self.latest(), if_still_ours, subresource=subresource, relies_on=relies_on
        )
        if left is None:
            raise Superseded(f"{self} has gone")
        self._document = left  # Keeping the reply saves `latest` from decompressing it again.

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
        """Records all known far children on the owner. This must be done before creating one.

        Concurrent calls share one write. During `finalize` no finalizer can be added, so the one
        that the owner has already must keep it.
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

    def origins_of(self, child: str) -> Mapping[str, str] | None:
        return self.names.origins_of(child) if self._state.origins else None

    def check_names(self) -> None:
        """Stops a pass that has caught the error from `rename`, or runs beside that call."""
        if self.has_named and self.names.outdated:
            raise Superseded(f"{self} has other names for its children")

    def rename(self, entries: Mapping[str, str]) -> NoReturn:
        """Has `ctx.name` use those UIDs from now on, and starts the pass again."""
        self.check_names()
        self.names.outdated = True
        self._state.origins = self.names.inherited.joined(entries)
        self._state.wake(self.id.kind, self.id.key, "its children have other names")
        raise Superseded(f"{self} has other names for its children")

    def all_sources(self) -> list[DeclaredSources]:
        """Returns the controller's sources in its own cluster, and in each connected remote one."""
        return [self._running.sources, *self._running.remote_sources.values()]

    def _recall_origins(self, recorded: str | None) -> Origins | None:
        """Joins the origins in the owner's annotation with those in its cached children's marks."""
        marks = [
            written_mark(informer.kind, child.meta)
            for sources in self.all_sources()
            for informer in sources.all_owned()
            for child in sources.marked_for(informer, self.id)
        ]
        if not (marks or recorded):
            return None
        known = Origins.read(recorded, self.id.uid)
        ours = (m.origins for m in marks if m and m.uid == self.id.uid and self.id.made(m))
        known = known.joined(known.missing(ours))
        return known if known.origins else None

    def is_taking_over(self, kind: Kind, namesake: Meta) -> bool:
        """Whether a deleted owner has yet to deal with what an earlier operator has made for it."""
        deletion = self._state.deletion
        return (
            self.in_last_reconcile
            and deletion is not None
            and deletion.takeover is True
            and written_mark(kind, namesake) is None
        )

    @property
    def orphaning(self) -> bool:
        """Whether this pass is for a deletion that is, or may be, an orphaning one."""
        return self.meta.deleting and self._state.orphaning

    def suspect_orphaning(self) -> bool:
        """Takes the deletion for an orphaning one, unless a watch has seen it. Returns which."""
        deletion = self._state.deletion
        assert deletion is not None
        deletion.orphaning |= not deletion.seen_by_watch
        return deletion.orphaning

    def leaves_orphaned(self, kind: Kind, child: Meta, cluster: str) -> bool:
        """Whether it is a child that ``--cascade=orphan`` keeps as it is. That is said once."""
        mark = written_mark(kind, child) if self.meta.deleting else None
        if not (mark and self.id.made(mark) and (mark.uid, mark.cluster) == (self.id.uid, cluster)):
            return False
        # If no replica was watching the deletion, the lost reference is its only sign.
        if not self._state.orphaning and mark_on(kind, child):
            return False
        if (deletion := self._state.deletion) and not deletion.skip_reported:
            deletion.skip_reported = True
            self.reporter.info(
                "OrphansUntouched",
                f"{self} is being deleted with --cascade=orphan, so what finalize applies to its "
                f"children, such as {kind.kind} {child.key}, is not written",
            )
        return True

    async def restore_records(self, found: FarChildren) -> None:
        """Writes back the records of inherited names and far children, adding those that were
        `found`.

        ``kubectl replace`` erases annotations and finalizers, and the pass that follows may never
        reach the calls that would put them back.
        """
        state, key = self._state, self._controller.names_annotation
        recorded = self.meta.annotations.get(key)
        is_first_pass = state.far_children is None
        if state.origins is None and (recorded or is_first_pass):
            state.origins = self._recall_origins(recorded)
        # This comes before any wait, since a cluster that connects meanwhile adds to it.
        found = FarChildren.recorded_on(self.meta, self._controller).including(found)
        state.far_children = self.far_children.including(found)
        if (origins := state.origins) and origins.origins:
            wanted = msgspec.json.encode(origins).decode()
            if recorded != wanted:
                await self.amend(lambda _: {"metadata": {"annotations": {key: wanted}}})
        await self.record_far_children()

    @cached_property
    def _lock(self) -> asyncio.Lock:
        """Serializes reads and writes of the owner.

        Without it, a pass that applies to many clusters at once would conflict with itself.
        """
        return asyncio.Lock()
