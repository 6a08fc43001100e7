"""The webhooks' HTTPS server: its paths, and its limits on size and time."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from caulk.kube.errors import ConfigError
from caulk.runtime.serving.certificates import serving_context
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.messages import JSON, HttpError, HttpRequest, HttpResponse
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.conversions import routes
from caulk.runtime.spec.settings import Address
from caulk.runtime.spec.webhooks import ADMISSION_TIMEOUT, AdmissionWebhookSpec, Converter
from caulk.runtime.state.counters import WebhookCounters
from caulk.runtime.webhooks import admission, conversion
from caulk.runtime.webhooks.calls import log
from caulk.runtime.webhooks.reviews import Malformed

ADMISSION_BYTES = 7 * 2**20
"""An admission review holds two versions of an object, each of up to 3 MiB, and a little more."""
CONVERSION_BYTES = 64 * 2**20
"""A conversion review may hold a whole list of objects."""
# These end just before the API server gives up, so that it can tell the user why.
ADMISSION_SECONDS = ADMISSION_TIMEOUT - 1.0
CONVERSION_SECONDS = 29.0

_HUNG_UP = 499


async def start(run: RunView, stack: AsyncExitStack) -> None:
    settings, endpoints = run.settings, _endpoints(run)
    if (address := Address.parse(settings.webhook_address)) is None:
        return
    default = Path(tempfile.gettempdir(), "k8s-webhook-server", "serving-certs")
    folder = settings.webhook_cert_path or default
    try:
        tls = serving_context(folder, settings.webhook_cert_name, settings.webhook_cert_key)
    except ConfigError as error:
        raise ConfigError(
            f"webhooks need a certificate: {error}. Name its folder with --webhook-cert-path, "
            "or serve no webhooks with --webhook-bind-address=0"
        ) from None

    async def handle(request: HttpRequest) -> HttpResponse:
        if endpoint := endpoints.get(request.path):
            return await endpoint.handle(request)
        return _refusal(404, f"the webhooks here are {', '.join(endpoints)}")

    run.webhook_counters.update({path: each.counters for path, each in endpoints.items()})
    await stack.enter_async_context(listen(run, "webhook", address, handle, tls=tls))


@dataclass(frozen=True, slots=True)
class _Endpoint:
    answer: Callable[[bytes], Awaitable[bytes]]
    most_bytes: int
    seconds: float
    counters: WebhookCounters = field(default_factory=WebhookCounters)

    async def handle(self, request: HttpRequest) -> HttpResponse:
        began, status = time.monotonic(), _HUNG_UP
        self.counters.in_flight += 1
        try:
            response = await self._respond(request)
            status = response.status
            return response
        finally:
            self.counters.in_flight -= 1
            self.counters.requests[status] += 1
            self.counters.seconds.observe(time.monotonic() - began)

    async def _respond(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return _refusal(405, "a webhook takes POST", Allow="POST")
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != JSON:
            return _refusal(415, "a webhook takes application/json")
        body = None
        try:
            async with asyncio.timeout(self.seconds):
                if (body := await request.read(self.most_bytes)) is None:
                    return _refusal(413, f"a review takes up to {self.most_bytes >> 20} MiB")
                return HttpResponse(await self.answer(body), JSON)
        except Malformed as error:
            return _refusal(400, str(error))
        except TimeoutError:
            if body is None:
                return _refusal(408, f"the review did not arrive in {self.seconds:g} s")
            log.error("Cancelled the webhook at %s after %g s", request.path, self.seconds)
            return _refusal(504, f"the webhook took over {self.seconds:g} s")


def _endpoints(run: RunView) -> dict[str, _Endpoint]:
    found = {
        hook.path: _Endpoint(
            partial(admission.answer, hook, run.guards), ADMISSION_BYTES, ADMISSION_SECONDS
        )
        for hook in run.operator.webhooks
        if isinstance(hook, AdmissionWebhookSpec)
    }
    if ways := routes(run.operator):
        answer = partial(conversion.answer, ways, run.guards)
        found[Converter.path] = _Endpoint(answer, CONVERSION_BYTES, CONVERSION_SECONDS)
    return found


def _refusal(status: int, message: str, **headers: str) -> HttpResponse:
    return HttpError(status, message, headers).response
