"""The cache of one cluster. It owns every watch, and cancels them when it is closed."""

import asyncio
import contextvars
import traceback
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from caulk.cache.compact import Entry, Packer
from caulk.cache.informer import Informer
from caulk.cache.reader import Reader
from caulk.cache.source import CacheSource, Subscriber
from caulk.kube.api import Api, Selection
from caulk.kube.discovery import Endpoint
from caulk.kube.errors import Garbled, Unreachable
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.limits import MIB
from caulk.kube.projections import Projection
from caulk.kube.wire import Document, Key

S = TypeVar("S", bound=CacheSource)

_OVERHEAD = 300
"""The approximate bytes that a cached object takes in addition to its JSON."""


@dataclass(frozen=True, slots=True)
class KindStatistics:
    objects: int
    bytes: int


class Cache:
    """The informers and readers of one cluster, which together are called its sources.

    A source that is `kept` runs as long as the cache. Any other runs while it has subscribers.

    Requests about single objects go through `exchange`, so that every source gets the reply at
    once. That is how a pass sees its own writes.
    """

    def __init__(
        self,
        api: Api,
        tasks: asyncio.TaskGroup,
        namespaces: Sequence[str] = (),
        *,
        share_with: "Cache | None" = None,
        most_bytes: int | None = None,
    ) -> None:
        """The cache uses the compression dictionaries of `share_with`, to save memory.

        If its objects exceed `most_bytes`, the cache fails `tasks` with `Garbled`. Without that
        limit, a server whose list never ends would use up all memory.
        """
        self.api = api
        self.namespaces = tuple(namespaces)
        self.whole: Container[Kind] = ()
        """Kinds that will be cached in full, so that a narrower watch of them is redundant."""
        self.projections: dict[Kind, Projection] = {}
        """The kinds that are read only through views, and the fields of those views."""
        self.watch_failed = asyncio.Event()
        """Set whenever an attempt to list or watch fails."""
        self._most_bytes = most_bytes
        self._unchecked_bytes = 0
        self._closed = False
        self._tasks = tasks
        self._sources: dict[Kind, dict[Hashable, CacheSource]] = {}
        self._running: dict[CacheSource, asyncio.Task[None]] = {}
        self.packers: WeakValueDictionary[tuple[Kind, bool], Packer] = (
            share_with.packers if share_with else WeakValueDictionary()
        )
        self._busy: dict[tuple[Kind, Key], asyncio.Event | None] = {}

    def __iter__(self) -> Iterator[CacheSource]:
        return iter(list(self._running))

    def close(self) -> None:
        self._closed = True
        for task in self._running.values():
            task.cancel()
        self._running.clear()
        self._sources.clear()

    def informer(self, selection: Selection, endpoint: Endpoint, *, kept: bool) -> Informer:
        """Returns the informer for a selection, and starts it if it is not running.

        It watches the selection's namespace if there is one, and otherwise the cache's namespaces.
        """
        kind = selection.kind
        scope = (selection.namespace,) if selection.namespace else self.scope(endpoint)

        def make() -> Informer:
            packer = self._packer(kind, views=selection.projection is not None)
            return Informer(self.api, selection, scope, packer, self.fetch)

        return self._source(kind, selection, kept, make)

    def drop_projection(self, kind: Kind) -> None:
        """Has a kind cached whole from now on, by new informers.

        An informer of views runs on for as long as somebody relies on it to be woken.
        """
        del self.projections[kind]
        for informer in self.informers_of_views(kind):
            if informer.synced and not informer.listeners:
                informer.on_idle = partial(self._stop, kind, informer.selection)
                if not informer.subscriptions:
                    informer.on_idle()

    def informers_of_views(self, kind: Kind) -> list[Informer]:
        sources = self._sources.get(kind, {}).values()
        return [
            each for each in sources if isinstance(each, Informer) and each.selection.projection
        ]

    def reader(self, kind: Kind, endpoint: Endpoint, *, kept: bool) -> Reader:
        return self._source(
            kind,
            Reader,
            kept,
            lambda: Reader(self.api, kind, self.scope(endpoint), self._packer(kind), self.fetch),
        )

    def scope(self, endpoint: Endpoint) -> Sequence[str]:
        """The namespaces in which to watch a kind. An empty name means all namespaces."""
        return self.namespaces if self.namespaces and endpoint.namespaced else ("",)

    def peek(self, kind: Kind, key: Key) -> Entry | None:
        """Returns the full object if a source holds it. `None` does not mean that it is absent."""
        sources = self._sources.get(kind, {}).values()
        return next(filter(None, (source.peek(key) for source in sources)), None)

    def exchange(self, kind: Kind, key: Key) -> "Exchange":
        return Exchange(self._busy, self._sources, kind, key)

    async def wait_for_turn(self, kind: Kind, key: Key) -> bool:
        """Waits for any request in flight about an object, and returns whether there was one."""
        if overtaken := (kind, key) in self._busy:
            async with self.exchange(kind, key):
                pass
        return overtaken

    async def fetch(self, kind: Kind, key: Key) -> Document | None:
        """Reads an object from the server."""
        async with self.exchange(kind, key) as exchange:
            found = await self.api.get(kind, key)
            exchange.record_reply(found)
        return found

    async def read(self, reader: Reader, key: Key) -> Entry | Document | None:
        """Reads an object that the caller has subscribed to, fetching it once for all who ask."""
        if key in reader.known:
            return reader.known[key]
        async with self.exchange(reader.kind, key) as exchange:
            if key in reader.known:
                return reader.known[key]
            found = await self.api.get(reader.kind, key)
            exchange.record_reply(found)
        return found

    def statistics(self) -> dict[str, KindStatistics]:
        found = {}
        for kind, sources in self._sources.items():
            sizes = [len(entry.blob) for source in sources.values() for entry in source]
            found[f"{kind.api_version}/{kind.kind}"] = KindStatistics(len(sizes), sum(sizes))
        return found

    def _packer(self, kind: Kind, *, views: bool = False) -> Packer:
        return self.packers.setdefault((kind, views), Packer(secret=kind == SECRET, views=views))

    def _source(self, kind: Kind, name: Hashable, kept: bool, make: Callable[[], S]) -> S:
        if self._closed:
            raise Unreachable("the connection has been closed")
        sources = self._sources.setdefault(kind, {})
        if (source := sources.get(name)) is None:
            source = sources[name] = make()
            source.on_idle = lambda: self._stop(kind, name)
            source.on_failure = self.watch_failed.set
            source.on_object = self._check_size if self._most_bytes else None
            self._running[source] = self._tasks.create_task(
                source.run(), name=f"caulk: cache {kind}", context=contextvars.Context()
            )
            self._running[source].add_done_callback(_clear_frames)
        if kept:
            source.on_idle = None
        return cast(S, source)

    def _check_size(self, size: int) -> None:
        """Checks the cache's size each time an eighth of the limit has arrived, as that is slow."""
        assert self._most_bytes
        self._unchecked_bytes += size + _OVERHEAD
        if self._unchecked_bytes > self._most_bytes // 8:
            self._unchecked_bytes = 0
            entries = (entry for source in self for entry in source.all_entries())
            if sum(len(entry.blob) + _OVERHEAD for entry in entries) > self._most_bytes:
                raise Garbled(f"its objects are over the limit of {self._most_bytes / MIB:g} MiB")

    def _stop(self, kind: Kind, name: Hashable) -> None:
        if source := self._sources.get(kind, {}).pop(name, None):
            self._running.pop(source).cancel()
            if not self._sources[kind]:
                del self._sources[kind]


def _clear_frames(task: asyncio.Task[None]) -> None:
    """Frees a cancelled source at once, instead of at the next garbage collection.

    A task group leaves its `CancelledError` in a reference cycle, and the frames of that error's
    traceback refer to the source.
    """
    if task.cancelled():
        try:
            task.result()
        except asyncio.CancelledError as error:
            traceback.clear_frames(error.__traceback__)


class Exchange:
    """One request about one object, as a context manager.

    Only one runs at a time for each object, so that replies arrive in order. Meanwhile the sources
    hold back that object's watch events.
    """

    __slots__ = ("_all_sources", "_busy", "_sources", "_target")

    def __init__(
        self,
        busy: dict[tuple[Kind, Key], asyncio.Event | None],
        sources: Mapping[Kind, Mapping[Hashable, CacheSource]],
        kind: Kind,
        key: Key,
    ) -> None:
        self._busy = busy
        self._all_sources = sources
        self._target = (kind, key)

    async def __aenter__(self) -> "Exchange":
        busy, (kind, key) = self._busy, self._target
        while self._target in busy:
            turn = busy[self._target] = busy[self._target] or asyncio.Event()
            await turn.wait()
        busy[self._target] = None
        self._sources = list(self._all_sources.get(kind, {}).values())
        for source in self._sources:
            source.hold(key)
        return self

    def record_reply(self, reply: Document | None, *, writer: Subscriber | None = None) -> None:
        """Gives the sources the object's new state. The `writer` caused it, and is not woken."""
        for source in self._sources:
            source.handle_reply(self._target[1], reply, writer)

    async def __aexit__(self, *exception: object) -> None:
        if turn := self._busy.pop(self._target):
            turn.set()
        for source in self._sources:
            source.release(self._target[1])
