"""Recognising an object that was deleted after its earlier operator stopped, and before we began.

Only `reconcile` knows which children the earlier operator has made for it. So the object gets a
last reconcile, which adopts those that garbage collection cannot reach, and they go with it.
"""

import msgspec

from caulk.runtime.verbs.blockers.managed_fields import FieldSet, item_step
from caulk.runtime.verbs.pass_scope import PassScope
from caulk.runtime.verbs.status import status_of


async def is_unfinished(scope: PassScope) -> bool:
    """Whether an earlier operator's finalizer holds the object, and no pass has finished."""
    controller, owner, state = scope.running.spec, scope.owner, scope.state
    held = controller.inherited_finalizers.intersection(owner.meta.finalizers)
    owns = controller.declared.owns or controller.remote_declared
    if not (held and owns) or state.reconciled is not None or _has_finished(scope):
        return False
    whole = await owner.cache.api.get_whole(controller.kind, state.key)
    entries = msgspec.json.decode(whole)["metadata"].get("managedFields", ()) if whole else ()
    ours = {controller.field_manager}.difference(controller.previous_managers)
    theirs = FieldSet(each for each in entries if each.get("manager") not in ours).members
    return any(("f:metadata", "f:finalizers", item_step("v:", each)) in theirs for each in held)


def _has_finished(scope: PassScope) -> bool:
    controller, owner, state = scope.running.spec, scope.owner, scope.state
    conditions = status_of(owner.latest()).get("conditions")
    ready = {"type": "Ready", "status": "True", "reason": "Reconciled"}.items()
    if controller.writes_ready and any(ready <= each.items() for each in conditions or ()):
        return True
    # Some children may be adopted and others not. Only a declared takeover allows for that.
    children = scope.running.sources.cached_children(state.key, state.uid)
    return not controller.previous_managers and (owner.far_children.exist or any(children))
