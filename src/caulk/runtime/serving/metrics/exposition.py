"""Prometheus's text format, for a run's metrics and whatever else the process has registered.

prometheus_client is used only if something else has imported it. It brings an HTTP server, an HTTP
client and a mail parser, which together add a tenth to an idle operator's memory.
"""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from caulk.runtime.serving.metrics import process
from caulk.runtime.state.counters import Histogram
from caulk.runtime.state.metrics import Family

if TYPE_CHECKING:
    from prometheus_client import Metric

log = logging.getLogger("caulk")

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_IN_HELP = str.maketrans({"\\": r"\\", "\n": r"\n"})
_IN_LABELS = _IN_HELP | {ord('"'): r"\""}
_NOT_FINITE = {"inf": "+Inf", "-inf": "-Inf", "nan": "NaN"}


class Exposition:
    """Renders metrics without registering them with prometheus_client.

    So two operators in one process cannot clash, and a stopped one leaves nothing in the registry.
    """

    def __init__(self) -> None:
        self._logged: set[str] = set()

    def render(self, families: Sequence[Family]) -> bytes:
        """Returns the text of a scrape. It blocks for as long as users' collectors do."""
        # One lone surrogate in one object's label would otherwise fail the whole scrape.
        text = [
            "".join(_lines(each)).encode(errors="replace")
            for each in (*families, *process.families())
        ]
        if "prometheus_client" in sys.modules:
            text += self._registered({name for family in families for name in family.names})
        return b"".join(text)

    def _registered(self, ours: set[str]) -> Iterator[bytes]:
        from prometheus_client import REGISTRY, generate_latest

        try:
            for metric in REGISTRY.collect():
                if clashes := _names(metric) & ours:
                    self._log_once(f"Leaving out {min(clashes)}: caulk has a metric of that name")
                elif not _names(metric) & process.NAMES:
                    # The default registry usually has the process's metrics too, and they must not
                    # appear twice.
                    yield generate_latest(_Only(metric))
        except Exception as error:
            self._log_once(f"A Prometheus collector raised {type(error).__name__}", error)

    def _log_once(self, message: str, error: Exception | None = None) -> None:
        if message not in self._logged:
            self._logged.add(message)
            log.warning("%s", message, exc_info=error)


class _Only:
    def __init__(self, metric: "Metric") -> None:
        self._metric = metric

    def collect(self) -> list["Metric"]:
        return [self._metric]


def _names(metric: "Metric") -> set[str]:
    """Returns the names that a metric has in a scrape.

    The library stores a counter's name without its suffix.
    """
    suffix = {"counter": "_total", "info": "_info"}.get(metric.type, "")
    return {metric.name + suffix, *(sample.name for sample in metric.samples)}


def _lines(family: Family) -> Iterator[str]:
    name = family.name
    yield f"# HELP {name} {family.help.translate(_IN_HELP)}\n# TYPE {name} {family.type}\n"
    for values, value in family.series.items():
        labels = dict(zip(family.labels, values, strict=True))
        if isinstance(value, Histogram):
            for bound, count in _buckets(value):
                yield _sample(f"{name}_bucket", {**labels, "le": bound}, count)
            yield _sample(f"{name}_sum", labels, value.sum)
            yield _sample(f"{name}_count", labels, sum(value.counts))
        else:
            yield _sample(name, labels, value)


def _sample(name: str, labels: Mapping[str, str], value: float) -> str:
    pairs = ",".join(f'{key}="{labels[key].translate(_IN_LABELS)}"' for key in sorted(labels))
    series, number = f"{name}{{{pairs}}}" if pairs else name, repr(float(value))
    return f"{series} {_NOT_FINITE.get(number, number)}\n"


def _buckets(histogram: Histogram) -> Iterator[tuple[str, int]]:
    """Bounds are written as Go writes them, since queries match ``le="1"`` as text."""
    bounds = [*(f"{bound:g}" for bound in histogram.bounds), "+Inf"]
    return zip(bounds, accumulate(histogram.counts), strict=True)
