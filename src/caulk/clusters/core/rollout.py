"""The arithmetic of a rolling update."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from caulk.clusters.api.base import RollingUpdate


class Size(NamedTuple):
    """The numbers of Machines in one MachineSet."""

    wanted: int
    present: int
    """The Machines that exist, including those that are being deleted."""
    available: int


class Bounds(NamedTuple):
    replicas: int
    most: int
    """The most Machines that may exist."""
    least: int
    """The fewest Machines that must stay available."""

    @classmethod
    def of(cls, replicas: int, rolling: RollingUpdate) -> "Bounds":
        def amount(given: int | str | None, default: int, rounded: Callable[[float], int]) -> int:
            if isinstance(given, str) and given.endswith("%"):
                return rounded(replicas * int(given[:-1]) / 100)
            return default if given is None else int(given)

        surge = amount(rolling.max_surge, 1, math.ceil)
        unavailable = amount(rolling.max_unavailable, 0, math.floor)
        # With both at zero, a rollout could never advance.
        if not surge and not unavailable:
            unavailable = 1
        return cls(replicas, replicas + surge, max(replicas - unavailable, 0))


def step(bounds: Bounds, new: Size, old: Sequence[Size]) -> tuple[int, list[int]]:
    """Returns the next number of replicas for the new set and for each old one."""
    room = bounds.most - sum(max(each.wanted, each.present) for each in old)
    grown = min(bounds.replicas, max(new.wanted, room))

    # Old Machines that are unavailable go first, but only as new ones become available, because all
    # Machines look unavailable while their cluster is out of reach.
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
