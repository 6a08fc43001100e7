"""Keeping Helm and the garbage collector away from what is not the release's to delete.

Helm deletes by name alone: all that a revision's manifest lists on uninstall, and what the next
one lacks on upgrade or rollback. So before each, the stored manifest is cut down to what may go.
"""

from collections.abc import Collection
from contextlib import suppress

import msgspec

from caulk.helm import drift, manifest
from caulk.helm.marks import PRIMARY, is_kept
from caulk.helm.placeholders import drop_placeholders
from caulk.helm.release import record
from caulk.helm.release.history import REVISION, ReleaseHistory
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Target
from caulk.helm.release.target_list import read_targets, write_targets
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, UsageError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document, Key

PREEXISTING = "helm.caulk.dev/preexisting"
"""Lists the objects that the attempt under way found already there, in case it is interrupted."""


class Protection:
    def __init__(self, scope: ReleaseScope, history: ReleaseHistory) -> None:
        self._scope = scope
        self._history = history

    async def before_upgrade(self, secret: Key) -> list[ManifestObject]:
        """Prepares for an upgrade, and returns the objects that a rollback would restore."""
        scope, objects, held = self._scope, await self._listed(secret), []
        for each in objects:
            live = await self._fetch_unless_gone(each)
            other_owner = live and scope.marks.other_owner(live.meta)
            if live and (other_owner or is_kept(live.meta.annotations)):
                await scope.writer.amend(each.kind, live, self.disown)
            # Helm gives up at a kind or a version that is no longer served.
            if not await scope.served(each.kind):
                scope.report_unserved(*each.target)
            elif not other_owner:
                held.append(_at_served_version(each, live))
        # If only the new manifest lacked a placeholder, Helm would remove what has filled it in.
        dropped = [drop_placeholders(each.kind, each.body) for each in held]
        if self._forget_owners(held, but=scope.owner.id.uid) or any(dropped) or held != objects:
            await self._store(secret, held)
        return held

    async def before_rollback(
        self, failed: Key, held: list[ManifestObject], preexisting: Collection[Target]
    ) -> None:
        """Prepares the failed revision for a rollback.

        Objects that must not be deleted are cut from it. Those to be restored are added, because
        Helm refuses to restore an object that the failed revision does not list.
        """
        objects, restored = await self._listed(failed), {each.target: each for each in held}
        listed = {each.target for each in objects}
        wanted = [
            _without_new_claim_fields(each, restored.get(each.target))
            for each in objects
            if each.target in restored
            or (each.target not in preexisting and await self._may_delete(each))
        ]
        wanted += [each for each in held if each.target not in listed]
        if wanted != objects:
            await self._store(failed, wanted)

    async def before_uninstall(self, secret: Key) -> None:
        """Cuts the revision down to the objects that Helm may delete.

        Missing objects are cut too, since somebody may create one of that name while hooks run.
        """
        objects = await self._listed(secret)
        deletable = [
            _at_served_version(each, None) for each in objects if await self._may_delete(each)
        ]
        if deletable != objects:
            await self._store(secret, deletable)

    async def unmark_preexisting(self) -> None:
        """Unmarks objects that existed before a failed or interrupted attempt adopted them."""

        def unmarked(live: Document) -> Json | None:
            if self._scope.marks.owns_by_annotation(live.meta):
                return {"metadata": {"annotations": {PRIMARY: None}}}
            return self.disown(live)

        for kind, key in read_targets(self._scope, PREEXISTING):
            with suppress(UsageError):  # no object can have that name
                if live := await self._scope.fetch_if_allowed(kind, key):
                    await self._scope.writer.amend(kind, live, unmarked)
        await self.forget_preexisting()

    async def forget_preexisting(self) -> None:
        if PREEXISTING in self._scope.owner.latest().meta.annotations:
            await write_targets(self._scope, PREEXISTING, set())

    async def orphan(self, secrets: list[Document]) -> None:
        """Removes every reference to the owner, so that the release outlives it.

        The stored manifests are changed too, or a rollback would put the references back.
        """
        scope = self._scope
        for secret in secrets:
            objects = await self._listed(secret.meta.key)
            for hook in (await self._history.record(secret.meta.key)).hooks or ():
                await self._disown_all(await scope.objects(hook.manifest))
            await self._disown_all(objects)
            if self._forget_owners(objects):
                await self._store(secret.meta.key, objects)
            if live := await scope.fetch(SECRET, secret.meta.key):
                await scope.writer.amend(SECRET, live, self.disown)

    def disown(self, live: Document) -> Json | None:
        """The patch that removes our owner reference, to keep an object from being collected."""
        owners = msgspec.json.decode(live.body)["metadata"].get("ownerReferences", [])
        others = [each for each in owners if each["uid"] != self._scope.owner.id.uid]
        return None if others == owners else {"metadata": {"ownerReferences": others or None}}

    async def _disown_all(self, objects: list[ManifestObject]) -> None:
        for kind, key, _ in objects:
            if live := await self._scope.fetch_if_allowed(kind, key):
                await self._scope.writer.amend(kind, live, self.disown)

    async def _may_delete(self, obj: ManifestObject) -> bool:
        scope = self._scope
        if (live := await self._fetch_unless_gone(obj)) is None:
            return False
        if scope.marks.deletable(live.meta) and not is_kept(obj.annotations):
            return True
        await scope.writer.amend(obj.kind, live, self.disown)
        return False

    async def _fetch_unless_gone(self, obj: ManifestObject) -> Document | None:
        """Fetches an object, or returns `None` if it or its namespace has gone.

        A deleted namespace takes the operator's Role with it, so the server answers with a 403.
        """
        scope, what = self._scope, f"{obj.kind.kind} {obj.key.name}"
        try:
            return await scope.fetch(*obj.target)
        except Forbidden as refusal:
            await scope.namespaces.skip_if_gone(scope.owner.id, what, obj.key.namespace, refusal)
            return None

    def _forget_owners(self, objects: list[ManifestObject], *, but: str = "") -> bool:
        """Drops references to the owner from a manifest, except to the UID `but`.

        An object that Helm restored with a reference to a deleted owner would be collected at once.
        """
        changed = False
        for metadata in (each.body["metadata"] for each in objects):
            match metadata.get("ownerReferences"):
                case [{"kind": kind, "name": name, "uid": uid}] if uid != but:
                    owner = self._scope.owner.id
                    if (kind, name) == (owner.kind.kind, owner.key.name):
                        del metadata["ownerReferences"]
                        changed = True
        return changed

    async def _listed(self, secret: Key) -> list[ManifestObject]:
        text = (await self._history.record(secret)).manifest
        return await self._scope.objects(text, marked=False)

    async def _store(self, key: Key, objects: list[ManifestObject]) -> None:
        """Replaces a revision's manifest.

        The revision then counts as changed by hand, so it is compared before it is trusted.
        """
        text = manifest.write(each.body for each in objects)

        def rewritten(secret: Document) -> Json:
            return {**record.with_manifest(secret, text), "metadata": {"labels": {REVISION: None}}}

        if secret := await self._scope.fetch(SECRET, key):
            await self._scope.writer.amend(SECRET, secret, rewritten)


def _without_new_claim_fields(
    failed: ManifestObject, restored: ManifestObject | None
) -> ManifestObject:
    """A rollback removes the fields that only the failed revision has, which a claim refuses.

    Some charts look up a claim's ``volumeName`` once it is bound, and so add it in an upgrade.
    """
    if restored is None or (failed.kind.group, failed.kind.kind) != ("", "PersistentVolumeClaim"):
        return failed
    return failed._replace(body={**failed.body, "spec": restored.body.get("spec")})


def _at_served_version(obj: ManifestObject, live: Document | None) -> ManifestObject:
    """Moves an object of the manifest to an API version that the server still serves.

    The two versions may have different fields, and a rollback would write the old ones. So unless
    the live object has the declared fields, its own content takes their place.
    """
    if not obj.is_outdated:
        return obj
    body = {**obj.body, "apiVersion": obj.kind.api_version}
    if live:
        current = msgspec.json.decode(live.body)
        if drift.repair(obj.kind, body, current).keys() - {"metadata"}:
            body = {**current, "metadata": body["metadata"]}
            body.pop("status", None)
    return obj._replace(body=body)
