"""The guards against tasks and sockets that outlive the pass, pool or service that made them.

A client that passes share leaves a few sockets open too, but no more than there are passes at once.
So a line is reported when more passes than that have left something open there, or when anything is
still open as the operator stops.
"""

import asyncio
import socket
import weakref
from collections.abc import Callable
from types import FrameType
from typing import Any, Literal, TypeAlias

from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.locations import CodeLocation, user_location

_Sort: TypeAlias = Literal["task", "socket"]
_Place: TypeAlias = tuple[_Sort, CodeLocation | str]

_FIXES = {
    "task": "await it, or use asyncio.TaskGroup or an @app.service",
    "socket": "close it, or borrow it from an @app.pool",
}
_MOST_TRACKED = 1024
_CLOSING_TIME = 0.25
"""The seconds allowed at shutdown for cancelled tasks and closed sockets to finish ending."""


class LeftoverGuard:
    def __init__(self, findings: Findings, tolerance: int) -> None:
        self._findings = findings
        self._tolerance = tolerance
        self.on_task: Callable[[asyncio.Task[Any]], None] | None = None
        self._survivors: dict[_Place, list[tuple[weakref.ref[Any], TrackedCall]]] = {}
        self.task_locations = weakref.WeakKeyDictionary[asyncio.Task[Any], CodeLocation | None]()

    def survived(self, thing: object, location: CodeLocation | None, call: "TrackedCall") -> None:
        sort: _Sort = "task" if isinstance(thing, asyncio.Task) else "socket"
        if sort in call.tolerated:
            return
        place = (sort, location or call.name)
        survivors = [each for each in self._survivors.get(place, ()) if _open(each[0]())]
        self._survivors[place] = [*survivors[-_MOST_TRACKED:], (weakref.ref(thing), call)]
        if len({tracker for _, tracker in self._survivors[place]}) > self._tolerance:
            self._report(place)

    async def close(self) -> None:
        deadline = asyncio.get_running_loop().time() + _CLOSING_TIME
        while self._places() and asyncio.get_running_loop().time() < deadline:
            await asyncio.sleep(0.005)
        for place in self._places():
            self._report(place)

    def _places(self) -> list[_Place]:
        return [p for p, left in self._survivors.items() if any(_open(ref()) for ref, _ in left)]

    def _report(self, place: _Place) -> None:
        sort, location = place
        left = [call for ref, call in self._survivors.pop(place) if _open(ref())]
        what = f"{len(left)} {sort}s" if len(left) > 1 else f"a {sort}"
        where = (
            f"made at {location}" if isinstance(location, CodeLocation) else "made inside a library"
        )
        self._findings.report(
            sort, location, f"{left[-1].name} left behind {what} {where}: {_FIXES[sort]}"
        )


class TrackedCall:
    """The tasks and sockets that one call makes, directly or in its tasks, which should end with
    it.
    """

    __slots__ = ("_leftovers", "_limit", "_made", "name", "package", "tolerated")

    def __init__(
        self, leftovers: LeftoverGuard, name: str, package: str, tolerated: frozenset[str]
    ) -> None:
        self.name = name
        self.tolerated = tolerated
        self._leftovers = leftovers
        self.package = package
        self._made: list[tuple[weakref.ref[Any], CodeLocation | None]] | None = []
        self._limit = 64

    def location(self, frame: FrameType | None) -> CodeLocation | None:
        """Finds the user's line in a stack.

        A library's own task has none, so the line that started that task is blamed.
        """
        if location := user_location(frame, self.package):
            return location
        try:
            task = asyncio.current_task()
        except RuntimeError:  # Another thread has no running loop, and so no task.
            return None
        return self._leftovers.task_locations.get(task) if task else None

    def made(self, thing: object, location: CodeLocation | None) -> None:
        if isinstance(thing, asyncio.Task):
            self._leftovers.task_locations[thing] = location
            if self._leftovers.on_task:
                self._leftovers.on_task(thing)
        if self._made is None:
            self._leftovers.survived(thing, location, self)
            return
        self._made.append((weakref.ref(thing), location))
        # A service never ends, so what it has closed is dropped from time to time.
        if len(self._made) > self._limit:
            self._made = [each for each in self._made if _open(each[0]())]
            self._limit = 64 + 2 * len(self._made)

    def end(self) -> None:
        made, self._made = self._made or (), None
        for reference, location in made:
            if _open(thing := reference()):
                self._leftovers.survived(thing, location, self)


def _open(thing: Any) -> bool:
    if isinstance(thing, asyncio.Task):
        return not thing.done()
    if isinstance(thing, socket.socket):
        return thing.fileno() != -1
    return thing is not None and not thing.is_closing()
