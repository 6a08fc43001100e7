"""Plain counters, which metrics are read from when somebody asks.

Nothing is registered anywhere, so a series ends with the thing that it counts.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

# controller-runtime's buckets, so that dashboards' quantiles keep their meaning.
PASS_BUCKETS = (
    *(0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8),
    *(0.9, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30),
    *(40, 50, 60),
)
WEBHOOK_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
QUEUE_BUCKETS = tuple(10.0**exponent for exponent in range(-8, 4))


class Histogram:
    def __init__(self, bounds: Sequence[float]) -> None:
        self.bounds = bounds
        self.counts = [0] * (len(bounds) + 1)
        """The count in each bucket alone. The last bucket is for values above every bound."""
        self.sum = 0.0

    def observe(self, value: float) -> None:
        self.counts[bisect_left(self.bounds, value)] += 1
        self.sum += value


@dataclass(slots=True)
class QueueCounters:
    adds: int = 0
    retries: int = 0
    waiting: Histogram = field(default_factory=lambda: Histogram(QUEUE_BUCKETS))
    working: Histogram = field(default_factory=lambda: Histogram(QUEUE_BUCKETS))


@dataclass(slots=True)
class PassCounters:
    results: Counter[str] = field(default_factory=Counter)
    """Passes by result, in controller-runtime's words: success, error, requeue, requeue_after."""
    terminal_errors: int = 0
    panics: int = 0
    """Exceptions that point at a mistake in the code."""
    timeouts: int = 0
    writes_skipped: int = 0
    finalizers_lost: int = 0
    seconds: Histogram = field(default_factory=lambda: Histogram(PASS_BUCKETS))


@dataclass(slots=True)
class WebhookCounters:
    requests: Counter[int] = field(default_factory=Counter)
    """The number of requests, by HTTP status."""
    in_flight: int = 0
    seconds: Histogram = field(default_factory=lambda: Histogram(WEBHOOK_BUCKETS))
