"""Counting everything that a run holds."""

import asyncio
from collections.abc import Sequence

from caulk.cache.cache import KindStatistics
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.state.controller import RunningController, RunResources
from caulk.runtime.state.statistics import ControllerStatistics, Statistics


def count(
    resources: RunResources, controllers: Sequence[RunningController], remote: RemoteClusters | None
) -> Statistics:
    caches = [resources.cache, *(remote.caches if remote else ())]
    sources = [source for cache in caches for source in cache]
    cached: dict[str, KindStatistics] = {}
    for kind, more in (each for cache in caches for each in cache.statistics().items()):
        so_far = cached.get(kind, KindStatistics(0, 0))
        cached[kind] = KindStatistics(so_far.objects + more.objects, so_far.bytes + more.bytes)
    subscriptions = sum(source.subscriptions for source in sources)
    return Statistics(
        tasks=len(asyncio.all_tasks()),
        threads=len(resources.threads),
        watches=sum(len(source.watchers) for source in sources),
        subscriptions=subscriptions + (remote.subscriptions if remote else 0),
        clusters=remote.clusters if remote else 0,
        connected=remote.connected if remote else 0,
        events=resources.recorder.remembered,
        connections=sum(cache.api.transport.statistics().connections for cache in caches),
        pools={spec.name: len(pool.connections) for spec, pool in resources.pools.items()},
        cached=cached,
        controllers={each.spec.name: _count_controller(each) for each in controllers},
    )


def _count_controller(running: RunningController) -> ControllerStatistics:
    return ControllerStatistics(
        objects=len(running.objects),
        queued=len(running.queue),
        running=len(running.queue.active),
        timers=len(running.queue.timers),
        daemons=running.live_daemons,
        secrets=len(running.shared_secrets),
        schemas=len(running.merge_rules),
        children=sum(
            len(each.applied) + len(each.refused or ())
            for state in running.objects.values()
            for each in state.cluster_states
        ),
    )
