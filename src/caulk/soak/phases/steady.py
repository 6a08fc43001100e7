"""Phases in which the same objects stay: left alone, poked, edited back and forth, and failing."""

import time

from caulk.soak.growth import SPANS
from caulk.soak.rig import Rig
from caulk.soak.rounds import FIRST_LOOK, Work, measure
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES, is_routine, is_work

_POKES = 2
_CHATTY = 2
"""Requests a second, above which waiting for them to stop would be in vain."""


async def rest(rig: Rig) -> None:
    await rig.stand()
    traffic, clock = rig.traffic, rig.clock
    seconds = rig.pace.rest / (FIRST_LOOK if rig.pace.noisy else SPANS)
    began, before, cpu = time.monotonic(), traffic.seen.copy(), rig.subject.cpu_seconds
    period = rig.pace.rest / SPANS
    work = Work(
        round=lambda: clock.sleep(seconds),
        per="second",
        units=seconds,
        ignored=(DISCOVERY,),
        mild=(EVENTS,),
        warm_up=None if rig.pace.noisy else 1,
        grace=max(rig.pace.grace, 2 * period),  # a loop that pauses for half of it has ended
    )
    await measure(rig, work)
    rig.journal.note(
        f"At rest, a loop that takes longer than {period:.3g} s to come round may go unseen. "
        "To see it, set `rest` in a scenario to more than three times its period."
    )
    lasted = time.monotonic() - began
    traffic.chatter = {key for key, n in (traffic.seen - before).items() if n > _CHATTY * lasted}
    clock.restless = bool(traffic.chatter) or rig.subject.cpu_seconds - cpu > lasted / 2


async def repeat(rig: Rig) -> None:
    batch, workload = await rig.stand(), rig.workload

    async def poke() -> None:
        for _ in range(_POKES):
            await workload.poke(batch)

    if not workload.pokes_work:
        rig.journal.note("A new annotation caused no reconcile that showed, so edits were used.")
    # An edit gives the operator reason to write, and Helm reason to fetch schemas.
    ignored, mild = (
        ((), (WRITES, EVENTS)) if workload.pokes_work else ((WRITES, EVENTS), (DISCOVERY,))
    )
    units = _POKES * workload.copies * len(workload.leading)
    await measure(rig, Work(round=poke, per="reconcile", units=units, ignored=ignored, mild=mild))


async def flap(rig: Rig) -> None:
    batch = await rig.stand()

    async def there_and_back() -> None:
        await rig.workload.edit(batch)
        await rig.workload.edit(batch)

    units = 2 * rig.workload.copies * len(rig.workload.leading)
    await measure(rig, Work(round=there_and_back, per="edit", units=units, span=1))


async def failing(rig: Rig) -> None:
    """Objects that were edited fail at a late write, and a new one at its first."""
    workload = rig.workload
    batch = await rig.stand()
    with (
        rig.journal.fault("every write rejected"),
        rig.proxy.reject(times=None, where=is_work) as writes,
    ):
        await workload.edit(batch)
        batch += await workload.create(1, hampered=True)
        # An operator that writes nothing may still read.
        with rig.proxy.reject(
            times=None, verb="get", where=lambda r: not (writes.hits or is_routine(r))
        ) as reads:
            await workload.poke(batch)
            if writes.hits or reads.hits:
                work = Work(
                    round=lambda: workload.poke(batch),
                    per="failing reconcile",
                    units=(workload.copies + 1) * len(workload.leading),
                    ignored=(WRITES, EVENTS),
                )
                await measure(rig, work)
            else:
                rig.journal.unmeasured("failing", "a reconcile made no request to reject")
    await workload.poke(batch)
    await rig.clear(blameless=True)
