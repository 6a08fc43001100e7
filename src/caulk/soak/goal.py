"""Holds later copies of the samples to what the first copy reached."""

from collections.abc import Sequence

from caulk.soak.journal import Journal
from caulk.soak.samples import SampleCopy
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.status import SampleStatus, status_of
from caulk.soak.waiter import Waiter

_MOST_MISSES = 2


class Goal:
    def __init__(
        self, objects: ObjectTracker, waiter: Waiter, journal: Journal, grace: float
    ) -> None:
        self.statuses: dict[int, SampleStatus] = {}
        """What each sample is to reach."""
        self.patience = 0.0
        """The idle seconds to wait for that."""
        self._objects, self._waiter, self._journal = objects, waiter, journal
        self._grace = grace
        self._misses = 0

    def status(self, made: SampleCopy) -> SampleStatus | None:
        """It is `None` once the object has gone. Some operators delete what they are done with."""
        found = self._objects.live.get(made.uid)
        return status_of(found[1]) if found else None

    def behind(self, batch: Sequence[SampleCopy]) -> list[tuple[SampleCopy, SampleStatus]]:
        return [
            (made, status)
            for made in batch
            if (goal := self.statuses.get(made.sample))
            and (status := self.status(made))
            and not status.reaches(goal)
        ]

    async def until_reached(self, batch: Sequence[SampleCopy]) -> bool:
        """Waits for as long as more objects keep arriving, and returns whether all have."""
        for left in reversed(range(len(self.behind(batch)))):
            if not await self._until_at_most(left, batch):
                break
        for made, status in self.behind(batch):
            goal = self.statuses[made.sample]
            if goal.is_short:
                self.statuses[made.sample] = status
            elif goal.state == status.state and (status.conditions or status.stage):
                # What differs between two copies in the same state is not a step on their way.
                self.statuses[made.sample] = goal.shared_with(status)
                reached = ", ".join(filter(None, (status.stage, *map(str, status.conditions))))
                self._journal.note(
                    f"Not every {made.obj['kind']} ends as the first did: one stayed at {reached}."
                )
        return not self.behind(batch)

    async def require(self, batch: Sequence[SampleCopy]) -> bool:
        """Waits likewise. Copies that fall short twice in a row rule out the verdict `clean`."""
        # A miss counts towards the verdict, so the copies get one more grace period first.
        if await self.until_reached(batch) or await self._waiter.until(
            lambda: not self.behind(batch), self._grace
        ):
            self._misses = 0
            return True
        made, status = self.behind(batch)[0]
        self._misses += 1
        if self._misses == _MOST_MISSES:
            self._journal.doubt(
                f"from the phase {self._journal.phase} on, a new {made.obj['kind']} did not get as "
                f"far as the first: it stopped at {status.why or 'an unknown state'}"
            )
            self.statuses = {}
        return False

    async def _until_at_most(self, left: int, batch: Sequence[SampleCopy]) -> bool:
        return await self._waiter.until(lambda: len(self.behind(batch)) <= left, self.patience)
