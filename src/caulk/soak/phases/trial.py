"""Tries the samples without faults, to learn how far they get and how they must be copied."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

from caulk.kube.client import ALL_NAMESPACES, Client
from caulk.kube.kinds import POD
from caulk.kube.readiness import holds, unready
from caulk.sandbox.census import Census
from caulk.sandbox.control_plane import nodes_of
from caulk.sandbox.nodes.settling.snapshot import WORKLOADS
from caulk.soak.command import last_lines
from caulk.soak.harness import Harness
from caulk.soak.liveness import ActivityBaseline
from caulk.soak.phases import edit_trial
from caulk.soak.report.progress import RunProgress, SampleProgress
from caulk.soak.samples import SampleCopy
from caulk.soak.signals.failures import complains
from caulk.soak.status import SampleStatus

_FIRST_REACTION = 20
"""The idle seconds allowed before a first reaction. An operator may have to wait for a Lease."""
_COSTLY = 0.4
"""If one object costs more CPU seconds than this, each round gets only one, to keep runs short."""
_RETRY = 0.5
_MOST_STEPS = 20
"""How often a status may change before a sample that is still under way is given up."""
_LONGEST_ERROR = 500
_RUNNING = (POD, *WORKLOADS)


@dataclass
class _Attempt:
    """What became of one copy of the samples."""

    batch: list[SampleCopy]
    before: ActivityBaseline
    reacted: bool = False
    wrote: bool = False
    costly: bool = False
    seconds: float = 0
    children: Census = field(default_factory=Census)
    statuses: dict[int, SampleStatus] = field(default_factory=dict)
    pods: dict[str, bool] = field(default_factory=dict)
    """Whether each pod that ran has also completed."""
    problem: str = ""

    @property
    def works(self) -> bool:
        return self.wrote and not self.problem


async def try_samples(harness: Harness) -> bool:
    """Creates one copy of the samples and, if the operator reacts, as many as a round has."""
    workload, journal = harness.workload, harness.journal
    journal.step("trying the samples")
    harness.waiter.loop_threshold = 30 * len(workload.samples) + 10 * workload.copies
    first = await _attempt(harness, _FIRST_REACTION)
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
    if not first.pods and not any(each.kind in _RUNNING for each in harness.objects.theirs):
        harness.waiter.follow_workloads(None, journal.note)
    return True


async def _attempt(harness: Harness, patience: float) -> _Attempt:
    workload, waiter, liveness = harness.workload, harness.waiter, harness.liveness
    cpu, before = harness.operator.tree_cpu_seconds, await liveness.baseline()
    writes, output = harness.traffic.writes, harness.operator.output
    async with _recording_pods(harness.client) as pods:
        attempt = _Attempt(await workload.make(workload.copy()), before, pods=pods)
        for _ in range(math.ceil(patience / _RETRY)):
            if await liveness.activity() > before.activity:
                attempt.reacted = True
                break
            await waiter.idle(_RETRY)
        else:
            return attempt
        began = time.monotonic()
        await _until_at_rest(harness, attempt)
    attempt.seconds = time.monotonic() - began
    attempt.costly = harness.operator.tree_cpu_seconds - cpu > _COSTLY and not waiter.always_busy
    # A kind is watched from the operator's first write to it, and its older objects then appear.
    added, live = harness.objects.theirs.since(before.theirs).added, harness.objects.live
    attempt.children = Census(e for e in added if attempt.batch[0].precedes(live[e.uid][1]))
    attempt.statuses = _statuses(harness, attempt)
    await edit_trial.guess(harness, attempt.batch)
    activity = await liveness.activity()
    await workload.annotate(attempt.batch)
    workload.pokes_work = await liveness.activity() > activity
    attempt.problem = _shortfall(harness, attempt)
    if not attempt.problem and not attempt.children:
        attempt.problem = await _failure(harness, attempt.batch, writes, output)
    if attempt.problem and (error := _last_error(harness, output)):
        attempt.problem += f". The operator's last error: {error}"
    attempt.wrote = harness.traffic.writes > writes
    return attempt


async def _under_own_names(harness: Harness, renamed: _Attempt) -> _Attempt:
    """Tries the samples as they were given, and returns the attempt to go on with."""
    workload = harness.workload
    harness.journal.step("trying the samples under their own names")
    workload.own_names, learnt = True, (workload.pokes_work, dict(workload.edits))
    if await workload.names_are_free():
        before = _traces(harness, renamed)
        own = await _attempt(harness, harness.preset.grace)
        # The renamed copy may only have come too early, and have been dealt with since.
        if _falls_short(renamed.statuses):
            recovered = not _falls_short(_statuses(harness, renamed))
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
            return await _attempt(harness, harness.preset.grace)
    workload.own_names, (workload.pokes_work, workload.edits) = False, learnt
    return renamed


def _traces(harness: Harness, attempt: _Attempt) -> set[tuple[str, str]]:
    """The versions of a copy's objects, and of all that are named after them."""
    names = [made.obj["metadata"]["name"] for made in attempt.batch]
    entries = (entry for entry, _ in harness.objects.live.values())
    return {(e.uid, e.version) for e in entries if any(name in e.name for name in names)}


async def _until_at_rest(harness: Harness, attempt: _Attempt) -> None:
    """Waits until the statuses stop changing, and far longer while one of them falls short."""

    async def changes() -> bool:
        await harness.waiter.settle()
        known = _statuses(harness, attempt)
        states = {each.state for each in known.values()}
        patience = _RETRY if states == {"ready"} else 2 * _RETRY
        if states & {"failed", "unfinished"}:
            patience = harness.preset.grace * (1 if "failed" in states else 2)
        # Messages are left out of the comparison, since they may count the retries.
        return await harness.waiter.until(
            lambda: any(
                not (now.reaches(known[index]) and known[index].reaches(now))
                for index, now in _statuses(harness, attempt).items()
            ),
            patience,
        )

    for _ in range(_MOST_STEPS):
        if not await changes():
            break
    await harness.waiter.settle()


def _statuses(harness: Harness, attempt: _Attempt) -> dict[int, SampleStatus]:
    workload = harness.workload
    return {
        made.sample: workload.goal.status(made) or SampleStatus("unknown")
        for made in workload.leaders(attempt.batch)
    }


def _falls_short(statuses: dict[int, SampleStatus]) -> bool:
    return any(each.is_short for each in statuses.values())


def _shortfall(harness: Harness, attempt: _Attempt) -> str:
    """Says which sample failed or did not finish. One with no status is as far as its workloads."""
    short = [(index, each) for index, each in attempt.statuses.items() if each.is_short]
    for index, status in sorted(short, key=lambda pair: pair[1].state != "failed"):
        sample = harness.workload.samples[index]
        fate = "failed with" if status.state == "failed" else "got no further than"
        return f"the {sample['kind']} {sample['metadata']['name']} {fate} {status.why}"
    told = any(each.state == "ready" for each in attempt.statuses.values())
    if nodes_of(harness.proxy.control_plane) and not told and not harness.plan.scenario.pods:
        for entry in attempt.children:
            found = harness.objects.live.get(entry.uid)
            if found and entry.kind in _RUNNING and (problem := unready(entry.kind, found[1])):
                return f"the samples' {entry} did not become ready: {problem.why}"
    return ""


async def _failure(harness: Harness, batch: list[SampleCopy], writes: int, output: str) -> str:
    """Pokes an operator that has had errors, until a reconcile succeeds or the grace is over.

    The run goes on either way, since failing reconciles can leak too.
    """
    counted = await harness.instruments.outcomes()

    def only_complains() -> bool:
        return harness.traffic.writes == writes and complains(output, harness.operator.output)

    if not (counted.failed if counted else only_complains()):
        return ""
    theirs, now = harness.objects.theirs, counted
    for _ in range(math.ceil(harness.preset.grace / _RETRY)):
        output = harness.operator.output
        await harness.workload.poke(batch)
        if not counted and not await harness.waiter.until(only_complains, _RETRY):
            return ""
        now = await harness.instruments.outcomes()
        if counted and now and now.succeeded > counted.succeeded:
            return ""
        await harness.waiter.idle(_RETRY)
    if len(harness.objects.theirs.since(theirs).added):
        return ""
    if not counted:
        return "the operator wrote nothing, and logged an error at every poke"
    failing = now and now.failed > counted.failed
    return "every reconcile of the samples failed, with no fault injected" if failing else ""


def _last_error(harness: Harness, earlier: str) -> str:
    output = harness.operator.output
    if not complains(earlier, output):
        return ""
    lines = last_lines(output, harness.journal.secrets, most=1000)
    return next((line for line in reversed(lines) if complains("", line)), "")[:_LONGEST_ERROR]


def _adopt(harness: Harness, first: _Attempt) -> None:
    """Makes what the first copy drew from the operator the measure of all later ones."""
    workload, journal = harness.workload, harness.journal
    for made in first.batch:
        if entry := harness.objects.entry(made.uid):
            workload.finalizers[made.sample] = set(entry.finalizers)
    workload.children = len(first.children)
    workload.goal.statuses = dict(first.statuses)
    workload.goal.patience = _RETRY if first.problem else harness.preset.grace + 2 * first.seconds
    if first.children.of("StatefulSet"):
        harness.objects.follow("", "persistentvolumeclaims")
    if workload.own_names:
        workload.copies = 1
        journal.note("The samples work only under their own names, so one copy exists at a time.")
        journal.unmeasured("what is kept for each name", "the samples cannot be renamed")
    elif first.costly and not harness.plan.scenario.objects:
        workload.copies = 1
        journal.note("An object costs this operator so much that each round has only one.")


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
    if behind := workload.goal.behind(more):
        made, status = behind[0]
        harness.journal.note(
            f"Each round has only one copy, since a second {made.obj['kind']} stopped at "
            f"{status.why or 'an unknown state'}."
        )
        # The two may have shared something outside, which goes with either of them.
        await harness.clear(backing_off=True)
        workload.copies, workload.children = 1, children
        await harness.ensure_standing()


def _progress(harness: Harness, attempt: _Attempt) -> RunProgress:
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
        for index, status in (attempt.statuses or _statuses(harness, attempt)).items()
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


@asynccontextmanager
async def _recording_pods(client: Client) -> AsyncIterator[dict[str, bool]]:
    """Records the new pods that run. A list at the end would miss those that are cleared away."""
    pods: dict[str, bool] = {}
    old = {each["metadata"]["uid"] for each in await client.list(POD, namespace=ALL_NAMESPACES)}

    async def record() -> None:
        async with aclosing(client.watch(POD, namespace=ALL_NAMESPACES)) as changes:
            async for change in changes:
                pod = change.object
                uid, completed = pod["metadata"]["uid"], pod["status"].get("phase") == "Succeeded"
                if uid not in old and (completed or holds(pod, "Ready")):
                    pods[uid] = completed

    task = asyncio.create_task(record())
    try:
        yield pods
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
