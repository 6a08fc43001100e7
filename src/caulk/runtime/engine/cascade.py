"""Cascading deletion: far children are deleted with their owner, unless it orphans them."""

from caulk.kube.errors import Error
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.state.deletions import ObservedDeletion
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.ownership import OWNER_LABEL
from caulk.runtime.verbs.pass_scope import PassScope


async def cascade(
    scope: PassScope, deletion: ObservedDeletion, remote_clusters: RemoteClusters | None
) -> None:
    owner, home = scope.owner, scope.home.cleanup
    remote = remote_clusters if scope.running.spec.remote_declared else None
    if await is_orphaning(scope, deletion):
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
            f"record of --cascade=orphan, so its children elsewhere were deleted: {deleted} in "
            "all. An edit to its labels or annotations in that time may also have been missed",
        )
    report_detached_clusters(scope)


async def is_orphaning(scope: PassScope, deletion: ObservedDeletion) -> bool:
    owner, home = scope.owner, scope.home.cleanup
    # The live read shows whether a second delete has asked for orphaning since the first.
    await owner.exists()
    await scope.running.deletions.catch_up(owner.latest().meta)
    if not deletion.orphaning and not deletion.seen_by_watch and await home.shows_orphaning():
        deletion.orphaning = True
        if owner.far_children.exist:
            owner.reporter.warn(
                "ChildrenKept",
                f"{owner} was deleted while the operator was not watching, and the children in its "
                "namespace were orphaned, so those elsewhere are kept too",
            )
    return deletion.orphaning


def report_detached_clusters(scope: PassScope) -> None:
    """Reports the clusters that are recorded on the owner, if its controller can reach none."""
    owner = scope.owner
    if owner.far_children.clusters and scope.running.spec.remote_declared is None:
        owner.reporter.warn(
            "ChildrenAbandoned",
            f"controller {owner.id.controller} no longer reaches other clusters, so any children "
            f"of {owner} remain in {', '.join(sorted(owner.far_children.clusters))}: they have "
            f"the label {OWNER_LABEL}={owner.meta.uid}",
        )
