"""The reads of a pass.

Each read subscribes, so a change to what was read wakes the pass's object.
"""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from caulk.cache.compact import Entry
from caulk.cache.informer import Informer
from caulk.cache.labels import label_term, matching
from caulk.cache.source import CacheSource, Topic
from caulk.cache.store import Membership, Query, StoreSnapshot
from caulk.kube.client import ALL_NAMESPACES
from caulk.kube.codec import decode, decoder_of
from caulk.kube.discovery import Endpoint
from caulk.kube.errors import UnknownKind, UsageError
from caulk.kube.kinds import SECRET, Kind, KindLike, covers, kind_of
from caulk.kube.selectors import Labels, LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.spec.kinds import covered
from caulk.runtime.state.handle import MANY, PassHandle, Walk
from caulk.runtime.state.objects import ClusterState, Subscribable, Subscription
from caulk.runtime.state.prerequisites import Prerequisite
from caulk.runtime.state.sources import UNKNOWN, DeclaredSources
from caulk.runtime.verbs.listing import Listing


class Reads:
    def __init__(
        self,
        sources: DeclaredSources,
        primary: Informer | None,
        state: ClusterState,
        handle: PassHandle,
    ) -> None:
        """`primary` holds the controller's own objects, if they are in this cluster."""
        self.made: set[Subscription] = set()
        self._walks: dict[tuple[Informer, Query], Walk] = {}
        self._shared_gets: dict[Kind, Walk] = {}
        """The pass's gets of objects that each have `MANY` readers, counted as if of one list."""
        self._sources = sources
        self._primary = primary
        self._state = state
        self._handle = handle

    async def endpoint(self, kind: Kind) -> Endpoint:
        """Looks a kind up in discovery, and raises if the pass has ended meanwhile.

        Every verb starts here, so none can subscribe after the end of its pass.
        """
        try:
            endpoint = await self._sources.cache.api.endpoint(kind)
        except UnknownKind:
            self.wake_when_there(Prerequisite(kind))
            raise
        if not self._handle.active:
            raise self._handle.too_late()
        return endpoint

    def subscribe(self, source: Subscribable, topic: Topic) -> None:
        """Subscribes the pass's object to a topic.

        Call it before reading, so that no change is missed.
        """
        source.subscribe(topic, self._state)
        self.made.add((source, topic))

    def wake_when_there(self, missing: Prerequisite) -> None:
        if self._handle.active:
            self.subscribe(self._sources.prerequisites, missing)

    def follow_own(self, key: Key) -> None:
        """Wakes the pass's object when another of the controller's objects changes."""
        if self._primary:
            self.subscribe(self._primary, key)

    async def follow(self, kind: Kind, key: Key, seen: Document) -> None:
        """Wakes the pass's object when another object differs from the version that was `seen`."""
        cache = self._sources.cache
        reader = cache.reader(kind, await self.endpoint(kind), kept=False)
        self.subscribe(reader, key)
        await reader.ready()
        now = await cache.read(reader, key)
        if now is None or now.body != seen.body:
            self._state.wake(kind, key)

    def decode(self, model: KindLike, body: bytes) -> Any:
        return _decode(self._handle, model, body)

    def listing(
        self, model: KindLike, snapshot: StoreSnapshot, walk: Walk | None = None
    ) -> Listing[Any]:
        secret = kind_of(model) == SECRET
        read = partial(_decode, self._handle, model) if secret else decoder_of(model)
        objects = Listing(snapshot, read, self._handle, walk or Walk())
        self._sources.snapshots[id(objects)] = objects
        return objects

    def place(self, kind: Kind, endpoint: Endpoint, name: str, namespace: str | None) -> Key:
        """Returns an object's key. Its namespace is by default that of the pass's object."""
        namespace = (namespace or self._state.key.namespace) if endpoint.namespaced else ""
        if endpoint.namespaced and not namespace:
            raise UsageError(f"{self._handle} is in no namespace, so give {kind.kind} {name} one")
        return Key(namespace, name)

    async def get(self, model: KindLike, name: str, namespace: str | None, live: bool) -> Any:
        sources, kind = self._sources, kind_of(model)
        declared = sources.declared
        primary = self._primary if self._primary and kind == self._primary.kind else None
        if primary is None and not (
            covered(kind, declared.reads + declared.owns + declared.edits)
            or declared.watch_of(kind)
            or any(covers(each, kind) for each, _ in declared.subresources)
        ):
            raise sources.undeclared(kind, "read", "reads=[...]")
        endpoint = await self.endpoint(kind)
        key = self.place(kind, endpoint, name, namespace)
        endpoint.path(*key)  # Building the path raises for an invalid name.
        if not live:
            sources.check_scope(kind, key.namespace)
            sources.require_fields(model, kind)

        found = (sources.watched(kind, endpoint), sources.owned(kind, endpoint), primary)
        informers = [informer for informer in found if informer is not None]
        reader = sources.read(kind, endpoint)
        found_in: list[CacheSource] = [*informers, reader] if reader else [*informers]
        for source in found_in:
            self.subscribe(source, key)
        for source in found_in:
            await source.ready()
        if found_in and (readers := found_in[0].subscribers_to(key)) >= MANY:
            self._shared_gets.setdefault(kind, Walk(readers)).decoded += 1

        entry: Entry | Document | None
        if live:
            entry = await sources.cache.fetch(kind, key)
        elif any(key.namespace in source.forbidden for source in found_in):
            await sources.namespaces.require_deleted(kind, key.namespace)
            entry = None
        elif entry := next(filter(None, (each.store.get(key) for each in informers)), None):
            pass
        elif any(informer.complete for informer in informers):
            entry = None
        elif reader:
            entry = await sources.cache.read(reader, key)
        else:
            # An informer with a selector cannot prove that the object is absent.
            entry = await sources.cache.fetch(kind, key)
        return None if entry is None else self.decode(model, entry.body)

    async def list(
        self,
        model: KindLike,
        namespace: str | None,
        labels: Labels,
        index: tuple[str, Hashable] | None,
    ) -> Listing[Any]:
        sources, kind, selector = self._sources, kind_of(model), LabelSelector.of(labels)
        if (watch := sources.declared.watch_of(kind)) is None:
            hint = (
                "; for your own, use ctx.children" if covered(kind, sources.declared.owns) else ""
            )
            raise UsageError(f"{sources.undeclared(kind, 'list', 'watches=[...]')}{hint}")
        if index is not None and (not isinstance(index, tuple) or index[0] not in watch.indexes):
            raise UsageError(
                f"index= is (name, value), with a name from the indexes= of the Watch of {kind}: "
                f"{sorted(watch.indexes)}"
            )
        endpoint = await self.endpoint(kind)
        everywhere = namespace == ALL_NAMESPACES or not endpoint.namespaced
        namespace = "" if everywhere else namespace or self._state.key.namespace
        sources.check_scope(kind, namespace)
        sources.require_fields(model, kind)
        informer = sources.watched(kind, endpoint)
        assert informer is not None

        term = ((watch, index[0]), index[1]) if index else label_term(informer, selector)
        query = Query(namespace, term)
        self.subscribe(informer, query)
        await informer.ready()
        if informer.forbidden and (
            unlisted := await sources.namespaces.missing_from(informer, namespace)
        ):
            self._handle.unlisted = unlisted
        store = informer.store
        if index and store.indexed(unknown := ((watch, index[0]), UNKNOWN)):
            self._note_unindexed(informer, Query(namespace, unknown), index[0])
        walk = self._walks.setdefault((informer, query), Walk(informer.subscribers_to(query)))
        found = store.snapshot_of(store.keys(query)) if term else store.snapshot(namespace)
        if selector and (index or not term or len(selector.equalities) < len(selector.terms)):
            found = matching(informer, found, selector)
            walk.filtered = True
        return self.listing(model, found, walk)

    def _note_unindexed(self, informer: Informer, unindexed: Query, index: str) -> None:
        """Marks the listing incomplete, since an object that the index lacks may belong in it."""
        if keys := informer.store.keys(unindexed):
            self.subscribe(informer, Membership(unindexed))
            kind = informer.kind.kind
            self._handle.skipped = f"{kind} {min(keys)}, for which the index {index!r} has failed,"

    def walks_by_kind(self) -> Iterator[tuple[Kind, Walk]]:
        yield from ((informer.kind, walk) for (informer, _), walk in self._walks.items())
        yield from self._shared_gets.items()

    def narrow_subscriptions(self) -> None:
        """Of each list that the pass has only counted or named, follows only the membership.

        Call it before the status is written, or objects that count each other wake each other.
        """
        for (informer, query), walk in self._walks.items():
            if walk.needs_only_names:
                self.subscribe(informer, Membership(query))
                self.made.remove((informer, query))
                if (informer, query) not in self._state.subscriptions:
                    informer.unsubscribe(query, self._state)


def _decode(handle: PassHandle, model: KindLike, body: bytes) -> Any:
    if kind_of(model) == SECRET and handle.active:
        return handle.secrets.read(model, body)
    return decode(model, body)
