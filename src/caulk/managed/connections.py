"""One connection for each ProviderConfig, and a bound on the passes that are using it.

A pass that has a slot at its ProviderConfig stops counting against its controller's workers, and
one that finds no free slot ends quickly. So a server that hangs holds up only its own resources.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from random import uniform
from typing import Any, NamedTuple, Self

from caulk.kube.errors import Error, UsageError
from caulk.managed.models import Config, ConfigSpec
from caulk.runtime.api import Context, Operator, Wait
from caulk.runtime.library import CurrentPass

SLOTS = 8
NAMESPACE_SLOTS = 32
"""The slots of all the configs in one namespace, so that no tenant can take every connection."""
MOST_CONFIGS = 500
"""The most open connections. Past that, the one that has been idle longest is closed."""

_QUEUE_TIMEOUT = 0.5
"""A pass queues for a slot only until this many seconds after the last one was taken."""
_RETRY_RANGE = (1.0, 5.0)
"""The range of seconds before another try. With a back-off, others would take every free slot."""
_REPORT_AFTER = 10.0
"""If no slot was taken for this many seconds, passes that find none say so in their status."""


class ConfigKey(NamedTuple):
    """Tells a config from all others, so that no two share a connection or its slots."""

    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.__kind__.kind, config.metadata.namespace, config.metadata.name)

    def __str__(self) -> str:
        return f"{self.kind} {self.name}" if self.name else f"each {self.kind} in {self.namespace}"


class ConfigBusy(Wait):
    """No slot is free. That says nothing about the resource, so its status is left as it is."""


@dataclass(slots=True)
class _ConfigSlots:
    size: int
    free: asyncio.Semaphore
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

        async def connection(
            key: ConfigKey, spec: ConfigSpec, credentials: str
        ) -> AsyncIterator[Any]:
            async with opened(spec, credentials) as client:
                yield client

        if not callable(connect):
            raise UsageError("connect is an `async def` that yields a connection once")
        connection.__name__ = connect.__name__
        self._pool = app.pool(idle=idle, limit=MOST_CONFIGS, shared=True)(connection)
        self._report_after = min(_REPORT_AFTER, timeout / 2)
        self._free_workers = free_workers
        self._slots: dict[ConfigKey, _ConfigSlots] = {}

    @asynccontextmanager
    async def slot(self, ctx: Context, key: ConfigKey) -> AsyncIterator[None]:
        in_namespace = self._slot(key._replace(name=""), NAMESPACE_SLOTS) if key.namespace else None
        async with self._slot(key, SLOTS), in_namespace or nullcontext():
            if self._free_workers:
                CurrentPass.of(ctx).free_worker()
            yield

    @asynccontextmanager
    async def _slot(self, key: ConfigKey, size: int) -> AsyncIterator[None]:
        if (slots := self._slots.get(key)) is None:
            slots = self._slots[key] = _ConfigSlots(size, asyncio.Semaphore(size))
        slots.users += 1
        try:
            await self._queue(slots, key)
            try:
                slots.last_taken = time.monotonic()
                yield
            finally:
                slots.free.release()
        finally:
            slots.users -= 1
            if not slots.users:
                del self._slots[key]

    async def use(self, ctx: Context, config: Config, credentials: str) -> Any:
        args = ConfigKey.of(config), config.spec, credentials
        self._retire(ctx, lambda other: other[0] == args[0] and other != args)
        return await ctx.use(self._pool, *args)

    def close(self, ctx: Context, key: ConfigKey, *, unless: ConfigSpec | None = None) -> None:
        self._retire(ctx, lambda other: other[0] == key and other[1] != unless)

    def _retire(self, ctx: Context, outdated: Callable[[Any], bool]) -> None:
        CurrentPass.of(ctx).retire_connections(self._pool, outdated)

    async def _queue(self, slots: _ConfigSlots, key: ConfigKey) -> None:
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
                    f"the server of {key} has not answered {slots.size} earlier calls"
                ) from None
            raise ConfigBusy(f"{key} is busy", after=uniform(*_RETRY_RANGE)) from None
