"""Passes clusters from their source to the running fleet. `Roster` is its public face."""

import asyncio
from typing import Protocol

from caulk.cache.cache import Cache
from caulk.fleet.cluster import Cluster
from caulk.fleet.kubeconfigs import Login
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key


class _Receiver(Protocol):
    def put(self, cluster: Cluster, login: Login) -> None: ...

    def remove(self, key: Key) -> None: ...


class Feed:
    def __init__(self, receiver: _Receiver, cache: Cache) -> None:
        self.cache = cache
        """The cache of the operator's own cluster, for sources that read from it."""
        self.kind: Kind | None = None
        """The kind of the objects that describe the clusters, if objects do."""
        self.complete = asyncio.Event()
        self.behind = False
        """Whether the source has heard of changes that it has yet to pass on."""
        self._receiver: _Receiver | None = receiver

    def put(self, cluster: Cluster, login: Login) -> None:
        if self._receiver:
            self._receiver.put(cluster, login)

    def remove(self, key: Key) -> None:
        if self._receiver:
            self._receiver.remove(key)

    def close(self) -> None:
        """Drops the fleet, so that a source which keeps its roster neither changes nor holds it."""
        self._receiver = None
