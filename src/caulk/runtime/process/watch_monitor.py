"""Tracking which watches are failing and for how long, and which namespaces are not served."""

import asyncio
import logging
import time
from collections.abc import Callable

from caulk.cache.cache import Cache
from caulk.cache.source import CacheSource
from caulk.kube.errors import ApiError, Error, Forbidden, Unreachable
from caulk.kube.watch import Watcher

log = logging.getLogger("caulk")

INTERVAL = 0.5
"""The seconds between checks, while any watch is failing."""
GRACE = 60.0
"""A watch counts as broken after failing for this many seconds, and so at least two retries."""


class WatchMonitor:
    def __init__(self, cache: Cache, on_access_restored: Callable[[], None]) -> None:
        self._cache = cache
        self._on_access_restored = on_access_restored
        self._failing_since: dict[Watcher, float] = {}
        self._forbidden: set[str] = set()

    async def run(self) -> None:
        """Checks the watches while any is failing, and sleeps for as long as all of them work."""
        while await self._cache.watch_failed.wait():
            self._cache.watch_failed.clear()
            while self._look():
                await asyncio.sleep(INTERVAL)

    def broken(self) -> list[Watcher]:
        """Returns the watches of declared kinds that have been failing for longer than `GRACE`.

        An outage of the server does not count, and nor does one forbidden namespace among several.
        """
        now = time.monotonic()
        return [
            watcher
            for watcher, since in self._failing_since.items()
            if watcher.error and now - since > GRACE
        ]

    def _look(self) -> bool:
        """Returns whether to look again.

        That is so while a watch of a declared kind is failing, and until a namespace that was
        forbidden has been listed, which a streamed list does only after its watch has begun.
        """
        sources = [source for source in self._cache if source.on_idle is None]
        failing = [(source, each) for source in sources for each in source.watchers if each.error]
        self._note_forbidden([each for _, each in failing if isinstance(each.error, Forbidden)])
        # After an outage the watches come back one by one, so its length must not count for them.
        everything = len(failing) == sum(len(source.watchers) for source in sources)
        outage = everything and any(_is_outage(each.error) for _, each in failing)
        now = time.monotonic()
        self._failing_since = {
            watcher: self._failing_since.get(watcher, now)
            for source, watcher in failing
            if not (outage or _only_its_namespace(source, watcher))
        }
        return bool(failing or self._forbidden)

    def _note_forbidden(self, watchers: list[Watcher]) -> None:
        forbidden = {each.selection.namespace for each in watchers}
        for namespace in sorted(forbidden - self._forbidden - {""}):
            log.error(
                "Namespace %s is not served, because watching it is forbidden: it has been "
                "deleted, its name is mistyped, or the operator's role there is missing. "
                "It will be served as soon as that is mended",
                namespace,
            )
        restored = {
            namespace for namespace in self._forbidden - forbidden if self._is_watched(namespace)
        }
        for namespace in sorted(restored - {""}):
            log.info("Namespace %s is served again", namespace)
        self._forbidden = (self._forbidden | forbidden) - restored
        if restored:
            self._on_access_restored()

    def _is_watched(self, namespace: str) -> bool:
        return not any(
            watcher.selection.namespace == namespace
            and (watcher.error or namespace in source.forbidden)
            for source in self._cache
            if source.on_idle is None
            for watcher in source.watchers
        )


def _is_outage(error: Error | None) -> bool:
    if isinstance(error, ApiError):
        return error.status == 429 or error.status >= 500
    return isinstance(error, Unreachable)


def _only_its_namespace(source: CacheSource, watcher: Watcher) -> bool:
    return isinstance(watcher.error, Forbidden) and not all(
        isinstance(each.error, Forbidden) for each in source.watchers
    )
