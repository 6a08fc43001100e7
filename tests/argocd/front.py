"""What the provider dials in tests. It records calls, injects faults, and passes the rest on."""

import asyncio
import json
from contextlib import asynccontextmanager
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode

from aiohttp import web
from yarl import URL


class Call(NamedTuple):
    method: str
    path: list[str]
    query: dict[str, str]
    body: Any
    token: str


@asynccontextmanager
async def serving(handler, tls=None):
    """Gives the host and port of a server on loopback."""
    runner = web.ServerRunner(web.Server(handler, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def standing_in(stand_in):
    async def answer(call):
        return stand_in.answer(*call._replace(body=json.loads(json.dumps(call.body))))

    return answer


def forwarding(session, url):
    async def answer(call):
        path = "/".join(quote(step, safe="") for step in call.path)
        target = URL(f"{url}/api/v1/{path}?{urlencode(call.query)}", encoded=True)
        headers = {"Authorization": f"Bearer {call.token}", "Content-Type": "application/json"}
        data = None if call.body is None else json.dumps(call.body)
        async with session.request(
            call.method, target, data=data, headers=headers, allow_redirects=False
        ) as reply:
            is_json = reply.content_type == "application/json"
            return reply.status, await (reply.json() if is_json else reply.text())

    return answer


class Front:
    def __init__(self, backend, swagger=None):
        self.backend = backend
        self.root = ""
        self.calls = []
        self.faults = []
        """Where a request or a reply has strayed from swagger.json."""
        self.transports = set()
        self.intercept = None
        """An async function of a call, which may give a status and a body in the server's place."""
        self._swagger = swagger

    @property
    def writes(self):
        return [f"{call.method} {call.path[0]}" for call in self.calls if call.method != "GET"]

    @property
    def open_connections(self):
        return sum(not each.is_closing() for each in self.transports)

    def hang(self):
        self.intercept = lambda call: asyncio.Future()

    def hang_up(self):
        for each in self.transports:
            each.abort()

    def answer_all(self, status, body):
        self.intercept = lambda call: asyncio.sleep(0, (status, body))

    async def handle(self, request):
        self.transports.add(request.transport)
        raw, prefix = request.raw_path.partition("?")[0], f"{self.root}/api/v1/"
        if not raw.startswith(prefix):
            return web.Response(
                text="<!doctype html><title>Argo CD</title>", content_type="text/html"
            )
        if request.method != "GET" and request.headers.get("Content-Type") != "application/json":
            return web.Response(status=415, text="Invalid content type")
        call = Call(
            request.method,
            [unquote(step) for step in raw.removeprefix(prefix).split("/")],
            dict(request.query),
            await request.json() if request.body_exists else None,
            request.headers.get("Authorization", "").removeprefix("Bearer "),
        )
        self.calls.append(call)
        if not (answer := self.intercept and await self.intercept(call)):
            answer = await self.backend(call)
            self.faults += self._swagger.faults(call, *answer) if self._swagger else ()
        status, body = answer
        if isinstance(body, str):
            return web.Response(status=status, text=body, content_type="text/html")
        return web.json_response(body, status=status)
