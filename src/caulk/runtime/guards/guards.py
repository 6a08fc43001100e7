"""All the guards of one running operator."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from functools import partial

from caulk.kube.client import before_opening
from caulk.runtime.guards import hooks, internals, strays
from caulk.runtime.guards.blocking import Blocking
from caulk.runtime.guards.clients import refuse_client
from caulk.runtime.guards.descriptors import Descriptors
from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.leftovers import LeftoverGuard, TrackedCall
from caulk.runtime.guards.locations import package_of
from caulk.runtime.guards.orphans import Orphans
from caulk.runtime.spec.controller import ControllerSpec, Guard
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.handle import PassHandle

CHECK_INTERVAL = 15.0
"""The seconds between checks for strays, orphans and growing file descriptors."""


class Guards:
    _blocking: Blocking

    def __init__(self, *, enabled: bool, workers: int) -> None:
        self.enabled = enabled
        self.findings = Findings()
        self._unsupported = frozenset[Guard]()
        self.strays = strays.Strays(self.findings)
        self._leftovers = LeftoverGuard(self.findings, tolerance=max(10, 2 * workers))

    def is_enabled(self, controller: ControllerSpec, guard: Guard) -> bool:
        return self.enabled and guard not in controller.tolerated

    @asynccontextmanager
    async def installed(self) -> AsyncIterator[None]:
        """Installs the hooks.

        The block must enclose the whole run, since what is still open when it ends is reported.
        """
        if not self.enabled:
            yield
            return
        loop = asyncio.get_running_loop()
        self._unsupported = internals.unsupported_guards(loop)
        with hooks.installed(loop, sockets="socket" not in self._unsupported):
            self._blocking = Blocking(self.findings)
            self._leftovers.on_task = self._blocking.inherit
            try:
                yield
            finally:
                self._blocking.close()
            await self._leftovers.close()

    async def check_periodically(self, sockets: Callable[[], int]) -> None:
        descriptors = Descriptors(self.findings)
        try:
            while self.enabled:
                await asyncio.sleep(CHECK_INTERVAL)
                descriptors.sample(accounted_for=sockets())
                self.strays.report(older_than=strays.REPORT_AFTER)
        finally:
            self.strays.report(older_than=0)

    async def look_for_orphans(self, controllers: Iterable[RunningController]) -> None:
        guards = [
            Orphans(each, self.findings)
            for each in controllers
            if self.is_enabled(each.spec, "orphans")
        ]
        while guards:
            await asyncio.sleep(CHECK_INTERVAL)
            for orphans in guards:
                await orphans.check()

    def around(
        self,
        name: str,
        function: object,
        *,
        lasting: bool = False,
        tolerated: frozenset[str] = frozenset(),
    ) -> AbstractContextManager[None]:
        """Returns the block in which one call of a user's function is guarded.

        A service or a pool's connection is `lasting`, and does not keep the blocking guard's thread
        awake.
        """
        if not self.enabled:
            return nullcontext()
        if self._unsupported:
            tolerated |= self._unsupported
        call = TrackedCall(self._leftovers, name, package_of(function), tolerated)
        return _Guarded(call, self._blocking, lasting)

    def around_pass(
        self, controller: ControllerSpec, handle: PassHandle, handler: object
    ) -> AbstractContextManager[None]:
        name = f"a pass of controller {controller.name}"
        fix = "use ctx or app.client, or for another cluster an @app.pool"
        before_opening.set(partial(refuse_client, self.findings, handle, name, handler, fix))
        return self.around(name, handler, tolerated=controller.tolerated)

    def around_daemon(
        self, controller: ControllerSpec, handle: PassHandle, function: object
    ) -> AbstractContextManager[None]:
        name, fix = f"a daemon of controller {controller.name}", "use app.client"
        before_opening.set(partial(refuse_client, self.findings, handle, name, function, fix))
        return self.around(name, function, lasting=True, tolerated=controller.tolerated)


class _Guarded:
    """The block around one guarded call.

    It is a class because every pass pays for it, and a generator would cost more.
    """

    __slots__ = ("_blocking", "_call", "_lasting", "_reset")

    def __init__(self, call: TrackedCall, blocking: Blocking, lasting: bool) -> None:
        self._call, self._blocking, self._lasting = call, blocking, lasting

    def __enter__(self) -> None:
        call = self._call
        name = None if "blocking" in call.tolerated else call.name
        self._blocking.begin(name, call.package, lasting=self._lasting)
        self._reset = hooks.current_tracker.set(call)

    def __exit__(self, *exception: object) -> None:
        hooks.current_tracker.reset(self._reset)
        self._blocking.end(lasting=self._lasting)
        self._call.end()
