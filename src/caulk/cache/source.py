"""The base class of `Informer` and `Reader`, which merges watch events with replies.

A source learns of an object from its watch, and from the replies to this process's own requests.
Resource versions are opaque, so the two cannot be ordered by comparing them. Instead, an object's
events are held back while a request about it is in flight. The reply is then known to be no older
than any event applied so far, and the event that repeats a write (its echo) can be told from the
rest.

A new list breaks that order: it may show any moment during the request, and the watch skips the
events before it. An object whose state is then uncertain is marked unverified, and is fetched.
"""

import abc
import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import aclosing, suppress
from itertools import chain
from typing import Protocol, TypeAlias

from caulk.cache.compact import Entry
from caulk.cache.groups import Groups
from caulk.kube.api import Api
from caulk.kube.backoff import Backoff
from caulk.kube.errors import ApiError, Error, Forbidden, UnknownKind, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.watch import Event, EventType, Watcher
from caulk.kube.wire import Document, Key

Topic: TypeAlias = Hashable
Fetch: TypeAlias = Callable[[Kind, Key], Awaitable[object]]

log = logging.getLogger("caulk.kube")

SYNC_LIMIT = 120.0
REFETCH_AFTER = 1.0
LONGEST_RETRY = 30.0


class Subscriber(Protocol):
    def wake(self, kind: Kind, key: Key) -> None:
        """Tells the subscriber that this object has changed."""


class CacheSource(abc.ABC):
    """The watches of one kind, the objects cached from them, and the subscribers to those."""

    def __init__(self, kind: Kind, watchers: Sequence[Watcher], fetch: Fetch) -> None:
        self.kind = kind
        self.watchers = watchers
        self.on_idle: Callable[[], None] | None = None
        """Called when the last subscriber leaves."""
        self.on_object: Callable[[int], None] | None = None
        """Called with the size of each object that a watch delivers."""
        self.on_failure: Callable[[], None] | None = None
        """Called whenever an attempt to list or watch fails."""
        self.forbidden: set[str] = set()
        """Namespaces that have never been listed, since that is forbidden. The source is `synced`
        without them, so that the others can be served, and it knows nothing of their objects."""
        self._fetch = fetch
        self._where = watchers[0].where
        self._namespaces = {watcher.selection.namespace for watcher in watchers}
        self._unlisted = set(watchers)
        self._progress = asyncio.Event()
        self._subscribers = Groups[Topic, Subscriber]()
        self._held: dict[Key, list[Entry | None]] = {}
        self._held_during_relist: set[Key] = set()
        self._unverified: set[Key] = set()
        self._refetch_wanted = asyncio.Event()

    @property
    def synced(self) -> bool:
        return not self._unlisted

    @property
    def subscriptions(self) -> int:
        return self._subscribers.members

    def subscribers_to(self, topic: Topic) -> int:
        return len(self._subscribers[topic])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for watcher in self.watchers:
                tasks.create_task(self._follow(watcher), name=f"caulk: watch {watcher.selection}")
            await self._refetch_unverified()

    async def ready(self, *, unless: Callable[[Error], bool] | None = None) -> None:
        """Waits for the first list. Raises at once an error that `unless` picks.

        By default it picks the errors that waiting would not cure, such as a missing permission.
        """
        if self.synced:
            return
        try:
            async with asyncio.timeout(SYNC_LIMIT):
                while not self.synced:
                    if refusal := next(filter(unless or _is_refusal, self._errors()), None):
                        raise refusal.with_traceback(None)
                    self._progress.clear()
                    await self._progress.wait()
        except TimeoutError:
            why = next(iter(self._errors()), "the server is slow")
            raise Unreachable(f"could not list {self.kind} in {SYNC_LIMIT:g} s: {why}") from None

    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        self._subscribers.add(topic, subscriber)

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        self._subscribers.discard(topic, subscriber)
        if topic not in self._subscribers:
            self._forget_topic(topic)
        if not self._subscribers and self.on_idle:
            self.on_idle()

    def handle_event(self, watcher: Watcher, event: Event) -> None:
        """Handles an event from one of this source's watchers."""
        self._dispatch(watcher, event)
        if event.type is EventType.LISTED:
            self._unlisted.discard(watcher)
            self.forbidden.discard(watcher.selection.namespace)
        elif event.type is EventType.FAILED and self.on_failure:
            self.on_failure()
        if event.document is None:
            self._stop_waiting_for_forbidden()
            self._progress.set()
        elif self.on_object:
            self.on_object(len(event.document.body))

    def all_entries(self) -> Iterator[Entry]:
        """Yields the stored entries, and also those that have arrived but are not stored yet."""
        return chain(self, *(filter(None, held) for held in self._held.values()))

    def hold(self, key: Key) -> None:
        """Holds back an object's events until `release`, while a request about it is in flight."""
        self._held[key] = []

    def release(self, key: Key) -> None:
        """Applies the events that were held back for an object."""
        if key in self._held_during_relist:
            self._held_during_relist.remove(key)
            self._note_missed_events(key)
        for entry in self._held.pop(key):
            self._apply_event(key, entry)

    @abc.abstractmethod
    def handle_reply(self, key: Key, document: Document | None, writer: Subscriber | None) -> None:
        """Applies a reply about a held object, and wakes its subscribers except the `writer`."""

    @abc.abstractmethod
    def __iter__(self) -> Iterator[Entry]: ...

    @abc.abstractmethod
    def peek(self, key: Key) -> Entry | None: ...

    @abc.abstractmethod
    async def caught_up(self, api: Api) -> bool:
        """Asks the server whether this source is up to date."""

    @abc.abstractmethod
    def _dispatch(self, watcher: Watcher, event: Event) -> None: ...

    @abc.abstractmethod
    def _apply_event(self, key: Key, entry: Entry | None) -> None:
        """Applies an event about an object that is not held. `None` means that it was deleted."""

    @abc.abstractmethod
    def _note_missed_events(self, key: Key) -> None:
        """Notes that a new list may have skipped events about an object that is not held."""

    def _forget_topic(self, topic: Topic) -> None:  # noqa: B027 (optional)
        """Called when the last subscriber to a topic has left."""

    def _watches(self, key: Key) -> bool:
        return "" in self._namespaces or key.namespace in self._namespaces

    def _note_relist(self, watcher: Watcher, keys: Iterable[Key]) -> set[Key]:
        """Notes that a watcher has listed, and returns the given and held keys in its namespace."""
        namespace = watcher.selection.namespace
        covered = {key for key in (*keys, *self._held) if namespace in ("", key.namespace)}
        for key in covered:
            if key in self._held:
                self._held_during_relist.add(key)
            else:
                self._note_missed_events(key)
        return covered

    def _receive(self, key: Key, entry: Entry | None) -> None:
        if (held := self._held.get(key)) is not None:
            held.append(entry)
        else:
            self._apply_event(key, entry)

    def _wake(self, key: Key, topics: Iterable[Topic], writer: Subscriber | None) -> None:
        for topic in topics:
            for subscriber in self._subscribers[topic]:
                if subscriber is not writer:
                    subscriber.wake(self.kind, key)

    def _schedule_refetch(self, key: Key) -> None:
        """Marks an object as unverified, so that it is fetched soon unless a reply comes first."""
        self._unverified.add(key)
        self._refetch_wanted.set()

    async def _refetch_unverified(self) -> None:
        """Keeps fetching unverified objects, until it is cancelled.

        Failed fetches share one back-off, which does not delay an object that is newly unverified.
        """
        loop = asyncio.get_running_loop()
        failed: dict[Key, str] = {}
        backoff, failures, retry_at = Backoff(REFETCH_AFTER, LONGEST_RETRY), 0, 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(retry_at if failed else None):
                    await self._refetch_wanted.wait()
            self._refetch_wanted.clear()
            retrying = loop.time() >= retry_at or not failed
            due = [key for key in self._unverified if retrying or key not in failed]
            await asyncio.sleep(REFETCH_AFTER)
            before, failed = failed, failed | await self._refetch(due)
            failed = {key: error for key, error in failed.items() if key in self._unverified}
            if failed and not before:
                key, error = next(iter(failed.items()))
                what = f"{self.kind.kind} {key}{self._where}"
                log.warning("Cannot refresh the cached %s, and will keep trying: %s", what, error)
            elif before and not failed:
                log.info("The cache of %s%s is current again", self.kind, self._where)
            if not failed:
                failures = 0
            elif retrying:
                failures += 1
                retry_at = loop.time() + backoff.delay(failures)

    async def _refetch(self, keys: Iterable[Key]) -> dict[Key, str]:
        """Returns the error of each fetch that failed."""
        errors = {}
        for key in keys:
            try:
                if key in self._unverified:
                    await self._fetch(self.kind, key)
            except Error as error:
                errors[key] = str(error)
        return errors

    async def _follow(self, watcher: Watcher) -> None:
        async with aclosing(watcher.events()) as events:
            async for event in events:
                self.handle_event(watcher, event)

    def _stop_waiting_for_forbidden(self) -> None:
        some_listed = len(self._unlisted) < len(self.watchers)
        if some_listed and all(isinstance(each.error, Forbidden) for each in self._unlisted):
            self.forbidden.update(each.selection.namespace for each in self._unlisted)
            self._unlisted.clear()

    def _errors(self) -> list[Error]:
        """The errors that keep the source from being `synced`.

        A 403 counts only if every namespace gives one, since the others can be served without it.
        """
        errors = [watcher.error for watcher in self._unlisted if watcher.error]
        others = [error for error in errors if not isinstance(error, Forbidden)]
        return errors if len(errors) == len(self.watchers) and not others else others


def _is_refusal(error: Error) -> bool:
    if isinstance(error, ApiError):
        return error.status in (400, 401, 403, 404, 405)
    return isinstance(error, UnknownKind)
