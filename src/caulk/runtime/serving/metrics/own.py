"""caulk's own metrics: what an operator holds, and what its guards have found."""

from collections.abc import Iterator

from caulk.kube.watch import Watcher
from caulk.runtime.serving.view import RunView
from caulk.runtime.state.metrics import Family, Labels, counter, gauge


def families(run: RunView) -> Iterator[Family]:
    held = run.statistics()
    yield gauge("caulk_tasks", "Tasks on the event loop.", (), {(): held.tasks})
    yield gauge("caulk_threads", "Unfinished calls that run in threads.", (), {(): held.threads})
    yield gauge("caulk_api_connections", "Connections to API servers.", (), {(): held.connections})
    yield gauge(
        "caulk_pool_connections",
        "Connections that a pool holds, lent or idle.",
        ("pool",),
        {(pool,): count for pool, count in held.pools.items()},
    )
    yield gauge(
        "caulk_cached_objects",
        "Objects kept in memory.",
        ("kind",),
        {(kind,): each.objects for kind, each in held.cached.items()},
    )
    yield gauge(
        "caulk_cached_bytes",
        "The size of the objects kept in memory, compressed as they are.",
        ("kind",),
        {(kind,): each.bytes for kind, each in held.cached.items()},
    )
    yield gauge(
        "caulk_daemons",
        "Daemons that are running, waiting to be restarted, or still ending.",
        ("controller",),
        {(each.spec.name,): each.live_daemons for each in run.controllers if each.spec.daemon},
    )
    yield from _watches(run)
    yield counter(
        "caulk_writes_skipped_total",
        "Writes that were not sent, since they would have changed nothing.",
        ("controller",),
        {(each.spec.name,): each.counters.writes_skipped for each in run.controllers},
    )
    yield counter(
        "caulk_finalizers_lost_total",
        "Objects that were deleted without their cleanup, since somebody removed the finalizer.",
        ("controller",),
        {(each.spec.name,): each.counters.finalizers_lost for each in run.controllers},
    )
    yield counter(
        "caulk_guard_findings_total",
        "Times that a leak guard found something. The log says what.",
        ("guard",),
        {(guard,): count for guard, count in run.guards.findings.counts.items()},
    )


def _watches(run: RunView) -> Iterator[Family]:
    by_kind: dict[Labels, list[Watcher]] = {}
    for source in (source for cache in run.caches for source in cache):
        kind = f"{source.kind.api_version}/{source.kind.kind}"
        by_kind.setdefault((kind,), []).extend(source.watchers)
    yield gauge(
        "caulk_watches",
        "Watches: one for each selection and namespace.",
        ("kind",),
        {key: len(watchers) for key, watchers in by_kind.items()},
    )
    yield gauge(
        "caulk_watches_failing",
        "Watches that are being retried, so that the cache may be out of date.",
        ("kind",),
        {key: sum(w.error is not None for w in watchers) for key, watchers in by_kind.items()},
    )
