"""Starts the servers that the settings turn on. Each is imported only then, to spare memory."""

from contextlib import AsyncExitStack

from caulk.runtime.serving.metrics.families import check_names
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.settings import Address


async def start(run: RunView, stack: AsyncExitStack) -> None:
    check_names(run)  # The names are checked even with metrics off, so that a clash shows in tests.
    if address := Address.parse(run.settings.health_probe_address):
        from caulk.runtime.serving import probes

        await stack.enter_async_context(probes.serve(run, address))
    if address := Address.parse(run.settings.metrics_address):
        from caulk.runtime.serving.metrics import server as metrics

        await stack.enter_async_context(metrics.serve(run, address))
    if address := Address.parse(run.settings.debug_address):
        from caulk.runtime.serving.debug import server as debug

        await stack.enter_async_context(debug.serve(run, address))
