"""Whether a series of measurements keeps growing.

A noisy series is cut into eight blocks, and judged by the seven differences between their medians.
Medians absorb spikes, and differences tame autocorrelation and one-off steps, any of which makes
an ordinary regression cry leak.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

BLOCKS = 8
SPANS = 3


@dataclass(frozen=True, slots=True)
class Trend:
    steps: tuple[float, ...]
    """The growth from each block to the next, per measurement."""

    @classmethod
    def of(
        cls,
        values: Sequence[float],
        middle: Callable[[Sequence[float]], float] = statistics.median,
    ) -> Self:
        """Computes the trend, without the first few values if they do not fill blocks evenly."""
        size = len(values) // BLOCKS
        starts = range(len(values) % BLOCKS, len(values), size)
        middles = [middle(values[start : start + size]) for start in starts]
        return cls(tuple((later - earlier) / size for earlier, later in pairwise(middles)))

    @property
    def mean(self) -> float:
        return statistics.fmean(self.steps)

    @property
    def limit(self) -> float:
        """The upper bound on growth, with 95% confidence."""
        return self.mean + self._margin(0.05)

    @property
    def unseen(self) -> float:
        """The growth that may have gone unseen. A fall, which may be chance, does not lower it."""
        return max(0, self.mean) + self._margin(0.05)

    def clean(self, floor: float) -> bool:
        return self.limit < floor

    def suspect(self, floor: float) -> bool:
        return not self.clean(floor) and self.mean > self._margin(0.05)

    def grows(self, floor: float) -> bool:
        """Whether there is growth, and by the best estimate it is more than the floor."""
        return self.suspect(floor) and self.mean > floor

    def leaks(self, floor: float, suspects: int) -> bool:
        """Whether new measurements confirm a leak. The test is stricter for more `suspects`."""
        sure = self.mean > self._margin(0.01 / suspects)
        unabated = statistics.fmean(self.steps[-2:]) > self.mean / 2
        return sure and unabated and self.mean > floor

    def _margin(self, level: float) -> float:
        return student(level) * statistics.stdev(self.steps) / math.sqrt(len(self.steps))


def student(level: float) -> float:
    """What Student's t exceeds with this probability, at six degrees of freedom."""
    low, high = 0.0, 1000.0
    while high - low > 1e-9:
        t = (low + high) / 2
        rest = 6 / (6 + t * t)
        tail = (1 - math.sqrt(1 - rest) * (1 + rest / 2 + 3 * rest * rest / 8)) / 2
        low, high = (t, high) if tail > level else (low, t)
    return low


def climbs(counts: Sequence[float], least: float = 1, *, late: bool = False) -> bool:
    """Whether an exact count rose by `least` or more from each reading to the next.

    With `late`, the first step is not required to rise.
    """
    steps = pairwise(counts[1:] if late else counts)
    return len(counts) > SPANS and all(b - a >= least for a, b in steps)
