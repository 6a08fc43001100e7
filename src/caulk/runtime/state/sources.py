"""The cache sources through which one controller reads its declared kinds in one cluster."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Protocol
from weakref import WeakValueDictionary

import msgspec

from caulk.cache.cache import Cache
from caulk.cache.compact import Entry, Term
from caulk.cache.informer import Informer, StoreChange
from caulk.cache.reader import Reader
from caulk.cache.source import CacheSource
from caulk.kube.api import Selection
from caulk.kube.codec import decode
from caulk.kube.discovery import Endpoint
from caulk.kube.errors import Error, Forbidden, Misfit, UsageError
from caulk.kube.kinds import SECRET, Kind, KindLike, is_wildcard
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.kinds import DeclaredKinds, covered
from caulk.runtime.state.events import Recorder
from caulk.runtime.state.far_children import NONE, FarChildren
from caulk.runtime.state.namespaces import Namespaces
from caulk.runtime.state.ownership import (
    OPERATOR_LABEL,
    OWNER_LABEL,
    Mark,
    OwnerId,
    mark_on,
    moved_mark,
    refers_to,
    written_mark,
)
from caulk.runtime.state.prerequisites import Prerequisites
from caulk.runtime.state.secrets import SeenSecrets

log = logging.getLogger("caulk")

_UNREFERENCED = "unreferenced"
_RETAINED = "retained"
UNKNOWN = object()
"""The value under which a user's index lists an object for which its function has failed."""


class ChangeListener(Protocol):
    def child_changed(self, owner: Key, kind: Kind, change: StoreChange) -> None: ...

    def wake(self, key: Key, cause: str) -> None: ...


class DeclaredSources:
    """Finds the source for each kind, and tells the controller of changes to children and watches.

    A named kind is watched from `start` on, and a kind under a wildcard only while it is in use.
    """

    def __init__(
        self,
        cache: Cache,
        controller: ControllerSpec,
        declared: DeclaredKinds,
        listener: ChangeListener,
        *,
        default_namespace: str | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """In a remote cluster, `default_namespace` is that of bare names from ``wakes=``."""
        self.cache = cache
        self.declared = declared
        self.namespaces = Namespaces(cache, recorder)
        self.prerequisites = Prerequisites(cache.api, controller.field_manager)
        self.snapshots = WeakValueDictionary[int, object]()
        """The listings that passes have been given, so that a test can tell if one has been kept.
        """
        self._controller = controller
        self._listener = listener
        self._default_namespace = default_namespace
        self._owned: dict[Kind, Informer] = {}

    async def start(self, *, tolerate: tuple[type[Error], ...] = ()) -> list[CacheSource]:
        """Starts watching the named kinds, and returns their sources.

        A kind whose discovery raises an error in `tolerate` is left until its first use.
        """
        declared, sources = self.declared, list[CacheSource | None]()
        for kinds, source_of in (
            (declared.owns, self.owned),
            (declared.reads, self.read),
            ([watch.kind for watch in declared.watches], self.watched),
            (declared.edits, lambda kind, endpoint: None),
        ):
            for kind in kinds:
                if not is_wildcard(kind):
                    with suppress(*tolerate):
                        sources.append(source_of(kind, await self.cache.api.endpoint(kind)))
        return [source for source in sources if source is not None]

    def close(self) -> None:
        """Breaks reference cycles, so that a closed cache is freed without a garbage collection."""
        del self._listener
        self._owned.clear()
        for informer in self._informers():
            informer.listeners.clear()

    def wake_all_named(self) -> None:
        """Calls ``wakes=`` for every cached object, as if each had just changed."""
        for informer in self._informers():
            if listener := informer.listeners.get((self, self.declared.watch_of(informer.kind))):
                for key in informer.store.keys():  # noqa: SIM118 (not a dict)
                    listener(StoreChange(key, None, informer.store.get(key), None, initial=False))

    def owned(self, kind: Kind, endpoint: Endpoint) -> Informer | None:
        if (informer := self._owned.get(kind)) or not covered(kind, self.declared.owns):
            return informer
        kept = kind in self.declared.owns
        ours = None if kind in self.cache.whole else {OPERATOR_LABEL: self._controller.operator}
        selection = Selection(kind, labels=LabelSelector.of(ours))
        informer = self.cache.informer(selection, endpoint, kept=kept)
        if self not in informer.listeners:
            informer.add_index(self, partial(self._owners, kind))
            informer.add_index((self, _UNREFERENCED), partial(self._unreferenced, kind))
            informer.listeners[self] = partial(self._child_changed, kind)
        if kept:
            self._owned[kind] = informer
        return informer

    def all_owned(self) -> Iterable[Informer]:
        if len(self._owned) == len(self.declared.owns):
            return self._owned.values()
        return [each for each in self._informers() if self in each.listeners]

    def require_fields(self, model: KindLike, kind: Kind) -> None:
        """Has a kind cached whole from now on, if a model reads more than its declared views."""
        projection = self.cache.projections.get(kind)
        if projection and self.declared.watch_of(kind) and not projection.covers(model):
            log.info(
                "Controller %s reads more of %s than its declared views have, so that kind is "
                "listed again and cached whole. To list it once, declare in watches= what is read",
                *(self._controller.name, kind),
            )
            self.cache.drop_projection(kind)

    def watched(self, kind: Kind, endpoint: Endpoint) -> Informer | None:
        if (watch := self.declared.watch_of(kind)) is None:
            return None
        projection = self.cache.projections.get(kind)
        selection = Selection(kind, labels=watch.labels, fields=watch.fields, projection=projection)
        informer = self.cache.informer(selection, endpoint, kept=not is_wildcard(watch.kind))
        model = kind if is_wildcard(watch.kind) else watch.model
        for name, function in watch.indexes.items():
            index = partial(_call, f"index {name!r}", function, kind, model)
            informer.add_index((watch, name), lambda item, index=index: index(item.body))  # type: ignore[misc]
        if watch.wakes:
            wakes = partial(_call, "wakes=", watch.wakes, kind, model)
            informer.listeners[self, watch] = partial(self._wake_named, wakes)
        return informer

    def read(self, kind: Kind, endpoint: Endpoint) -> Reader | None:
        if not covered(kind, self.declared.reads):
            return None
        return self.cache.reader(kind, endpoint, kept=kind in self.declared.reads)

    def children_of(self, owner: Key, uid: str) -> Term:
        return self, (owner, uid)

    def owner_of(self, child: Entry | None) -> tuple[Key, str] | None:
        """Returns the key and UID of an object's owner, if it is a child of this controller."""
        terms: tuple[Any, ...] = child.terms if child else ()
        return next((owner for index, owner in terms if index is self), None)

    def unreferenced(self, owner: Key | None = None) -> Term:
        """Returns the index term for children that have no owner reference.

        With `owner` it matches the children of any object of that name, and otherwise all that are
        not retained.
        """
        return (self, _UNREFERENCED), owner

    def retained(self) -> Term:
        """Returns the index term for all retained children, whether or not their owners exist."""
        return (self, _UNREFERENCED), _RETAINED

    def marked_for(
        self, informer: Informer, owner: OwnerId, namespace: str = ""
    ) -> Iterator[Document]:
        """Yields the owner's children, and those that may be an earlier owner's of the same name.

        That earlier owner may have been in the same namespace, or in `namespace`.
        """
        terms = (
            self.children_of(owner.key, owner.uid),
            self.unreferenced(owner.key),
            self.unreferenced(Key(namespace, owner.key.name)),
        )
        for key in {key for term in terms for key in informer.store.indexed(term)}:
            if entry := informer.store.get(key):
                yield entry.document

    def cached_children(self, owner: Key, uid: str) -> Iterator[tuple[Kind, Mark]]:
        term = self.children_of(owner, uid)
        for informer in self.all_owned():
            for entry in map(informer.store.get, informer.store.indexed(term)):
                meta = entry.document.meta if entry else None
                if meta and not meta.deleting and (mark := mark_on(informer.kind, meta)):
                    yield informer.kind, mark

    def far_owners(self) -> set[tuple[Key, str]]:
        """The key and UID of each owner that has far children in the cache."""
        return {
            owner
            for each in self.all_owned()
            for key in each.store.indexed(self.unreferenced())
            if (owner := self.owner_of(each.store.get(key)))
        }

    def far_children(self, owner: Key, uid: str, cluster: str = "") -> FarChildren:
        """Returns what the owner's metadata should record, to judge by its cached children."""
        if not any(each.store.indexed(self.unreferenced(owner)) for each in self.all_owned()):
            return NONE
        kinds = {
            kind
            for kind, mark in self.cached_children(owner, uid)
            if (mark.tie, mark.cluster) == ("finalizer", cluster)
        }
        unnamed = tuple(kind for kind in kinds if kind not in self.declared.owns)
        return (
            FarChildren(True, unnamed, frozenset([cluster] if cluster else ())) if kinds else NONE
        )

    def undeclared(self, kind: Kind, use: str, argument: str) -> UsageError:
        return UsageError(
            f"controller {self._controller.name} cannot {use} {kind}: "
            f"add it to {argument} in {self.declared.declared_in}(...)"
        )

    def check_scope(self, kind: Kind, namespace: str) -> None:
        if namespace and self.cache.namespaces and namespace not in self.cache.namespaces:
            raise UsageError(
                f"this operator does not watch {kind.kind} in {namespace}: "
                f"add that to --namespace (in a test, namespaces=), "
                f"now {','.join(self.cache.namespaces)}"
            )

    async def skip_if_gone(
        self, owner: OwnerId, kind: Kind, namespace: str, refusal: Forbidden
    ) -> None:
        """Handles a forbidden listing of far children.

        Raises unless the namespace may be skipped.
        """
        term = self.children_of(owner.key, owner.uid)
        cached = (
            entry.document.meta
            for informer in self.all_owned()
            if (informer.kind.group, informer.kind.kind) == (kind.group, kind.kind)
            for key in informer.store.indexed(term)
            if key.namespace == namespace and (entry := informer.store.get(key))
        )
        seen = any(owner.tie_to(kind, meta) == "finalizer" and not meta.deleting for meta in cached)
        what = f"children of kind {kind.kind}"
        await self.namespaces.skip_if_gone(owner, what, namespace, refusal, seen=seen)

    def _informers(self) -> Iterator[Informer]:
        return (each for each in self.cache if isinstance(each, Informer))

    def _owners(self, kind: Kind, child: Document) -> Iterator[Hashable]:
        meta, controller = child.meta, self._controller
        mark = meta.labels.get(OPERATOR_LABEL) == controller.operator and mark_on(kind, meta)
        if mark and (mark.operator, mark.controller) == (controller.operator, controller.name):
            yield mark.owner_key, mark.uid

    def _unreferenced(self, kind: Kind, child: Document) -> Iterator[Hashable]:
        meta, controller = child.meta, self._controller
        if OWNER_LABEL not in meta.labels or refers_to(meta, meta.labels[OWNER_LABEL]):
            return
        written = written_mark(kind, meta)
        mark = written or moved_mark(kind, meta)
        if mark and (mark.operator, mark.controller) == (controller.operator, controller.name):
            yield mark.owner_key if written else Key(meta.key.namespace, mark.owner_key.name)
            yield _RETAINED if mark.tie == "retained" else None

    def _child_changed(self, kind: Kind, change: StoreChange) -> None:
        if change.initial:
            return
        before, after = self.owner_of(change.old), self.owner_of(change.new)
        if before and (not after or before[0] != after[0]):
            # The former owner is told that the child has gone, since it is no longer its child.
            self._listener.child_changed(before[0], kind, msgspec.structs.replace(change, new=None))
        if after:
            self._listener.child_changed(after[0], kind, change)

    def _wake_named(self, wakes: Callable[[bytes], Iterable[Any]], change: StoreChange) -> None:
        entries: list[Entry | None] = [] if change.initial else [change.old, change.new]
        namespace = (
            change.key.namespace if self._default_namespace is None else self._default_namespace
        )
        cause = f"wakes= named it for a change of {change.key}"
        for name in {name for entry in entries if entry for name in wakes(entry.body)} - {UNKNOWN}:
            if isinstance(name, str):
                self._listener.wake(Key(namespace, name), cause)
            elif isinstance(name, tuple) and len(name) == 2:
                self._listener.wake(Key(*name), cause)
            else:
                log.error("wakes= must give names or (namespace, name) pairs, not %r", name)


def kept_whole(controller: ControllerSpec, shard: LabelSelector) -> Iterator[Kind]:
    """Yields the kinds for which the controller caches every object, without a selector."""
    if not controller.labels and not shard:
        yield controller.kind
    for watch in controller.declared.watches:
        if not (watch.labels or watch.fields or is_wildcard(watch.kind)):
            yield watch.kind


def _call(
    what: str, function: Callable[[Any], Any], kind: Kind, model: KindLike, body: bytes
) -> set[Hashable]:
    """Returns the values that a user's function gives for an object.

    A failure is logged and gives `UNKNOWN`, because raising would end the watch.
    """
    try:
        result = function(decode(model, body))
        several = isinstance(result, Iterable) and not isinstance(result, (str, bytes, tuple))
        return (set(result) if several else {result}) - {None}
    except Exception as error:
        secrets = SeenSecrets([body] if kind == SECRET else [])
        why = str(error) if isinstance(error, Misfit) else secrets.traceback(error)
        log.warning("%s skips a %s: %s", what, kind.kind, secrets.hide(why))
        return {UNKNOWN}
