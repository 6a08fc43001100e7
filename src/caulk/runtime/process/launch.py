"""Starting a run, waiting on it and stopping it: from a block of code, or as a whole program."""

import asyncio
import contextvars
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Self

from caulk.kube import loop
from caulk.kube.client import Client, api_of
from caulk.kube.errors import UsageError
from caulk.kube.wire import Key
from caulk.runtime.engine.remote_clusters import RemoteClusters
from caulk.runtime.process import allocator
from caulk.runtime.process.quiet import until_quiet
from caulk.runtime.process.run import Prepare, Run
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.faces import Face, unwrap
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.settings import Settings
from caulk.runtime.state import logs
from caulk.runtime.state.statistics import Statistics

being_imported = contextvars.ContextVar("being_imported", default=False)
"""This is true while a command such as ``caulk run`` imports an operator's file."""


class Launcher:
    """The object behind an `Operator`, which holds its declarations and its current run."""

    def __init__(self, spec: OperatorSpec) -> None:
        self.spec = spec
        self.make_remote_clusters: Callable[[], RemoteClusters] | None = None
        self.current: Launch | None = None

    @property
    def running(self) -> "Launch":
        if self.current is None:
            raise UsageError(f"operator {self.spec.name} is not running")
        return self.current

    def statistics(self) -> Statistics:
        return self.current.run.statistics() if self.current else Statistics()

    def wake(self, controller: ControllerSpec, key: Key) -> None:
        for running in self.current.run.controllers if self.current else ():
            if running.spec is controller:
                running.wake(key, "controller.wake was called")


class Launch:
    """A run in a task of its own. Leaving the block stops it, and raises whatever ended it."""

    def __init__(
        self, app: Face[Launcher], settings: Settings, prepare: Prepare | None = None
    ) -> None:
        self._launcher = launcher = unwrap(app)
        make = launcher.make_remote_clusters
        self.run = Run(launcher.spec, settings, make() if make else None, prepare)

    async def __aenter__(self) -> Self:
        launcher = self._launcher
        if launcher.current:
            raise UsageError(f"operator {launcher.spec.name} is running already")
        launcher.current, launcher.spec.frozen = self, True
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
            self._launcher.current, self._launcher.spec.frozen = None, False

    async def synced(self) -> None:
        """Waits until the caches are filled, or the run has ended."""
        synced = asyncio.ensure_future(self.run.synced.wait())
        try:
            await asyncio.wait([self.task, synced], return_when=asyncio.FIRST_COMPLETED)
        finally:
            synced.cancel()
        if self.task.done() and not self.task.cancelled():
            self.task.result()

    async def quiet(self, client: Client, timeout: float | None) -> None:
        """Compares the caches with what `client` lists. It may bypass the operator's proxy."""
        await until_quiet(self.run, api_of(client), self.task, timeout)

    def interrupt(self) -> None:
        """Stops gracefully the first time, and without waiting for passes the second."""
        if self.run.stopping.is_set():
            self.task.cancel()
        self.run.stopping.set()


def run_as_program(app: Face[Launcher], settings: Settings) -> None:
    """Implements `Operator.run`, for a file that is started without ``caulk run``."""
    if being_imported.get():
        # Running during the import would ignore the command's flags, even --sandbox.
        raise UsageError('put app.run() under `if __name__ == "__main__":`, or drop it')
    logs.configure()
    main(app, settings)


def main(
    app: Face[Launcher],
    settings: Settings,
    *,
    prepare: Prepare | None = None,
    until: Callable[[Launch], Awaitable[None]] | None = None,
) -> None:
    """Runs on a new event loop until SIGINT or SIGTERM comes, or `until` returns."""

    async def serve() -> None:
        running, launch = asyncio.get_running_loop(), Launch(app, settings, prepare)
        launch.run.once = until is not None
        async with AsyncExitStack() as handlers, launch:
            for each in (signal.SIGINT, signal.SIGTERM):
                running.add_signal_handler(each, launch.interrupt)
                # Closing the loop may wait for others' threads, and a signal must end that wait.
                handlers.callback(running.remove_signal_handler, each)
            await launch.synced()
            allocator.trim()
            if until is None:
                await asyncio.wait([launch.task])
            else:
                await until(launch)

    allocator.tune()
    loop.run(serve())
