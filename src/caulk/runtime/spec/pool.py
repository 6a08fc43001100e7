"""A pool of connections as its author declares it."""

import inspect
from collections.abc import Callable
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from caulk.kube.errors import UsageError
from caulk.runtime.spec.checks import check_count, check_seconds
from caulk.runtime.spec.signatures import accepts


class PoolSpec:
    """The declaration of one pool. `Operator.pool` explains the arguments."""

    def __init__(
        self,
        function: Callable[..., Any],
        idle: float,
        limit: int,
        shared: bool,
        *,
        reset: Callable[[Any], object] | None = None,
        check: Callable[[Any], object] | None = None,
        dry_run: bool = False,
    ) -> None:
        self.name = function.__name__
        self.blocking = inspect.isgeneratorfunction(function)
        if not (self.blocking or inspect.isasyncgenfunction(function)):
            raise UsageError(f"{self.name} must be a function that yields its connection once")
        manager: Any = contextmanager if self.blocking else asynccontextmanager
        self.open: Callable[..., Any] = manager(function)
        for argument, given in ("reset=", reset), ("check=", check):
            if given is not None and not accepts(given, 1):
                raise UsageError(f"{argument} of pool {self.name} is a function of a connection")
        self.reset, self.check = reset, check
        self.limit = check_count("limit=", limit)
        self.idle = check_seconds("idle=", idle, zero=True)
        self.shared = shared
        self.dry_run = dry_run

    def __repr__(self) -> str:
        return f"<pool {self.name}>"
