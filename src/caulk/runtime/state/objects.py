"""The state that a controller keeps for one object between passes, until the object is gone."""

from collections.abc import Iterable, Sequence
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
    """Something whose changes can wake an object, such as a source in the cache."""

    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...


Subscription: TypeAlias = tuple[Subscribable, Topic]


class Note(Protocol):
    """State that a library, or the status writer, keeps for one object."""

    @property
    def children(self) -> Iterable[tuple[Kind, Key]]:
        """The objects that the library has made for the object, which inventories list."""


class ClusterState:
    """The children that one object has applied in one cluster, and its subscriptions there."""

    __slots__ = (
        "_settled",
        "applied",
        "key",
        "lost",
        "queue",
        "refused",
        "subscriptions",
        "uid",
        "write_history",
    )

    cluster = ""
    """The cluster's name, which is empty for the operator's own cluster."""

    def __init__(
        self, key: Key, uid: str, queue: Queue[Key], write_history: WriteHistory | None
    ) -> None:
        self.key = key
        self.uid = uid
        self.applied: dict[tuple[Kind, Key], Applied] = {}
        self.lost: set[tuple[Kind, Key]] | None = None
        """The applied children that others have deleted since a pass last worked on children."""
        self.refused: dict[tuple[Kind, Key], tuple[int, Sequence[str]]] | None = None
        """A digest of each invalid write that removing fields could not mend, and the immutable
        fields that it changes.

        `BlockerRemoval` limits their number.
        """
        self.subscriptions: tuple[Subscription, ...] = ()
        self._settled = 0
        """The number of leading `subscriptions` that the last successful pass made."""
        self.write_history = write_history
        self.queue = queue

    def wake(self, kind: Kind, key: Key, cause: str = "") -> None:
        if self.queue.causes is not None:
            where = f" in cluster {self.cluster}" if self.cluster else ""
            self.queue.note(self.key, cause or f"{kind.kind} {key}{where} changed")
        if self.write_history:
            self.write_history.woken((kind, key, self.cluster))
        self.queue.add(self.key)

    def child_changed(self, kind: Kind, change: StoreChange) -> None:
        if change.new is None:
            if self.applied.pop((kind, change.key), None) and change.writer is not self:
                self.lost = self.lost or set()
                self.lost.add((kind, change.key))
            if self.refused:
                self.refused.pop((kind, change.key), None)
        if change.writer is not self:
            self.wake(kind, change.key)

    def subscribe_only(self, wanted: set[Subscription]) -> None:
        """Ends every subscription except the `wanted` ones, which must have been made already."""
        self._keep(0, wanted)
        self._settled = len(self.subscriptions)

    def resubscribe(self, made: set[Subscription], *, finished: bool) -> None:
        """Updates the subscriptions after a pass has `made` its own.

        A pass that stopped early may still depend on what the last successful pass read, so those
        subscriptions stay. Those of earlier unsuccessful passes stay only until one reads something
        else.
        """
        if finished and (made or self.subscriptions):
            self.subscribe_only(made)
        elif beyond := made and made.difference(self.subscriptions[: self._settled]):
            self._keep(self._settled, beyond)

    def _keep(self, first: int, wanted: set[Subscription]) -> None:
        """Keeps the `first` subscriptions, and those of the rest that are `wanted`."""
        kept, held = self.subscriptions[:first], set(self.subscriptions[first:])
        stale = held - wanted
        # A source keeps the topic object that it was first given. Keeping that same object here
        # avoids holding an equal copy.
        self.subscriptions = (*kept, *(held - stale), *(wanted - held))
        for source, topic in stale:
            source.unsubscribe(topic, self)


class ObjectState(ClusterState):
    """An object's state in the operator's own cluster, and all that is common to every cluster."""

    __slots__ = (
        "changed",
        "concurrent_changes",
        "deletion",
        "failures",
        "far_children",
        "gauge_values",
        "last_problem",
        "never_fitted",
        "notes",
        "origins",
        "reconciled",
        "remote_states",
        "waits",
    )

    def __init__(self, key: Key, uid: str, queue: Queue[Key]) -> None:
        super().__init__(key, uid, queue, None)
        self.changed = False
        """Whether somebody else has changed the object since its pass began."""
        self.concurrent_changes: ConcurrentChanges | None = None
        self.deletion: ObservedDeletion | None = None
        self.far_children: FarChildren | None = None
        """The far children that were last recorded on the object, or `None` before its first pass.

        They are kept here too because ``kubectl replace`` erases the record.
        """
        self.origins: Origins | None = None
        """The inherited names, which are kept here for the same reason."""
        self.reconciled: int | None = None
        """A hash of the spec, labels and annotations that the last finished reconcile saw."""
        self.never_fitted = False
        """Whether the object has not fitted its model since it was created."""
        self.failures = 0
        self.waits = 0
        self.last_problem = ""
        """The reason why the object's last pass did not succeed."""
        self.gauge_values: GaugeValues | None = None
        self.notes: dict[object, Note] | None = None
        """The notes that libraries keep for the object, each under a key of its own."""
        self.remote_states: dict[str, RemoteState] | None = None

    @property
    def orphaning(self) -> bool:
        """Whether the object is being deleted with ``--cascade=orphan``."""
        return self.deletion is not None and self.deletion.orphaning

    @property
    def has_far_children(self) -> bool:
        return self.far_children is not None and self.far_children.exist

    @property
    def cluster_states(self) -> list[ClusterState]:
        return [self, *(self.remote_states or {}).values()]

    def end(self) -> None:
        self.subscribe_only(set())
        for remote_state in list((self.remote_states or {}).values()):
            remote_state.end()


class RemoteState(ClusterState):
    """An object's state in a remote cluster, which ends with the object or with the connection."""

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
