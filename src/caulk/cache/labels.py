"""Answering label selectors from indexes, which are added as selectors come into use."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import compress
from typing import Any

from caulk.cache.compact import Entry, Term
from caulk.cache.informer import Informer
from caulk.cache.store import StoreSnapshot
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document

MOST_INDEXES = 32
"""Once an informer has this many indexes, a selector with new label keys is answered by a scan."""


def label_term(informer: Informer, selector: LabelSelector) -> Term | None:
    """Returns the index term for a selector's equalities.

    With an index, only changes to matching objects wake the reader.
    """
    wanted = selector.equalities
    keys = tuple(wanted)
    return (keys, tuple(wanted.values())) if keys and _index(informer, keys) else None


def matching(informer: Informer, snapshot: StoreSnapshot, selector: LabelSelector) -> StoreSnapshot:
    """Returns the part of a snapshot, just taken, that a selector matches."""
    keys = tuple(dict.fromkeys(term.key for term in selector.terms))
    matches = _by_index(keys, selector) if _index(informer, keys) else _by_scan(selector)
    chosen = list(map(matches, snapshot.entries))
    namespaces, names, entries = snapshot
    return StoreSnapshot(
        [*compress(namespaces, chosen)], [*compress(names, chosen)], [*compress(entries, chosen)]
    )


def _by_index(keys: tuple[str, ...], selector: LabelSelector) -> Callable[[Entry], bool]:
    @cache
    def matches(values: Any) -> bool:
        pairs = zip(keys, values, strict=False)
        return selector.matches({key: value for key, value in pairs if value is not None})

    return lambda entry: matches(dict(entry.terms).get(keys, ()))


def _by_scan(selector: LabelSelector) -> Callable[[Entry], bool]:
    return lambda entry: selector.matches(entry.document.meta.labels)


def _index(informer: Informer, keys: tuple[str, ...]) -> bool:
    """Indexes objects by their values for these labels. Returns false if there is no room."""
    indexes = informer.store.indexes
    if keys not in indexes and len(indexes) >= MOST_INDEXES:
        return False

    def values(document: Document) -> Iterator[Hashable]:
        labels = document.meta.labels
        if any(key in labels for key in keys):
            yield tuple(map(labels.get, keys))

    informer.add_index(keys, values)
    return True
