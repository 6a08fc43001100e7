"""What the guards have found. Each finding is logged once, and counted."""

import logging
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, get_args

from caulk.runtime.spec.controller import Guard

log = logging.getLogger("caulk.guards")

GUARDS: tuple[Guard, ...] = get_args(Guard)

REMEMBERED = 256
"""Past this many, findings are only counted."""


class GuardFinding(NamedTuple):
    guard: Guard
    message: str


class Findings:
    def __init__(self) -> None:
        self.counts = Counter[Guard](dict.fromkeys(GUARDS, 0))
        """Every time, where `found` has only the first time for each place."""
        self.found: dict[tuple[Guard, Hashable], GuardFinding] = {}

    def report(
        self, guard: Guard, place: Hashable, message: str, *, each_time: bool = False
    ) -> None:
        """`place` is in the code, never an object, so that one mistake is one finding.

        It is logged `each_time` where every message names something that needs attention.
        """
        self.counts[guard] += 1
        if first := (guard, place) not in self.found and len(self.found) < REMEMBERED:
            self.found[guard, place] = GuardFinding(guard, message)
        if first or each_time:
            log.warning("%s", message, extra={"guard": guard})
