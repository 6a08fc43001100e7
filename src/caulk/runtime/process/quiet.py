"""Waiting until an operator has nothing left to do, for tests and ``--once``.

An empty queue is not enough, since a change may be on its way. So the caches are compared with
the server, and the operator is quiet only if it was idle from before that until after.
"""

import asyncio

from caulk.kube.api import Api
from caulk.kube.errors import Error
from caulk.runtime.process.run import Run

HORIZON = 1.0
"""A retry after an error is work to do if it is due within this many seconds. Polls are not."""
_INTERVAL = 0.01


async def until_quiet(
    run: Run, server: Api, ended: asyncio.Future[None], timeout: float | None
) -> None:
    """Waits until the run is idle and its caches match `server`.

    That may be a more direct route to the API server than the operator's own, which may pass
    through a proxy.
    """
    obstacle: str | None = "it has not started"
    try:
        async with asyncio.timeout(timeout):
            while not ended.done():
                mark = _activity(run)
                obstacle = pending_work(run) or await _lag(run, server) or pending_work(run)
                if obstacle is None and mark == _activity(run):
                    return
                obstacle = obstacle or "passes keep running"
                await asyncio.sleep(_INTERVAL)
    except TimeoutError:
        raise TimeoutError(f"the operator is not quiet after {timeout:g} s: {obstacle}") from None
    ended.result()
    raise Error("the operator has stopped")


def _activity(run: Run) -> int:
    return sum(running.queue.counters.adds for running in run.controllers)


def pending_work(run: Run) -> str | None:
    """Describes the work that the run still has to do, if there is any."""
    if run.leadership and not run.leadership.leading and any(len(e.queue) for e in run.controllers):
        return "it is not the leader"
    soon = asyncio.get_running_loop().time() + HORIZON
    for running in run.controllers:
        queue, kind = running.queue, running.spec.kind.kind
        for key in (*queue.active, *queue.urgent, *queue.routine)[:1]:
            return f"{kind} {key} is being reconciled"
        for key in (key for key, each in running.daemons.items() if each.cancelled):
            return f"the daemon of {kind} {key} is ending"
        for key, (due, _) in queue.timers.items():
            if (state := running.objects.get(key)) and state.failures and due < soon:
                return f"{kind} {key} keeps failing: {state.last_problem}"
    if busy := run.remote_clusters and run.remote_clusters.busy:
        return busy
    return None if run.recorder.idle else "events are being written"


async def _lag(run: Run, server: Api) -> str | None:
    """Describes a cache that is behind its server, if there is one."""
    sources = [(source, server) for source in run.cache]
    # A kind that a remote cluster refuses to list may never be filled.
    sources += [(s, cache.api) for cache in run.caches[1:] for s in cache if s.synced]
    for source, api in sources:
        try:
            if not await source.caught_up(api):
                errors = (f": {each.error}" for each in source.watchers if each.error)
                return f"its cache of {source.kind} is behind{next(errors, '')}"
        except Error as error:
            return f"{source.kind} cannot be listed: {error}"
    return None
