"""Which kinds are cached only as far as their views read them.

Of the other fields caulk needs one thing, for `ctx.require_ready`: whether the object is ready.
That is judged as each version arrives, and is kept as its summary.
"""

from collections.abc import Sequence
from functools import partial

from caulk.kube.codec import Json
from caulk.kube.discovery import Discovery
from caulk.kube.kinds import SECRET, Kind, covers, is_wildcard, kind_of
from caulk.kube.projections import SUMMARY, KeepWhole, Projection, is_reduced
from caulk.kube.readiness import Unready, changes_with_time, unready
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.kinds import covered
from caulk.runtime.spec.rbac import is_built_in


def projections(
    controllers: Sequence[ControllerSpec], discovery: Discovery
) -> dict[Kind, Projection]:
    """Returns a projection for each kind that is watched, not written, and declared only by views.

    Secrets are kept whole, because what a pass hides follows from the whole of each that it read.
    """
    watched = {watch.kind for each in controllers for watch in each.declared.watches}
    models = [model for each in controllers for model in each.declared.models]
    found = {}
    for kind in watched:
        if is_wildcard(kind) or kind == SECRET or any(_writes(each, kind) for each in controllers):
            continue
        views = [model for model in models if covers(kind_of(model), kind)]
        if projection := Projection.of(views, partial(_summary, discovery, kind)):
            found[kind] = projection
    return found


def readiness(discovery: Discovery, kind: Kind, obj: Json) -> Unready | None:
    """Returns why an object is not ready. It may be whole, or reduced by a projection."""
    if is_reduced(obj):
        return Unready(*obj[SUMMARY]) if obj[SUMMARY] else None
    endpoint = discovery.known(kind)
    has_status = endpoint.has_status if endpoint else True
    return unready(kind, obj, expects_status=has_status and not is_built_in(kind))


def _writes(controller: ControllerSpec, kind: Kind) -> bool:
    declared = controller.declared
    edited = tuple(each for each, _ in declared.subresources)
    return covered(kind, (controller.kind, *declared.owns, *declared.edits, *edited))


def _summary(discovery: Discovery, kind: Kind, whole: Json) -> Unready | None:
    if changes_with_time(kind, whole):
        raise KeepWhole
    try:
        return readiness(discovery, kind, whole)
    except Exception:
        # The error must not end the watch. A pass that asks about this object will meet it.
        raise KeepWhole from None
