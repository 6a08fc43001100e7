"""A running fleet as the runtime sees it. This is what implements its `RemoteClusters`."""

from collections.abc import Iterable

from caulk.fleet.members import Members
from caulk.fleet.metrics import families
from caulk.fleet.withdrawal import Withdrawal
from caulk.runtime.library import CurrentPass, PassScope, metrics


class RunningFleet(Members):
    def families(self) -> Iterable[metrics.Family]:
        return families(self.by_name.values(), self.departures.abandoned)

    async def delete_children(self, scope: PassScope) -> int:
        withdrawal = Withdrawal(CurrentPass(scope), self)
        if waits := await withdrawal.delete(scope.owner.far_children.clusters):
            raise waits[0]
        return withdrawal.deleted

    async def retain_children(self, scope: PassScope) -> None:
        await Withdrawal(CurrentPass(scope), self).retain(scope.owner.far_children.clusters)
