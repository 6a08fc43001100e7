"""The API verbs on raw documents. `Client` adds models to them, and the cache adds caching."""

import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import msgspec

from caulk.kube.codec import APPLY, Json, encode
from caulk.kube.discovery import Discovery, Endpoint
from caulk.kube.errors import ApiError, Expired, Forbidden, NotFound, Unreachable
from caulk.kube.http.transport import Transport
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.limits import Limits
from caulk.kube.paging import WHOLE_LIST, PageSize
from caulk.kube.projections import Projection
from caulk.kube.secrecy import hide_in_refusal
from caulk.kube.selectors import FieldSelector, LabelSelector
from caulk.kube.streaming import StreamingLists
from caulk.kube.wire import Document, Key, Members, document, document_from, parse

Propagation = Literal["Background", "Foreground", "Orphan"]

JSON = "application/json"
_METADATA = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1,application/json"
_CONTENT_TYPES = {
    "apply": APPLY,
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Which objects to list or watch. An empty namespace means all."""

    kind: Kind
    namespace: str = ""
    labels: LabelSelector = LabelSelector()  # noqa: RUF009 (immutable)
    fields: FieldSelector = FieldSelector()  # noqa: RUF009
    metadata_only: bool = False
    projection: Projection | None = None
    """The fields that are kept of each object, if not all. The server still sends them all."""

    def __str__(self) -> str:
        return f"{self.kind} in {self.namespace}" if self.namespace else str(self.kind)

    def query(self) -> dict[str, str]:
        query = {"labelSelector": str(self.labels), "fieldSelector": str(self.fields)}
        return {name: value for name, value in query.items() if value}

    def document(self, members: Members) -> Document:
        whole = document_from(self.kind, members)
        return self.projection.reduce(whole) if self.projection else whole

    def accept(self, *, listing: bool) -> str:
        return _METADATA.format("List" if listing else "") if self.metadata_only else JSON


class Page(NamedTuple):
    items: list[Document]
    version: str
    more: str
    size: int
    """The size of the reply in bytes."""


class _ListMeta(msgspec.Struct):
    version: str = msgspec.field(default="", name="resourceVersion")
    more: str = msgspec.field(default="", name="continue")


class _List(msgspec.Struct):
    metadata: _ListMeta
    items: list[Members] | None = None


class _Kinded(msgspec.Struct):
    kind: str = ""


_list = msgspec.json.Decoder(_List)
_kinded = msgspec.json.Decoder(_Kinded)


def rule(verbs: Sequence[str], kind: Kind, resource: str, namespace: str) -> str:
    """An RBAC rule as it would be written in a role, and where it is needed."""
    where = f"in namespace {namespace}" if namespace else "in a ClusterRole"
    listed = ", ".join(verbs)
    return f'{{apiGroups: ["{kind.group}"], resources: [{resource}], verbs: [{listed}]}} {where}'


def suggest_rbac_rule(
    error: ApiError, verb: str, kind: Kind, resource: str, namespace: str
) -> None:
    """Adds the missing rule to a 403 from RBAC. Only its wording tells it from admission's."""
    if isinstance(error, Forbidden) and f'cannot {verb} resource "{resource}"' in error.message:
        error.message += f". Grant the rule {rule([verb], kind, resource, namespace)}"


def _is_unknown_path(error: ApiError) -> bool:
    """Whether this is a 404 for the kind itself, rather than for an object or a namespace."""
    return isinstance(error, NotFound) and (
        not error.reason or "could not find the requested resource" in error.message
    )


class Api:
    """Sends verbs to one server. After a lost reply, it repeats only idempotent writes."""

    def __init__(self, transport: Transport, limits: Limits, *, cluster: str = "") -> None:
        self.where = f" of cluster {cluster}" if cluster else ""
        """Names the cluster in log messages, for a process that talks to several."""
        self.transport = transport
        self.limits = limits
        self.discovery = Discovery(transport)
        self.streaming = StreamingLists(self.where)

    async def get(self, kind: Kind, key: Key) -> Document | None:
        raw = await self.get_whole(kind, key)
        return None if raw is None else document(kind, raw)

    async def get_whole(self, kind: Kind, key: Key, subresource: str = "") -> bytes | None:
        """Returns the object's JSON, including its ``managedFields``."""
        try:
            return await self._send("get", "GET", kind, *key, subresource=subresource)
        except NotFound:
            return None

    async def page(self, selection: Selection, query: Mapping[str, str]) -> Page:
        raw = await self._send(
            "list",
            "GET",
            selection.kind,
            selection.namespace,
            query={**selection.query(), **query},
            accept=selection.accept(listing=True),
        )
        listed = parse(_list, raw)
        items = list(map(selection.document, listed.items or ()))
        return Page(items, listed.metadata.version, listed.metadata.more, len(raw))

    async def pages(self, selection: Selection, size: int | None = None) -> AsyncGenerator[Page]:
        """Yields the pages of one consistent list. Raises `Expired` if it must start over."""
        limit = PageSize(size or self.limits.page_size, self.limits)
        query: dict[str, str] = {}
        while True:
            began = time.monotonic()
            try:
                page = await self.page(selection, {"limit": str(limit.objects), **query})
            except Unreachable as error:
                if limit.shrink_after(error):
                    continue
                raise
            seconds = time.monotonic() - began
            limit.grow_after(objects=len(page.items), size=page.size, seconds=seconds)
            yield page
            if not page.more:
                return
            query["continue"] = page.more

    async def list(self, selection: Selection) -> Sequence[Document]:
        try:
            return [item async for page in self.pages(selection) for item in page.items]
        except Expired:
            # The list is repeated as a single page, which cannot expire.
            return [item async for page in self.pages(selection, WHOLE_LIST) for item in page.items]

    async def create(self, kind: Kind, namespace: str, obj: Json, *, manager: str) -> Document:
        query = {"fieldManager": manager}
        return document(kind, await self._send("create", "POST", kind, namespace, None, obj, query))

    async def replace(self, kind: Kind, key: Key, obj: Json, *, manager: str) -> Document:
        query = {"fieldManager": manager}
        raw = await self._send("update", "PUT", kind, *key, obj, query)
        return document(kind, raw)

    async def patch(
        self,
        kind: Kind,
        key: Key,
        patch: Json | Sequence[Json],
        *,
        manager: str,
        how: Literal["apply", "merge", "json"] = "merge",
        force: bool = False,
        dry_run: bool = False,
        subresource: str = "",
    ) -> Document:
        query = {"fieldManager": manager, "force": "true"} if force else {"fieldManager": manager}
        if dry_run:
            query["dryRun"] = "All"
        # A JSON Patch is never repeated, because it can append to a list.
        raw = await self._send(
            "patch",
            "PATCH",
            kind,
            *key,
            patch,
            query,
            subresource=subresource,
            content_type=_CONTENT_TYPES[how],
            repeatable=how != "json",
        )
        return document(kind, raw)

    async def delete(
        self,
        kind: Kind,
        key: Key,
        *,
        uid: str,
        version: str = "",
        propagation: Propagation = "Background",
    ) -> Document | None:
        """Returns the object if it is still terminating, or `None` if it is gone."""
        wanted = {"uid": uid, "resourceVersion": version}
        options = {
            "propagationPolicy": propagation,
            "preconditions": {name: value for name, value in wanted.items() if value},
        }
        try:
            raw = await self._send("delete", "DELETE", kind, *key, options, repeatable=bool(uid))
        except NotFound:
            return None
        if parse(_kinded, raw).kind == "Status":
            return None
        left = document(kind, raw)
        return left if left.meta.deleting and not left.meta.vanished else None

    async def endpoint(self, kind: Kind) -> Endpoint:
        return self.discovery.known(kind) or await self.discovery.resolve(kind)

    async def _send(
        self,
        verb: str,
        method: str,
        kind: Kind,
        namespace: str,
        name: str | None = None,
        body: object = None,
        query: Mapping[str, str] | None = None,
        *,
        subresource: str = "",
        **options: Any,
    ) -> bytes:
        endpoint = await self.endpoint(kind)
        try:
            reply = await self.transport.request(
                method,
                endpoint.path(namespace, name, subresource),
                query=query,
                body=None if body is None else encode(body, options.get("content_type", JSON)),
                **options,
            )
        except ApiError as error:
            if kind == SECRET and body is not None:
                hide_in_refusal(error, body)
            if _is_unknown_path(error):
                self.discovery.forget(kind)
            resource = f"{endpoint.plural}/{subresource}".rstrip("/")
            suggest_rbac_rule(error, verb, kind, resource, namespace if endpoint.namespaced else "")
            raise
        return reply.body
