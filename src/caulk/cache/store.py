"""The store, which holds entries by namespace and name, and by index."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from caulk.cache.compact import Entry, Packer, Term
from caulk.cache.groups import Groups
from caulk.cache.managers import ChildEntry, digest_managers
from caulk.kube.wire import Document, Key

Index: TypeAlias = Callable[[Document], Iterable[Hashable]]

_NO_NAMES: Mapping[str, Entry] = {}


class Query(NamedTuple):
    """Selects the objects in a namespace (all if empty) and, optionally, under an index term."""

    namespace: str = ""
    term: Term | None = None


class Membership(NamedTuple):
    """Stands for which objects a query selects, whatever is in them."""

    query: Query


class StoreSnapshot(NamedTuple):
    """Entries in order of namespace and name, in three lists of the same length."""

    namespaces: list[str]
    names: list[str]
    entries: list[Entry]


class Store:
    def __init__(self, packer: Packer) -> None:
        self.indexes: dict[Hashable, Index] = {}
        self._packer = packer
        self._entries: dict[str, dict[str, Entry]] = {}
        self._by_term = Groups[Term, Key]()
        self._length = 0
        self._unsorted: set[str] = set()
        """The namespaces that have gained a name since they were last sorted."""
        packer.stores.add(self)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Entry]:
        return (entry for names in self._entries.values() for entry in names.values())

    def get(self, key: Key) -> Entry | None:
        return self._entries.get(key.namespace, _NO_NAMES).get(key.name)

    def keys(self, query: Query = Query()) -> list[Key]:  # noqa: B008 (immutable)
        namespace, term = query
        if term is not None:
            return [key for key in self._by_term[term] if namespace in ("", key.namespace)]
        namespaces = [namespace] if namespace else self._entries
        return [Key(each, name) for each in namespaces for name in self._entries.get(each, ())]

    def snapshot(self, namespace: str = "") -> StoreSnapshot:
        """Returns the entries of one namespace, or of all. It runs no Python code for each."""
        found = StoreSnapshot([], [], [])
        for each in [namespace] if namespace else sorted(self._entries):
            if each in self._unsorted:
                self._unsorted.remove(each)
                self._entries[each] = dict(sorted(self._entries[each].items(), key=itemgetter(0)))
            names = self._entries.get(each, _NO_NAMES)
            found.namespaces.extend(repeat(each, len(names)))
            found.names.extend(names)
            found.entries.extend(names.values())
        return found

    def snapshot_of(self, keys: Iterable[Key]) -> StoreSnapshot:
        """Returns the entries of these keys, all of which must be in the store."""
        ordered = sorted(keys)
        return StoreSnapshot(
            [key.namespace for key in ordered],
            [key.name for key in ordered],
            [self._entries[namespace][name] for namespace, name in ordered],
        )

    def indexed(self, term: Term) -> Collection[Key]:
        """The keys under a term. The result is not a copy, so it changes with the store."""
        return self._by_term[term]

    def entry_for(self, document: Document) -> Entry:
        version, body = document.meta.resource_version, document.body
        if managed := document.managed_fields:
            entry: Entry = ChildEntry(version, body, managers=digest_managers(managed))
        else:
            entry = Entry(version, body)
        for name, index in self.indexes.items():
            entry.terms += tuple(zip(repeat(name), index(document)))
        return entry

    def put(self, key: Key, entry: Entry | None) -> Entry | None:
        """Sets or, given `None`, removes an object. Returns what was there."""
        if entry is None:
            return self._remove(key)
        self._packer.pack(entry, among=self._length)
        names = self._entries.setdefault(key.namespace, {})
        old, names[key.name] = names.get(key.name), entry
        if old is None:
            self._length += 1
            self._unsorted.add(key.namespace)
        if (terms := old.terms if old else ()) == entry.terms:
            # The index already refers to the old tuple, so sharing that one saves memory.
            entry.terms = terms
        else:
            self._reindex(key, terms, entry.terms)
        return old

    def add_index(self, name: Hashable, index: Index) -> None:
        self.indexes[name] = index
        for key in self.keys():
            entry = self._entries[key.namespace][key.name]
            self._reindex(key, (), self.extend(entry, name))

    def extend(self, entry: Entry, name: Hashable) -> tuple[Term, ...]:
        """Adds to an existing entry its terms in a newly added index, and returns them."""
        terms = tuple((name, value) for value in self.indexes[name](entry.document))
        entry.terms += tuple(term for term in terms if term not in entry.terms)
        return terms

    def empty_copy(self) -> "Store":
        """An empty store with the same indexes."""
        twin = Store(self._packer)
        twin.indexes.update(self.indexes)
        return twin

    def _remove(self, key: Key) -> Entry | None:
        if old := self.get(key):
            del self._entries[key.namespace][key.name]
            if not self._entries[key.namespace]:
                del self._entries[key.namespace]
                self._unsorted.discard(key.namespace)
            self._length -= 1
            self._reindex(key, old.terms, ())
        return old

    def _reindex(self, key: Key, old: tuple[Term, ...], new: tuple[Term, ...]) -> None:
        for term in set(old):
            self._by_term.discard(term, key)
        for term in new:
            self._by_term.add(term, key)
