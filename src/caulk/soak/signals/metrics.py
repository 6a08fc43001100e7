"""Prometheus metrics. What a scrape lacks is unmeasured, and never zero."""

import math
import re
from collections.abc import Collection

from yarl import URL

from caulk.sandbox import prometheus
from caulk.soak.signals.queues import QueueState, queue_state
from caulk.soak.signals.source import (
    KIB,
    Blame,
    Nature,
    Reading,
    Replay,
    Signal,
    SignalSource,
    SignalUnreadable,
)
from caulk.soak.signals.web import Web, shown

SERIES = Signal("metric series", "metric-series", "series")
CLIENT_SERIES = Signal("client-go's series", "metric-series", "series")
GOROUTINES = Signal("goroutines", "goroutines", "goroutines")
# Without pprof nothing forces a collection, so a reading may be several rounds old.
HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=64 * KIB)

_SUFFIX = re.compile(r"_(bucket|sum|count|created|total)$")
_CLIENT_GO = "rest_client_"
_PER_HOST = "None short of a restart: client-go keeps these for each server that it has called."


class Scrape:
    def __init__(self, text: str) -> None:
        self._families = prometheus.families(text)
        self.samples = prometheus.samples(text)

    def total(self, name: str) -> float | None:
        values = [v for v in self.samples.get(name, {}).values() if math.isfinite(v)]
        return sum(values) if values else None

    @property
    def reconciles(self) -> float | None:
        count = self.total("controller_runtime_reconcile_total")
        return self.total("workqueue_adds_total") if count is None else count

    @property
    def live_heap(self) -> float | None:
        """The heap at the last collection. Go by default sets its next goal to twice that size."""
        goal = self.total("go_memstats_next_gc_bytes")
        return self.total("go_gc_heap_live_bytes") or (goal and goal / 2)

    def series(self) -> dict[str, set[str]]:
        """The labels of each family's series."""
        families: dict[str, set[str]] = {}
        for name, values in self.samples.items():
            family = _SUFFIX.sub("", name)
            family = family if family in self._families and name not in self._families else name
            families.setdefault(family, set()).update(name + labels for labels in values)
        return families


def blame_family(family: str, old: Collection[str], new: Collection[str]) -> Blame:
    """Names the label that has gained the most values."""
    added = sorted(set(new).difference(old))
    known = {pair for series in old for pair in prometheus.labels(series).items()}
    gained = {pair for series in added for pair in prometheus.labels(series).items()} - known
    fresh = [name for name, _ in gained]
    label = max(sorted(fresh), key=fresh.count, default="")
    evidence = ["Among the new series:\n" + "\n".join(f"  {each}" for each in added[:3])]
    excuse = _PER_HOST if family.startswith(_CLIENT_GO) and label == "host" else ""
    return Blame(
        f"{family}{{{label}}}" if label else family,
        evidence if added else [],
        excuse=excuse,
        names=[family],
    )


async def scrape(web: Web, url: URL, *, patience: float = 60) -> Scrape:
    found = Scrape((await web.get(url, patience=patience)).decode(errors="replace"))
    if not found.samples:
        raise SignalUnreadable(f"{shown(url)} answers, but not with Prometheus metrics")
    return found


class Metrics(SignalSource):
    def __init__(self, web: Web, url: URL, *, for_go: bool) -> None:
        """With `for_go`, goroutines and the heap are read too, in place of pprof's figures."""
        self._web, self._url, self._for_go = web, url, for_go
        self._marked: dict[str, set[str]] = {}

    async def scrape(self) -> Scrape:
        return await scrape(self._web, self._url)

    async def queue(self) -> QueueState | None:
        return queue_state((await self._web.get(self._url)).decode(errors="replace"))

    async def count(self) -> Reading:
        now = await self.scrape()
        counts = {family: len(each) for family, each in now.series().items()}
        hosts = {name: counts.pop(name) for name in list(counts) if name.startswith(_CLIENT_GO)}
        reading: Reading = {SERIES: counts, CLIENT_SERIES: hosts} if hosts else {SERIES: counts}
        if self._for_go and (goroutines := now.total("go_goroutines")):
            reading[GOROUTINES] = {"go_goroutines": goroutines}
        return reading

    async def read_memory(self) -> Reading:
        heap = (await self.scrape()).live_heap if self._for_go else None
        return {HEAP: {"": heap}} if heap else {}

    async def mark(self) -> None:
        self._marked = (await self.scrape()).series()

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal not in (SERIES, CLIENT_SERIES):
            return Blame(key or "the Go heap", ["Serve pprof to see the stack."])
        series = (await self.scrape()).series()
        return blame_family(key, self._marked.get(key, ()), series.get(key, ()))
