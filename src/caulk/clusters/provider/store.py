"""One cluster's objects of one kind, and the recent changes that watches follow."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from caulk.clusters.api.base import Json

HISTORY = 256
"""The number of changes that are kept. A watch that falls further behind must list again."""


class LoggedChange(NamedTuple):
    version: int
    old: Json | None
    new: Json | None


class ObjectStore:
    def __init__(self, objects: Iterable[Json] = ()) -> None:
        self.version = time.time_ns() // 1000
        """The resource version starts from the clock, so that none is used again after a restart.
        """
        self.by_name = {
            each["metadata"]["name"]: at_version(each, self.version) for each in objects
        }
        self._history = deque[LoggedChange](maxlen=HISTORY)
        self._news = asyncio.Event()

    def put(self, obj: Json) -> Json:
        """Stores an object, and records the change if there is one. Returns it as it is stored."""
        name = obj["metadata"]["name"]
        was = self.by_name.get(name)
        if was is None or was != at_version(obj, was["metadata"]["resourceVersion"]):
            self.by_name[name] = at_version(obj, self.version + 1)
            self._record(was, self.by_name[name])
        return self.by_name[name]

    def remove(self, name: str) -> None:
        self._record(self.by_name.pop(name), None)

    def delete(self, stored: Json) -> None:
        """Removes an object because a client has asked for that."""
        self.remove(stored["metadata"]["name"])

    def remembers(self, version: int) -> bool:
        return self.version - len(self._history) <= version <= self.version

    async def after(self, version: int) -> list[LoggedChange] | None:
        """Waits for the changes after a version. Returns `None` if some have been forgotten."""
        if version == self.version:
            await self._news.wait()
        if not self.remembers(version):
            return None
        return [each for each in self._history if each.version > version]

    def _record(self, old: Json | None, new: Json | None) -> None:
        self.version += 1
        self._history.append(LoggedChange(self.version, old, new))
        self._news.set()
        self._news.clear()


def at_version(obj: Json, version: int | str) -> Json:
    return obj | {"metadata": obj["metadata"] | {"resourceVersion": str(version)}}
