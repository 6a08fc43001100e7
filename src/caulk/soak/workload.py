"""What a user does to the operator's objects: create, edit, poke and delete them."""

import asyncio
import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from caulk.formats.merge_patch import merged
from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Conflict, NotFound, UsageError
from caulk.sandbox.census import CensusEntry
from caulk.soak import samples
from caulk.soak.journal import Journal
from caulk.soak.plan import SoakPlan
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.waiter import Waiter

_RELABEL: Json = {"metadata": {"labels": {samples.POKE: "edited"}}}
_BARE: Json = {"metadata": {"labels": {}, "annotations": {}}}
_MAKING = 3
_COLLECTION = 5
"""The seconds that the garbage collector is given."""


@dataclass(frozen=True, slots=True)
class SampleCopy:
    obj: Json
    """The object as it was created."""
    sample: int
    """Which of the samples it is a copy of."""

    @property
    def uid(self) -> str:
        return str(self.obj["metadata"]["uid"])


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
        self._plan, self._client, self._objects = plan, client, objects
        self._clock, self._journal = waiter, journal
        self.share(applied)
        custom = [n for n, each in enumerate(self.samples) if _is_custom(each)]
        self.leading = custom or list(range(len(self.samples)))
        """The samples that are poked and edited. The rest are there to be referred to."""
        self._edits: dict[int, list[Json]] = {}
        self._turns: dict[str, int] = {}
        self._pokes = itertools.count(1)
        self._stuck: set[str] = set()

    def share(self, applied: Sequence[Json]) -> None:
        """Takes note of the objects that all copies of the samples may refer to."""
        self.applied = applied
        self._shared = {each["metadata"]["name"] for each in applied} | {self._client.namespace}

    def copy(self, originals: Sequence[Json] | None = None) -> list[Json]:
        return samples.copy(originals or self.samples, self._shared)

    async def make(self, objects: Sequence[Json]) -> list[SampleCopy]:
        """Creates the objects in order, without waiting for the operator."""
        made = []
        for index, obj in enumerate(objects):
            self._objects.follow(samples.kind_of(obj).group, obj["kind"])
            made.append(SampleCopy(await self._client.create(obj), index))
            self._objects.ours.add(made[-1].uid)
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
            if not writes_fail:
                await self.until_held(batch)
                if not await self._clock.until(lambda: children() >= self.children, _MAKING):
                    self.children = children()
        return batch

    async def until_held(self, batch: Sequence[SampleCopy], patience: float = _MAKING) -> bool:
        """Waits for the operator's finalizers, since deleting sooner would skip its clean-up."""

        def held(made: SampleCopy) -> bool:
            entry = self._objects.entry(made.uid)
            return bool(entry and self.finalizers.get(made.sample, set()) <= set(entry.finalizers))

        return await self._clock.until(lambda: all(map(held, batch)), patience)

    async def choose_edits(self, batch: Sequence[SampleCopy]) -> None:
        """Chooses the scenario's edits, or else the first guessed edit that the server accepts."""
        for made in self._leaders(batch):
            kind, first = made.obj["kind"], self.samples[self.leading[0]]["kind"]
            edits = [e.patch for e in self._plan.scenario.edits if (e.kind or first) == kind]
            for edit in edits:
                if refusal := await self._refusal(made, edit):
                    raise UsageError(f"the server refuses the scenario's edit: {refusal}")
            for guess in samples.guess_edits(self.samples[made.sample]):
                if not edits and not await self._refusal(made, guess):
                    edits = [guess]
            self._edits[made.sample] = edits = edits or [_RELABEL]
            changed = dict.fromkeys(path for edit in edits for path in samples.paths_in(edit))
            self._journal.note(f"Edits to each {kind} change {', '.join(changed)}.")

    async def edit(self, batch: Sequence[SampleCopy], first: int = 0) -> None:
        """Makes the next of the edits, or takes the last one back."""

        def patch(made: SampleCopy) -> Json:
            turn = self._turns[made.uid] = self._turns.get(made.uid, 2 * first - 1) + 1
            edits = self._edits[made.sample]
            edit = edits[turn // 2 % len(edits)]
            return samples.undoing(edit, merged(_BARE, made.obj)) if turn % 2 else edit

        await self._patch("edit", [(made, patch(made)) for made in self._leaders(batch)])

    def first_edits(self, batch: Sequence[SampleCopy]) -> list[tuple[SampleCopy, Json]]:
        """The merge patch that `edit` would first send to each object."""
        return [(made, self._edits[made.sample][0]) for made in self._leaders(batch)]

    async def annotate(self, batch: Sequence[SampleCopy]) -> None:
        patch = {"metadata": {"annotations": {samples.POKE: f"{next(self._pokes):06}"}}}
        await self._patch("annotate", [(made, patch) for made in self._leaders(batch)])

    async def poke(self, batch: Sequence[SampleCopy]) -> None:
        await (self.annotate(batch) if self.pokes_work else self.edit(batch))

    async def delete(self, batch: Sequence[SampleCopy], *, backing_off: bool = False) -> None:
        """Deletes the objects, and waits until they and their children are gone.

        With `backing_off`, the operator has reason to be slow, so a stuck finalizer is not
        reported.
        """
        leaders = self._leaders(batch)
        for group in (leaders, [made for made in batch if made not in leaders]):
            if group:
                async with self._clock.expecting_reaction("delete"):
                    await asyncio.gather(*(self._client.delete(made.obj) for made in group))
                    await self.until_gone(group, backing_off=backing_off)
        await self._clock.until(lambda: not self._objects.awaiting_collection, _COLLECTION)

    async def until_gone(
        self, batch: Sequence[SampleCopy], *, backing_off: bool = False, when: str = ""
    ) -> None:
        """Waits for deleted objects to go. Finalizers that block this are reported and removed."""

        def left() -> list[CensusEntry]:
            return [entry for made in batch if (entry := self._objects.entry(made.uid))]

        def known_stuck() -> bool:
            return all(self._stuck.intersection(entry.finalizers) for entry in left())

        patience = 2 * self._plan.preset.grace
        await self._clock.until(known_stuck, patience)
        if stuck := left():
            if not backing_off and not known_stuck():
                self._report(stuck, len(stuck) / len(batch), patience, when)
            await self.release([made for made in batch if self._objects.entry(made.uid)])
            await self._clock.until(lambda: not left(), patience)
        elif batch:
            phase = self._journal.phase
            self._journal.checked(Check(phase=phase, signal="deletion", outcome="clean"))

    async def release(self, batch: Sequence[SampleCopy]) -> None:
        for made in batch:
            with suppress(NotFound, Conflict):
                await self._client.patch(made.obj, {"metadata": {"finalizers": None}})

    def _report(self, stuck: list[CensusEntry], share: float, patience: float, when: str) -> None:
        finalizers = sorted({name for entry in stuck for name in entry.finalizers})
        if not when:  # These finalizers will block every deletion, so later ones do not wait.
            self._stuck.update(finalizers)
        age = f"deleted at {stuck[0].deleted_at}, and still there {patience:g} s later"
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

    def _leaders(self, batch: Sequence[SampleCopy]) -> list[SampleCopy]:
        return [made for made in batch if made.sample in self.leading]

    async def _patch(self, how: str, patches: Sequence[tuple[SampleCopy, Json]]) -> None:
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

    async def _refusal(self, made: SampleCopy, edit: Json) -> ApiError | None:
        resource = self._objects.resource(samples.kind_of(made.obj).group, made.obj["kind"])
        assert resource
        metadata = made.obj["metadata"]
        try:
            await self._client.request(
                "PATCH",
                resource.path(metadata.get("namespace", ""), metadata["name"]),
                edit,
                query={"dryRun": "All", "fieldValidation": "Strict"},
                content_type="application/merge-patch+json",
            )
        except ApiError as error:
            return None if isinstance(error, NotFound) else error
        return None


def _is_custom(obj: Json) -> bool:
    group = samples.kind_of(obj).group
    return "." in group and (group.endswith(".x-k8s.io") or not group.endswith(".k8s.io"))
