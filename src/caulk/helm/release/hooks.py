"""Marking what hooks leave behind: Helm 3 does not post-render them, and no Helm removes them."""

from contextlib import suppress
from functools import partial

from caulk.helm.marks import CHART, is_hook
from caulk.helm.release.record import Record
from caulk.helm.release.site import Site
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden
from caulk.kube.wire import Document


async def mark_hooks(site: Site, revision: Record) -> None:
    for hook in revision.hooks or ():
        if hook.last_run and hook.last_run.phase:
            for kind, key, body in await site.objects(hook.manifest):
                with suppress(Forbidden):  # a role may let a hook be made, but not changed
                    if live := await site.fetch(kind, key):
                        await site.writer.amend(kind, live, partial(_marks, body["metadata"]))


def _marks(marked: Json, live: Document) -> Json | None:
    if CHART in live.meta.labels or not is_hook(live.meta.annotations):
        return None
    parts = ("labels", "annotations", "ownerReferences")
    return {"metadata": {part: marked[part] for part in parts if part in marked}}
