"""Reads a running operator's metrics and pprof again and again. It sends nothing but GET."""

import asyncio
import math
from dataclasses import dataclass, field

from yarl import URL

from caulk.kube.errors import UsageError
from caulk.soak.journal import Journal
from caulk.soak.signals import go, metrics, stacks, web
from caulk.soak.signals.pprof import Profile
from caulk.soak.signals.source import KIB, Nature, Signal, Unreadable

RESIDENT = Signal("resident memory", "heap", "bytes", Nature.NOISY, floor=8192 * KIB)
HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=2048 * KIB)
GOROUTINES = Signal("goroutines", "goroutines", "goroutines", floor=8)
SERIES = Signal("metric series", "metric-series", "series", floor=8)
"""Here a floor is the least growth over the whole time that is worth reporting."""

_GAUGES = {
    "process_resident_memory_bytes": RESIDENT,
    "process_open_fds": Signal("descriptors", "descriptors", "descriptors", floor=8),
    "go_threads": Signal("threads", "threads", "threads", floor=8),
    "caulk_tasks": Signal("tasks", "tasks", "tasks", floor=8),
    "caulk_watches": Signal("watches", "watches", "watches", floor=8),
    "rest_client_transport_cache_entries": Signal("transports", "connections", "clients", floor=8),
}
SIGNALS = (HEAP, GOROUTINES, SERIES, *_GAUGES.values())

_WRITING = ('method="POST"', 'method="PUT"', 'method="PATCH"', 'method="DELETE"')
_PATIENCE = 20


@dataclass(frozen=True, kw_only=True)
class Target:
    metrics: URL
    pprof: URL
    pprof_given: bool
    objects: str | None
    """The metric that counts what the operator looks after."""
    seconds: float
    every: float


@dataclass
class Visit:
    time: float
    values: dict[Signal, dict[str, float]] = field(default_factory=dict)
    started: float | None = None
    reconciles: float | None = None
    allocated: float | None = None
    writes: float | None = None
    objects: float | None = None

    def follows(self, earlier: "Visit") -> bool:
        """Whether this is the same process. A start time is worked out anew, so it may waver."""
        if self.started is not None and earlier.started is not None:
            return abs(self.started - earlier.started) < 2
        counters = (self.reconciles, earlier.reconciles), (self.allocated, earlier.allocated)
        return all((now or 0) >= (then or 0) for now, then in counters)


@dataclass
class Detail:
    """What it takes to name a culprit, which is too much to keep of every visit."""

    series: dict[str, set[str]] = field(default_factory=dict)
    goroutines: Profile | None = None
    heap: Profile | None = None


@dataclass
class Lifetime:
    """The visits to one process."""

    first: Detail
    last: Detail
    visits: list[Visit]


class Visitor:
    def __init__(self, target: Target, pages: web.Web, journal: Journal) -> None:
        self.lifetimes: list[Lifetime] = []
        self.answered: list[bool] = []
        """For each reading that was tried."""
        self._target, self._pages, self._journal = target, pages, journal
        self._metrics: URL | None = target.metrics
        self._pprof: URL | None = target.pprof

    async def keep_visiting(self) -> None:
        await self._find_what_answers()
        total = math.floor(self._target.seconds / self._target.every + 1e-9) + 1
        began = self._journal.now
        for number in range(total):
            self._journal.step(f"reading {number + 1} of {total}")
            await asyncio.sleep(began + number * self._target.every - self._journal.now)
            try:
                self._keep(*await self._visit())
                self.answered.append(True)
            except Unreadable as error:
                self.answered.append(False)
                self._journal.note(f"Some readings are missing: {error}.")

    async def _find_what_answers(self) -> None:
        target, problems = self._target, []
        try:
            scrape = await metrics.scrape(self._pages, target.metrics, patience=_PATIENCE)
            if target.objects and scrape.total(target.objects) is None:
                raise UsageError(f"--objects-metric: the operator has no metric {target.objects}")
        except Unreadable as error:
            self._metrics = None
            problems.append(str(error))
            self._journal.unmeasured("metrics", str(error))
        try:
            await go.profile(self._pages, target.pprof / "goroutine", patience=_PATIENCE)
        except Unreadable as error:
            if target.pprof_given or problems:
                raise UsageError("; ".join([*problems, str(error)])) from None
            self._pprof = None
            self._journal.unmeasured("stacks", f"{error}; see --pprof")

    async def _visit(self) -> tuple[Visit, Detail]:
        visit, detail = Visit(self._journal.now), Detail()
        if self._metrics:
            scrape = await metrics.scrape(self._pages, self._metrics, patience=_PATIENCE)
            self._read_metrics(scrape, visit)
            detail.series = scrape.series()
            visit.values[SERIES] = {family: len(each) for family, each in detail.series.items()}
        if self._pprof:
            goroutines = self._pprof / "goroutine"
            detail.goroutines = await go.profile(self._pages, goroutines, patience=_PATIENCE)
            detail.heap = await go.profile(self._pages, self._pprof / "heap", patience=_PATIENCE)
            visit.allocated = detail.heap.allocated
            visit.values[GOROUTINES] = stacks.by_entry(detail.goroutines.stacks)
            visit.values.setdefault(HEAP, {"the Go heap": detail.heap.total})
        return visit, detail

    def _read_metrics(self, scrape: metrics.Scrape, visit: Visit) -> None:
        for name, signal in (_GAUGES | {"go_goroutines": GOROUTINES}).items():
            if (value := scrape.total(name)) is not None:
                visit.values[signal] = {name: value}
        if heap := scrape.live_heap or scrape.total("go_memstats_heap_alloc_bytes"):
            visit.values[HEAP] = {"the Go heap": heap}
        visit.started = scrape.total("process_start_time_seconds")
        visit.reconciles = scrape.reconciles
        visit.objects = scrape.total(self._target.objects or "caulk_cached_objects")
        if requests := scrape.samples.get("rest_client_requests_total"):
            visit.writes = sum(n for key, n in requests.items() if any(w in key for w in _WRITING))

    def _keep(self, visit: Visit, detail: Detail) -> None:
        for signal, counts in visit.values.items():
            self._journal.plot(signal.name, signal.unit, sum(counts.values()))
        if not self.lifetimes or not visit.follows(self.lifetimes[-1].visits[-1]):
            if self.lifetimes:
                with self._journal.fault("restart"):
                    self._journal.note("Only the longest life of one process is judged for growth.")
            self.lifetimes.append(Lifetime(detail, detail, []))
        self.lifetimes[-1].last = detail
        self.lifetimes[-1].visits.append(visit)
