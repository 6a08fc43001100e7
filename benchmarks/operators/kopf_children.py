"""Each Widget makes a ConfigMap and a status."""

from typing import Any

import kopf
import kopf_setup
import reporting


@kopf_setup.reconcile
async def reconcile(
    name: str, spec: kopf.Spec, patch: kopf.Patch, memo: kopf.Memo, **_: Any
) -> None:
    child = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name},
        "data": {"message": spec["message"]},
    }
    if spec["child"]:
        await kopf_setup.apply(memo.api, "configmaps", child)
    patch.status["message"] = spec["message"]
    reporting.counts["passes"] += 1
