"""The list-and-watch loop, which runs until it is cancelled.

::

            ┌──────── 410, 404, or a version from the future ────────┐
            ▼                                                        │
    ──▶ LISTING ── complete ──▶ WATCHING ── time is up: renew ─┐     │
         ▲   │                   ▲  │  ▲───────────────────────┘     │
         └───┘ any failure       │  └──── any other end ────▶ VERIFYING
                                 └───── the server knows our version ┘

No error ends the loop. Every failure is reported and retried after a back-off, and every wait on
the server has a deadline, so a watch never stops unnoticed. VERIFYING exists because a server that
was restored from a backup accepts a watch from a version that it has not reached, and then sends
nothing. A watch that keeps failing lists again, which gets it past an event that cannot be read.

A restored server may also have passed that version already. So a watch that resumes from VERIFYING
first delivers what it missed, and then compares its objects with the server's (see `restores`). A
watch that gets 410 lists anyway, and so needs no comparison.
"""

import asyncio
import enum
import logging
import math
import random
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Literal

import msgspec

from caulk.kube.api import Api, Selection, suggest_rbac_rule
from caulk.kube.backoff import Backoff
from caulk.kube.errors import (
    ApiError,
    Error,
    Expired,
    Garbled,
    NotFound,
    Unreachable,
    UsageError,
    api_error,
)
from caulk.kube.paging import WHOLE_LIST
from caulk.kube.restores import ObjectVersion, first_difference
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key, Members, parse, same_content

log = logging.getLogger("caulk.kube")

FIRST_DELAY = 0.8
LONGEST_DELAY = 30.0
_HEALTHY_AFTER = 1.0
"""A stream that ends within this many seconds, without any event, counts as a failure."""
COMPARE_AFTER = 1.0
"""Seconds for which a resumed watch catches up before it is compared with the server."""
BRIEF_BREAK = 2.0
"""A break shorter than this many seconds is too short for a restore, so all such breaks share one
comparison in each `Limits.watch_timeout`. They cannot be ignored altogether, because this process
may have been frozen, or sent to another server.
"""
_INITIAL_EVENTS_END = "k8s.io/initial-events-end"


class EventType(enum.Enum):
    LISTING = "A list begins. Drop any unfinished one."
    ITEM = "One object of that list."
    LISTED = "The list is complete: what it lacks is gone."
    CHANGED = "An object appeared or changed."
    DELETED = "An object was deleted, or left the selection."
    FAILED = "An attempt failed, and will be repeated. See `Watcher.error`."


class Event(msgspec.Struct, frozen=True, gc=False):
    type: EventType
    document: Document | None = None


class _State(enum.Enum):
    LISTING = enum.auto()
    WATCHING = enum.auto()
    VERIFYING = enum.auto()


class _Line(msgspec.Struct, gc=False):
    type: str
    object: Members


_line = msgspec.json.Decoder(_Line)


class Watcher:
    """Lists and watches a selection. With `items=False`, it delivers only the changes."""

    def __init__(self, api: Api, selection: Selection, *, items: bool = True) -> None:
        self.selection = selection
        self.where = api.where
        self.error: Error | None = None
        """The error that is keeping it from watching, or `None` while it works."""
        self.known: Callable[[], Mapping[Key, ObjectVersion]] | None = None
        """Gives the objects that its events have delivered, to compare with the server's. Without
        it, the watcher lists again where it would have compared."""
        self._api = api
        self._items = items
        self._state = _State.LISTING
        self._version = ""
        self._page = api.limits.page_size
        self._backoff = Backoff(FIRST_DELAY, LONGEST_DELAY)
        self._failures = 0
        self._last_progress = time.monotonic()
        self._broke_at = math.inf
        self._compared_at = -math.inf
        self._compare_at = math.inf

    @property
    def stuck(self) -> bool:
        """Whether it has made no progress for longer than all its timeouts together allow.

        An outage does not make a watcher stuck, because its attempts then fail and are repeated.
        """
        limits = self._api.limits
        longest_attempt = (
            2 * limits.watch_timeout
            + limits.watch_grace
            + (limits.retries + 1) * limits.request_timeout
        )
        return time.monotonic() - self._last_progress > longest_attempt + 2 * self._backoff.longest

    async def events(self) -> AsyncGenerator[Event]:
        while True:
            self._last_progress = time.monotonic()
            try:
                if self._state is _State.VERIFYING:
                    await self._confirm_version()
                async with aclosing(self._next_step()) as events:
                    async for event in events:
                        yield event
            except Error as error:
                if self._recover_from(error):
                    yield Event(EventType.FAILED)
                    self._failures += 1
                    await asyncio.sleep(self._backoff.jittered(self._failures))

    def _next_step(self) -> AsyncGenerator[Event]:
        if self._state is _State.WATCHING:
            return self._follow(self._stream({"resourceVersion": self._version}), time.monotonic())
        return self._stream_list() if self._items and self._api.streaming.enabled else self._list()

    async def _list(self) -> AsyncGenerator[Event]:
        yield Event(EventType.LISTING)
        if self._items:
            async for page in self._api.pages(self.selection, self._page):
                self._last_progress, version = time.monotonic(), page.version
                # Items are removed as they are yielded, so that two pages are never in memory at
                # once.
                while page.items:
                    yield Event(EventType.ITEM, page.items.pop(0))
        else:
            version = (await self._api.page(self.selection, {"limit": "1"})).version
        self._listed(version)
        yield Event(EventType.LISTED)

    async def _stream_list(self) -> AsyncGenerator[Event]:
        """Lists through the start of a watch, which spares the server from building pages."""
        yield Event(EventType.LISTING)
        query = {"sendInitialEvents": "true", "resourceVersionMatch": "NotOlderThan"}
        streaming, began, under_way = self._api.streaming, time.monotonic(), False
        async with aclosing(self._stream(query)) as lines:
            try:
                while self._state is _State.LISTING:
                    if under_way:
                        what, item = await anext(lines)
                    else:
                        async with asyncio.timeout(self._api.limits.watch_grace):
                            what, item = await anext(lines)
                        under_way = True
                    if what == "ADDED":
                        yield Event(EventType.ITEM, item)
                    elif what != "BOOKMARK":
                        raise StopAsyncIteration
                    elif _INITIAL_EVENTS_END in item.meta.annotations:
                        self._listed(item.meta.resource_version)
            except (TimeoutError, StopAsyncIteration):
                streaming.failed(self.selection, "the server did not mark its end")
            except ApiError as error:
                # A paged list would get the same error, so streaming is not to blame.
                if error.status in (401, 403, 404, 429):
                    raise
                if error.status in (400, 422):
                    streaming.refused()
                else:
                    streaming.failed(self.selection, error)
            except Unreachable as error:
                # A failure after the list began, such as an oversized object, may not affect pages.
                if under_way or isinstance(error, Garbled):
                    streaming.failed(self.selection, error)
                raise
            else:
                streaming.succeeded()
                yield Event(EventType.LISTED)
                async with aclosing(self._follow(lines, began)) as events:
                    async for event in events:
                        yield event

    async def _follow(
        self, lines: AsyncGenerator[tuple[str, Document]], began: float
    ) -> AsyncGenerator[Event]:
        version = self._version
        try:
            async with aclosing(lines):
                async for what, item in lines:
                    self._version = item.meta.resource_version
                    if what != "BOOKMARK":
                        yield Event(
                            EventType.DELETED if what == "DELETED" else EventType.CHANGED, item
                        )
        finally:
            worked = self._version != version or time.monotonic() - began >= _HEALTHY_AFTER
            if worked and self.error is None:
                self._failures = 0
        if not worked and self._state is not _State.LISTING:
            raise Unreachable("the server ended the watch at once")

    async def _stream(self, query: Mapping[str, str]) -> AsyncGenerator[tuple[str, Document]]:
        selection, limits = self.selection, self._api.limits
        endpoint = await self._api.endpoint(selection.kind)
        began = time.monotonic()
        seconds = max(1, round(limits.watch_timeout * random.uniform(1, 2)))
        watching = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": str(seconds)}
        try:
            async with self._api.transport.stream(
                endpoint.path(selection.namespace),
                query={**selection.query(), **watching, **query},
                accept=selection.accept(listing=False),
                deadline=seconds + limits.watch_grace,
                compressed=self._state is _State.LISTING,
            ) as lines:
                if self.error is not None:
                    log.info("Watching %s%s again", selection, self.where)
                    self.error = None
                while raw := lines.arrived() or await self._next_line(lines):
                    line = parse(_line, raw)
                    if line.type == "ERROR":
                        raise api_error(0, msgspec.json.encode(line.object))
                    yield line.type, selection.document(line.object)
        except ApiError as error:
            namespace = selection.namespace if endpoint.namespaced else ""
            suggest_rbac_rule(error, "watch", selection.kind, endpoint.plural, namespace)
            raise
        if self._state is _State.WATCHING and time.monotonic() - began < 0.9 * seconds:
            # The stream ended early, as it does when the server shuts down or its cache is reset.
            self._note_break()

    async def _next_line(self, lines: AsyncIterator[bytes]) -> bytes:
        """Returns the next line, and meanwhile compares with the server when that is due.

        The result is empty if the stream ends, or if the comparison shows that a list is needed.
        """
        if self._state is _State.LISTING:
            # A server that ignores the request for a streaming list never marks its end.
            async with asyncio.timeout(self._api.limits.watch_grace):
                return await anext(lines, b"")
        while self._compare_at < math.inf:
            if (wait := self._compare_at - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        return await anext(lines, b"")
            elif not await self._compare():
                return b""
        return await anext(lines, b"")

    async def _compare(self) -> bool:
        """Compares with the server, and returns whether the watch can go on without a list."""
        self._state = _State.LISTING
        self._compared_at, self._compare_at = time.monotonic(), math.inf
        if self.known is None:
            return False
        if key := await first_difference(self._api, self.selection, self.known(), self._version):
            log.info(
                "Listing %s%s again, because the server's %s is not the one that was last heard "
                "of. The server may have been restored from a backup",
                *(self.selection, self.where, key),
            )
            return False
        self._state = _State.WATCHING
        return True

    def _note_break(self) -> None:
        self._state, self._broke_at = _State.VERIFYING, min(self._broke_at, time.monotonic())

    def _listed(self, version: str) -> None:
        self._state, self._version, self._page = (
            _State.WATCHING,
            version,
            self._api.limits.page_size,
        )
        self._broke_at = self._compare_at = math.inf

    async def _confirm_version(self) -> None:
        # NotOlderThan would ask the server's cache, which for a quiet kind is older than a list.
        query = {"limit": "1", "resourceVersion": self._version, "resourceVersionMatch": "Exact"}
        anything = replace(self.selection, labels=LabelSelector(), metadata_only=True)
        # An expired version is one that the server has reached. If it is too old to watch from, the
        # watch reports that itself.
        with suppress(Expired):
            await self._api.page(anything, query)
        now = time.monotonic()
        due = now + COMPARE_AFTER
        if now - self._broke_at < BRIEF_BREAK:
            due = max(due, self._compared_at + self._api.limits.watch_timeout)
        self._state, self._broke_at = _State.WATCHING, math.inf
        self._compare_at = max(min(due, self._compare_at), now + COMPARE_AFTER)

    def _recover_from(self, error: Error) -> bool:
        """Chooses the next state, and says whether to wait first."""
        listing = self._state is _State.LISTING
        too_new = isinstance(error, ApiError) and error.caused_by("ResourceVersionTooLarge")
        if isinstance(error, NotFound):
            self._api.discovery.forget(self.selection.kind)
        keeps_failing = self._backoff.delay(self._failures + 1) >= self._backoff.longest
        lost = listing or too_new or keeps_failing or isinstance(error, (Expired, NotFound))
        if lost:
            self._state, self._compare_at = _State.LISTING, math.inf
        else:
            self._note_break()
        if isinstance(error, Expired):
            # The list expired before its last page, so the next one uses fewer, larger pages.
            if listing:
                self._page = min(4 * self._page, WHOLE_LIST)
            if not self._failures:  # A single expiry is routine, so list again without a warning.
                self._failures = 1
                return False
        if self.error is None or str(self.error) != str(error):
            what = f"{self.selection}{self.where}"
            log.warning("Cannot watch %s, and will keep trying: %s", what, str(error))
        self.error = error.with_traceback(None)
        return True


async def changes(
    watcher: Watcher,
) -> AsyncGenerator[tuple[Literal["ADDED", "MODIFIED", "DELETED"], Document]]:
    """A watcher's events as one unbroken history, in which lists show only as what they changed."""
    known: dict[Key, Document] = {}
    listed: dict[Key, Document] = {}
    began = False
    watcher.known = lambda: known
    async with aclosing(watcher.events()) as events:
        async for event in events:
            event_type, item = event.type, event.document
            states: dict[Key, Document | None] = {}
            error = watcher.error if event_type is EventType.FAILED else None
            # A `UsageError` means that the watcher's client has been closed.
            if error and (not began or isinstance(error, UsageError)):
                raise error
            if event_type is EventType.LISTING:
                listed = {}
            elif event_type is EventType.LISTED:
                states, listed, began = {**dict.fromkeys(known), **listed}, {}, True
            elif item and event_type is EventType.ITEM:
                listed[item.meta.key] = item
            elif item and event_type is EventType.DELETED:
                known.pop(item.meta.key, None)
                yield "DELETED", item
            elif item:
                states = {item.meta.key: item}
            for key, new in states.items():
                old = known.pop(key, None)
                if old and (new is None or new.meta.uid != old.meta.uid):
                    yield "DELETED", old
                    old = None
                if new:
                    known[key] = new
                    if old is None or not _unchanged(old, new):
                        yield "MODIFIED" if old else "ADDED", new


def _unchanged(old: Document, new: Document) -> bool:
    """A server that was restored from a backup can give the same version to other content."""
    return old.version == new.version and same_content(old.body, new.body)
