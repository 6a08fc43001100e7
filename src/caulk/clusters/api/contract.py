"""What Cluster API's contract asks of every controller."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Json, Object
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.names import LONGEST, is_name
from caulk.clusters.api.refusal import SpecRefusal

T = TypeVar("T", bound=Object)

RECHECK_AFTER = 600
"""The seconds until a waiting pass runs anyway. What it waits for normally wakes it sooner."""


def wait(message: str) -> caulk.Wait:
    return caulk.Wait(message, after=RECHECK_AFTER)


def is_paused(obj: Object, cluster: Cluster | None) -> bool:
    """What ``clusterctl move`` deletes counts as paused, since it lives on elsewhere."""
    annotations = obj.metadata.annotations
    moved = obj.deleting and keys.DELETE_FOR_MOVE in annotations
    return moved or keys.PAUSED in annotations or bool(cluster and cluster.spec.paused)


def wait_if_paused(obj: Object, cluster: Cluster | None, ctx: caulk.Context) -> None:
    """Raises `Wait` for a paused object. Nothing is done for one, not even its deletion."""
    ctx.condition("Paused", paused := is_paused(obj, cluster))
    if paused:
        raise wait("it is paused")


def hooks(obj: Object, prefix: str) -> str:
    """The annotations by which others hold up a step, as text for a message."""
    return ", ".join(sorted(key for key in obj.metadata.annotations if key.startswith(prefix)))


@contextmanager
def refusals_in(condition: str, ctx: caulk.Context, reason: str = "") -> Iterator[None]:
    """Reports a refusal in a condition, whether it is ours, the server's, or for a taken name."""
    try:
        yield
    except SpecRefusal as refusal:
        ctx.condition(condition, False, reason or refusal.reason, str(refusal))
        raise
    except (caulk.Invalid, caulk.Misfit) as error:
        ctx.condition(condition, False, reason or "Invalid", str(error))
        raise
    except caulk.NotOurs as error:
        # The advice is for programmers, and a user could not follow it.
        why = str(error).removesuffix(", or pass adopt=True")
        ctx.condition(condition, False, reason or "NameTaken", why)
        raise caulk.NotOurs(why) from None


async def amend(obj: Object, ctx: caulk.Context, patch: Json, *, exactly: bool = False) -> None:
    """Patches the pass's own object. A new spec ends the pass, so that one status covers both."""
    try:
        patched = await ctx.patch(obj, patch, if_unchanged=exactly)
    except (caulk.Conflict, caulk.NotFound):
        raise caulk.Wait("it has changed", after=0) from None
    if patched.metadata.generation != obj.metadata.generation:
        raise caulk.Wait("its spec has been filled in", after=0)


async def find(kind: type[T], name: str, ctx: caulk.Context) -> T | None:
    """Gets an object by a name that a user wrote.

    An invalid name counts as absent, so that it cannot hold up a deletion.
    """
    return await ctx.get(kind, name) if is_name(name) else None


async def owning(kind: type[T], obj: Object, ctx: caulk.Context) -> T | None:
    """Returns the object's owner of that kind, and never a later object of the same name."""
    reference = obj.owner(kind)
    found = await ctx.get(kind, reference.name) if reference else None
    return found if found and found.owns(obj) else None


async def of_cluster(kind: type[T], cluster: str, ctx: caulk.Context) -> Sequence[T]:
    labels = {keys.CLUSTER_NAME: cluster}
    return await ctx.list(kind, labels=labels) if len(cluster) <= LONGEST else []
