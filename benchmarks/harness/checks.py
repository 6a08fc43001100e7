"""Checks that the measured work was done, so that no figure is reported for work that was not."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

PATIENCE = 300


class NotDone(Exception):
    """The work that was to be measured did not happen."""


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise NotDone(f"{what}: expected {wanted!r:.200}, found {found!r:.200}")


@asynccontextmanager
async def waiting_for(what: str, seconds: float = PATIENCE) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise NotDone(f"waited {seconds:g} s for {what}") from None


async def until(what: str, holds: Callable[[], Awaitable[bool]], *, every: float = 0.05) -> None:
    async with waiting_for(what):
        while not await holds():
            await asyncio.sleep(every)
