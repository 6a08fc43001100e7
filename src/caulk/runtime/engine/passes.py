"""One pass: a call of a reconcile or finalize function, and the work before and after it."""

import asyncio
import logging
from typing import Any

from caulk.kube.codec import decode
from caulk.kube.deadlines import Deadlines
from caulk.kube.errors import Error, Misfit, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.engine.cascade import cascade, is_orphaning, report_detached_clusters
from caulk.runtime.engine.dropped_edits import dropped_fields, fingerprint
from caulk.runtime.engine.dry_passes import current_dry_run
from caulk.runtime.engine.last_reconcile import LastReconcile, revision
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.engine.skip_finalize import check_skipped
from caulk.runtime.guards import quadratic, write_loops
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.controller import Handler
from caulk.runtime.spec.outcomes import (
    Fail,
    Outcome,
    Result,
    Superseded,
    TimedOut,
    outcome_of,
)
from caulk.runtime.state.far_children import NONE
from caulk.runtime.state.handle import current_pass
from caulk.runtime.state.logs import PassLog, logger_of
from caulk.runtime.state.threads import OVERSTAY, ThreadCalls, current_calls
from caulk.runtime.verbs.cluster_verbs import ClusterVerbs
from caulk.runtime.verbs.pass_scope import PassScope
from caulk.runtime.verbs.status_writer import StatusWriter

CANCELLED_STATUS_TIMEOUT = 2.0
"""Seconds in which a pass that is being cancelled may still write its status."""
QUICK_RETRY = 1.0
QUIET_RETRIES = 10
"""A retry that comes within `QUICK_RETRY` seconds and fails in the same way is not news, unless it
is past this many. So an operator with a short back-off does not fail in silence.
"""


class Pass:
    def __init__(
        self,
        scope: PassScope,
        guards: Guards,
        deadlines: Deadlines[asyncio.Timeout],
        remote_clusters: RemoteClusters | None,
    ) -> None:
        self._scope = scope
        self._controller, self._state = scope.running.spec, scope.state
        self._handle, self._owner = scope.handle, scope.owner
        self._guards = guards
        self._deadlines = deadlines
        self._remote_clusters = remote_clusters
        self._calls = ThreadCalls(scope.running.resources.threads)
        self._given = b""
        """The JSON of the object that the handler was given."""
        self._last: LastReconcile | None = None
        """Set if the object is being deleted, and this pass reconciles it all the same."""

    async def run(self) -> Outcome:
        """Runs the pass. It needs a task of its own, because it sets context variables for good."""
        current_pass.set(self._handle)
        current_calls.set(self._calls)
        state, outcome = self._state, None
        state.changed = False
        if state.write_history:
            state.write_history.begin()
        try:
            outcome = await self._conclude(await self._attempt())
            self._report(outcome)
            if dry_run := current_dry_run():
                dry_run.passed(self._handle, outcome)
            self._run_guards(outcome)
            if self._calls.running:
                await self._join_threads()
            self._return_connections(outcome)
            return outcome
        except asyncio.CancelledError:
            await self._status_writer().abandon(CANCELLED_STATUS_TIMEOUT)
            raise
        finally:
            self._handle.end()
            finished = outcome is not None and outcome.result is Result.DONE
            self._resubscribe(finished)
            if finished or self._scope.gauge_values:
                state.gauge_values = self._scope.gauge_values or None

    def _resubscribe(self, finished: bool) -> None:
        scope, state = self._scope, self._state
        state.resubscribe(scope.home.reads.made, finished=finished)
        for remote in list(state.remote_states.values()) if state.remote_states else ():
            verbs = scope.remotes.get(remote.cluster)
            if isinstance(verbs, ClusterVerbs) and verbs.scope.state is remote:
                remote.resubscribe(verbs.reads.made, finished=finished)
            elif finished and remote.applied:
                remote.subscribe_only(set())
            elif finished:
                remote.end()

    async def _attempt(self) -> Outcome:
        limit, deadlines = asyncio.timeout(None), self._deadlines
        outcome = None
        try:
            async with limit:
                deadlines.set(limit)
                await (self._finalize() if self._owner.meta.deleting else self._reconcile())
            outcome = Outcome(Result.DONE)
        except asyncio.CancelledError as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # The pass itself was not cancelled: it awaited something that had been.
            outcome = outcome_of(error)
        except (Exception, SystemExit) as error:
            if limit.expired():
                late = TimedOut(
                    f"the pass took longer than its timeout of {self._controller.timeout:g} s"
                )
                # The cause's traceback shows where the pass was waiting.
                late.__cause__ = error.__cause__ or error
                outcome = outcome_of(late)
            else:
                outcome = outcome_of(error)
        finally:
            deadlines.withdraw(limit)
            # A thread may still be using the connections, in which case `run` returns them later.
            if not self._calls.running:
                self._return_connections(outcome)
        return outcome

    def _return_connections(self, outcome: Outcome | None) -> None:
        """A pooled connection is not lent again if it may have gone through a port-forward."""
        failed = outcome is None or outcome.result is Result.ERROR
        self._scope.borrowed.end(suspect=failed or self._scope.forwards.used)

    async def _join_threads(self) -> None:
        """Waits for the pass's calls in threads, so that the object has no other pass meanwhile.

        A limited number of passes free their workers while they wait.
        """
        if await self._calls.join(OVERSTAY):
            return
        self._owner.reporter.warn(
            "ThreadOverstayed",
            f"the pass has ended, but {self._calls} still runs in a thread, and {self._owner} is "
            "held until it returns: give that call a time-out shorter than the controller's",
        )
        with self._scope.running.workers.overstaying(self._state.key):
            await self._calls.join()

    async def _restore_records(self) -> None:
        """Restores the records in the object's metadata.

        On its first pass, the caches are also searched for far children that the records lack.
        """
        found, (key, uid) = NONE, (self._state.key, self._state.uid)
        if first := self._state.far_children is None:
            running = self._scope.running
            for cluster, sources in {"": running.sources, **running.remote_sources}.items():
                found = found.including(sources.far_children(key, uid, cluster))
        await self._owner.restore_records(found)
        if first and not self._owner.meta.deleting:
            report_detached_clusters(self._scope)

    async def _reconcile(self) -> None:
        controller, owner = self._controller, self._owner
        await self._restore_records()
        saves = controller.finalize and controller.adds_finalizer
        try:
            obj = self._decode()
        except Misfit as error:
            self._state.never_fitted = not self._may_have_fitted()
            if saves and not self._state.never_fitted:
                await owner.hold(controller.finalizers[0])
            raise Fail(str(error), reason="Misfit") from None
        self._state.never_fitted = False
        if saves and controller.finalizers[0] not in owner.meta.finalizers:
            await owner.hold(controller.finalizers[0])
            if self._state.changed:
                raise Superseded(f"{self._handle} has changed")
            obj = self._decode()
        if controller.reconcile:
            await self._call(controller.reconcile, obj)

    def _may_have_fitted(self) -> bool:
        """Whether `reconcile` may have run for an object that does not fit its model now."""
        state, sources = self._state, self._scope.running.sources
        if state.reconciled is not None or any(sources.cached_children(state.key, state.uid)):
            return True
        return self._owner.meta.generation > 1 and not state.never_fitted

    async def _finalize(self) -> None:
        controller, owner = self._controller, self._owner
        deletions, held = self._scope.running.deletions, set(owner.meta.finalizers)
        if held.isdisjoint((*controller.finalizers, controller.children_finalizer)):
            return
        await deletions.record(self._state.key)
        await self._restore_records()
        deletion = self._state.deletion
        assert deletion is not None
        last = LastReconcile(self._scope, deletion)
        finalizes = controller.finalize and not held.isdisjoint(controller.finalizers)
        due = await last.is_due() and not await is_orphaning(self._scope, deletion)
        if due and controller.finalize and not finalizes:
            last.give_up("finalize could not follow another pass, as its finalizer has gone")
        elif due and await self._reconcile_last(last):
            return
        if controller.finalize and finalizes:
            try:
                obj = self._decode()
            except Misfit as error:
                endpoint = await owner.cache.api.endpoint(controller.kind)
                message = check_skipped(owner.id, owner.latest().meta, endpoint, error)
                PassLog(self._handle).error("%s", message)
                self._scope.event("FinalizeSkipped", message, warning=True)
            else:
                await last.rule_out()
                await self._call(controller.finalize, obj)
        if due and not deletion.gave_up:
            last.give_up("it does not fit its model")
        if owner.far_children.exist:
            await self._join_threads()
            await cascade(self._scope, deletion, self._remote_clusters)

    async def _reconcile_last(self, last: LastReconcile) -> bool:
        """Reconciles a deleted object. Returns false if the object does not fit its model."""
        controller = self._controller
        assert controller.reconcile is not None
        try:
            obj = self._decode()
        except Misfit:
            return False
        await last.begin()
        if self._remote_clusters and controller.remote_declared:
            self._remote_clusters.require_connected(self._scope)
        self._last, self._owner.in_last_reconcile = last, True
        await self._call(controller.reconcile, obj)
        return True

    def _decode(self) -> Any:
        self._given = self._owner.latest().body
        return self._scope.home.reads.decode(self._controller.model, self._given)

    async def _call(self, handler: Handler, obj: Any) -> None:
        self._scope.status.follow(obj)
        before = fingerprint(obj)
        try:
            with self._guards.around_pass(self._controller, self._handle, handler):
                try:
                    returned = await handler(
                        obj, self._controller.make_context(self._scope.bind(self._scope.home))
                    )
                finally:
                    await self._scope.forwards.close()
            if self._handle.applying:
                raise UsageError("a call of ctx.apply or ctx.create was not awaited")
            if returned is not None:
                raise UsageError("what a pass returns is not used: set the object's status instead")
        finally:
            self._scope.unbind_all()
            for verbs in self._scope.clusters:
                verbs.reads.narrow_subscriptions()
            if fingerprint(obj) != before and not self._scope.running.reported_dropped_edit:
                self._report_dropped_edits(obj)

    def _report_dropped_edits(self, changed: Any) -> None:
        running, model = self._scope.running, self._controller.model
        try:
            stored = decode(model, self._owner.latest().body)
            fields = dropped_fields(decode(model, self._given), changed, stored)
        except (Error, RecursionError):
            return  # The object has gone or no longer fits, and the pass's own outcome says more.
        if fields:
            running.reported_dropped_edit = True
            running.resources.mistakes.warn(
                f"{self._name} changed {', '.join(fields[:5])} in place, which is not saved: only "
                "the status is. Use ctx.patch, or change a copy. This is said once for a controller"
            )

    async def _conclude(self, outcome: Outcome) -> Outcome:
        """Writes the status, and removes the finalizers of an object that has been finalized."""
        controller, owner, state = self._controller, self._owner, self._state
        try:
            respecified = owner.latest().meta.generation != owner.meta.generation
            reconciled = outcome.result is Result.DONE and (self._last or not owner.meta.deleting)
            if self._last:
                outcome = self._last.conclude(outcome)
            outcome = await self._status_writer().conclude(outcome)
            if reconciled and outcome.result is not Result.ERROR:
                # The pass's own writes to the object are no edits that it has missed.
                seen = owner.meta if state.changed else owner.latest().meta
                state.reconciled = revision(seen)
            if outcome.result is Result.DONE and state.deletion and owner.meta.deleting:
                await self._join_threads()
                state.deletion.finalized = True
                await owner.release(*controller.finalizers, controller.children_finalizer)
            elif controller.writes_ready and respecified:
                # The pass patched its own spec, and no pass has observed the new generation yet.
                self._scope.again = 0
        except Exception as error:
            # If the pass had already failed, its own error says more than this one.
            if outcome.result is not Result.ERROR:
                return outcome_of(error)
        return outcome

    def _status_writer(self) -> StatusWriter:
        return StatusWriter(
            self._controller,
            self._owner,
            self._state,
            self._scope.status,
            self._handle,
            self._scope.event,
        )

    def _run_guards(self, outcome: Outcome) -> None:
        controller, guards, state = self._controller, self._guards, self._state
        if state.write_history:
            explained = self._scope.borrowed.used or outcome.result not in (
                Result.DONE,
                Result.WAIT,
            )
            own = controller.kind, state.key, state.cluster
            for loop in state.write_history.end(own, explained=explained):
                write_loops.report(guards.findings, self._name, controller.field_manager, *loop)
        if guards.is_enabled(controller, "quadratic"):
            for verbs in self._scope.clusters:
                for kind, walk in verbs.reads.walks_by_kind():
                    quadratic.check(guards.findings, controller.name, self._name, kind, walk)
        if (controller.declared.owns or controller.remote_declared) and guards.is_enabled(
            controller, "stray"
        ):
            strays: list[tuple[Kind, Key]] = []
            if outcome.result is Result.DONE and not self._owner.meta.deleting:
                for verbs in self._scope.clusters:
                    strays += verbs.children.wanted.strays()
            if strays:
                guards.strays.note(controller.name, state.key, self._name, strays)
            else:
                guards.strays.forget(controller.name, state.key)

    @property
    def _name(self) -> str:
        return f"the pass of controller {self._controller.name} for {self._state.key}"

    def _report(self, outcome: Outcome) -> None:
        """Logs the outcome, and records a failure as an Event.

        A repeated error is logged without its traceback, and only at debug level after a quick
        retry. A repeated wait is always logged at debug level.
        """
        result, state = outcome.result, self._state
        if result is Result.DONE and not logger_of(self._handle.controller).isEnabledFor(
            logging.INFO if state.last_problem else logging.DEBUG
        ):
            state.last_problem = ""
            return
        log = PassLog(self._handle)
        if result is Result.SUPERSEDED:
            log.debug("%s", outcome.message)
            return
        message = self._handle.secrets.hide(outcome.message)[:1024]
        is_new, state.last_problem = message != state.last_problem, message
        if result is Result.DONE:
            what = "Finalized" if self._owner.meta.deleting else "Reconciled"
            log.log(logging.INFO if is_new else logging.DEBUG, what)
        elif result is Result.WAIT:
            log.log(logging.INFO if is_new else logging.DEBUG, "Waiting: %s", message)
        else:
            quick = (
                result is Result.ERROR
                and state.failures <= QUIET_RETRIES
                and self._controller.backoff.delay(state.failures) < QUICK_RETRY
            )
            level = logging.DEBUG if quick and not is_new else logging.ERROR
            log.log(level, "%s", outcome.message, exc_info=outcome.bug if is_new else None)
            self._scope.event(outcome.reason, message, warning=True)
            if outcome.bug:
                self._scope.running.resources.mistakes.raised(
                    f"the pass for {self._handle}", message
                )
