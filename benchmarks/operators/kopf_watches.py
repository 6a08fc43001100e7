"""Holds every pod in the cluster. Counts them or, when told to, reads them all.

Not in a `kopf.index`, which with this many pods kept handlers waiting for over five minutes.
"""

import asyncio
from typing import Any

import kopf
import kopf_setup
from checksum import checksum, without_managed_fields

pods: dict[tuple[str, str], Any] = {}


@kopf.on.event("v1", "pods")
async def hold(namespace: str, name: str, body: kopf.Body, type: str | None, **_: Any) -> None:
    if type == "DELETED":
        pods.pop((namespace, name), None)
    else:
        pods[namespace, name] = without_managed_fields(body)


@kopf_setup.reconcile
async def reconcile(spec: kopf.Spec, patch: kopf.Patch, memo: kopf.Memo, **_: Any) -> None:
    async with memo.api.get("/api/v1/pods", params={"limit": "1"}) as reply:
        page = await reply.json()
    # kopf does not say when its first list is complete.
    while len(pods) < len(page["items"]) + page["metadata"].get("remainingItemCount", 0):
        await asyncio.sleep(0.1)
    if spec["message"] == "count":
        patch.status["found"] = str(len(pods))
    else:
        patch.status["found"] = str(sum(map(checksum, pods.values())))
    patch.status["message"] = spec["message"]
