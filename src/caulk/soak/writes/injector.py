"""Records the writes of one life, and injects a trial's fault at its point."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager

from caulk.sandbox.proxy import Proxy, Request
from caulk.sandbox.proxy.proxy import write_listeners
from caulk.soak.signals.traffic import is_work, signature
from caulk.soak.write_faults import Stage, Trial, WritePoint

WATCH_DELAY = 0.15
_REPLY_DELAY = 0.02
"""Each reply waits this long, so that the operator's cache has the write before it goes on.

Otherwise a stale cache would make duplicates by chance, both with the fault and without.
"""


class Injector:
    def __init__(
        self, proxy: Proxy, trial: Trial | None, intervene: Callable[[], Awaitable[None]]
    ) -> None:
        """`intervene` is awaited at the point of a fault that the proxy cannot inject itself."""
        self.writes: dict[WritePoint, Request] = {}
        self.struck = False
        self.inspect: Callable[[WritePoint, Request], Awaitable[None]] | None = None
        """Is awaited after each write that creates nothing, before the operator hears of it."""
        self._proxy, self._trial, self._intervene = proxy, trial, intervene
        self._counts: Counter[tuple[Stage, str]] = Counter()
        self._stage: Stage = "create"
        self._losing: Request | None = None

    @contextmanager
    def during(self, stage: Stage) -> Iterator[None]:
        self._stage = stage
        with ExitStack() as stack:
            write_listeners(self._proxy).append(self._written)
            stack.callback(write_listeners(self._proxy).remove, self._written)
            match self._trial:
                case Trial(fault="reject"):
                    stack.enter_context(self._proxy.reject(where=self._strikes))
                case Trial(fault="lose-reply"):
                    stack.enter_context(self._proxy.lose_reply(where=lambda r: r is self._losing))
                case Trial(fault="delay-watches") if stage == "create":
                    stack.enter_context(self._proxy.delay_watches(seconds=WATCH_DELAY))
            yield

    def _next(self, request: Request) -> WritePoint:
        sort = self._stage, signature(request)
        return WritePoint(*sort, self._counts[sort] + 1)

    def _strikes(self, request: Request, status: int | None = None) -> bool:
        """Whether this is the trial's write. That is true only once."""
        if self.struck or not self._trial or not is_work(request):
            return False
        if self._trial.fault == "delay-watches":
            self.struck = self._stage == "create" and status == 201
        else:
            self.struck = self._next(request) == self._trial.point
        return self.struck

    async def _written(self, request: Request, status: int) -> None:
        if not is_work(request):
            return
        fault = self._trial.fault if self._trial else ""
        strikes, write = fault != "reject" and self._strikes(request, status), self._next(request)
        self._counts[write.stage, write.request] += 1
        self.writes[write] = request
        if strikes and fault == "lose-reply":
            self._losing = request
        elif strikes:
            await self._intervene()
        elif self.inspect and status != 201:
            await self.inspect(write, request)
        await asyncio.sleep(_REPLY_DELAY)
