"""What an owner's deletion means for its far children: they go with it, unless it orphans them."""

from typing import TYPE_CHECKING

from caulk.kube.errors import Error
from caulk.runtime.deletions import Deletion, Deletions
from caulk.runtime.logs import PassLog
from caulk.runtime.verbs.sweep import Sweep

if TYPE_CHECKING:
    from caulk.runtime.passes import Pass


async def cascade(work: "Pass", deletions: Deletions, deletion: Deletion) -> None:
    owner, reach, home = work.owner, work.home.controller._reach, Sweep(work.home)
    await owner.exists()  # a second delete may have asked for orphaning since the first
    await deletions.catch_up(owner.latest().meta)
    if not deletion.orphaning and not deletion.witnessed and await home.shows_orphaning():
        deletion.orphaning = True
        owner.notices.warn(
            "ChildrenKept",
            f"{owner} was deleted while the operator was not watching, and the children in its "
            "namespace were orphaned, so those elsewhere are kept too",
        )
    if deletion.orphaning:
        try:
            await home.retain()
        except Error as error:  # they are kept all the same, so this need not hold the owner
            PassLog(work.token).warning("Could not mark its children as retained: %s", str(error))
        if reach:
            await reach._retain(work)
        return
    deleted = await home.delete()
    if reach:
        deleted += await reach._sweep(work)
    if deleted and not deletion.witnessed:
        owner.notices.warn(
            "CascadeAssumed",
            f"{owner} was deleted while the operator was not watching, and Kubernetes keeps no "
            f"record of --cascade=orphan, so its children elsewhere were deleted: {deleted} in all",
        )
