"""Kills the operator as a crash would, and starts it again as a kubelet would."""

from contextlib import suppress

from caulk.kube.errors import Error, NotFound
from caulk.kube.kinds import Kind
from caulk.soak.harness import Harness

_LEASE = Kind("coordination.k8s.io/v1", "Lease")


class NotBack(Error):
    """The operator was started again, but watches nothing."""


def kill(harness: Harness) -> None:
    harness.operator.kill()
    harness.liveness.lose_metrics()


async def start_again(harness: Harness) -> None:
    """Releases the Leases of the killed process first, to save waiting until they expire."""
    harness.traffic.forget_unanswered()
    released = {"holderIdentity": "", "leaseDurationSeconds": 1}
    for namespace, name in list(harness.traffic.leases):
        with suppress(NotFound):
            await harness.client.patch(_LEASE(name, namespace=namespace), {"spec": released})
    if not await harness.start():
        raise NotBack("the operator did not come back after a restart")
