"""Finds the MachineSets or Machines that an object controls, whoever made them.

Those that Cluster API's controllers made lack caulk's mark, and those that ``clusterctl move``
brought have one with the old UID. Both have the owner reference, so that is what decides.
"""

from typing import Any, TypeVar

import caulk
from caulk.clusters.api.base import Json, Object

T = TypeVar("T", bound=Object)

_INDEX = "owner"


def watch(kind: type[Object]) -> caulk.Watch[Any]:
    """What a controller must declare in order to find dependents of that kind."""
    return caulk.Watch(kind, indexes={_INDEX: _owners})


def _owners(obj: Object) -> list[str]:
    return [each.uid for each in obj.metadata.owner_references]


async def of(kind: type[T], owner: Object, ctx: caulk.Context) -> list[T]:
    children = await ctx.children(kind)
    owned = await ctx.list(kind, index=(_INDEX, owner.metadata.uid))
    marked = {each.name for each in children}
    return [*children, *(x for x in owned if x.name not in marked and owner.controls(x))]


async def claim(kind: type[T], owner: Object, ctx: caulk.Context) -> list[T]:
    """Returns the dependents, and makes each a child unless the owner is being deleted."""
    found, children = await of(kind, owner, ctx), await ctx.children(kind)
    if owner.deleting or len(found) == len(children):
        return found
    marked = {each.name for each in children}

    def is_still_owned(live: Json) -> bool:
        owners = live["metadata"].get("ownerReferences", ())
        return any(each["uid"] == owner.metadata.uid for each in owners)

    for each in found:
        if each.name not in marked:
            # Without a spec, the server refuses to make it again if it has just been deleted.
            await ctx.create(kind.__kind__(each.name), adopt=is_still_owned)
    return await of(kind, owner, ctx)
