"""All the guards of one running operator."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from caulk.kube.client import before_opening
from caulk.runtime.controller import Controller
from caulk.runtime.current import Token
from caulk.runtime.guards import hooks, strays
from caulk.runtime.guards.blocking import Blocking
from caulk.runtime.guards.clients import refuse_client
from caulk.runtime.guards.descriptors import Descriptors
from caulk.runtime.guards.findings import Findings, Guard
from caulk.runtime.guards.leftovers import Leftovers, Scope
from caulk.runtime.guards.orphans import Orphans
from caulk.runtime.guards.sites import package_of

if TYPE_CHECKING:
    from caulk.runtime.engine import Engine

ROUND = 15.0
"""Seconds between looks at what changes slowly."""


class Guards:
    _blocking: Blocking

    def __init__(self, *, enabled: bool, workers: int) -> None:
        self.enabled = enabled
        self.findings = Findings()
        self.strays = strays.Strays(self.findings)
        self._leftovers = Leftovers(self.findings, tolerance=max(10, 2 * workers))

    def minds(self, controller: Controller[Any], guard: Guard) -> bool:
        return self.enabled and guard not in controller._tolerated

    @asynccontextmanager
    async def standing(self) -> AsyncIterator[None]:
        """Must enclose all that is guarded, so as to see what is left when that has stopped."""
        if not self.enabled:
            yield
            return
        with hooks.installed(asyncio.get_running_loop()):
            self._blocking = Blocking(self.findings)
            self._leftovers.on_task = self._blocking.inherit
            try:
                yield
            finally:
                self._blocking.close()
            await self._leftovers.close()

    async def patrol(self, sockets: Callable[[], int]) -> None:
        descriptors = Descriptors(self.findings)
        try:
            while self.enabled:
                await asyncio.sleep(ROUND)
                descriptors.sample(accounted_for=sockets())
                self.strays.report(older_than=strays.PATIENCE)
        finally:
            self.strays.report(older_than=0)

    async def look_for_orphans(self, engines: "Iterable[Engine]") -> None:
        minded = [Orphans(e, self.findings) for e in engines if self.minds(e.controller, "orphans")]
        while minded:
            await asyncio.sleep(ROUND)
            for orphans in minded:
                await orphans.look()

    def around(
        self,
        name: str,
        function: object,
        *,
        lasting: bool = False,
        tolerated: frozenset[str] = frozenset(),
    ) -> AbstractContextManager[None]:
        """For a call of the user's function. A service or a pool's connection is `lasting`."""
        if not self.enabled:
            return nullcontext()
        scope = Scope(self._leftovers, name, package_of(function), tolerated)
        return _Guarded(scope, self._blocking, lasting)

    def around_pass(
        self, controller: Controller[Any], token: Token, handler: object
    ) -> AbstractContextManager[None]:
        name = f"a pass of controller {controller.name}"
        fix = "use ctx or app.client, or for another cluster an @app.pool"
        before_opening.set(partial(refuse_client, self.findings, token, name, handler, fix))
        return self.around(name, handler, tolerated=controller._tolerated)


class _Guarded:
    """A class, since every pass pays for it and generators cost more."""

    __slots__ = ("_blocking", "_lasting", "_reset", "_scope")

    def __init__(self, scope: Scope, blocking: Blocking, lasting: bool) -> None:
        self._scope, self._blocking, self._lasting = scope, blocking, lasting

    def __enter__(self) -> None:
        scope = self._scope
        name = None if "blocking" in scope.tolerated else scope.name
        self._blocking.begin(name, scope.package, lasting=self._lasting)
        self._reset = hooks.current_maker.set(scope)

    def __exit__(self, *exception: object) -> None:
        hooks.current_maker.reset(self._reset)
        self._blocking.end(lasting=self._lasting)
        self._scope.end()
