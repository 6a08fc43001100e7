"""Waiting for what the operator does not do itself, such as garbage collection."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, overload

T = TypeVar("T")

_INTERVAL = 0.02


@overload
async def eventually(check: Callable[[], Awaitable[T | None]], *, timeout: float = 30) -> T: ...
@overload
async def eventually(check: Callable[[], T | None], *, timeout: float = 30) -> T: ...
async def eventually(check: Callable[[], Any], *, timeout: float = 30) -> Any:
    """Calls `check`, which may be async, until it gives something true, and returns that."""
    __tracebackhide__ = True
    deadline = asyncio.get_running_loop().time() + timeout
    while True:
        result = check()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        if asyncio.get_running_loop().time() > deadline:
            raise AssertionError(f"still {result!r} after {timeout:g} s")
        await asyncio.sleep(_INTERVAL)
