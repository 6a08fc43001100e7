"""Deleting or retaining a deleted owner's far children, which garbage collection cannot reach.

They are listed live, because a cache that is a moment behind would let the owner go without them.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import TypeAlias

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

_OnRefusal: TypeAlias = Callable[[Kind, str, Forbidden], Awaitable[None]]


class FarChildCleanup:
    def __init__(self, scope: ClusterScope) -> None:
        self._controller = scope.controller
        self._sources = scope.sources
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._writer = scope.writer

    async def delete(self) -> int:
        """Deletes the far children, and returns how many it deleted."""
        count = 0
        async for kind, child in self._labelled(complete=True):
            count += await self._delete(kind, child)
        for kind in self._dropped_kinds():
            count += await self._sweep_dropped(kind)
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

    async def _delete(self, kind: Kind, child: Document) -> bool:
        if not self._is_far(kind, child) or child.meta.deleting:
            return False
        await self._writer.delete(kind, child, lambda live: self._is_far(kind, live))
        return True

    def _dropped_kinds(self) -> list[Kind]:
        """The recorded kinds that no ``owns`` names any more, at any version or for any cluster."""
        remote = self._controller.remote_declared
        owns = (*self._controller.declared.owns, *(remote.owns if remote else ()))
        named = {(each.group, each.kind) for each in owns}
        return [
            kind
            for kind in self._owner.far_children.kinds
            if not (is_wildcard(kind) or covered(kind, owns) or (kind.group, kind.kind) in named)
        ]

    async def _sweep_dropped(self, dropped: Kind) -> int:
        """The operator's role may have lost the kind too, which must not hold the owner."""
        count, refusals = 0, list[Forbidden]()

        async def note(kind: Kind, namespace: str, refusal: Forbidden) -> None:
            refusals.append(refusal)

        kind, children = await self._list_at_any_version(dropped, note)
        for child in children:
            try:
                count += await self._delete(kind, child)
            except Forbidden as refusal:
                refusals.append(refusal)
        if refusals:
            self._owner.reporter.warn(
                "ChildrenAbandoned",
                f"{dropped} is no longer in owns, and any such children of {self._owner} remain"
                f"{self._sources.cache.api.where}: they have the label "
                f"{OWNER_LABEL}={self._owner_id.uid}. The server said: {refusals[0]}",
            )
        return count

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
        on_refusal = partial(self._sources.skip_if_gone, self._owner_id) if complete else _skip
        for declared in dict.fromkeys([*owns, *self._owner.far_children.kinds]):
            if not is_wildcard(declared) and covered(declared, owns):
                kind, children = await self._list_at_any_version(declared, on_refusal)
                for child in children:
                    yield kind, child

    async def _list_at_any_version(
        self, kind: Kind, on_refusal: _OnRefusal
    ) -> tuple[Kind, list[Document]]:
        try:
            return kind, await self._list(kind, on_refusal)
        except (NotFound, UnknownKind):
            served = await served_version(self._sources.cache.api, kind)
        # With no version served, its CRD has gone, and its objects with it.
        return (served, await self._list(served, on_refusal)) if served else (kind, [])

    async def _list(self, kind: Kind, on_refusal: _OnRefusal) -> list[Document]:
        cache, labels = self._sources.cache, LabelSelector.of({OWNER_LABEL: self._owner_id.uid})
        found = list[Document]()
        for namespace in cache.scope(await cache.api.endpoint(kind)):
            try:
                found += await cache.api.list(
                    Selection(kind, namespace, labels, metadata_only=True)
                )
            except Forbidden as refusal:
                await on_refusal(kind, namespace, refusal)
        return found


async def _skip(kind: Kind, namespace: str, refusal: Forbidden) -> None:
    pass
