"""Finding an owner's own children and its predecessors, in every kind that it may own.

A predecessor is a child that was made for an earlier object of the same name.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from caulk.cache.informer import Informer
from caulk.kube.api import Selection
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.state.ownership import (
    OPERATOR_LABEL,
    RESTORED,
    Mark,
    moved_mark,
    refers_to,
    written_mark,
)
from caulk.runtime.state.sources import DeclaredSources
from caulk.runtime.verbs.scope import ClusterScope

_ONE_PAGE = 500


class Relative(NamedTuple):
    kind: Kind
    document: Document
    mark: Mark
    moved: bool
    """Whether the relative's mark was written in another namespace."""
    here: bool
    """Whether the relative is in the cluster where the child is to be made."""

    @property
    def key(self) -> Key:
        return self.document.meta.key


class Relatives:
    """One pass's search from one cluster. It reads each cache, and lists each kind, only once."""

    def __init__(self, scope: ClusterScope) -> None:
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._sources = scope.sources
        self._cached: dict[tuple[Informer, str], list[Relative]] = {}
        self._listed: dict[tuple[Informer, str], list[Relative]] = {}

    async def find(self, kind: Kind, namespace: str, *, live: bool) -> list[Relative]:
        """Returns the relatives of a child that is to be made with this kind and namespace.

        With `live` the server is asked about that namespace, because a restore makes children just
        before their owner, and so the cache may not have them yet.
        """
        if not namespace and not self._owner_id.cluster:
            namespace = self._owner_id.key.namespace
        found: list[Relative] = []
        for sources in dict.fromkeys([self._sources, *self._owner.all_sources()]):
            for informer in list(sources.all_owned()):
                place = informer, namespace
                if place not in self._cached:
                    cached = sources.marked_for(informer, self._owner.id, namespace)
                    self._cached[place] = [*self._among(sources, informer, cached, namespace)]
                if live and sources is self._sources and place not in self._listed:
                    try:
                        self._listed[place] = await self._refreshed(informer, namespace)
                    except (Forbidden, NotFound):
                        if informer.kind == kind:
                            raise
                        self._listed[place] = self._cached[place]
                found += self._listed.get(place, self._cached[place])
        return found

    async def _refreshed(self, informer: Informer, namespace: str) -> list[Relative]:
        """Where a live list is costly, it is made only for an owner that shows a past."""
        meta, api = self._owner.meta, self._sources.cache.api
        cached = self._cached[informer, namespace]
        namespaced = (await api.endpoint(informer.kind)).namespaced
        worthwhile = len(informer.store) < _ONE_PAGE or meta.finalizers or RESTORED in meta.labels
        if not worthwhile or (namespaced and not namespace):
            return cached
        where = namespace if namespaced else ""
        ours = LabelSelector.of({OPERATOR_LABEL: self._owner_id.operator})
        listed = await api.list(Selection(informer.kind, where, ours, metadata_only=True))
        elsewhere = [each for each in cached if each.key.namespace != where]
        return [*elsewhere, *self._among(self._sources, informer, listed, namespace)]

    def _among(
        self,
        sources: DeclaredSources,
        informer: Informer,
        documents: Iterable[Document],
        namespace: str,
    ) -> Iterator[Relative]:
        owner_id, kind = self._owner_id, informer.kind
        for document in documents:
            meta = document.meta
            written = written_mark(kind, meta)
            mark = written or moved_mark(kind, meta)
            if mark is None or meta.deleting or not owner_id.made(mark):
                continue
            if written:
                # Garbage collection is about to delete one that still refers to an earlier owner.
                doomed = mark.uid != owner_id.uid and refers_to(meta, mark.uid)
                related = mark.owner_key == owner_id.key and not doomed
            else:
                related = (
                    mark.uid != owner_id.uid
                    and mark.owner_key.name == owner_id.key.name
                    and meta.key.namespace in (namespace, owner_id.key.namespace)
                    and (not mark.is_near or meta.key.namespace == owner_id.key.namespace)
                )
            if related:
                yield Relative(kind, document, mark, not written, sources is self._sources)
