"""A remote cluster, as its source describes it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from types import MappingProxyType

from caulk.kube.errors import UsageError
from caulk.kube.wire import Key, Meta


@dataclass(frozen=True, slots=True)
class Cluster:
    """A cluster of the fleet. This holds no credentials, so it is safe to print."""

    name: str
    _: KW_ONLY
    namespace: str = ""
    """If the cluster has no namespace, objects in every namespace can reach it."""
    uid: str = ""
    """A cluster with the same name and another UID is another cluster, and inherits nothing."""
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)
    deleting: bool = False
    """Once a cluster that is being deleted stops answering, children are left there and reported.
    """

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name and self.name.isprintable()):
            raise UsageError(f"{self.name!r} cannot name a cluster")
        object.__setattr__(self, "labels", MappingProxyType(dict(self.labels)))

    def __str__(self) -> str:
        return str(key_of(self))


def cluster_of(meta: Meta) -> Cluster:
    return Cluster(
        meta.name,
        namespace=meta.namespace,
        uid=meta.uid,
        labels=meta.labels,
        deleting=meta.deleting,
    )


def key_of(cluster: Cluster) -> Key:
    return Key(cluster.namespace, cluster.name)
