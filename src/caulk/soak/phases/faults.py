"""Faults strike while an object is new, which is when they breed duplicates and orphans."""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable

from caulk.sandbox.census import Census
from caulk.sandbox.proxy import Fault, Proxy, Request
from caulk.soak.growth import SPANS
from caulk.soak.report.model import Check, Finding, Rate
from caulk.soak.rig import Rig
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.objects import OBJECTS
from caulk.soak.signals.traffic import is_work
from caulk.soak.workload import Made

_RECOVERY = 3
_MOST_HITS = 3
_KILLED = "a restart just after a create"


def _reject_what_follows_a_create(proxy: Proxy) -> Fault:
    writes: list[Request] = []
    struck: set[str] = set()

    def follows(request: Request) -> bool:
        if not is_work(request):
            return False
        fresh = {each.resource for each in writes if each.status == 201} - struck
        struck.update(fresh)
        writes.append(request)
        return bool(fresh)

    return proxy.reject(times=_MOST_HITS, where=follows)


def _lose_replies_to_creates(proxy: Proxy) -> Fault:
    struck: set[str] = set()

    def first_of_its_kind(request: Request) -> bool:
        first = _creates(request) and request.resource not in struck
        struck.update([request.resource] if first else [])
        return first

    return proxy.lose_reply(times=_MOST_HITS, where=first_of_its_kind)


def _creates(request: Request) -> bool:
    return is_work(request) and request.status == 201


_FAULTS: dict[str, Callable[[Proxy], Fault]] = {
    "a rejected write that followed a create": _reject_what_follows_a_create,
    "a lost reply to a create": _lose_replies_to_creates,
    "delayed watches": lambda proxy: proxy.delay_watches(seconds=0.15),
}


async def faults(rig: Rig) -> None:
    await rig.clear()
    workload, clock, brood = rig.workload, rig.clock, _Brood(rig)
    await brood.learn()
    patient = set(_FAULTS if brood.usual else ())  # those that are worth waiting for

    async def each_fault() -> None:
        for name, arm in _FAULTS.items():
            before = rig.objects.theirs
            with rig.journal.fault(name), arm(rig.proxy) as fault:
                batch = await workload.make(workload.copy())
                if name in patient and not await clock.until(lambda: fault.hits, _RECOVERY):
                    patient.remove(name)
                await _see_through(rig, fault, batch)
            await brood.inspect(name, before, batch)
        with rig.journal.fault("cut watches"):
            cut = rig.proxy.cut_watches()
            resumed = await clock.until(lambda: len(rig.proxy.watches) >= cut, rig.pace.grace)
            await clock.settle()
        if not resumed:
            await rig.pulse.take()

    await measure(
        rig, Work(round=each_fault, per="fault", units=len(_FAULTS) + 1, span=1, warm_up=1)
    )


async def _see_through(rig: Rig, fault: Fault, batch: list[Made]) -> None:
    """Pokes for as long as the fault strikes anew, which spares us the operator's backoff."""
    hits = 0
    for _ in range(_MOST_HITS):
        if fault.hits > hits:
            hits = fault.hits
            await rig.workload.poke(batch)


async def restart(rig: Rig) -> None:
    """It is killed before it hears that it has made a child, and misses a deletion meanwhile."""
    await rig.clear()
    workload, brood = rig.workload, _Brood(rig)
    await brood.learn()
    for attempt in itertools.count(1):
        rig.journal.step(f"restart {attempt}")
        before = rig.objects.theirs
        elders = await workload.create(1)
        children = rig.objects.theirs.since(before).added
        before = rig.objects.theirs
        with rig.journal.fault(_KILLED):
            with rig.proxy.hold(reply=True, where=_creates) as held:
                batch = await workload.make(workload.copy())
                await rig.clock.until(lambda: held.hits or not brood.usual, _RECOVERY)
                rig.subject.kill()
                rig.pulse.lose_metrics()
            for made in elders:
                if made.sample in workload.leading:
                    await rig.client.delete(made.obj)
            if not await rig.start():
                rig.journal.doubt("the operator did not come back after a restart")
                return
        await workload.delete(elders)
        surplus = await brood.inspect(_KILLED, before, batch)
        await _look_for_orphans(rig, elders, children)
        if not surplus or attempt == SPANS:
            return


async def _look_for_orphans(rig: Rig, owners: list[Made], children: Census) -> None:
    names = [made.obj["metadata"]["name"] for made in owners]
    suspects = [
        entry
        for entry in children
        if any(name in text for name in names for text in (entry.name, *entry.labels.values()))
        and (OBJECTS.name, entry.kind.kind) not in rig.convicted
    ]
    await rig.clock.until(
        lambda: not any(rig.objects.entry(e.uid) for e in suspects), rig.pace.grace
    )
    left = Census(entry for entry in suspects if rig.objects.entry(entry.uid))
    for kind, count in left.counts().items():
        entry = left.of(kind)[0]
        rig.journal.found(
            Finding(
                kind="orphans",
                phase=rig.journal.phase,
                signal=OBJECTS.name,
                culprit=f"{kind} {rig.objects.made_by(entry)}",
                growth=Rate(count, "objects", "object"),
                evidence=[
                    f"{entry} stayed, when its owner was deleted while the operator was down."
                ],
            )
        )


class _Brood:
    """Compares what an object gets under a fault with what one gets in peace."""

    def __init__(self, rig: Rig) -> None:
        self.usual: Counter[str] = Counter()
        self._rig = rig
        self._strikes: Counter[tuple[str, str]] = Counter()
        self._guilty: dict[str, Finding] = {}

    async def learn(self) -> None:
        """The fewest of a few tries, since a stale cache makes duplicates with no help."""
        self.usual = functools.reduce(operator.and_, [await self._in_peace() for _ in range(SPANS)])

    async def inspect(self, fault: str, before: Census, batch: list[Made]) -> bool:
        """Says whether there were more children than usual, and deletes the batch."""
        rig = self._rig

        def surplus() -> Counter[str]:
            return self._since(before).counts() - self.usual

        await rig.workload.poke(batch)
        served = await rig.clock.until(
            lambda: self._since(before).counts() >= self.usual, _RECOVERY
        )
        await rig.workload.until_held(batch)
        rig.journal.checked(Check(phase=rig.journal.phase, signal=OBJECTS.name, outcome="clean"))
        self._strikes.update((fault, kind) for kind in surplus())
        accused = [kind for kind in surplus() if self._strikes[fault, kind] == SPANS]
        new = [kind for kind in accused if kind not in self._guilty]
        await rig.clock.until(lambda: not any(surplus()[kind] for kind in new), rig.pace.grace)
        brood, extra = self._since(before), surplus()
        await rig.workload.delete(batch, blameless=True)
        if not served:  # it may only be backing off
            await rig.pulse.take()
        for kind in filter(extra.get, new):
            await self._make_sure(kind, len(brood.of(kind)))
        for kind in accused:
            if (count := len(brood.of(kind)) - self.usual[kind]) > 0:
                self._report(fault, kind, count, brood)
        return bool(extra)

    async def _make_sure(self, kind: str, count: int) -> None:
        """We may have counted too soon. So the operator is given time to make as many in peace."""
        for _ in range(SPANS):
            self.usual[kind] = (await self._in_peace(Counter({kind: count})))[kind]
            if self.usual[kind] < count:
                return

    async def _in_peace(self, hoping_for: Counter[str] | None = None) -> Counter[str]:
        rig, before, wanted = self._rig, self._rig.objects.theirs, hoping_for or Counter()
        batch = await rig.workload.create(1)
        await rig.workload.poke(batch)
        await rig.clock.until(lambda: self._since(before).counts() >= wanted, rig.pace.grace)
        counts = self._since(before).counts()
        await rig.workload.delete(batch)
        return counts

    def _since(self, before: Census) -> Census:
        return self._rig.objects.theirs.since(before).added

    def _report(self, fault: str, kind: str, count: int, brood: Census) -> None:
        twins = brood.of(kind)
        seen = f"After {fault}, {SPANS} times: {', '.join(map(str, twins[:4]))}"
        if known := self._guilty.get(kind):
            known.evidence.append(seen)
            return
        self._guilty[kind] = Finding(
            kind="duplicates",
            phase=self._rig.journal.phase,
            signal=OBJECTS.name,
            culprit=f"{kind} {self._rig.objects.made_by(twins[-1])}",
            growth=Rate(count, "objects", "fault"),
            evidence=[f"Without a fault an object gets {self.usual[kind]}.", seen],
        )
        self._rig.journal.found(self._guilty[kind])
