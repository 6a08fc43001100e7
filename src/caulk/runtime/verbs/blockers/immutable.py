"""Telling a change to an immutable field from the other reasons for a refusal.

Kinds word it in many ways, and a CRD's rule in any. So a field counts as immutable if the server
blames it in an update, and not when the same object is new.
"""

import re
from collections.abc import Sequence

from caulk.kube.codec import Json
from caulk.kube.errors import Cause, Invalid
from caulk.runtime.verbs.blockers.dry_runs import DryRuns, blamed

_REASONS = ("FieldValueInvalid", "FieldValueForbidden")
_WHOLE_SPEC = re.compile(r"immutable|for fields other than|change fields other than", re.IGNORECASE)


class Immutable(Invalid):
    def __init__(self, refusal: Invalid, fields: Sequence[str]) -> None:
        super().__init__(refusal.status, refusal.reason, refusal.message, refusal.causes)
        self.fields = fields


async def immutable_fields(dry_runs: DryRuns, refused: Json, refusal: Invalid) -> list[str]:
    """`refused` is the object as the update would have left it."""
    if any(map(_may_be_a_lock, refusal.causes)):
        return []
    when_new = await dry_runs.create(refused)
    if not all(each.field for each in when_new):
        return []
    fields: list[str] = []
    for cause in refusal.causes:
        if cause.reason in _REASONS and blamed([cause]).isdisjoint(blamed(when_new)):
            within = await _within_spec(dry_runs, refused, cause) if cause.field == "spec" else []
            fields += within or [cause.field.replace("<nil>", "a field")]
    return list(dict.fromkeys(fields))


def _may_be_a_lock(cause: Cause) -> bool:
    """Whether somebody may have forbidden changes to this one object, which a delete would evade.

    An admission policy blames no field. A CRD's rule that reads a lock beside the changed field
    must stand on the whole spec, or on the whole object.
    """
    if not (cause.field and cause.reason):
        return True
    return cause.field in ("spec", "<nil>") and not _WHOLE_SPEC.search(cause.message)


async def _within_spec(dry_runs: DryRuns, refused: Json, cause: Cause) -> list[str]:
    """StatefulSets, Pods and claims blame their whole spec, so each change is tried alone."""
    before, after = dry_runs.live.get("spec") or {}, refused.get("spec") or {}
    found = []
    for name in [name for name in {**before, **after} if before.get(name) != after.get(name)]:
        causes = await dry_runs.update({**dry_runs.live, "spec": {**before, name: after.get(name)}})
        if blamed([cause]) <= blamed(causes):
            found.append(f"spec.{name}")
    return found
