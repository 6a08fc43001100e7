"""A pool of connections as its author declares it."""

import inspect
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from caulk.kube.errors import UsageError
from caulk.runtime.spec.checks import check_count, check_seconds


class PoolSpec:
    """The declaration of one pool. `Operator.pool` explains the arguments."""

    def __init__(
        self, function: Callable[..., AsyncIterator[Any]], idle: float, limit: int, shared: bool
    ) -> None:
        self.name = function.__name__
        if not inspect.isasyncgenfunction(function):
            raise UsageError(f"{self.name} must be an `async def` that yields its connection once")
        self.open = asynccontextmanager(function)
        self.limit = check_count("limit=", limit)
        self.idle = check_seconds("idle=", idle, zero=True)
        self.shared = shared

    def __repr__(self) -> str:
        return f"<pool {self.name}>"
