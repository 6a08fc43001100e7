"""What a user does to the operator's objects: create, edit, poke and delete them."""

import asyncio
import itertools
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Conflict, NotFound
from caulk.sandbox.census import CensusEntry
from caulk.soak import samples
from caulk.soak.absent_controllers import AbsentControllers
from caulk.soak.deletions import DeletionWaiter
from caulk.soak.edits import Edit
from caulk.soak.goal import Goal
from caulk.soak.journal import Journal
from caulk.soak.leftovers import SampleLeftovers
from caulk.soak.plan import SoakPlan
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.samples import SampleCopy as SampleCopy
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.waiter import Waiter

_OWN_FINALIZERS = "soak.caulk.dev/"
_MAKING = 3
_COLLECTION = 5
"""The seconds that the garbage collector is given."""


class Workload:
    def __init__(
        self,
        plan: SoakPlan,
        client: Client,
        objects: ObjectTracker,
        waiter: Waiter,
        journal: Journal,
        applied: Sequence[Json],
    ) -> None:
        self.samples = [each.object for each in plan.samples]
        self.copies = plan.preset.objects
        self.pokes_work = True
        """Whether a new annotation causes a reconcile. If not, a poke has to be an edit."""
        self.finalizers: dict[int, set[str]] = {}
        """The finalizers that the operator gives each sample."""
        self.children = 0
        """The fewest objects that the operator makes for one copy of the samples."""
        self.own_names = False
        """Whether the samples work only under their own names, so that copies must take turns."""
        self.edits: dict[int, list[Edit]] = {}
        self.goal = Goal(objects, waiter, journal, plan.preset.grace)
        self.leftovers = SampleLeftovers(client, objects, journal)
        self.absent = AbsentControllers(client, objects, waiter, journal)
        self._deletions = DeletionWaiter(waiter, journal, plan.preset.grace)
        self._plan, self._client, self._objects = plan, client, objects
        self._clock, self._journal = waiter, journal
        self.share(applied)
        custom = [n for n, each in enumerate(self.samples) if _is_custom(each)]
        self.leading = custom or list(range(len(self.samples)))
        """The samples that are poked and edited. The rest are there to be referred to."""
        self._children_named: set[str] = set()
        self._holding_names: list[SampleCopy] = []
        self._turns: dict[str, int] = {}
        self._pokes = itertools.count(1)
        self._stuck: set[str] = set()

    def share(self, applied: Sequence[Json]) -> None:
        """Takes note of the objects that all copies of the samples may refer to."""
        self.applied = applied
        self._shared = {each["metadata"]["name"] for each in applied} | {self._client.namespace}

    def copy(self, originals: Sequence[Json] | None = None) -> list[Json]:
        """A copy of the samples. It is empty if they need their own names, and those are taken."""
        if originals or not self.own_names:
            given = originals or self.samples
            return samples.copy(given, self._shared, children=self._children_named)
        if any(self._objects.entry(made.uid) for made in self._holding_names):
            return []
        return samples.copy(self.samples, rename=False)

    def rename_too(self, children: Iterable[str]) -> None:
        """Has each later copy choose names of its own for these children."""
        self._children_named.update(children)

    async def names_are_free(self) -> bool:
        """Whether the server would create the samples under their own names."""
        try:
            for obj in samples.copy(self.samples, rename=False):
                await self._client.apply(obj, dry_run=True)
                metadata, kind = obj["metadata"], samples.kind_of(obj)
                if await self._client.get(
                    kind, metadata["name"], namespace=metadata.get("namespace")
                ):
                    return False
        except ApiError:
            return False
        return True

    async def make(self, objects: Sequence[Json]) -> list[SampleCopy]:
        """Creates the objects in order, without waiting for the operator."""
        made = []
        for index, obj in enumerate(objects):
            self._objects.follow(samples.kind_of(obj).group, obj["kind"])
            made.append(SampleCopy(await self._client.create(obj), index))
            self._objects.ours.add(made[-1].uid)
        if self.own_names and _names(objects) == _names(self.samples):
            self._holding_names = made
            await self.until_seen([each.obj for each in made])
        return made

    async def create(
        self, copies: int | None = None, *, writes_fail: bool = False
    ) -> list[SampleCopy]:
        copies, before = copies or self.copies, self._objects.theirs

        def children() -> int:
            return len(self._objects.theirs.since(before).added) // copies

        async with self._clock.expecting_reaction("create"):
            each = (self.make(self.copy()) for _ in range(copies))
            batch = [made for copy in await asyncio.gather(*each) for made in copy]
            await self.until_seen([made.obj for made in batch])
            if batch and not writes_fail:
                await self.until_held(batch)
                await self.until_progressed(batch)
                if not await self._clock.until(lambda: children() >= self.children, _MAKING):
                    self.children = children()
        return batch

    async def until_progressed(self, batch: Sequence[SampleCopy]) -> bool:
        """Waits until new copies have got as far as the first did, and says whether they have."""
        return await self.goal.require(batch)

    async def until_held(self, batch: Sequence[SampleCopy], patience: float = _MAKING) -> bool:
        """Waits for the operator's finalizers, since deleting sooner would skip its clean-up."""

        def held(made: SampleCopy) -> bool:
            entry = self._objects.entry(made.uid)
            return bool(entry and self.finalizers.get(made.sample, set()) <= set(entry.finalizers))

        return await self._clock.until(lambda: all(map(held, batch)), patience)

    def current(self, made: SampleCopy) -> Json:
        """The object as it is now, or as it was created if the watch has it in another version."""
        _, found = self._objects.live.get(made.uid, (None, made.obj))
        return found if found["apiVersion"] == made.obj["apiVersion"] else made.obj

    async def edit(self, batch: Sequence[SampleCopy], first: int = 0) -> None:
        """Makes the next of the edits, or takes the last one back."""

        def patch(made: SampleCopy) -> Json:
            turn = self._turns[made.uid] = self._turns.get(made.uid, 2 * first - 1) + 1
            edits, current = self.edits[made.sample], self.current(made)
            edit = edits[turn // 2 % len(edits)]
            return edit.undoing(current, made.obj) if turn % 2 else edit.making(current)

        await self.patch("edit", [(made, patch(made)) for made in self.leaders(batch)])

    @property
    def most_edits(self) -> int:
        """The most edits that one sample takes in turn."""
        return max(map(len, self.edits.values()), default=1)

    def first_edits(self, batch: Sequence[SampleCopy]) -> list[tuple[SampleCopy, Json]]:
        """The merge patch that `edit` would first send to each object."""
        leaders = self.leaders(batch)
        return [(made, self.edits[made.sample][0].making(self.current(made))) for made in leaders]

    async def annotate(self, batch: Sequence[SampleCopy]) -> None:
        patch = self._next_poke()
        await self.patch("annotate", [(made, patch) for made in self.leaders(batch)])

    async def poke(self, batch: Sequence[SampleCopy]) -> None:
        await (self.annotate(batch) if self.pokes_work else self.edit(batch))

    def _next_poke(self) -> Json:
        return {"metadata": {"annotations": {samples.POKE: f"{next(self._pokes):06}"}}}

    async def end_back_off(self, batch: Sequence[SampleCopy]) -> None:
        """Annotates the objects that still exist, and does not wait for a reaction."""
        patch = self._next_poke()
        for made in batch:
            if self._objects.entry(made.uid):
                with suppress(ApiError):
                    await self._client.patch(made.obj, patch)

    async def delete(self, batch: Sequence[SampleCopy], *, backing_off: bool = False) -> None:
        """Deletes the objects, and waits until they and their children are gone.

        With `backing_off`, the operator has reason to be slow, so a stuck finalizer is not
        reported.
        """
        leaders = self.leaders(batch)
        for group in (leaders, [made for made in batch if made not in leaders]):
            if group:
                async with self._clock.expecting_reaction("delete"):
                    await asyncio.gather(*(self._client.delete(made.obj) for made in group))
                    await self.until_gone(group, backing_off=backing_off)
        await self._clock.until(lambda: not self._objects.awaiting_collection, _COLLECTION)
        learning = not (backing_off and self._journal.draft.faults)
        await self.absent.release_children(2 * self._plan.preset.grace, learning=learning)
        await self.leftovers.clear(batch)

    async def await_deletion(self, batch: Sequence[SampleCopy]) -> None:
        """Waits until deleted objects have gone, or are plainly stuck."""
        await self._deletions.outwait(
            lambda: self._gone_or_known_stuck(batch), lambda: self.end_back_off(batch)
        )

    def _gone_or_known_stuck(self, batch: Sequence[SampleCopy]) -> bool:
        entries = (self._objects.entry(made.uid) for made in batch)
        return all(self._stuck.intersection(each.finalizers) for each in entries if each)

    async def until_gone(
        self, batch: Sequence[SampleCopy], *, backing_off: bool = False, when: str = ""
    ) -> None:
        """Waits for deleted objects to go. Finalizers that block this are reported and removed."""

        def left() -> list[CensusEntry]:
            return [entry for made in batch if (entry := self._objects.entry(made.uid))]

        def known_stuck() -> bool:
            return self._gone_or_known_stuck(batch)

        began, patience = time.monotonic(), self._deletions.patience
        if backing_off:
            await self._clock.until(known_stuck, patience)
        else:
            await self.await_deletion(batch)
        if stuck := left():
            if not backing_off and not known_stuck():
                self._report(stuck, len(stuck) / len(batch), time.monotonic() - began, when)
            await self.release([made for made in batch if self._objects.entry(made.uid)])
            await self._clock.until(lambda: not left(), patience)
        elif batch:
            phase = self._journal.phase
            self._journal.checked(Check(phase=phase, signal="deletion", outcome="clean"))

    async def release(self, batch: Sequence[SampleCopy]) -> None:
        """Strips the objects' finalizers. What the operator then leaves behind is not its fault."""
        stripped = []
        for made in batch:
            entry = self._objects.entry(made.uid)
            with suppress(NotFound, Conflict):
                await self._client.patch(made.obj, {"metadata": {"finalizers": None}})
                if entry and any(not each.startswith(_OWN_FINALIZERS) for each in entry.finalizers):
                    stripped.append(made)
        await self.leftovers.disown(stripped)

    def _report(self, stuck: list[CensusEntry], share: float, waited: float, when: str) -> None:
        finalizers = sorted({name for entry in stuck for name in entry.finalizers})
        if not when:  # These finalizers will block every deletion, so later ones do not wait.
            self._stuck.update(finalizers)
        age = f"deleted at {stuck[0].deleted_at}, and still there {waited:.0f} s later"
        self._journal.found(
            SoakFinding(
                kind="stuck-finalizer",
                phase=self._journal.phase,
                signal="deletion",
                culprit=f"{', '.join(finalizers)} on {stuck[0].kind.kind} {when}".strip(),
                growth=Rate(share, "objects", "deletion"),
                evidence=[f"{stuck[0]} was {age}."],
            )
        )

    def leaders(self, batch: Sequence[SampleCopy]) -> list[SampleCopy]:
        return [made for made in batch if made.sample in self.leading]

    async def patch(self, how: str, patches: Sequence[tuple[SampleCopy, Json]]) -> None:
        async def send(made: SampleCopy, patch: Json) -> Json:
            try:
                return await self._client.patch(made.obj, patch)
            except NotFound:  # Some operators delete the objects that they have dealt with.
                return made.obj

        async with self._clock.expecting_reaction(how):
            await self.until_seen(await asyncio.gather(*itertools.starmap(send, patches)))

    async def until_seen(self, written: Sequence[Json]) -> None:
        """Waits until our watch has seen these writes, as the operator's then nearly has too."""
        await self._clock.until(lambda: all(map(self._objects.has_seen, written)), 10)


def _names(objects: Sequence[Json]) -> list[str]:
    return [each["metadata"]["name"] for each in objects]


def _is_custom(obj: Json) -> bool:
    group = samples.kind_of(obj).group
    return "." in group and (group.endswith(".x-k8s.io") or not group.endswith(".k8s.io"))
