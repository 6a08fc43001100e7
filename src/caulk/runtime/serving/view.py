"""The part of a run that its servers may see."""

import asyncio
from collections import deque
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from caulk.cache.cache import Cache
from caulk.kube.http.transport import Transport
from caulk.kube.watch import Watcher
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.settings import Address, Settings
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.counters import WebhookCounters
from caulk.runtime.state.metrics import Family
from caulk.runtime.state.pass_records import PassRecord
from caulk.runtime.state.statistics import Statistics


class RunView(Protocol):
    operator: OperatorSpec
    settings: Settings
    cache: Cache
    guards: Guards
    controllers: list[RunningController]
    passes: deque[PassRecord] | None
    synced: asyncio.Event
    stopping: asyncio.Event
    addresses: dict[str, Address]
    """The address of each server by its name, which the server adds when it starts listening."""
    webhook_counters: dict[str, WebhookCounters]
    """The counters of each webhook path, which the webhook server adds when it starts."""

    @property
    def server(self) -> str:
        """The URL of the API server."""

    @property
    def transport(self) -> Transport: ...

    @property
    def caches(self) -> list[Cache]: ...

    def statistics(self) -> Statistics: ...

    def leases(self) -> Mapping[str, bool]:
        """Returns whether this replica leads, by the Lease's name.

        It is empty without an election.
        """

    def broken_watches(self) -> list[Watcher]: ...

    def remote_metrics(self) -> Iterable[Family]: ...

    def background(
        self, work: Coroutine[Any, Any, Any], name: str
    ) -> AbstractAsyncContextManager[asyncio.Task[Any]]: ...
