"""The guard against passes that block the event loop, and so every watch, probe and renewal.

Only another thread can see that happen. The guard's thread schedules a callback on the loop, and
while that has not run, samples the stack of the loop's thread. It sleeps whenever no pass is
running.
"""

import asyncio
import contextvars
import threading
import traceback
from collections import Counter
from typing import Any

from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.internals import thread_frame
from caulk.runtime.guards.locations import CodeLocation, user_location

INTERVAL = 0.1
LONG = 10
"""A block that lasts this many intervals is reported at once."""
SHORT = 2
STRIKES = 3
"""A block of `SHORT` intervals may be due to a busy machine, so it is reported only when it has
happened this often on one line.
"""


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
        """Watches the current task, unless `name` is `None`.

        A `lasting` call does not wake the guard's thread, so it is watched only while some pass is
        running.
        """
        self._watched[asyncio.current_task(self._loop)] = name, package
        self._armed += not lasting
        if self._armed and not self._busy.is_set():
            self._busy.set()

    def end(self, *, lasting: bool) -> None:
        self._armed -= not lasting
        self._watched.pop(asyncio.current_task(self._loop), None)

    def inherit(self, task: asyncio.Task[Any]) -> None:
        """Watches a new task under the same name as the task that created it."""
        if (parent := asyncio.current_task(self._loop)) and parent in self._watched:
            self._watched[task] = self._watched[parent]
            task.add_done_callback(lambda done: self._watched.pop(done, None))

    def _watch(self) -> None:
        while self._busy.wait() and not self._closed.is_set():
            self._ask()

    def _ask(self) -> None:
        """Schedules a callback on the loop, and samples the loop's thread until it has run.

        This is a separate function so that the sleeping thread keeps no reference to a task. The
        callback does not wake the thread, because each waking takes the GIL from the loop.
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
        name, package = self._watched.get(task, (None, ""))
        frame = thread_frame(self._loop_thread) if name else None
        if (location := user_location(frame, package)) is None:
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
