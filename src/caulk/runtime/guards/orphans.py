"""The guard that reports, but never deletes, children that have outlived their owner.

That happens when somebody strips the owner's finalizer, when a cluster was out of reach, or when a
restore brings back children that nothing adopts.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.ownership import MARK, Mark, written_mark
from caulk.runtime.state.sources import DeclaredSources


class _Candidate(NamedTuple):
    kind: Kind
    key: Key
    mark: Mark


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
            for key in informer.store.indexed(sources.unreferenced()):
                entry = informer.store.get(key)
                owner, uid = sources.owner_of(entry) or (None, None)
                if entry is None or (owner and uid == self._cached_uid(owner)):
                    continue
                meta = entry.document.meta
                mark = written_mark(informer.kind, meta)
                if mark is None or meta.deleting or mark.cluster != cluster:
                    continue
                # A child whose owner reference was removed was meant to stay, unless a new owner of
                # the same name exists.
                orphaned = mark.tie == "reference" and self._cached_uid(mark.owner_key) in (
                    None,
                    mark.uid,
                )
                readable = not watched or mark.owner_key.namespace in ("", *watched)
                if readable and not orphaned:
                    yield _Candidate(informer.kind, key, mark)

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
        (kind, key, mark), controller = candidate, self._running.spec
        if mark.owner_key not in owners:
            owner = await self._running.sources.cache.api.get(controller.kind, mark.owner_key)
            owners[mark.owner_key] = owner.meta.uid if owner else None
        if owners[mark.owner_key] == mark.uid:
            return
        child = await sources.cache.api.get(kind, key)
        if child and not child.meta.deleting and written_mark(kind, child.meta) == mark:
            fate = "has been replaced by a namesake" if owners[mark.owner_key] else "has gone"
            self._findings.report(
                "orphans",
                (controller.name, kind),
                f"{kind.kind} {key}{sources.cache.api.where} is a child of "
                f"{controller.kind.kind} {mark.owner}, which {fate}: delete it, or remove its "
                f"annotation {MARK} to keep it",
                each_time=True,
            )
