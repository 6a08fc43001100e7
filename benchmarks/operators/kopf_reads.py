"""Each Widget follows the Secret that it names. Every Secret is heard of, and none is kept."""

from typing import Any

import kopf
import kopf_setup


@kopf.index(*kopf_setup.WIDGETS)
async def readers(namespace: str, name: str, spec: kopf.Spec, **_: Any) -> dict[Any, str]:
    return {(namespace, spec["message"]): name}


@kopf_setup.reconcile
async def reconcile(
    namespace: str, spec: kopf.Spec, patch: kopf.Patch, memo: kopf.Memo, **_: Any
) -> None:
    async with memo.api.get(f"/api/v1/namespaces/{namespace}/secrets/{spec['message']}") as reply:
        secret = await reply.json()
    patch.status["found"] = secret["metadata"]["resourceVersion"]
    patch.status["message"] = spec["message"]


@kopf.on.event("v1", "secrets")
async def follow(
    namespace: str,
    name: str,
    meta: kopf.Meta,
    readers: kopf.Index[Any, str],
    memo: kopf.Memo,
    **_: Any,
) -> None:
    for widget in list(readers.get((namespace, name), ())):
        await kopf_setup.tell(memo.api, namespace, widget, meta["resourceVersion"])
