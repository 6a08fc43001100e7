"""Repeats faults to see what grows with them, and has the operator miss a deletion.

What a single fault does to an object's children is for the phase `writes` to judge.
"""

from collections.abc import Callable

from caulk.kube.errors import ApiError
from caulk.sandbox.census import Census
from caulk.sandbox.proxy import Fault, Proxy, Request
from caulk.soak import restarting
from caulk.soak.harness import Harness
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.objects import OBJECTS
from caulk.soak.signals.traffic import is_work
from caulk.soak.workload import SampleCopy

_RECOVERY = 3
_MOST_HITS = 3
_MISSED = "a deletion while the operator was down"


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
_WITHOUT_CHILDREN: dict[str, Callable[[Proxy], Fault]] = {
    "a rejected first write": lambda proxy: proxy.reject(where=is_work),
}
"""An operator that creates nothing must fail under fresh names too, since it may keep each one."""


async def faults(harness: Harness) -> None:
    await harness.clear()
    workload, waiter = harness.workload, harness.waiter
    chosen = _FAULTS if workload.children else _WITHOUT_CHILDREN | _FAULTS
    # These are the faults for whose first hit it is worth waiting.
    patient = set(_FAULTS if workload.children else _WITHOUT_CHILDREN)

    async def each_fault() -> None:
        for name, arm in chosen.items():
            before = harness.objects.theirs
            with harness.journal.fault(name), arm(harness.proxy) as fault:
                batch = await workload.make(workload.copy())
                if name in patient and not await waiter.until(lambda: fault.hits, _RECOVERY):
                    patient.remove(name)
                await _poke_until_fault_ends(harness, fault, batch)
            await _recover(harness, before, batch)
        with harness.journal.fault("cut watches"):
            cut = harness.proxy.cut_watches()
            resumed = await waiter.until(
                lambda: len(harness.proxy.watches) >= cut, harness.preset.grace
            )
            await waiter.settle()
        if not resumed:
            await harness.liveness.verify()

    await measure(
        harness, Work(round=each_fault, per="fault", units=len(chosen) + 1, span=1, warm_up=0)
    )


async def _poke_until_fault_ends(harness: Harness, fault: Fault, batch: list[SampleCopy]) -> None:
    """Pokes the objects while the fault gets new hits, to avoid waiting out the back-off."""
    hits = 0
    for _ in range(_MOST_HITS):
        if fault.hits > hits:
            hits = fault.hits
            await harness.workload.poke(batch)


async def _recover(harness: Harness, before: Census, batch: list[SampleCopy]) -> None:
    """Waits until the objects have their children and finalizers, and deletes them."""
    workload = harness.workload
    await workload.poke(batch)
    served = await harness.waiter.until(
        lambda: len(harness.objects.theirs.since(before).added) >= workload.children, _RECOVERY
    )
    await workload.until_held(batch)
    await workload.delete(batch, backing_off=True)
    if not served:  # The operator may have stopped, or may only be backing off.
        await harness.liveness.verify()


async def restart(harness: Harness) -> None:
    """Deletes an owner while the operator is down, and looks for its children afterwards."""
    await harness.clear()
    before = harness.objects.theirs
    batch = await harness.workload.create(1)
    children = harness.objects.theirs.since(before).added
    with harness.journal.fault(_MISSED):
        restarting.kill(harness)
        await _delete_unseen(harness, batch)
        await restarting.start_again(harness)
    await harness.workload.delete(batch)
    await _look_for_orphans(harness, batch, children)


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
    harness.journal.checked(
        Check(phase=harness.journal.phase, signal=OBJECTS.name, outcome="clean")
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
                evidence=[f"The fault: {_MISSED}.", f"{entry} stayed, though its owner has gone."],
            )
        )
