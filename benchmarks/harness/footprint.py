"""What a population adds to an operator: the same work, done without it and with it."""

from dataclasses import dataclass
from typing import Self

from benchmarks.harness.process import BenchmarkedOperator


@dataclass(frozen=True, slots=True)
class Footprint:
    resident_mib: float
    peak_mib: float
    cpu_seconds: float

    @classmethod
    async def of(cls, process: BenchmarkedOperator) -> Self:
        await process.settled()
        return cls(process.resident_mib, process.peak_mib, process.cpu_seconds)

    def mib_over(self, baseline: Self) -> float:
        """The growth from the baseline's resting size to this peak, so that no spike is hidden."""
        return self.peak_mib - baseline.resident_mib

    def cpu_over(self, baseline: Self) -> float:
        return self.cpu_seconds - baseline.cpu_seconds
