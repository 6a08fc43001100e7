"""The debug server. It asks for no credentials, and so shows no variable's value or source line."""

import ipaddress
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

import msgspec

from caulk.runtime.serving.debug import tasks
from caulk.runtime.serving.debug.memory import MemoryTracing
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.messages import JSON, HttpError, HttpRequest, HttpResponse, text
from caulk.runtime.serving.routes import route
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.settings import Address

log = logging.getLogger("caulk")

_INDEX = """\
GET  /debug/statistics    a count of everything that the operator holds
GET  /debug/findings      what the leak guards have found
GET  /debug/passes        why each of the latest passes ran, and what it wrote
GET  /debug/tasks         tasks, grouped by stack
POST /debug/memory/start  start tracing allocations, which is slow
GET  /debug/memory        what has been allocated since, and is still held
POST /debug/memory/stop   stop tracing
"""


@asynccontextmanager
async def serve(run: RunView, address: Address) -> AsyncIterator[None]:
    address = Address(address.host or "127.0.0.1", address.port)
    private, tracing = _is_loopback(address.host), MemoryTracing()
    if not private:
        log.warning("The debug server is open to anybody who can reach %s", address.host)
    pages = _Pages(run, tracing)
    routed = route(
        {
            ("GET", "/debug"): pages.index,
            ("GET", "/debug/statistics"): pages.statistics,
            ("GET", "/debug/findings"): pages.findings,
            ("GET", "/debug/passes"): pages.passes,
            ("GET", "/debug/tasks"): pages.tasks,
            ("GET", "/debug/memory"): pages.memory,
            ("POST", "/debug/memory/start"): pages.start_tracing,
            ("POST", "/debug/memory/stop"): pages.stop_tracing,
        }
    )

    async def handle(request: HttpRequest) -> HttpResponse:
        # A web page can reach loopback: directly, or by pointing a name of its own at it.
        if "origin" in request.headers:
            raise HttpError(HTTPStatus.FORBIDDEN, "web pages may not call this server")
        if private and not _is_loopback(_host(request.headers.get("host", ""))):
            raise HttpError(HTTPStatus.FORBIDDEN, "ask for this server as localhost or 127.0.0.1")
        return await routed(request)

    try:
        async with listen(run, "debug", address, handle):
            yield
    finally:
        tracing.stop()


class _Pages:
    def __init__(self, run: RunView, tracing: MemoryTracing) -> None:
        self._run = run
        self._tracing = tracing

    async def index(self, request: HttpRequest) -> HttpResponse:
        return text(_INDEX)

    async def statistics(self, request: HttpRequest) -> HttpResponse:
        return _json(self._run.statistics())

    async def findings(self, request: HttpRequest) -> HttpResponse:
        findings = self._run.guards.findings
        found = [each._asdict() for each in findings.found.values()]
        return _json({"counts": {**findings.counts}, "findings": found})

    async def passes(self, request: HttpRequest) -> HttpResponse:
        return _json([*(self._run.passes or ())])

    async def tasks(self, request: HttpRequest) -> HttpResponse:
        return text(tasks.report())

    async def memory(self, request: HttpRequest) -> HttpResponse:
        if (report := await self._tracing.report()) is None:
            raise HttpError(HTTPStatus.CONFLICT, "not tracing: POST to /debug/memory/start first")
        return text(report)

    async def start_tracing(self, request: HttpRequest) -> HttpResponse:
        self._tracing.start()
        return text("tracing\n")

    async def stop_tracing(self, request: HttpRequest) -> HttpResponse:
        self._tracing.stop()
        return text("not tracing\n")


def _json(value: object) -> HttpResponse:
    body = msgspec.json.format(msgspec.json.encode(value)) + b"\n"
    return HttpResponse(body, JSON)


def _host(header: str) -> str:
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
