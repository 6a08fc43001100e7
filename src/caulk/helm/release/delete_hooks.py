"""Running delete hooks though the owner is deleted in the foreground.

The garbage collector then deletes all that refers to the owner at once, before any finalizer has
run. So the Secret of a release with delete hooks has no owner reference. An empty Secret, the
*marker*, has it instead, and shows afterwards whether the release was collected or orphaned.
"""

from contextlib import suppress

from caulk.helm import manifest
from caulk.helm.errors import ReleaseRefused
from caulk.helm.marks import CHART, is_kept
from caulk.helm.release import record
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import SECRET
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.api import Wait

MARKER = "helm.caulk.dev/marker"
"""A label of the marker. As an annotation of a release's Secret, it holds the owner's UID."""
FOREGROUND = "foregroundDeletion"

_MARKERS = Selection(SECRET, labels=LabelSelector.of(MARKER), metadata_only=True)
_NEEDED_BY_PODS = {
    *(("", kind) for kind in ("ConfigMap", "Secret", "ServiceAccount")),
    *(("rbac.authorization.k8s.io", kind) for kind in ("Role", "RoleBinding")),
}


class Marker:
    def __init__(self, scope: ReleaseScope) -> None:
        self._scope = scope
        self._key = Key(scope.release.namespace, f"helm.caulk.dev.marker.{scope.release.name}")

    def stands_for(self, secret: Document) -> bool:
        """Whether a release's Secret has given up its owner reference to the marker."""
        return secret.meta.annotations.get(MARKER) == self._scope.owner.id.uid

    async def put(self) -> bool:
        """Makes the marker refer to the owner. Returns false, with a warning, if it cannot."""
        await self._scope.follow(_MARKERS, self._key)
        try:
            await self._put()
        except (Forbidden, ReleaseRefused) as error:
            message = "A deletion in the foreground will skip the delete hooks: %s"
            self._scope.log.warning(message, str(error))
            return False
        return True

    async def _put(self) -> None:
        scope = self._scope
        metadata = {"labels": {MARKER: "true"}, "ownerReferences": [scope.owner.id.reference()]}
        if (live := await scope.fetch(SECRET, self._key)) is None:
            await scope.writer.create(SECRET, self._key, SECRET(self._key.name, metadata=metadata))
        elif not _is_marker(live):
            raise ReleaseRefused(f"Secret {self._key} is somebody else's")
        elif not scope.marks.refers(live.meta):
            await scope.writer.amend(SECRET, live, lambda _: {"metadata": metadata})

    async def must_be_made_again(self) -> bool:
        """Whether the marker has gone, though its owner is not being deleted."""
        scope, owner = self._scope, self._scope.owner.id
        informer = await scope.follow(_MARKERS, self._key)
        if informer and informer.store.get(self._key):
            return False
        # The marker's watch may show the collector's work before the owner's shows the deletion.
        live = await scope.fetch(owner.kind, owner.key)
        return live is not None and live.meta.uid == owner.uid and not live.meta.deleting

    async def refers(self) -> bool | None:
        """Whether the marker still refers to the owner, or `None` if it has gone."""
        live = await self._scope.fetch(SECRET, self._key)
        return self._scope.marks.refers(live.meta) if live else None

    async def went_with_earlier_owner(
        self, secret: Document, stored: record.StoredRevision
    ) -> bool:
        """Whether the release was collected with an earlier owner, but for this Secret.

        That happens if somebody removes the owner's finalizer.
        """
        scope = self._scope
        if MARKER not in secret.meta.annotations or self.stands_for(secret):
            return False
        if await scope.fetch(SECRET, self._key):
            return False
        objects = [x for x in await scope.objects(stored.manifest) if is_collected(scope, x)]
        for each in objects:
            live = await scope.fetch(*each.target)
            if live and not (live.meta.deleting or is_kept(live.meta.annotations)):
                return False
        # The marker's absence alone proves nothing, since it may have been deleted by hand.
        return bool(objects)

    async def remove(self, secrets: list[Document]) -> None:
        """For a release that outlives its owner. Its Secrets first stop relying on the marker."""
        scope = self._scope

        def forget(live: Document) -> Json | None:
            return {"metadata": {"annotations": {MARKER: None}}} if self.stands_for(live) else None

        def is_ours(live: Document) -> bool:
            return _is_marker(live) and scope.marks.other_controller(live.meta) is None

        for secret in secrets:
            await scope.writer.amend(SECRET, secret, forget)
        if secrets and (live := await scope.fetch(SECRET, self._key)):
            await scope.writer.delete(SECRET, live, is_ours)


def is_in_foreground(scope: ReleaseScope) -> bool:
    return FOREGROUND in scope.owner.latest().meta.finalizers


async def prepare_delete_hooks(
    scope: ReleaseScope, key: Key, stored: record.StoredRevision
) -> None:
    """Keeps the hooks of a revision from being collected, and brings back what their pods need."""

    async def unowned(text: str) -> str:
        objects = [each async for each in scope.place(await scope.read(text), nameless=True)]
        for each in objects:
            scope.marks.unown(each.body)
        return manifest.write(each.body for each in objects)

    # Helm 4 has stored its hooks with our owner reference.
    hooks = {
        each.manifest: await unowned(each.manifest)
        for each in stored.delete_hooks
        if scope.owner.id.uid in each.manifest
    }
    if hooks and (secret := await scope.fetch(SECRET, key)):
        await scope.writer.amend(SECRET, secret, lambda live: record.with_hooks(live, hooks))
    for each in (*await scope.objects(stored.manifest), *await _lasting_hooks(scope, stored)):
        if _must_be_restored(scope, each):
            with suppress(Forbidden, NotFound):  # the namespace is being deleted too
                await _restore(scope, each)


async def restored_hooks(
    scope: ReleaseScope, stored: record.StoredRevision
) -> list[ManifestObject]:
    """The hook objects that were made again. Neither Helm nor the collector would remove them."""
    return [
        each
        for each in (await _lasting_hooks(scope, stored) if stored.delete_hooks else ())
        if _must_be_restored(scope, each)
        and (live := await scope.fetch_if_allowed(*each.target))
        and scope.marks.is_annotated(live.meta)
    ]


async def _lasting_hooks(
    scope: ReleaseScope, stored: record.StoredRevision
) -> list[ManifestObject]:
    """What install and upgrade hooks leave, such as a ServiceAccount that all hooks share."""
    return [
        each
        for hook in stored.hooks or ()
        if hook not in stored.delete_hooks
        and any(event.endswith(("install", "upgrade")) for event in hook.events or ())
        for each in await scope.objects(hook.manifest)
        if "hook-succeeded" not in str(each.annotations.get("helm.sh/hook-delete-policy"))
    ]


def _must_be_restored(scope: ReleaseScope, declared: ManifestObject) -> bool:
    kind = declared.kind
    return is_collected(scope, declared) and (kind.group, kind.kind) in _NEEDED_BY_PODS


def is_collected(scope: ReleaseScope, declared: ManifestObject) -> bool:
    return bool(declared.body["metadata"].get("ownerReferences") == [scope.owner.id.reference()])


async def _restore(scope: ReleaseScope, declared: ManifestObject) -> None:
    """Makes an object again with annotations for its marks, so that only the uninstall takes it."""
    kind, key, body = declared
    if live := await scope.fetch(kind, key):
        held = {*live.meta.finalizers} - {FOREGROUND}
        if is_in_foreground(scope) and scope.marks.refers(live.meta) and not held:
            raise Wait(f"{kind.kind} {key} is being collected, and a hook may need it", after=1)
        return
    body["metadata"].pop("ownerReferences")
    scope.marks.put(body, "")
    scope.marks.put_helm_marks(body)
    await scope.writer.create(kind, key, body)


def _is_marker(live: Document) -> bool:
    return MARKER in live.meta.labels and CHART not in live.meta.labels
