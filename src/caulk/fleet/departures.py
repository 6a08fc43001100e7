"""Clusters that have left the fleet while owners may still have children in them."""

import asyncio
import time
from collections import OrderedDict
from contextlib import suppress

import msgspec

from caulk.fleet.cluster import Cluster
from caulk.fleet.member import Member
from caulk.kube.api import Api
from caulk.kube.errors import ApiError, Error

RETURN_TIMEOUT = 20.0
"""The seconds in which a removed cluster may come back, as when its Secret is recreated."""
SWEEP_TIMEOUT = 300.0
"""The most seconds for which a cluster stays connected while its namespace is being deleted."""
MOST_COUNTED = 100


class Departures:
    def __init__(self) -> None:
        self.abandoned: OrderedDict[str, int] = OrderedDict()
        """For each recent cluster in which children were abandoned, the number of their owners."""
        self._first_deadline = time.monotonic() + RETURN_TIMEOUT
        self._deadlines: dict[str, float] = {}

    def note(self, cluster: Cluster) -> None:
        now = time.monotonic()
        if now > self._first_deadline:
            self._deadlines = {name: at for name, at in self._deadlines.items() if at > now}
        self._deadlines[str(cluster)] = now if cluster.deleting else now + RETURN_TIMEOUT

    def seconds_to_wait_for(self, name: str) -> float:
        """The seconds left to wait for an absent cluster to come back.

        A cluster that was never seen is waited for too, as it may have left just before start-up.
        """
        return self._deadlines.get(name, self._first_deadline) - time.monotonic()

    def count_abandoned(self, name: str) -> None:
        self.abandoned[name] = self.abandoned.pop(name, 0) + 1
        if len(self.abandoned) > MOST_COUNTED:
            self.abandoned.popitem(last=False)


def has_local_owners(member: Member) -> bool:
    """Whether the cluster is connected, and holds children of objects in its own namespace."""
    remotes = member.connection.remotes.values() if member.connection else ()
    namespace = member.cluster.namespace
    owners = (owner for remote in remotes for owner in remote.present_owners())
    return bool(namespace) and any(owner.namespace == namespace for owner in owners)


async def wait_for_namespace_cleanup(member: Member, home: Api) -> None:
    """Returns when the cluster may be dropped: at once, unless its namespace is being deleted.

    Deleting a namespace deletes the cluster's Secret and the owners in no fixed order. After that,
    only the connection that is still open can remove the owners' children.
    """
    if await is_terminating(home, member.cluster.namespace):
        member.mark_deleting()
        with suppress(TimeoutError):
            async with asyncio.timeout(SWEEP_TIMEOUT):
                while has_local_owners(member):
                    await asyncio.sleep(0.2)


async def is_terminating(api: Api, namespace: str) -> bool:
    """Whether a namespace is being deleted.

    Few roles may read a Namespace, so this tries to create an Event there, as a dry run.
    """
    event = {"metadata": {"generateName": "caulk-"}, "involvedObject": {"namespace": namespace}}
    try:
        await api.transport.request(
            "POST",
            f"/api/v1/namespaces/{namespace}/events",
            query={"dryRun": "All"},
            body=msgspec.json.encode(event),
            repeatable=True,
            fenced=False,
        )
    except Error as error:
        return isinstance(error, ApiError) and error.caused_by("NamespaceTerminating")
    return False
