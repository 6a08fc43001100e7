"""Finds the revision in force among a release's Secrets, checks its owner, and deletes the rest."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress

from caulk.cache.store import Query
from caulk.formats.errors import FormatError
from caulk.helm import manifest
from caulk.helm.errors import ReleaseRefused
from caulk.helm.marks import release_name
from caulk.helm.release import record
from caulk.helm.release.delete_hooks import MARKER, Marker
from caulk.helm.release.hooks import mark_hooks
from caulk.helm.release.leftovers import Leftovers
from caulk.helm.release.record import StoredRevision
from caulk.helm.release.scope import ReleaseScope
from caulk.helm.release.state import Revision
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.api import Wait

FINGERPRINT = "helm.caulk.dev/fingerprint"
REVISION = "helm.caulk.dev/revision"
"""The number of the revision that we made.

Later revisions inherit labels, so one whose number differs from this label was made by hand.
"""
CAPABILITIES = "helm.caulk.dev/capabilities"
OWNER_TYPE = "helm.caulk.dev/owner-type"
"""Helm drops a Secret's owner references whenever it rewrites it, but keeps labels."""
OWNER_UID = "helm.caulk.dev/owner-uid"
"""A release without this label only shares the object's name, and is not repaired or deleted."""
OVERRIDES = "helm.caulk.dev/overrides"
"""A release with this label keeps operator-sdk's reading of its overrides."""

OTHER_HELM_TIMEOUT = 30
"""Seconds for which somebody else's Helm may finish what it has begun."""

_OURS = Selection(SECRET, labels=LabelSelector.of(f"owner=helm,{FINGERPRINT}"), metadata_only=True)


class DuplicateRelease(ReleaseRefused):
    """The release of that name is somebody else's."""


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def status_of(secret: Document) -> str:
    return secret.meta.labels.get("status", "")


def number_of(secret: Document) -> int:
    return _integer(secret.meta.labels.get("version", ""))


class ReleaseHistory:
    def __init__(self, scope: ReleaseScope) -> None:
        self.owner_type = short_digest(scope.marks.owner_type)
        self._scope = scope
        self._read: dict[Key, StoredRevision] = {}

    async def current(self) -> Revision | None:
        """Returns the revision in force, from memory if possible. Any other revision is deleted."""
        scope, known = self._scope, self._scope.state.revision
        query = Query(scope.release.namespace, (_release_of, scope.release.name))
        if informer := await scope.follow(_OURS, query):
            informer.add_index(_release_of, _release_of)
            entry = known and informer.store.get(known.secret)
            alone = len(informer.store.keys(query)) == 1
            if known and entry and alone and entry.version == known.version:
                marker = Marker(scope)
                if not (marker.stands_for(entry.document) and await marker.must_be_made_again()):
                    return known
        return await self.refresh()

    async def refresh(self, *, wait_for_others: bool = True) -> Revision | None:
        """Like `current`, but always reads from the server.

        With `wait_for_others`, it raises `Wait` while somebody else's Helm may be at work.
        """
        state, marker = self._scope.state, Marker(self._scope)
        known, state.revision = state.revision, None
        secrets = await self.ours()
        if secrets and wait_for_others:
            _wait_for_other_helm(secrets[-1])
        base = in_force(secrets)
        if base and await marker.went_with_earlier_owner(base, await self.record(base.meta.key)):
            message = "Only Secret %s is left of an earlier release, so this one is installed anew"
            self._scope.log.warning(message, base.meta.key)
            base = None
        for secret in secrets:
            if secret is not base:
                await self._retire(secret, base)
        if base is not None:
            state.revision = await self._summarise(await self._tie(base))
        if not (known and state.revision and known.version == state.revision.version):
            state.seen = None
        return state.revision

    def is_adopted(self, secret: Document) -> bool:
        return secret.meta.labels.get(OWNER_UID) == self._scope.owner.id.uid

    async def ours(self) -> list[Document]:
        """The metadata of each revision, oldest first. Raises `DuplicateRelease`."""
        scope, self._read = self._scope, {}
        labels = LabelSelector.of({"owner": "helm", "name": scope.release.name})
        selection = Selection(SECRET, scope.release.namespace, labels, metadata_only=True)
        secrets = sorted(await scope.cache.api.list(selection), key=number_of)
        if secrets and (other := await self._other_owner(in_force(secrets) or secrets[-1])):
            raise DuplicateRelease(
                f"duplicate release name: {scope.release.name} belongs to {other}"
            )
        return secrets

    async def record(self, key: Key) -> StoredRevision:
        if key not in self._read:
            if (secret := await self._scope.fetch(SECRET, key)) is None:
                raise Wait(f"Secret {key} has just gone", after=0)
            # The revision in force and one other are all that is ever needed at once.
            self._read = dict(list(self._read.items())[-1:]) | {key: record.decode(secret)}
        return self._read[key]

    async def label(self, revision: Revision, labels: Mapping[str, str]) -> Revision | None:
        if secret := await self._scope.fetch(SECRET, revision.secret):
            await self._amend(secret, {"labels": dict(labels)})
        return await self.refresh()

    async def delete(self, secret: Document) -> None:
        """Deletes a revision unless its status has changed, which shows that its Helm is alive."""
        status = status_of(secret)
        await self._scope.writer.delete(SECRET, secret, lambda live: status_of(live) == status)

    async def mark_remaining_hooks(self, secret: Document) -> None:
        """Marks what an interrupted command, or the undoing of an install, has left unmarked."""
        if self.is_adopted(secret) and status_of(secret).startswith(("pending", "uninstall")):
            with suppress(record.UnreadableRevision, FormatError):
                await mark_hooks(self._scope, secret, await self.record(secret.meta.key))

    async def _retire(self, secret: Document, base: Document | None) -> None:
        """Deletes a revision that is not in force, after seeing to what only it knows of."""
        if self.is_adopted(secret) or (base and self.is_adopted(base)):
            leftovers = Leftovers(self._scope)
            with suppress(record.UnreadableRevision, FormatError):
                held = (await self.record(base.meta.key)).manifest if base else ""
                former = (await self.record(secret.meta.key)).manifest
                if self.is_adopted(secret) and (not base or number_of(secret) > number_of(base)):
                    await leftovers.note(former, held)
                await leftovers.remove_dropped_keys(former, held)
        await self.mark_remaining_hooks(secret)
        await self.delete(secret)

    async def _tie(self, base: Document) -> Document:
        """Gives a Secret that has either our label or our owner reference the other too.

        If the release has delete hooks, the marker has the reference instead.
        """
        scope, marker = self._scope, Marker(self._scope)
        adopted, refers = self.is_adopted(base), scope.marks.refers(base.meta)
        if not (adopted or refers):
            return base
        stored = await self.record(base.meta.key)
        by_marker = bool(stored.delete_hooks) and await marker.put()
        if adopted and (refers, marker.stands_for(base)) == (not by_marker, by_marker):
            return base
        await mark_hooks(scope, base, stored)
        ownership = {
            "ownerReferences": None if by_marker else [scope.marks.owner.reference()],
            "labels": {OWNER_UID: scope.owner.id.uid},
            "annotations": {MARKER: scope.owner.id.uid if by_marker else None},
        }
        return await self._amend(base, ownership)

    async def _other_owner(self, secret: Document) -> str | None:
        scope, meta = self._scope, secret.meta
        if other := scope.marks.other_controller(meta):
            return other
        if meta.labels.get(OWNER_TYPE, self.owner_type) != self.owner_type:
            return "an object of another kind"
        chart = (await self.record(meta.key)).chart.metadata.name
        return None if chart == scope.marks.chart else f"chart {chart}"

    async def _amend(self, secret: Document, metadata: Json) -> Document:
        amended = await self._scope.writer.amend(SECRET, secret, lambda _: {"metadata": metadata})
        return amended or secret

    async def _summarise(self, secret: Document) -> Revision:
        meta, stored = secret.meta, await self.record(secret.meta.key)
        wanted = (FINGERPRINT, REVISION, CAPABILITIES, OWNER_TYPE, OWNER_UID, OVERRIDES, "status")
        return Revision(
            number_of(secret),
            meta.key,
            meta.resource_version,
            {name: meta.labels[name] for name in wanted if name in meta.labels},
            stored.info.notes,
            short_digest(await manifest.off_loop(manifest.without_secrets, stored.manifest)),
        )


def cleanup_advice(owner: Key, uid: str) -> str:
    """For an owner that went without its finalizer. The UID keeps the command from any other's."""
    return (
        "If the release has delete hooks, they have not run, and its Secret "
        f"sh.helm.release.v1.{release_name(owner.name)}.v* stays. To remove it: "
        f"kubectl delete secret --namespace {owner.namespace} --selector {OWNER_UID}={uid}"
    )


def in_force(secrets: list[Document]) -> Document | None:
    """Returns the last deployed revision, or else the last superseded one.

    A Helm that dies between its last two writes leaves one superseded and none deployed.
    """
    if secrets and status_of(secrets[-1]).startswith("uninstall"):
        return None
    for status in ("deployed", "superseded"):
        if found := [each for each in secrets if status_of(each) == status]:
            return found[-1]
    return None


def _wait_for_other_helm(newest: Document) -> None:
    """Raises `Wait` if somebody else's Helm may still be working on the newest revision.

    No Helm of ours is running now, so a pending revision of ours has been abandoned.
    """
    status, labels = status_of(newest), newest.meta.labels
    theirs = status.startswith("pending") and labels.get(REVISION) != labels.get("version")
    began = _integer(labels.get("modifiedAt") or labels.get("createdAt", ""))
    if (theirs or status == "uninstalling") and abs(
        age := time.time() - began
    ) < OTHER_HELM_TIMEOUT:
        raise Wait(f"another Helm has the release {status}", after=OTHER_HELM_TIMEOUT - age)


def _release_of(secret: Document) -> Iterator[str]:
    yield secret.meta.labels.get("name", "")


def _integer(text: str) -> int:
    return int(text) if text.isdecimal() else 0
