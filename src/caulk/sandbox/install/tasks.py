"""The background tasks of an installation."""

import asyncio
from collections.abc import Coroutine

from caulk.sandbox.errors import SandboxError


class Tasks:
    """Unlike a `TaskGroup`, it keeps a failure for `check` and does not cancel its owner."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None

    def start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work, name="sandbox installation")
        self._running.add(task)
        task.add_done_callback(self._ended)

    def check(self) -> None:
        if self._failure:
            problem = f"the sandbox stopped serving the operator's pod: {self._failure!r}"
            raise SandboxError(problem) from self._failure

    async def close(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.remove(task)
        if not task.cancelled():
            self._failure = self._failure or task.exception()
