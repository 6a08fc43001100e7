"""Decides when a phase goes on without the clusters that are stuck."""

import time
from collections.abc import Callable, Collection, Mapping

from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.observer import Observer
from caulk.clusters.scale.workload import Shape


class Stalls:
    def __init__(
        self,
        observer: Observer,
        parts: Duplicates,
        patience: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.stuck: dict[str, str] = {}
        """The first phase in which each cluster was stuck, and what its conditions said."""
        self.seconds = 0.0
        """How long the test has waited for stuck clusters in vain."""
        self._observer, self._parts, self._patience, self._clock = observer, parts, patience, clock

    def give_up(
        self, phase: str, waiting: Collection[str], began: float, denied: Mapping[str, str] = {}
    ) -> set[str]:
        """Returns all that are waiting, if nothing has changed for too long.

        While any cluster or any part of one still changes, these may only be behind it in a queue.
        `denied` has the words of a webhook that does not admit a cluster's change.
        """
        if not (waiting and self.have_stalled(began)):
            return set()
        for name in sorted(waiting):
            why = denied.get(name) or self._observer.trouble(name)
            self.stuck.setdefault(name, f"in {phase}: {why}")
        return set(waiting)

    def recovered(self, shape: Shape) -> list[str]:
        """Those that were stuck but have this shape now. They were mended, or only slow."""
        clusters = self._observer.clusters
        return sorted(n for n in self.stuck if n in clusters and shape.is_reached_by(clusters[n]))

    def have_stalled(self, began: float) -> bool:
        """Whether nothing has changed for too long. If so, that time counts as spent in vain."""
        still = self._clock() - max(began, self._parts.changed, *self._observer.changed.values())
        if stalled := still >= self._patience:
            self.seconds += still
        return stalled
