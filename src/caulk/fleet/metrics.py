"""The fleet's metrics.

Those with Cluster API's names are read from the members, so a removed cluster leaves no series.
"""

from collections.abc import Iterable, Iterator, Mapping

from caulk.fleet.member import Member
from caulk.runtime.library import metrics

_LABELS = ("cluster_name", "cluster_namespace")


def families(members: Iterable[Member], abandoned: Mapping[str, int]) -> Iterator[metrics.Family]:
    named: dict[metrics.Labels, Member] = {
        (m.cluster.name, m.cluster.namespace): m for m in members
    }
    probed = {labels: member for labels, member in named.items() if member.last_probe}
    yield metrics.gauge(
        "capi_cluster_cache_connection_up",
        "Whether the cluster is connected.",
        _LABELS,
        {labels: member.unavailable is None for labels, member in named.items()},
    )
    yield metrics.gauge(
        "capi_cluster_cache_healthcheck",
        "Whether the cluster's last probe succeeded.",
        _LABELS,
        {labels: not member.failures for labels, member in probed.items()},
    )
    yield metrics.counter(
        "capi_cluster_cache_healthchecks_total",
        "Probes and attempts to connect, by how they ended.",
        (*_LABELS, "status"),
        {
            (*labels, status): count
            for labels, member in probed.items()
            for status, count in member.probes.items()
        },
    )
    parts = {name: name.rpartition("/") for name in abandoned}
    yield metrics.counter(
        "caulk_remote_children_abandoned_total",
        "Objects whose children were left in a cluster, since it could no longer be reached.",
        _LABELS,
        {(parts[name][2], parts[name][0]): count for name, count in abandoned.items()},
    )
