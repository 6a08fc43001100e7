"""Watching a release's objects, and repairing them without Helm.

Only the metadata of objects with the chart's label is watched. An object is fetched, along with
the manifest, when its signature differs from the one with which it was last found in order.
"""

from contextlib import suppress
from functools import partial

import msgspec

from caulk.formats.merge_patch import difference
from caulk.helm import drift
from caulk.helm.errors import ReleaseRefused
from caulk.helm.marks import CHART, is_kept
from caulk.helm.policies import has_unknown_defaults
from caulk.helm.release.history import ReleaseHistory
from caulk.helm.release.outside_objects import OutsideObjects
from caulk.helm.release.protection import Protection
from caulk.helm.release.repair import Repair
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Revision
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Conflict, UnknownKind
from caulk.kube.kinds import Kind
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key, Meta
from caulk.runtime.library import describe_repair, read_managers

_UNSEEN = 0
_RETRIES = 3


class Dependents:
    def __init__(self, scope: ReleaseScope, history: ReleaseHistory, *, watch: bool) -> None:
        self._scope = scope
        self._history = history
        self._watch = watch
        self._labels = LabelSelector.of({CHART: scope.marks.chart})

    async def keep(self, revision: Revision) -> None:
        """Repairs each object that has changed. One that fails does not hold up the others."""
        scope, seen = self._scope, self._scope.state.seen
        now = {target: await self._look(*target) for target in seen or ()}
        if now == seen and _UNSEEN not in now.values() and OutsideObjects(scope).intact:
            return
        objects = await scope.objects((await self._history.record(revision.secret)).manifest)
        await OutsideObjects(scope).settle(objects)
        if seen is None:
            now = {each.target: await self._look(*each.target, fetch=False) for each in objects}
            seen = scope.state.seen = dict.fromkeys(now, _UNSEEN)
        problems = []
        for each in objects:
            if _UNSEEN != seen.get(each.target, _UNSEEN) == now.get(each.target):
                continue
            try:
                seen[each.target] = await self._repair_despite_conflicts(each)
            except (ApiError, UnknownKind, ReleaseRefused) as error:
                problems.append(f"cannot repair {each.kind.kind} {each.key}: {error}")
        if problems:
            raise ReleaseRefused("; ".join(problems))

    async def _look(self, kind: Kind, key: Key, *, fetch: bool = True) -> int:
        scope, watched = self._scope, self._scope.cache.namespaces
        outside = key.namespace if watched and key.namespace not in watched else ""
        selection = Selection(kind, outside, self._labels, metadata_only=True)
        try:
            if self._watch and (informer := await scope.follow(selection, key)):
                entry = informer.store.get(key)
                return _signature(entry.document.meta) if entry else _UNSEEN
            live = await scope.fetch(kind, key) if fetch else None
        except (ApiError, UnknownKind):
            # The repair will meet the same error, and report it.
            return _UNSEEN
        return _signature(live.meta) if live else _UNSEEN

    async def _repair_despite_conflicts(self, declared: ManifestObject) -> int:
        """The object's controller is likely to be answering the same edit as we are."""
        for _ in range(_RETRIES):
            with suppress(Conflict):
                return await self._repair(declared)
        return await self._repair(declared)

    async def _repair(self, declared: ManifestObject) -> int:
        scope, (kind, key, body) = self._scope, declared
        if declared.is_outdated:
            raise ReleaseRefused(
                f"the release has it as {body['apiVersion']}, which is no longer served: "
                f"move the chart to {kind.api_version}"
            )
        scope.marks.put_helm_marks(body)
        if (live := await scope.fetch(kind, key)) is None:
            made = await scope.writer.create(kind, key, body)
            scope.log.info("Made %s %s again", kind.kind, key)
            return _signature(made.meta)
        live = await scope.writer.removal(kind).finish(live)
        patch = partial(self._patch, declared, exact=has_unknown_defaults(kind))
        if not (self._patch(declared, live) or await self._would_change(kind, live, patch(live))):
            return _signature(live.meta)
        managers = await read_managers(scope.cache.api, kind, key)
        kept = await Repair(scope, declared, patch).write(live)
        if kept and kept.meta.resource_version != live.meta.resource_version:
            repair = describe_repair(live, kept, managers, scope.controller.field_manager)
            scope.log.info("Repaired %s %s: %s", kind.kind, key, repair or "no field changed")
        return _signature(kept.meta) if kept else _UNSEEN

    async def _would_change(self, kind: Kind, live: Document, patch: Json | None) -> bool:
        """Asks by a dry run whether a patch removes more than the defaults that would return."""
        if not patch:
            return False
        scope = self._scope
        answer = await scope.cache.api.patch(
            kind, live.meta.key, patch, manager=scope.controller.field_manager, dry_run=True
        )
        changed = difference(msgspec.json.decode(live.body), msgspec.json.decode(answer.body))
        return bool(changed.keys() - {"metadata", "status"})

    def _patch(
        self, declared: ManifestObject, live: Document, *, exact: bool = False
    ) -> Json | None:
        if other_owner := self._scope.marks.other_owner(live.meta):
            raise ReleaseRefused(f"it now belongs to {other_owner}")
        if live.meta.deleting:
            return None
        current, body = msgspec.json.decode(live.body), declared.body
        if not (is_kept(live.meta.annotations) or is_kept(declared.annotations)):
            return drift.repair(declared.kind, body, current, exact=exact)
        body = {**body, "metadata": {**body["metadata"], "ownerReferences": None}}
        patch = drift.repair(declared.kind, body, current, exact=exact)
        if freed := Protection(self._scope, self._history).disown(live):
            patch["metadata"] = {**patch.get("metadata", {}), **freed["metadata"]}
        return patch


def _signature(meta: Meta) -> int:
    """A hash that changes with the object, but ignores the status if the kind has generations."""
    owners = [each.uid for each in meta.owner_references]
    parts = (meta.uid, meta.generation or meta.resource_version, meta.labels, meta.annotations)
    return hash(msgspec.json.encode((*parts, owners, meta.finalizers)))
