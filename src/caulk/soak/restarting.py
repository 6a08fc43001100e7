"""Kills the operator as a crash would, and starts it again as a kubelet would."""

import json
from contextlib import suppress

from caulk.kube.errors import Error, NotFound
from caulk.kube.kinds import Kind
from caulk.soak.harness import Harness
from caulk.soak.signals.traffic import LEADER

_LEASE = Kind("coordination.k8s.io/v1", "Lease")
_LOCKS = {"configmaps": Kind("v1", "ConfigMap"), "endpoints": Kind("v1", "Endpoints")}


class NotBack(Error):
    """The operator was started again, but watches nothing."""


def kill(harness: Harness) -> None:
    harness.operator.kill()
    harness.liveness.lose_metrics()


async def start_again(harness: Harness) -> None:
    """Releases the locks of the killed process first, to save waiting until they expire."""
    harness.traffic.forget_unanswered()
    released = {"holderIdentity": "", "leaseDurationSeconds": 1}
    for namespace, name in list(harness.traffic.leases):
        with suppress(NotFound):
            await harness.client.patch(_LEASE(name, namespace=namespace), {"spec": released})
    for resource, namespace, name in list(harness.traffic.locks):
        patch = {"metadata": {"annotations": {LEADER: json.dumps(released)}}}
        with suppress(NotFound):
            await harness.client.patch(_LOCKS[resource](name, namespace=namespace), patch)
    if not await harness.start():
        raise NotBack("the operator did not come back after a restart")
