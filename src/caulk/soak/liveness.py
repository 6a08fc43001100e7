"""Checks that the operator still handles new objects, since one that has stopped looks clean."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from caulk.kube.errors import Error
from caulk.sandbox.census import Census
from caulk.soak.instruments import Instruments
from caulk.soak.journal import Journal
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.signals.traffic import Traffic
from caulk.soak.waiter import Waiter
from caulk.soak.workload import SampleCopy, Workload

_GRACES = 10
"""How many grace periods to wait: by default a minute or more, client-go's longest back-off."""
_STEP = 0.1
_WORK = 2
"""The reaction level of work on the new objects. Other activity, perhaps a timer's, has level 1."""


class Unresponsive(Error):
    """The operator runs, but no longer reacts."""


class ActivityBaseline(NamedTuple):
    activity: float
    theirs: Census


@dataclass
class LivenessCheck:
    journal: Journal
    traffic: Traffic
    objects: ObjectTracker
    waiter: Waiter
    instruments: Instruments
    workload: Workload
    grace: float

    def __post_init__(self) -> None:
        self._usual = 0
        self._metered = True
        self._last_reaction = time.monotonic()

    async def activity(self) -> float:
        reconciles = await self.instruments.reconciles() if self._metered else None
        self.traffic.collect()
        return (reconciles or 0) + self.traffic.object_requests

    async def baseline(self) -> ActivityBaseline:
        return ActivityBaseline(await self.activity(), self.objects.theirs)

    async def learn(self, before: ActivityBaseline, batch: Sequence[SampleCopy]) -> None:
        """Records how the operator reacted to these objects, as the level to expect later."""
        self._usual, self._last_reaction = (
            await self._reaction_level(before, batch),
            time.monotonic(),
        )

    def lose_metrics(self) -> None:
        """Stops relying on metrics, which may be on another port after a restart."""
        self._metered = False
        if self._usual < _WORK:
            self._usual = 0

    async def verify(self) -> None:
        """Creates a copy of the samples, and raises `Unresponsive` if it draws less than usual."""
        if not self._usual:
            return
        self.journal.step("seeing that it still reacts")
        before, patience = await self.baseline(), _GRACES * self.grace
        if not (objects := self.workload.copy()):
            return
        # Under their own names, the objects have been named in requests before.
        for name in list(self.traffic.named):
            if any(each["metadata"]["name"] in name for each in objects):
                del self.traffic.named[name]
        batch = await self.workload.make(objects)
        waited, began = 0.0, time.monotonic()
        while await self._reaction_level(before, batch) < self._usual:
            if waited >= patience:
                raise self._give_up(time.monotonic() - began)
            await self.waiter.idle(_STEP)
            waited += _STEP
        self._last_reaction = time.monotonic()
        await self.workload.until_held(batch)
        await self.waiter.settle()
        await self.workload.delete(batch, backing_off=True)

    async def _reaction_level(self, before: ActivityBaseline, batch: Sequence[SampleCopy]) -> int:
        active = await self.activity() > before.activity
        names = [made.obj["metadata"]["name"] for made in batch]
        named = any(name in each for each in self.traffic.named for name in names)
        children = len(self.objects.theirs.since(before.theirs).added)
        return _WORK if named or children else int(active)

    def _give_up(self, waited: float) -> Unresponsive:
        journal = self.journal
        last = journal.now - (
            time.monotonic() - max([self._last_reaction, *self.traffic.named.values()])
        )
        then = [each.name for each in journal.draft.phases if each.start <= last][-1]
        for phase in journal.draft.phases:
            if phase.start > last or phase.name == journal.phase:
                journal.unmeasured(phase.name, "the operator may have stopped reacting by then")
        fault = next(
            (f" (the next fault: {f.name})" for f in journal.draft.faults if f.start > last), ""
        )
        return Unresponsive(
            f"the operator did nothing about a new object for {waited:.0f} s. It was last seen to "
            f"take one up {last:.0f} s into the run, in the phase {then}{fault}"
        )
