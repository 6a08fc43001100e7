"""What an operator's own metrics say of the work that it has yet to do."""

import math
import re
from typing import NamedTuple

from caulk.sandbox import prometheus

_DEPTH = "workqueue_depth"
_WORKERS = "controller_runtime_active_workers"
_TAKEN = "workqueue_queue_duration_seconds_count"
_FINISHED = "workqueue_work_duration_seconds_count"
_UNFINISHED = "workqueue_unfinished_work_seconds"
_ERRORS = "controller_runtime_reconcile_errors_total"
_RECONCILES = "controller_runtime_reconcile_total"
_THROTTLED = "rest_client_rate_limiter_duration_seconds_sum"
_REQUESTS = "rest_client_rate_limiter_duration_seconds_count"
_NAMES = (
    _DEPTH,
    _WORKERS,
    _TAKEN,
    _FINISHED,
    _UNFINISHED,
    _ERRORS,
    _RECONCILES,
    _THROTTLED,
    _REQUESTS,
)
# The page is read at every wait, so the many lines of other metrics are not parsed.
_LINE = re.compile(rf"\n((?:{'|'.join(_NAMES)})[{{ ].*)")


class QueueState(NamedTuple):
    pending: float | None
    """How many objects wait for a worker or are being reconciled, if the metrics tell."""
    finished: float
    failed: float
    throttled: float
    """The seconds for which the client's rate limiter has held requests back."""
    requests: float
    """How many requests have passed that rate limiter."""


def queue_state(page: str) -> QueueState | None:
    """Reads a page of metrics, or gives `None` if it says nothing of queues or throttling."""
    samples = prometheus.samples("\n".join(_LINE.findall(f"\n{page}")))
    if not samples:
        return None

    def total(name: str) -> float:
        # A queue whose depth has gone below zero must not hide the work in another.
        return sum(max(0, n) for n in samples.get(name, {}).values() if math.isfinite(n))

    if _FINISHED in samples and _TAKEN in samples:
        active = max(total(_WORKERS), total(_TAKEN) - total(_FINISHED))
    elif _WORKERS in samples:
        active = total(_WORKERS)
    else:  # client-go updates this gauge only twice a second, so it is the last resort.
        active = sum(seconds > 0 for seconds in samples.get(_UNFINISHED, {}).values())
    known = samples.keys() & {_WORKERS, _FINISHED, _UNFINISHED, _DEPTH}
    return QueueState(
        pending=total(_DEPTH) + active if known else None,
        finished=total(_RECONCILES) or total(_FINISHED),
        failed=total(_ERRORS),
        throttled=total(_THROTTLED),
        requests=total(_REQUESTS),
    )
