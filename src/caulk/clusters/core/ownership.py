"""Adopts objects that a user made, and deletes only those that we own."""

from collections.abc import Sequence
from contextlib import suppress

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Json, Object, Template
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.contract import find, wait, wait_if_paused
from caulk.clusters.api.refusal import SpecRefusal


def check_unclaimed(obj: Object, owner: Object, path: str) -> None:
    """Raises if it has another controller, so that no two owners can delete one object."""
    for each in obj.metadata.owner_references:
        if each.controller and each.uid != owner.metadata.uid:
            whose = f"{each.kind} {each.name} ({each.uid})"
            raise SpecRefusal(path, f"{type(obj).__name__} {obj.name} belongs to {whose}")


async def adopt(obj: Object, owner: Object, cluster: str, path: str, ctx: caulk.Context) -> None:
    metadata: Json = {"labels": {keys.CLUSTER_NAME: cluster}}
    if not owner.owns(obj):
        # An owner that is being deleted may just have orphaned the object.
        if owner.deleting:
            raise wait(f"{type(owner).__name__} {owner.name} is being deleted")
        check_unclaimed(obj, owner, path)
        metadata["ownerReferences"] = [*obj.metadata.owner_references, owner.as_owner()]
    elif obj.metadata.labels.get(keys.CLUSTER_NAME) == cluster:
        return
    await ctx.patch(obj, {"metadata": metadata}, if_unchanged=True)


async def share(template: Template, user: Object, ctx: caulk.Context) -> None:
    """Makes the user an owner of a template that a class owns, so that it outlives that class."""
    if template.owner(ClusterClass) and not (user.owns(template) or user.deleting):
        await add_owner(template, user, ctx)


async def add_owner(obj: Object, owner: Object, ctx: caulk.Context) -> None:
    """Adds an owner that does not control the object, which goes only with its last owner."""
    reference = owner.as_owner() | {"controller": False, "blockOwnerDeletion": False}
    metadata = {"ownerReferences": [*obj.metadata.owner_references, reference]}
    with suppress(caulk.Conflict, caulk.NotFound):  # that change brings another pass
        await ctx.patch(obj, {"metadata": metadata}, if_unchanged=True)


async def join(obj: Object, name: str, ctx: caulk.Context) -> Cluster:
    """Returns the Cluster that an object names, and makes it the owner if the object has none."""
    if (cluster := await find(Cluster, name, ctx)) is None:
        raise SpecRefusal(
            "spec.clusterName", f"there is no Cluster {name}", reason="ClusterNotFound"
        )
    wait_if_paused(obj, cluster, ctx)
    free = not obj.controlled
    # The cache may not show yet that the Cluster is being deleted, and has orphaned this.
    if free and not cluster.owns(obj) and await ctx.get(Cluster, name, live=True) != cluster:
        raise caulk.Wait("its Cluster has changed", after=0)
    if free or cluster.owns(obj):
        await adopt(obj, cluster, name, "spec.clusterName", ctx)
    return cluster


async def remove(dependents: Sequence[Object], owner: Object, ctx: caulk.Context) -> None:
    """Deletes the dependents that a deleted object owns, and waits until they have gone."""
    if "orphan" in owner.metadata.finalizers:
        return
    if owned := [each for each in dependents if owner.owns(each)]:
        if living := [each for each in owned if not each.deleting]:
            for each in living:
                with suppress(caulk.Conflict):  # it may have been orphaned, so look again
                    await ctx.delete(each, if_unchanged=True)
            # Most objects go at once, so look again without a delay.
            raise caulk.Wait("it is deleting what it owns", after=0)
        kinds = " and ".join(sorted({type(each).__name__ for each in owned}))
        ctx.condition("Deleting", True, "WaitingForDeletion", f"waiting for each {kinds} to go")
        raise caulk.Wait(f"each {kinds} must go first")
