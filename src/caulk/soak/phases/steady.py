"""Phases in which the same objects stay: left alone, poked, edited back and forth, and failing."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from caulk.soak.growth import SPANS
from caulk.soak.harness import Harness
from caulk.soak.looks import FIRST_LOOK
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.pokes import PokeRecords
from caulk.soak.signals.source import Signal
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES, is_work

_POKES = 2
_BACKGROUND_RATE = 2
"""Requests that come more often a second than this are background, and are not waited for."""
_GRACES_TO_RESUME = 10
"""How many grace periods an operator has to take up its work again after a lasting fault."""
_GRACES_TO_RETRY = 3
"""How many more it has for the other failed writes, some of which may no longer be needed."""


async def rest(harness: Harness) -> None:
    await harness.ensure_standing()
    traffic, waiter = harness.traffic, harness.waiter
    seconds = harness.preset.rest / (FIRST_LOOK if harness.preset.noisy else SPANS)
    began, before, cpu = time.monotonic(), traffic.seen.copy(), harness.operator.tree_cpu_seconds
    period = harness.preset.rest / SPANS
    work = Work(
        round=lambda: waiter.sleep(seconds),
        per="second",
        units=seconds,
        ignored=(DISCOVERY,),
        mild=(EVENTS,),
        warm_up=None if harness.preset.noisy else 1,
        # A loop counts as ended if it pauses for half of the grace.
        grace=max(harness.preset.grace, 2 * period),
    )
    await measure(harness, work)
    harness.journal.note(
        f"At rest, a loop that takes longer than {period:.3g} s to come round may go unseen. "
        "To see it, set `rest` in a scenario to more than three times its period."
    )
    lasted = time.monotonic() - began
    traffic.timers = {key for key, at in traffic.last_seen.items() if at > began + lasted / 3}
    traffic.background = {
        key for key, n in (traffic.seen - before).items() if n > _BACKGROUND_RATE * lasted
    }
    waiter.always_busy = (
        bool(traffic.background) or harness.operator.tree_cpu_seconds - cpu > lasted / 2
    )


async def repeat(harness: Harness) -> None:
    batch, workload = await harness.ensure_standing(), harness.workload

    async def poke() -> None:
        for _ in range(_POKES):
            await workload.poke(batch)

    records = PokeRecords(harness.objects)

    def records_a_poke(signal: Signal, key: str) -> bool:
        if signal != WRITES:
            return False
        write = harness.traffic.latest_write(key)
        return records.kept_in(write.group, write.resource, write.subresource)

    if not workload.pokes_work:
        harness.journal.note(
            "A new annotation caused no reconcile that showed, so edits were used."
        )
    # An edit gives the operator reason to write, and Helm reason to fetch schemas.
    ignored, mild = (
        ((), (WRITES, EVENTS)) if workload.pokes_work else ((WRITES, EVENTS), (DISCOVERY,))
    )
    units = _POKES * workload.copies * len(workload.leading)
    work = Work(
        round=poke,
        per="reconcile",
        units=units,
        ignored=ignored,
        mild=mild,
        provoked=records_a_poke,
    )
    await measure(harness, work)


async def flap(harness: Harness) -> None:
    """Each round has every edit, since a count must rise in each round to be a leak."""
    batch, workload = await harness.ensure_standing(), harness.workload
    edits = workload.most_edits

    async def there_and_back() -> None:
        for _ in range(2 * edits):
            await workload.edit(batch)

    work = Work(
        round=there_and_back,
        per="edit",
        units=2 * edits * workload.copies * len(workload.leading),
        span=1,
        warm_up=math.ceil(harness.preset.warm_up / edits),
    )
    await measure(harness, work)


async def failing(harness: Harness) -> None:
    """Rejects every write: edited objects fail at a late write, and a new one at its first."""
    workload, traffic, waiter = harness.workload, harness.traffic, harness.waiter
    batch, lifted = await harness.ensure_standing(), False
    objects = (workload.copies + 1) * len(workload.leading)

    @asynccontextmanager
    async def without_fault() -> AsyncIterator[bool]:
        nonlocal lifted
        lifted, grace = True, harness.preset.grace
        requests, reconciles = traffic.object_requests, await harness.instruments.finished()
        with waiter.expecting_failures(0):
            await workload.poke(batch)
            resumed = await harness.instruments.finished() > reconciles or await waiter.until(
                lambda: traffic.object_requests > requests, _GRACES_TO_RESUME * grace
            )
            await waiter.until(lambda: not traffic.unretried, resumed * _GRACES_TO_RETRY * grace)
            await waiter.settle()
            traffic.unretried.clear()
            yield resumed
        lifted = False
        await workload.edit(batch)  # The objects are in order by now, and must fail anew.

    with (
        waiter.expecting_failures(objects),
        harness.journal.fault("every write rejected"),
        harness.proxy.reject(times=None, where=lambda r: is_work(r) and not lifted) as writes,
    ):
        await workload.edit(batch)
        batch += await workload.create(1, writes_fail=True)
        # An operator that writes nothing may still read.
        with harness.proxy.reject(
            times=None,
            verb="get",
            where=lambda r: not (writes.hits or lifted or traffic.is_routine(r)),
        ) as reads:
            await workload.poke(batch)
            if writes.hits or reads.hits:
                work = Work(
                    round=lambda: workload.poke(batch),
                    per="failing reconcile",
                    units=objects,
                    ignored=(WRITES, EVENTS),
                    without_fault=without_fault,
                )
                await measure(harness, work)
            else:
                harness.journal.unmeasured("failing", "a reconcile made no request to reject")
    await workload.poke(batch)
    await harness.clear(backing_off=True)
