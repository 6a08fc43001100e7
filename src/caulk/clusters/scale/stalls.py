"""Decides when a phase goes on without the clusters that are stuck."""

import time
from collections.abc import Callable, Collection

from caulk.clusters.scale.observer import Observer


class Stalls:
    def __init__(
        self, observer: Observer, patience: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.stuck: dict[str, str] = {}
        """The first phase in which each cluster was stuck, and what its conditions said."""
        self.seconds = 0.0
        """How long the test has waited for stuck clusters in vain."""
        self._observer, self._patience, self._clock = observer, patience, clock

    def give_up(self, phase: str, waiting: Collection[str], began: float) -> set[str]:
        """Returns all that are waiting, if none of them has changed for too long.

        While any of them still changes, the others may only be behind it in a queue.
        """
        changes = [self._observer.changed.get(name, began) for name in waiting]
        still = self._clock() - max([began, *changes])
        if not waiting or still < self._patience:
            return set()
        self.seconds += still
        for name in sorted(waiting):
            self.stuck.setdefault(name, f"in {phase}: {self._observer.trouble(name)}")
        return set(waiting)
