"""A real `Cache` before a make-believe server, with every step of both in a test's hands.

No event loop runs. A request is a coroutine that stops before the server acts and again before
the reply arrives, and a watch delivers one event when it is told to.
"""

import asyncio
import json
import random
import types
from collections import deque
from unittest.mock import Mock

from caulk.cache.cache import Cache
from caulk.kube.api import Selection
from caulk.kube.discovery import Endpoint
from caulk.kube.limits import Limits
from caulk.kube.selectors import LabelSelector
from caulk.kube.watch import Event, EventType
from caulk.kube.wire import document
from tests.support import ConfigMap

ENDPOINT = Endpoint("/api/v1", "configmaps", namespaced=True, has_status=False)
CHOSEN = LabelSelector.of("chosen")


@types.coroutine
def pause():
    yield


class Server:
    """Its versions are random words. Only `history` knows their order."""

    limits = Limits()
    where = ""

    def __init__(self, chance: random.Random):
        self.objects = {}
        self.history = []
        """Each change, as (key, old, new)."""
        self.born = {}
        """Each version's place in the history."""
        self._chance = chance

    def put(self, key, *, chosen=True):
        version = f"{self._chance.getrandbits(48):x}"
        metadata = {
            **key._asdict(),
            "resourceVersion": version,
            "labels": {"chosen": ""} if chosen else {},
        }
        new = document(ConfigMap, json.dumps({"metadata": metadata}).encode())
        self.born[version] = len(self.history)
        self.history.append((key, self.objects.get(key), new))
        self.objects[key] = new
        return new

    def delete(self, key):
        if old := self.objects.pop(key, None):
            self.history.append((key, old, None))

    async def get(self, kind, key):
        await pause()
        found = self.objects.get(key)
        await pause()
        return found


class Stream:
    """Plays one of a source's watchers."""

    def __init__(self, server, source, watcher):
        self._server, self._source, self._watcher = server, source, watcher
        self._position = 0
        self._listing = None
        self.relist()

    @property
    def behind(self):
        return self._listing is not None or self._position < len(self._server.history)

    def relist(self):
        self._listing = self._list()

    def step(self):
        if self._listing is not None:
            next(self._listing, None)
        elif self.behind:
            _, old, new = self._server.history[self._position]
            self._position += 1
            if self._sees(new):
                self._say(EventType.CHANGED, new)
            elif self._sees(old):
                self._say(EventType.DELETED, old)

    def drain(self):
        while self.behind:
            self.step()

    def _list(self):
        self._say(EventType.LISTING)
        yield
        items = deque(filter(self._sees, self._server.objects.values()))
        self._position = len(self._server.history)
        yield
        while items and not self._watcher.selection.metadata_only:
            self._say(EventType.ITEM, items.popleft())
            yield
        self._listing = None
        self._say(EventType.LISTED)

    def _sees(self, item):
        selection = self._watcher.selection
        return (
            item is not None
            and selection.namespace in ("", item.meta.namespace)
            and selection.labels.matches(item.meta.labels)
        )

    def _say(self, news, item=None):
        self._source.handle_event(self._watcher, Event(news, item))


class Sleeper:
    """A subscriber that notes what woke it."""

    def __init__(self):
        self.woken = []

    def wake(self, kind, key):
        self.woken.append(key)


class _NoTasks:
    def create_task(self, work, **_):
        work.close()
        return Mock(asyncio.Task)


class World:
    """`source` is an informer of the objects labelled "chosen", or else a reader."""

    def __init__(self, *, reader=False, seed=0, namespaces=()):
        self.chance = random.Random(seed)
        self.server = Server(self.chance)
        self.cache = Cache(self.server, _NoTasks(), namespaces)
        self.source = (
            self.cache.reader(ConfigMap, ENDPOINT, kept=True)
            if reader
            else self.cache.informer(Selection(ConfigMap, labels=CHOSEN), ENDPOINT, kept=True)
        )
        self.streams = [Stream(self.server, self.source, each) for each in self.source.watchers]
        self.requests = {}

    def begin(self, key, request):
        self.requests[key] = request
        self.advance(key)

    def advance(self, key):
        try:
            self.requests[key].send(None)
        except (StopIteration, ConnectionError):
            del self.requests[key]

    def finish(self, key):
        while key in self.requests:
            self.advance(key)

    def do(self, key, request):
        self.begin(key, request)
        self.finish(key)

    def fetch(self, key):
        return self.cache.fetch(ConfigMap, key)

    async def write(self, key, writer, change, *, lost=False):
        """`change` acts on the server, and returns the reply."""
        async with self.cache.exchange(ConfigMap, key) as exchange:
            await pause()
            reply = change()
            await pause()
            if lost:
                raise ConnectionError
            exchange.record_reply(reply, writer=writer)

    def deliver(self):
        for stream in self.streams:
            stream.drain()

    def settle(self):
        """Delivers what is under way, then does what `CacheSource._refetch_unverified` would."""
        for key in list(self.requests):
            self.finish(key)
        self.deliver()
        for key in sorted(self.source._unverified):
            self.do(key, self.fetch(key))

    def version(self, key):
        entry = self.source.peek(key)
        return entry.version if entry else None

    def leftovers(self):
        """Whatever is kept only while event_type is on its way."""
        names = ("_leads", "_echoes", "_doubts", "_held", "_held_over_gap", "_listings")
        kept = {name: getattr(self.source, name, None) for name in names}
        return {name: each for name, each in {**kept, "_busy": self.cache._busy}.items() if each}
