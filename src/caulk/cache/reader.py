"""The reader, which caches only the objects that subscribers ask for by name.

One watch receives the metadata of every change to the kind, and stores none of it. An object is
fetched when a subscriber first asks for it. The object, or the fact that it is absent, is then
cached until it changes or its last subscriber leaves. So memory grows only with what is read, while
CPU grows with the rate of changes to the kind.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from caulk.cache.compact import Entry, Packer
from caulk.cache.source import CacheSource, Fetch, Subscriber, Topic
from caulk.kube.api import Api, Selection
from caulk.kube.kinds import Kind
from caulk.kube.watch import Event, EventType, Watcher
from caulk.kube.wire import Document, Key, same_content


class Reader(CacheSource):
    """Subscribe to a `Key`, wait until `ready`, and then fetch it if it is not `known`."""

    def __init__(
        self, api: Api, kind: Kind, namespaces: Sequence[str], packer: Packer, fetch: Fetch
    ) -> None:
        selections = (Selection(kind, namespace, metadata_only=True) for namespace in namespaces)
        super().__init__(kind, [Watcher(api, each, items=False) for each in selections], fetch)
        self.known: dict[Key, Entry | None] = {}
        self._packer = packer
        self._echoes: dict[Key, deque[str | None]] = {}
        """Versions that replies have replaced, oldest first. The watch may yet bring them."""
        packer.stores.add(self)

    def __iter__(self) -> Iterator[Entry]:
        return filter(None, self.known.values())

    def peek(self, key: Key) -> Entry | None:
        return self.known.get(key)

    def handle_reply(self, key: Key, document: Document | None, writer: Subscriber | None) -> None:
        unverified = key in self._unverified
        self._unverified.discard(key)
        if not (key in self._subscribers and self.synced and self._watches(key)):
            return
        new = Entry(document.meta.resource_version, document.body) if document else None
        was_known, old = key in self.known, self.known.get(key)
        # While events were missed, a restored server may have given out the same version again.
        reused = unverified and old and new and not same_content(old.body, new.body)
        if was_known and _version(old) == _version(new) and not reused:
            return
        if new is not None:
            self._packer.pack(new, among=len(self.known))
        self.known[key] = new
        if was_known:
            # An unverified object expects no echo, because the watch may have missed it already.
            if not unverified:
                self._echoes.setdefault(key, deque(maxlen=64)).append(_version(old))
            self._wake(key, [key], writer)

    async def caught_up(self, api: Api) -> bool:
        for key, entry in list(self.known.items()):
            live = await api.get(self.kind, key)
            if _version(entry) != (live.meta.resource_version if live else None):
                return False
        return True

    def _dispatch(self, watcher: Watcher, event: Event) -> None:
        event_type, document = event.type, event.document
        if document is not None:
            if (key := document.meta.key) in self.known or key in self._held:
                entry = Entry(document.meta.resource_version, b"")
                self._receive(key, None if event_type is EventType.DELETED else entry)
        elif event_type is EventType.LISTED:
            self._note_relist(watcher, self.known)

    def _apply_event(self, key: Key, entry: Entry | None) -> None:
        version, echoes = _version(entry), self._echoes.pop(key, None)
        if echoes and version in echoes:
            while echoes.popleft() != version:
                pass
            if echoes:
                self._echoes[key] = echoes
        elif key in self.known and _version(self.known[key]) != version:
            del self.known[key]
            self._unverified.discard(key)
            self._wake(key, [key], None)

    def _note_missed_events(self, key: Key) -> None:
        if key in self.known:
            self._echoes.pop(key, None)
            self._schedule_refetch(key)

    def _forget_topic(self, topic: Topic) -> None:
        if isinstance(topic, Key):
            self.known.pop(topic, None)
            self._echoes.pop(topic, None)
            self._unverified.discard(topic)


def _version(entry: Entry | None) -> str | None:
    return entry.version if entry else None
