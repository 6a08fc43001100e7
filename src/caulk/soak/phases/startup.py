"""Starts the operator, and learns how it behaves."""

import math

from caulk.sandbox.install import Installation
from caulk.soak import cluster_setup, samples
from caulk.soak.harness import Harness, follow_faked_kinds
from caulk.soak.signals.failures import complains
from caulk.soak.workload import SampleCopy

_FIRST_REACTION = 20
"""The idle seconds allowed before a first reaction. An operator may have to wait for a Lease."""
_COSTLY = 0.4
"""If one object costs more CPU seconds than this, each round gets only one, to keep runs short."""
_RETRY = 0.5


async def start(harness: Harness) -> bool:
    """Starts the operator, and returns whether it has called the API server at all."""
    harness.journal.step("starting the operator")
    if not await harness.start() and not harness.traffic.seen:
        return False
    if harness.installation:
        await _take_up_kinds(harness, harness.installation)
    await harness.instruments.attach(
        harness.plan, harness.operator, harness.traffic, harness.waiter, harness.web, harness.probes
    )
    harness.journal.note("The proxy speaks HTTP/1.1, so each watch has a connection of its own.")
    return True


async def _take_up_kinds(harness: Harness, installation: Installation) -> None:
    """Does what had to wait for the CRDs and the webhooks of an installed operator."""
    plan = harness.plan
    harness.journal.step("waiting for the samples' CRDs")
    await installation.until_served(samples.kind_of(each.object) for each in plan.samples)
    await installation.until_ready()  # It may have made webhooks along with its CRDs.
    await harness.objects.discover()
    follow_faked_kinds(plan, harness.objects)
    harness.workload.share(installation.applied)
    await cluster_setup.try_samples(harness.client, plan.samples)
    await harness.waiter.settle()


async def try_samples(harness: Harness) -> bool:
    """Creates one copy of the samples and, if the operator reacts, as many as a round has."""
    workload, waiter, liveness = harness.workload, harness.waiter, harness.liveness
    harness.journal.step("trying the samples")
    waiter.loop_threshold = 30 * len(workload.samples) + 10 * workload.copies
    cpu, first = harness.operator.tree_cpu_seconds, await liveness.baseline()
    writes, output = harness.traffic.writes, harness.operator.output
    batch = await workload.make(workload.copy())
    for _ in range(2 * _FIRST_REACTION):
        if reacted := await liveness.activity() > first.activity:
            break
        await waiter.idle(0.5)
    harness.standing = batch
    if not reacted:
        return False
    await waiter.idle(0.5)
    await waiter.settle()
    costly = harness.operator.tree_cpu_seconds - cpu > _COSTLY and not waiter.always_busy
    if costly and not harness.plan.scenario.objects:
        workload.copies = 1
        harness.journal.note("An object costs this operator so much that each round has only one.")
    for made in batch:
        if entry := harness.objects.entry(made.uid):
            workload.finalizers[made.sample] = set(entry.finalizers)
    workload.children = len(harness.objects.theirs.since(first.theirs).added)
    await workload.choose_edits(batch)

    before = await liveness.activity()
    await workload.annotate(batch)
    workload.pokes_work = await liveness.activity() > before
    _note_states(harness, batch)
    if not workload.children:
        await _doubt_if_failing(harness, batch, writes, output)
    await liveness.learn(first, batch)
    if workload.copies > 1:  # Some operators serve only the first object of a kind.
        second, more = await liveness.baseline(), await workload.create(workload.copies - 1)
        await liveness.learn(second, more)
        harness.standing += more
    return True


async def _doubt_if_failing(
    harness: Harness, batch: list[SampleCopy], writes: int, output: str
) -> None:
    """Pokes an operator that has had errors, until a reconcile succeeds or the grace is over.

    The run goes on either way, since failing reconciles can leak too.
    """
    counted = await harness.instruments.outcomes()

    def only_complains() -> bool:
        return harness.traffic.writes == writes and complains(output, harness.operator.output)

    if not (counted.failed if counted else only_complains()):
        return
    theirs, now = harness.objects.theirs, counted
    for _ in range(math.ceil(harness.preset.grace / _RETRY)):
        output = harness.operator.output
        await harness.workload.poke(batch)
        if not counted and not await harness.waiter.until(only_complains, _RETRY):
            return
        now = await harness.instruments.outcomes()
        if counted and now and now.succeeded > counted.succeeded:
            return
        await harness.waiter.idle(_RETRY)
    if len(harness.objects.theirs.since(theirs).added):
        return
    if not counted:
        harness.journal.doubt("the operator wrote nothing, and logged an error at every poke")
    elif now and now.failed > counted.failed:
        harness.journal.doubt("every reconcile of the samples failed, with no fault injected")


def _note_states(harness: Harness, batch: list[SampleCopy]) -> None:
    """Notes the samples' conditions. With no pods running, they may get less far than usual."""
    for made in batch:
        match harness.objects.live.get(made.uid):
            case (_, {"kind": kind, "status": {"conditions": list(conditions)}}) if conditions:
                states = [
                    f"{each.get('type')}={each.get('status')} ({each.get('reason', 'no reason')})"
                    for each in conditions
                    if isinstance(each, dict)
                ]
                harness.journal.note(f"Each {kind} gets as far as {', '.join(states)}.")
