"""The metrics server."""

import asyncio
import gzip
import ssl
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from caulk.runtime.serving.certificates import serving_context
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.messages import HttpRequest, HttpResponse
from caulk.runtime.serving.metrics.authorization import ScrapeAuthorizer
from caulk.runtime.serving.metrics.compatible import Replies
from caulk.runtime.serving.metrics.exposition import CONTENT_TYPE, Exposition
from caulk.runtime.serving.metrics.families import families
from caulk.runtime.serving.routes import route
from caulk.runtime.serving.self_signed import self_signed_context
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.settings import Address, Settings

PATH = "/metrics"


@asynccontextmanager
async def serve(run: RunView, address: Address) -> AsyncIterator[None]:
    tls = await _tls(run.settings)
    scrapes = _Scrapes(run, ScrapeAuthorizer(run.transport, PATH) if tls else None)
    try:
        async with listen(run, "metrics", address, route({("GET", PATH): scrapes.answer}), tls=tls):
            yield
    finally:
        scrapes.close()


async def _tls(settings: Settings) -> ssl.SSLContext | None:
    if not settings.metrics_secure:
        return None
    if folder := settings.metrics_cert_path:
        return serving_context(folder, settings.metrics_cert_name, settings.metrics_cert_key)
    return await self_signed_context()


class _Scrapes:
    """Answers scrapes.

    The values are read on the loop, all at one moment, and then rendered in a thread because that
    is slow.
    """

    def __init__(self, run: RunView, authorizer: ScrapeAuthorizer | None) -> None:
        self._run = run
        self._authorizer = authorizer
        self._exposition = Exposition()
        self._thread = ThreadPoolExecutor(1, "caulk-metrics")
        self._lock = asyncio.Lock()
        self._replies: Replies = Counter()
        run.transport.on_reply = self._count

    async def answer(self, request: HttpRequest) -> HttpResponse:
        if self._authorizer:
            await self._authorizer.admit(request)
        headers = {}
        # Without the lock, every waiting scrape would hold its own copy of the values.
        async with self._lock:
            work = self._thread.submit(self._exposition.render, families(self._run, self._replies))
            body = await asyncio.wrap_future(work)
            if "gzip" in request.headers.get("accept-encoding", ""):
                body = await asyncio.wrap_future(self._thread.submit(gzip.compress, body, 1))
                headers["Content-Encoding"] = "gzip"
        return HttpResponse(body, CONTENT_TYPE, headers=headers)

    def close(self) -> None:
        self._run.transport.on_reply = None
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _count(self, method: str, status: int | None) -> None:
        self._replies[method, status] += 1
