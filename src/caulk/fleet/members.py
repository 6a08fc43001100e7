"""The clusters of a running fleet, and the objects that are woken when they change."""

import asyncio
import contextvars
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack

from caulk.cache.cache import Cache
from caulk.cache.groups import Groups
from caulk.cache.source import Subscriber, Topic
from caulk.fleet.cluster import Cluster, cluster_of, key_of
from caulk.fleet.departures import Departures, has_local_owners, wait_for_namespace_cleanup
from caulk.fleet.feed import Feed
from caulk.fleet.health import Probes
from caulk.fleet.hosting import Host
from caulk.fleet.kubeconfigs import Login
from caulk.fleet.member import CONNECTING, Member
from caulk.fleet.sources.source import Roster, Source
from caulk.kube.kinds import Kind
from caulk.kube.limits import Limits
from caulk.kube.wire import Key
from caulk.runtime.library import HomeCluster, raise_limit, trim

_CAUSE = Kind("fleet.caulk.dev/v1", "Cluster")
_TRIM_EVERY = 0.1


class Members:
    """Holds a `Member` for each cluster.

    Subscribe to a `Key` to follow one cluster's state, or to a namespace to follow which clusters
    it has. Waking a subscriber only queues a key, so no subscriber can delay a cluster.
    """

    home: HomeCluster

    def __init__(
        self,
        source: Source,
        probes: Probes,
        limits: Limits,
    ) -> None:
        self.probes = probes
        self.limits = limits
        self.host = Host.from_environment()
        self.connect_lock = asyncio.Lock()
        self.by_name: dict[str, Member] = {}
        self.departures = Departures()
        self._leaving: set[Member] = set()
        """Members that their source has removed, kept while their namespace is cleaned up."""
        self._source = source
        self._feed: Feed | None = None
        self._subscribers = Groups[Topic, Subscriber]()
        self._tasks = asyncio.TaskGroup()
        self._freed = asyncio.Event()

    @property
    def clusters(self) -> int:
        return len(self.by_name)

    @property
    def connected(self) -> int:
        return sum(member.unavailable is None for member in self.by_name.values())

    @property
    def subscriptions(self) -> int:
        return self._subscribers.members

    @property
    def caches(self) -> Iterator[Cache]:
        return (each.connection.cache for each in self.by_name.values() if each.connection)

    @property
    def busy(self) -> str | None:
        if any(not member.cluster.deleting for member in self._leaving):
            return "a cluster is being removed"
        if self._feed and self._feed.behind:
            return "kubeconfigs are being read"
        connecting = (name for name, each in self.by_name.items() if each.unavailable is CONNECTING)
        return next((f"cluster {name} is being connected" for name in connecting), None)

    async def start(self, home: HomeCluster, stack: AsyncExitStack) -> None:
        raise_limit()
        self.home = home
        feed = self._feed = Feed(self, home.cache)
        await stack.enter_async_context(home.background(self._serve(feed), "fleet"))
        await feed.complete.wait()

    def has(self, cluster: str) -> bool:
        return cluster in self.by_name

    def find(self, key: Key) -> Member | None:
        member = self.by_name.get(str(key))
        return member if member and key_of(member.cluster) == key else None

    @property
    def kind(self) -> Kind | None:
        """The kind of the objects that describe the clusters, if the source reads objects."""
        return self._feed.kind if self._feed else None

    async def confirm(self, cluster: Cluster) -> bool:
        """Whether the cluster's description is current, by a live read if the source allows one."""
        if not (kind := self.kind):
            return True
        live = await self.home.cache.fetch(kind, key_of(cluster))
        return live is not None and cluster_of(live.meta) == cluster

    def put(self, cluster: Cluster, login: Login) -> None:
        member = self.by_name.get(name := str(cluster))
        if member:
            self._leaving.discard(member)
        if member and member.cluster.uid == cluster.uid:
            changed = member.cluster != cluster
            member.update(cluster, login)
        else:
            if member:
                member.end()
            member, changed = Member(self, cluster, login), True
            self._tasks.create_task(
                member.run(), name=f"caulk: cluster {name}", context=contextvars.Context()
            )
            self.by_name[name] = member
        if changed:
            self.notify(key_of(cluster), listed=True)

    def remove(self, key: Key) -> None:
        if (member := self.by_name.get(str(key))) is None or member in self._leaving:
            return
        if has_local_owners(member):
            self._leaving.add(member)
            self._tasks.create_task(
                self._drop_after_cleanup(member),
                name=f"caulk: remove {key}",
                context=contextvars.Context(),
            )
        else:
            self._drop(member)

    async def _drop_after_cleanup(self, member: Member) -> None:
        await wait_for_namespace_cleanup(member, self.home.cache.api)
        if member in self._leaving:
            self._drop(member)

    def _drop(self, member: Member) -> None:
        self._leaving.discard(member)
        del self.by_name[str(member.cluster)]
        member.end()
        self.departures.note(member.cluster)
        self.notify(key_of(member.cluster), listed=True)

    def trim_soon(self) -> None:
        """Asks for the memory of a connection that has ended to be returned to the system."""
        self._freed.set()

    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        self._subscribers.add(topic, subscriber)

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        self._subscribers.discard(topic, subscriber)

    def count_abandoned(self, cluster: str) -> None:
        self.departures.count_abandoned(cluster)

    def notify(self, key: Key, *, listed: bool = False) -> None:
        topics: Sequence[Topic] = [key, key.namespace, "*"] if listed else [key]
        for topic in topics:
            for subscriber in self._subscribers[topic]:
                subscriber.wake(_CAUSE, key)

    async def _trim(self) -> None:
        while await self._freed.wait():
            await asyncio.sleep(_TRIM_EVERY)
            self._freed.clear()
            trim()

    async def _serve(self, feed: Feed) -> None:
        async with self._tasks:
            try:
                self._tasks.create_task(self._trim(), name="caulk: fleet trim")
                await self._source.follow(Roster(feed))
                feed.complete.set()
                await asyncio.Future()
            finally:
                feed.close()
                self._leaving.clear()
                while self.by_name:
                    self.by_name.popitem()[1].end()
