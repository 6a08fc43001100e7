"""Lets a test sleep until the proxy has seen what it is waiting for."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

PATIENCE = 60.0

# A condition may also be about the client, which changes just after the proxy's last event.
_RECHECK = 0.05


class ProxyActivity:
    def __init__(self) -> None:
        self._happened = asyncio.Event()
        self._failure: Exception | None = None

    def notify(self) -> None:
        self._happened.set()
        self._happened.clear()

    def fail(self, error: Exception) -> None:
        """Keeps an error, typically from a test's `where`, for `check` to raise in the test."""
        self._failure = self._failure or error
        self.notify()

    def check(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    async def until(
        self, condition: Callable[[], object], timeout: float, complaint: Callable[[], str]
    ) -> None:
        clock = asyncio.get_running_loop().time
        deadline = clock() + timeout
        while not condition():
            self.check()
            if clock() >= deadline:
                raise TimeoutError(f"after {timeout:g} s, {complaint()}")
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECHECK):
                    await self._happened.wait()
