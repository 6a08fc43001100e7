"""Passes that block the event loop, and with it every watch, probe and Lease renewal.

Only another thread can see that happen. It asks the loop for a sign of life, and while none
comes, looks at what the loop's thread is doing. It sleeps whenever no pass is running.
"""

import asyncio
import contextvars
import sys
import threading
import traceback
from collections import Counter
from typing import Any

from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.locations import CodeLocation, user_location

INTERVAL = 0.1
LONG = 10
"""So many intervals on end are reported at once."""
SHORT = 2
STRIKES = 3
"""A short block may be the machine's doing, so it must happen this often on one line."""


class Blocking:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._loop = asyncio.get_running_loop()
        self._loop_thread = threading.get_ident()
        self._watched = dict[asyncio.Task[Any] | None, tuple[str | None, str]]()
        self._armed = 0
        self._strikes = Counter[CodeLocation]()
        self._busy = threading.Event()
        self._answered = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="caulk: guard", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._busy.set()
        self._thread.join()

    def begin(self, name: str | None, package: str, *, lasting: bool) -> None:
        """Watches the current task, if it has a name. What is `lasting` arms no watch itself."""
        self._watched[asyncio.current_task(self._loop)] = name, package
        self._armed += not lasting
        if self._armed and not self._busy.is_set():
            self._busy.set()

    def end(self, *, lasting: bool) -> None:
        self._armed -= not lasting
        self._watched.pop(asyncio.current_task(self._loop), None)

    def inherit(self, task: asyncio.Task[Any]) -> None:
        """A new task is watched as the one that made it is."""
        if (tracker := asyncio.current_task(self._loop)) and tracker in self._watched:
            self._watched[task] = self._watched[tracker]
            task.add_done_callback(lambda done: self._watched.pop(done, None))

    def _watch(self) -> None:
        while self._busy.wait() and not self._closed.is_set():
            self._ask()

    def _ask(self) -> None:
        """A function of its own, so that the sleeping thread keeps no task.

        The answer does not wake it, since each waking takes the GIL from the loop.
        """
        self._answered = False
        self._call(self._answer)
        culprit, intervals = None, 0
        while not self._closed.wait(INTERVAL) and not self._answered:
            task = asyncio.current_task(self._loop)
            culprit, intervals = task, intervals + 1 if task is culprit else 1
            if intervals in (SHORT, LONG):
                self._look(task, intervals)

    def _answer(self) -> None:
        self._answered = True
        if not self._armed:
            self._busy.clear()

    def _look(self, task: asyncio.Task[Any] | None, intervals: int) -> None:
        frame = sys._current_frames().get(self._loop_thread)
        name, package = self._watched.get(task, (None, ""))
        if name is None or (location := user_location(frame, package)) is None:
            return
        self._strikes[location] += 1
        if intervals == LONG or self._strikes[location] >= STRIKES:
            stack = traceback.extract_stack(frame)
            first = next((i for i, each in enumerate(stack) if each.filename == location.file), 0)
            self._call(
                self._findings.report,
                "blocking",
                location,
                f"{name} blocked the event loop for over {intervals * INTERVAL:.1f} s "
                f"at {location}: use an async library, or asyncio.to_thread\n"
                + "".join(traceback.format_list(stack[first:])).rstrip(),
            )

    def _call(self, function: Any, *args: object) -> None:
        self._loop.call_soon_threadsafe(function, *args, context=contextvars.Context())
