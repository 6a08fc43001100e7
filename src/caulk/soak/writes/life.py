"""One life of a copy of the samples: created, edited and deleted, with at most one fault."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Conflict, NotFound
from caulk.sandbox.proxy import Request
from caulk.soak import namespaces, restarting, samples
from caulk.soak.harness import Harness
from caulk.soak.samples import SampleCopy
from caulk.soak.write_faults import STAGES, Stage, Trial, WritePoint
from caulk.soak.writes.baseline import Baseline, LifeDifference
from caulk.soak.writes.injector import WATCH_DELAY, Injector
from caulk.soak.writes.snapshots import LifeObjects, LifeSnapshot

SOON = 2.0
"""The idle seconds for which an operator that seems to be behind is waited for."""
_STEP = 0.25
_CONFLICTS = 5

Patience = Callable[[LifeDifference], float]
"""Gives the idle seconds for which a difference must last."""


@dataclass
class LifeOutcome:
    stage: Stage = "create"
    """The stage at whose end the life was last compared."""
    differences: list[LifeDifference] = field(default_factory=list)
    erratic: set[LifeDifference] = field(default_factory=set)
    """What it had after its fault, but lives without a fault have too."""
    waited: float = 0
    """The idle seconds that were waited in that stage."""
    age: float = 0
    """The seconds from the start of the life to that comparison."""
    void: str = ""
    """If set, the life says nothing about its fault, for this reason."""
    unguarded: bool = False
    """Whether the sample was deleted without a finalizer, which replacing it had removed."""
    writes: dict[WritePoint, Request] = field(default_factory=dict)
    needless: set[WritePoint] = field(default_factory=set)
    """The writes that changed nothing. Only `learn` looks for them."""


class Life:
    """It ends at the first stage that differs from the baseline, and cleans up after itself."""

    def __init__(self, harness: Harness, baseline: Baseline, trial: Trial | None = None) -> None:
        self._harness, self._baseline, self._trial = harness, baseline, trial
        self._fault = trial.fault if trial else ""
        self._objects = LifeObjects(harness.objects)
        self._injector = Injector(harness.proxy, trial, self._intervene)
        self._outcome = LifeOutcome(writes=self._injector.writes)
        self._manifests = harness.workload.copy()
        self._batch: list[SampleCopy] = []
        self._undeleted: list[SampleCopy] = []
        self._namespace: Json | None = None
        self._sent = asyncio.Event()
        """Set once the stage's own requests are made. They may need the operator's webhook."""
        self._killed = False
        self._began = time.monotonic()

    async def learn(self) -> LifeOutcome:
        """Lives without a fault, and widens the baseline by what it sees."""
        self._injector.inspect = self._note_if_needless
        for stage in STAGES:
            with self._injector.during(stage):
                await self._without_fault(stage)
            self._baseline.learn(stage, self._snapshot())
        if not self._baseline.writes:
            self._baseline.writes = {each for each in self._injector.writes if each.number == 1}
        await self._clean_up()
        return self._outcome

    async def control(self, like: LifeOutcome) -> set[LifeDifference]:
        """Lives without a fault, but is poked and given as long as `like` was to differ.

        The baseline is not widened, since that would hide the same difference after any fault.
        """
        found: set[LifeDifference] = set()
        for stage in STAGES:
            with self._injector.during(stage):
                await self._without_fault(stage)
                if like.stage == stage != "delete":
                    await self._linger(like)
            found.update(self._differences())
        await self._clean_up()
        return found

    async def _without_fault(self, stage: Stage) -> None:
        grace = self._harness.preset.grace
        await self._begin(stage)
        if stage not in self._baseline.stages:
            await self._first_time(stage)
        await self._converge(lambda each: SOON if each.kind == "duplicates" else grace)

    async def compare(self, patience: Patience) -> LifeOutcome:
        """Lives with the trial's fault, and compares each stage from the one that it strikes."""
        outcome = self._outcome
        for stage in ("create", "delete") if self._fault == "delete-namespace" else STAGES:
            try:
                await self._compare(stage, patience)
            except ApiError as error:  # The operator's webhook may refuse what it allowed before.
                outcome.void = f"the server refused to {stage} the sample: {error}"
            if outcome.void or outcome.differences:
                break
        await self._clean_up()
        return outcome

    async def _compare(self, stage: Stage, patience: Patience) -> None:
        outcome, injector, grace = self._outcome, self._injector, self._harness.preset.grace
        with injector.during(stage):
            await self._begin(stage)
            found = await self._converge(lambda each: patience(each) if injector.struck else grace)
        if self._namespace and stage == "create":
            if found or not injector.writes:
                outcome.void = "the operator did not serve the sample in a new namespace"
        elif injector.struck:
            outcome.differences = [] if outcome.void else found
            outcome.erratic.update(self._baseline.erratic(stage, self._snapshot()))
        elif found:
            outcome.void = "the life differed even before the fault"
        elif self._trial and stage == self._trial.stage:
            outcome.void = "the write did not come"

    @property
    def _leaders(self) -> list[SampleCopy]:
        return self._harness.workload.leaders(self._batch)

    async def _begin(self, stage: Stage) -> None:
        self._outcome.stage = stage
        self._sent.clear()
        try:
            await {"create": self._create, "edit": self._edit, "delete": self._delete}[stage]()
        finally:
            self._sent.set()

    async def _create(self) -> None:
        harness, workload = self._harness, self._harness.workload
        if self._fault == "delete-namespace":
            self._namespace = await namespaces.create_like_home(harness)
            name = self._namespace["metadata"]["name"]
            needed = [namespaces.copied_into(name, e) for e in namespaces.applied_at_home(harness)]
            for made in await workload.make(needed):
                self._objects.add(made.obj)
            self._manifests = [samples.moved(each, name) for each in self._manifests]
        self._batch = await workload.make(self._manifests)
        for made in self._batch:
            self._objects.add(made.obj, workload.samples[made.sample]["metadata"]["name"])
        await workload.until_seen([made.obj for made in self._batch])

    async def _edit(self) -> None:
        written = []
        for made, patch in self._harness.workload.first_edits(self._batch):
            with suppress(NotFound):  # Some operators delete the objects that they have dealt with.
                written.append(await self._harness.client.patch(made.obj, patch))
        await self._harness.workload.until_seen(written)

    async def _delete(self) -> None:
        harness = self._harness
        if self._fault == "replace" and self._injector.struck:
            self._outcome.unguarded = not await harness.workload.until_held(self._leaders, SOON)
        if self._namespace:
            self._injector.struck = True
            await namespaces.delete_secrets_first(harness, self._namespace, self._objects.entries)
        for made in self._leaders:
            await harness.client.delete(made.obj)
        self._undeleted = [made for made in self._batch if made not in self._leaders]

    async def _first_time(self, stage: Stage) -> None:
        """Waits for a stage to end when there is no baseline yet to say how it ends."""
        harness, began = self._harness, time.monotonic()
        if stage == "create":
            await harness.workload.until_held(self._batch)
            await harness.workload.until_progressed(self._batch)
        elif stage == "delete":
            await harness.workload.await_deletion(self._leaders)
        self._baseline.seconds[stage] = time.monotonic() - began
        await harness.waiter.idle(2 * _STEP)

    async def _note_if_needless(self, write: WritePoint, request: Request) -> None:
        """Reads the object itself, since the reply may be in protobuf or hold only a status."""
        if request.name:
            path = request.path.removesuffix(f"/{request.subresource}")
            with suppress(ApiError):
                now = await self._harness.client.request("GET", path)
                if self._harness.objects.had(now, request.time):
                    self._outcome.needless.add(write)

    async def _linger(self, like: LifeOutcome) -> None:
        await self._poke()
        await self._harness.waiter.until(
            lambda: {*like.differences} <= {*self._differences()},
            max(like.waited, like.age - (time.monotonic() - self._began)),
        )

    async def _converge(self, patience: Patience) -> list[LifeDifference]:
        """Waits until the stage ends as it does without faults, or until it clearly does not."""
        waiter, outcome = self._harness.waiter, self._outcome
        outcome.waited, next_poke = 0, _STEP
        usual = self._baseline.seconds.get(outcome.stage, 0)

        def arrived() -> bool:
            return not self._differences() and (
                outcome.waited >= usual + SOON or not self._is_behind()
            )

        while True:
            if self._has_chores():
                await self._do_chores()
            elif await waiter.until(lambda: self._has_chores() or arrived(), _STEP):
                if not self._has_chores():
                    await self._settle()
                if not self._has_chores() and arrived():
                    return []
                outcome.waited += _STEP / 10  # An operator may arrive and leave again for ever.
            else:
                outcome.waited += _STEP
            found = self._differences()
            outcome.age = time.monotonic() - self._began
            if (
                found
                and not self._has_chores()
                and outcome.waited >= usual + max(map(patience, found))
            ):
                return found
            if self._injector.struck and outcome.waited >= next_poke:
                # Each poke may lengthen a back-off, so the last must come near the end of the wait.
                next_poke = min(4 * outcome.waited, outcome.waited + self._harness.preset.grace / 2)
                await self._poke()

    async def _settle(self) -> None:
        if self._fault == "delay-watches" and self._outcome.stage == "create":
            await self._harness.waiter.idle(2 * WATCH_DELAY)
        await self._harness.waiter.settle()

    def _snapshot(self) -> LifeSnapshot:
        if self._outcome.stage != "delete":
            return self._objects.while_alive()
        return self._objects.after_deletion(
            self._namespace["metadata"]["name"] if self._namespace else ""
        )

    def _differences(self) -> list[LifeDifference]:
        found = self._baseline.differences(self._outcome.stage, self._snapshot())
        if self._namespace and self._outcome.stage == "create":
            return [each for each in found if each.kind == "missing"]
        return found

    def _is_behind(self) -> bool:
        stage, trial = self._outcome.stage, self._trial
        if trial and trial.stage == stage and not self._injector.struck:
            return True
        awaited = () if trial else self._baseline.writes - self._injector.writes.keys()
        if any(each.stage == stage for each in awaited):
            return True
        return self._baseline.is_behind(stage, self._snapshot())

    def _has_chores(self) -> bool:
        return self._killed or bool(self._undeleted and not self._alive(self._leaders))

    async def _do_chores(self) -> None:
        """Restarts the operator, or deletes what the samples referred to once they have gone."""
        if self._killed:
            self._killed = False
            await restarting.start_again(self._harness)
            return
        self._sent.clear()
        for made in self._undeleted:
            await self._harness.client.delete(made.obj)
        self._undeleted = []
        self._sent.set()

    def _alive(self, batch: Sequence[SampleCopy]) -> list[SampleCopy]:
        return [made for made in batch if self._harness.objects.entry(made.uid)]

    async def _poke(self) -> None:
        await self._harness.workload.end_back_off(self._leaders)

    async def _intervene(self) -> None:
        """Runs once the server has made the trial's write, and before the operator hears of it."""
        await self._sent.wait()
        if self._fault == "kill":
            restarting.kill(self._harness)
            self._killed = True
        elif self._fault == "replace":
            await self._replace()
        else:  # This makes the operator reconcile again while its cache lacks its own writes.
            await self._poke()

    async def _replace(self) -> None:
        try:
            changed = [await self._put_back(made) for made in self._leaders]
        except ApiError as error:
            self._outcome.void = f"the server refused the first manifest ({error.reason})"
            return
        if any(changed) or self._outcome.stage == "edit":
            taken_back = self._outcome.stage == "edit"
            self._baseline = self._baseline.after_another_edit(taken_back=taken_back)

    async def _put_back(self, made: SampleCopy, attempts: int = _CONFLICTS) -> bool:
        """Does as `kubectl replace` does, and returns whether that changed the generation."""
        client, metadata = self._harness.client, made.obj["metadata"]
        kind, manifest = samples.kind_of(made.obj), self._manifests[made.sample]
        live = await client.get(kind, metadata["name"], namespace=metadata.get("namespace"))
        if not live:
            return False
        # No operator can clean up after an object that loses its finalizer while it is deleted.
        kept = ["resourceVersion", *(["finalizers"] if self._outcome.stage == "delete" else [])]
        metadata = manifest["metadata"] | {key: live["metadata"].get(key) for key in kept}
        try:
            replaced = await client.replace(manifest | {"metadata": metadata})
        except Conflict:
            if not attempts:
                raise
            return await self._put_back(made, attempts - 1)
        return bool(replaced["metadata"].get("generation") != live["metadata"].get("generation"))

    async def _clean_up(self) -> None:
        """Removes what is left of this life, so that its retries cannot meet the next fault."""
        harness = self._harness
        if self._killed:
            await self._do_chores()
        left = self._objects.entries
        if self._outcome.stage == "delete":
            await self._remove_finalizers()
        if alive := self._alive(self._batch):
            await harness.workload.delete(alive, backing_off=True)
        if self._namespace:
            await harness.client.delete(self._namespace)
        left = [each for each in left if harness.objects.entry(each.uid)] + self._objects.entries
        if left := [*filter(self._objects.is_tied, {each.uid: each for each in left}.values())]:
            await namespaces.delete_all(harness, left)
            await harness.waiter.settle()
            await self._remove_finalizers()
            await harness.waiter.until(
                lambda: not any(harness.objects.entry(e.uid) for e in left), SOON
            )

    async def _remove_finalizers(self) -> None:
        live = self._harness.objects.live
        stuck = [each for each in self._objects.entries if each.deleted_at and each.finalizers]
        await self._harness.workload.release([SampleCopy(live[e.uid][1], -1) for e in stuck])
