"""Chooses the edits of a run: the scenario's, or guesses that the server and the operator take."""

import time
from collections.abc import Sequence
from dataclasses import replace

from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, NotFound, UsageError
from caulk.kube.secrecy import hide
from caulk.soak import samples
from caulk.soak.cluster_setup import CRD
from caulk.soak.edits import RELABEL, Edit, FieldEdit, PatchEdit, Sort, guesses
from caulk.soak.harness import Harness
from caulk.soak.journal import Journal
from caulk.soak.report.progress import RunProgress, SampleProgress
from caulk.soak.samples import SampleCopy
from caulk.soak.signals.failures import complains

_MOST_TRIALS = 4
_RECOVERY = 2
"""The idle seconds for which an edit may leave a sample failed, or the operator with errors."""
_ENDS_SHOWN = 150
_ERRORS = "an error at every reconcile"
_TOGETHER = (Sort.REPLICAS, Sort.IMAGE)
"""One edit of each of these sorts is kept. Any other is kept only if there is none of them."""


async def guess(harness: Harness, batch: Sequence[SampleCopy]) -> None:
    """Sets edits that the server accepts, to poke with until `choose` has tried them."""
    for made in harness.workload.leaders(batch):
        edits = await _from_scenario(harness, made)
        for edit in [] if edits else await _guesses(harness, made):
            if not await _refusal(harness, made, edit):
                edits = [edit]
                break
        harness.workload.edits[made.sample] = edits or [RELABEL]


async def choose(harness: Harness, progress: RunProgress, *, trying: bool) -> None:
    """Tries guesses on the standing copy, unless that is in no state to show their effect."""
    workload = harness.workload
    for index, told in zip(workload.leading, progress.samples, strict=True):
        if trying and not await _from_scenario(harness, harness.standing[index]):
            harness.journal.step(f"trying edits to the {told.kind}")
            workload.edits[index] = await _Trial(harness, index, told).run() or [RELABEL]
        told.edits = [*dict.fromkeys(f for edit in workload.edits[index] for f in edit.fields)]


class _Trial:
    """Makes each guess and takes it back, since an operator may accept only one of the two."""

    def __init__(self, harness: Harness, index: int, told: SampleProgress) -> None:
        self._harness, self._index, self._told = harness, index, told
        self._workload = harness.workload

    @property
    def _made(self) -> SampleCopy:
        return self._harness.standing[self._index]

    async def run(self) -> list[Edit]:
        kept: list[FieldEdit] = []
        dropped: dict[Sort, str] = {}
        trials = 0
        for edit in await _guesses(self._harness, self._made):
            if trials == _MOST_TRIALS or (kept and edit.sort not in _TOGETHER):
                break
            if any(each.sort is edit.sort for each in kept):
                continue
            if refusal := await _refusal(self._harness, self._made, edit):
                why = f"the server refuses it: {abridged(str(refusal), self._harness.journal)}"
            else:
                trials += 1
                why = await self._objection(edit)
            if why:
                dropped.setdefault(edit.sort, f"{edit.fields[0]}: {why}")
            else:
                kept.append(edit)
        self._told.dropped_edits = list(dropped.values())
        return list(kept)

    async def _objection(self, edit: FieldEdit) -> str:
        workload, made = self._workload, self._made
        if not self._harness.objects.entry(made.uid):
            return ""
        making = await self._send(edit.making(workload.current(made)))
        undoing = await self._send(edit.undoing(workload.current(made), made.obj))
        if undoing:
            await self._harness.clear(backing_off=True)
            self._harness.standing = await workload.create(1)
            # If a fresh copy has errors too, the edit was not their cause.
            if making == undoing == _ERRORS and await self._keeps_failing():
                return ""
        if making:
            return f"it leads to {making}"
        return f"taking it back leads to {undoing}" if undoing else ""

    async def _send(self, patch: Json) -> str:
        """Patches the sample, and returns what went wrong."""
        harness, goal = self._harness, self._workload.goal
        before = await _Errors.now(harness)
        await self._workload.patch("edit", [(self._made, patch)])

        def failed() -> bool:
            return any(status.state == "failed" for _, status in goal.behind(harness.standing))

        def short() -> list[str]:
            return [status.why for _, status in goal.behind(harness.standing) if status.is_short]

        await harness.waiter.until(lambda: failed() or not short(), goal.patience)
        if not await harness.waiter.until(lambda: not short(), _RECOVERY):
            return short()[0]
        return _ERRORS if await before.are_more() and await self._keeps_failing() else ""

    async def _keeps_failing(self) -> bool:
        """Tells an error that comes again, at a poke or a retry, from a passing conflict."""
        harness = self._harness
        for _ in range(2):
            before, deadline = await _Errors.now(harness), time.monotonic() + _RECOVERY
            await self._workload.annotate([self._made])
            while not await before.are_more():
                if self._workload.pokes_work or time.monotonic() > deadline:
                    return False
                await harness.waiter.idle(0.2)
        return True


class _Errors:
    """The operator's errors so far, by its counters or else by its output."""

    def __init__(self, harness: Harness, failed: float | None) -> None:
        self._harness, self._failed, self._output = harness, failed, harness.operator.output

    @classmethod
    async def now(cls, harness: Harness) -> "_Errors":
        counted = await harness.instruments.outcomes()
        return cls(harness, counted.failed if counted else None)

    async def are_more(self) -> bool:
        if self._failed is None:
            return complains(self._output, self._harness.operator.output)
        counted = await self._harness.instruments.outcomes()
        return bool(counted and counted.failed > self._failed)


async def _from_scenario(harness: Harness, made: SampleCopy) -> list[Edit]:
    workload = harness.workload
    first = workload.samples[workload.leading[0]]["kind"]
    given = (
        each for each in harness.plan.scenario.edits if (each.kind or first) == made.obj["kind"]
    )
    edits: list[Edit] = [PatchEdit(each.patch) for each in given]
    for edit in edits:
        if refusal := await _refusal(harness, made, edit):
            raise UsageError(f"the server refuses the scenario's edit: {refusal}")
    return edits


async def _guesses(harness: Harness, made: SampleCopy) -> list[FieldEdit]:
    kind = samples.kind_of(made.obj)
    resource = harness.objects.resource(kind.group, kind.kind)
    assert resource
    crd = await harness.client.get(CRD, f"{resource.plural}.{kind.group}") if kind.group else None
    schemas = (
        version["schema"]["openAPIV3Schema"]
        for version in (crd["spec"]["versions"] if crd else ())
        if version["name"] == kind.version and "schema" in version
    )
    return guesses(harness.workload.current(made), next(schemas, {}))


def abridged(refusal: str, journal: Journal) -> str:
    """Keeps both ends, since a webhook may print a whole spec between the field and the reason."""
    text = hide(refusal, journal.secrets, journal.public - journal.secrets)
    if len(text) <= 3 * _ENDS_SHOWN:
        return text
    return f"{text[:_ENDS_SHOWN]} … {text[-_ENDS_SHOWN:]}"


async def _refusal(harness: Harness, made: SampleCopy, edit: Edit) -> ApiError | None:
    kind, metadata = samples.kind_of(made.obj), made.obj["metadata"]
    resource = harness.objects.resource(kind.group, kind.kind)
    assert resource
    try:
        await harness.client.request(
            "PATCH",
            replace(resource, kind=kind).path(metadata.get("namespace", ""), metadata["name"]),
            edit.making(harness.workload.current(made)),
            query={"dryRun": "All", "fieldValidation": "Strict"},
            content_type="application/merge-patch+json",
        )
    except ApiError as error:
        return None if isinstance(error, NotFound) else error
    return None
