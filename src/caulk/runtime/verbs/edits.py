"""Patching and deleting objects that exist already, without owning them."""

from collections.abc import Mapping
from typing import Any

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.kube.client import preconditions
from caulk.kube.codec import Json, plain
from caulk.kube.errors import Conflict, NotFound, UsageError
from caulk.kube.kinds import SECRET, Kind, kind_of, model_of
from caulk.kube.wire import Document, Key
from caulk.runtime.spec.kinds import covered
from caulk.runtime.spec.outcomes import NotOurs
from caulk.runtime.state.secrets import encode_string_data
from caulk.runtime.verbs.scope import ClusterScope


class Edits:
    """Implements `ctx.patch` and `ctx.delete`.

    A pass may edit its own children, and any object of a kind in ``edits=``. It may also patch its
    own object, if the operator defines that kind.
    """

    def __init__(self, scope: ClusterScope) -> None:
        self._controller = scope.controller
        self._sources = scope.sources
        self._owner_id = scope.owner_id
        self._writer = scope.writer
        self._reads = scope.reads
        self._handle = scope.handle
        self._counters = scope.counters

    async def patch(
        self, obj: object, merge: Mapping[str, Any], if_unchanged: bool, subresource: str = ""
    ) -> Any:
        model, patch = model_of(obj), plain(merge)
        kind, metadata = kind_of(model), metadata_of(obj)
        if not isinstance(patch, dict):
            raise UsageError('a patch is a dict, such as {"spec": {"paused": True}}')
        version = _version(metadata, if_unchanged)
        if kind == SECRET:
            self._handle.secrets.bodies.append(msgspec.json.encode(patch))
            encode_string_data(patch)
        key = await self._place(kind, metadata, "patch", subresource)
        if subresource:
            _check_fields(subresource, patch)
        elif "status" in patch and (await self._reads.endpoint(kind)).has_status:
            raise UsageError(
                f"the status of a {kind.kind} cannot be patched with the rest of it: "
                'set obj.status in a controller of that kind, or pass subresource="status"'
            )
        scale = await self._scale(kind, key, metadata, patch) if subresource == "scale" else None

        def decide(known: Document) -> Json | None:
            if not subresource:
                self._check(kind, known, "patch")
            if kind == SECRET:
                self._handle.secrets.bodies.append(known.body)
            current = scale or msgspec.json.decode(known.body)
            if not (needed := difference(current, merged(current, patch))):
                self._counters.writes_skipped += 1
            else:
                _check_version(kind, known, version)
            return needed

        known = await self._writer.find(kind, key, metadata.get("uid", ""))
        reply = known and await self._writer.amend(kind, known, decide, subresource=subresource)
        if reply is None:
            raise NotFound(404, "NotFound", f"{kind.kind} {key} has gone")
        return self._reads.decode(model, reply.body)

    async def delete(self, obj: object, if_unchanged: bool) -> None:
        kind, metadata = kind_of(model_of(obj)), metadata_of(obj)
        key = await self._place(kind, metadata, "delete")
        if not metadata.get("uid"):
            raise UsageError(
                f"delete takes the very {kind.kind} that was read, with its UID: get it first"
            )
        version = _version(metadata, if_unchanged)

        def allowed(known: Document) -> bool:
            _check_version(kind, known, version)
            return self._check(kind, known, "delete")

        if known := await self._writer.find(kind, key, metadata["uid"]):
            await self._writer.delete(kind, known, allowed)

    async def _scale(self, kind: Kind, key: Key, metadata: Json, patch: Json) -> Json:
        """Reads the scale live, since only the server knows where a kind keeps its replicas."""
        api, wanted = self._sources.cache.api, patch["spec"]["replicas"]
        scale = msgspec.json.decode(await api.get_whole(kind, key, "scale") or b"null")
        found = scale is not None and metadata.get("uid") in (None, "", scale["metadata"]["uid"])
        replicas = scale.get("spec", {}).get("replicas", 0) if found else None
        # A dry run could not show the scaled object to the rest of the pass.
        if (dry_run := api.transport.dry_run) and replicas != wanted:
            dry_run.stop(f"it would scale {kind.kind} {key} to {wanted}")
        if not found:
            raise NotFound(404, "NotFound", f"{kind.kind} {key} has gone, or has no scale")
        return {"spec": {"replicas": replicas}}

    async def _place(self, kind: Kind, metadata: Json, verb: str, subresource: str = "") -> Key:
        declared = self._sources.declared
        if subresource:
            if not declared.edits_subresource(kind, subresource):
                wanted = f'edits=[({kind.kind}, "{subresource}")]'
                raise self._sources.undeclared(kind, f"patch the {subresource} of", wanted)
        elif not covered(kind, declared.edits + declared.owns) and not self._own_kind(kind, verb):
            raise self._sources.undeclared(kind, verb, "edits=[...]")
        endpoint = await self._reads.endpoint(kind)
        return self._reads.place(
            kind, endpoint, metadata.get("name", ""), metadata.get("namespace")
        )

    def _own_kind(self, kind: Kind, verb: str) -> bool:
        own = kind == self._controller.kind and not self._owner_id.cluster
        return own and verb == "patch" and self._controller.defines_kind

    def _check(self, kind: Kind, known: Document, verb: str) -> bool:
        owner_id = self._owner_id
        if (
            covered(kind, self._sources.declared.edits)
            or owner_id.tie_to(kind, known.meta)
            or (self._own_kind(kind, verb) and known.meta.uid == owner_id.uid)
        ):
            return True
        raise NotOurs(
            f"{kind.kind} {known.meta.key} is not a child of {self._handle}, so it was left alone: "
            f"to {verb} others' objects, add {kind.kind} to edits=[...]"
        )


def metadata_of(obj: Any) -> Json:
    return plain(obj.get("metadata") if isinstance(obj, dict) else obj.metadata) or {}


def _check_fields(subresource: str, patch: Json) -> None:
    """The server would silently drop other fields."""
    if subresource == "status" and patch.keys() - {"status"}:
        raise UsageError('a patch of the status has only that, as in {"status": {"phase": "Up"}}')
    match subresource, patch:
        case "scale", {"spec": {"replicas": int(), **more}, **rest} if not (more or rest):
            pass
        case "scale", _:
            raise UsageError('a patch of the scale has only replicas: {"spec": {"replicas": 3}}')


def _version(metadata: Json, if_unchanged: bool) -> str | None:
    return preconditions(metadata, if_unchanged=if_unchanged).get("resourceVersion")


def _check_version(kind: Kind, known: Document, version: str | None) -> None:
    if version not in (None, known.meta.resource_version):
        raise Conflict(
            409, "Conflict", f"{kind.kind} {known.meta.key} has changed since it was read"
        )
