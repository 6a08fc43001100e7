"""Taking over the fields that an earlier operator wrote, so that an apply can remove them.

An apply removes only what the same manager has applied before. So, as in client-go's
``csaupgrade``, the earlier managers' entries in ``managedFields`` are first joined to ours.
"""

from collections.abc import Collection

import msgspec

from caulk.formats.merge_patch import merged
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document
from caulk.runtime.state.ownership import written_mark
from caulk.runtime.verbs.blockers.managed_fields import FieldSet, is_apply_of
from caulk.runtime.verbs.scope import ClusterScope


async def take_over_fields(scope: ClusterScope, kind: Kind, known: Document) -> Document:
    """Returns the child as it has left it. Raises `Conflict` if that is no longer `known`."""
    controller, key = scope.controller, known.meta.key
    manager, previous = controller.field_manager, set(controller.previous_managers)
    # On a child that caulk has marked, an update under our own name comes from ctx.patch.
    if written_mark(kind, known.meta) is None:
        previous.add(manager)
    if not previous:
        return known
    whole = await scope.sources.cache.api.get_whole(kind, key)
    metadata = msgspec.json.decode(whole)["metadata"] if whole else {}
    if metadata.get("resourceVersion") != known.version:
        raise Conflict(409, "Conflict", f"{kind.kind} {key} has changed")
    entries = metadata.get("managedFields", [])
    if not (theirs := [each for each in entries if _is_previous(each, previous, manager)]):
        return known

    ours = [each for each in entries if is_apply_of(manager, each)]
    # An entry's paths hold for one API version only. The server converts ours at the next apply.
    first = [*ours, *theirs][0]
    taken = [each for each in theirs if each["apiVersion"] == first["apiVersion"]]
    if taken:
        fields = FieldSet([*ours, *map(_without_ties, taken)]).spelt()
        joined = {**first, "manager": manager, "operation": "Apply", "fieldsV1": fields}
        others = [each for each in entries if each not in ours and each not in taken]
        patch = {"metadata": {"resourceVersion": known.version, "managedFields": [joined, *others]}}
        known = await scope.writer.send(kind, key, known, patch, "merge")
        names = ", ".join(sorted({each["manager"] for each in taken}))
        scope.owner.reporter.info(
            "FieldsTakenOver", f"Took over the fields of {kind.kind} {key} from {names}"
        )
    for each in theirs:
        if each not in taken:
            scope.owner.reporter.warn(
                "FieldsNotTakenOver",
                f"{each['manager']} wrote fields of {kind.kind} {key} as {each['apiVersion']}, "
                f"which cannot be joined to those written as {first['apiVersion']}: they stay "
                "when you stop applying them",
            )
    return known


def _is_previous(entry: Json, previous: Collection[str], manager: str) -> bool:
    """What was written through a subresource, such as ``status`` or ``scale``, is never taken."""
    return (
        entry.get("manager") in previous
        and not entry.get("subresource")
        and not is_apply_of(manager, entry)
    )


def _without_ties(entry: Json) -> Json:
    """Removing a finalizer, or the reference to a second owner, could delete the child too soon."""
    ties = {"f:metadata": {"f:finalizers": None, "f:ownerReferences": None}}
    fields = merged(entry.get("fieldsV1", {}), ties)
    if not fields["f:metadata"]:
        del fields["f:metadata"]  # An empty map would stand for the field itself.
    return {"fieldsV1": fields}
