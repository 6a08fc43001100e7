"""Every object of a selection, kept current."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec

from caulk.cache.compact import Entry, Packer
from caulk.cache.source import Fetch, Source, Subscriber, Topic
from caulk.cache.store import Index, Query, Store
from caulk.kube.api import Api, Selection
from caulk.kube.watch import Event, News, Watcher
from caulk.kube.wire import Document, Key

_GONE = ""
"""Stands for the version of an object that does not exist."""


class Change(NamedTuple):
    key: Key
    old: Entry | None
    new: Entry | None
    writer: Subscriber | None
    initial: bool
    """It comes from the first list, and so is no news."""


@dataclass(slots=True)
class _Lead:
    """How far the store is ahead of the watch for one object, having taken in replies."""

    echoes: deque[str] = field(default_factory=lambda: deque(maxlen=64))
    """The versions that the watch has yet to bring, oldest first."""
    skipped: str | None = None
    """The last version that it brought meanwhile."""
    moment: int = 0


class _Listing(NamedTuple):
    entries: Store
    moment: int


class Informer(Source):
    """Subscribe to a `Key` for one object, or to a `Query` for many."""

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
        self.listeners: dict[Hashable, Callable[[Change], None]] = {}
        self._namespaces = namespaces
        self._listings: dict[Watcher, _Listing] = {}
        self._leads: dict[Key, _Lead] = {}
        self._moment = 0

    @property
    def complete(self) -> bool:
        """Whether an object that it lacks does not exist."""
        return not self.selection.labels and not self.selection.fields

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.store)

    def peek(self, key: Key) -> Entry | None:
        return self.store.get(key)

    def add_index(self, name: Hashable, index: Index) -> None:
        if name not in self.store.indexes:
            for store in (self.store, *(listing.entries for listing in self._listings.values())):
                store.add_index(name, index)
            for held in self._held.values():
                for entry in filter(None, held):
                    self.store.extend(entry, name)

    def learn(self, key: Key, document: Document | None, writer: Subscriber | None) -> None:
        if "" not in self._namespaces and key.namespace not in self._namespaces:
            return
        if document is not None and not self._selects(document):
            document = None
        version = document.meta.resource_version if document else _GONE
        old, lead = self.store.get(key), self._leads.get(key)
        news = version != (old.version if old else _GONE)
        self._doubts.discard(key)
        if lead is not None and lead.skipped == version:
            del self._leads[key]  # the watch was not behind after all
        elif news:
            lead = self._leads.setdefault(key, lead or _Lead())
            lead.echoes.append(version)
            self._moment = lead.moment = self._moment + 1
        if news:
            new = self.store.entry_for(document) if document else None
            self._announce(key, self.store.put(key, new), new, writer)

    async def caught_up(self, api: Api) -> bool:
        live = {
            item.meta.key: item.meta.resource_version
            for watcher in self.watchers
            for item in await api.list(replace(watcher.selection, metadata_only=True))
        }
        return (
            not self._leads
            and len(live) == len(self.store)
            and all((e := self.store.get(key)) and e.version == v for key, v in live.items())
        )

    def _selects(self, document: Document) -> bool:
        labels, fields = self.selection.labels, self.selection.fields
        return labels.matches(document.meta.labels) and (
            not fields or fields.matches(msgspec.json.decode(document.body))
        )

    def _take(self, watcher: Watcher, event: Event) -> None:
        news, document = event
        if document is None:
            listing = self._listings.pop(watcher, None)
            if news is News.LISTING:
                self._listings[watcher] = _Listing(self.store.twin(), self._moment)
            elif news is News.LISTED and listing:
                self._replace(watcher.selection.namespace, listing)
        elif news is News.ITEM:
            entries, key = self._listings[watcher].entries, document.meta.key
            old = self.store.get(key)
            if old is not None and old.version == document.meta.resource_version:
                entries.put(key, old)  # so that listing again does not double the memory
            else:
                entries.put(key, entries.entry_for(document))
        else:
            entry = None if news is News.DELETED else self.store.entry_for(document)
            self._receive(document.meta.key, entry)

    def _replace(self, namespace: str, listing: _Listing) -> None:
        known = {*self.store.keys(Query(namespace))}
        for key, lead in list(self._leads.items()):
            if namespace in ("", key.namespace):
                known.add(key)
                if lead.moment <= listing.moment:  # the list began later, so it knows better
                    self._drop_lead(key)
        for key in listing.entries.keys():  # noqa: SIM118 (not a dict)
            known.discard(key)
            self._receive(key, listing.entries.get(key))
        for key in known:
            self._receive(key, None)

    def _observe(self, key: Key, entry: Entry | None) -> None:
        version = entry.version if entry else _GONE
        old = self.store.get(key)
        if (lead := self._leads.get(key)) is not None:
            echoes = lead.echoes
            # Absence has no version of its own, so it is an echo only when it is the next one.
            if version != echoes[0] and (entry is None or version not in echoes):
                # Older than what the store has, unless a list swallowed the echo: so check.
                lead.skipped = version
                self._doubt(key)
                self._announce(key, old, entry, None)
                return
            while echoes.popleft() != version:
                pass
            lead.skipped = None
            if echoes:
                return
            self._drop_lead(key)
        if version != (old.version if old else _GONE):
            self.store.put(key, entry)
            self._announce(key, old, entry, None)

    def _drop_lead(self, key: Key) -> None:
        del self._leads[key]
        self._doubts.discard(key)

    def _announce(
        self, key: Key, old: Entry | None, new: Entry | None, writer: Subscriber | None
    ) -> None:
        change = Change(key, old, new, writer, initial=not self.synced)
        for listener in self.listeners.values():
            listener(change)
        if self._subscribers and self.synced:  # until then, nobody has read anything
            self._wake(key, _topics(change), writer)


def _topics(change: Change) -> Iterator[Topic]:
    yield change.key
    terms = (term for entry in (change.old, change.new) if entry for term in entry.terms)
    for term in {None, *terms}:
        yield Query("", term)
        yield Query(change.key.namespace, term)
