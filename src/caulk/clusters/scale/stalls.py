"""Decides when a phase goes on without the clusters that are stuck."""

import time
from collections.abc import Callable, Collection, Mapping

from caulk.clusters.scale.observer import Observer
from caulk.clusters.scale.workload import Shape


class Stalls:
    def __init__(
        self, observer: Observer, patience: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.stuck: dict[str, str] = {}
        """The first phase in which each cluster was stuck, and what its conditions said."""
        self.seconds = 0.0
        """How long the test has waited for stuck clusters in vain."""
        self._observer, self._patience, self._clock = observer, patience, clock

    def give_up(
        self, phase: str, waiting: Collection[str], began: float, denied: Mapping[str, str] = {}
    ) -> set[str]:
        """Returns all that are waiting, if none of them has changed for too long.

        While any of them still changes, the others may only be behind it in a queue. `denied` has
        the words of a webhook that does not admit a cluster's change.
        """
        if not (waiting and self.have_stalled(waiting, began)):
            return set()
        for name in sorted(waiting):
            why = denied.get(name) or self._observer.trouble(name)
            self.stuck.setdefault(name, f"in {phase}: {why}")
        return set(waiting)

    def recovered(self, shape: Shape) -> list[str]:
        """Those that were stuck but have this shape now. They were mended, or only slow."""
        clusters = self._observer.clusters
        return sorted(n for n in self.stuck if n in clusters and shape.is_reached_by(clusters[n]))

    def have_stalled(self, names: Collection[str], began: float) -> bool:
        """Whether none has changed for too long. If so, that time counts as spent in vain."""
        changes = [self._observer.changed.get(name, began) for name in names]
        still = self._clock() - max([began, *changes])
        if stalled := still >= self._patience:
            self.seconds += still
        return stalled
