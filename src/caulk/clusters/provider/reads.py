"""Lists and watches of a simulated cluster's objects."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

import msgspec
from aiohttp import web

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.provider.resources import NODES, ServedResource
from caulk.clusters.provider.status import RequestRefusal
from caulk.clusters.provider.store import LoggedChange, ObjectStore, at_version
from caulk.clusters.provider.table import table
from caulk.kube.selectors import FieldSelector, LabelSelector

LONGEST_WATCH = 1800


def matcher(
    query: Mapping[str, str], resource: ServedResource = NODES, namespace: str = ""
) -> Callable[[Json], bool]:
    """Tests an object against a request's selectors. Raises `UsageError` if one is wrong."""
    labels = LabelSelector.of(query.get("labelSelector"))
    fields = FieldSelector.of(query.get("fieldSelector", "").strip())
    known = ["metadata.name", *resource.fields, *["metadata.namespace"] * resource.namespaced]
    for term in fields.terms:
        if term.key not in known:
            raise caulk.UsageError(f"field label not supported: {term.key}")
    return lambda obj: (
        namespace in ("", obj["metadata"].get("namespace"))
        and labels.matches(obj["metadata"].get("labels", {}))
        and fields.matches(obj)
    )


class Collection:
    """Answers one request for the objects of a kind."""

    def __init__(
        self, request: web.BaseRequest, resource: ServedResource, store: ObjectStore, namespace: str
    ) -> None:
        self._request, self._resource, self._store = request, resource, store
        query = request.query
        try:
            self._matches = matcher(query, resource, namespace)
            self._since = int(query.get("resourceVersion") or 0)
            self._seconds = min(
                int(query.get("timeoutSeconds") or 0) or LONGEST_WATCH, LONGEST_WATCH
            )
        except (ValueError, caulk.UsageError) as error:
            raise RequestRefusal(400, str(error)) from None
        self._as_table = resource is NODES and "as=Table" in request.headers.get("Accept", "")

    def shown(self, obj: Json) -> Json:
        return table([obj], obj["metadata"]["resourceVersion"]) if self._as_table else obj

    def listed(self) -> Json:
        store, resource = self._store, self._resource
        items = [obj for _, obj in sorted(store.by_name.items()) if self._matches(obj)]
        if self._as_table:
            return table(items, store.version)
        return {
            "apiVersion": resource.api_version,
            "kind": f"{resource.kind}List",
            "metadata": {"resourceVersion": str(store.version)},
            "items": items,
        }

    async def watch(self) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(self._seconds):
                await response.prepare(self._request)
                await self._stream(response)
        return response

    async def _stream(self, response: web.StreamResponse) -> None:
        async def send(type: str, obj: Json) -> None:
            await response.write(msgspec.json.encode({"type": type, "object": obj}) + b"\n")

        store, since = self._store, self._since
        streamed = self._request.query.get("sendInitialEvents") == "true"
        if streamed or not since:
            since = store.version
            for obj in list(filter(self._matches, store.by_name.values())):
                await send("ADDED", self.shown(obj))
        if streamed:
            end = {
                "resourceVersion": str(since),
                "annotations": {"k8s.io/initial-events-end": "true"},
            }
            kind = {"apiVersion": self._resource.api_version, "kind": self._resource.kind}
            await send("BOOKMARK", kind | {"metadata": end})
        while (changes := await store.after(since)) is not None:
            for change in changes:
                since = change.version
                for type, obj in self._events(change):
                    await send(type, self.shown(at_version(obj, since)))
        await send("ERROR", RequestRefusal(410, f"too old resource version: {since}").status)

    def _events(self, change: LoggedChange) -> Iterator[tuple[str, Json]]:
        old, new = (obj if obj and self._matches(obj) else None for obj in (change.old, change.new))
        if new:
            yield "MODIFIED" if old else "ADDED", new
        elif old:
            yield "DELETED", old
