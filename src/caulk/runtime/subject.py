"""All that a controller remembers about one object between passes. It ends with the object."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from caulk.cache.source import Source, Topic
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.guards.write_loops import WriteLoops
from caulk.runtime.queue import Queue

if TYPE_CHECKING:
    from caulk.runtime.gauges import Readings

Target: TypeAlias = tuple[Kind, Key]
Subscription: TypeAlias = tuple[Source, Topic]


class Applied(NamedTuple):
    """What was last sent for a child, and what the server made of it."""

    intent: bytes
    reply: bytes
    version: str


class Subject:
    __slots__ = (
        "_queue",
        "applied",
        "changed",
        "failures",
        "key",
        "loops",
        "orphaning",
        "readings",
        "subscriptions",
        "trouble",
        "uid",
        "waits",
    )

    def __init__(self, key: Key, uid: str, queue: Queue[Key], loops: WriteLoops | None) -> None:
        self.key = key
        self.uid = uid
        self.changed = False
        """Somebody else has changed the object since its pass began."""
        self.orphaning = False
        """It was seen being deleted with ``--cascade=orphan``."""
        self.failures = 0
        self.waits = 0
        self.trouble = ""
        """Why its last pass did not succeed."""
        self.applied: dict[Target, Applied] = {}
        self.subscriptions: tuple[Subscription, ...] = ()
        self.readings: Readings | None = None
        self.loops = loops
        self._queue = queue

    def wake(self, kind: Kind, key: Key) -> None:
        if self.loops:
            self.loops.woken((kind, key))
        self._queue.add(self.key)

    def subscribe_only(self, wanted: set[Subscription]) -> None:
        """Ends every subscription but those, which have been made already."""
        stale, self.subscriptions = set(self.subscriptions) - wanted, tuple(wanted)
        for source, topic in stale:
            source.unsubscribe(topic, self)
