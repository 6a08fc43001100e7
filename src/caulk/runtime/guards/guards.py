"""All the guards of one running operator."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from typing import Any

from caulk.kube.client import before_opening
from caulk.kube.errors import UsageError
from caulk.runtime.controller import Controller
from caulk.runtime.current import Token
from caulk.runtime.guards import hooks, strays
from caulk.runtime.guards.blocking import Blocking
from caulk.runtime.guards.descriptors import Descriptors
from caulk.runtime.guards.findings import Findings, Guard
from caulk.runtime.guards.leftovers import Leftovers
from caulk.runtime.guards.sites import package_of, user_site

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
        return self.enabled and guard not in controller.tolerated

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

    @contextmanager
    def around(
        self,
        name: str,
        function: object,
        *,
        lasting: bool = False,
        tolerated: frozenset[str] = frozenset(),
    ) -> Iterator[None]:
        """For a call of the user's function. A service or a pool's connection is `lasting`."""
        if not self.enabled:
            yield
            return
        package = package_of(function)
        with (
            self._leftovers.scope(name, package, tolerated),
            self._blocking.watching(
                None if "blocking" in tolerated else name, package, lasting=lasting
            ),
        ):
            yield

    def around_pass(
        self, controller: Controller[Any], token: Token, handler: object
    ) -> AbstractContextManager[None]:
        name = f"a pass of controller {controller.name}"

        def refuse_client() -> None:
            site = user_site(sys._getframe(1), package_of(handler))
            message = (
                f"{name} opened a caulk.Client at {site}, which would connect and discover on "
                "every pass: use ctx or app.client, or for another cluster an @app.pool"
            )
            if token.active:
                self.findings.report("client", site, message)
                raise UsageError(message)

        before_opening.set(refuse_client)
        return self.around(name, handler, tolerated=controller.tolerated)
