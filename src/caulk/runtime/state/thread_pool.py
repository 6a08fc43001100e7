"""An executor whose threads end when idle, and do not keep a stopping process alive.

Python joins a `ThreadPoolExecutor`'s threads at exit. A replica that has lost its Lease, or has had
a second SIGTERM, must be able to leave at once, and take whatever they are doing with it.
"""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

IDLE_LIMIT = 60.0

_Job: TypeAlias = tuple[Future[Any], Callable[[], Any]]


class ThreadPool(Executor):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._jobs = queue.SimpleQueue[_Job | None]()
        self._lock = threading.Lock()
        self._threads = 0
        self._unfinished = 0

    def submit(self, fn: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
        future = Future[T]()
        with self._lock:
            self._unfinished += 1
            self._jobs.put((future, partial(fn, *args, **options)))
            if self._threads < min(self._unfinished, self._limit):
                threading.Thread(target=self._serve, name="caulk: thread", daemon=True).start()
                self._threads += 1
        return future

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = False) -> None:
        """Tells each thread to end once it has nothing to do. This never waits for the threads."""
        with self._lock:
            for _ in range(self._threads):
                self._jobs.put(None)
            self._threads = 0

    def _serve(self) -> None:
        while self._take_one():
            pass

    def _take_one(self) -> bool:
        """Runs the next job, and returns whether the thread should go on.

        This is a separate function so that an idle thread keeps no reference to its last job.
        """
        try:
            job = self._jobs.get(timeout=IDLE_LIMIT)
        except queue.Empty:
            with self._lock:
                needed = self._threads <= self._unfinished
                self._threads -= not needed
            return needed
        if job is None:
            return False
        _run(*job)
        with self._lock:
            self._unfinished -= 1
        return True


def _run(future: Future[Any], function: Callable[[], Any]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)
            # The error's traceback holds this frame, so the variable would make a reference cycle.
            del future
