"""Marking what hooks leave behind: Helm 3 does not post-render them, and no Helm removes them."""

from contextlib import suppress
from functools import partial

from caulk.helm.marks import CHART, is_hook
from caulk.helm.release.record import StoredRevision
from caulk.helm.release.scope import ReleaseScope
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden
from caulk.kube.wire import Document


async def mark_hooks(scope: ReleaseScope, revision: StoredRevision) -> None:
    for hook in revision.hooks or ():
        if hook.last_run and hook.last_run.phase:
            for kind, key, body in await scope.objects(hook.manifest):
                with suppress(Forbidden):  # a role may let a hook be made, but not changed
                    if live := await scope.fetch(kind, key):
                        await scope.writer.amend(kind, live, partial(_marks, body["metadata"]))


def _marks(marked: Json, live: Document) -> Json | None:
    if CHART in live.meta.labels or not is_hook(live.meta.annotations):
        return None
    parts = ("labels", "annotations", "ownerReferences")
    return {"metadata": {part: marked[part] for part in parts if part in marked}}
