"""One controller's daemons: a task for each object, which lasts while its spec stays the same.

An object never has two at once. One that has been cancelled keeps its place until it has really
ended, calls in threads included, and only then does its successor or `finalize` begin.
"""

import asyncio
import contextvars
import hashlib
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import msgspec

from caulk.kube.codec import decode
from caulk.kube.errors import Misfit
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Key
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.controller import Handler
from caulk.runtime.spec.outcomes import Outcome, Result, outcome_of
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.daemons import Daemon
from caulk.runtime.state.handle import PassHandle, current_pass
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.ownership import OwnerId
from caulk.runtime.state.thread_pool import ThreadPool
from caulk.runtime.state.threads import ThreadCalls, current_calls

log = logging.getLogger("caulk")

OVERSTAY = 10.0
"""A daemon is reported if it is still running this many seconds after it was cancelled."""
LAST_WAIT = 2.0
"""The seconds that daemons get to end in once the operator's grace is over."""
STABLE = 60.0
"""A daemon that ran for this many seconds before it failed starts its back-off afresh."""
WAIT = 1.0
"""The delay after a `Wait` that names none."""
MOST_THREADS = 1024
"""Daemons have threads of their own, since their calls may last and must not hold up passes."""

_encode = msgspec.json.Encoder(order="sorted").encode


class Daemons:
    def __init__(self, running: RunningController, function: Handler, guards: Guards) -> None:
        self._running, self._spec, self._daemons = running, running.spec, running.daemons
        self._function = function
        self._guards = guards
        self._threads = ThreadPool(MOST_THREADS)
        self._open = False

    @asynccontextmanager
    async def allowed(self) -> AsyncIterator[None]:
        """Daemons may run during the block, and are ended with it."""
        self._open = True
        try:
            yield
            await self._stop_all(None)
        finally:
            await self._stop_all(LAST_WAIT)
            self._threads.shutdown()
            for key in self._daemons:
                log.warning("Not waiting for the daemon of %s %s", self._spec.kind.kind, key)

    def follow(self, key: Key) -> None:
        """Gives an object that has had a pass the daemon that its present spec should have."""
        state, entry = self._running.objects.get(key), self._running.informer.store.get(key)
        if not (self._open and state and entry):
            return
        document, spec = entry.document, self._spec
        if document.meta.deleting or document.meta.uid != state.uid:
            return
        digest = _digest(document.body)
        if (old := self._daemons.get(key)) and (old.uid, old.digest) == (state.uid, digest):
            return
        # What a daemon does must be cleaned up too, so the finalizer is saved before it starts.
        needs_finalizer = spec.finalize and spec.adds_finalizer
        if self.stop(key) or (
            needs_finalizer and spec.finalizers[0] not in document.meta.finalizers
        ):
            return
        daemon = self._daemons[key] = Daemon(key, state.uid, digest)
        daemon.task = asyncio.create_task(
            self._supervise(daemon),
            name=f"caulk: daemon {spec.name} {key}",
            context=contextvars.Context(),
        )
        daemon.task.add_done_callback(partial(self._ended, daemon), context=contextvars.Context())

    def stop(self, key: Key) -> asyncio.Task[None] | None:
        """Cancels an object's daemon. Returns its task, if that has yet to end."""
        if (daemon := self._daemons.get(key)) is None:
            return None
        if daemon.task is None:
            del self._daemons[key]
        elif not daemon.cancelled:
            daemon.task.cancel()
            daemon.cancelled = asyncio.get_running_loop().call_later(
                OVERSTAY, self._overstayed, daemon, context=contextvars.Context()
            )
        return daemon.task

    async def _stop_all(self, timeout: float | None) -> None:
        self._open = False
        if tasks := [task for key in list(self._daemons) if (task := self.stop(key))]:
            await asyncio.wait(tasks, timeout=timeout)

    def _ended(self, daemon: Daemon, task: asyncio.Task[None]) -> None:
        daemon.task = None
        if not daemon.cancelled:
            return  # Its record stays, so that it is not started again for the same spec.
        daemon.cancelled.cancel()
        del self._daemons[daemon.key]
        entry = self._running.informer.store.get(daemon.key)
        if self._open and entry and entry.document.meta.deleting:
            self._running.queue.note(daemon.key, "its daemon has ended")
            self._running.queue.add(daemon.key)
        else:
            self.follow(daemon.key)

    async def _supervise(self, daemon: Daemon) -> None:
        current_calls.set(calls := ThreadCalls(self._running.resources.threads, self._threads))
        failures = 0
        try:
            while True:
                began = time.monotonic()
                outcome = await self._call(daemon)
                if daemon.cancelled or outcome.result in (Result.DONE, Result.FAIL):
                    return
                await calls.join()
                if outcome.result is Result.WAIT:
                    delay = WAIT if outcome.after is None else outcome.after
                else:
                    failures = 1 if time.monotonic() - began > STABLE else failures + 1
                    delay = self._spec.backoff.delay(failures)
                del outcome  # Its traceback holds the daemon's variables.
                await asyncio.sleep(delay)
        finally:
            while calls.running:
                with suppress(asyncio.CancelledError):
                    await calls.join()
                if not self._open:
                    break

    async def _call(self, daemon: Daemon) -> Outcome:
        spec, entry = self._spec, self._running.informer.store.get(daemon.key)
        if entry is None or entry.document.meta.uid != daemon.uid:
            return Outcome(Result.DONE)
        try:
            obj = decode(spec.model, body := entry.document.body)
        except Misfit:
            daemon.digest = b""  # The object's pass has said why. The next pass tries again.
            return Outcome(Result.DONE)
        current_pass.set(handle := self._running.handle_for(daemon.key))
        if spec.kind == SECRET:
            handle.secrets.bodies.append(body)
        wake = _Wake(self._running, daemon.key)
        try:
            with self._guards.around_daemon(spec, handle, self._function):
                await self._function(obj, wake)
            return Outcome(Result.DONE)
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if isinstance(error, asyncio.CancelledError) and (daemon.cancelled or not self._open):
                raise
            self._report(daemon, handle, outcome := outcome_of(error))
            return outcome
        finally:
            handle.end()
            wake.release()

    def _report(self, daemon: Daemon, handle: PassHandle, outcome: Outcome) -> None:
        message = handle.secrets.hide(outcome.message)[:1024]
        is_new, daemon.last_problem = message != daemon.last_problem, message
        if outcome.result is Result.WAIT:
            level = logging.INFO if is_new else logging.DEBUG
            PassLog(handle).log(level, "The daemon is waiting: %s", message)
            return
        bug = outcome.bug if is_new else None
        PassLog(handle).error("The daemon failed: %s", message, exc_info=bug)
        self._event(daemon, "DaemonFailed", message)
        if outcome.bug:
            self._running.resources.mistakes.raised(f"the daemon of {handle}", message)

    def _overstayed(self, daemon: Daemon) -> None:
        message = (
            f"the daemon is still running {OVERSTAY:g} s after it was cancelled, and neither "
            "finalize nor another daemon begins until it ends: let CancelledError through, and "
            "give calls in threads a time-out"
        )
        PassLog(self._running.handle_for(daemon.key)).warning("%s", message)
        self._event(daemon, "DaemonOverstayed", message)

    def _event(self, daemon: Daemon, reason: str, message: str) -> None:
        spec = self._spec
        about = OwnerId(spec.operator, spec.name, spec.kind, daemon.key, daemon.uid)
        self._running.resources.recorder.record(about, reason, message, warning=True)


class _Wake:
    """Asks for a pass, from any thread. Once its daemon has ended, it does and holds nothing."""

    def __init__(self, running: RunningController, key: Key) -> None:
        self._running: RunningController | None = running
        self._key = key
        self._loop = asyncio.get_running_loop()
        self._pending = False

    def __call__(self) -> None:
        if (running := self._running) and not self._pending:
            self._pending = True
            self._loop.call_soon_threadsafe(self._wake, running, context=contextvars.Context())

    def release(self) -> None:
        self._running = None

    def _wake(self, running: RunningController) -> None:
        self._pending = False
        running.wake(self._key, "its daemon called wake")


def _digest(body: bytes) -> bytes:
    """Covers all but the metadata and the status.

    The generation would not do: some kinds have none, and in others the status changes it.
    """
    content = {**msgspec.json.decode(body), "metadata": None, "status": None}
    return hashlib.blake2b(_encode(content), digest_size=16).digest()
