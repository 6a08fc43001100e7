"""One controller's access to one remote cluster, for as long as one connection to it lasts.

Passes use the same verbs there as at home. The difference is that the cluster may be slow, or be
disconnected at any moment, and that must hold up no other object.
"""

import asyncio
import logging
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
from caulk.runtime.state.ownership import OWNER_LABEL, OwnerId
from caulk.runtime.state.sources import DeclaredSources

log = logging.getLogger("caulk")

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
        return (key for key, _ in self.own_owners())

    def report_left_behind(self, owners: set[tuple[Key, str]], former: str) -> int:
        """Reports each of those owners that has no child here, and returns how many there are.

        They had children at the `former` address of this cluster's name.
        """
        spec, recorder = self._running.spec, self._running.resources.recorder
        missing = owners - self.sources.far_owners()
        for key, uid in missing:
            message = (
                f"cluster {self.name} now has another address or authority, and none of the "
                f"children of {spec.kind.kind} {key}, so they may remain at {former}: they have "
                f"the label {OWNER_LABEL}={uid}"
            )
            log.warning("%s", message)
            about = OwnerId(spec.operator, spec.name, spec.kind, key, uid)
            recorder.record(about, "ChildrenAbandoned", message, warning=True)
        return len(missing)

    def own_owners(self) -> set[tuple[Key, str]]:
        """The key and UID of each of the controller's objects that has far children here."""
        store = self._running.informer.store
        return {owner for owner in self.sources.far_owners() if store.get(owner[0])}

    def wake_unrecorded_owners(self) -> None:
        """Wakes each owner that has children here but no record of this cluster, so that it adds
        one.
        """
        for key, uid in self.sources.far_owners():
            if (state := self._running.objects.get(key)) and state.uid == uid:
                self._wake_if_unrecorded(state)

    def _wake_if_unrecorded(self, state: ObjectState) -> None:
        """An owner that has had no pass is left to its first, which searches every cluster."""
        recorded = state.far_children
        if recorded is not None and self.name not in recorded.clusters:
            found = self.sources.far_children(state.key, state.uid, self.name)
            state.far_children = recorded.including(found)
            if state.far_children is not recorded:
                self.wake(state.key)

    def wake(self, key: Key, cause: str = "its children changed") -> None:
        self._running.wake(key, f"{cause} in cluster {self.name}")

    def child_changed(self, owner: Key, kind: Kind, change: StoreChange) -> None:
        if change.new and change.writer is None and (obj := self._running.objects.get(owner)):
            # Another shard may have made the child, and its record may have been erased since.
            self._wake_if_unrecorded(obj)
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
