"""One run of an operator: everything that it owns, started in order and ended in reverse."""

import asyncio
import contextlib
import contextvars
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any

from caulk.cache.cache import Cache
from caulk.kube.client import Client
from caulk.kube.errors import UsageError
from caulk.kube.selectors import LabelSelector
from caulk.runtime import permissions
from caulk.runtime.engine import Engine
from caulk.runtime.events import Recorder
from caulk.runtime.pools import Lender
from caulk.runtime.settings import Settings
from caulk.runtime.statistics import ControllerStatistics, Statistics

if TYPE_CHECKING:
    from caulk.runtime.operator import Operator

log = logging.getLogger("caulk")

FLUSH_LIMIT = 2.0


class Run:
    cache: Cache
    recorder: Recorder

    def __init__(self, operator: "Operator", settings: Settings) -> None:
        for controller in operator.controllers:
            if controller.reconciler is None and controller.finalizer is None:
                raise UsageError(
                    f"controller {controller.name} does nothing: give it a function with "
                    "@controller.reconcile"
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
        self.engines: list[Engine] = []
        self.lenders: dict[Any, Lender] = {}
        self.synced = asyncio.Event()
        self.stopping = asyncio.Event()

    async def serve(self) -> None:
        """Runs until `stopping` is set, or something that it owns fails."""
        try:
            async with self.client, asyncio.TaskGroup() as self._tasks, AsyncExitStack() as stack:
                self.cache = Cache(self.api, self._tasks, self.settings.namespaces)
                stack.callback(self.cache.close)
                if await self._unless_stopped(self._start(stack)):
                    await self._work()
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
                error = error.exceptions[0]
            raise error from error.__cause__

    def statistics(self) -> Statistics:
        if not self.synced.is_set():
            return Statistics()
        return Statistics(
            tasks=len(asyncio.all_tasks()),
            watches=sum(len(source.watchers) for source in self.cache),
            subscriptions=sum(source.subscriptions for source in self.cache),
            events=self.recorder.remembered,
            connections=self.api.transport.statistics().connections,
            pools={pool.name: len(lender.connections) for pool, lender in self.lenders.items()},
            cached=self.cache.statistics(),
            controllers={
                engine.controller.name: ControllerStatistics(
                    objects=len(engine.subjects),
                    queued=len(engine.queue),
                    running=len(engine.queue.active),
                    timers=len(engine.queue.timers),
                    children=sum(len(subject.applied) for subject in engine.subjects.values()),
                )
                for engine in self.engines
            },
        )

    async def _start(self, stack: AsyncExitStack) -> None:
        operator, settings = self.operator, self.settings
        if settings.check_permissions:
            await permissions.check(self.api, permissions.needs(operator), settings.namespaces)
        self.recorder = Recorder(self.api)
        await stack.enter_async_context(self._background(self.recorder.run(), "events"))
        for pool in operator.pools:
            self.lenders[pool] = lender = Lender(pool, self._tasks)
            stack.push_async_callback(lender.close)
        sources = []
        for controller in operator.controllers:
            self.engines.append(
                engine := Engine(controller, self.cache, self.recorder, self.lenders)
            )
            stack.callback(engine.close)
            stack.callback(engine.queue.close)
            sources += await engine.start(LabelSelector.of(settings.selector))
            controller.on_wake = engine.wake
            stack.callback(setattr, controller, "on_wake", None)
        for source in sources:
            await source.ready()

    async def _work(self) -> None:
        async with AsyncExitStack() as stack:
            for service in self.operator.services:
                await stack.enter_async_context(self._background(service(), service.__name__))
            engines = [
                await stack.enter_async_context(self._background(e.run(), e.controller.name))
                for e in self.engines
            ]
            self.synced.set()
            log.info("Operator %s is running against %s", self.operator.name, self.client.server)
            await self.stopping.wait()
            for engine in self.engines:
                engine.queue.close()
            if engines and (await asyncio.wait(engines, timeout=self.settings.grace))[1]:
                log.warning("Cancelling passes that took over %g s to end", self.settings.grace)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.recorder.flush(), FLUSH_LIMIT)

    @asynccontextmanager
    async def _background(
        self, work: Coroutine[Any, Any, None], name: str
    ) -> AsyncIterator[asyncio.Task[None]]:
        """Runs a task for the length of a block. Its failure ends the run."""
        task = self._tasks.create_task(work, name=f"caulk: {name}", context=contextvars.Context())
        try:
            yield task
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _unless_stopped(self, work: Coroutine[Any, Any, None]) -> bool:
        async with (
            self._background(work, "start") as task,
            self._background(_wait(self.stopping), "stop") as stop,
        ):
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
            return not self.stopping.is_set() and not task.cancelled() and not task.exception()


async def _wait(event: asyncio.Event) -> None:
    await event.wait()
