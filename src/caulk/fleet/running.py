"""The running fleet, as an implementation of the runtime's `RemoteClusters`."""

from collections.abc import Iterable

from caulk.fleet.cleanup import RemoteCleanup
from caulk.fleet.members import Members
from caulk.fleet.metrics import families
from caulk.runtime.library import CurrentPass, PassScope, metrics


class RunningFleet(Members):
    def families(self) -> Iterable[metrics.Family]:
        return families(self.by_name.values(), self.departures.abandoned)

    def require_connected(self, scope: PassScope) -> None:
        RemoteCleanup(CurrentPass(scope), self).require_connected(scope.owner.far_children.clusters)

    async def delete_children(self, scope: PassScope) -> int:
        cleanup = RemoteCleanup(CurrentPass(scope), self)
        if waits := await cleanup.delete(scope.owner.far_children.clusters):
            raise waits[0]
        return cleanup.deleted

    async def retain_children(self, scope: PassScope) -> None:
        await RemoteCleanup(CurrentPass(scope), self).retain(scope.owner.far_children.clusters)
