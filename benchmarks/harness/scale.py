"""Smaller populations, for working on the benchmarks themselves."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scale:
    factor: float

    def __call__(self, full_size: int) -> int:
        return max(1, round(full_size * self.factor))
