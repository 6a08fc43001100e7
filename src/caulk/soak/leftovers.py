"""Clears away what a deleted sample leaves through no fault of the operator's."""

import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.soak import samples
from caulk.soak.journal import Journal
from caulk.soak.report.model import Check, Rate, SoakFinding
from caulk.soak.samples import SampleCopy
from caulk.soak.signals.objects import OBJECTS, ObjectTracker

_PREFIXED = re.compile(r"\bs\d+-")
_KEPT = (
    "If users expect to keep it, as they do a certificate's Secret, nothing is wrong. Otherwise "
    "give it an owner reference, or delete it behind a finalizer."
)


class SampleLeftovers:
    def __init__(self, client: Client, objects: ObjectTracker, journal: Journal) -> None:
        self._client, self._objects, self._journal = client, objects, journal
        self._kept: set[str] = set()
        """The kinds of the objects that a sample names, and that the operator always keeps."""

    def requested(self, batch: Sequence[SampleCopy]) -> list[tuple[Json, str]]:
        """The operator's objects whose names the samples' specs chose, each with that field."""
        return [
            (obj, field)
            for obj in self._theirs()
            for made in batch
            if made.precedes(obj) and (field := samples.field_naming(obj, made.obj))
        ]

    def accept_requested(self, batch: Sequence[SampleCopy]) -> None:
        """Warns of those that outlive samples deleted without a fault, and lets their like pass.

        A user who gives an object its name refers to it elsewhere, and may well want it kept.
        """
        phase = self._journal.phase
        self._journal.checked(Check(phase=phase, signal=OBJECTS.name, outcome="clean"))
        for obj, field in self.requested(batch):
            if not obj["metadata"].get("ownerReferences"):
                self._kept.add(obj["kind"])
                self._journal.found(
                    SoakFinding(
                        kind="orphans",
                        severity="warning",
                        phase=phase,
                        signal=OBJECTS.name,
                        culprit=f"{obj['kind']} named by {field}",
                        growth=Rate(1, "objects", "object"),
                        evidence=["It has no owner reference, and stays when the sample goes."],
                        fix=_KEPT,
                    )
                )

    async def clear(self, batch: Sequence[SampleCopy]) -> None:
        """Deletes what is kept on purpose, as a user would, so that it fills no cache."""
        kept = [obj for obj, _ in self.requested(batch)] if self._kept else []
        kept = [obj for obj in kept if obj["kind"] in self._kept]
        # Kubernetes keeps the claims that it has made for a StatefulSet.
        if ("", "persistentvolumeclaims") not in self._objects.creations:
            claims = (obj for obj in self._theirs() if obj["kind"] == "PersistentVolumeClaim")
            kept += (obj for obj in claims if _mentions(obj, batch))
        await self._remove(kept)

    async def disown(self, batch: Sequence[SampleCopy]) -> None:
        """Takes over the children of samples whose finalizers the soak has stripped."""
        young = [obj for obj in self._theirs() if any(each.precedes(obj) for each in batch)]
        await self._remove([obj for obj in young if _mentions(obj, batch)])
        # An object that names no sample may be theirs or may be shared, so it stays uncounted.
        unnamed = (obj for obj in young if not _PREFIXED.search(_metadata_text(obj)))
        self._objects.ours.update(obj["metadata"]["uid"] for obj in unnamed)

    def _theirs(self) -> list[Json]:
        ours = self._objects.ours
        return [obj for uid, (_, obj) in self._objects.live.items() if uid not in ours]

    async def _remove(self, objects: Sequence[Json]) -> None:
        for obj in objects:
            self._objects.ours.add(obj["metadata"]["uid"])
            with suppress(ApiError):  # A webhook may protect it.
                await self._client.delete(obj)


def _mentions(obj: Json, batch: Sequence[SampleCopy]) -> bool:
    text = _metadata_text(obj)
    return any(made.uid in text or made.obj["metadata"]["name"] in text for made in batch)


def _metadata_text(obj: Json) -> str:
    told = ("name", "namespace", "labels", "annotations", "ownerReferences")
    return msgspec.json.encode([obj["metadata"].get(key) for key in told]).decode()
