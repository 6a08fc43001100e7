"""The test's own writes, on a server whose webhooks are killed now and then."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import caulk

T = TypeVar("T")

_RETRY = 1.0


async def past_webhooks(write: Callable[[], Awaitable[T]]) -> T:
    """Repeats a write for as long as a webhook cannot be called. Such a write stores nothing."""
    while True:
        try:
            return await write()
        except caulk.ApiError as error:
            if "failed calling webhook" not in str(error):
                raise
        await asyncio.sleep(_RETRY)


def is_denied(error: caulk.ApiError) -> bool:
    return "admission webhook" in str(error) and "denied the request" in str(error)
