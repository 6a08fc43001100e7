"""Making Widgets, and checking what an operator has made of them."""

import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from dataclasses import dataclass

import caulk
from benchmarks.harness.checks import expect, waiting_for
from benchmarks.harness.cluster import (
    STREAMING_LISTS,
    Cluster,
    concurrently,
    fresh_cluster,
)
from benchmarks.operators import widget
from caulk.kube.codec import Json
from caulk.kube.schemas.crd import crds

Widget = caulk.Kind("bench.example.com/v1", "Widget")
ConfigMap = caulk.Kind("v1", "ConfigMap")

WIDGETS = "/apis/bench.example.com/v1/namespaces/default/widgets"
CHILDREN = "/api/v1/namespaces/default/configmaps"


def cluster(
    *, streaming: bool = False, variables: Mapping[str, str] | None = None
) -> AbstractAsyncContextManager[Cluster]:
    flags = STREAMING_LISTS if streaming else ()
    return fresh_cluster(crds([widget.Widget]), api_server_flags=flags, variables=variables)


async def create(
    cluster: Cluster, count: int, prefix: str = "widget", *, child: bool = True
) -> Sequence[str]:
    async def one(name: str) -> None:
        spec = {"message": f"Hello from {name}", "child": child}
        await cluster.client.create(Widget(name, spec=spec))

    names = [f"{prefix}-{number:06}" for number in range(count)]
    await concurrently(one, names)
    return names


async def until_reconciled(cluster: Cluster, names: Sequence[str]) -> None:
    left = set(names)
    async with (
        waiting_for(f"the status of {len(names):,} Widgets", 900),
        aclosing(cluster.client.watch(Widget)) as changes,
    ):
        async for change in changes:
            if change.object.get("status", {}).get("message") == change.object["spec"]["message"]:
                left.discard(change.object["metadata"]["name"])
            if not left:
                return


async def check_children(cluster: Cluster) -> None:
    """Each Widget must own one ConfigMap with its message, and there must be no other."""
    wanted = [
        (each["metadata"]["uid"], each["spec"]["message"])
        for each in await cluster.client.list(Widget)
    ]
    found = [
        (each["metadata"]["ownerReferences"][0]["uid"], each["data"]["message"])
        for each in await cluster.client.list(ConfigMap)
    ]
    expect(sorted(found), sorted(wanted), "the ConfigMaps' owners and messages")


async def delete_all(cluster: Cluster) -> None:
    """Returns once the garbage collector has removed their ConfigMaps too."""
    await cluster.client.request("DELETE", WIDGETS)
    await cluster.until_empty(WIDGETS)
    await cluster.until_empty(CHILDREN)


async def clear(cluster: Cluster) -> None:
    """Deletes the objects directly, with no operator running, which is quicker than collection."""
    for collection in (CHILDREN, WIDGETS):
        await cluster.client.request("DELETE", collection)
        await cluster.until_empty(collection)


@dataclass(frozen=True, slots=True)
class Followed:
    """One Widget, and an open watch on it."""

    client: caulk.Client
    widget: Json
    changes: AsyncIterator[caulk.Change[Json]]

    async def send(self, message: str) -> None:
        await self.client.patch(self.widget, {"spec": {"message": message}})

    async def until(self, **wanted: str) -> Json:
        """Waits for a status with these fields, and returns it."""
        async with waiting_for(f"a status with {wanted}"):
            while True:
                status: Json = (await anext(self.changes)).object.get("status", {})
                if wanted.items() <= status.items():
                    return status

    async def round_trip(self, message: str) -> float:
        """The seconds from sending a change to seeing it in the status."""
        began = time.perf_counter()
        await self.send(message)
        await self.until(message=message)
        return time.perf_counter() - began


@asynccontextmanager
async def followed(
    cluster: Cluster, name: str, message: str, namespace: str = "default"
) -> AsyncIterator[Followed]:
    """A Widget that exists for the length of a block."""
    client = cluster.client
    made = await client.create(Widget(name, namespace=namespace, spec={"message": message}))
    watch = client.watch(Widget, namespace=namespace, fields={"metadata.name": name})
    async with aclosing(watch) as changes:
        yield Followed(client, made, changes)
    await client.delete(made)


@asynccontextmanager
async def followed_all(cluster: Cluster) -> AsyncIterator[Callable[[str], Followed]]:
    """Any Widget that exists, by name, on one watch that has caught up."""
    async with aclosing(cluster.client.watch(Widget)) as changes:
        known = {}
        for _ in await cluster.client.list(Widget):
            listed = (await anext(changes)).object
            known[listed["metadata"]["name"]] = listed
        yield lambda name: Followed(cluster.client, known[name], changes)
