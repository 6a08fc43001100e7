"""Waits until a program is ready, on a machine that may be overloaded."""

import asyncio
import base64
import ssl
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.install import probes, webhooks
from caulk.sandbox.install.container import Container
from caulk.sandbox.install.services import Services
from caulk.sandbox.loopback import HOST
from caulk.sandbox.operator_process import OperatorProcess

_TICK = 0.1
_STRETCH = 6
"""How many times longer than its patience a wait may last, if the program is busy throughout."""
_HANDSHAKE_TIMEOUT = 5


class NotReady(SandboxError):
    """A program keeps running, but does not do what is waited for."""


async def until_solved(
    problem: Callable[[], Awaitable[str | None]], process: OperatorProcess, patience: float
) -> None:
    """Waits until there is no problem. Only time in which the process is idle counts."""
    last = time.monotonic()
    left, deadline = patience, last + _STRETCH * patience
    while why := await problem():
        process.check()
        if left <= 0 or time.monotonic() > deadline:
            raise NotReady(f"the operator was not ready after {patience:g} s: {why}")
        await asyncio.sleep(_TICK)
        before, last = last, time.monotonic()
        left -= 0 if process.runnable else last - before


async def why_not_ready(container: Container, client: Client, services: Services) -> str | None:
    if problem := await probes.failing_probe(container.spec):
        return problem
    if (port := container.program.port) and not await probes.is_listening(port):
        return f"nothing listens on port {port}"
    tried = set()
    for kind in (webhooks.CRD, *webhooks.CONFIGURATIONS):
        for obj in filter(webhooks.is_called, await client.list(kind)):
            for config in webhooks.client_configs(obj):
                if not (service := config.get("service")):
                    continue
                port = services.target(
                    service["namespace"], service["name"], service["port"], container
                )
                key = (service["namespace"], service["name"], port, config.get("caBundle"))
                if not port or key in tried:
                    continue
                tried.add(key)
                if problem := await _handshake_problem(config, port):
                    return f"the webhook of the {kind.kind} {obj['metadata']['name']} {problem}"
    return None


async def _handshake_problem(config: Json, port: int) -> str | None:
    """Shakes hands with a webhook as the API server will, and says what stands in the way."""
    if not config.get("caBundle"):
        return "has no caBundle, and nothing injects one"
    name = f"{config['service']['name']}.{config['service']['namespace']}.svc"
    try:
        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # Go trusts any certificate in the bundle, whether or not it is a root.
        trust.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        trust.load_verify_locations(cadata=base64.b64decode(config["caBundle"]).decode("ascii"))
    except (ValueError, ssl.SSLError):
        return "has a caBundle without a certificate"
    try:
        _, writer = await asyncio.open_connection(
            HOST,
            port,
            ssl=trust,
            server_hostname=name,
            ssl_handshake_timeout=_HANDSHAKE_TIMEOUT,
            ssl_shutdown_timeout=_HANDSHAKE_TIMEOUT,
        )
    except ssl.SSLCertVerificationError as error:
        return f"is not trusted as {name}: {error.verify_message}"
    except OSError:
        return f"does not answer on port {port}"
    # An abort would drop the handshake's last message, and the operator would log an error.
    writer.close()
    with suppress(OSError):
        await writer.wait_closed()
    return None
