"""All that a controller remembers about one object between passes. It ends with the object."""

from collections.abc import Iterable
from typing import Protocol, TypeAlias

from caulk.cache.informer import StoreChange
from caulk.cache.source import Subscriber, Topic
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.spec.gauge import GaugeValues
from caulk.runtime.state.concurrent_changes import ConcurrentChanges
from caulk.runtime.state.deletions import ObservedDeletion
from caulk.runtime.state.far_children import FarChildren
from caulk.runtime.state.fingerprints import Applied
from caulk.runtime.state.names import Origins
from caulk.runtime.state.queue import Queue
from caulk.runtime.state.write_history import WriteHistory


class Subscribable(Protocol):
    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...


Subscription: TypeAlias = tuple[Subscribable, Topic]


class Note(Protocol):
    @property
    def children(self) -> Iterable[tuple[Kind, Key]]:
        """What a library has made for the object."""


class ClusterState:
    """What one object has applied and read in one cluster."""

    __slots__ = (
        "_settled",
        "applied",
        "key",
        "queue",
        "refused",
        "subscriptions",
        "uid",
        "write_history",
    )

    cluster = ""
    """Empty for the operator's own."""

    def __init__(
        self, key: Key, uid: str, queue: Queue[Key], write_history: WriteHistory | None
    ) -> None:
        self.key = key
        self.uid = uid
        self.applied: dict[tuple[Kind, Key], Applied] = {}
        self.refused: dict[tuple[Kind, Key], int] | None = None
        """A digest of each write that no removal of fields made valid. The writer bounds these."""
        self.subscriptions: tuple[Subscription, ...] = ()
        self._settled = 0
        """How many of those, from the first on, were made by the last pass that finished."""
        self.write_history = write_history
        self.queue = queue

    def wake(self, kind: Kind, key: Key) -> None:
        if self.write_history:
            self.write_history.woken((kind, key, self.cluster))
        self.queue.add(self.key)

    def child_changed(self, kind: Kind, change: StoreChange) -> None:
        if change.new is None:
            self.applied.pop((kind, change.key), None)
            if self.refused:
                self.refused.pop((kind, change.key), None)
        if change.writer is not self:
            self.wake(kind, change.key)

    def subscribe_only(self, wanted: set[Subscription]) -> None:
        """Ends every subscription but those, which have been made already."""
        self._keep(0, wanted)
        self._settled = len(self.subscriptions)

    def resubscribe(self, made: set[Subscription], *, finished: bool) -> None:
        """A pass that stopped early may still depend on what the last one to finish has read.

        What other unfinished passes read is kept only until one of them reads something else.
        """
        if finished and (made or self.subscriptions):
            self.subscribe_only(made)
        elif beyond := made and made.difference(self.subscriptions[: self._settled]):
            self._keep(self._settled, beyond)

    def _keep(self, first: int, wanted: set[Subscription]) -> None:
        """Keeps so many of the first subscriptions, and of the rest those that are wanted."""
        kept, held = self.subscriptions[:first], set(self.subscriptions[first:])
        stale = held - wanted
        # Sources hold on to the topics that came first, so those are kept rather than their equals.
        self.subscriptions = (*kept, *(held - stale), *(wanted - held))
        for source, topic in stale:
            source.unsubscribe(topic, self)


class ObjectState(ClusterState):
    __slots__ = (
        "changed",
        "concurrent_changes",
        "deletion",
        "failures",
        "far_children",
        "gauge_values",
        "last_problem",
        "notes",
        "origins",
        "remote_states",
        "waits",
    )

    def __init__(self, key: Key, uid: str, queue: Queue[Key]) -> None:
        super().__init__(key, uid, queue, None)
        self.changed = False
        """Somebody else has changed the object since its pass began."""
        self.concurrent_changes: ConcurrentChanges | None = None
        self.deletion: ObservedDeletion | None = None
        self.far_children: FarChildren | None = None
        """As last noted on it, since ``kubectl replace`` erases that. `None` before a pass."""
        self.origins: Origins | None = None
        """Likewise."""
        self.failures = 0
        self.waits = 0
        self.last_problem = ""
        """Why its last pass did not succeed."""
        self.gauge_values: GaugeValues | None = None
        self.notes: dict[object, Note] | None = None
        """What libraries built on the runtime remember, each under a key of its own."""
        self.remote_states: dict[str, RemoteState] | None = None

    @property
    def orphaning(self) -> bool:
        """It is being deleted with ``--cascade=orphan``."""
        return self.deletion is not None and self.deletion.orphaning

    @property
    def cluster_states(self) -> list[ClusterState]:
        return [self, *(self.remote_states or {}).values()]

    def end(self) -> None:
        self.subscribe_only(set())
        for remote_state in list((self.remote_states or {}).values()):
            remote_state.end()


class RemoteState(ClusterState):
    """An object's presence in a remote cluster. It ends with the object or with the connection."""

    __slots__ = ("_registers", "cluster")

    def __init__(
        self, state: ObjectState, cluster: str, remote_states_by_key: dict[Key, "RemoteState"]
    ) -> None:
        super().__init__(state.key, state.uid, state.queue, state.write_history)
        self.cluster = cluster
        remote_states = state.remote_states = state.remote_states or {}
        remote_states[cluster] = remote_states_by_key[state.key] = self
        self._registers = remote_states, remote_states_by_key

    def end(self) -> None:
        remote_states, remote_states_by_key = self._registers
        del remote_states[self.cluster], remote_states_by_key[self.key]
        self.subscribe_only(set())
        if self.write_history:
            self.write_history.forget(self.cluster)
