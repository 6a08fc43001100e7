"""One run of an operator: everything that it owns, started in order and ended in reverse.

Every replica serves and fills its caches, so that a standby can take over at once. Only the
leader runs passes.
"""

import asyncio
import contextlib
import contextvars
import logging
import traceback
import weakref
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from caulk.cache.cache import Cache
from caulk.cache.source import CacheSource
from caulk.kube.api import Selection
from caulk.kube.client import Client, api_of
from caulk.kube.errors import Error, UsageError
from caulk.kube.http.transport import Transport
from caulk.kube.selectors import LabelSelector
from caulk.kube.watch import Watcher
from caulk.runtime.engine import time_slices
from caulk.runtime.engine.engine import Engine
from caulk.runtime.engine.remote_clusters import HomeCluster, RemoteClusters
from caulk.runtime.guards.guards import Guards
from caulk.runtime.process import descriptors, optional_controllers, permissions
from caulk.runtime.process.leadership import Leadership, lease_name
from caulk.runtime.process.statistics import count
from caulk.runtime.process.watch_monitor import WatchMonitor
from caulk.runtime.serving import servers
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.operator import LifespanFunction, OperatorSpec
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.spec.rbac import rules_of
from caulk.runtime.spec.settings import Address, Settings
from caulk.runtime.state import logs
from caulk.runtime.state.controller import RunningController, RunResources
from caulk.runtime.state.counters import WebhookCounters
from caulk.runtime.state.events import Recorder
from caulk.runtime.state.metrics import Family
from caulk.runtime.state.mistakes import Mistakes
from caulk.runtime.state.pass_records import KEPT, PassRecord
from caulk.runtime.state.pools import RunningPool
from caulk.runtime.state.secrets import SeenSecrets
from caulk.runtime.state.sources import kept_whole
from caulk.runtime.state.statistics import Statistics
from caulk.runtime.state.threads import ThreadCalls, Threads, current_calls
from caulk.runtime.state.views import projections

log = logging.getLogger("caulk")

FLUSH_LIMIT = 2.0

AnyCoroutine: TypeAlias = Coroutine[Any, Any, Any]
Prepare: TypeAlias = Callable[[Client], Awaitable[None]]


class Run:
    def __init__(
        self,
        operator: OperatorSpec,
        settings: Settings,
        remote_clusters: RemoteClusters | None,
        prepare: Prepare | None,
    ) -> None:
        """`prepare` is awaited once the caches are filled, before the first pass."""
        operator.check_complete()
        self.operator = operator
        self.settings = settings
        self.config: Any = None
        secret = None
        if operator.config:
            self.config = operator.config.resolve(settings.config)
            secret = operator.config.as_secret(self.config)
        elif settings.config is not None:
            raise UsageError(
                f"operator {operator.name} has no configuration: declare one with config="
            )
        self._config_secrets = SeenSecrets([secret] if secret else [])
        self.mistakes = Mistakes()
        self._lifespans = 0
        self.client = Client(
            settings.kubeconfig,
            context=settings.context,
            field_manager=operator.name,
            limits=settings.limits,
        )
        self.api = api_of(self.client)
        self.recorder = Recorder(self.api)
        workers = sum(controller.workers for controller in operator.controllers)
        self.guards = Guards(enabled=settings.guards, workers=workers)
        self.threads = Threads(workers)
        self._service_calls = ThreadCalls(self.threads)
        self.leadership: Leadership | None = None
        if settings.leader_elect:
            namespace = settings.leader_election_namespace or self.client.namespace
            name = lease_name(operator.name, settings)
            self.leadership = Leadership(self.api.transport, namespace, name, settings)
            self.api.transport.before_write = self.leadership.fence
        self.controllers: list[RunningController] = []
        self.remote_clusters = remote_clusters
        self._engines: list[Engine] = []
        self._optional = optional_controllers.OptionalControllers(
            self.api, operator.controllers, settings
        )
        self._pools: dict[PoolSpec, RunningPool] = {}
        self.addresses: dict[str, Address] = {}
        """The address on which each of the run's servers listens."""
        self.webhook_counters: dict[str, WebhookCounters] = {}
        self.synced = asyncio.Event()
        self.stopping = asyncio.Event()
        self._prepare = prepare
        self._tasks = asyncio.TaskGroup()
        self.cache = Cache(self.api, self._tasks, settings.namespaces)
        self.watch_monitor = WatchMonitor(self.cache, self._reconcile_all)
        self.once = False
        """Whether the run stops once it is quiet, and so cannot wait for a namespace to be usable.
        """
        self.passes: deque[PassRecord] | None = None
        """The latest passes, which are kept only for a debug server."""
        if Address.parse(settings.debug_address):
            self.passes = deque(maxlen=KEPT)
        has_cluster = remote_clusters.has if remote_clusters else lambda name: False
        self._resources = RunResources(
            self.cache,
            self.recorder,
            self._pools,
            self.threads,
            has_cluster,
            self.mistakes,
            secret,
            self.passes,
        )

    @property
    def server(self) -> str:
        return self.client.server

    @property
    def transport(self) -> Transport:
        return self.api.transport

    @property
    def caches(self) -> list[Cache]:
        """The cache of the operator's own cluster, and then that of each remote connection."""
        return [self.cache, *(self.remote_clusters.caches if self.remote_clusters else ())]

    async def serve(self) -> None:
        """Runs until `stopping` is set, or something that it owns fails."""
        try:
            async with (
                time_slices.enforced(),
                self.guards.installed(),
                self.client,
                self._tasks,
                AsyncExitStack() as stack,
            ):
                stack.enter_context(logs.hiding(self._config_secrets))
                stack.enter_context(self.threads.installed())
                stack.callback(self.cache.close)
                if await self._unless_stopped(self._start(stack)):
                    await self._stand_by(stack)
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
                error = error.exceptions[0]
            if self._config_secrets:
                text = "".join(traceback.format_exception(error)).rstrip()
                if (hidden := self._config_secrets.hide(text)) != text:
                    raise Error(hidden) from None
            raise error from error.__cause__

    def statistics(self) -> Statistics:
        held = count(self._resources, self.controllers, self.remote_clusters)
        return replace(held, lifespans=self._lifespans, passes=len(self.passes or ()))

    def leases(self) -> dict[str, bool]:
        return {self.leadership.name: self.leadership.leading} if self.leadership else {}

    def broken_watches(self) -> list[Watcher]:
        return self.watch_monitor.broken()

    def remote_metrics(self) -> Iterable[Family]:
        return self.remote_clusters.families() if self.remote_clusters else ()

    def weak_references(self) -> dict[str, list[weakref.ref[Any]]]:
        """Returns what should be freed once the run has stopped, unless users' code has kept it."""
        results = (
            each for running in self.controllers for each in running.sources.snapshots.values()
        )
        return {
            "the cache": [weakref.ref(source) for cache in self.caches for source in cache],
            "a result of ctx.list or ctx.children": [weakref.ref(each) for each in results],
        }

    @asynccontextmanager
    async def background(self, work: AnyCoroutine, name: str) -> AsyncIterator[asyncio.Task[Any]]:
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
        for warning in (each for spec in operator.controllers for each in spec.warnings):
            self.mistakes.warn(warning)
        for function in operator.lifespans:
            await stack.enter_async_context(self._lifespan(function))
        # Webhooks start before the caches, because listing may need a conversion.
        if operator.webhooks and not self.transport.dry_run:
            from caulk.runtime.webhooks import server

            await server.start(self, stack)
        if settings.check_permissions:
            needs = rules_of(operator, settings, self.client.namespace, optional=False)
            await permissions.check(self.api, needs, settings.namespaces, strict=self.once)
        # A schema may take megabytes to read, so this comes before the caches are filled.
        if operator.views:
            from caulk.runtime.process import views

            if left := await views.check(self.api, operator.views, self.mistakes):
                retries = views.keep_trying(self.api, left, self.mistakes)
                await stack.enter_async_context(self.background(retries, "views"))
        for pool in operator.pools:
            guarded = partial(self.guards.around, f"pool {pool.name}", pool.open, lasting=True)
            self._pools[pool] = RunningPool(pool, self._tasks, guarded, self.threads, self.mistakes)
            stack.push_async_callback(self._pools[pool].close)
        sources, shard = [], LabelSelector.of(settings.selector)
        self.cache.whole = {k for each in operator.controllers for k in kept_whole(each, shard)}
        self.cache.projections = projections(operator.controllers, self.api.discovery)
        required = [each for each in operator.controllers if not each.starts_with]
        for controller in (*required, *await self._optional.take_startable()):
            sources += await self._start_controller(controller, shard, stack)
        descriptors.require(sum(len(source.watchers) for source in self.cache))
        for source in sources:
            await source.ready()
        await stack.enter_async_context(self.background(self.watch_monitor.run(), "watch monitor"))
        if self.remote_clusters:
            home = HomeCluster(operator.name, self.cache, self.controllers, self.background)
            await self.remote_clusters.start(home, stack)
        if self._prepare:
            await self._prepare(self.client)

    @asynccontextmanager
    async def _lifespan(self, function: LifespanFunction) -> AsyncIterator[None]:
        from caulk.runtime.process import lifespan

        async with lifespan.entered(function, self.guards) as task:
            # A task group inside the function may fail, and the run must not go on without it.
            task.add_done_callback(lambda _: self.stopping.set())
            self._lifespans += 1
            try:
                yield
            finally:
                self._lifespans -= 1

    async def _start_controller(
        self, spec: ControllerSpec, shard: LabelSelector, stack: AsyncExitStack
    ) -> list[CacheSource]:
        endpoint = await self.api.endpoint(spec.kind)
        selection = Selection(spec.kind, labels=spec.labels & shard)
        informer = self.cache.informer(selection, endpoint, kept=True)
        running = RunningController(spec, self._resources, informer, namespaced=endpoint.namespaced)
        engine = Engine(running, self.guards, self.remote_clusters)
        stack.callback(engine.close)
        sources = await engine.start()
        self.controllers.append(running)
        self._engines.append(engine)
        stack.push_async_callback(running.deletions.flush)
        await stack.enter_async_context(self.background(running.deletions.run(), "deletions"))
        return sources

    async def _stand_by(self, stack: AsyncExitStack) -> None:
        await stack.enter_async_context(
            self.background(self.guards.check_periodically(self._sockets), "guards")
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
        await self._lead(stack)
        await self._join_threads()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.recorder.flush(), FLUSH_LIMIT)

    async def _join_threads(self) -> None:
        """Waits for calls in threads.

        Those of passes are waited for to the end, and those of services only briefly, since a
        service's call may never end.
        """
        for calls in [c for c in self.threads.busy - {self._service_calls} if not c.own_pool]:
            log.warning("Waiting for %s to return in its thread before stopping", calls)
            await calls.join()
        await self._service_calls.join(FLUSH_LIMIT)

    async def _step_down(self, leadership: Leadership) -> None:
        """Releases the Lease, unless a call still runs in a thread.

        The Lease is then left to expire, so that no other replica starts yet.
        """
        if self.threads.busy:
            log.warning("Not releasing the Lease, since %s calls still run", len(self.threads))
        elif any(running.daemons for running in self.controllers):
            log.warning("Not releasing the Lease, since a daemon still runs")
        else:
            await leadership.release()

    async def _lead(self, run_stack: AsyncExitStack) -> None:
        async with AsyncExitStack() as stack:
            orphans = self.guards.look_for_orphans(self.controllers)
            await stack.enter_async_context(self.background(orphans, "orphans"))
            if not self.transport.dry_run:
                await self._start_services(stack, leader=True)
            working: list[asyncio.Task[None]] = []

            async def start_passes() -> None:
                new = [*zip(self._engines, self.controllers, strict=True)][len(working) :]
                for engine, running in new:
                    for work, name in (
                        (engine.lost_finalizers.run, "lost finalizers"),
                        (engine.check_prerequisites, "prerequisites"),
                        (engine.run, running.spec.name),
                    ):
                        task = await stack.enter_async_context(self.background(work(), name))
                    working.append(task)

            await start_passes()
            late = self._start_late(run_stack, start_passes)
            async with self.background(late, "optional controllers"):
                await self.stopping.wait()
            for running in self.controllers:
                running.queue.close()
            if working and (await asyncio.wait(working, timeout=self.settings.shutdown_grace))[1]:
                log.warning(
                    "Cancelling passes that took over %g s to end", self.settings.shutdown_grace
                )

    async def _start_late(
        self, stack: AsyncExitStack, start_passes: Callable[[], Awaitable[None]]
    ) -> None:
        """Starts the optional controllers that could not start with the run, once they can."""
        shard = LabelSelector.of(self.settings.selector)
        while startable := await self._optional.wait():
            for spec in startable:
                for source in await self._start_controller(spec, shard, stack):
                    await source.ready()
                log.info("Controller %s has started", spec.name)
            await start_passes()
            self._reconcile_all("another kind has been installed")

    async def _start_services(self, stack: AsyncExitStack, *, leader: bool) -> None:
        async def guarded(function: Callable[[], AnyCoroutine]) -> None:
            if leader:
                current_calls.set(self._service_calls)
            with self.guards.around(f"service {function.__name__}", function, lasting=True):
                await function()

        for function, only_on_leader in self.operator.services:
            if only_on_leader == leader:
                name = f"service {function.__name__}"
                await stack.enter_async_context(self.background(guarded(function), name))

    async def _unless_stopped(self, work: AnyCoroutine) -> bool:
        async with (
            self.background(work, "start") as task,
            self.background(self.stopping.wait(), "stop") as stop,
        ):
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
            return not self.stopping.is_set() and not task.cancelled() and not task.exception()

    def _reconcile_all(self, cause: str = "a namespace can be watched again") -> None:
        for running in self.controllers:
            for key in running.objects:
                running.queue.note(key, cause)
                running.queue.add(key, urgent=False)

    def _sockets(self) -> int:
        pooled = sum(len(pool.connections) for pool in self._pools.values())
        # A daemon usually holds a connection, so one for each is no sign of a leak.
        pooled += sum(running.live_daemons for running in self.controllers)
        return pooled + sum(cache.api.transport.statistics().connections for cache in self.caches)
