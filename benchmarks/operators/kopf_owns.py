"""Each Widget makes a pod. The server sends only the pods that bear this operator's label."""

from typing import Any

import kopf
import kopf_setup

LABEL = "bench.example.com/widget"


@kopf.on.startup()
async def select(settings: kopf.OperatorSettings, **_: Any) -> None:
    settings.watching.label_selectors["v1", "pods"] = LABEL


@kopf_setup.reconcile
async def reconcile(
    name: str, spec: kopf.Spec, patch: kopf.Patch, memo: kopf.Memo, **_: Any
) -> None:
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {LABEL: name}},
        "spec": {"containers": [{"name": "main", "image": spec["message"]}]},
    }
    await kopf_setup.apply(memo.api, "pods", pod)
    patch.status["message"] = spec["message"]


@kopf.on.event("v1", "pods")
async def follow(
    type: str | None, namespace: str, name: str, status: kopf.Status, memo: kopf.Memo, **_: Any
) -> None:
    if type != "DELETED":
        await kopf_setup.tell(memo.api, namespace, name, status["phase"])
