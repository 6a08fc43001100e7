"""As much of an API server as kubectl and Fleet need: discovery, and Nodes to read and watch."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

import msgspec
from aiohttp import web

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.provider.nodes import CONTROL_PLANE_ROLE, NodeChange, NodeStore, at_version
from caulk.clusters.provider.table import table
from caulk.kube.selectors import FieldSelector, LabelSelector

LONGEST_WATCH = 1800

_NODES = "/api/v1/nodes"
_NODE_RESOURCE = {
    "name": "nodes",
    "singularName": "node",
    "shortNames": ["no"],
    "kind": "Node",
    "namespaced": False,
    "verbs": ["get", "list", "watch"],
}
_DISCOVERY: dict[str, Json] = {
    "/": {"paths": ["/api", "/api/v1", "/apis", "/healthz", "/livez", "/readyz", "/version"]},
    "/api": {"kind": "APIVersions", "versions": ["v1"]},
    "/apis": {"kind": "APIGroupList", "apiVersion": "v1", "groups": []},
    "/api/v1": {"kind": "APIResourceList", "groupVersion": "v1", "resources": [_NODE_RESOURCE]},
}
_REASONS = {400: "BadRequest", 404: "NotFound", 405: "MethodNotAllowed", 410: "Expired"}

_encode = msgspec.json.Encoder().encode


async def answer(nodes: NodeStore, request: web.BaseRequest) -> web.StreamResponse:
    path = request.path.rstrip("/") or "/"
    if request.method != "GET":
        return _refuse(405, "a simulated cluster can only be read")
    if path in _DISCOVERY:
        return _json(_DISCOVERY[path])
    if path in ("/healthz", "/livez", "/readyz"):
        return web.Response(text="ok")
    if path == "/version":
        return _json(_version(nodes))
    if path == _NODES:
        return await _collection(nodes, request)
    # `kubectl describe node` lists Pods.
    if path == "/api/v1/pods" and "watch" not in request.query:
        return _json({"apiVersion": "v1", "kind": "PodList", "metadata": {}, "items": []})
    if not path.startswith(f"{_NODES}/"):
        return _refuse(404, "the server could not find the requested resource")
    if (node := nodes.by_name.get(name := path.removeprefix(f"{_NODES}/"))) is None:
        return _refuse(404, f'nodes "{name}" not found')
    return _json(_shown(node, request))


def matcher(query: Mapping[str, str]) -> Callable[[Json], bool]:
    """Tests a Node against a request's selectors. Raises `UsageError` if one of them is wrong."""
    labels = LabelSelector.of(query.get("labelSelector"))
    fields = FieldSelector.of(query.get("fieldSelector", "").strip())
    for term in fields.terms:
        if term.key != "metadata.name":
            raise caulk.UsageError(f"field label not supported: {term.key}")
    return lambda node: labels.matches(node["metadata"]["labels"]) and fields.matches(node)


async def _collection(nodes: NodeStore, request: web.BaseRequest) -> web.StreamResponse:
    query = request.query
    try:
        matches, since = matcher(query), int(query.get("resourceVersion") or 0)
        seconds = min(int(query.get("timeoutSeconds") or 0) or LONGEST_WATCH, LONGEST_WATCH)
    except (ValueError, caulk.UsageError) as error:
        return _refuse(400, str(error))
    if query.get("watch") in ("true", "1"):
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(seconds):
                await response.prepare(request)
                await _watch(nodes, matches, since, request, response)
        return response
    items = [node for _, node in sorted(nodes.by_name.items()) if matches(node)]
    if _wants_table(request):
        return _json(table(items, nodes.version))
    metadata = {"resourceVersion": str(nodes.version)}
    return _json({"apiVersion": "v1", "kind": "NodeList", "metadata": metadata, "items": items})


async def _watch(
    nodes: NodeStore,
    matches: Callable[[Json], bool],
    since: int,
    request: web.BaseRequest,
    response: web.StreamResponse,
) -> None:
    async def send(type: str, obj: Json) -> None:
        await response.write(_encode({"type": type, "object": obj}) + b"\n")

    streamed = request.query.get("sendInitialEvents") == "true"
    if streamed or not since:
        since = nodes.version
        for node in list(filter(matches, nodes.by_name.values())):
            await send("ADDED", _shown(node, request))
    if streamed:
        end = {"resourceVersion": str(since), "annotations": {"k8s.io/initial-events-end": "true"}}
        await send("BOOKMARK", {"apiVersion": "v1", "kind": "Node", "metadata": end})
    while (changes := await nodes.after(since)) is not None:
        for change in changes:
            since = change.version
            for type, node in _events(change, matches):
                await send(type, _shown(at_version(node, since), request))
    await send("ERROR", _status(410, f"too old resource version: {since}"))


def _events(change: NodeChange, matches: Callable[[Json], bool]) -> Iterator[tuple[str, Json]]:
    old, new = (node if node and matches(node) else None for node in (change.old, change.new))
    if new:
        yield "MODIFIED" if old else "ADDED", new
    elif old:
        yield "DELETED", old


def _version(nodes: NodeStore) -> Json:
    planes = [n for n in nodes.by_name.values() if CONTROL_PLANE_ROLE in n["metadata"]["labels"]]
    version = (planes and planes[0]["status"]["nodeInfo"]["kubeletVersion"]) or "v0.0.0"
    major, _, rest = version.removeprefix("v").partition(".")
    return {"major": major, "minor": rest.partition(".")[0], "gitVersion": version}


def _wants_table(request: web.BaseRequest) -> bool:
    return "as=Table" in request.headers.get("Accept", "")


def _shown(node: Json, request: web.BaseRequest) -> Json:
    return table([node], node["metadata"]["resourceVersion"]) if _wants_table(request) else node


def _status(code: int, message: str) -> Json:
    said = {"status": "Failure", "code": code, "reason": _REASONS[code], "message": message}
    return {"apiVersion": "v1", "kind": "Status", "metadata": {}, **said}


def _refuse(code: int, message: str) -> web.Response:
    return _json(_status(code, message), code)


def _json(value: Json, status: int = 200) -> web.Response:
    return web.Response(body=_encode(value), status=status, content_type="application/json")
