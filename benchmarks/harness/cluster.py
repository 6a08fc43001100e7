"""A fresh control plane, and ways to fill it and to look at it."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar
from unittest import mock

import caulk
from benchmarks.harness.checks import until
from caulk.kube.codec import Json
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.prometheus import api_server_writes

T = TypeVar("T")

LOADERS = 16
SERVER_ENVIRONMENT = {"GOGC": "400", "GOMEMLIMIT": "3GiB"}
"""The servers trade memory for CPU, since they limit a run's speed. Operators do not get these."""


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

    async def writes(self, *resources: str) -> int:
        """The API server's own count of writes to these resources so far, including failed ones."""
        return await api_server_writes(self.client, lambda labels: labels["resource"] in resources)


@asynccontextmanager
async def fresh_cluster(
    crds: Sequence[Json], *, nodes: int = 0, api_server_flags: Sequence[str] = ()
) -> AsyncIterator[Cluster]:
    with ExitStack() as stack:
        with mock.patch.dict(os.environ, SERVER_ENVIRONMENT):
            plane = stack.enter_context(
                ControlPlane(crds=crds, nodes=nodes, api_server_flags=api_server_flags)
            )
        async with caulk.Client(plane.kubeconfig, field_manager="benchmarks") as client:
            yield Cluster(plane, client)


async def concurrently(work: Callable[[T], Awaitable[object]], items: Iterable[T]) -> None:
    remaining = iter(items)

    async def loader() -> None:
        for item in remaining:
            await work(item)

    async with asyncio.TaskGroup() as group:
        for _ in range(LOADERS):
            group.create_task(loader())
