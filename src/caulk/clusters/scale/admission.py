"""The test's own writes, on a server whose webhooks may be down, or may deny them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

import caulk

T = TypeVar("T")

_RETRY = 1.0
_RETRY_DENIED = 10.0


class Submissions:
    """One write for each cluster, which is sent again later if a webhook denies it.

    Cluster API denies a new version to a cluster that is still being made or upgraded, as one that
    an earlier phase left stuck is. Unless `patient`, a denial is an error.
    """

    def __init__(
        self,
        write: Callable[[str], Awaitable[object]],
        *,
        patient: bool,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.denied: dict[str, str] = {}
        self._write, self._patient, self._clock = write, patient, clock
        self._sent: dict[str, float] = {}

    async def submit(self, name: str) -> None:
        try:
            await past_webhooks(lambda: self._write(name))
            self.denied.pop(name, None)
        except caulk.ApiError as error:
            if not (self._patient and is_denied(error)):
                raise
            self.denied[name], self._sent[name] = error.message, self._clock()

    def due(self, waiting: Collection[str]) -> list[str]:
        """Those of the waiting clusters whose write should be sent again now."""
        before = self._clock() - _RETRY_DENIED
        return [name for name in self.denied if name in waiting and self._sent[name] <= before]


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
