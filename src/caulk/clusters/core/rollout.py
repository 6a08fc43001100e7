"""The arithmetic of a rolling update."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from caulk.clusters.api.base import RollingUpdate


class Size(NamedTuple):
    """Of one MachineSet."""

    wanted: int
    present: int
    """Those that are being deleted too."""
    available: int


class Bounds(NamedTuple):
    replicas: int
    most: int
    """Machines that may exist."""
    least: int
    """Machines that must stay available."""

    @classmethod
    def of(cls, replicas: int, rolling: RollingUpdate) -> "Bounds":
        def amount(given: int | str | None, default: int, rounded: Callable[[float], int]) -> int:
            if isinstance(given, str) and given.endswith("%"):
                return rounded(replicas * int(given[:-1]) / 100)
            return default if given is None else int(given)

        surge = amount(rolling.max_surge, 1, math.ceil)
        unavailable = amount(rolling.max_unavailable, 0, math.floor)
        if not surge and not unavailable:  # which could never move
            unavailable = 1
        return cls(replicas, replicas + surge, max(replicas - unavailable, 0))


def step(bounds: Bounds, new: Size, old: Sequence[Size]) -> tuple[int, list[int]]:
    """What the new set and each old one should want next."""
    room = bounds.most - sum(max(each.wanted, each.present) for each in old)
    grown = min(bounds.replicas, max(new.wanted, room))

    # Old Machines that are unavailable go first, but only as new ones prove themselves: when a
    # cluster is out of reach they all look so.
    proven = min(grown, new.available)
    budget = sum(each.wanted for each in old) + proven - bounds.least
    spare = sum(min(each.wanted, each.available) for each in old) + proven - bounds.least
    shrunk = []
    for each in old:
        idle = max(min(each.wanted - each.available, budget), 0)
        busy = max(min(each.wanted - idle, budget - idle, spare), 0)
        budget, spare = budget - idle - busy, spare - busy
        shrunk.append(each.wanted - idle - busy)
    return grown, shrunk
