"""Controllers that start only once their CRDs are installed, and their rules have been granted.

A library declares them for kinds that an installation may lack, such as a provider's namespaced
ones. The rest of the operator runs without them.
"""

import asyncio
import logging
from collections.abc import Sequence

from caulk.kube.api import Api
from caulk.kube.errors import Error, Forbidden, UnknownKind
from caulk.kube.kinds import Kind
from caulk.runtime.process import permissions
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.rbac import controller_rules
from caulk.runtime.spec.settings import Settings

log = logging.getLogger("caulk")

INTERVAL = 30.0
"""The seconds between two looks for what is missing."""


class OptionalControllers:
    def __init__(self, api: Api, declared: Sequence[ControllerSpec], settings: Settings) -> None:
        self.waiting = [each for each in declared if each.starts_with]
        self._api = api
        self._settings = settings
        self._reported: set[str] = set()

    async def take_startable(self) -> list[ControllerSpec]:
        """Returns the waiting controllers that can start now, which then no longer wait."""
        served: dict[Kind, bool] = {}
        startable = []
        for controller in self.waiting:
            for kind in controller.starts_with:
                if kind not in served:
                    served[kind] = await self._is_served(kind)
                if not served[kind]:
                    break
            else:
                startable.append(controller)
        if not startable or not await self._are_permitted(startable):
            return []
        self.waiting = [each for each in self.waiting if each not in startable]
        return startable

    async def wait(self) -> list[ControllerSpec]:
        """Returns the next controllers that can start. The list is empty once none is waiting."""
        while self.waiting:
            await asyncio.sleep(INTERVAL)
            try:
                if startable := await self.take_startable():
                    return startable
            except Error as error:
                log.debug("Cannot tell whether more controllers can start: %s", error)
        return []

    async def _is_served(self, kind: Kind) -> bool:
        try:
            endpoint = await self._api.endpoint(kind)
        except UnknownKind:
            self._report(logging.INFO, f"{kind} is not installed, so what needs it waits")
            return False
        if kind.scope and endpoint.namespaced != (kind.scope == "Namespaced"):
            self._api.discovery.forget(kind)  # The CRD may be replaced.
            self._report(
                logging.WARNING, f"{kind} is ignored, since its CRD must have scope {kind.scope}"
            )
            return False
        return True

    async def _are_permitted(self, controllers: list[ControllerSpec]) -> bool:
        if not self._settings.check_permissions:
            return True
        rules = (rule for each in controllers for rule in controller_rules(each))
        needed = (rule for rule in rules if self._api.discovery.known(rule.kind))
        try:
            await permissions.check(self._api, needed, self._settings.namespaces)
        except Forbidden as error:
            names = ", ".join(each.name for each in controllers)
            self._report(logging.WARNING, f"The controllers {names} wait, because {error}")
            return False
        return True

    def _report(self, level: int, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            log.log(level, "%s", message)
