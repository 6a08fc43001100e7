"""The guard that reports, but never deletes, children that have outlived their owner.

That happens when somebody strips the owner's finalizer, when a cluster was out of reach, or when a
restore brings back children that nothing adopts.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.ownership import (
    MARK,
    RESTORED,
    Mark,
    creation_time,
    moved_mark,
    written_mark,
)
from caulk.runtime.state.sources import DeclaredSources


class _Candidate(NamedTuple):
    kind: Kind
    key: Key
    mark: Mark
    owner: Key
    """The owner that the mark names, unless the child was restored into another namespace."""


class Orphans:
    """Finds the orphans of one controller. It remembers only candidates that are in a cache."""

    def __init__(self, running: RunningController, findings: Findings) -> None:
        self._running = running
        self._findings = findings
        self._checked: dict[_Candidate, bool] = {}
        """Whether each candidate has been checked with live reads.

        A new candidate is left for one interval, because a pass may be about to adopt it.
        """

    async def check(self) -> None:
        places = {"": self._running.sources, **self._running.remote_sources}
        found = {
            candidate: sources
            for cluster, sources in places.items()
            for candidate in self._candidates(sources, cluster)
        }
        before = self._checked
        self._checked = {candidate: before.get(candidate, False) for candidate in found}
        owners: dict[Key, str | None] = {}
        for candidate, sources in found.items():
            if before.get(candidate) is False:
                with suppress(Error):  # The next check tries again.
                    await self._check_live(candidate, sources, owners)
                    self._checked[candidate] = True

    def _candidates(self, sources: DeclaredSources, cluster: str) -> Iterator[_Candidate]:
        running = self._running
        watched = running.sources.cache.namespaces
        for informer in sources.all_owned():
            terms = sources.unreferenced(), sources.retained()
            for key in [key for term in terms for key in informer.store.indexed(term)]:
                entry = informer.store.get(key)
                owner, uid = sources.owner_of(entry) or (None, None)
                if entry is None or (owner and uid == self._cached_uid(owner)):
                    continue
                meta = (child := entry.document).meta
                written = written_mark(informer.kind, meta)
                mark = written or moved_mark(informer.kind, meta)
                if mark is None or meta.deleting or mark.cluster != cluster:
                    continue
                is_beside = not written and mark.is_near
                owner = Key(key.namespace, mark.owner_key.name) if is_beside else mark.owner_key
                if not written or mark.tie == "retained":
                    # It is somebody's copy, or was meant to stay, unless it came with a new owner.
                    replaced = self._cached_uid(owner) not in (None, mark.uid)
                    if replaced and (mark.tie != "retained" or self._came_with(child, owner)):
                        yield _Candidate(informer.kind, key, mark, owner)
                    continue
                # A child whose owner reference was removed was meant to stay, unless a new owner of
                # the same name exists.
                orphaned = mark.tie == "reference" and self._cached_uid(mark.owner_key) in (
                    None,
                    mark.uid,
                )
                readable = not watched or mark.owner_key.namespace in ("", *watched)
                if readable and not orphaned:
                    yield _Candidate(informer.kind, key, mark, mark.owner_key)

    def _came_with(self, child: Document, owner: Key) -> bool:
        """Whether it was restored with that object or after it, rather than left by an old one."""
        if (entry := self._running.informer.store.get(owner)) is None:
            return False
        document, restore = entry.document, child.meta.labels.get(RESTORED)
        together = restore is not None and restore == document.meta.labels.get(RESTORED)
        return together or creation_time(child) > creation_time(document)

    def _cached_uid(self, owner: Key) -> str | None:
        if state := self._running.objects.get(owner):
            return state.uid
        entry = self._running.informer.store.get(owner)
        return entry.document.meta.uid if entry else None

    async def _check_live(
        self, candidate: _Candidate, sources: DeclaredSources, owners: dict[Key, str | None]
    ) -> None:
        """Reports the candidate if live reads confirm it.

        The cache is not enough, because the owner may belong to another shard and the child's watch
        may be behind.
        """
        (kind, key, mark, owner_key), controller = candidate, self._running.spec
        if owner_key not in owners:
            owner = await self._running.sources.cache.api.get(controller.kind, owner_key)
            owners[owner_key] = owner.meta.uid if owner else None
        if owners[owner_key] == mark.uid:
            return
        child = await sources.cache.api.get(kind, key)
        if child is None or child.meta.deleting:
            return
        # A tool such as `clusterctl move` has given it to the new owner, and it will go with that.
        if any(each.uid == owners[owner_key] for each in child.meta.owner_references):
            return
        if mark == (written_mark(kind, child.meta) or moved_mark(kind, child.meta)):
            fate = "has been replaced by a namesake" if owners[owner_key] else "has gone"
            if owner_key != mark.owner_key:
                fate = f"is in another namespace, and {owner_key} has not taken it back"
            self._findings.report(
                "orphans",
                (controller.name, kind),
                f"{kind.kind} {key}{sources.cache.api.where} is a child of "
                f"{controller.kind.kind} {mark.owner}, which {fate}: delete it, or remove its "
                f"annotation {MARK} to keep it",
                each_time=True,
            )
