"""One measured number, and what it must reach."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

MIB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: float
    """The value that was measured for caulk."""
    unit: str = ""
    _: KW_ONLY
    at_most: float | None = None
    at_least: float | None = None
    peers: Mapping[str, float] = field(default_factory=dict)
    """The same figure for other runtimes, by name."""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The lowest and highest of several runs, by runtime."""
    basis: str = ""
    """Where the target comes from, if it follows a peer."""
    note: str = ""

    @classmethod
    def compared(
        cls,
        name: str,
        runs: Mapping[str, Sequence[float]],
        unit: str = "",
        *,
        at_most: float | None = None,
        within: Mapping[str, float] | None = None,
        note: str = "",
    ) -> Self:
        """Compares the runtimes' medians.

        The target is the strictest of `at_most` and the multiples of peers in `within`. A peer that
        did not run sets no target.
        """
        peers = {runtime: statistics.median(samples) for runtime, samples in runs.items()}
        ours = peers.pop("caulk")
        limits = {} if at_most is None else {"": at_most}
        for peer, factor in (within or {}).items():
            if peer in peers:
                scaled = f" ÷ {1 / factor:g}" if factor < 1 else f" * {factor:g}"
                limits[peer + (scaled if factor != 1 else "")] = peers[peer] * factor
        basis = min(limits, key=limits.__getitem__, default="")
        ranges = {runtime: (min(each), max(each)) for runtime, each in runs.items()}
        return cls(
            name,
            ours,
            unit,
            at_most=limits.get(basis),
            peers=peers,
            ranges=ranges,
            basis=basis,
            note=note,
        )

    @property
    def met(self) -> bool | None:
        """Whether the target is met, or `None` if the figure has no target."""
        if self.at_most is not None:
            return self.value <= self.at_most
        if self.at_least is not None:
            return self.value >= self.at_least
        return None

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"≤ {self.show(self.at_most)}" + (f" ({self.basis})" if self.basis else "")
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
