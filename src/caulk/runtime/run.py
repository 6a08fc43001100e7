"""One run of an operator: everything that it owns, started in order and ended in reverse.

Every replica serves and fills its caches, so that a standby can take over at once. Only the
leader runs passes.
"""

import asyncio
import contextlib
import contextvars
import logging
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from caulk.cache.cache import Cache, KindStatistics
from caulk.kube.client import Client
from caulk.kube.errors import UsageError
from caulk.kube.selectors import LabelSelector
from caulk.runtime import descriptors, permissions, time_slices
from caulk.runtime.access import kept_whole
from caulk.runtime.engine import Engine
from caulk.runtime.events import Recorder
from caulk.runtime.guards.guards import Guards
from caulk.runtime.leadership import Leadership, lease_name
from caulk.runtime.pools import Lender
from caulk.runtime.serving import servers
from caulk.runtime.settings import Address, Settings
from caulk.runtime.statistics import ControllerStatistics, Statistics
from caulk.runtime.tally import WebhookTally
from caulk.runtime.threads import Calls, Threads, current_calls
from caulk.runtime.watch_monitor import WatchMonitor

if TYPE_CHECKING:
    from caulk.runtime.operator import Operator

log = logging.getLogger("caulk")

FLUSH_LIMIT = 2.0

Work: TypeAlias = Coroutine[Any, Any, Any]
Prepare: TypeAlias = Callable[[Client], Awaitable[None]]


class Service(NamedTuple):
    function: Callable[[], Work]
    leader: bool


class Run:
    def __init__(self, operator: "Operator", settings: Settings, prepare: Prepare | None) -> None:
        """`prepare` is awaited when all is ready, before the first pass."""
        for controller in operator._controllers:
            if controller._reconciler is None and controller._finalizer is None:
                raise UsageError(
                    f"controller {controller.name} does nothing: decorate a function with its "
                    "reconcile method"
                )
        self.operator = operator
        self.settings = settings
        self.client = Client(
            settings.kubeconfig,
            context=settings.context,
            field_manager=operator.name,
            limits=settings.limits,
        )
        self.api = self.client._api
        self.recorder = Recorder(self.api)
        workers = sum(controller._workers for controller in operator._controllers)
        self.guards = Guards(enabled=settings.guards, workers=workers)
        self.threads = Threads(workers)
        self._service_calls = Calls(self.threads)
        self.leadership: Leadership | None = None
        if settings.leader_elect:
            namespace = settings.leader_election_namespace or self.client.namespace
            name = lease_name(operator.name, settings)
            self.leadership = Leadership(self.api.transport, namespace, name, settings)
            self.api.transport.before_write = self.leadership.fence
        self.engines: list[Engine] = []
        self.lenders: dict[Any, Lender] = {}
        self.addresses: dict[str, Address] = {}
        """Where each of its servers listens."""
        self.webhook_tallies: dict[str, WebhookTally] = {}
        self.synced = asyncio.Event()
        self.stopping = asyncio.Event()
        self._prepare = prepare
        self._tasks = asyncio.TaskGroup()
        self.cache = Cache(self.api, self._tasks, settings.namespaces)
        self.watch_monitor = WatchMonitor(self.cache, self._reconcile_all)
        self.once = False
        """It stops when it is quiet, and so cannot wait for a namespace to become usable."""
        self.directories = [make() for make in operator._directories]

    @property
    def caches(self) -> list[Cache]:
        """Its own cluster's, and then that of each remote connection."""
        return [self.cache, *(cache for each in self.directories for cache in each.caches)]

    async def serve(self) -> None:
        """Runs until `stopping` is set, or something that it owns fails."""
        try:
            async with (
                time_slices.enforced(),
                self.guards.standing(),
                self.client,
                self._tasks,
                AsyncExitStack() as stack,
            ):
                stack.enter_context(self.threads.installed())
                stack.callback(self.cache.close)
                if await self._unless_stopped(self._start(stack)):
                    await self._stand_by(stack)
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
                error = error.exceptions[0]
            raise error from error.__cause__

    def statistics(self) -> Statistics:
        caches, directories = self.caches, self.directories
        sources = [source for cache in caches for source in cache]
        cached: dict[str, KindStatistics] = {}
        for kind, more in (each for cache in caches for each in cache.statistics().items()):
            so_far = cached.get(kind, KindStatistics(0, 0))
            cached[kind] = KindStatistics(so_far.objects + more.objects, so_far.bytes + more.bytes)
        return Statistics(
            tasks=len(asyncio.all_tasks()),
            threads=len(self.threads),
            watches=sum(len(source.watchers) for source in sources),
            subscriptions=sum(source.subscriptions for source in sources)
            + sum(each.subscriptions for each in directories),
            clusters=sum(each.clusters for each in directories),
            connected=sum(each.connected for each in directories),
            events=self.recorder.remembered,
            connections=self._connections(),
            pools={pool.name: len(lender.connections) for pool, lender in self.lenders.items()},
            cached=cached,
            controllers={
                engine.controller.name: ControllerStatistics(
                    objects=len(engine.subjects),
                    queued=len(engine.queue),
                    running=len(engine.queue.active),
                    timers=len(engine.queue.timers),
                    children=sum(
                        len(presence.applied) + len(presence.refused or ())
                        for subject in engine.subjects.values()
                        for presence in subject.presences
                    ),
                )
                for engine in self.engines
            },
        )

    def holdings(self) -> dict[str, list[weakref.ref[Any]]]:
        """What should be freed once it has stopped, and can be kept alive by users' code."""
        return {
            "the cache": [weakref.ref(source) for cache in self.caches for source in cache],
            "a result of ctx.list or ctx.children": [
                weakref.ref(objects)
                for each in self.engines
                for objects in each.access.lent.values()
            ],
        }

    @asynccontextmanager
    async def background(self, work: Work, name: str) -> AsyncIterator[asyncio.Task[Any]]:
        """Runs a task for the length of a block. Its failure ends the run."""
        task = self._tasks.create_task(work, name=f"caulk: {name}", context=contextvars.Context())
        try:
            yield task
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _start(self, stack: AsyncExitStack) -> None:
        operator, settings = self.operator, self.settings
        if len(settings.namespaces) > 1:
            descriptors.raise_limit()
        await servers.start(self, stack)
        if operator._webhooks:  # before the caches: listing may need conversion
            from caulk.runtime.webhooks import server

            await server.start(self, stack)
        if settings.check_permissions:
            needs = permissions.needs(operator, settings, self.client.namespace)
            await permissions.check(self.api, needs, settings.namespaces, strict=self.once)
        for pool in operator._pools:
            self.lenders[pool] = lender = Lender(pool, self._tasks, self.guards)
            stack.push_async_callback(lender.close)
        sources, shard = [], LabelSelector.of(settings.selector)
        self.cache.whole = {k for each in operator._controllers for k in kept_whole(each, shard)}
        for controller in operator._controllers:
            engine = Engine(
                controller, self.cache, self.recorder, self.lenders, self.guards, self.threads
            )
            stack.callback(engine.close)
            sources += await engine.start(shard)
            self.engines.append(engine)
            stack.push_async_callback(engine.deletions.flush)
            await stack.enter_async_context(self.background(engine.deletions.run(), "deletions"))
        descriptors.require(sum(len(source.watchers) for source in self.cache))
        for source in sources:
            await source.ready()
        await stack.enter_async_context(self.background(self.watch_monitor.run(), "watch monitor"))
        for directory in self.directories:
            await directory.start(self, stack)
        if self._prepare:
            await self._prepare(self.client)

    async def _stand_by(self, stack: AsyncExitStack) -> None:
        await stack.enter_async_context(
            self.background(self.guards.patrol(self._sockets), "guards")
        )
        await self._start_services(stack, leader=False)
        log.info("Operator %s is running against %s", self.operator.name, self.client.server)
        self.synced.set()
        if self.leadership:
            stack.push_async_callback(self._step_down, self.leadership)
            if not await self._unless_stopped(self.leadership.acquire()):
                return
            await stack.enter_async_context(self.background(self.leadership.keep(), "lease"))
        await stack.enter_async_context(self.background(self.recorder.run(), "events"))
        await self._lead()
        await self._join_threads()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.recorder.flush(), FLUSH_LIMIT)

    async def _join_threads(self) -> None:
        """Passes' calls are waited for to the end. A service's may well be one that never ends."""
        for calls in list(self.threads.busy - {self._service_calls}):
            log.warning("Waiting for %s to return in its thread before stopping", calls)
            await calls.join()
        await self._service_calls.join(FLUSH_LIMIT)

    async def _step_down(self, leadership: Leadership) -> None:
        """While a thread is at work the Lease is left to expire, so no other replica starts yet."""
        if self.threads.busy:
            log.warning("Not releasing the Lease, since %s calls still run", len(self.threads))
        else:
            await leadership.release()

    async def _lead(self) -> None:
        async with AsyncExitStack() as stack:
            orphans = self.guards.look_for_orphans(self.engines)
            await stack.enter_async_context(self.background(orphans, "orphans"))
            await self._start_services(stack, leader=True)
            working = [
                await stack.enter_async_context(self.background(each.run(), each.controller.name))
                for each in self.engines
            ]
            await self.stopping.wait()
            for engine in self.engines:
                engine.queue.close()
            if working and (await asyncio.wait(working, timeout=self.settings.shutdown_grace))[1]:
                log.warning(
                    "Cancelling passes that took over %g s to end", self.settings.shutdown_grace
                )

    async def _start_services(self, stack: AsyncExitStack, *, leader: bool) -> None:
        async def guarded(function: Callable[[], Work]) -> None:
            if leader:
                current_calls.set(self._service_calls)
            with self.guards.around(f"service {function.__name__}", function, lasting=True):
                await function()

        for function, only_on_leader in self.operator._services:
            if only_on_leader == leader:
                name = f"service {function.__name__}"
                await stack.enter_async_context(self.background(guarded(function), name))

    async def _unless_stopped(self, work: Work) -> bool:
        async with (
            self.background(work, "start") as task,
            self.background(self.stopping.wait(), "stop") as stop,
        ):
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
            return not self.stopping.is_set() and not task.cancelled() and not task.exception()

    def _reconcile_all(self) -> None:
        for engine in self.engines:
            for key in engine.subjects:
                engine.queue.add(key, urgent=False)

    def _sockets(self) -> int:
        pooled = sum(len(lender.connections) for lender in self.lenders.values())
        return pooled + self._connections()

    def _connections(self) -> int:
        return sum(cache.api.transport.statistics().connections for cache in self.caches)
