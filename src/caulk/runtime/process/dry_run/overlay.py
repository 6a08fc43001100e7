"""The objects of one cluster as they would be if a dry run's writes had been stored.

The server forgets a dry run at once, but a pass builds on its own writes. So each result is kept
here and served to later reads of that object. A further write is applied to the kept version, and
the server is then asked, in one dry run, about the whole way from the real object to the result.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import quote

import msgspec

from caulk.formats import yaml
from caulk.formats.merge_patch import difference, merged
from caulk.kube.api import Api
from caulk.kube.codec import APPLY, Json
from caulk.kube.errors import Conflict, Error, NotFound
from caulk.kube.http.dry_run import OutgoingRequest, ResourcePath
from caulk.kube.http.transport import JSON, Transport
from caulk.kube.kinds import Kind
from caulk.kube.limits import Limits
from caulk.kube.selectors import FieldSelector, LabelSelector
from caulk.runtime.verbs.blockers.prediction import predict_apply
from caulk.runtime.verbs.blockers.schema import MergeSchema, fetch_schema

_MERGE = "application/merge-patch+json"
_GONE = {"apiVersion": "v1", "kind": "Status", "status": "Success"}
_OF_GARBAGE_COLLECTION = {"orphan", "foregroundDeletion"}
_SET_ON_CREATION = ("uid", "creationTimestamp", "generation")
_versions = count(1)


@dataclass(slots=True, eq=False)
class WrittenObject:
    """All that has been written to one object. `None` means that it does not exist."""

    path: ResourcePath
    before: Json | None
    after: Json | None
    checked: bool = True
    """False if the server could not judge it, because its namespace has yet to be made."""

    @property
    def is_new(self) -> bool:
        return bool(self.after and _uid(self.after) != (self.before and _uid(self.before)))


class Overlay:
    def __init__(self, on_change: Callable[[WrittenObject], None]) -> None:
        self._on_change = on_change
        self._changes: dict[ResourcePath, WrittenObject] = {}
        self._locks = defaultdict[ResourcePath, asyncio.Lock](asyncio.Lock)
        self._schemas: dict[Kind, MergeSchema | None] = {}

    def read(self, path: ResourcePath) -> Json | None:
        """Returns `None` if nothing has been written to the object."""
        change = self._changes.get(_object_of(path))
        return _existing(change) if change else None

    async def list(
        self, transport: Transport, path: ResourcePath, request: OutgoingRequest
    ) -> Json | None:
        """Returns a page of a list. `None` means that nothing of that kind has been written."""
        changes = {
            (each.namespace, each.name): change
            for each, change in self._changes.items()
            if each._replace(namespace=path.namespace and each.namespace, name="") == path
        }
        if not changes:
            return None
        labels = LabelSelector.of(request.query.get("labelSelector"))
        fields = FieldSelector.of(request.query.get("fieldSelector"))
        page = await _send(transport, request)
        items = [each for each in page.get("items") or () if _key(each) not in changes]
        for change in () if "continue" in request.query else changes.values():
            obj = change.after
            if obj and labels.matches(obj["metadata"].get("labels") or {}) and fields.matches(obj):
                items.append(obj)
        return {**page, "items": sorted(items, key=_key)}

    async def write(
        self, transport: Transport, path: ResourcePath, request: OutgoingRequest
    ) -> Json:
        if request.method == "POST":
            return await self._create(transport, path, request)
        async with self._locks[target := _object_of(path)]:
            if change := self._changes.get(target):
                after = await self._write_again(transport, change, path, request)
            else:
                live = await _get(transport, target)
                change = WrittenObject(target, live, live)
                after = await self._write_first(transport, change, request)
            return self._keep(change, after, request)

    async def _create(
        self, transport: Transport, path: ResourcePath, request: OutgoingRequest
    ) -> Json:
        wanted = _body(request)
        name = wanted.get("metadata", {}).get("name", "")
        target = path._replace(name=name)
        change = self._changes.get(target) or WrittenObject(target, None, None)
        if change.after is not None:
            raise Conflict(409, "AlreadyExists", f'{path.resource} "{name}" already exists')
        after = await self._send_creation(transport, change, request, wanted)
        change.path = path._replace(name=after["metadata"].get("name", ""))
        return self._keep(change, after, request)

    async def _send_creation(
        self, transport: Transport, change: WrittenObject, request: OutgoingRequest, wanted: Json
    ) -> Json:
        try:
            return await _send(transport, request)
        except Conflict as error:
            # The name is taken only until the earlier delete, and validation has come first.
            if error.reason != "AlreadyExists" or change.before is None:
                raise
        except NotFound:
            namespace = ResourcePath("", "v1", "", "namespaces", change.path.namespace, "")
            if not ((made := self._changes.get(namespace)) and made.is_new):
                raise
            change.checked = False
        return dict(merged(wanted, {"metadata": {"uid": f"dry-run-{next(_versions)}"}}))

    async def _write_first(
        self, transport: Transport, change: WrittenObject, request: OutgoingRequest
    ) -> Json | None:
        if request.method == "DELETE":
            return _left_by_delete(await _send(transport, request))
        if change.before is None and request.content_type == APPLY:
            return await self._send_creation(transport, change, request, _body(request))
        return await _send(transport, request)

    async def _write_again(
        self,
        transport: Transport,
        change: WrittenObject,
        path: ResourcePath,
        request: OutgoingRequest,
    ) -> Json | None:
        body = _body(request)
        if change.after is None and request.content_type == APPLY:
            return await self._judge_new(transport, change, body, request)
        current = _existing(change)
        if request.method == "DELETE":
            _check(body.get("preconditions") or {}, current)
            if change.is_new:
                return None
            body["preconditions"] = {"uid": _uid(current)}
            sent = request._replace(body=msgspec.json.encode(body))
            return _left_by_delete(await _send(transport, sent))
        if request.method == "PATCH" and request.content_type not in (APPLY, _MERGE):
            # Only the server can work out a JSON Patch or a strategic merge patch.
            if change.is_new:
                raise Error(f"a dry run cannot send {request.content_type} to what it has made")
            return await self._judge(transport, change, request, current)
        _check(body.get("metadata") or {}, current)
        if request.method == "PUT":
            wanted = body
        elif request.content_type == _MERGE or path.subresource:
            wanted = merged(current, body)
        else:
            wanted = await self._predict_apply(transport, current, body, request)
        if not change.is_new:
            assert change.before is not None
            patch = difference(_content(change.before), _content(wanted))
            query = {name: value for name, value in request.query.items() if name != "force"}
            sent = OutgoingRequest("PATCH", request.path, query, msgspec.json.encode(patch), _MERGE)
            if path.subresource == "status":
                status = (await self._judge(transport, change, sent, change.before)).get("status")
                return {**current, "status": status}
            judged = await self._judge(transport, change, sent, change.before)
            # The server has ignored the status if that has a subresource.
            if "status" in wanted and wanted["status"] == current.get("status"):
                judged["status"] = wanted["status"]
            kept = {"managedFields": wanted["metadata"].get("managedFields")}
        elif path.subresource:
            return {**current, "status": wanted.get("status")}
        else:
            judged = await self._judge_new(transport, change, wanted, request)
            kept = {name: current["metadata"].get(name) for name in _SET_ON_CREATION}
        return dict(merged(judged, {"metadata": kept}))

    async def _judge(
        self, transport: Transport, change: WrittenObject, request: OutgoingRequest, base: Json
    ) -> Json:
        """Returns `base` with what the request changes in the real object, and no other edit."""
        live = await _get(transport, change.path) or {}
        reply = await _send(transport, request)
        return dict(merged(base, difference(_content(live), _content(reply))))

    async def _judge_new(
        self, transport: Transport, change: WrittenObject, wanted: Json, request: OutgoingRequest
    ) -> Json:
        wanted = merged(_content(wanted), {"metadata": {"uid": None}})
        query = {"fieldManager": request.query.get("fieldManager", "caulk")}
        collection = _spell(change.path._replace(name=""))
        creation = OutgoingRequest("POST", collection, query, msgspec.json.encode(wanted), JSON)
        made = await self._send_creation(transport, change, creation, wanted)
        if request.content_type == APPLY:
            for entry in made["metadata"].get("managedFields", ()):
                entry["operation"] = "Apply"
        return made

    async def _predict_apply(
        self, transport: Transport, current: Json, intent: Json, request: OutgoingRequest
    ) -> Json:
        kind = Kind(intent["apiVersion"], intent["kind"])
        if kind not in self._schemas:
            self._schemas[kind] = await fetch_schema(Api(transport, Limits()), kind)
        if (schema := self._schemas[kind]) is None:
            raise Error(f"a dry run cannot predict this apply: the server has no schema of {kind}")
        entries = current["metadata"].get("managedFields", [])
        return predict_apply(schema, current, entries, intent, request.query["fieldManager"])

    def _keep(self, change: WrittenObject, after: Json | None, request: OutgoingRequest) -> Json:
        """Keeps the result of a write, unless the caller itself had asked for a dry run."""
        if after != change.after and not is_dry_run(request):
            if after is not None:
                _keep_generation(change, after)
                # The cache takes a reply for news only if its version is new.
                after["metadata"]["resourceVersion"] = f"dry-run-{next(_versions)}"
            change.after, self._changes[change.path] = after, change
            self._on_change(change)
        return after or _GONE


def is_dry_run(request: OutgoingRequest) -> bool:
    if request.method == "DELETE" and request.body:
        return bool(_body(request).get("dryRun"))
    return "dryRun" in request.query


def _keep_generation(change: WrittenObject, after: Json) -> None:
    """Keeps a Deployment ready when only its annotations change, as they do in any adoption.

    They make a new generation, which its controller would observe at once but here never does.
    """
    before = change.before
    is_deployment = (change.path.group, change.path.resource) == ("apps", "deployments")
    if not is_deployment or change.path.subresource or before is None:
        return
    if (_uid(after), after["spec"]) == (_uid(before), before["spec"]):
        after["metadata"]["generation"] = before["metadata"]["generation"]


def _object_of(path: ResourcePath) -> ResourcePath:
    """A scale is an object of its own, while other subresources give the whole object."""
    whole = ("status", "resize", "ephemeralcontainers", "approval")
    return path._replace(subresource="") if path.subresource in whole else path


def _spell(path: ResourcePath) -> str:
    parts = [*(("apis", path.group) if path.group else ("api",)), path.version]
    parts += ["namespaces", path.namespace] if path.namespace else []
    parts += filter(None, (path.resource, path.name, path.subresource))
    return "".join(f"/{quote(part)}" for part in parts)


def _existing(change: WrittenObject) -> Json:
    if change.after is None:
        raise NotFound(404, "NotFound", f'{change.path.resource} "{change.path.name}" not found')
    return change.after


def _check(preconditions: Json, current: Json) -> None:
    for name in ("uid", "resourceVersion"):
        if preconditions.get(name) not in (None, "", current["metadata"].get(name)):
            raise Conflict(409, "Conflict", f"the object has another {name}")


def _left_by_delete(reply: Json) -> Json | None:
    held = set(reply.get("metadata", {}).get("finalizers", ())) - _OF_GARBAGE_COLLECTION
    return reply if held else None


def _key(obj: Json) -> tuple[str, str]:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


def _uid(obj: Json) -> Any:
    return obj["metadata"].get("uid")


def _content(obj: Json) -> Json:
    return dict(merged(obj, {"metadata": {"resourceVersion": None, "managedFields": None}}))


def _body(request: OutgoingRequest) -> Any:
    if request.content_type == APPLY:
        return yaml.load(request.body or b"{}", source="an apply")
    return msgspec.json.decode(request.body or b"{}")


async def _get(transport: Transport, path: ResourcePath) -> Json | None:
    try:
        return await _send(transport, OutgoingRequest("GET", _spell(path), {}, None, JSON))
    except NotFound:
        return None


async def _send(transport: Transport, request: OutgoingRequest) -> Json:
    method, path, query, body, content_type = request
    reply = await transport.request(
        method, path, query=query, body=body, content_type=content_type, past_overlay=True
    )
    return msgspec.json.decode(reply.body, type=dict)
