"""The informer, which caches every object of a selection and keeps it current.

A version that came in a reply is never replaced by an older one. A deletion has no version, so that
promise is weaker for it: if the store did not hold the version that was deleted, or a list was
under way, an older version can appear for a moment. Subscribers are woken again when that version
disappears.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import msgspec

from caulk.cache.compact import Entry, Packer
from caulk.cache.source import CacheSource, Fetch, Subscriber, Topic
from caulk.cache.store import Index, Membership, Query, Store
from caulk.kube.api import Api, Selection
from caulk.kube.watch import Event, EventType, Watcher
from caulk.kube.wire import Document, Key, metadata_alone, parse, same_content

_GONE = ""
"""Stands for the version of an object that does not exist."""

_json = msgspec.json.Decoder(dict)


class StoreChange(msgspec.Struct, frozen=True):
    """A change to one object in an informer's store."""

    key: Key
    old: Entry | None
    new: Entry | None
    writer: Subscriber | None
    initial: bool
    """Whether the object comes from the first list, and so has not really changed."""


class _PendingEchoes(msgspec.Struct):
    """The versions of one object that replies have put in the store ahead of the watch.

    An echo is the watch event for a version that a reply has already delivered.
    """

    last_seen: str
    """The last version that the watch delivered."""
    echoes: deque[str] = msgspec.field(default_factory=lambda: deque(maxlen=64))
    """The versions that the watch has yet to deliver, oldest first."""
    missed_events: bool = False
    """Whether the watch has listed again since, so that some echoes may never arrive."""
    sequence: int = 0

    def is_resolved_by(self, reply: str) -> bool:
        """Whether a reply shows that the watch is not behind after all."""
        return reply == self.last_seen and (reply != _GONE or self.missed_events)


class _PartialList(NamedTuple):
    """The objects of a list that is still arriving, and the count of replies when it began."""

    entries: Store
    sequence: int


class Informer(CacheSource):
    """Caches a selection. Subscribe to a `Key`, a `Query` or the `Membership` of a query."""

    def __init__(
        self,
        api: Api,
        selection: Selection,
        namespaces: Sequence[str],
        packer: Packer,
        fetch: Fetch,
    ) -> None:
        watchers = [Watcher(api, replace(selection, namespace=each)) for each in namespaces]
        super().__init__(selection.kind, watchers, fetch)
        self.selection = selection
        self.store = Store(packer)
        self.listeners: dict[Hashable, Callable[[StoreChange], None]] = {}
        self.observers: list[Callable[[Event, str], None]] = []
        """Observers are called with each watch event and its watch's namespace. Unlike `listeners`
        they are not told of replies, so they get every version in order, except across a list.
        """
        self._listings: dict[Watcher, _PartialList] = {}
        self._pending: dict[Key, _PendingEchoes] = {}
        self._sequence = 0
        for watcher in watchers:
            watcher.known = partial(_known, self.store, self._held, watcher.selection.namespace)

    @property
    def complete(self) -> bool:
        """Whether the selection has no selector, so that an object that it lacks does not exist."""
        return not self.selection.labels and not self.selection.fields

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.store)

    def all_entries(self) -> Iterator[Entry]:
        return chain(super().all_entries(), *(each.entries for each in self._listings.values()))

    def peek(self, key: Key) -> Entry | None:
        whole = not (self.selection.metadata_only or self.selection.projection)
        return self.store.get(key) if whole else None

    def is_ahead(self, key: Key) -> bool:
        """Whether the store has a version from a reply that the watch has yet to deliver."""
        return key in self._pending

    def handle_event(self, watcher: Watcher, event: Event) -> None:
        super().handle_event(watcher, event)
        for observer in self.observers:
            observer(event, watcher.selection.namespace)

    def add_index(self, name: Hashable, index: Index) -> None:
        if name not in self.store.indexes:
            for store in (self.store, *(listing.entries for listing in self._listings.values())):
                store.add_index(name, index)
            for held in self._held.values():
                for entry in filter(None, held):
                    self.store.extend(entry, name)

    def handle_reply(self, key: Key, document: Document | None, writer: Subscriber | None) -> None:
        if not self._watches(key):
            return
        if document is not None and (echo := self._early_echo(key, document)):
            self._notify(key, self.store.put(key, echo), echo, writer)
            return
        if document is not None and not self._selects(document):
            document = None
        if document is not None and self.selection.metadata_only:
            document = metadata_alone(document)
        if document is not None and self.selection.projection:
            document = self.selection.projection.reduce(document)
        version = document.meta.resource_version if document else _GONE
        stored, pending = _version(self.store.get(key)), self._pending.get(key)
        self._unverified.discard(key)
        if pending is not None and pending.is_resolved_by(version):
            del self._pending[key]
        elif version != stored:
            pending = self._pending[key] = pending or _PendingEchoes(last_seen=stored)
            pending.echoes.append(version)
            self._sequence = pending.sequence = self._sequence + 1
        if version != stored:
            new = self.store.entry_for(document) if document else None
            self._notify(key, self.store.put(key, new), new, writer)

    async def caught_up(self, api: Api) -> bool:
        live = {
            item.meta.key: item.meta.resource_version
            for watcher in self.watchers
            for item in await api.list(replace(watcher.selection, metadata_only=True))
        }
        return (
            not self._pending
            and len(live) == len(self.store)
            and all((e := self.store.get(key)) and e.version == v for key, v in live.items())
        )

    def _early_echo(self, key: Key, reply: Document) -> Entry | None:
        """Removes and returns the reply's echo, if it is the only event that was held back.

        The echo often arrives before the reply, and its entry can then be stored as it is.
        """
        held = self._held[key]
        if len(held) != 1 or key in self._pending or key in self._unverified:
            return None
        echo = held[0]
        if echo is None or echo.version != reply.meta.resource_version:
            return None
        return None if echo.version == _version(self.store.get(key)) else held.pop()

    def _selects(self, document: Document) -> bool:
        labels, fields = self.selection.labels, self.selection.fields
        return labels.matches(document.meta.labels) and (
            not fields or fields.matches(parse(_json, document.body))
        )

    def _dispatch(self, watcher: Watcher, event: Event) -> None:
        event_type, document = event.type, event.document
        if document is None:
            listing = self._listings.pop(watcher, None)
            if event_type is EventType.LISTING:
                self._listings[watcher] = _PartialList(self.store.empty_copy(), self._sequence)
            elif event_type is EventType.LISTED and listing:
                self._replace(watcher, listing)
        elif event_type is EventType.ITEM:
            entries, key = self._listings[watcher].entries, document.meta.key
            entry = self._stored(key, document)
            if entry is None or not same_content(entry.body, document.body):
                entry = entries.entry_for(document)
            entries.put(key, entry)
        else:
            key, entry = document.meta.key, None
            if event_type is not EventType.DELETED:
                entry = self._stored(key, document) or self.store.entry_for(document)
            self._receive(key, entry)

    def _stored(self, key: Key, document: Document) -> Entry | None:
        """Returns the stored entry if it has this version, as after a new list or for an echo."""
        entry = self.store.get(key)
        return entry if entry and entry.version == document.meta.resource_version else None

    def _replace(self, watcher: Watcher, listing: _PartialList) -> None:
        """Replaces a watcher's part of the store with the list that it has just completed."""
        known = self._note_relist(watcher, self._pending)
        for key in known & self._pending.keys():
            # A list that began after the last reply is at least as new as that reply.
            if self._pending[key].sequence <= listing.sequence:
                self._drop_pending(key)
        known.update(self.store.keys(Query(watcher.selection.namespace)))
        for key in listing.entries.keys():  # noqa: SIM118 (not a dict)
            known.discard(key)
            old, new = self.store.get(key), listing.entries.get(key)
            if _reuses_version(old, new):
                self._notify(key, self.store.put(key, new), new, None)
            self._receive(key, new)
        for key in known:
            self._receive(key, None)

    def _apply_event(self, key: Key, entry: Entry | None) -> None:
        version, old = _version(entry), self.store.get(key)
        if (pending := self._pending.get(key)) is not None:
            echoes, before, pending.last_seen = pending.echoes, pending.last_seen, version
            # A deletion has no version, so it counts as an echo only if it is expected next.
            if version != echoes[0] and (entry is None or version not in echoes):
                # The event is older than the stored version, unless a list made the watch skip the
                # echo. Only a fetch can tell which.
                self._schedule_refetch(key)
                if version != before:
                    self._notify(key, old, entry, None)
                return
            while echoes.popleft() != version:
                pass
            if echoes:
                # If a list lacked the object, that may be due to a later deletion than the one
                # whose echo it matched.
                if pending.missed_events:
                    self._schedule_refetch(key)
                return
            self._drop_pending(key)
        if version != _version(old):
            self.store.put(key, entry)
            self._notify(key, old, entry, None)

    def _note_missed_events(self, key: Key) -> None:
        if pending := self._pending.get(key):
            pending.missed_events = True

    def _drop_pending(self, key: Key) -> None:
        del self._pending[key]
        self._unverified.discard(key)

    def _notify(
        self, key: Key, old: Entry | None, new: Entry | None, writer: Subscriber | None
    ) -> None:
        change = StoreChange(key, old, new, writer, initial=not self.synced)
        for listener in self.listeners.values():
            listener(change)
        # Nobody is woken during the first list, because nobody has read anything yet.
        if not change.initial and self._subscribers:
            self._wake(key, _topics(change), writer)


def _version(entry: Entry | None) -> str:
    return entry.version if entry else _GONE


def _reuses_version(old: Entry | None, new: Entry | None) -> bool:
    """A server that was restored from a backup can give the same version to other content."""
    if old is None or new is None or old is new:
        return False
    return old.version == new.version and not same_content(old.body, new.body)


def _known(store: Store, held: dict[Key, list[Entry | None]], namespace: str) -> dict[Key, Entry]:
    """The objects of one namespace or of all, as they will be once held events are applied."""
    entries = {key: store.get(key) for key in store.keys(Query(namespace))}
    for key, events in held.items():
        if events and namespace in ("", key.namespace):
            entries[key] = events[-1]
    return {key: entry for key, entry in entries.items() if entry}


def _topics(change: StoreChange) -> Iterator[Topic]:
    yield change.key
    old, new = ({None, *entry.terms} if entry else set() for entry in (change.old, change.new))
    for term in old | new:
        queries = Query("", term), Query(change.key.namespace, term)
        yield from queries
        if term not in old or term not in new:
            yield from map(Membership, queries)
