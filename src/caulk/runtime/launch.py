"""Starting a run, waiting on it and stopping it: from a block of code, or as a whole program."""

import asyncio
import contextvars
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from caulk.kube import loop
from caulk.kube.client import Client
from caulk.kube.errors import UsageError
from caulk.runtime import allocator
from caulk.runtime.quiet import until_quiet
from caulk.runtime.run import Prepare, Run
from caulk.runtime.settings import Settings

if TYPE_CHECKING:
    from caulk.runtime.operator import Operator


class Launch:
    """A run in a task of its own. Leaving the block stops it, and raises whatever ended it."""

    def __init__(
        self, operator: "Operator", settings: Settings, prepare: Prepare | None = None
    ) -> None:
        self.run = Run(operator, settings, prepare)

    async def __aenter__(self) -> Self:
        operator = self.run.operator
        if operator._launch:
            raise UsageError(f"operator {operator.name} is running already")
        operator._launch = self
        self.task = asyncio.create_task(
            self.run.serve(), name="caulk: run", context=contextvars.Context()
        )
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.run.stopping.set()
        try:
            if not self.task.cancelled():
                await self.task
        finally:
            self.run.operator._launch = None

    async def synced(self) -> None:
        """Waits until the caches are filled, or the run has ended."""
        synced = asyncio.ensure_future(self.run.synced.wait())
        try:
            await asyncio.wait([self.task, synced], return_when=asyncio.FIRST_COMPLETED)
        finally:
            synced.cancel()
        if self.task.done() and not self.task.cancelled():
            self.task.result()

    async def quiet(self, witness: Client, timeout: float | None) -> None:
        """`witness` is asked for the truth, and may have a more direct way to it."""
        await until_quiet(self.run, witness._api, self.task, timeout)

    def interrupt(self) -> None:
        """Stops gracefully the first time, and without waiting for passes the second."""
        if self.run.stopping.is_set():
            self.task.cancel()
        self.run.stopping.set()


def main(
    operator: "Operator",
    settings: Settings,
    *,
    prepare: Prepare | None = None,
    until: Callable[[Launch], Awaitable[None]] | None = None,
) -> None:
    """Runs on a new event loop until SIGINT or SIGTERM comes, or `until` returns."""

    async def serve() -> None:
        running, launch = asyncio.get_running_loop(), Launch(operator, settings, prepare)
        launch.run.once = until is not None
        async with AsyncExitStack() as handlers, launch:
            for each in (signal.SIGINT, signal.SIGTERM):
                running.add_signal_handler(each, launch.interrupt)
                # Closing the loop may wait for others' threads, and a signal must end that wait.
                handlers.callback(running.remove_signal_handler, each)
            await launch.synced()
            if until is None:
                await asyncio.wait([launch.task])
            else:
                await until(launch)

    allocator.tune()
    loop.run(serve())
