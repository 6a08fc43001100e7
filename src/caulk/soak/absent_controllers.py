"""Removes the finalizers that children keep because the controller for them is not run.

An ApplicationSet's controller gives each Application a finalizer, which another part of Argo CD
removes. Left alone, such children would pile up and keep their names from later copies.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from caulk.kube.client import Client
from caulk.kube.errors import ApiError
from caulk.sandbox.census import CensusEntry
from caulk.soak.journal import Journal
from caulk.soak.report.model import SoakFinding
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.waiter import Waiter

_OF_KUBERNETES = re.compile(r"([\w.]+\.)?kubernetes\.io/|foregroundDeletion$|orphan$")
_FIX = (
    "If one of those removes it, nothing is wrong, and a scenario can run it under `stand_ins`. "
    "If the operator should, this is a leak."
)


class AbsentControllers:
    def __init__(
        self, client: Client, objects: ObjectTracker, waiter: Waiter, journal: Journal
    ) -> None:
        self.names: Sequence[str] = ()
        """The installation's workloads that are not run. With none, no finalizer is removed."""
        self._client, self._objects, self._waiter, self._journal = client, objects, waiter, journal
        self._known: set[str] = set()

    async def release_children(self, patience: float, *, learning: bool) -> None:
        """Only when `learning` is a new finalizer waited for, and then taken to be theirs."""
        if not self.names:
            return
        if learning and not await self._waiter.until(lambda: not self._unknown(), patience):
            for entry, finalizers in self._unknown():
                if not self._known.issuperset(finalizers):
                    self._known.update(finalizers)
                    self._warn(entry, finalizers, patience)
        released = [entry for entry, held in self._held() if self._known.issuperset(held)]
        for entry in released:
            if found := self._objects.live.get(entry.uid):
                with suppress(ApiError):  # It may have gone, or a webhook may protect it.
                    await self._client.patch(found[1], {"metadata": {"finalizers": None}})
        await self._waiter.until(
            lambda: not any(self._objects.entry(each.uid) for each in released), patience
        )

    def _held(self) -> list[tuple[CensusEntry, list[str]]]:
        return [
            (entry, finalizers)
            for entry in self._objects.theirs
            if entry.deleted_at
            and (finalizers := [f for f in entry.finalizers if not _OF_KUBERNETES.match(f)])
        ]

    def _unknown(self) -> list[tuple[CensusEntry, list[str]]]:
        return [each for each in self._held() if not self._known.issuperset(each[1])]

    def _warn(self, entry: CensusEntry, finalizers: list[str], patience: float) -> None:
        self._journal.found(
            SoakFinding(
                kind="stuck-finalizer",
                severity="warning",
                phase=self._journal.phase,
                signal="deletion",
                culprit=f"{', '.join(sorted(finalizers))} on {entry.kind.kind}",
                evidence=[
                    f"{entry} was still there {patience:g} s after its deletion.",
                    "From then on the soak removed this finalizer itself.",
                    f"These parts of the installation are not run: {', '.join(self.names)}.",
                ],
                fix=_FIX,
            )
        )
