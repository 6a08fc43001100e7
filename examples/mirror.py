"""Copies a ConfigMap into the namespaces that it selects: a controller on somebody else's kind.

caulk run examples/mirror.py --sandbox --apply examples/mirror.yaml --once

It needs lightkube's models, from the extra caulk[models].
"""

from lightkube.models.meta_v1 import ObjectMeta
from lightkube.resources.core_v1 import ConfigMap, Namespace

import caulk

MIRROR = "example.com/mirror"
"""A label on each original, so that the cluster's other ConfigMaps are never held in memory.

Leave it on: an original without it is out of sight, and keeps its copies and its finalizer.
"""
MIRROR_TO = "example.com/mirror-to"
"""An annotation on an original: a label selector for namespaces, such as ``team in (a, b)``."""
ACCEPTS = "example.com/accepts-mirrors"
"""A label on a namespace. Without it, anybody could put a ConfigMap anywhere."""


class Original(caulk.Resource, api="v1", kind="ConfigMap"):
    """A view: just the fields that are copied, and never `None`."""

    data: dict[str, str] = {}
    binary_data: dict[str, str] = {}


app = caulk.Operator("mirror")
originals = app.controller(
    Original,
    labels={MIRROR: "true"},
    owns=[ConfigMap],
    watches=[caulk.Watch(Namespace, labels={ACCEPTS: "true"})],
)


@originals.reconcile
async def reconcile(original: Original, ctx: caulk.Context) -> None:
    for namespace in await destinations(original, ctx):
        copy = ConfigMap(
            metadata=ObjectMeta(name=original.metadata.name, namespace=namespace),
            data=original.data,
            binaryData=original.binary_data,
        )
        try:
            await ctx.apply(copy)
        except caulk.NotOurs as error:  # one namesake must not hold up the other namespaces
            ctx.event("NameTaken", str(error), warning=True)
            ctx.again(60)
    await ctx.prune(ConfigMap)


async def destinations(original: Original, ctx: caulk.Context) -> set[str]:
    if not (selector := original.metadata.annotations.get(MIRROR_TO)):
        return set()
    try:
        selected = await ctx.list(Namespace, labels=selector)
    except caulk.UsageError as error:
        raise caulk.Fail(f"{MIRROR_TO}: {error}") from None
    metadata = (each.metadata for each in selected if each.metadata)
    names = {each.name for each in metadata if each.name and not each.deletionTimestamp}
    return names - {original.metadata.namespace}
