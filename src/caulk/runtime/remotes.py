"""Clusters besides the operator's own, as far as the runtime knows of them.

Whoever finds them and keeps them connected implements the two protocols here, and makes a `Remote`
for each controller on each connection. Passes then use the same verbs there as at home.
"""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from caulk.cache.cache import Cache
from caulk.cache.informer import Change
from caulk.kube.errors import ConfigError, Error, Unauthorized, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.access import Access
from caulk.runtime.declarations import Declarations
from caulk.runtime.outcomes import Wait
from caulk.runtime.subject import Subject, Visit

if TYPE_CHECKING:
    from caulk.runtime.engine import Engine
    from caulk.runtime.passes import Pass
    from caulk.runtime.run import Run
    from caulk.runtime.serving.metrics.family import Family

T = TypeVar("T")

SLOW = 0.25
"""A pass that has waited this many seconds for a remote cluster gives up its worker."""
CALL_LIMIT = 30.0


class Directory(Protocol):
    """The remote clusters of one run."""

    clusters: int
    connected: int
    subscriptions: int

    @property
    def caches(self) -> Iterable[Cache]: ...

    @property
    def busy(self) -> str | None:
        """What it is doing that may yet wake an object."""

    async def start(self, run: "Run", stack: AsyncExitStack) -> None:
        """Returns once it knows which clusters there are."""

    def families(self) -> Iterable["Family"]: ...


class Reach(Protocol):
    """One controller's way to them."""

    def _has(self, cluster: str) -> bool: ...

    def _remotes(self) -> Iterable["Remote"]:
        """One for each cluster that is connected."""

    async def _sweep(self, work: "Pass") -> int:
        """Deletes the object's children from each cluster noted on it, and returns how many."""

    async def _retain(self, work: "Pass") -> None:
        """Marks them as retained instead, wherever that can be done now."""


class Remote:
    """One controller's hold on one connection. Once closed, nothing of the runtime refers to it."""

    def __init__(
        self, cluster: Key, cache: Cache, engine: "Engine", declared: Declarations
    ) -> None:
        self.name = str(cluster)
        self.access = Access(cache, engine.controller, declared, self, home=cluster.namespace)
        self.closed = False
        self._engine = engine
        self._visitors: dict[Key, Visit] = {}
        self._calls: set[asyncio.Timeout] = set()
        self._stalled: dict[asyncio.Timeout, Key] = {}

    @property
    def crowded(self) -> bool:
        """As many passes are stalled on it as the controller has workers, which bounds them."""
        return len({*self._stalled.values()}) >= self._engine.controller._workers

    def visit(self, subject: Subject) -> Visit:
        return self._visitors.get(subject.key) or Visit(subject, self.name, self._visitors)

    def present_owners(self) -> Iterator[Key]:
        """The controller's objects that have children to sweep here."""
        store = self._engine.informer.store
        return (key for key, _ in self.access.far_owners() if store.get(key))

    def recall_children(self) -> None:
        """Has this cluster noted on each owner that has children here and has stopped saying so."""
        for key, uid in self.access.far_owners():
            subject = self._engine.subjects.get(key)
            noted = subject.far_children if subject and subject.uid == uid else None
            if subject and noted and self.name not in noted.clusters:
                subject.far_children = noted.including(
                    self.access.far_children(key, uid, self.name)
                )
                if subject.far_children is not noted:
                    self.wake(key)

    def wake(self, key: Key) -> None:
        self._engine.wake(key)

    def child_changed(self, owner: Key, kind: Kind, change: Change) -> None:
        if visit := self._visitors.get(owner):
            visit.child_changed(kind, change)
        else:
            self.wake(owner)

    async def call(self, caller: Key, verb: Coroutine[Any, Any, T]) -> T:
        """Runs a verb, which raises `Wait` if the cluster fails it or is disconnected meanwhile."""
        if self.closed:
            verb.close()
            raise self._down("was disconnected")
        limit = asyncio.timeout(CALL_LIMIT)
        timer = asyncio.get_running_loop().call_later(SLOW, self._stall, limit, caller)
        try:
            async with limit:
                self._calls.add(limit)
                return await verb
        except (Error, TimeoutError) as error:
            if self.closed:
                raise self._down("was disconnected") from None
            if isinstance(error, TimeoutError):
                raise self._down(f"took over {CALL_LIMIT:g} s") from None
            if isinstance(error, Unreachable | Unauthorized | ConfigError):
                raise self._down(f"failed a request: {error}") from None
            raise
        finally:
            timer.cancel()
            self._calls.discard(limit)
            self._stalled.pop(limit, None)

    def close(self) -> None:
        self.closed = True
        for limit in self._calls:
            if not limit.expired():
                limit.reschedule(0)
        for visit in list(self._visitors.values()):
            visit.end()
        self.access.close()

    def _stall(self, call: asyncio.Timeout, caller: Key) -> None:
        self._stalled[call] = caller
        self._engine.free_worker(caller)

    def _down(self, what: str) -> Wait:
        return Wait(f"cluster {self.name} {what}", reason="ClusterUnreachable")
