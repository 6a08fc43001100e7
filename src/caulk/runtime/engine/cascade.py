"""Cascading deletion: far children are deleted with their owner, unless it orphans them."""

from caulk.kube.errors import Error
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.state.deletions import ObservedDeletion
from caulk.runtime.state.logs import PassLog
from caulk.runtime.verbs.pass_scope import PassScope


async def cascade(
    scope: PassScope, deletion: ObservedDeletion, remote_clusters: RemoteClusters | None
) -> None:
    owner, home = scope.owner, scope.home.cleanup
    remote = remote_clusters if scope.running.spec.remote_declared else None
    # The live read shows whether a second delete has asked for orphaning since the first.
    await owner.exists()
    await scope.running.deletions.catch_up(owner.latest().meta)
    if not deletion.orphaning and not deletion.seen_by_watch and await home.shows_orphaning():
        deletion.orphaning = True
        owner.reporter.warn(
            "ChildrenKept",
            f"{owner} was deleted while the operator was not watching, and the children in its "
            "namespace were orphaned, so those elsewhere are kept too",
        )
    if deletion.orphaning:
        try:
            await home.retain()
        except Error as error:
            # The children are kept even without the mark, so this need not delay the owner's
            # deletion.
            PassLog(scope.handle).warning("Could not mark its children as retained: %s", str(error))
        if remote:
            await remote.retain_children(scope)
        return
    deleted = await home.delete()
    if remote:
        deleted += await remote.delete_children(scope)
    if deleted and not deletion.seen_by_watch:
        owner.reporter.warn(
            "CascadeAssumed",
            f"{owner} was deleted while the operator was not watching, and Kubernetes keeps no "
            f"record of --cascade=orphan, so its children elsewhere were deleted: {deleted} in all",
        )
