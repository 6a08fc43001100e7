"""One metric's series as plain values, which are safe to hand to another thread."""

import copy
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from caulk.runtime.state.counters import Histogram

Labels: TypeAlias = tuple[str, ...]


class Family(NamedTuple):
    type: Literal["counter", "gauge", "histogram"]
    name: str
    help: str
    labels: Labels
    series: Mapping[Labels, float | Histogram]
    """The value of each series, by the values of its labels."""

    @property
    def names(self) -> set[str]:
        """The sample names that this metric takes up in a scrape."""
        suffixes = ("_bucket", "_sum", "_count") if self.type == "histogram" else ()
        return {self.name, *(self.name + suffix for suffix in suffixes)}


def counter(name: str, help: str, labels: Labels, series: Mapping[Labels, float]) -> Family:
    return Family("counter", name, help, labels, series)


def gauge(name: str, help: str, labels: Labels, series: Mapping[Labels, float]) -> Family:
    return Family("gauge", name, help, labels, series)


def histogram(name: str, help: str, labels: Labels, series: Mapping[Labels, Histogram]) -> Family:
    return Family("histogram", name, help, labels, copy.deepcopy(series))
