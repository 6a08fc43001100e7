"""controller-runtime's metrics, under its names and labels, so that dashboards carry over."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import urlsplit

from caulk.runtime.engine import Engine
from caulk.runtime.serving.metrics.family import Family, Labels, counter, gauge, histogram
from caulk.runtime.tally import WebhookTally

if TYPE_CHECKING:
    from caulk.runtime.run import Run

Replies: TypeAlias = Counter[tuple[str, int | None]]
"""The API server's, by method and status."""

_RESULTS = ("success", "error", "requeue", "requeue_after")
_URGENT, _ROUTINE = "0", "-100"


def families(run: "Run", replies: Replies) -> Iterator[Family]:
    yield from _passes(run.engines)
    yield from _queues(run.engines)
    yield from _webhooks(run.webhook_tallies)
    host = urlsplit(run.client.server).netloc.rpartition("@")[2]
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
        {(run.leadership.name,): run.leadership.leading} if run.leadership else {},
    )


def _passes(running: Sequence[Engine]) -> Iterator[Family]:
    labels = ("controller",)
    engines: dict[Labels, Engine] = {(each.controller.name,): each for each in running}
    tallies = {key: engine.tally for key, engine in engines.items()}
    yield counter(
        "controller_runtime_reconcile_total",
        "Passes, by how they ended.",
        (*labels, "result"),
        {(*key, word): tally.results[word] for key, tally in tallies.items() for word in _RESULTS},
    )
    yield counter(
        "controller_runtime_reconcile_errors_total",
        "Passes that failed.",
        labels,
        {key: tally.results["error"] for key, tally in tallies.items()},
    )
    yield counter(
        "controller_runtime_terminal_reconcile_errors_total",
        "Passes that failed and are not retried.",
        labels,
        {key: tally.terminal_errors for key, tally in tallies.items()},
    )
    yield counter(
        "controller_runtime_reconcile_panics_total",
        "Passes that raised an error which points to a bug.",
        labels,
        {key: tally.panics for key, tally in tallies.items()},
    )
    yield counter(
        "controller_runtime_reconcile_timeouts_total",
        "Passes that ran out of time.",
        labels,
        {key: tally.timeouts for key, tally in tallies.items()},
    )
    yield histogram(
        "controller_runtime_reconcile_time_seconds",
        "How long passes took.",
        labels,
        {key: tally.seconds for key, tally in tallies.items()},
    )
    yield gauge(
        "controller_runtime_active_workers",
        "Passes under way.",
        labels,
        {key: len(engine.queue.active) for key, engine in engines.items()},
    )
    yield gauge(
        "controller_runtime_max_concurrent_reconciles",
        "The most passes that may run at once.",
        labels,
        {key: engine.controller._workers for key, engine in engines.items()},
    )


def _queues(running: Sequence[Engine]) -> Iterator[Family]:
    labels, now = ("name", "controller"), asyncio.get_running_loop().time()
    queues = {(each.controller.name,) * len(labels): each.queue for each in running}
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
        {key: queue.tally.adds for key, queue in queues.items()},
    )
    yield counter(
        "workqueue_retries_total",
        "Retries and polls that were scheduled.",
        labels,
        {key: queue.tally.retries for key, queue in queues.items()},
    )
    yield histogram(
        "workqueue_queue_duration_seconds",
        "How long objects waited for a worker.",
        labels,
        {key: queue.tally.waiting for key, queue in queues.items()},
    )
    yield histogram(
        "workqueue_work_duration_seconds",
        "How long objects kept a worker.",
        labels,
        {key: queue.tally.working for key, queue in queues.items()},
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


def _webhooks(tallies: Mapping[str, WebhookTally]) -> Iterator[Family]:
    yield counter(
        "controller_runtime_webhook_requests_total",
        "Calls of a webhook, by HTTP status.",
        ("webhook", "code"),
        {
            (path, str(code)): tally.requests[code]
            for path, tally in tallies.items()
            for code in sorted({200, 500, *tally.requests})  # an error rate needs both from zero
        },
    )
    yield histogram(
        "controller_runtime_webhook_latency_seconds",
        "How long a webhook took to answer.",
        ("webhook",),
        {(path,): tally.seconds for path, tally in tallies.items()},
    )
    yield gauge(
        "controller_runtime_webhook_requests_in_flight",
        "Calls of a webhook under way.",
        ("webhook",),
        {(path,): tally.in_flight for path, tally in tallies.items()},
    )
