"""What a running operator has made, for people to look at."""

from collections.abc import Iterator
from typing import NamedTuple

from caulk.cache.informer import Informer
from caulk.cache.store import Query
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.run import Run


class Item(NamedTuple):
    kind: Kind
    key: Key
    failed: bool
    trouble: str
    """Why its last pass waited or failed."""
    children: list[tuple[Kind, Key]]


def inventory(run: Run) -> Iterator[Item]:
    informers = [source for source in run.cache if isinstance(source, Informer)]
    for engine in run.engines:
        for key, subject in sorted(engine.subjects.items()):
            query = Query(term=engine.access.children_of(key, subject.uid))
            children = [
                (each.kind, k) for each in informers for k in sorted(each.store.keys(query))
            ]
            children += [each for note in (subject.notes or {}).values() for each in note.children]
            yield Item(engine.controller.kind, key, subject.failures > 0, subject.trouble, children)
