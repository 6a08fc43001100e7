"""Children that should have gone with their owner, and have not. They are never deleted here.

That happens when somebody strips the owner's finalizer, when a cluster was out of reach, or when a
restore brings back children that nothing adopts.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.guards.findings import Findings
from caulk.runtime.verbs.ownership import MARK, Mark, written_mark

if TYPE_CHECKING:
    from caulk.runtime.access import Access
    from caulk.runtime.engine import Engine


class _Suspect(NamedTuple):
    kind: Kind
    key: Key
    mark: Mark


class Orphans:
    """Those of one controller. It remembers only suspects that are in a cache."""

    def __init__(self, engine: "Engine", findings: Findings) -> None:
        self._engine = engine
        self._findings = findings
        self._judged: dict[_Suspect, bool] = {}
        """Whether each has been checked live. That waits a round, for a pass that may adopt it."""

    async def look(self) -> None:
        engine, reach = self._engine, self._engine.controller._reach
        places = {"": engine.access} | {
            r.name: r.access for r in (reach._remotes() if reach else ())
        }
        found = {
            suspect: access
            for cluster, access in places.items()
            for suspect in self._suspects(access, cluster)
        }
        before = self._judged
        self._judged = {suspect: before.get(suspect, False) for suspect in found}
        owners: dict[Key, str | None] = {}
        for suspect, access in found.items():
            if before.get(suspect) is False:
                with suppress(Error):  # the next round tries again
                    await self._judge(suspect, access, owners)
                    self._judged[suspect] = True

    def _suspects(self, access: "Access", cluster: str) -> Iterator[_Suspect]:
        engine = self._engine
        watched = engine.access.cache.namespaces
        for informer in access.all_owned():
            for key in informer.store.filed(access.unreferenced()):
                entry = informer.store.get(key)
                owner, uid = access.owner_of(entry) or (None, None)
                if entry is None or (owner and uid == self._cached_uid(owner)):
                    continue
                meta = entry.document.meta
                mark = written_mark(informer.kind, meta)
                if mark is None or meta.deleting or mark.cluster != cluster:
                    continue
                # A near child that was orphaned was meant to stay, unless its owner is back.
                orphaned = mark.tie == "reference" and self._cached_uid(mark.owner_key) in (
                    None,
                    mark.uid,
                )
                readable = not watched or mark.owner_key.namespace in ("", *watched)
                if readable and not orphaned:
                    yield _Suspect(informer.kind, key, mark)

    def _cached_uid(self, owner: Key) -> str | None:
        if subject := self._engine.subjects.get(owner):
            return subject.uid
        entry = self._engine.informer.store.get(owner)
        return entry.document.meta.uid if entry else None

    async def _judge(
        self, suspect: _Suspect, access: "Access", owners: dict[Key, str | None]
    ) -> None:
        """The owner may be another shard's, and the child's watch may be behind."""
        (kind, key, mark), controller = suspect, self._engine.controller
        if mark.owner_key not in owners:
            owner = await self._engine.access.cache.api.get(controller.kind, mark.owner_key)
            owners[mark.owner_key] = owner.meta.uid if owner else None
        if owners[mark.owner_key] == mark.uid:
            return
        child = await access.cache.api.get(kind, key)
        if child and not child.meta.deleting and written_mark(kind, child.meta) == mark:
            fate = "has been replaced by a namesake" if owners[mark.owner_key] else "has gone"
            self._findings.report(
                "orphans",
                (controller.name, kind),
                f"{kind.kind} {key}{access.cache.api.where} is a child of "
                f"{controller.kind.kind} {mark.owner}, which {fate}: delete it, or remove its "
                f"annotation {MARK} to keep it",
                each_time=True,
            )
