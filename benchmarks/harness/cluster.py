"""A fresh control plane, and ways to fill it and to look at it."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar
from unittest import mock
from urllib.parse import urlencode

import caulk
from benchmarks.harness.checks import expect, until
from caulk.kube.codec import Json
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.prometheus import api_server_writes

T = TypeVar("T")

LOADERS = 16
SERVER_ENVIRONMENT = {"GOGC": "400", "GOMEMLIMIT": "3GiB"}
"""The servers trade memory for CPU, since they limit a run's speed. Operators do not get these."""
STREAMING_LISTS = ("--feature-gates=WatchList=true", "--watch-cache=false")
"""The watch cache can stream a list only from a recent etcd. Without it, any etcd will do."""


@dataclass(frozen=True, slots=True)
class Cluster:
    plane: ControlPlane
    client: caulk.Client

    async def count(self, collection: str) -> int:
        """How many objects there are at a path such as ``/api/v1/pods``."""
        page = await self.client.request("GET", collection, query={"limit": "1"})
        return len(page["items"]) + int(page["metadata"].get("remainingItemCount", 0))

    async def until_empty(self, collection: str) -> None:
        async def empty() -> bool:
            return not await self.count(collection)

        await until(f"{collection} to be empty", empty, every=0.1)

    async def require_streaming(self) -> None:
        """Fails unless the server streams lists, since clients silently fall back to pages."""
        query = {
            "watch": "true",
            "sendInitialEvents": "true",
            "resourceVersionMatch": "NotOlderThan",
            "allowWatchBookmarks": "true",
            "timeoutSeconds": "2",
        }
        said = await asyncio.to_thread(
            self.plane.kubectl, "get", "--raw", f"/api/v1/namespaces?{urlencode(query)}"
        )
        expect("k8s.io/initial-events-end" in said, True, "the end of a streaming list")

    async def writes(self, *resources: str) -> int:
        """The API server's own count of writes to these resources so far, including failed ones."""
        return await api_server_writes(self.client, lambda labels: labels["resource"] in resources)


@asynccontextmanager
async def fresh_cluster(
    crds: Sequence[Json],
    *,
    nodes: int = 0,
    api_server_flags: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
) -> AsyncIterator[Cluster]:
    with ExitStack() as stack:
        with mock.patch.dict(os.environ, SERVER_ENVIRONMENT, **(variables or {})):
            plane = stack.enter_context(
                ControlPlane(crds=crds, nodes=nodes, api_server_flags=api_server_flags)
            )
        async with caulk.Client(plane.kubeconfig, field_manager="benchmarks") as client:
            cluster = Cluster(plane, client)
            if api_server_flags == STREAMING_LISTS:
                await cluster.require_streaming()
            yield cluster


async def concurrently(work: Callable[[T], Awaitable[object]], items: Iterable[T]) -> None:
    remaining = iter(items)

    async def loader() -> None:
        for item in remaining:
            await work(item)

    async with asyncio.TaskGroup() as group:
        for _ in range(LOADERS):
            group.create_task(loader())
