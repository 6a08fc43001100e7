"""Handles Ctrl-C, SIGTERM and SIGHUP, which stop the work but not the clean-up or the report."""

import asyncio
import os
import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

T = TypeVar("T")

_OUTPUTS = (1, 2)


class Stop:
    def __init__(self) -> None:
        self.asked = False
        self._interrupt: Callable[[], object] | None = None

    def __enter__(self) -> Self:
        self._terminals = [each for each in _OUTPUTS if os.isatty(each)]
        signals = [signal.SIGINT, signal.SIGTERM]
        # nohup ignores SIGHUP, and that choice is kept.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signals.append(signal.SIGHUP)
        self._before = {each: signal.signal(each, self._ask) for each in signals}
        return self

    def __exit__(self, *_: object) -> None:
        for each, handler in self._before.items():
            signal.signal(each, handler)

    @contextmanager
    def by_exception(self) -> Iterator[None]:
        """Interrupts blocking code in the block with `KeyboardInterrupt`."""
        with self._by(_raise):
            yield

    async def guard(self, work: Coroutine[None, None, T]) -> T | None:
        """Runs the work until a signal cancels it, in which case the result is `None`."""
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
        for each in self._terminals:
            if not os.isatty(each):  # The terminal has hung up, and writing to it would raise.
                os.dup2(nowhere := os.open(os.devnull, os.O_WRONLY), each)
                os.close(nowhere)
        first, self.asked = not self.asked, True
        if first and self._interrupt:
            self._interrupt()


def _raise() -> None:
    raise KeyboardInterrupt
