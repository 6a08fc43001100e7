"""Starts the operator, and learns how it behaves."""

import math

from caulk.soak.rig import Rig
from caulk.soak.signals.failures import complains
from caulk.soak.workload import Made

_FIRST_REACTION = 20
"""Seconds of idleness. An operator may have to wait out another's Lease."""
_COSTLY = 0.4
"""CPU seconds for one object. Above this, rounds have one object, or a run would take too long."""
_RETRY = 0.5


async def start(rig: Rig) -> bool:
    """Says whether the operator has called the API server at all."""
    rig.journal.step("starting the operator")
    if not await rig.start() and not rig.traffic.seen:
        return False
    await rig.instruments.attach(rig.plan, rig.subject, rig.traffic, rig.clock, rig.web, rig.probes)
    rig.journal.note("The proxy speaks HTTP/1.1, so each watch has a connection of its own.")
    return True


async def introduce(rig: Rig) -> bool:
    """Shows it one copy of the samples and, if it reacts, as many as a round has."""
    workload, clock, pulse = rig.workload, rig.clock, rig.pulse
    rig.journal.step("trying the samples")
    clock.most_alike = 30 * len(workload.samples) + 10 * workload.copies
    cpu, first = rig.subject.cpu_seconds, await pulse.baseline()
    writes, output = rig.traffic.writes, rig.subject.output
    batch = await workload.make(workload.copy())
    for _ in range(2 * _FIRST_REACTION):
        if reacted := await pulse.activity() > first.activity:
            break
        await clock.idle(0.5)
    rig.standing = batch
    if not reacted:
        return False
    await clock.idle(0.5)
    await clock.settle()
    costly = rig.subject.cpu_seconds - cpu > _COSTLY and not clock.restless
    if costly and not rig.plan.scenario.objects:
        workload.copies = 1
        rig.journal.note("An object costs this operator so much that each round has only one.")
    for made in batch:
        if entry := rig.objects.entry(made.uid):
            workload.finalizers[made.sample] = set(entry.finalizers)
    workload.children = len(rig.objects.theirs.since(first.theirs).added)
    await workload.choose_edits(batch)

    before = await pulse.activity()
    await workload.annotate(batch)
    workload.pokes_work = await pulse.activity() > before
    _note_states(rig, batch)
    if not workload.children:
        await _doubt_if_failing(rig, batch, writes, output)
    await pulse.learn(first, batch)
    if workload.copies > 1:  # some operators serve only the first of a kind
        second, more = await pulse.baseline(), await workload.create(workload.copies - 1)
        await pulse.learn(second, more)
        rig.standing += more
    return True


async def _doubt_if_failing(rig: Rig, batch: list[Made], writes: int, output: str) -> None:
    """Pokes an operator that has had errors, until a reconcile succeeds or the grace is over.

    The run goes on either way, since failing reconciles can leak too.
    """
    counted = await rig.instruments.outcomes()

    def only_complains() -> bool:
        return rig.traffic.writes == writes and complains(output, rig.subject.output)

    if not (counted.failed if counted else only_complains()):
        return
    theirs, now = rig.objects.theirs, counted
    for _ in range(math.ceil(rig.pace.grace / _RETRY)):
        output = rig.subject.output
        await rig.workload.poke(batch)
        if not counted and not await rig.clock.until(only_complains, _RETRY):
            return
        now = await rig.instruments.outcomes()
        if counted and now and now.succeeded > counted.succeeded:
            return
        await rig.clock.idle(_RETRY)
    if len(rig.objects.theirs.since(theirs).added):
        return
    if not counted:
        rig.journal.doubt("the operator wrote nothing, and logged an error at every poke")
    elif now and now.failed > counted.failed:
        rig.journal.doubt("every reconcile of the samples failed, with no fault injected")


def _note_states(rig: Rig, batch: list[Made]) -> None:
    """No pod runs here, so an operator may never get as far as it does in a cluster."""
    for made in batch:
        match rig.objects.live.get(made.uid):
            case (_, {"kind": kind, "status": {"conditions": list(conditions)}}) if conditions:
                states = [
                    f"{each.get('type')}={each.get('status')} ({each.get('reason', 'no reason')})"
                    for each in conditions
                    if isinstance(each, dict)
                ]
                rig.journal.note(f"Each {kind} gets as far as {', '.join(states)}.")
