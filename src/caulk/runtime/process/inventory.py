"""A list of a running operator's objects and their children, for people to look at."""

from collections.abc import Iterator
from typing import NamedTuple

from caulk.cache.informer import Informer
from caulk.cache.store import Query
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.process.run import Run


class InventoryItem(NamedTuple):
    kind: Kind
    key: Key
    failed: bool
    last_problem: str
    """The reason why the object's last pass waited or failed."""
    children: list[tuple[Kind, Key]]


def inventory(run: Run) -> Iterator[InventoryItem]:
    informers = [source for source in run.cache if isinstance(source, Informer)]
    for running in run.controllers:
        for key, state in sorted(running.objects.items()):
            query = Query(term=running.sources.children_of(key, state.uid))
            children = [
                (each.kind, k) for each in informers for k in sorted(each.store.keys(query))
            ]
            children += [each for note in (state.notes or {}).values() for each in note.children]
            yield InventoryItem(
                running.spec.kind, key, state.failures > 0, state.last_problem, children
            )
