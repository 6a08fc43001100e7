"""The interface through which the runtime uses clusters besides its own.

A library finds and connects them. It implements `RemoteClusters`, and makes a `RemoteAccess` for
each controller on each connection.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, NamedTuple, Protocol

from caulk.cache.cache import Cache
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.metrics import Family
from caulk.runtime.verbs.pass_scope import PassScope


class HomeCluster(NamedTuple):
    """The part of the run, in the operator's own cluster, that such a library is given."""

    operator: str
    cache: Cache
    controllers: Sequence[RunningController]
    background: Callable[
        [Coroutine[Any, Any, Any], str], AbstractAsyncContextManager[asyncio.Task[Any]]
    ]
    """Runs a named task for the length of a block. Its failure ends the run."""


class RemoteClusters(Protocol):
    """The remote clusters of one run."""

    @property
    def clusters(self) -> int: ...

    @property
    def connected(self) -> int: ...

    @property
    def subscriptions(self) -> int: ...

    @property
    def caches(self) -> Iterable[Cache]: ...

    @property
    def busy(self) -> str | None:
        """A description of any work under way that may yet wake an object."""

    def families(self) -> Iterable[Family]:
        """Returns the library's metrics."""

    def has(self, cluster: str) -> bool: ...

    async def start(self, home: HomeCluster, stack: AsyncExitStack) -> None:
        """Starts finding clusters, and returns once they are known. Closing the stack stops it."""

    def require_connected(self, scope: PassScope) -> None:
        """Raises `Wait` while a cluster that is recorded on the owner is down but may come back."""

    async def delete_children(self, scope: PassScope) -> int:
        """Deletes the owner's children from each cluster recorded on it, and returns how many."""

    async def retain_children(self, scope: PassScope) -> None:
        """Marks the owner's remote children as retained, in each cluster that is reachable."""
