"""All that a controller remembers about one object between passes. It ends with the object."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, TypeAlias

from caulk.cache.informer import Change
from caulk.cache.source import Subscriber, Topic
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.deletions import Deletion
from caulk.runtime.guards.write_loops import WriteLoops
from caulk.runtime.queue import Queue
from caulk.runtime.verbs.churn import Churn
from caulk.runtime.verbs.far_children import FarChildren
from caulk.runtime.verbs.fingerprints import Applied
from caulk.runtime.verbs.names import Origins

if TYPE_CHECKING:
    from caulk.runtime.gauges import Readings


class Publisher(Protocol):
    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None: ...


Subscription: TypeAlias = tuple[Publisher, Topic]


class Note(Protocol):
    @property
    def children(self) -> Iterable[tuple[Kind, Key]]:
        """What a library has made for the object."""


class Presence:
    """What one object has applied and read in one cluster."""

    __slots__ = ("_queue", "_settled", "applied", "key", "loops", "refused", "subscriptions", "uid")

    cluster = ""
    """Empty for the operator's own."""

    def __init__(self, key: Key, uid: str, queue: Queue[Key], loops: WriteLoops | None) -> None:
        self.key = key
        self.uid = uid
        self.applied: dict[tuple[Kind, Key], Applied] = {}
        self.refused: dict[tuple[Kind, Key], int] | None = None
        """A digest of each write that no removal of fields made valid. The writer bounds these."""
        self.subscriptions: tuple[Subscription, ...] = ()
        self._settled = 0
        """How many of those, from the first on, were made by the last pass that finished."""
        self.loops = loops
        self._queue = queue

    def wake(self, kind: Kind, key: Key) -> None:
        if self.loops:
            self.loops.woken((kind, key, self.cluster))
        self._queue.add(self.key)

    def child_changed(self, kind: Kind, change: Change) -> None:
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


class Subject(Presence):
    __slots__ = (
        "changed",
        "churn",
        "deletion",
        "failures",
        "far_children",
        "notes",
        "origins",
        "readings",
        "trouble",
        "visits",
        "waits",
    )

    def __init__(self, key: Key, uid: str, queue: Queue[Key]) -> None:
        super().__init__(key, uid, queue, None)
        self.changed = False
        """Somebody else has changed the object since its pass began."""
        self.churn: Churn | None = None
        self.deletion: Deletion | None = None
        self.far_children: FarChildren | None = None
        """As last noted on it, since ``kubectl replace`` erases that. `None` before a pass."""
        self.origins: Origins | None = None
        """Likewise."""
        self.failures = 0
        self.waits = 0
        self.trouble = ""
        """Why its last pass did not succeed."""
        self.readings: Readings | None = None
        self.notes: dict[object, Note] | None = None
        """What libraries built on the runtime remember, each under a key of its own."""
        self.visits: dict[str, Visit] | None = None

    @property
    def orphaning(self) -> bool:
        """It is being deleted with ``--cascade=orphan``."""
        return self.deletion is not None and self.deletion.orphaning

    @property
    def presences(self) -> list[Presence]:
        return [self, *(self.visits or {}).values()]

    def end(self) -> None:
        self.subscribe_only(set())
        for visit in list((self.visits or {}).values()):
            visit.end()


class Visit(Presence):
    """An object's presence in a remote cluster. It ends with the object or with the connection."""

    __slots__ = ("_registers", "cluster")

    def __init__(self, subject: Subject, cluster: str, visitors: dict[Key, "Visit"]) -> None:
        super().__init__(subject.key, subject.uid, subject._queue, subject.loops)
        self.cluster = cluster
        visits = subject.visits = subject.visits or {}
        visits[cluster] = visitors[subject.key] = self
        self._registers = visits, visitors

    def end(self) -> None:
        visits, visitors = self._registers
        del visits[self.cluster], visitors[self.key]
        self.subscribe_only(set())
        if self.loops:
            self.loops.forget(self.cluster)
