"""One controller's access to one remote cluster, for as long as one connection to it lasts.

Passes use the same verbs there as at home. The difference is that the cluster may be slow, or be
disconnected at any moment, and that must hold up no other object.
"""

import asyncio
from collections.abc import Coroutine, Iterator
from typing import Any, TypeVar

from caulk.cache.cache import Cache
from caulk.cache.informer import StoreChange
from caulk.kube.errors import ConfigError, Error, Unauthorized, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.spec.kinds import DeclaredKinds
from caulk.runtime.spec.outcomes import Wait
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.objects import ObjectState, RemoteState
from caulk.runtime.state.sources import DeclaredSources

T = TypeVar("T")

SLOW = 0.25
"""A pass that has waited this many seconds for a remote cluster frees its worker."""
CALL_LIMIT = 30.0


class RemoteAccess:
    """A controller's sources and per-object state in one remote cluster.

    After `close`, nothing in the runtime refers to it, so its cache can be freed.
    """

    def __init__(
        self, cluster: Key, cache: Cache, running: RunningController, declared: DeclaredKinds
    ) -> None:
        self.name = str(cluster)
        self.sources = DeclaredSources(
            cache, running.spec, declared, self, default_namespace=cluster.namespace
        )
        self.closed = False
        self._running = running
        self._states: dict[Key, RemoteState] = {}
        self._calls: set[asyncio.Timeout] = set()
        self._stalled: dict[asyncio.Timeout, Key] = {}
        running.remote_sources[self.name] = self.sources

    @property
    def saturated(self) -> bool:
        """Whether as many passes are waiting for this cluster as the controller has workers."""
        return len({*self._stalled.values()}) >= self._running.spec.workers

    def state_of(self, obj: ObjectState) -> RemoteState:
        return self._states.get(obj.key) or RemoteState(obj, self.name, self._states)

    def present_owners(self) -> Iterator[Key]:
        """Yields the controller's existing objects that have far children in this cluster."""
        store = self._running.informer.store
        return (key for key, _ in self.sources.far_owners() if store.get(key))

    def wake_unrecorded_owners(self) -> None:
        """Wakes each owner that has children here but no record of this cluster, so that it adds
        one.
        """
        for key, uid in self.sources.far_owners():
            state = self._running.objects.get(key)
            recorded = state.far_children if state and state.uid == uid else None
            if state and recorded and self.name not in recorded.clusters:
                state.far_children = recorded.including(
                    self.sources.far_children(key, uid, self.name)
                )
                if state.far_children is not recorded:
                    self.wake(key)

    def wake(self, key: Key) -> None:
        self._running.wake(key)

    def child_changed(self, owner: Key, kind: Kind, change: StoreChange) -> None:
        if state := self._states.get(owner):
            state.child_changed(kind, change)
        else:
            self.wake(owner)

    async def call(self, caller: Key, verb: Coroutine[Any, Any, T], *, timed: bool = True) -> T:
        """Runs a verb. Raises `Wait` if the cluster does not answer, or is disconnected.

        A verb that is not `timed`, such as a command in a pod, may take as long as its pass.
        """
        if self.closed:
            verb.close()
            raise self._down("was disconnected")
        limit = asyncio.timeout(CALL_LIMIT if timed else None)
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
        for state in list(self._states.values()):
            state.end()
        if self._running.remote_sources.get(self.name) is self.sources:
            del self._running.remote_sources[self.name]
        self.sources.close()

    def _stall(self, call: asyncio.Timeout, caller: Key) -> None:
        self._stalled[call] = caller
        self._running.workers.free(caller)

    def _down(self, what: str) -> Wait:
        return Wait(f"cluster {self.name} {what}", reason="ClusterUnreachable")
