"""All that the runtime knows of clusters besides its own: a library finds and connects them.

That library implements `RemoteClusters`, and makes a `RemoteAccess` for each controller on each
connection.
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
    """The run in the operator's own cluster, as that library sees it."""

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
        """What it is doing that may yet wake an object, if anything."""

    def families(self) -> Iterable[Family]:
        """Its metrics."""

    def has(self, cluster: str) -> bool: ...

    async def start(self, home: HomeCluster, stack: AsyncExitStack) -> None:
        """Returns once it knows which clusters there are. It stops when the stack is closed."""

    async def delete_children(self, scope: PassScope) -> int:
        """Deletes the object's children from each cluster noted on it, and returns how many."""

    async def retain_children(self, scope: PassScope) -> None:
        """Marks those children as retained instead, wherever that can be done now."""
