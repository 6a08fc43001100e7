"""One pass: one call of a reconcile or finalize function for one object, and all around it."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING, Any, cast

from caulk.kube.errors import Misfit, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.cascade import cascade
from caulk.runtime.controller import Handler
from caulk.runtime.current import Token, current_pass
from caulk.runtime.guards import write_loops
from caulk.runtime.logs import PassLog, logger_of
from caulk.runtime.outcomes import (
    Fail,
    Outcome,
    Result,
    Superseded,
    TimedOut,
    Wait,
    outcome_of,
)
from caulk.runtime.pools import Loans
from caulk.runtime.skipping import check_skipped
from caulk.runtime.subject import Subject
from caulk.runtime.threads import OVERSTAY, Calls, current_calls
from caulk.runtime.verbs.context import Context
from caulk.runtime.verbs.far_children import NONE
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.site import Site
from caulk.runtime.verbs.status import Status
from caulk.runtime.verbs.status_writer import StatusWriter

if TYPE_CHECKING:
    from caulk.runtime.engine import Engine
    from caulk.runtime.gauges import Readings
    from caulk.runtime.remotes import Remote

LAST_WORDS = 2.0
"""Seconds in which a pass that is being cancelled may still write its status."""


class Pass:
    def __init__(self, engine: "Engine", subject: Subject, document: Document) -> None:
        controller = engine.controller
        self.token = Token(controller.name, controller.kind.kind, subject.key)
        self.owner = Owner(engine, subject, document, self.token)
        self.home = Site(engine, subject, self.owner, self.token)
        self.abroad: dict[str, Site | Wait] = {}
        """Each remote cluster that it has asked for, and the answer, which stands until it ends."""
        self.began = time.monotonic()
        self.status = Status(
            document.meta.generation, self.token.secrets, defined=controller._judges
        )
        self.loans = Loans(engine.lenders, self.token.secrets)
        self.readings: Readings = {}
        self.again: float | None = None
        self._engine = engine
        self._controller = controller
        self._subject = subject
        self._contexts: list[Context] = []
        self._calls = Calls(engine.threads)

    def site_in(self, remote: "Remote") -> Site:
        return Site(self._engine, self._subject, self.owner, self.token, remote, self.home)

    def context(self, site: Site) -> Context:
        self._contexts.append(context := Context(self, site, self.token))
        return context

    def event(self, reason: str, message: str, *, warning: bool) -> None:
        secrets = self.token.secrets
        reason, message = secrets.hide_in_reason(reason), secrets.hide(message)
        self._engine.recorder.record(self.owner.parent, reason, message, warning=warning)

    async def run(self) -> Outcome:
        """Must be the whole of its task, whose context it takes."""
        current_pass.set(self.token)
        current_calls.set(self._calls)
        subject, outcome = self._subject, None
        subject.changed = False
        if subject.loops:
            subject.loops.begin()
        try:
            outcome = await self._conclude(await self._attempt())
            self._report(outcome)
            self._inspect(outcome)
            if self._calls.running:
                await self._join_threads()
            self.loans.end(suspect=outcome.result is Result.ERROR)
            return outcome
        except asyncio.CancelledError:
            await self._status_writer().abandon(LAST_WORDS)
            raise
        finally:
            self.token.end()
            finished = outcome is not None and outcome.result is Result.DONE
            self._resubscribe(finished)
            if finished or self.readings:
                subject.readings = self.readings or None

    def _resubscribe(self, finished: bool) -> None:
        subject = self._subject
        subject.resubscribe(self.home.reads.made, finished=finished)
        for visit in list(subject.visits.values()) if subject.visits else ():
            if isinstance(site := self.abroad.get(visit.cluster), Site) and site.presence is visit:
                visit.resubscribe(site.reads.made, finished=finished)
            elif finished and visit.applied:
                visit.subscribe_only(set())
            elif finished:
                visit.end()

    async def _attempt(self) -> Outcome:
        limit, deadlines = asyncio.timeout(None), self._engine.deadlines
        outcome = None
        try:
            async with limit:
                deadlines.set(limit)
                await (self._finalize() if self.owner.meta.deleting else self._reconcile())
            outcome = Outcome(Result.DONE)
        except asyncio.CancelledError as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            outcome = outcome_of(error)  # it awaited something that had been cancelled
        except (Exception, SystemExit) as error:
            if limit.expired():
                late = TimedOut(
                    f"the pass took longer than its timeout of {self._controller._timeout:g} s"
                )
                late.__cause__ = error.__cause__ or error  # which shows where it was waiting
                outcome = outcome_of(late)
            else:
                outcome = outcome_of(error)
        finally:
            deadlines.withdraw(limit)
            if not self._calls.running:  # or else a thread may still be using them
                self.loans.end(suspect=outcome is None or outcome.result is Result.ERROR)
        return outcome

    async def _join_threads(self) -> None:
        """The object has no other pass meanwhile. A bounded number give up their workers."""
        if await self._calls.join(OVERSTAY):
            return
        self.owner.notices.warn(
            "ThreadOverstayed",
            f"the pass has ended, but {self._calls} still runs in a thread, and {self.owner} is "
            "held until it returns: give that call a time-out shorter than the controller's",
        )
        with self._engine.overstaying(self._subject.key):
            await self._calls.join()

    async def _recall(self) -> None:
        """On an object's first pass, the caches may show far children that it fails to note."""
        found, (key, uid) = NONE, (self._subject.key, self._subject.uid)
        if self._subject.far_children is None:
            found = self.home.access.far_children(key, uid)
            reach = self._controller._reach
            for remote in reach._remotes() if reach else ():
                found = found.including(remote.access.far_children(key, uid, remote.name))
        await self.owner.recall(found)

    async def _reconcile(self) -> None:
        controller, owner = self._controller, self.owner
        await self._recall()
        try:
            obj = self._decode()
        except Misfit as error:
            raise Fail(str(error), reason="Misfit") from None
        saves = controller._finalizer and not controller._lends_finalizer
        if saves and controller._finalizers[0] not in owner.meta.finalizers:
            await owner.hold(controller._finalizers[0])
            if self._subject.changed:
                raise Superseded(f"{self.token} has changed")
            obj = self._decode()
        if controller._reconciler:
            await self._call(controller._reconciler, obj)

    async def _finalize(self) -> None:
        controller, owner = self._controller, self.owner
        deletions, held = self._engine.deletions, set(owner.meta.finalizers)
        if held.isdisjoint((*controller._finalizers, controller._children_finalizer)):
            return
        await deletions.record(self._subject.key)
        await self._recall()
        if controller._finalizer and not held.isdisjoint(controller._finalizers):
            try:
                obj = self._decode()
            except Misfit as error:
                endpoint = await owner.cache.api.endpoint(controller.kind)
                message = check_skipped(owner.parent, owner.latest().meta, endpoint, error)
                PassLog(self.token).error("%s", message)
                self.event("FinalizeSkipped", message, warning=True)
            else:
                await self._call(controller._finalizer, obj)
        if owner.far_children.exist and (deletion := self._subject.deletion):
            await self._join_threads()
            await cascade(self, deletions, deletion)

    def _decode(self) -> Any:
        return self.home.reads.decode(self._controller._model, self.owner.latest().body)

    async def _call(self, handler: Handler[Any], obj: Any) -> None:
        self.status.follow(obj)
        try:
            with self._engine.guards.around_pass(self._controller, self.token, handler):
                returned = await cast(Any, handler)(obj, self.context(self.home))
            if self.token.applying:
                raise UsageError("a call of ctx.apply or ctx.create was not awaited")
            if returned is not None:
                raise UsageError("what a pass returns is not used: set the object's status instead")
        finally:
            while self._contexts:
                self._contexts.pop()._work = None  # whoever keeps one must not keep the pass

    async def _conclude(self, outcome: Outcome) -> Outcome:
        """Writes the status, and lets a finalized object go."""
        controller, owner = self._controller, self.owner
        try:
            respecified = owner.latest().meta.generation != owner.meta.generation
            outcome = await self._status_writer().conclude(outcome)
            if outcome.result is Result.DONE and owner.meta.deleting:
                await self._join_threads()
                await owner.release(*controller._finalizers, controller._children_finalizer)
            elif controller._judges and respecified:
                self.again = 0  # it patched its own spec, and no pass has observed that
        except Exception as error:
            if outcome.result is not Result.ERROR:  # or else the first error says more
                return outcome_of(error)
        return outcome

    def _status_writer(self) -> StatusWriter:
        return StatusWriter(
            self._controller, self.owner, self._subject, self.status, self.token, self.event
        )

    def _inspect(self, outcome: Outcome) -> None:
        controller, guards, subject = self._controller, self._engine.guards, self._subject
        if subject.loops:
            explained = self.loans.used or outcome.result not in (Result.DONE, Result.WAIT)
            own = controller.kind, subject.key, subject.cluster
            for loop in subject.loops.end(own, explained=explained):
                write_loops.report(guards.findings, self._name, controller._field_manager, *loop)
        if (controller._declared.owns or controller._reach) and guards.minds(controller, "stray"):
            strays: list[tuple[Kind, Key]] = []
            if outcome.result is Result.DONE and not self.owner.meta.deleting:
                for site in (self.home, *self.abroad.values()):
                    if isinstance(site, Site):
                        strays += site.children.strays()
            if strays:
                guards.strays.note(controller.name, subject.key, self._name, strays)
            else:
                guards.strays.forget(controller.name, subject.key)

    @property
    def _name(self) -> str:
        return f"the pass of controller {self._controller.name} for {self._subject.key}"

    def _report(self, outcome: Outcome) -> None:
        """Says what is new. The same trouble again gets one line, or none if it is only a wait."""
        result, subject = outcome.result, self._subject
        if result is Result.DONE and not logger_of(self.token.controller).isEnabledFor(
            logging.INFO if subject.trouble else logging.DEBUG
        ):
            subject.trouble = ""
            return
        log = PassLog(self.token)
        if result is Result.SUPERSEDED:
            log.debug("%s", outcome.message)
            return
        message = self.token.secrets.hide(outcome.message)[:1024]
        news, subject.trouble = message != subject.trouble, message
        if result is Result.DONE:
            what = "Finalized" if self.owner.meta.deleting else "Reconciled"
            log.log(logging.INFO if news else logging.DEBUG, what)
        elif result is Result.WAIT:
            log.log(logging.INFO if news else logging.DEBUG, "Waiting: %s", message)
        else:
            log.error("%s", outcome.message, exc_info=outcome.bug if news else None)
            self.event(outcome.reason, message, warning=True)
