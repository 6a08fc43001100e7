"""Delays that double with each failure in a row."""

import random
from typing import NamedTuple

POLL_SPREAD = 0.1


class Backoff(NamedTuple):
    """Times are in seconds."""

    first: float
    longest: float

    def delay(self, failures: int) -> float:
        """The delay after so many failures in a row, counting from one."""
        return min(self.first * 2.0 ** min(failures - 1, 64), self.longest)

    def jittered(self, failures: int) -> float:
        """From half of that delay to all of it, so that those who fail together retry apart."""
        return self.delay(failures) * random.uniform(0.5, 1)


def spread(interval: float, share: float = POLL_SPREAD) -> float:
    """An interval less up to a share of it at random, so that polls that began together part."""
    return interval * random.uniform(1 - share, 1)
