"""As much of an API server as kubectl, Fleet and Cluster API's own controllers need."""

import re

import msgspec
from aiohttp import web

from caulk.clusters.api.base import Json
from caulk.clusters.provider import tokens
from caulk.clusters.provider.bodies import read_delete_options
from caulk.clusters.provider.nodes import CONTROL_PLANE_ROLE, NodeStore
from caulk.clusters.provider.reads import Collection
from caulk.clusters.provider.resources import (
    DISCOVERY,
    RESOURCES,
    ServedResource,
    SimulatedCluster,
)
from caulk.clusters.provider.status import RequestRefusal, check_preconditions

_PATH = re.compile(
    r"(?P<prefix>/api/v1|/apis/[^/]+/[^/]+)(/namespaces/(?P<namespace>[^/]+))?"
    r"/(?P<plural>[^/]+)(/(?P<name>[^/]+))?"
)
_VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}
_PATCHES = ("application/merge-patch+json", "application/strategic-merge-patch+json")


async def answer(cluster: SimulatedCluster, request: web.BaseRequest) -> web.StreamResponse:
    try:
        return await _route(cluster, request)
    except RequestRefusal as refusal:
        return _json(refusal.status, refusal.code)


async def _route(cluster: SimulatedCluster, request: web.BaseRequest) -> web.StreamResponse:
    path = request.path.rstrip("/") or "/"
    if request.method == "GET":
        if path in DISCOVERY:
            return _json(DISCOVERY[path])
        if path in ("/healthz", "/livez", "/readyz"):
            return web.Response(text="ok")
        if path == "/version":
            return _json(_version(cluster.nodes))
    found = _PATH.fullmatch(path)
    resource = RESOURCES.get((found["prefix"], found["plural"])) if found else None
    if not (found and resource) or (found["namespace"] and not resource.namespaced):
        raise RequestRefusal(404, "the server could not find the requested resource")
    namespace, name = found["namespace"] or "", found["name"] or ""
    if request.method != "GET":
        return await _write(cluster, request, resource, namespace, name)
    collection = Collection(request, resource, cluster.store(resource), namespace)
    if name:
        return _json(collection.shown(_stored(cluster, resource, namespace, name)))
    if request.query.get("watch") in ("true", "1"):
        return await collection.watch()
    return _json(collection.listed())


async def _write(
    cluster: SimulatedCluster,
    request: web.BaseRequest,
    resource: ServedResource,
    namespace: str,
    name: str,
) -> web.Response:
    verb = _VERBS.get(request.method, request.method)
    if verb not in resource.writes or bool(name) == (verb == "create"):
        raise RequestRefusal(405, f"a simulated cluster cannot {verb} {request.path}")
    # Nothing is awaited after the body, so no other write comes between a check and its change.
    body, form, dry_run = await request.read(), request.content_type, "dryRun" in request.query
    if verb == "create":
        if namespace != tokens.NAMESPACE:
            raise RequestRefusal(403, f"a simulated cluster has Secrets only in {tokens.NAMESPACE}")
        return _json(cluster.tokens.create(tokens.read_token(body, form), dry_run=dry_run), 201)
    stored = _stored(cluster, resource, namespace, name)
    if verb == "update":
        return _json(cluster.tokens.replace(stored, tokens.read_token(body, form), dry_run=dry_run))
    if verb == "patch":
        if form not in _PATCHES:
            raise RequestRefusal(415, f"a simulated cluster takes {' and '.join(_PATCHES)}")
        return _json(cluster.nodes.patch(stored, body, dry_run=dry_run))
    options = read_delete_options(body, form)
    if wanted := options.preconditions:
        check_preconditions(stored, wanted.uid, wanted.resource_version)
    if not (dry_run or options.dry_run):
        cluster.store(resource).delete(stored)
    return _json(stored)


def _stored(cluster: SimulatedCluster, resource: ServedResource, namespace: str, name: str) -> Json:
    found = cluster.store(resource).by_name.get(name)
    if found is None or found["metadata"].get("namespace", "") != namespace:
        raise RequestRefusal(404, f'{resource.plural} "{name}" not found')
    return found


def _version(nodes: NodeStore) -> Json:
    planes = [
        each
        for each in nodes.by_name.values()
        if CONTROL_PLANE_ROLE in each["metadata"].get("labels", ())
    ]
    version = (planes and planes[0]["status"]["nodeInfo"]["kubeletVersion"]) or "v0.0.0"
    major, _, rest = version.removeprefix("v").partition(".")
    return {"major": major, "minor": rest.partition(".")[0], "gitVersion": version}


def _json(value: Json, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, status=status, content_type="application/json")
