"""Reads a running operator's metrics and pprof again and again. It sends nothing but GET."""

import asyncio
import math
from dataclasses import dataclass, field

from yarl import URL

from caulk.kube.errors import UsageError
from caulk.soak.journal import Journal
from caulk.soak.signals import go, metrics, stacks, web
from caulk.soak.signals.pprof import Profile
from caulk.soak.signals.source import KIB, Nature, Signal, SignalUnreadable

RESIDENT = Signal("resident memory", "heap", "bytes", Nature.NOISY, floor=8192 * KIB)
HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=2048 * KIB)
GOROUTINES = Signal("goroutines", "goroutines", "goroutines", floor=8)
SERIES = Signal("metric series", "metric-series", "series", floor=8)
"""In this module, a signal's floor is the least growth worth reporting over the whole time."""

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
_TIMEOUT = 20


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
class Snapshot:
    time: float
    values: dict[Signal, dict[str, float]] = field(default_factory=dict)
    started: float | None = None
    reconciles: float | None = None
    allocated: float | None = None
    writes: float | None = None
    objects: float | None = None

    def follows(self, earlier: "Snapshot") -> bool:
        """Whether both are of one process. Its start time may vary a little between scrapes."""
        if self.started is not None and earlier.started is not None:
            return abs(self.started - earlier.started) < 2
        counters = (self.reconciles, earlier.reconciles), (self.allocated, earlier.allocated)
        return all((now or 0) >= (then or 0) for now, then in counters)


@dataclass
class Detail:
    """The series and profiles that name a culprit, which are too large to keep each time."""

    series: dict[str, set[str]] = field(default_factory=dict)
    goroutines: Profile | None = None
    heap: Profile | None = None


@dataclass
class Lifetime:
    """The snapshots of one process, between restarts."""

    first: Detail
    last: Detail
    snapshots: list[Snapshot]


class Poller:
    def __init__(self, target: Target, pages: web.Web, journal: Journal) -> None:
        self.lifetimes: list[Lifetime] = []
        self.answered: list[bool] = []
        """Whether the operator answered, for each reading that was tried."""
        self._target, self._pages, self._journal = target, pages, journal
        self._metrics: URL | None = target.metrics
        self._pprof: URL | None = target.pprof

    async def poll(self) -> None:
        await self._find_what_answers()
        total = math.floor(self._target.seconds / self._target.every + 1e-9) + 1
        began = self._journal.now
        for number in range(total):
            self._journal.step(f"reading {number + 1} of {total}")
            await asyncio.sleep(began + number * self._target.every - self._journal.now)
            try:
                self._keep(*await self._take_snapshot())
                self.answered.append(True)
            except SignalUnreadable as error:
                self.answered.append(False)
                self._journal.note(f"Some readings are missing: {error}.")

    async def _find_what_answers(self) -> None:
        target, problems = self._target, []
        try:
            scrape = await metrics.scrape(self._pages, target.metrics, patience=_TIMEOUT)
            if target.objects and scrape.total(target.objects) is None:
                raise UsageError(f"--objects-metric: the operator has no metric {target.objects}")
        except SignalUnreadable as error:
            self._metrics = None
            problems.append(str(error))
            self._journal.unmeasured("metrics", str(error))
        try:
            await go.profile(self._pages, target.pprof / "goroutine", patience=_TIMEOUT)
        except SignalUnreadable as error:
            if target.pprof_given or problems:
                raise UsageError("; ".join([*problems, str(error)])) from None
            self._pprof = None
            self._journal.unmeasured("stacks", f"{error}; see --pprof")

    async def _take_snapshot(self) -> tuple[Snapshot, Detail]:
        snapshot, detail = Snapshot(self._journal.now), Detail()
        if self._metrics:
            scrape = await metrics.scrape(self._pages, self._metrics, patience=_TIMEOUT)
            self._read_metrics(scrape, snapshot)
            detail.series = scrape.series()
            snapshot.values[SERIES] = {family: len(each) for family, each in detail.series.items()}
        if self._pprof:
            goroutines = self._pprof / "goroutine"
            detail.goroutines = await go.profile(self._pages, goroutines, patience=_TIMEOUT)
            detail.heap = await go.profile(self._pages, self._pprof / "heap", patience=_TIMEOUT)
            snapshot.allocated = detail.heap.allocated
            snapshot.values[GOROUTINES] = stacks.by_entry(detail.goroutines.stacks)
            heap = snapshot.values.setdefault(HEAP, {"the Go heap": detail.heap.total})
            heap["the Go heap"] -= go.take_out(detail.heap.stacks, self._journal)
        return snapshot, detail

    def _read_metrics(self, scrape: metrics.Scrape, snapshot: Snapshot) -> None:
        for name, signal in (_GAUGES | {"go_goroutines": GOROUTINES}).items():
            if (value := scrape.total(name)) is not None:
                snapshot.values[signal] = {name: value}
        if heap := scrape.live_heap or scrape.total("go_memstats_heap_alloc_bytes"):
            snapshot.values[HEAP] = {"the Go heap": heap}
        snapshot.started = scrape.total("process_start_time_seconds")
        snapshot.reconciles = scrape.reconciles
        snapshot.objects = scrape.total(self._target.objects or "caulk_cached_objects")
        if requests := scrape.samples.get("rest_client_requests_total"):
            snapshot.writes = sum(
                n for key, n in requests.items() if any(w in key for w in _WRITING)
            )

    def _keep(self, snapshot: Snapshot, detail: Detail) -> None:
        for signal, counts in snapshot.values.items():
            self._journal.plot(signal.name, signal.unit, counts)
        if not self.lifetimes or not snapshot.follows(self.lifetimes[-1].snapshots[-1]):
            if self.lifetimes:
                with self._journal.fault("restart"):
                    self._journal.note("Only the longest life of one process is judged for growth.")
            self.lifetimes.append(Lifetime(detail, detail, []))
        self.lifetimes[-1].last = detail
        self.lifetimes[-1].snapshots.append(snapshot)
