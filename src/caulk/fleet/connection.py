"""One connection to a remote cluster, with its sockets, discovery and caches."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from caulk.cache.cache import Cache
from caulk.cache.source import CacheSource
from caulk.kube.api import Api
from caulk.kube.errors import ApiError, Error, Forbidden, Garbled, UnknownKind, Unreachable
from caulk.kube.http.transport import Transport
from caulk.kube.limits import MIB, Limits
from caulk.kube.login.config import Config
from caulk.kube.wire import Key
from caulk.runtime.library import ControllerSpec, HomeCluster, RemoteAccess

LIMITS = Limits(
    connect_timeout=5,
    request_timeout=10,
    retries=2,
    connections=4,
    rate=20,
    max_reply=32 * MIB,
    max_event=10 * MIB,
)
"""These are tighter than for the operator's own server, as clusters are many and untrusted."""
MOST_CACHED = 128 * MIB
_OF_ONE_KIND = (UnknownKind, ApiError)


class ClusterConnection:
    def __init__(self, cache: Cache, tasks: asyncio.TaskGroup) -> None:
        self.cache = cache
        self.remotes: dict[ControllerSpec, RemoteAccess] = {}
        self._tasks = tasks
        self._spawned: list[asyncio.Task[None]] = []
        self._late: list[CacheSource] = []

    def spawn(self, work: Coroutine[Any, Any, None], name: str) -> None:
        """Starts a task that belongs to the connection.

        If the task fails, so does the connection.
        """
        task = self._tasks.create_task(work, name=f"caulk: {name}")
        self._spawned.append(task)
        task.add_done_callback(self._spawned.remove)

    async def probe(self, timeout: float) -> None:
        """Requests ``/`` and judges only the HTTP status.

        That path holds no object, and few accounts may read it.
        """
        try:
            async with asyncio.timeout(timeout):
                with _by_status("a probe"):
                    await self.cache.api.transport.request("GET", "/", fenced=False)
        except TimeoutError:
            raise Unreachable(f"no answer to a probe in {timeout:g} s") from None

    async def sync(self) -> None:
        """Fills the caches of the declared kinds.

        A kind that the cluster cannot serve fails only the passes that use it, because this very
        operator may have to install the missing webhook or API there.
        """
        for remote in self.remotes.values():
            with _by_status("discovery"):
                await self.cache.api.discovery.load()
            for source in await remote.sources.start(tolerate=_OF_ONE_KIND):
                try:
                    await source.ready(unless=_is_of_one_kind)
                except _OF_ONE_KIND:
                    self._late.append(source)

    def wake_all_named(self) -> None:
        for remote in self.remotes.values():
            remote.sources.wake_all_named()

    def wake_unrecorded_owners(self) -> None:
        for remote in self.remotes.values():
            remote.wake_unrecorded_owners()

    def check_watches(self) -> None:
        """Raises if a watch gets malformed replies, which it would otherwise retry for ever.

        It also wakes objects when a kind's first list has come late, since a first list does not
        trigger ``wakes=``.
        """
        if any(source.synced for source in self._late):
            self._late = [source for source in self._late if not source.synced]
            self.wake_unrecorded_owners()
            self.wake_all_named()
        for watcher in (watcher for source in self.cache for watcher in source.watchers):
            if isinstance(watcher.error, Garbled):
                raise Garbled(f"watching {watcher.selection}: {watcher.error}")

    def close(self) -> None:
        """Makes the connection unusable at once. Its tasks and sockets end soon after."""
        while self.remotes:
            self.remotes.popitem()[1].close()
        self.cache.close()
        self._late.clear()
        for task in self._spawned:
            task.cancel()


@contextmanager
def _by_status(what: str) -> Iterator[None]:
    """Ignores a 403, and drops the body of other refusals, since any server may have sent it."""
    try:
        yield
    except Forbidden:
        pass
    except ApiError as error:
        raise type(error)(error.status, "", f"{what} was refused") from None


def _is_of_one_kind(error: Error) -> bool:
    return isinstance(error, _OF_ONE_KIND)


@asynccontextmanager
async def connect(
    home: HomeCluster, cluster: Key, config: Config, limits: Limits
) -> AsyncIterator[ClusterConnection]:
    """Opens a connection. However and whenever it ends, the same cleanup runs."""
    transport = Transport(config, limits, user_agent=home.operator)
    transport.before_write = home.cache.api.transport.before_write
    try:
        await transport.open()
        async with asyncio.TaskGroup() as tasks:
            api = Api(transport, limits, cluster=str(cluster))
            cache = Cache(api, tasks, share_with=home.cache, most_bytes=MOST_CACHED)
            connection = ClusterConnection(cache, tasks)
            try:
                for running in home.controllers:
                    if kinds := running.spec.remote_declared:
                        access = RemoteAccess(cluster, cache, running, kinds)
                        connection.remotes[running.spec] = access
                yield connection
            finally:
                connection.close()
    finally:
        await transport.close()
