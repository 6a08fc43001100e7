"""controller-runtime's metrics, under its names and labels, so that dashboards carry over."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias
from urllib.parse import urlsplit

from caulk.runtime.serving.view import RunView
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.counters import WebhookCounters
from caulk.runtime.state.metrics import Family, Labels, counter, gauge, histogram

Replies: TypeAlias = Counter[tuple[str, int | None]]
"""The number of the API server's replies, by method and status."""

_RESULTS = ("success", "error", "requeue", "requeue_after")
_URGENT, _ROUTINE = "0", "-100"


def families(run: RunView, replies: Replies) -> Iterator[Family]:
    yield from _passes(run.controllers)
    yield from _queues(run.controllers)
    yield from _webhooks(run.webhook_counters)
    host = urlsplit(run.server).netloc.rpartition("@")[2]
    yield counter(
        "rest_client_requests_total",
        "Requests to the API server, each attempt counted.",
        ("code", "method", "host"),
        {(str(code or "<error>"), method, host): n for (method, code), n in replies.items()},
    )
    yield gauge(
        "leader_election_master_status",
        "1 while this replica holds the Lease, and 0 while it stands by.",
        ("name",),
        {(name,): leading for name, leading in run.leases().items()},
    )


def _passes(running: Sequence[RunningController]) -> Iterator[Family]:
    labels = ("controller",)
    by_name: dict[Labels, RunningController] = {(each.spec.name,): each for each in running}
    counters_of = {key: running.counters for key, running in by_name.items()}
    yield counter(
        "controller_runtime_reconcile_total",
        "Passes, by how they ended.",
        (*labels, "result"),
        {
            (*key, word): counters.results[word]
            for key, counters in counters_of.items()
            for word in _RESULTS
        },
    )
    yield counter(
        "controller_runtime_reconcile_errors_total",
        "Passes that failed.",
        labels,
        {key: counters.results["error"] for key, counters in counters_of.items()},
    )
    yield counter(
        "controller_runtime_terminal_reconcile_errors_total",
        "Passes that failed and are not retried.",
        labels,
        {key: counters.terminal_errors for key, counters in counters_of.items()},
    )
    yield counter(
        "controller_runtime_reconcile_panics_total",
        "Passes that raised an error which points to a bug.",
        labels,
        {key: counters.panics for key, counters in counters_of.items()},
    )
    yield counter(
        "controller_runtime_reconcile_timeouts_total",
        "Passes that ran out of time.",
        labels,
        {key: counters.timeouts for key, counters in counters_of.items()},
    )
    yield histogram(
        "controller_runtime_reconcile_time_seconds",
        "How long passes took.",
        labels,
        {key: counters.seconds for key, counters in counters_of.items()},
    )
    yield gauge(
        "controller_runtime_active_workers",
        "Passes under way.",
        labels,
        {key: len(running.queue.active) for key, running in by_name.items()},
    )
    yield gauge(
        "controller_runtime_max_concurrent_reconciles",
        "The most passes that may run at once.",
        labels,
        {key: running.spec.workers for key, running in by_name.items()},
    )


def _queues(running: Sequence[RunningController]) -> Iterator[Family]:
    labels, now = ("name", "controller"), asyncio.get_running_loop().time()
    queues = {(each.spec.name,) * len(labels): each.queue for each in running}
    ages = {key: [now - at for at in queue.active.values()] for key, queue in queues.items()}
    yield gauge(
        "workqueue_depth",
        "Objects waiting for a worker.",
        (*labels, "priority"),
        {
            (*key, priority): len(line)
            for key, queue in queues.items()
            for priority, line in ((_URGENT, queue.urgent), (_ROUTINE, queue.routine))
        },
    )
    yield counter(
        "workqueue_adds_total",
        "Times that an object was queued.",
        labels,
        {key: queue.counters.adds for key, queue in queues.items()},
    )
    yield counter(
        "workqueue_retries_total",
        "Retries and polls that were scheduled.",
        labels,
        {key: queue.counters.retries for key, queue in queues.items()},
    )
    yield histogram(
        "workqueue_queue_duration_seconds",
        "How long objects waited for a worker.",
        labels,
        {key: queue.counters.waiting for key, queue in queues.items()},
    )
    yield histogram(
        "workqueue_work_duration_seconds",
        "How long objects kept a worker.",
        labels,
        {key: queue.counters.working for key, queue in queues.items()},
    )
    yield gauge(
        "workqueue_unfinished_work_seconds",
        "The ages of the passes under way, added up.",
        labels,
        {key: sum(each) for key, each in ages.items()},
    )
    yield gauge(
        "workqueue_longest_running_processor_seconds",
        "The age of the oldest pass under way.",
        labels,
        {key: max(each, default=0) for key, each in ages.items()},
    )


def _webhooks(counters_of: Mapping[str, WebhookCounters]) -> Iterator[Family]:
    yield counter(
        "controller_runtime_webhook_requests_total",
        "Calls of a webhook, by HTTP status.",
        ("webhook", "code"),
        {
            (path, str(code)): counters.requests[code]
            for path, counters in counters_of.items()
            # An error rate needs the series for 200 and 500 to exist from the start.
            for code in sorted({200, 500, *counters.requests})
        },
    )
    yield histogram(
        "controller_runtime_webhook_latency_seconds",
        "How long a webhook took to answer.",
        ("webhook",),
        {(path,): counters.seconds for path, counters in counters_of.items()},
    )
    yield gauge(
        "controller_runtime_webhook_requests_in_flight",
        "Calls of a webhook under way.",
        ("webhook",),
        {(path,): counters.in_flight for path, counters in counters_of.items()},
    )
