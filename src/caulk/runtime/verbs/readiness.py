"""Implements `ctx.require_ready`."""

from collections.abc import Sequence

import msgspec

from caulk.kube.codec import Json, plain
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, kind_of, model_of
from caulk.kube.models import Model
from caulk.kube.readiness import Unready, unready
from caulk.kube.wire import Key
from caulk.runtime.spec.outcomes import Fail, Wait
from caulk.runtime.spec.rbac import is_built_in
from caulk.runtime.verbs.edits import metadata_of
from caulk.runtime.verbs.scope import ClusterScope

_MOST_NAMED = 3


def require_ready(scope: ClusterScope, objects: Sequence[object]) -> None:
    found = [each for obj in objects if (each := _judge(scope, obj))]
    if failed := [each for each in found if each.failed]:
        raise Fail(_summary(failed))
    if found:
        raise Wait(_summary(found), reason="NotReady")


def _summary(found: Sequence[Unready]) -> str:
    named, rest = found[:_MOST_NAMED], found[_MOST_NAMED:]
    return "; ".join(each.why for each in named) + (f"; and {len(rest)} more" if rest else "")


def _judge(scope: ClusterScope, obj: object) -> Unready | None:
    if obj is None:
        return Unready("an object that it needs does not exist")
    kind, metadata = kind_of(model_of(obj)), metadata_of(obj)
    name = f"{kind.kind} {metadata.get('name')}"
    if not metadata.get("uid"):
        raise UsageError(
            f"{name} did not come from the server, so it has no status: "
            "give require_ready what ctx.apply or ctx.get has returned"
        )
    whole = _cached(scope, kind, metadata) if isinstance(obj, Model) else plain(obj)
    if whole is None:
        return Unready(
            f"{name}: it has gone, or else it is not cached, and must be read as a caulk.Kind or "
            "declared in reads=[...]"
        )
    endpoint = scope.sources.cache.api.discovery.known(kind)
    has_status = endpoint.has_status if endpoint else True
    found = unready(kind, whole, expects_status=has_status and not is_built_in(kind))
    return found and found._replace(why=f"{name}: {found.why}")


def _cached(scope: ClusterScope, kind: Kind, metadata: Json) -> Json | None:
    """Returns the whole of an object, since its model may lack the fields that tell."""
    key = Key(metadata.get("namespace", ""), metadata["name"])
    for sources in (scope.sources, *scope.owner.all_sources()):
        entry = sources.cache.peek(kind, key)
        if entry and (found := entry.document).meta.uid == metadata["uid"]:
            whole: Json = msgspec.json.decode(found.body)
            return whole
    return None
