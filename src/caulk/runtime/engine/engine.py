"""One controller's loop: it queues changed objects, starts their passes and schedules retries."""

import asyncio
import contextvars
import logging
import time
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING

from caulk.cache.informer import StoreChange
from caulk.cache.source import CacheSource
from caulk.kube.backoff import Backoff, spread
from caulk.kube.deadlines import Deadlines
from caulk.kube.errors import UnknownKind
from caulk.kube.wire import Key
from caulk.runtime.engine.dry_passes import current_dry_run
from caulk.runtime.engine.lost_finalizers import LostFinalizers
from caulk.runtime.engine.passes import Pass
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.engine.time_slices import sliced
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.outcomes import Outcome, Result, TimedOut
from caulk.runtime.state import prerequisites
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.logs import logger_of
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.state.write_history import WriteHistory
from caulk.runtime.verbs.pass_scope import PassScope
from caulk.runtime.verbs.status import is_behind

if TYPE_CHECKING:
    from caulk.runtime.engine.daemons import Daemons
    from caulk.runtime.engine.tracing import PassTracing

log = logging.getLogger("caulk")

WAITS = Backoff(1.0, 60.0)
"""The first and the longest delay after `Wait`."""


class Engine:
    def __init__(
        self, running: RunningController, guards: Guards, remote_clusters: RemoteClusters | None
    ) -> None:
        self._running = running
        self._spec, self._informer, self._queue = running.spec, running.informer, running.queue
        self._objects = running.objects
        self._guards = guards
        self._remote_clusters = remote_clusters
        self._deadlines = Deadlines(running.spec.timeout, _time_out)
        self._daemons: Daemons | None = None
        self._dry_run = current_dry_run()
        self._tracing: PassTracing | None = None
        records = running.resources.passes
        if records is not None or logger_of(running.spec.name).isEnabledFor(logging.DEBUG):
            from caulk.runtime.engine import tracing

            self._tracing = tracing.PassTracing(running.queue, records)
        if running.spec.daemon and not self._dry_run:
            from caulk.runtime.engine import daemons

            self._daemons = daemons.Daemons(running, running.spec.daemon, guards)
        self.lost_finalizers = LostFinalizers(running)

    async def start(self) -> list[CacheSource]:
        """Starts the watches, and returns the sources that must be ready before `run`."""
        self._informer.listeners[self] = self._object_changed
        self._informer.observers.append(self._running.deletions.observe)
        self._informer.observers.append(self.lost_finalizers.observe_event)
        for key in self._informer.store.keys():  # noqa: SIM118 (not a dict)
            # Another controller may have started the informer, whose objects then bring no change.
            self._queue.add(key, urgent=False)
        missing = (UnknownKind,) if self._spec.starts_with else ()
        return [self._informer, *await self._running.sources.start(tolerate=missing)]

    async def run(self) -> None:
        """Starts passes until the queue is closed, and then waits for those under way."""
        workers = self._running.workers
        with closing(self._deadlines):
            daemons = self._daemons.allowed() if self._daemons else nullcontext()
            async with daemons, asyncio.TaskGroup() as passes:
                while await workers.reserve() and (key := await self._queue.take()):
                    workers.assign(key)
                    passes.create_task(
                        sliced(self._work_on(key)),
                        name=f"caulk: pass {self._spec.name} {key}",
                        context=contextvars.Context(),
                    )

    async def check_prerequisites(self) -> None:
        """Wakes the objects whose missing kind, namespace or permission has come, for ever."""
        running = self._running
        while True:
            await asyncio.sleep(prerequisites.INTERVAL)
            clusters = running.sources, *running.remote_sources.values()
            waited_for = (each.prerequisites for each in clusters if each.prerequisites.missing)
            await asyncio.gather(*(each.check() for each in waited_for))

    def close(self) -> None:
        self._queue.close()
        for key in list(self._objects):
            self._forget(key)

    def _object_changed(self, change: StoreChange) -> None:
        key, state = change.key, self._objects.get(change.key)
        if state is None or change.writer is not state:
            self.lost_finalizers.observe(change, state)
            if state is not None:
                state.changed = True
        if self._informer.store.get(key) is None:
            if self._daemons:
                self._daemons.stop(key)
            if key not in self._queue.active:
                self._forget(key)
        elif state is None:
            self._queue.add(key, urgent=not change.initial)
            if change.initial and change.new and is_behind(change.new.body):
                self._queue.move_to_front(key)
        elif change.writer is not state:
            state.wake(self._spec.kind, key)

    async def _work_on(self, key: Key) -> None:
        try:
            if entry := self._informer.store.get(key):
                document = entry.document
                if self._dry_run and not self._dry_run.is_due(
                    self._spec.name, key, document.meta.uid
                ):
                    return
                state = self._state_of(key, document.meta.uid)
                if document.meta.deleting:
                    if self._daemons and self._daemons.stop(key):
                        return  # The daemon's end queues the object again.
                    state.deletion = self._running.deletions.of(document.meta)
                    if state.deletion is None:
                        # The watch should wake the object sooner, when it delivers the deletion.
                        self._queue.add_after(key, WAITS.longest)
                        return
                if state.write_history and (pause := state.write_history.pause(document)) > 0:
                    self._queue.add_after(key, pause)
                    return
                scope = PassScope(self._running, state, document)
                work = Pass(scope, self._guards, self._deadlines, self._remote_clusters)
                outcome = await (self._tracing.run(work, scope) if self._tracing else work.run())
                self._running.counters.seconds.observe(time.monotonic() - scope.began)
                self._schedule(state, outcome, scope.again, polling=not document.meta.deleting)
                if self._daemons:
                    self._daemons.follow(key)
        except Exception:  # A fault of caulk's own must not stop the passes of other objects.
            log.exception("Controller %s failed on %s", self._spec.name, key)
            self._queue.add_after(key, WAITS.longest)
        finally:
            self._running.workers.free(key)
            self._queue.done(key)
            if not (self._queue.active or len(self._queue)):
                self._running.shared_secrets.release()
            if self._informer.store.get(key) is None:
                self._forget(key)

    def _state_of(self, key: Key, uid: str) -> ObjectState:
        if (state := self._objects.get(key)) is None or state.uid != uid:
            self._drop(key)  # A new object of the same name starts without the old one's state.
            state = self._objects[key] = ObjectState(key, uid, self._queue)
            self._queue.note(key, "this operator has not seen it before")
        elif state.write_history is None and self._guards.is_enabled(self._spec, "write-loop"):
            # The history starts with the second pass, since many objects never get more than one.
            write_history = WriteHistory()
            for each in state.cluster_states:
                each.write_history = write_history
        return state

    def _schedule(
        self, state: ObjectState, outcome: Outcome, again: float | None, *, polling: bool
    ) -> None:
        controller, result, counters = self._spec, outcome.result, self._running.counters
        state.failures = state.failures + 1 if result in (Result.ERROR, Result.FAIL) else 0
        state.waits = state.waits + 1 if result is Result.WAIT else 0
        delays = [again]
        if result is Result.ERROR:
            if outcome.after is None:
                delays = [controller.backoff.delay(state.failures)]
            else:
                delays.append(outcome.after)
            counters.timeouts += isinstance(outcome.bug, TimedOut)
            counters.panics += outcome.bug is not None and not isinstance(outcome.bug, TimedOut)
        elif result is Result.FAIL:
            delays = []
            counters.terminal_errors += 1
        else:
            if result is Result.SUPERSEDED:
                # The change should wake the object. This retry is a safeguard in case it does not.
                delays.append(WAITS.longest)
            if result is Result.WAIT:
                after = outcome.after
                delays.append(WAITS.delay(state.waits) if after is None else after)
            if controller.every and polling:
                delays.append(spread(controller.every))
        delay = min((each for each in delays if each is not None), default=None)
        if delay is not None:
            self._queue.counters.retries += 1
            self._queue.add_after(state.key, delay)
        if state.failures:
            counters.results["error"] += 1
        else:
            counters.results[
                "success" if delay is None else "requeue_after" if delay else "requeue"
            ] += 1

    def _forget(self, key: Key) -> None:
        self._queue.forget(key)
        self._drop(key)

    def _drop(self, key: Key) -> None:
        if state := self._objects.pop(key, None):
            state.end()
            self._guards.strays.forget(self._spec.name, key)
            if self._daemons and (ending := self._daemons.stop(key)):
                uid = state.uid
                ending.add_done_callback(lambda _: self._forgotten(key, uid))
            else:
                self._forgotten(key, state.uid)

    def _forgotten(self, key: Key, uid: str) -> None:
        if (state := self._objects.get(key)) and state.uid == uid:
            return  # The object has come to match again while its daemon was ending.
        self._running.resources.recorder.forget(uid)
        try:
            if self._spec.forget:
                self._spec.forget(uid)
        except Exception:
            # An error in the user's function must not end the watch that reported the deletion.
            log.exception("Controller %s failed to forget %s", self._spec.name, key)


def _time_out(limit: asyncio.Timeout) -> None:
    limit.reschedule(0)
