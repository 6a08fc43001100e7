"""Asks a container's probes whether it is ready. Those that use exec or gRPC are not run."""

import asyncio
from collections.abc import Iterator
from contextlib import closing

import aiohttp
from yarl import URL

from caulk.kube.codec import Json
from caulk.sandbox.loopback import HOST

_TIMEOUT = 5


def ports_of(container: Json) -> set[int]:
    kinds = ("startupProbe", "readinessProbe", "livenessProbe")
    return {port for _, _, port in _actions(container, kinds)}


def port_of(container: Json, port: int | str) -> int | None:
    """The number of a port that may be given by name."""
    named = {each.get("name"): each["containerPort"] for each in container.get("ports", ())}
    return port if isinstance(port, int) else named.get(port)


async def failing_probe(container: Json) -> str | None:
    """Says which probe does not pass yet, if there is one."""
    for how, action, port in _actions(container, ("startupProbe", "readinessProbe")):
        if how == "tcpSocket":
            if not await is_listening(port):
                return f"nothing listens on port {port}, which its probe tries"
        elif problem := await _get(action, port):
            return f"its probe of {action.get('path', '/')} on port {port} {problem}"
    return None


async def is_listening(port: int) -> bool:
    try:
        _, writer = await asyncio.open_connection(HOST, port)
    except OSError:
        return False
    with closing(writer):
        return True


def _actions(container: Json, kinds: tuple[str, ...]) -> Iterator[tuple[str, Json, int]]:
    for kind in kinds:
        for how in ("httpGet", "tcpSocket"):
            action = container.get(kind, {}).get(how)
            if action and (port := port_of(container, action["port"])):
                yield how, action, port


async def _get(action: Json, port: int) -> str | None:
    path = action.get("path", "").lstrip("/")
    url = URL(f"{action.get('scheme', 'HTTP').lower()}://{HOST}:{port}/{path}")
    headers = [(each["name"], each["value"]) for each in action.get("httpHeaders", ())]
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT)) as session,
            session.get(url, headers=headers, ssl=False, allow_redirects=False) as reply,
        ):
            return None if reply.status < 400 else f"is answered with {reply.status}"
    except (aiohttp.ClientError, TimeoutError):
        return "gets no answer"
