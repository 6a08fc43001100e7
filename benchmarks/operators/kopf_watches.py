"""Holds every pod in the cluster. Counts them or, when told to, reads them all."""

from typing import Any

import kopf
import kopf_setup
from checksum import checksum, without_managed_fields


@kopf.index("v1", "pods")
async def pods(namespace: str, name: str, body: kopf.Body, **_: Any) -> dict[Any, Any]:
    return {(namespace, name): without_managed_fields(body)}


@kopf_setup.reconcile
async def reconcile(
    spec: kopf.Spec, patch: kopf.Patch, pods: kopf.Index[Any, Any], **_: Any
) -> None:
    if spec["message"] == "count":
        patch.status["found"] = str(len(pods))
    else:
        patch.status["found"] = str(sum(checksum(pod) for held in pods.values() for pod in held))
    patch.status["message"] = spec["message"]
