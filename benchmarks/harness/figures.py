"""One measured number, and what it must reach."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

MIB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: float
    """caulk's."""
    unit: str = ""
    _: KW_ONLY
    at_most: float | None = None
    at_least: float | None = None
    peers: Mapping[str, float] = field(default_factory=dict)
    """The same figure for other runtimes, by name."""
    note: str = ""

    @property
    def met(self) -> bool | None:
        """`None` if it has no target."""
        if self.at_most is not None:
            return self.value <= self.at_most
        if self.at_least is not None:
            return self.value >= self.at_least
        return None

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"≤ {self.show(self.at_most)}"
        if self.at_least is not None:
            return f"≥ {self.show(self.at_least)}"
        return ""

    def show(self, value: float) -> str:
        return f"{number(value)} {self.unit}".strip()


def number(value: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 3):.3g}"


def spread(samples: Sequence[float], unit: str) -> str:
    low, middle, high = map(number, (min(samples), statistics.median(samples), max(samples)))
    return f"median {middle} {unit} of {len(samples)}, from {low} to {high}"
