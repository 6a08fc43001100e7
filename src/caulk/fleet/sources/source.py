"""What a source of clusters is, and the roster that it keeps."""

import abc
import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING

from caulk.cache.cache import Cache
from caulk.fleet.cluster import Cluster
from caulk.fleet.kubeconfigs import MISSING, Login, Trouble, read_untrusted
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.permissions import Need

if TYPE_CHECKING:
    from caulk.fleet.members import Members


class Source(abc.ABC):
    """Says which clusters there are. Subclass it for an inventory of your own."""

    @abc.abstractmethod
    async def follow(self, roster: "Roster") -> None:
        """Keeps the roster current until cancelled, or fills it and returns.

        The operator starts once it is `complete`, and stops with any error raised here.
        """

    def _needs(self) -> Iterable[Need]:
        return ()


class Roster:
    """The clusters of a running fleet, as their source sees them. No method waits or connects."""

    def __init__(self, members: "Members") -> None:
        self._members: Members | None = members
        self._cache: Cache = members.run.cache
        self._complete = asyncio.Event()
        self._behind = False
        self._kind: Kind | None = None
        """That of the objects which describe the clusters, if objects do."""

    def put(self, cluster: Cluster, kubeconfig: bytes | str | None) -> None:
        """Adds or updates a cluster. With `None` it exists, but cannot be reached yet.

        The kubeconfig is not trusted. A bad one marks this cluster as down, and raises nothing.
        """
        if kubeconfig is None:
            self._put(cluster, Trouble(MISSING, "it has no kubeconfig yet"))
        else:
            self._put(cluster, read_untrusted(kubeconfig, "its kubeconfig"))

    def remove(self, name: str, *, namespace: str = "") -> None:
        """Forgets a cluster. Unless it soon returns, its children are left there and reported."""
        if self._members:
            self._members.remove(Key(namespace, name))

    def complete(self) -> None:
        """Says that every cluster has been put, so that any other may be taken not to exist."""
        self._complete.set()

    def _put(self, cluster: Cluster, login: Login) -> None:
        if self._members:
            self._members.put(cluster, login)
