"""Starts the operator, and learns how it behaves."""

from caulk.soak.rig import Rig
from caulk.soak.workload import Made

_FIRST_REACTION = 20
"""Seconds of idleness. An operator may have to wait out another's Lease."""
_COSTLY = 0.4
"""CPU seconds for one object. Above this, rounds have one object, or a run would take too long."""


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
    workload, clock = rig.workload, rig.clock
    rig.journal.step("trying the samples")
    clock.most_alike = 30 * len(workload.samples) + 10 * workload.copies
    cpu, before = rig.subject.cpu_seconds, await _activity(rig)
    theirs = rig.objects.theirs
    batch = await workload.make(workload.copy())
    for _ in range(2 * _FIRST_REACTION):
        if reacted := await _activity(rig) > before:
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
    workload.children = len(rig.objects.theirs.since(theirs).added)
    await workload.choose_edits(batch)

    before = await _activity(rig)
    await workload.annotate(batch)
    workload.pokes_work = await _activity(rig) > before
    _note_states(rig, batch)
    if workload.copies > 1:
        rig.standing += await workload.create(workload.copies - 1)
    return True


async def _activity(rig: Rig) -> float:
    reconciles = await rig.instruments.reconciles() or 0
    rig.traffic.absorb()
    return reconciles + rig.traffic.deeds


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
