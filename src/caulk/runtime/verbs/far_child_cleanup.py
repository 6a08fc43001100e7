"""Deleting or retaining a deleted owner's far children, which garbage collection cannot reach.

They are listed live, because a cache that is a moment behind would let the owner go without them.
"""

from collections.abc import AsyncIterator

import msgspec

from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, NotFound, UnknownKind
from caulk.kube.kinds import Kind, is_wildcard
from caulk.kube.selectors import LabelSelector
from caulk.kube.versions import served_version
from caulk.kube.wire import Document
from caulk.runtime.spec.kinds import covered
from caulk.runtime.state.ownership import MARK, OWNER_LABEL, mark_on, refers_to, written_mark
from caulk.runtime.verbs.scope import ClusterScope


class FarChildCleanup:
    def __init__(self, scope: ClusterScope) -> None:
        self._sources = scope.sources
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._writer = scope.writer

    async def delete(self) -> int:
        """Deletes the far children, and returns how many it deleted."""
        count = 0
        async for kind, child in self._labelled(complete=True):
            if self._is_far(kind, child) and not child.meta.deleting:
                await self._writer.delete(kind, child, lambda live: self._is_far(kind, live))  # noqa: B023 (awaited at once)
                count += 1
        return count

    async def retain(self) -> None:
        """Marks the far children as retained, so that the orphans guard does not report them."""
        async for kind, child in self._labelled():
            await self._writer.amend(kind, child, lambda live: self._retention(kind, live))  # noqa: B023

    async def shows_orphaning(self) -> bool:
        """Whether the near children have all lost their owner reference, as orphaning does."""
        found = False
        async for kind, child in self._labelled():
            mark = written_mark(kind, child.meta)
            if mark and mark.tie == "reference" and self._owner_id.made(mark):
                if refers_to(child.meta, self._owner_id.uid):
                    return False
                found |= mark.uid == self._owner_id.uid
        return found

    def _is_far(self, kind: Kind, child: Document) -> bool:
        return self._owner_id.tie_to(kind, child.meta) == "finalizer"

    def _retention(self, kind: Kind, child: Document) -> Json | None:
        if not self._is_far(kind, child) or (mark := mark_on(kind, child.meta)) is None:
            return None
        retained = msgspec.structs.replace(mark, tie="retained")
        return {"metadata": {"annotations": {MARK: retained.encode()}}}

    async def _labelled(self, *, complete: bool = False) -> AsyncIterator[tuple[Kind, Document]]:
        """Yields the objects that have the owner's label.

        Forbidden namespaces are skipped without question, unless the listing must be `complete`.
        """
        owns = self._sources.declared.owns
        for declared in dict.fromkeys([*owns, *self._owner.far_children.kinds]):
            if not is_wildcard(declared) and covered(declared, owns):
                kind, children = await self._list_at_any_version(declared, complete)
                for child in children:
                    yield kind, child

    async def _list_at_any_version(self, kind: Kind, complete: bool) -> tuple[Kind, list[Document]]:
        try:
            return kind, await self._list(kind, complete)
        except (NotFound, UnknownKind):
            served = await served_version(self._sources.cache.api, kind)
        # With no version served, its CRD has gone, and its objects with it.
        return (served, await self._list(served, complete)) if served else (kind, [])

    async def _list(self, kind: Kind, complete: bool) -> list[Document]:
        cache, labels = self._sources.cache, LabelSelector.of({OWNER_LABEL: self._owner_id.uid})
        found = list[Document]()
        for namespace in cache.scope(await cache.api.endpoint(kind)):
            try:
                found += await cache.api.list(
                    Selection(kind, namespace, labels, metadata_only=True)
                )
            except Forbidden as refusal:
                if complete:
                    await self._sources.skip_if_gone(self._owner_id, kind, namespace, refusal)
        return found
