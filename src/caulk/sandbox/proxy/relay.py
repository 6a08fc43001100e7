"""Forwards one request to the API server, and applies each fault at its point on the way."""

import io
import ssl
from collections.abc import Awaitable, Callable, Mapping

import aiohttp
from aiohttp import web
from yarl import URL

from caulk.kube.limits import MIB
from caulk.sandbox.proxy import requests, statuses
from caulk.sandbox.proxy.activity import ProxyActivity
from caulk.sandbox.proxy.faults import (
    ActiveFault,
    Faults,
    HoldReply,
    HoldRequest,
    LoseReply,
    Reject,
    Reset,
)
from caulk.sandbox.proxy.listener import hang, reset
from caulk.sandbox.proxy.record import RequestLog
from caulk.sandbox.proxy.requests import Request
from caulk.sandbox.proxy.upgrades import upgrade
from caulk.sandbox.proxy.watches import Ending, ProxiedWatch

# This exceeds the server's limit of 3 MiB, so that the server is the one to refuse a large body.
_LARGEST_BODY = 32 * MIB
_PER_CONNECTION = frozenset(
    {"connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding", "upgrade"}
)


class Relay:
    """Forwards requests with the client's own token. The relay has no credentials."""

    def __init__(self, server: str, trust: ssl.SSLContext, activity: ProxyActivity) -> None:
        self._server = URL(server)
        self._trust = trust
        self._activity = activity
        self.record = RequestLog()
        self.on_forbidden: list[Callable[[Request, bytes], None]] = []
        self.on_written: list[Callable[[Request, int], Awaitable[None]]] = []
        self.faults = Faults(activity)
        self.watches: list[ProxiedWatch] = []

    async def __call__(
        self, client: web.BaseRequest, upstream: aiohttp.ClientSession
    ) -> web.StreamResponse:
        try:
            return await self._relay(client, upstream)
        except web.HTTPException:
            raise
        except (aiohttp.ClientError, ConnectionError):
            pass  # One side has closed its connection, so the other is reset.
        except Exception as error:
            self._activity.fail(error)
        return await reset(client)

    async def _relay(
        self, client: web.BaseRequest, upstream: aiohttp.ClientSession
    ) -> web.StreamResponse:
        body = await client.clone(client_max_size=_LARGEST_BODY).read()
        request = requests.parse(client.method, client.path, client.query, client.headers, body)
        self.record.add(request)
        self._activity.notify()

        if hold := self.faults.inject(request, HoldRequest):
            await hold.until_removed()
        match self.faults.inject(request, Reject, Reset):
            case ActiveFault(effect=Reject() as rejection):
                self._answered(request, rejection.status)
                return _refusal(rejection)
            case ActiveFault():
                await reset(client)

        if "Upgrade" in client.headers:
            return await self._upgrade(request, client, body)
        url = self._server.with_path(client.rel_url.raw_path, encoded=True)
        async with upstream.request(
            client.method,
            URL(f"{url}?{client.rel_url.raw_query_string}", encoded=True),
            headers=_watch_headers(client) if request.verb == "watch" else _passed(client.headers),
            # aiohttp writes a file in chunks, whereas it warns of large bytes.
            data=io.BytesIO(body) if body else None,
            allow_redirects=False,
        ) as reply:
            await self._before_reply(request, reply.status, client)
            if request.verb == "watch" and reply.ok:
                return await self._stream(ProxiedWatch(request, self.faults), reply, client)
            if request.subresource == "log" and reply.ok:
                return await _follow(reply, client)
            return self._whole(request, reply.status, reply.headers, await reply.read())

    async def _upgrade(
        self, request: Request, client: web.BaseRequest, body: bytes
    ) -> web.StreamResponse:
        headers = _passed(client.headers)
        async with upgrade(self._server, self._trust, client, headers, body) as reply:
            await self._before_reply(request, reply.status, client)
            if reply.status == 101:
                await reply.tunnel(client)
            return self._whole(request, reply.status, reply.headers, await reply.read())

    async def _before_reply(self, request: Request, status: int, client: web.BaseRequest) -> None:
        try:
            for listener in list(self.on_written) if request.is_write and status < 300 else ():
                await listener(request, status)
        finally:  # The client may give up meanwhile, but the server has answered.
            self._answered(request, status)
        if hold := self.faults.inject(request, HoldReply):
            await hold.until_removed()
        if self.faults.inject(request, LoseReply):
            await reset(client)

    async def _stream(
        self, watch: ProxiedWatch, reply: aiohttp.ClientResponse, client: web.BaseRequest
    ) -> web.StreamResponse:
        stream = web.StreamResponse(status=reply.status, headers=_passed(reply.headers))
        self.watches.append(watch)
        self._activity.notify()
        try:
            await stream.prepare(client)
            ending = await watch.relay(reply.content.iter_any(), stream.write)
            reply.close()
            match ending:
                case Ending.BROKEN:
                    await reset(client)
                case Ending.SILENT:
                    await hang()
                case Ending.EXPIRED:
                    await stream.write(statuses.expired_event())
            return stream
        finally:
            self.watches.remove(watch)
            self._activity.notify()

    def _whole(
        self, request: Request, status: int, headers: Mapping[str, str], content: bytes
    ) -> web.Response:
        request.reply_size = len(content)
        for listener in self.on_forbidden if status == 403 else ():
            listener(request, content)
        return web.Response(status=status, headers=_passed(headers), body=content)

    def _answered(self, request: Request, status: int) -> None:
        request.status = status
        self._activity.notify()


async def _follow(reply: aiohttp.ClientResponse, client: web.BaseRequest) -> web.StreamResponse:
    """Passes a reply on as it comes, since a followed log may never end."""
    stream = web.StreamResponse(status=reply.status, headers=_passed(reply.headers))
    await stream.prepare(client)
    async for data in reply.content.iter_any():
        await stream.write(data)
    return stream


def _refusal(rejection: Reject) -> web.Response:
    code, wait = rejection.status, rejection.retry_after
    return web.json_response(
        statuses.status(code, "rejected by the sandbox's proxy", wait),
        status=code,
        headers={} if wait is None else {"Retry-After": str(wait)},
    )


def _passed(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _PER_CONNECTION]


def _watch_headers(client: web.BaseRequest) -> list[tuple[str, str]]:
    """Asks for plain JSON, whose events end at newlines. Go clients take it in protobuf's place."""
    accepted = [kind for kind in client.headers.get("Accept", "").split(",") if "/json" in kind]
    kept = [pair for pair in _passed(client.headers) if not pair[0].lower().startswith("accept")]
    return [*kept, ("Accept", ",".join(accepted) or "application/json")]
