"""Tries the samples without faults, to learn how far they get and how they must be copied."""

from caulk.sandbox.control_plane import nodes_of
from caulk.soak.harness import Harness
from caulk.soak.phases import edit_trial
from caulk.soak.phases.attempt import RUNNING, Attempt, make_attempt, statuses_now
from caulk.soak.report.progress import RunProgress, SampleProgress
from caulk.soak.status import SampleStatus

_FIRST_REACTION = 20
"""The idle seconds allowed before a first reaction. An operator may have to wait for a Lease."""
_HOPELESS = 0.5
"""The idle seconds for which later copies are waited for, if even the first has fallen short."""


async def try_samples(harness: Harness) -> bool:
    """Creates one copy of the samples and, if the operator reacts, as many as a round has."""
    workload, journal = harness.workload, harness.journal
    journal.step("trying the samples")
    harness.waiter.loop_threshold = 30 * len(workload.samples) + 10 * workload.copies
    first = await make_attempt(harness, _FIRST_REACTION)
    if not first.works and not workload.own_names:
        first = await _under_own_names(harness, first)
    harness.standing = first.batch
    journal.draft.progress = progress = _progress(harness, first)
    if not first.reacted:
        return False
    if first.problem:
        journal.doubt(first.problem)
    _adopt(harness, first)
    await harness.liveness.learn(first.before, first.batch)
    await _learn_requested_names(harness)
    await edit_trial.choose(harness, progress, trying=not first.problem)
    if workload.copies > 1:
        await _add_copies(harness)
    _note_commands(harness)
    # Looking at every workload after each change takes time, which most operators can be spared.
    if not first.pods and not any(each.kind in RUNNING for each in harness.objects.theirs):
        harness.waiter.follow_workloads(None, journal.note)
    return True


async def _under_own_names(harness: Harness, renamed: Attempt) -> Attempt:
    """Tries the samples as they were given, and returns the attempt to go on with."""
    workload = harness.workload
    harness.journal.step("trying the samples under their own names")
    workload.own_names, learnt = True, (workload.pokes_work, dict(workload.edits))
    if await workload.names_are_free():
        before = _traces(harness, renamed)
        own = await make_attempt(harness, harness.preset.grace)
        # The renamed copy may only have come too early, and have been dealt with since.
        if _falls_short(renamed.statuses):
            recovered = not _falls_short(statuses_now(harness, renamed))
        else:
            recovered = own.works and _traces(harness, renamed) != before
        better = own.works or (own.reacted and not own.problem and renamed.problem)
        if better and not recovered:
            await workload.delete(renamed.batch, backing_off=True)
            return own
        await workload.delete(own.batch, backing_off=True)
        if recovered:
            workload.own_names = False
            await workload.delete(renamed.batch, backing_off=True)
            return await make_attempt(harness, harness.preset.grace)
    workload.own_names, (workload.pokes_work, workload.edits) = False, learnt
    return renamed


def _traces(harness: Harness, attempt: Attempt) -> set[tuple[str, str]]:
    """The versions of a copy's objects, and of all that are named after them."""
    names = [made.obj["metadata"]["name"] for made in attempt.batch]
    entries = (entry for entry, _ in harness.objects.live.values())
    return {(e.uid, e.version) for e in entries if any(name in e.name for name in names)}


def _falls_short(statuses: dict[int, SampleStatus]) -> bool:
    return any(each.is_short for each in statuses.values())


def _adopt(harness: Harness, first: Attempt) -> None:
    """Makes what the first copy drew from the operator the measure of all later ones."""
    workload, journal = harness.workload, harness.journal
    for made in first.batch:
        if entry := harness.objects.entry(made.uid):
            workload.finalizers[made.sample] = set(entry.finalizers)
    workload.children = len(first.children)
    workload.goal.statuses = dict(first.statuses)
    patience = harness.preset.grace + 2 * first.seconds
    workload.goal.patience = _HOPELESS if first.problem else patience
    if first.children.of("StatefulSet"):
        harness.objects.follow("", "persistentvolumeclaims")
    if workload.own_names:
        workload.copies = 1
        journal.note("The samples work only under their own names, so one copy exists at a time.")
        journal.unmeasured("what is kept for each name", "the samples cannot be renamed")
    elif not harness.plan.scenario.objects:
        affordable = 1 if first.costly else harness.preset.copies(first.writes, len(first.pods))
        if affordable < workload.copies:
            workload.copies = affordable
            many = "one" if affordable == 1 else affordable
            journal.note(f"An object costs this operator so much that each round has only {many}.")


async def _learn_requested_names(harness: Harness) -> None:
    """If a spec names a child, sees whether that is kept, and gives each copy a name of its own."""
    workload = harness.workload
    batch, leftovers = harness.standing, workload.leftovers
    if not (requested := leftovers.requested(batch)):
        return
    workload.rename_too(obj["metadata"]["name"] for obj, _ in requested)
    await harness.clear()
    await harness.waiter.until(lambda: not leftovers.requested(batch), harness.preset.grace / 2)
    leftovers.accept_requested(batch)
    await leftovers.clear(batch)
    harness.standing = await workload.create(1)


async def _add_copies(harness: Harness) -> None:
    """Some operators serve only the first object of a kind, and then get only one at a time."""
    workload, children = harness.workload, harness.workload.children
    before, more = await harness.liveness.baseline(), await workload.create(workload.copies - 1)
    await harness.liveness.learn(before, more)
    harness.standing += more
    if behind := workload.goal.behind(harness.standing):
        made, status = behind[0]
        harness.journal.note(
            f"Each round has only one copy, since a second {made.obj['kind']} stopped at "
            f"{status.why or 'an unknown state'}."
        )
        # The two may have shared something outside, which goes with either of them.
        await harness.clear(backing_off=True)
        workload.copies, workload.children = 1, children
        await harness.ensure_standing()


def _progress(harness: Harness, attempt: Attempt) -> RunProgress:
    workload = harness.workload
    reached = [
        SampleProgress(
            kind=workload.samples[index]["kind"],
            name=workload.samples[index]["metadata"]["name"],
            state=status.state,
            why=status.why,
            conditions=list(status.conditions),
            stage=status.stage,
        )
        for index, status in (attempt.statuses or statuses_now(harness, attempt)).items()
    ]
    return RunProgress(
        samples=reached,
        made=dict(sorted(attempt.children.counts().items())),
        pods_run=len(attempt.pods),
        pods_completed=sum(attempt.pods.values()),
        own_names=workload.own_names,
    )


def _note_commands(harness: Harness) -> None:
    nodes = nodes_of(harness.proxy.control_plane)
    if nodes and not any(rule.exec for rule in harness.plan.scenario.pods) and nodes.commands:
        harness.journal.note(
            f"The operator runs commands in pods, such as `{' '.join(nodes.commands[0].command)}`. "
            "They succeeded and printed nothing. A scenario can give answers under `pods`."
        )
