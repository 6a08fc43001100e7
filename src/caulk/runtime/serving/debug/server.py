"""The debug server. It asks for no credentials, and so shows no variable's value or source line."""

import ipaddress
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import msgspec
from aiohttp import web

from caulk.runtime.serving.debug import tasks
from caulk.runtime.serving.debug.memory import Tracing
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.routes import route
from caulk.runtime.settings import Address

if TYPE_CHECKING:
    from caulk.runtime.run import Run

log = logging.getLogger("caulk")

_INDEX = """\
GET  /debug/statistics    a count of everything that the operator holds
GET  /debug/findings      what the leak guards have found
GET  /debug/tasks         tasks, grouped by stack
POST /debug/memory/start  start tracing allocations, which is slow
GET  /debug/memory        what has been allocated since, and is still held
POST /debug/memory/stop   stop tracing
"""


@asynccontextmanager
async def serve(run: "Run", address: Address) -> AsyncIterator[None]:
    address = Address(address.host or "127.0.0.1", address.port)
    private, tracing = _is_loopback(address.host), Tracing()
    if not private:
        log.warning("The debug server is open to anybody who can reach %s", address.host)
    pages = _Pages(run, tracing)
    routed = route(
        {
            ("GET", "/debug"): pages.index,
            ("GET", "/debug/statistics"): pages.statistics,
            ("GET", "/debug/findings"): pages.findings,
            ("GET", "/debug/tasks"): pages.tasks,
            ("GET", "/debug/memory"): pages.memory,
            ("POST", "/debug/memory/start"): pages.start_tracing,
            ("POST", "/debug/memory/stop"): pages.stop_tracing,
        }
    )

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        # A web page can reach loopback: directly, or by pointing a name of its own at it.
        if "Origin" in request.headers:
            raise web.HTTPForbidden(text="web pages may not call this server\n")
        if private and not _is_loopback(_host(request.headers.get("Host", ""))):
            raise web.HTTPForbidden(text="ask for this server as localhost or 127.0.0.1\n")
        return await routed(request)

    try:
        async with listen(run, "debug", address, handle):
            yield
    finally:
        tracing.stop()


class _Pages:
    def __init__(self, run: "Run", tracing: Tracing) -> None:
        self._run = run
        self._tracing = tracing

    async def index(self, request: web.BaseRequest) -> web.Response:
        return _text(_INDEX)

    async def statistics(self, request: web.BaseRequest) -> web.Response:
        return _json(self._run.statistics())

    async def findings(self, request: web.BaseRequest) -> web.Response:
        findings = self._run.guards.findings
        found = [each._asdict() for each in findings.found.values()]
        return _json({"counts": {**findings.counts}, "findings": found})

    async def tasks(self, request: web.BaseRequest) -> web.Response:
        return _text(tasks.report())

    async def memory(self, request: web.BaseRequest) -> web.Response:
        if (report := await self._tracing.report()) is None:
            raise web.HTTPConflict(text="not tracing: POST to /debug/memory/start first\n")
        return _text(report)

    async def start_tracing(self, request: web.BaseRequest) -> web.Response:
        self._tracing.start()
        return _text("tracing\n")

    async def stop_tracing(self, request: web.BaseRequest) -> web.Response:
        self._tracing.stop()
        return _text("not tracing\n")


def _text(text: str) -> web.Response:
    body = text.encode(errors="backslashreplace")  # a file's name need not be UTF-8
    return web.Response(body=body, content_type="text/plain", charset="utf-8")


def _json(value: object) -> web.Response:
    body = msgspec.json.format(msgspec.json.encode(value)) + b"\n"
    return web.Response(body=body, content_type="application/json")


def _host(header: str) -> str:
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
