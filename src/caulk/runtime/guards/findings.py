"""The findings of the guards. Each is logged once, and counted every time."""

import logging
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, get_args

from caulk.runtime.spec.controller import Guard

log = logging.getLogger("caulk.guards")

GUARDS: tuple[Guard, ...] = get_args(Guard)

REMEMBERED = 256
"""Once this many findings are remembered, new ones are only counted."""


class GuardFinding(NamedTuple):
    guard: Guard
    message: str


class Findings:
    def __init__(self) -> None:
        self.counts = Counter[Guard](dict.fromkeys(GUARDS, 0))
        """The number of reports by guard, repeats included.

        `found` has the first for each place.
        """
        self.found: dict[tuple[Guard, Hashable], GuardFinding] = {}

    def report(
        self, guard: Guard, place: Hashable, message: str, *, each_time: bool = False
    ) -> None:
        """Records a finding.

        `place` identifies code and never an object, so that one mistake makes one finding. With
        `each_time`, repeats are logged too, for messages that each name another object to attend
        to.
        """
        self.counts[guard] += 1
        if first := (guard, place) not in self.found and len(self.found) < REMEMBERED:
            self.found[guard, place] = GuardFinding(guard, message)
        if first or each_time:
            log.warning("%s", message, extra={"guard": guard})
