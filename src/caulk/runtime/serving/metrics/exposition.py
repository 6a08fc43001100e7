"""Prometheus's text format, for a run's metrics and whatever else the process has registered."""

import logging
from collections.abc import Iterator, Sequence
from itertools import accumulate

from prometheus_client import REGISTRY, Metric, ProcessCollector, generate_latest

from caulk.runtime.state.counters import Histogram
from caulk.runtime.state.metrics import Family

log = logging.getLogger("caulk")

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class Exposition:
    """Renders metrics without registering them with prometheus_client.

    So two operators in one process cannot clash, and a stopped one leaves nothing in the registry.
    """

    def __init__(self) -> None:
        self._process = ProcessCollector(registry=None)
        self._logged: set[str] = set()

    def render(self, families: Sequence[Family]) -> bytes:
        """Returns the text of a scrape. It blocks for as long as users' collectors do."""
        metrics = [_metric(family) for family in families]
        ours = {name for family in families for name in family.names}
        process = list(self._process.collect())
        of_the_process = {name for metric in process for name in _names(metric)}
        text = [_text(metric) for metric in (*metrics, *process)]
        try:
            for metric in REGISTRY.collect():
                if clashes := _names(metric) & ours:
                    self._log_once(f"Leaving out {min(clashes)}: caulk has a metric of that name")
                elif not _names(metric) & of_the_process:
                    # The default registry usually has the process's metrics too, and they must not
                    # appear twice.
                    text.append(_text(metric))
        except Exception as error:
            self._log_once(f"A Prometheus collector raised {type(error).__name__}", error)
        return b"".join(text)

    def _log_once(self, message: str, error: Exception | None = None) -> None:
        if message not in self._logged:
            self._logged.add(message)
            log.warning("%s", message, exc_info=error)


class _Only:
    def __init__(self, metric: Metric) -> None:
        self._metric = metric

    def collect(self) -> list[Metric]:
        return [self._metric]


def _text(metric: Metric) -> bytes:
    return generate_latest(_Only(metric))


def _names(metric: Metric) -> set[str]:
    """Returns the names that a metric has in a scrape.

    The library stores a counter's name without its suffix.
    """
    suffix = {"counter": "_total", "info": "_info"}.get(metric.type, "")
    return {metric.name + suffix, *(sample.name for sample in metric.samples)}


def _metric(family: Family) -> Metric:
    name = family.name
    metric = Metric(
        name.removesuffix("_total") if family.type == "counter" else name, family.help, family.type
    )
    for values, value in family.series.items():
        # One lone surrogate in one object's label would otherwise fail the whole scrape.
        encodable = (each.encode(errors="replace").decode() for each in values)
        labels = dict(zip(family.labels, encodable, strict=True))
        if isinstance(value, Histogram):
            for bound, count in _buckets(value):
                metric.add_sample(f"{name}_bucket", {**labels, "le": bound}, count)
            metric.add_sample(f"{name}_sum", labels, value.sum)
            metric.add_sample(f"{name}_count", labels, sum(value.counts))
        else:
            metric.add_sample(name, labels, value)
    return metric


def _buckets(histogram: Histogram) -> Iterator[tuple[str, int]]:
    """Bounds are written as Go writes them, since queries match ``le="1"`` as text."""
    bounds = [*(f"{bound:g}" for bound in histogram.bounds), "+Inf"]
    return zip(bounds, accumulate(histogram.counts), strict=True)
