"""What the kopf operators share: their settings, and a client, of which kopf has none.

The client is a bare aiohttp session, which costs less than any Kubernetes library would.
"""

import json
from collections.abc import Callable
from typing import Any

import aiohttp
import kopf
import reporting

WIDGETS = ("bench.example.com", "v1", "widgets")
WORKERS = 10
PAGE = 100


@kopf.on.startup()
async def start(settings: kopf.OperatorSettings, memo: kopf.Memo, **_: Any) -> None:
    settings.posting.enabled = False
    settings.watching.chunk_size = PAGE
    login = kopf.login_with_kubeconfig(settings=settings)
    assert login is not None
    # Not queueing.worker_limit: a worker keeps its place for 5 s after its object goes quiet.
    connector = aiohttp.TCPConnector(limit=WORKERS, ssl=login.as_ssl_context())
    memo.api = aiohttp.ClientSession(
        login.server, connector=connector, headers=login.as_http_headers(), raise_for_status=True
    )
    reporting.listen()


@kopf.on.cleanup()
async def stop(memo: kopf.Memo, **_: Any) -> None:
    await memo.api.close()


def reconcile(handler: Callable[..., Any]) -> Callable[..., Any]:
    for cause in (kopf.on.create, kopf.on.update, kopf.on.resume):
        cause(*WIDGETS)(handler)
    return handler


async def apply(api: aiohttp.ClientSession, resource: str, child: dict[str, Any]) -> Any:
    kopf.adopt(child)
    metadata = child["metadata"]
    async with api.patch(
        f"/api/v1/namespaces/{metadata['namespace']}/{resource}/{metadata['name']}",
        params={"fieldManager": "widgets", "force": "true"},
        headers={"Content-Type": "application/apply-patch+yaml"},
        data=json.dumps(child),
    ) as reply:
        return await reply.json()


async def tell(api: aiohttp.ClientSession, namespace: str, widget: str, found: str) -> None:
    """Writes a Widget's status from the handler of another kind."""
    async with api.patch(
        f"/apis/bench.example.com/v1/namespaces/{namespace}/widgets/{widget}/status",
        headers={"Content-Type": "application/merge-patch+json"},
        json={"status": {"found": found}},
    ) as reply:
        await reply.read()
