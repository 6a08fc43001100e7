"""A controller at work: from changes to the queue, from the queue to passes, and back."""

import asyncio
import contextvars
import logging
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from caulk.cache.cache import Cache
from caulk.cache.informer import Change, Informer
from caulk.cache.source import Source
from caulk.kube.api import Selection
from caulk.kube.deadlines import Deadlines
from caulk.kube.kinds import Kind
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Key
from caulk.runtime.access import Access
from caulk.runtime.controller import Controller
from caulk.runtime.deletions import Deletions
from caulk.runtime.events import Recorder
from caulk.runtime.guards.guards import Guards
from caulk.runtime.guards.write_loops import WriteLoops
from caulk.runtime.outcomes import Outcome, Result, TimedOut
from caulk.runtime.passes import Pass
from caulk.runtime.pools import Lender
from caulk.runtime.queue import Queue
from caulk.runtime.subject import Subject
from caulk.runtime.tally import PassTally
from caulk.runtime.threads import Threads
from caulk.runtime.time_slices import sliced
from caulk.runtime.verbs.status import is_behind

log = logging.getLogger("caulk")

WAITS = (1.0, 60.0)
"""The first and the longest delay after `Wait`."""
JITTER = 0.1
"""Polls come up to this share early, so that objects that began together drift apart."""


class Engine:
    informer: Informer
    """Of the controller's own kind, from `start` on."""
    deletions: Deletions

    def __init__(
        self,
        controller: Controller[Any],
        cache: Cache,
        recorder: Recorder,
        lenders: Mapping[Any, Lender],
        guards: Guards,
        threads: Threads,
    ) -> None:
        self.controller = controller
        self.access = Access(cache, controller, controller._declared, self, recorder=recorder)
        self.recorder = recorder
        self.lenders = lenders
        self.guards = guards
        self.threads = threads
        self.queue = Queue[Key]()
        self.subjects: dict[Key, Subject] = {}
        self.tally = PassTally()
        self.deadlines = Deadlines(controller._timeout, _time_out)
        self._namespaced = True
        self._free = asyncio.Semaphore(controller._workers)
        self._working: set[Key] = set()
        self._overstaying = 0

    async def start(self, shard: LabelSelector) -> list[Source]:
        """Starts the watches, and returns the sources that must be ready before `run`."""
        controller, cache = self.controller, self.access.cache
        endpoint = await cache.api.endpoint(controller.kind)
        self._namespaced = endpoint.namespaced
        selection = Selection(controller.kind, labels=controller._labels & shard)
        self.informer = cache.informer(selection, endpoint, kept=True)
        self.informer.listeners[self] = self._object_changed
        finalizers = (*controller._finalizers, controller._children_finalizer)
        self.deletions = Deletions(
            cache.api, self.informer, finalizers, controller._field_manager, self._deletion_heard
        )
        self.informer.observers.append(self.deletions.observe)
        for key in self.informer.store.keys():  # noqa: SIM118 (not a dict)
            self.queue.add(key, urgent=False)  # another controller started the informer
        controller._on_wake = self.wake
        return [self.informer, *await self.access.start()]

    async def run(self) -> None:
        """Starts passes until the queue is closed, and then waits for those under way."""
        with closing(self.deadlines):
            async with asyncio.TaskGroup() as passes:
                while await self._free.acquire() and (key := await self.queue.take()):
                    self._working.add(key)
                    passes.create_task(
                        sliced(self._work_on(key)),
                        name=f"caulk: pass {self.controller.name} {key}",
                        context=contextvars.Context(),
                    )

    def close(self) -> None:
        self.controller._on_wake = None
        self.queue.close()
        for key in list(self.subjects):
            self._forget(key)

    @property
    def stuck(self) -> Key | None:
        """An object whose pass has ignored its time-out, and outlived any write that follows."""
        limits = self.access.cache.api.limits
        patience = self.controller._timeout + 2 * (limits.retries + 1) * limits.request_timeout
        now = asyncio.get_running_loop().time()
        return next((key for key, at in self.queue.active.items() if now - at > patience), None)

    def wake(self, key: Key) -> None:
        if not self._namespaced:
            key = Key("", key.name)
        if subject := self.subjects.get(key):
            subject.wake(self.controller.kind, key)
        elif self.informer.store.get(key) is not None:
            self.queue.add(key)

    def child_changed(self, owner: Key, kind: Kind, change: Change) -> None:
        if subject := self.subjects.get(owner):
            subject.child_changed(kind, change)

    def free_worker(self, key: Key) -> None:
        """Lets another pass start, since this object's has ended or is stalled."""
        if key in self._working:
            self._working.remove(key)
            self._free.release()

    @contextmanager
    def overstaying(self, key: Key) -> Iterator[None]:
        """For a pass that only waits for its threads. As many as there are workers need none."""
        self._overstaying += 1
        if self._overstaying <= self.controller._workers:
            self.free_worker(key)
        try:
            yield
        finally:
            self._overstaying -= 1

    def _deletion_heard(self, key: Key) -> None:
        if key in self.subjects:
            self.wake(key)

    def _object_changed(self, change: Change) -> None:
        key, subject = change.key, self.subjects.get(change.key)
        if subject is not None and change.writer is not subject:
            subject.changed = True
        if self.informer.store.get(key) is None:
            if key not in self.queue.active:
                self._forget(key)
        elif subject is None:
            self.queue.add(key, urgent=not change.initial)
            if change.initial and change.new and is_behind(change.new.body):
                self.queue.hasten(key)
        elif change.writer is not subject:
            subject.wake(self.controller.kind, key)

    async def _work_on(self, key: Key) -> None:
        try:
            if entry := self.informer.store.get(key):
                document = entry.document
                subject = self._subject(key, document.meta.uid)
                if document.meta.deleting:
                    subject.deletion = self.deletions.of(document.meta)
                    if subject.deletion is None:
                        self.queue.add_after(key, WAITS[1])  # the watch will wake it sooner
                        return
                if subject.loops and (pause := subject.loops.pause(document)) > 0:
                    self.queue.add_after(key, pause)
                    return
                work = Pass(self, subject, document)
                outcome = await work.run()
                self.tally.seconds.observe(time.monotonic() - work.began)
                self._schedule(subject, outcome, work.again, polling=not document.meta.deleting)
        except Exception:  # a fault of caulk's own, which must not stop the other objects
            log.exception("Controller %s failed on %s", self.controller.name, key)
            self.queue.add_after(key, WAITS[1])
        finally:
            self.free_worker(key)
            self.queue.done(key)
            if self.informer.store.get(key) is None:
                self._forget(key)

    def _subject(self, key: Key, uid: str) -> Subject:
        if (subject := self.subjects.get(key)) is None or subject.uid != uid:
            self._drop(key)  # a namesake inherits nothing
            subject = self.subjects[key] = Subject(key, uid, self.queue)
        elif subject.loops is None and self.guards.minds(self.controller, "write-loop"):
            loops = WriteLoops()  # only now, since one pass is no loop and many objects get no more
            for presence in subject.presences:
                presence.loops = loops
        return subject

    def _schedule(
        self, subject: Subject, outcome: Outcome, again: float | None, *, polling: bool
    ) -> None:
        controller, result, tally = self.controller, outcome.result, self.tally
        subject.failures = subject.failures + 1 if result in (Result.ERROR, Result.FAIL) else 0
        subject.waits = subject.waits + 1 if result is Result.WAIT else 0
        delays = [again]
        if result is Result.ERROR:
            if outcome.after is None:
                delays = [doubled(controller._backoff, subject.failures)]
            else:
                delays.append(outcome.after)
            tally.timeouts += isinstance(outcome.bug, TimedOut)
            tally.panics += outcome.bug is not None and not isinstance(outcome.bug, TimedOut)
        elif result is Result.FAIL:
            delays = []
            tally.terminal_errors += 1
        else:
            if result is Result.SUPERSEDED:
                delays.append(WAITS[1])  # it should have been woken, but must never be stranded
            if result is Result.WAIT:
                after = outcome.after
                delays.append(doubled(WAITS, subject.waits) if after is None else after)
            if controller._every and polling:
                delays.append(controller._every * random.uniform(1 - JITTER, 1))
        delay = min((each for each in delays if each is not None), default=None)
        if delay is not None:
            self.queue.tally.retries += 1
            self.queue.add_after(subject.key, delay)
        if subject.failures:
            tally.results["error"] += 1
        else:
            tally.results[
                "success" if delay is None else "requeue_after" if delay else "requeue"
            ] += 1

    def _forget(self, key: Key) -> None:
        self.queue.forget(key)
        self._drop(key)

    def _drop(self, key: Key) -> None:
        if subject := self.subjects.pop(key, None):
            subject.end()
            self.recorder.forget(subject.uid)
            self.guards.strays.forget(self.controller.name, key)
            try:
                if self.controller._forgetter:
                    self.controller._forgetter(subject.uid)
            except Exception:  # which must not end the watch that brought the news
                log.exception("Controller %s failed to forget %s", self.controller.name, key)


def _time_out(limit: asyncio.Timeout) -> None:
    limit.reschedule(0)


def doubled(bounds: Sequence[float], times: int) -> float:
    first, longest = bounds
    return min(first * 2.0 ** min(times - 1, 64), longest)
