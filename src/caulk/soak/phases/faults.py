"""Injects faults while an object is new, which is when they cause duplicates and orphans."""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable

from caulk.kube.errors import ApiError
from caulk.sandbox.census import Census
from caulk.sandbox.proxy import Fault, Proxy, Request
from caulk.soak.growth import SPANS
from caulk.soak.harness import Harness
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.objects import OBJECTS
from caulk.soak.signals.traffic import is_work
from caulk.soak.workload import SampleCopy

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


async def faults(harness: Harness) -> None:
    await harness.clear()
    workload, waiter, children_of_batch = harness.workload, harness.waiter, _ChildCounts(harness)
    await children_of_batch.learn()
    # These are the faults for whose first hit it is worth waiting.
    patient = set(_FAULTS if children_of_batch.usual else ())

    async def each_fault() -> None:
        for name, arm in _FAULTS.items():
            before = harness.objects.theirs
            with harness.journal.fault(name), arm(harness.proxy) as fault:
                batch = await workload.make(workload.copy())
                if name in patient and not await waiter.until(lambda: fault.hits, _RECOVERY):
                    patient.remove(name)
                await _poke_until_fault_ends(harness, fault, batch)
            await children_of_batch.inspect(name, before, batch)
        with harness.journal.fault("cut watches"):
            cut = harness.proxy.cut_watches()
            resumed = await waiter.until(
                lambda: len(harness.proxy.watches) >= cut, harness.preset.grace
            )
            await waiter.settle()
        if not resumed:
            await harness.liveness.verify()

    await measure(
        harness, Work(round=each_fault, per="fault", units=len(_FAULTS) + 1, span=1, warm_up=1)
    )


async def _poke_until_fault_ends(harness: Harness, fault: Fault, batch: list[SampleCopy]) -> None:
    """Pokes the objects while the fault gets new hits, to avoid waiting out the back-off."""
    hits = 0
    for _ in range(_MOST_HITS):
        if fault.hits > hits:
            hits = fault.hits
            await harness.workload.poke(batch)


async def restart(harness: Harness) -> None:
    """Kills the operator before it learns that it made a child, and deletes an owner meanwhile."""
    await harness.clear()
    workload, children_of_batch = harness.workload, _ChildCounts(harness)
    await children_of_batch.learn()
    for attempt in itertools.count(1):
        harness.journal.step(f"restart {attempt}")
        before = harness.objects.theirs
        earlier = await workload.create(1)
        children = harness.objects.theirs.since(before).added
        before = harness.objects.theirs
        with harness.journal.fault(_KILLED):
            with harness.proxy.hold(reply=True, where=_creates) as held:
                batch = await workload.make(workload.copy())
                await harness.waiter.until(
                    lambda: held.hits or not children_of_batch.usual, _RECOVERY
                )
                harness.operator.kill()
                harness.liveness.lose_metrics()
            await _delete_unseen(harness, earlier)
            if not await harness.start():
                harness.journal.doubt("the operator did not come back after a restart")
                return
        await workload.delete(earlier)
        surplus = await children_of_batch.inspect(_KILLED, before, batch)
        await _look_for_orphans(harness, earlier, children)
        if not surplus or attempt == SPANS:
            return


async def _delete_unseen(harness: Harness, batch: list[SampleCopy]) -> None:
    """Deletes the samples while the operator is down, unless its own webhook must be asked."""
    try:
        for made in batch:
            if made.sample in harness.workload.leading:
                await harness.client.delete(made.obj)
    except ApiError as error:
        if "webhook" not in str(error):
            raise
        harness.journal.note("The operator cannot miss a deletion, since its webhook must answer.")


async def _look_for_orphans(harness: Harness, owners: list[SampleCopy], children: Census) -> None:
    names = [made.obj["metadata"]["name"] for made in owners]
    suspects = [
        entry
        for entry in children
        if any(name in text for name in names for text in (entry.name, *entry.labels.values()))
        and (OBJECTS.name, entry.kind.kind) not in harness.confirmed
    ]
    await harness.waiter.until(
        lambda: not any(harness.objects.entry(e.uid) for e in suspects), harness.preset.grace
    )
    left = Census(entry for entry in suspects if harness.objects.entry(entry.uid))
    for kind, count in left.counts().items():
        entry = left.of(kind)[0]
        harness.journal.found(
            SoakFinding(
                kind="orphans",
                phase=harness.journal.phase,
                signal=OBJECTS.name,
                culprit=f"{kind} {harness.objects.made_by(entry)}",
                growth=Rate(count, "objects", "object"),
                evidence=[
                    f"{entry} stayed, when its owner was deleted while the operator was down."
                ],
            )
        )


class _ChildCounts:
    """Compares the children that an object gets under a fault with those that it gets without."""

    def __init__(self, harness: Harness) -> None:
        self.usual: Counter[str] = Counter()
        self._rig = harness
        self._strikes: Counter[tuple[str, str]] = Counter()
        self._reported: dict[str, SoakFinding] = {}

    async def learn(self) -> None:
        """Takes the lowest counts of a few tries, as a stale cache alone can make duplicates."""
        self.usual = functools.reduce(
            operator.and_, [await self._without_faults() for _ in range(SPANS)]
        )

    async def inspect(self, fault: str, before: Census, batch: list[SampleCopy]) -> bool:
        """Says whether there were more children than usual, and deletes the batch."""
        harness = self._rig

        def surplus() -> Counter[str]:
            return self._since(before).counts() - self.usual

        await harness.workload.poke(batch)
        served = await harness.waiter.until(
            lambda: self._since(before).counts() >= self.usual, _RECOVERY
        )
        await harness.workload.until_held(batch)
        harness.journal.checked(
            Check(phase=harness.journal.phase, signal=OBJECTS.name, outcome="clean")
        )
        self._strikes.update((fault, kind) for kind in surplus())
        recurring = [kind for kind in surplus() if self._strikes[fault, kind] == SPANS]
        new = [kind for kind in recurring if kind not in self._reported]
        await harness.waiter.until(
            lambda: not any(surplus()[kind] for kind in new), harness.preset.grace
        )
        children_of_batch, extra = self._since(before), surplus()
        await harness.workload.delete(batch, backing_off=True)
        if not served:  # The operator may have stopped, or may only be backing off.
            await harness.liveness.verify()
        for kind in filter(extra.get, new):
            await self._make_sure(kind, len(children_of_batch.of(kind)))
        for kind in recurring:
            if (count := len(children_of_batch.of(kind)) - self.usual[kind]) > 0:
                self._report(fault, kind, count, children_of_batch)
        return bool(extra)

    async def _make_sure(self, kind: str, count: int) -> None:
        """Recounts with no faults and more time, in case the usual count was taken too soon."""
        for _ in range(SPANS):
            self.usual[kind] = (await self._without_faults(Counter({kind: count})))[kind]
            if self.usual[kind] < count:
                return

    async def _without_faults(self, hoping_for: Counter[str] | None = None) -> Counter[str]:
        harness, before, wanted = self._rig, self._rig.objects.theirs, hoping_for or Counter()
        batch = await harness.workload.create(1)
        await harness.workload.poke(batch)
        await harness.waiter.until(
            lambda: self._since(before).counts() >= wanted, harness.preset.grace
        )
        counts = self._since(before).counts()
        await harness.workload.delete(batch)
        return counts

    def _since(self, before: Census) -> Census:
        return self._rig.objects.theirs.since(before).added

    def _report(self, fault: str, kind: str, count: int, children_of_batch: Census) -> None:
        duplicates = children_of_batch.of(kind)
        seen = f"After {fault}, {SPANS} times: {', '.join(map(str, duplicates[:4]))}"
        if known := self._reported.get(kind):
            known.evidence.append(seen)
            return
        self._reported[kind] = SoakFinding(
            kind="duplicates",
            phase=self._rig.journal.phase,
            signal=OBJECTS.name,
            culprit=f"{kind} {self._rig.objects.made_by(duplicates[-1])}",
            growth=Rate(count, "objects", "fault"),
            evidence=[f"Without a fault an object gets {self.usual[kind]}.", seen],
        )
        self._rig.journal.found(self._reported[kind])
