"""Implements `ctx.require_ready`."""

from collections.abc import Sequence

import msgspec

from caulk.kube.codec import Json, plain
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, kind_of, model_of
from caulk.kube.models import Model
from caulk.kube.readiness import Unready
from caulk.kube.wire import Key
from caulk.runtime.spec.outcomes import Fail, Wait
from caulk.runtime.state.views import readiness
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
    found = readiness(scope.sources.cache.api.discovery, kind, whole)
    return found and found._replace(why=f"{name}: {found.why}")


def _cached(scope: ClusterScope, kind: Kind, metadata: Json) -> Json | None:
    """Returns an object as it is cached, since its model may lack the fields that tell."""
    key = Key(metadata.get("namespace", ""), metadata["name"])
    for sources in (scope.sources, *scope.owner.all_sources()):
        reduced = (each.store.get(key) for each in sources.cache.informers_of_views(kind))
        for entry in (sources.cache.peek(kind, key), *reduced):
            if entry and (found := entry.document).meta.uid == metadata["uid"]:
                cached: Json = msgspec.json.decode(found.body)
                return cached
    return None
