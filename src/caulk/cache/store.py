"""Entries by namespace and name, and by index."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from caulk.cache.compact import Entry, Packer, Term
from caulk.cache.groups import Groups
from caulk.kube.wire import Document, Key

Index: TypeAlias = Callable[[Document], Iterable[Hashable]]


class Query(NamedTuple):
    """The objects in a namespace, or in all if it is empty; with a term, those filed under it."""

    namespace: str = ""
    term: Term | None = None


class Store:
    def __init__(self, packer: Packer) -> None:
        self.indexes: dict[Hashable, Index] = {}
        self._packer = packer
        self._entries: dict[str, dict[str, Entry]] = {}
        self._filed = Groups[Term, Key]()
        self._length = 0
        packer.stores.add(self)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Entry]:
        return (entry for names in self._entries.values() for entry in names.values())

    def get(self, key: Key) -> Entry | None:
        names = self._entries.get(key.namespace)
        return names.get(key.name) if names else None

    def keys(self, query: Query = Query()) -> list[Key]:  # noqa: B008 (immutable)
        namespace, term = query
        if term is not None:
            return [key for key in self._filed[term] if namespace in ("", key.namespace)]
        namespaces = [namespace] if namespace else self._entries
        return [Key(each, name) for each in namespaces for name in self._entries.get(each, ())]

    def entry_for(self, document: Document) -> Entry:
        terms = tuple(
            (name, value) for name, index in self.indexes.items() for value in index(document)
        )
        return Entry(document.meta.resource_version, document.body, terms)

    def put(self, key: Key, entry: Entry | None) -> Entry | None:
        """Sets or, given `None`, removes an object. Returns what was there."""
        old = self.get(key)
        if entry is not None:
            if old is not None and old.terms == entry.terms:
                entry.terms = old.terms  # the index holds on to these, so keep no second copy
            self._packer.pack(entry, among=self._length)
            self._entries.setdefault(key.namespace, {})[key.name] = entry
        elif old is not None:
            del self._entries[key.namespace][key.name]
            if not self._entries[key.namespace]:
                del self._entries[key.namespace]
        self._length += (entry is not None) - (old is not None)
        self._refile(key, old.terms if old else (), entry.terms if entry else ())
        return old

    def add_index(self, name: Hashable, index: Index) -> None:
        self.indexes[name] = index
        for key in self.keys():
            entry = self._entries[key.namespace][key.name]
            self._refile(key, (), self.extend(entry, name))

    def extend(self, entry: Entry, name: Hashable) -> tuple[Term, ...]:
        """Gives an entry the terms of an index that is newer than it, and returns them."""
        terms = tuple((name, value) for value in self.indexes[name](entry.document))
        entry.terms += tuple(term for term in terms if term not in entry.terms)
        return terms

    def twin(self) -> "Store":
        """An empty store with the same indexes."""
        twin = Store(self._packer)
        twin.indexes.update(self.indexes)
        return twin

    def _refile(self, key: Key, old: tuple[Term, ...], new: tuple[Term, ...]) -> None:
        if old == new:
            return
        for term in set(old):
            self._filed.discard(term, key)
        for term in new:
            self._filed.add(term, key)
