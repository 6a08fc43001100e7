"""Removes one object's children from remote clusters, and reports where that cannot be done."""

import asyncio
from collections.abc import Collection

import msgspec

from caulk.fleet.cluster import key_of
from caulk.fleet.departures import is_terminating
from caulk.fleet.members import Members
from caulk.fleet.routing import verbs_in
from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.api import Wait
from caulk.runtime.library import OWNER_LABEL, ClusterVerbs, CurrentPass, Undecided

_NAMESPACE = Kind("v1", "Namespace", scope="Cluster")


class RemoteCleanup:
    def __init__(self, current: CurrentPass, members: Members) -> None:
        self.deleted = 0
        self._pass = current
        self._members = members

    async def delete(self, clusters: Collection[str]) -> list[Wait]:
        """Deletes the children in all these clusters at once, and returns why some must wait."""
        names = sorted(clusters)
        ends = await asyncio.gather(*map(self._sweep, names), return_exceptions=True)
        done = [name for name, end in zip(names, ends, strict=True) if not end]
        await self._pass.owner.forget_clusters(done)
        for end in ends:
            if end and not isinstance(end, Wait):
                raise end
        return [end for end in ends if isinstance(end, Wait)]

    async def retain(self, clusters: Collection[str]) -> None:
        for end in await asyncio.gather(*map(self._retain, clusters), return_exceptions=True):
            if end:
                raise end

    def require_connected(self, clusters: Collection[str]) -> None:
        for name in sorted(clusters):
            self._reach(name)

    async def _sweep(self, name: str) -> None:
        if verbs := self._reach(name):
            deleted = await verbs.run(verbs.cleanup.delete())
            self.deleted += deleted
        else:
            members = self._members
            why = "is being deleted and is down" if name in members.by_name else "has gone"
            await self._pass.namespaces.wait_if_unlisted(members.kind, name.rpartition("/")[0])
            await self._abandon(name, why)

    def _reach(self, name: str) -> ClusterVerbs | None:
        """Returns `None` if the cluster will not come back, and raises `Wait` while it may."""
        members, member = self._members, self._members.by_name.get(name)
        namespace, _, bare = name.rpartition("/")
        key = key_of(member.cluster) if member else Key(namespace, bare)
        self._pass.subscribe(members, key)
        if member and not member.is_down_for_good:
            return verbs_in(self._members, self._pass, key)
        if member is None and (seconds := members.departures.seconds_to_wait_for(name)) > 0:
            self._pass.repeat_within(seconds)
            message = f"cluster {name} has left the fleet, and is waited for in case it comes back"
            raise Wait(message, after=seconds, reason="ClusterNotFound")
        return None

    async def _abandon(self, cluster: str, why: str) -> None:
        owner = self._pass.owner
        reporter, namespace = owner.reporter, owner.meta.namespace
        if namespace and await is_terminating(owner.cache.api, namespace):
            # A terminating namespace accepts no new Events, so report on the Namespace itself.
            about = msgspec.structs.replace(
                owner.id, kind=_NAMESPACE, key=Key("", namespace), uid=""
            )
            reporter = reporter._replace(about=about)
        self._members.departures.count_abandoned(cluster)
        reporter.warn(
            "ChildrenAbandoned",
            f"cluster {cluster} {why}, so any children of {owner} remain in it: "
            f"they have the label {OWNER_LABEL}={owner.meta.uid}",
        )

    async def _retain(self, name: str) -> None:
        """Marks the children in one cluster as retained.

        They are kept whether or not this succeeds, so a failure is only logged.
        """
        if (member := self._members.by_name.get(name)) is None:
            self._reach(name)  # This waits for a cluster that may come back.
            return
        self._pass.subscribe(self._members, key := key_of(member.cluster))
        try:
            verbs = verbs_in(self._members, self._pass, key)
            await verbs.run(verbs.cleanup.retain())
        except Undecided:
            # The cluster is still being connected, as after a restart, so try again later.
            raise
        except (Wait, Error) as error:
            log = self._pass.log
            log.warning("Could not mark its children in %s as retained: %s", name, str(error))
