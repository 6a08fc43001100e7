"""The part of a run that its servers may see."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from caulk.cache.cache import Cache
from caulk.kube.api import Api
from caulk.kube.client import Client
from caulk.kube.watch import Watcher
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.settings import Address, Settings
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.counters import WebhookCounters
from caulk.runtime.state.metrics import Family
from caulk.runtime.state.statistics import Statistics


class RunView(Protocol):
    operator: OperatorSpec
    settings: Settings
    client: Client
    api: Api
    cache: Cache
    guards: Guards
    controllers: list[RunningController]
    synced: asyncio.Event
    stopping: asyncio.Event
    addresses: dict[str, Address]
    """Each server enters here where it listens."""
    webhook_counters: dict[str, WebhookCounters]
    """The webhook server enters here the counters of each path."""

    @property
    def caches(self) -> list[Cache]: ...

    def statistics(self) -> Statistics: ...

    def leases(self) -> Mapping[str, bool]:
        """By the name of its Lease, whether this replica leads. Empty without an election."""

    def broken_watches(self) -> list[Watcher]: ...

    def remote_metrics(self) -> Iterable[Family]: ...

    def background(
        self, work: Coroutine[Any, Any, Any], name: str
    ) -> AbstractAsyncContextManager[asyncio.Task[Any]]: ...
