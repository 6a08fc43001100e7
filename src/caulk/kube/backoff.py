"""Delays that double with each failure in a row."""

import random
from typing import NamedTuple

POLL_SPREAD = 0.1


class Backoff(NamedTuple):
    """An exponential back-off, from the `first` delay up to the `longest`, in seconds."""

    first: float
    longest: float

    def delay(self, failures: int) -> float:
        """The delay after so many failures in a row, counting from one."""
        return min(self.first * 2.0 ** min(failures - 1, 64), self.longest)

    def jittered(self, failures: int) -> float:
        """A random 50% to 100% of `delay`, so that clients that fail together retry apart."""
        return self.delay(failures) * random.uniform(0.5, 1)


def spread(interval: float, share: float = POLL_SPREAD) -> float:
    """Shortens an interval by a random part of `share`, so that polls do not stay in step."""
    return interval * random.uniform(1 - share, 1)
