"""Marking what hooks leave behind: Helm 3 does not post-render them, and no Helm removes them."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple

import msgspec

from caulk.helm import drift
from caulk.helm.marks import CHART, INSTANCE, is_hook, is_kept, unmark
from caulk.helm.release.record import ChartHook, StoredRevision
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Forbidden, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document

CLOCK_SKEW = 30
"""The seconds by which Helm's clock may differ from the API server's."""
_COUNTING = "helm.caulk.dev/counting"


async def mark_hooks(scope: ReleaseScope, secret: Document, revision: StoredRevision) -> None:
    """`secret` is the revision's. It may be only the metadata."""
    generated: dict[tuple[Kind, str, str], list[_GeneratedHook]] = {}
    for hook in revision.hooks or ():
        if not (hook.last_run and hook.last_run.phase):
            continue
        async for each in scope.place(await scope.read(hook.manifest), nameless=True):
            if each.key.name:
                with suppress(Forbidden):  # a role may let a hook be made, but not changed
                    if live := await scope.fetch(*each.target):
                        await scope.writer.amend(each.kind, live, partial(_marks, each))
            if (
                hook.is_generated
                and (prefix := each.body["metadata"].get("generateName"))
                and (period := _period_of_run(secret, revision, hook))
                and await scope.served(each.kind)
            ):
                siblings = generated.setdefault((each.kind, each.key.namespace, prefix), [])
                made = _certain_runs(secret, revision, hook)
                siblings.append(_GeneratedHook(hook, each, made, *period))
    for hooks in generated.values():
        await _GeneratedObjects(scope, secret, hooks).tidy()


def _period_of_run(
    secret: Document, revision: StoredRevision, hook: ChartHook
) -> tuple[float, float] | None:
    """When the objects of a hook were made, if it ran in the last command on the revision."""
    assert hook.last_run is not None
    began = max(_seconds(revision.info.last_deployed), _seconds(revision.info.deleted))
    if (started := _seconds(hook.last_run.started_at)) < began:
        return None
    return max(_created(secret), began - CLOCK_SKEW), started + CLOCK_SKEW


def _certain_runs(secret: Document, revision: StoredRevision, hook: ChartHook) -> int:
    """How often, at the least, a hook made its objects in the command that made the revision.

    Helm records only the last run, and calls it failed whether or not it made anything.
    """
    assert hook.last_run is not None
    status = secret.meta.labels.get("status")
    action = revision.info.description.partition(" ")[0].lower()
    if hook.last_run.phase != "Succeeded":
        return 0
    if status == "deployed":
        return sum(each in (f"pre-{action}", f"post-{action}") for each in hook.events or ())
    # A rollback starts with the recorded runs of the revision that it restores.
    return int(status == "failed" and action != "rollback")


class _GeneratedHook(NamedTuple):
    """A hook with ``generateName``. Only a delete hook has its object's name on record."""

    stored: ChartHook
    declared: ManifestObject
    certain_runs: int
    since: float
    until: float

    @property
    def runs(self) -> int:
        """How often one command can run the hook, as before and after an upgrade."""
        actions = Counter(each.rpartition("-")[2] for each in self.stored.events or ())
        return max(actions.values(), default=1)

    def may_have_made(self, live: Document) -> bool:
        """Judges an unmarked object. Helm 4 post-renders hooks, so it has made none of those."""
        kind, _, body = self.declared
        unmark(bare := {**body, "metadata": {**body["metadata"]}})
        differs = drift.repair(kind, bare, msgspec.json.decode(live.body), respelt=True)
        kept_alike = is_kept(live.meta.annotations) == is_kept(self.declared.annotations)
        return CHART not in self.stored.manifest and kept_alike and not differs


class _GeneratedObjects:
    """What the hooks with one kind, namespace and ``generateName`` have made."""

    def __init__(self, scope: ReleaseScope, secret: Document, hooks: list[_GeneratedHook]) -> None:
        self._scope = scope
        self._secret = secret
        self._proven: set[str] | None = None
        self._hooks = hooks
        self._kind, (self._namespace, _), body = hooks[0].declared
        self._prefix = body["metadata"]["generateName"]

    async def tidy(self) -> None:
        """Marks the objects of the latest run, and deletes those of earlier ones."""
        scope, kind = self._scope, self._kind
        try:
            listed = await scope.cache.api.list(
                Selection(kind, self._namespace, metadata_only=True)
            )
            found = [
                each for each in listed if self._has_prefix(each) and is_hook(each.meta.annotations)
            ]
            ours = sorted(filter(self._is_ours, found), key=_age_order)
            for hook in self._hooks:
                if not hook.declared.key.name:
                    ours += await self._mark(hook, found)
            for each in ours[: -sum(hook.runs for hook in self._hooks)]:
                await scope.writer.delete(kind, each, self._is_ours)
        except Forbidden as refusal:
            self._report(str(refusal))

    async def _mark(self, hook: _GeneratedHook, found: list[Document]) -> list[Document]:
        scope, kind, alike = self._scope, self._kind, []
        for each in found:
            wanted = _is_unmarked(each) and hook.since <= _created(each) <= hook.until
            live = await scope.fetch(kind, each.meta.key) if wanted else None
            if live and _is_unmarked(live) and hook.may_have_made(live):
                alike.append(live)
        # Time and content prove nothing: ours may have gone, and another release made its like.
        doubtful = [x.meta.key.name for x in alike if not scope.marks.names_release(x.meta)]
        if (doubtful or len(alike) > hook.runs) and (proven := await self._proven_uids(found)):
            alike = [each for each in alike if each.meta.uid in proven]
        elif doubtful:
            self._report(
                f"nothing shows which release made {', '.join(doubtful)}. Use Helm 4, or keep the "
                f"hook in the release's namespace with the release's name in the label {INSTANCE}"
            )
            return []
        elif len(alike) > hook.runs:
            self._report("another release has made the very same at the same time. Use Helm 4")
            return []
        mark = partial(_marks, hook.declared)
        return [marked for each in alike if (marked := await scope.writer.amend(kind, each, mark))]

    async def _proven_uids(self, found: list[Document]) -> set[str]:
        if self._proven is None:
            self._proven = set()
            with suppress(ApiError, Unreachable):
                self._proven = await self._count_creations(found)
        return self._proven

    async def _count_creations(self, found: list[Document]) -> set[str]:
        """All that were made since Helm started, if our hooks alone account for that many.

        Content is not compared, since admission may have changed ours and not another's.
        """
        checkpoint = self._scope.checkpoint
        certain = sum(hook.certain_runs for hook in self._hooks)
        if not (certain and checkpoint and checkpoint.precedes(self._secret)):
            return set()
        selection = Selection(self._kind, self._namespace, metadata_only=True)
        if (now := await checkpoint.version_now(selection)) is None:
            return set()

        async def created(until: int | None) -> set[str]:
            made = await checkpoint.created_since(selection, until)
            return {each.meta.uid for each in made if self._has_prefix(each)}

        uids = await created(None)
        live = [each for each in found if each.meta.uid in uids]
        if len(uids) != certain or not live:
            return set()
        # A watch never says that it has caught up, and not every server sends bookmarks. Only an
        # event from after Helm has ended proves that no creation is still to be told of.
        end = await self._touch(live[-1])
        return uids if end > now and await created(end) == uids else set()

    async def _touch(self, obj: Document) -> int:
        """Adds an annotation and removes it. Returns the version of the first write, or zero."""

        def annotate(value: str | None, _: Document) -> Json:
            return {"metadata": {"annotations": {_COUNTING: value}}}

        amend = self._scope.writer.amend
        if touched := await amend(self._kind, obj, partial(annotate, obj.meta.resource_version)):
            await amend(self._kind, touched, partial(annotate, None))
        return int(touched.meta.resource_version) if touched else 0

    def _has_prefix(self, obj: Document) -> bool:
        return bool(_metadata(obj).get("generateName") == self._prefix)

    def _is_ours(self, live: Document) -> bool:
        marks = self._scope.marks
        return marks.owns(live.meta) and not is_kept(live.meta.annotations)

    def _report(self, why: str) -> None:
        message = "What the hook %s %s… has made may be left behind: %s"
        self._scope.log.warning(message, self._kind.kind, self._prefix, why)


def _is_unmarked(live: Document) -> bool:
    return CHART not in live.meta.labels and not live.meta.owner_references


def _age_order(obj: Document) -> tuple[float, int, str]:
    """A creation time has only whole seconds, so the resource version breaks a tie."""
    return _created(obj), len(obj.meta.resource_version), obj.meta.resource_version


def _marks(declared: ManifestObject, live: Document) -> Json | None:
    if CHART in live.meta.labels or not is_hook(live.meta.annotations):
        return None
    marked, parts = declared.body["metadata"], ("labels", "annotations", "ownerReferences")
    return {"metadata": {part: marked[part] for part in parts if part in marked}}


def _metadata(obj: Document) -> Json:
    return dict(msgspec.json.decode(obj.body)["metadata"])


def _created(obj: Document) -> float:
    return _seconds(_metadata(obj)["creationTimestamp"])


def _seconds(time: str | None) -> float:
    return datetime.fromisoformat(time).timestamp() if time else 0
