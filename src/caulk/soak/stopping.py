"""Ctrl-C and SIGTERM, which end the work but never the cleaning up or the report."""

import asyncio
import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

T = TypeVar("T")

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Stop:
    def __init__(self) -> None:
        self.asked = False
        self._interrupt: Callable[[], object] | None = None

    def __enter__(self) -> Self:
        self._before = [signal.signal(each, self._ask) for each in _SIGNALS]
        return self

    def __exit__(self, *_: object) -> None:
        for each, handler in zip(_SIGNALS, self._before, strict=True):
            signal.signal(each, handler)

    @contextmanager
    def by_exception(self) -> Iterator[None]:
        """For code that blocks: it gets `KeyboardInterrupt`."""
        with self._by(_raise):
            yield

    async def guard(self, work: Coroutine[None, None, T]) -> T | None:
        """Gives `None` if the work was stopped."""
        task, loop = asyncio.create_task(work), asyncio.get_running_loop()
        with self._by(lambda: loop.call_soon_threadsafe(task.cancel)):
            await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    @contextmanager
    def _by(self, interrupt: Callable[[], object]) -> Iterator[None]:
        self._interrupt = interrupt
        try:
            if self.asked:
                interrupt()
            yield
        finally:
            self._interrupt = None

    def _ask(self, *_: object) -> None:
        first, self.asked = not self.asked, True
        if first and self._interrupt:
            self._interrupt()


def _raise() -> None:
    raise KeyboardInterrupt
