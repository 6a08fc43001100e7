"""Creates one copy of the samples without faults, and sees what becomes of it."""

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
from caulk.soak.samples import SampleCopy
from caulk.soak.signals.failures import complains, gives_up, reports_failure
from caulk.soak.status import SampleStatus

_COSTLY = 0.4
"""If one object costs more CPU seconds than this, each round gets only one, to keep runs short."""
_MANY_REQUESTS = 60
"""The same holds for one that causes more requests than this."""
_RETRY = 0.5
_MOST_STEPS = 20
"""How often a status may change before a sample that is still under way is given up."""
_LONGEST_ERROR = 500
RUNNING = (POD, *WORKLOADS)


@dataclass
class Attempt:
    """What became of one copy of the samples."""

    batch: list[SampleCopy]
    before: ActivityBaseline
    reacted: bool = False
    wrote: bool = False
    costly: bool = False
    writes: int = 0
    seconds: float = 0
    children: Census = field(default_factory=Census)
    statuses: dict[int, SampleStatus] = field(default_factory=dict)
    pods: dict[str, bool] = field(default_factory=dict)
    """Whether each pod that ran has also completed."""
    problem: str = ""

    @property
    def has_a_ready_sample(self) -> bool:
        return any(each.state == "ready" for each in self.statuses.values())

    @property
    def works(self) -> bool:
        return self.wrote and not self.problem


async def make_attempt(harness: Harness, patience: float) -> Attempt:
    """`patience` is the idle seconds that the operator has for its first reaction."""
    workload, waiter, liveness = harness.workload, harness.waiter, harness.liveness
    cpu, before = harness.operator.tree_cpu_seconds, await liveness.baseline()
    writes, output = harness.traffic.writes, harness.operator.output
    requests = harness.traffic.reactions
    async with _recording_pods(harness.client) as pods:
        attempt = Attempt(await workload.make(workload.copy()), before, pods=pods)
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
    if not waiter.always_busy:
        attempt.costly |= harness.traffic.reactions - requests > _MANY_REQUESTS
        attempt.writes = harness.traffic.writes - writes
    # A kind is watched from the operator's first write to it, and its older objects then appear.
    added, live = harness.objects.theirs.since(before.theirs).added, harness.objects.live
    attempt.children = Census(e for e in added if attempt.batch[0].precedes(live[e.uid][1]))
    attempt.statuses = statuses_now(harness, attempt)
    await edit_trial.guess(harness, attempt.batch)
    activity = await liveness.activity()
    await workload.annotate(attempt.batch)
    workload.pokes_work = await liveness.activity() > activity
    attempt.problem = _shortfall(harness, attempt)
    if not attempt.problem and gives_up(output, harness.operator.output):
        attempt.problem = "a handler failed for good, with no fault injected"
    if not attempt.problem and not (attempt.children and attempt.has_a_ready_sample):
        attempt.problem = await _failure(harness, attempt, writes, output)
    if attempt.problem and (error := _last_error(harness, output)):
        attempt.problem += f". The operator's last error: {error}"
    attempt.wrote = harness.traffic.writes > writes
    return attempt


def statuses_now(harness: Harness, attempt: Attempt) -> dict[int, SampleStatus]:
    workload = harness.workload
    return {
        made.sample: workload.goal.status(made) or SampleStatus("unknown")
        for made in workload.leaders(attempt.batch)
    }


async def _until_at_rest(harness: Harness, attempt: Attempt) -> None:
    """Waits until the statuses stop changing, and far longer while one of them falls short."""

    async def changes() -> bool:
        await harness.waiter.settle()
        known = statuses_now(harness, attempt)
        states = {each.state for each in known.values()}
        patience = _RETRY if states == {"ready"} else 2 * _RETRY
        if states & {"failed", "unfinished"}:
            patience = harness.preset.grace * (1 if "failed" in states else 2)
        # Messages are left out of the comparison, since they may count the retries.
        return await harness.waiter.until(
            lambda: any(
                not (now.reaches(known[index]) and known[index].reaches(now))
                for index, now in statuses_now(harness, attempt).items()
            ),
            patience,
        )

    for _ in range(_MOST_STEPS):
        if not await changes():
            break
    await harness.waiter.settle()


def _shortfall(harness: Harness, attempt: Attempt) -> str:
    """Says which sample failed or did not finish. One with no status is as far as its workloads."""
    short = [(index, each) for index, each in attempt.statuses.items() if each.is_short]
    for index, status in sorted(short, key=lambda pair: pair[1].state != "failed"):
        sample = harness.workload.samples[index]
        fate = "failed with" if status.state == "failed" else "got no further than"
        return f"the {sample['kind']} {sample['metadata']['name']} {fate} {status.why}"
    told = attempt.has_a_ready_sample
    if nodes_of(harness.proxy.control_plane) and not told and not harness.plan.scenario.pods:
        for entry in attempt.children:
            found = harness.objects.live.get(entry.uid)
            if found and entry.kind in RUNNING and (problem := unready(entry.kind, found[1])):
                return f"the samples' {entry} did not become ready: {problem.why}"
    return ""


async def _failure(harness: Harness, attempt: Attempt, writes: int, output: str) -> str:
    """Pokes an operator that has had errors, until a reconcile succeeds or the grace is over.

    The run goes on either way, since failing reconciles can leak too.
    """
    counted = await harness.instruments.outcomes()

    def only_complains() -> bool:
        if harness.traffic.writes == writes:
            return complains(output, harness.operator.output)
        return not attempt.has_a_ready_sample and reports_failure(output, harness.operator.output)

    if not (counted.failed if counted else only_complains()):
        return ""
    theirs, now = harness.objects.theirs, counted
    for _ in range(math.ceil(harness.preset.grace / _RETRY)):
        output = harness.operator.output
        await harness.workload.poke(attempt.batch)
        if not counted and not await harness.waiter.until(only_complains, _RETRY):
            return ""
        now = await harness.instruments.outcomes()
        if counted and now and now.succeeded > counted.succeeded:
            return ""
        await harness.waiter.idle(_RETRY)
    if len(harness.objects.theirs.since(theirs).added):
        return ""
    if not counted:
        idle = harness.traffic.writes == writes
        how_far = "the operator wrote nothing" if idle else "no sample said that it was ready"
        return f"{how_far}, and an error was logged at every poke"
    failing = now and now.failed > counted.failed
    return "every reconcile of the samples failed, with no fault injected" if failing else ""


def _last_error(harness: Harness, earlier: str) -> str:
    output = harness.operator.output
    if not complains(earlier, output):
        return ""
    lines = last_lines(output, harness.journal.secrets, most=1000)
    return next((line for line in reversed(lines) if complains("", line)), "")[:_LONGEST_ERROR]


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
