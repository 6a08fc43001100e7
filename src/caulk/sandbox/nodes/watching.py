"""The two parts of each of the kubelet's control loops: a copy of a kind, and a work queue."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from urllib.parse import quote

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, Error, NotFound
from caulk.kube.kinds import Kind, resource_of
from caulk.kube.wire import Key

log = logging.getLogger("caulk.sandbox")

NODE = Kind("v1", "Node")
POD = Kind("v1", "Pod")
SERVICE = Kind("v1", "Service")
CLAIM = Kind("v1", "PersistentVolumeClaim")
VOLUME = Kind("v1", "PersistentVolume")

_WORKERS = 8
_RETRY_AFTER = 1.0


def key_of(obj: Json) -> Key:
    return Key(obj["metadata"].get("namespace", ""), obj["metadata"]["name"])


def path_of(kind: Kind, key: Key) -> str:
    """The path of an object of the core group."""
    scope = f"/namespaces/{key.namespace}" if key.namespace else ""
    return f"/api/v1{scope}/{resource_of(kind)}/{quote(key.name, safe='')}"


async def write_status(client: Client, kind: Kind, obj: Json, status: Json) -> Json:
    """Patches the status of this very version. Raises `Conflict` if there is a later one."""
    patch = {"metadata": {"resourceVersion": obj["metadata"]["resourceVersion"]}, "status": status}
    path = f"{path_of(kind, key_of(obj))}/status"
    written: Json = await client.request(
        "PATCH", path, patch, content_type="application/merge-patch+json"
    )
    return written


class Watched(dict[Key, Json]):
    """Every object of one kind, kept up to date while `run` runs."""

    def __init__(self, client: Client, kind: Kind, fields: str | None = None) -> None:
        super().__init__()
        self._client, self._kind, self._fields = client, kind, fields
        self.listeners: list[Callable[[Key], None]] = []

    async def run(self) -> None:
        changes = self._client.watch(self._kind, namespace="*", fields=self._fields)
        async with aclosing(changes):
            async for change in changes:
                key = key_of(change.object)
                if change.type == "DELETED":
                    self.pop(key, None)
                else:
                    self[key] = change.object
                for listener in self.listeners:
                    listener(key)


class WorkQueue:
    """Calls `sync` for each key that is added, never twice at once for one key.

    `sync` may return the seconds after which it wants to be called again.
    """

    def __init__(self, sync: Callable[[Key], Awaitable[float | None]]) -> None:
        self._sync = sync
        self._queue: asyncio.Queue[Key] = asyncio.Queue()
        self._waiting: set[Key] = set()
        self._active: set[Key] = set()
        self._timers: dict[Key, asyncio.TimerHandle] = {}

    def add(self, key: Key) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if key not in self._waiting:
            self._waiting.add(key)
            if key not in self._active:
                self._queue.put_nowait(key)

    async def run(self) -> None:
        await asyncio.gather(*(self._work() for _ in range(_WORKERS)))

    async def _work(self) -> None:
        while True:
            key = await self._queue.get()
            self._waiting.remove(key)
            self._active.add(key)
            try:
                delay = await self._sync(key)
            except (Conflict, NotFound):
                delay = _RETRY_AFTER  # The change that caused it usually comes sooner.
            except Error as error:
                log.warning("%s: %s", key, error)
                delay = _RETRY_AFTER
            self._active.remove(key)
            if key in self._waiting:
                self._queue.put_nowait(key)
            elif delay is not None and math.isfinite(delay):
                self._timers[key] = asyncio.get_running_loop().call_later(delay, self.add, key)
