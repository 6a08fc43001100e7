"""What a source of clusters is, and the roster that it keeps."""

import abc
from collections.abc import Iterable
from functools import singledispatch

from caulk.fleet.cluster import Cluster
from caulk.fleet.feed import Feed
from caulk.fleet.kubeconfigs import MISSING, Unavailable, read_untrusted
from caulk.kube.wire import Key
from caulk.runtime.library import RbacRule


class Source(abc.ABC):
    """Says which clusters there are. Subclass it for an inventory of your own."""

    @abc.abstractmethod
    async def follow(self, roster: "Roster") -> None:
        """Keeps the roster current until cancelled, or fills it and returns.

        The operator starts once it is `complete`, and stops with any error raised here.
        """


@singledispatch
def rules_of(source: Source) -> Iterable[RbacRule]:
    """The RBAC rules that the operator needs in order to follow a source.

    The built-in sources register theirs here, since a method would become a public name.
    """
    return ()


class Roster:
    """The clusters of a running fleet, as their source sees them. No method waits or connects."""

    def __init__(self, feed: Feed) -> None:
        self._inner = feed

    def put(self, cluster: Cluster, kubeconfig: bytes | str | None) -> None:
        """Adds or updates a cluster. With `None` it exists, but cannot be reached yet.

        The kubeconfig is not trusted. A bad one marks this cluster as down, and raises nothing.
        """
        if kubeconfig is None:
            self._inner.put(cluster, Unavailable(MISSING, "it has no kubeconfig yet"))
        else:
            self._inner.put(cluster, read_untrusted(kubeconfig, "its kubeconfig"))

    def remove(self, name: str, *, namespace: str = "") -> None:
        """Forgets a cluster. Unless it soon returns, its children are left there and reported."""
        self._inner.remove(Key(namespace, name))

    def complete(self) -> None:
        """Says that every cluster has been put, so that any other may be taken not to exist."""
        self._inner.complete.set()
