"""One connection for each ProviderConfig, and a bound on the passes that are using it.

A pass that has a slot at its ProviderConfig stops counting against its controller's workers, and
one that finds no free slot ends quickly. So a server that hangs holds up only its own resources.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import uniform
from typing import Any

from caulk.kube.errors import Error, UsageError
from caulk.managed.models import Config, ConfigSpec
from caulk.runtime.api import Context, Operator, Wait
from caulk.runtime.library import CurrentPass

SLOTS = 8
MOST_CONFIGS = 500
"""The most open connections. Past that, the one that has been idle longest is closed."""

_QUEUE_TIMEOUT = 0.5
"""A pass queues for a slot only until this many seconds after the last one was taken."""
_RETRY_RANGE = (1.0, 5.0)
"""The range of seconds before another try. With a back-off, others would take every free slot."""
_REPORT_AFTER = 10.0
"""If no slot was taken for this many seconds, passes that find none say so in their status."""


class ConfigBusy(Wait):
    """No slot is free. That says nothing about the resource, so its status is left as it is."""


@dataclass(slots=True)
class _ConfigSlots:
    free: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(SLOTS))
    last_taken: float = field(default_factory=time.monotonic)
    users: int = 0


class ProviderConnections:
    def __init__(
        self,
        app: Operator,
        connect: Callable[[Any, str], AsyncIterator[Any]],
        *,
        idle: float,
        timeout: float,
        free_workers: bool,
    ) -> None:
        opened = asynccontextmanager(connect)

        async def connection(name: str, spec: ConfigSpec, credentials: str) -> AsyncIterator[Any]:
            async with opened(spec, credentials) as client:
                yield client

        if not callable(connect):
            raise UsageError("connect is an `async def` that yields a connection once")
        connection.__name__ = connect.__name__
        self._pool = app.pool(idle=idle, limit=MOST_CONFIGS, shared=True)(connection)
        self._report_after = min(_REPORT_AFTER, timeout / 2)
        self._free_workers = free_workers
        self._slots: dict[str, _ConfigSlots] = {}

    @asynccontextmanager
    async def slot(self, ctx: Context, name: str) -> AsyncIterator[None]:
        slots = self._slots.get(name) or self._slots.setdefault(name, _ConfigSlots())
        slots.users += 1
        try:
            await self._queue(slots, name)
            try:
                slots.last_taken = time.monotonic()
                if self._free_workers:
                    CurrentPass.of(ctx).free_worker()
                yield
            finally:
                slots.free.release()
        finally:
            slots.users -= 1
            if not slots.users:
                del self._slots[name]

    async def use(self, ctx: Context, config: Config, credentials: str) -> Any:
        args = config.metadata.name, config.spec, credentials
        self._retire(ctx, lambda other: other[0] == args[0] and other != args)
        return await ctx.use(self._pool, *args)

    def close(self, ctx: Context, name: str, *, unless: ConfigSpec | None = None) -> None:
        self._retire(ctx, lambda other: other[0] == name and other[1] != unless)

    def _retire(self, ctx: Context, outdated: Callable[[Any], bool]) -> None:
        CurrentPass.of(ctx).retire_connections(self._pool, outdated)

    async def _queue(self, slots: _ConfigSlots, name: str) -> None:
        if not slots.free.locked():
            await slots.free.acquire()
            return
        unchanged_for = time.monotonic() - slots.last_taken
        try:
            async with asyncio.timeout(_QUEUE_TIMEOUT - unchanged_for):
                await slots.free.acquire()
        except TimeoutError:
            if unchanged_for > self._report_after:
                raise Error(
                    f"the server of ProviderConfig {name} has not answered {SLOTS} earlier calls"
                ) from None
            raise ConfigBusy(
                f"ProviderConfig {name} is busy", after=uniform(*_RETRY_RANGE)
            ) from None
