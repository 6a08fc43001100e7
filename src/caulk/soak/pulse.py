"""Whether the operator still takes up new objects. One that has stopped leaks nothing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from caulk.kube.errors import Error
from caulk.sandbox.census import Census
from caulk.soak.clock import Clock
from caulk.soak.instruments import Instruments
from caulk.soak.journal import Journal
from caulk.soak.signals.objects import Objects
from caulk.soak.signals.traffic import Traffic
from caulk.soak.workload import Made, Workload

_GRACES = 10
"""By default a minute or more, which is the longest that client-go waits to watch again."""
_STEP = 0.1
_WORK = 2
"""The strength of work on the very objects. Any other activity, which may be a timer's, has 1."""


class Deaf(Error):
    """The operator runs, but no longer reacts."""


class Baseline(NamedTuple):
    activity: float
    theirs: Census


@dataclass
class Pulse:
    journal: Journal
    traffic: Traffic
    objects: Objects
    clock: Clock
    instruments: Instruments
    workload: Workload
    grace: float

    def __post_init__(self) -> None:
        self._usual = 0
        self._metered = True
        self._felt = time.monotonic()

    async def activity(self) -> float:
        reconciles = await self.instruments.reconciles() if self._metered else None
        self.traffic.absorb()
        return (reconciles or 0) + self.traffic.deeds

    async def baseline(self) -> Baseline:
        return Baseline(await self.activity(), self.objects.theirs)

    async def learn(self, before: Baseline, batch: Sequence[Made]) -> None:
        """No more is expected of it later than it did about these."""
        self._usual, self._felt = await self._strength(before, batch), time.monotonic()

    def lose_metrics(self) -> None:
        """After a restart they may be on another port, so only work on the objects can be asked."""
        self._metered = False
        if self._usual < _WORK:
            self._usual = 0

    async def take(self) -> None:
        """Shows it a fresh copy of the samples, and raises `Deaf` if it does less than usual."""
        if not self._usual:
            return
        self.journal.step("seeing that it still reacts")
        before, patience = await self.baseline(), _GRACES * self.grace
        batch = await self.workload.make(self.workload.copy())
        waited, began = 0.0, time.monotonic()
        while await self._strength(before, batch) < self._usual:
            if waited >= patience:
                raise self._give_up(time.monotonic() - began)
            await self.clock.idle(_STEP)
            waited += _STEP
        self._felt = time.monotonic()
        await self.workload.until_held(batch)
        await self.clock.settle()
        await self.workload.delete(batch, blameless=True)

    async def _strength(self, before: Baseline, batch: Sequence[Made]) -> int:
        active = await self.activity() > before.activity
        names = [made.obj["metadata"]["name"] for made in batch]
        named = any(name in each for each in self.traffic.named for name in names)
        children = len(self.objects.theirs.since(before.theirs).added)
        return _WORK if named or children else int(active)

    def _give_up(self, waited: float) -> Deaf:
        journal = self.journal
        last = journal.now - (time.monotonic() - max([self._felt, *self.traffic.named.values()]))
        then = [each.name for each in journal.draft.phases if each.start <= last][-1]
        for phase in journal.draft.phases:
            if phase.start > last or phase.name == journal.phase:
                journal.unmeasured(phase.name, "the operator may have stopped reacting by then")
        fault = next(
            (f" (the next fault: {f.name})" for f in journal.draft.faults if f.start > last), ""
        )
        return Deaf(
            f"the operator did nothing about a new object for {waited:.0f} s. It was last seen to "
            f"take one up {last:.0f} s into the run, in the phase {then}{fault}"
        )
