"""The phases of a scale test."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import caulk
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.scale import workload
from caulk.clusters.scale.admission import Submissions
from caulk.clusters.scale.cluster_api import ClusterApiRelease
from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.leftovers import InitialState
from caulk.clusters.scale.observer import Observer
from caulk.clusters.scale.report import Phase, ProcessUse, ScaleReport
from caulk.clusters.scale.stalls import Stalls
from caulk.clusters.scale.testbed import Testbed, set_up
from caulk.clusters.scale.workload import Shape
from caulk.sandbox.control_plane import ControlPlane

Progress: TypeAlias = Callable[[str, int], None]
"""A callback that takes a phase's name, and how many clusters have completed it."""

STALL = 120

_AT_ONCE = 8
_POLL = 0.2


@dataclass(frozen=True, kw_only=True, slots=True)
class ScaleOptions:
    """The settings of a scale test. Times are in seconds."""

    clusters: int = 10
    faults: bool = False
    brief: bool = False
    """Whether to skip the phases that scale and upgrade the clusters."""
    seed: int = 0
    startup: float = 10
    rest: float = 30
    timeout: float = 1800
    """How long each phase may take."""
    grace: float = 60
    """How long garbage collection and the closing of connections may take at the end."""
    cluster_api: ClusterApiRelease | None = None
    """Cluster API's own controllers, to test in place of caulk's. They need `install.enter()`."""
    stall: float | None = None
    """A phase goes on without its last clusters once nothing has changed for so long."""

    @property
    def patience(self) -> float:
        """Faults leave some of Cluster API's clusters stuck, which must not prevent the census."""
        return self.stall or (max(STALL, 3 * self.startup) if self.cluster_api else math.inf)


async def run(
    server: ControlPlane | Path, options: ScaleOptions, progress: Progress
) -> ScaleReport:
    report = ScaleReport(options.clusters)
    try:
        async with set_up(
            server, faults=options.faults, seed=options.seed, release=options.cluster_api
        ) as testbed:
            report.controllers = [each.name for each in testbed.controllers]
            await _ScaleRun(testbed, options, report, progress).run()
    except* caulk.Error as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, caulk.ConfigError):
            raise error from None
        report.error = str(error)
    return report


class _ScaleRun:
    def __init__(
        self, testbed: Testbed, options: ScaleOptions, report: ScaleReport, progress: Progress
    ) -> None:
        self._testbed, self._options, self._report, self._progress = (
            testbed,
            options,
            report,
            progress,
        )
        self._client = testbed.client
        self._observer, self._duplicates = Observer(testbed.client), Duplicates(testbed.client)
        self._names = [f"scale-{number:05}" for number in range(options.clusters)]
        self._stalls = Stalls(self._observer, self._duplicates, options.patience)

    async def run(self) -> None:
        report, duplicates = self._report, self._duplicates
        await self._install_class()
        baseline = await InitialState.take(self._client, self._testbed.operators)
        report.idle_controllers_mib = sum(
            each.process.resident_mib for each in self._testbed.controllers
        )
        report.idle_provider_mib = self._testbed.provider.process.resident_mib
        try:
            async with asyncio.TaskGroup() as tasks, duplicates.watching():
                following = tasks.create_task(self._observer.follow())
                await self._reshape("create", workload.CREATED)
                async with self._phase("rest"):
                    await asyncio.sleep(self._options.rest)
                await baseline.check_detection()
                if not self._options.brief:
                    duplicates.workers = workload.SCALED.workers
                    await self._reshape("scale", workload.SCALED)
                    duplicates.control_plane += 1  # An upgrade may add one Machine to each group.
                    duplicates.workers += 1
                    await self._reshape("upgrade", workload.UPGRADED)
                last = workload.CREATED if self._options.brief else workload.UPGRADED
                report.recovered = self._stalls.recovered(last)
                await self._delete()
                following.cancel()
        finally:
            report.duplicates = sorted(duplicates.found.values())
            report.stuck = self._stalls.stuck
            report.objects_watched = duplicates.seen
            report.faults = self._testbed.faults.counts if self._testbed.faults else {}
        await self._take_census(baseline)

    async def _install_class(self) -> None:
        for manifest in workload.cluster_class(self._options.startup):
            await self._client.create(manifest)
        async with self._limit("class"):
            while not (found := await self._client.get(ClusterClass, workload.NAME)) or not (
                found.status.holds("VariablesReady")
            ):
                await self._pause()

    async def _reshape(self, phase: str, shape: Shape) -> None:
        manifests = {name: shape.manifest(name) for name in self._names}
        waiting, stuck, clusters = set(self._names), set[str](), self._observer.clusters

        async def write(name: str) -> None:
            if phase == "create":
                await self._client.create(manifests[name])
            else:
                await self._client.patch(manifests[name], {"spec": manifests[name]["spec"]})

        writes = self._submissions(write)

        async def verify(name: str) -> None:
            if await self._observer.has_nodes(name, shape):
                waiting.remove(name)

        async def until_reached() -> None:
            began = time.monotonic()
            while waiting:
                await self._pause()
                await _for_each(writes.due(waiting), writes.submit)
                reached = [n for n in waiting if n in clusters and shape.is_reached_by(clusters[n])]
                await _for_each(reached, verify)
                stuck.update(self._stalls.give_up(phase, waiting, began, writes.denied))
                waiting.difference_update(stuck)
                self._progress(phase, len(manifests) - len(waiting) - len(stuck))

        async with self._phase(phase, waiting):
            async with asyncio.TaskGroup() as injections:
                if faults := self._testbed.faults:
                    injections.create_task(faults.kill(self._testbed.operators, len(manifests)))
                await _for_each(self._names, writes.submit)
                if faults:
                    injections.create_task(faults.drop_references(manifests, stuck))
                await until_reached()
            # The last fault may have come after a cluster was checked, so all are checked again.
            waiting.update(set(self._names) - stuck if faults else ())
            await until_reached()
            await self._settle()

    async def _delete(self) -> None:
        left = set(self._names)
        writes = self._submissions(lambda name: self._client.delete(Cluster.__kind__(name)))

        async def delete(names: list[str]) -> None:
            await _for_each(names, writes.submit)
            began = time.monotonic()
            while not left.isdisjoint(names):
                await self._pause()
                await _for_each(writes.due(left), writes.submit)
                left.intersection_update(self._observer.clusters)
                left.difference_update(
                    self._stalls.give_up("delete", left.intersection(names), began, writes.denied)
                )
                self._progress("delete", len(self._names) - len(self._observer.clusters))

        async with self._phase("delete", left):
            # Killing an operator erases its leaks, so half of the clusters are deleted after the
            # last kill, by the processes that the census looks at.
            if faults := self._testbed.faults:
                half = self._names[: len(self._names) // 2]
                async with asyncio.TaskGroup() as injections:
                    injections.create_task(faults.kill(self._testbed.operators, len(half) or 1))
                    await delete(half)
                await self._settle()
            await delete(sorted(left))

    def _submissions(self, write: Callable[[str], Awaitable[object]]) -> Submissions:
        return Submissions(write, patient=math.isfinite(self._options.patience))

    async def _settle(self) -> None:
        """Waits until no pass is queued or running, so that a phase's last writes count in it.

        Controllers that retry a stuck cluster may never rest, so a stall ends this too.
        """
        calm, began = 0, time.monotonic()
        while calm < 3 and not self._stalls.have_stalled(began):
            await self._pause()
            busy = [await each.is_busy() for each in self._testbed.operators]
            calm = 0 if any(busy) else calm + 1

    async def _take_census(self, baseline: InitialState) -> None:
        deadline = time.monotonic() + self._options.grace
        while True:
            self._report.leftovers = found = await baseline.leftovers()
            if not any(found.values()) or time.monotonic() > deadline:
                return
            await asyncio.sleep(1)

    @asynccontextmanager
    async def _phase(self, name: str, waiting: Iterable[str] = ()) -> AsyncIterator[None]:
        self._progress(name, 0)
        testbed, stalled = self._testbed, self._stalls.seconds
        writes, began = await self._observer.writes(), time.monotonic()
        cpu = {each: each.cpu_seconds for each in testbed.operators}
        async with self._limit(name, waiting):
            yield
        seconds = time.monotonic() - began - (self._stalls.seconds - stalled)
        used = {
            each.name: ProcessUse(each.take_peak_mib(), each.cpu_seconds - before)
            for each, before in cpu.items()
        }
        tested = [used[each.name] for each in testbed.controllers]
        phase = Phase(
            name,
            seconds,
            writes=await self._observer.writes() - writes,
            controllers_cpu_seconds=sum(each.cpu_seconds for each in tested),
            controllers_mib=sum(each.peak_mib for each in tested),
            provider_mib=used[testbed.provider.name].peak_mib,
            processes=used,
        )
        self._report.phases.append(phase)

    @asynccontextmanager
    async def _limit(self, name: str, waiting: Iterable[str] = ()) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._options.timeout):
                yield
        except TimeoutError:
            late = sorted(waiting)
            which = (
                late and f" for {len(late)}, such as {late[0]} ({self._observer.trouble(late[0])})"
            )
            logs = "".join(
                f"\n{each.name}:\n{each.last_output}" for each in self._testbed.operators
            )
            raise caulk.Error(
                f"{name} took over {self._options.timeout:g} s{which or ''}{logs}"
            ) from None

    async def _pause(self) -> None:
        await asyncio.sleep(_POLL)
        for each in self._testbed.operators:
            each.check()


async def _for_each(names: Iterable[str], work: Callable[[str], Awaitable[None]]) -> None:
    remaining = iter(names)

    async def worker() -> None:
        for name in remaining:
            await work(name)

    async with asyncio.TaskGroup() as workers:
        for _ in range(_AT_ONCE):
            workers.create_task(worker())
