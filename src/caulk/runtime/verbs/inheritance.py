"""Taking back, under their old names, the children of an earlier object of the same name.

`ctx.name` cannot know whether its result will be used to adopt. So the search is made when a child
is about to be created with ``adopt=True``. If that child exists under an earlier UID's name, the
owner notes the UID and its pass starts again, since other children may refer to the name.
"""

import msgspec

from caulk.cache.informer import Informer
from caulk.kube.api import Selection
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.state.names import EVERY_NAME, looks_hashed, suffix_of
from caulk.runtime.state.ownership import OPERATOR_LABEL, Mark, refers_to, written_mark
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.scope import ClusterScope

_RESTORED = "velero.io/restore-name"
_ONE_PAGE = 500


class Inheritance:
    def __init__(self, scope: ClusterScope) -> None:
        self._owner: Owner = scope.owner
        self._owner_id = scope.owner_id
        self._sources = scope.sources
        self._home = scope.home_sources

    async def claim(self, informer: Informer, key: Key) -> None:
        """Raises `Superseded` if the child that is to be made exists under an earlier name."""
        owner = self._owner
        if owner.meta.deleting or not (suffixes := owner.names.unsettled(key.name)):
            return
        found = []
        for child in await self._candidates(informer, key):
            mark = written_mark(informer.kind, child.meta)
            if mark is None or child.meta.deleting or not self._is_available(mark, child):
                continue
            origin, name = mark.origin or mark.uid, key.name
            for suffix, words in suffixes.items():
                name = name.replace(suffix, suffix_of(origin, words))
            if child.meta.key == Key(key.namespace, name) != key:
                found.append((mark.uid == owner.id.uid, _created(child), origin))
        # Names that are in use already must not change, or those children would be pruned.
        ours = self._our_marks() if found else []
        if not found or any(suffix in mark.child for mark in ours for suffix in suffixes):
            return
        which = [suffix_of(owner.id.uid, words) for words in suffixes.values()]
        in_use = any(looks_hashed(mark.child) and not mark.origin for mark in ours)
        if not (in_use or owner.names.inherited.origins):
            which = [EVERY_NAME]
        await owner.inherit(dict.fromkeys(which, max(found)[2]))

    def _is_available(self, mark: Mark, child: Document) -> bool:
        """Whether a child was made for an object of the owner's name, and can be taken back.

        One that still refers to the earlier owner cannot, since garbage collection is about to
        delete it.
        """
        owner_id = self._owner_id
        doomed = mark.uid != owner_id.uid and refers_to(child.meta, mark.uid)
        return owner_id.made(mark) and mark.owner_key == owner_id.key and not doomed

    async def _candidates(self, informer: Informer, key: Key) -> list[Document]:
        """Returns the objects that may be the wanted child under an earlier name.

        A restore makes children just before their owner, so the cache may not have them yet. They
        are therefore listed live. If that takes more than a page, it is done only for an owner that
        has finalizers or Velero's label, which suggest a restore.
        """
        meta, store = self._owner.meta, informer.store
        if len(store) < _ONE_PAGE or meta.finalizers or _RESTORED in meta.labels:
            ours = LabelSelector.of({OPERATOR_LABEL: self._owner_id.operator})
            selection = Selection(informer.kind, key.namespace, ours, metadata_only=True)
            return list(await self._sources.cache.api.list(selection))
        keys = {
            *store.indexed(self._sources.unreferenced(meta.key)),
            *store.indexed(self._sources.children_of(meta.key, meta.uid)),
        }
        return [entry.document for each in keys if (entry := store.get(each))]

    def _our_marks(self) -> list[Mark]:
        key, uid = self._owner_id.key, self._owner_id.uid
        places = {self._home, self._sources}
        return [mark for each in places for _, mark in each.cached_children(key, uid)]


def _created(child: Document) -> str:
    return str(msgspec.json.decode(child.body)["metadata"].get("creationTimestamp"))
