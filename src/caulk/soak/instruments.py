"""Finds out what can be measured of this operator, and reads it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from yarl import URL

from caulk.kube.errors import UsageError
from caulk.sandbox.operator_process import OperatorProcess
from caulk.soak.journal import Journal
from caulk.soak.plan import SoakPlan
from caulk.soak.signals import failures, go, metrics, system, web
from caulk.soak.signals.python import Python
from caulk.soak.signals.queues import QueueState
from caulk.soak.signals.source import Blame, Reading, Replay, Signal, SignalSource, SignalUnreadable
from caulk.soak.signals.traffic import Traffic
from caulk.soak.waiter import Waiter

_MOST_LISTENERS = 8
_ATTEMPTS = 10
_ANY_HOST = {"0.0.0.0": "127.0.0.1", "[::]": "127.0.0.1"}


class Instruments:
    def __init__(self, journal: Journal, *sources: SignalSource) -> None:
        self._journal = journal
        self._sources = list(sources)
        self._owners: dict[Signal, SignalSource] = {}
        self._metrics: metrics.Metrics | None = None

    async def attach(
        self,
        plan: SoakPlan,
        operator: OperatorProcess,
        traffic: Traffic,
        waiter: Waiter,
        pages: web.Web,
        probes: Path,
    ) -> None:
        """Adds the sources that the operator offers, seeking metrics and pprof on its ports."""

        async def scrape(url: URL) -> object:
            return await metrics.scrape(pages, url, patience=10)

        async def profile(url: URL) -> object:
            return await go.profile(pages, url / "goroutine", patience=10)

        own = [
            URL(f"{scheme}://{_ANY_HOST.get(each.host, each.host)}:{each.port}")
            for each in system.listeners(operator)[:_MOST_LISTENERS]
            for scheme in ("http", "https")
        ]
        scraped = await _find("--metrics", plan.metrics, own, web.metrics_at, scrape, waiter)
        profiled = await _find("--pprof", plan.pprof, own, web.pprof_at, profile, waiter)
        python = None if profiled else await Python.attach(probes, operator.process_tree)
        stacks = (
            go.Go(pages, profiled, self._journal, heap=plan.preset.noisy) if profiled else python
        )
        if scraped:
            self._metrics = metrics.Metrics(pages, scraped, for_go=not stacks)
            waiter.read_queue = _queue_reader(self._metrics, scraped.port, operator)
        heap = bool(stacks or (self._metrics and await self._metrics.read_memory()))
        proc = system.System(operator, traffic.name_peer, python, beside_heap=heap)
        self._sources += filter(None, [stacks, self._metrics, proc])

        used = [web.shown(url) for url in (scraped, profiled) if url]
        used += ["a probe in Python"] if python else []
        self._journal.note(f"Signals: {', '.join(['the proxy', 'a census', '/proc', *used])}.")
        missing = self._journal.unmeasured
        if not scraped:
            missing("metric series", "the operator serves no metrics; see --metrics")
        if not plan.preset.noisy:
            missing("memory", "--quick measures only exact signals")
        if not stacks:
            what = "stacks" if heap else "the heap, goroutines and tasks"
            missing(what, "the operator serves no pprof and is not Python; see --pprof")

    async def count(self) -> Reading:
        return await self._read(lambda source: source.count())

    async def read_memory(self) -> Reading:
        return await self._read(lambda source: source.read_memory())

    async def mark(self) -> None:
        for source in self._sources:
            await source.mark()

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        return await self._owners[signal].blame(signal, key, replay)

    async def reconciles(self) -> float | None:
        return (await self._metrics.scrape()).reconciles if self._metrics else None

    async def finished(self) -> float:
        """How many reconciles have ended, or 0 if the metrics do not tell. It is cheap to read."""
        queue = await self._metrics.queue() if self._metrics else None
        return queue.finished if queue else 0

    async def outcomes(self) -> failures.Outcomes | None:
        return failures.outcomes(await self._metrics.scrape()) if self._metrics else None

    async def _read(self, ask: Callable[[SignalSource], Awaitable[Reading]]) -> Reading:
        reading: Reading = {}
        for source in self._sources:
            for signal, counts in (await ask(source)).items():
                reading[signal], self._owners[signal] = counts, source
                self._journal.plot(signal.name, signal.unit, counts)
        return reading


def _queue_reader(
    source: metrics.Metrics, port: int | None, operator: OperatorProcess
) -> Callable[[], Awaitable[QueueState | None]]:
    """Reads the operator's queue. After a restart, it first sees that the port is still its own."""
    serving = operator.process_tree[:1]

    async def read() -> QueueState | None:
        nonlocal serving
        if (running := operator.process_tree[:1]) != serving:
            if all(each.port != port for each in system.listeners(operator)):
                return None
            serving = running
        with suppress(SignalUnreadable):
            return await source.queue()
        return None

    return read


async def _find(
    flag: str,
    given: URL | None,
    own: list[URL],
    place: Callable[[URL], URL],
    fetch: Callable[[URL], Awaitable[object]],
    waiter: Waiter,
) -> URL | None:
    if given is None:
        for url in map(place, own):
            with suppress(SignalUnreadable):
                await fetch(url)
                return url
        return None
    for _ in range(_ATTEMPTS):
        try:
            await fetch(place(given))
            return place(given)
        except SignalUnreadable as error:
            problem = error
            await waiter.idle(0.5)
    ports = ", ".join(dict.fromkeys(str(url.port) for url in own)) or "no port"
    raise UsageError(f"{flag}: {problem}. The operator listens on {ports}")
