"""Has the scheduler try a pod again if it has missed the binding of the pod's claims.

kube-scheduler hears of a bound claim twice: in its queue, and in its cache of claims. If the queue
hears first, the pod is tried against the old cache, fails, and then waits for five minutes.
"""

import asyncio
import re
import time
from collections.abc import Mapping

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.kube.readiness import condition
from caulk.kube.wire import Key
from caulk.sandbox.nodes.watching import POD, VOLUME, Watched, key_of, log

_RETRIED_AT = "sandbox.caulk.dev/retried-at"
_INTERVAL = 0.5
_FOR_WANT_OF_VOLUMES = re.compile(r'unbound immediate|persistentvolumeclaim "|non-existent pv')
"""What the scheduler says of a claim or a volume that is not there yet."""


class SchedulingRetries:
    def __init__(self, client: Client, claims: Watched) -> None:
        self._client, self._claims = client, claims
        self._unscheduled = Watched(client, POD, fields="spec.nodeName=")

    async def run(self) -> None:
        await asyncio.gather(self._unscheduled.run(), self._retry())

    async def _retry(self) -> None:
        earlier: set[str] = set()
        while True:
            await asyncio.sleep(_INTERVAL)
            pods = self._unscheduled.values()
            volumes = {name for pod in pods for name in overlooked_volumes(pod, self._claims)}
            # A change to any volume sends all pods that wait for one back to the queue.
            if lasting := volumes & earlier:
                await self._touch(min(lasting))
            earlier = volumes

    async def _touch(self, volume: str) -> None:
        patch = {"metadata": {"annotations": {_RETRIED_AT: str(time.time())}}}
        try:
            await self._client.patch(VOLUME(volume), patch)
        except Error as error:
            log.warning("%s: %s", volume, error)


def overlooked_volumes(pod: Json, claims: Mapping[Key, Json]) -> list[str]:
    """The volumes of a pod that was turned down for want of them, if all are bound by now."""
    if not _FOR_WANT_OF_VOLUMES.search(condition(pod, "PodScheduled").get("message", "")):
        return []
    volumes = []
    for name in claims_of(pod):
        claim = claims.get(Key(key_of(pod).namespace, name))
        if not claim or "deletionTimestamp" in claim["metadata"]:
            return []
        if claim["status"].get("phase") != "Bound":
            return []
        volumes.append(claim["spec"]["volumeName"])
    return volumes


def claims_of(pod: Json) -> set[str]:
    volumes = pod["spec"].get("volumes", ())
    return {
        *(v["persistentVolumeClaim"]["claimName"] for v in volumes if "persistentVolumeClaim" in v),
        *(f"{pod['metadata']['name']}-{v['name']}" for v in volumes if "ephemeral" in v),
    }
