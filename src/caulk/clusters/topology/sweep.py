"""Deletes each of a Cluster's templates that nothing could make another Machine from."""

from collections.abc import Iterator, Sequence

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Template
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.machines import KubeadmControlPlane, MachineDeployment, MachineSet

_REFERRERS = (KubeadmControlPlane, MachineDeployment, MachineSet, ClusterClass)


async def sweep(unwanted: Sequence[Template], cluster: str, ctx: caulk.Context) -> None:
    # Check the Cluster's own objects first, so that the whole namespace is seldom read or waited
    # for.
    for labels in ({keys.CLUSTER_NAME: cluster}, None):
        for kind in _REFERRERS:
            if not unwanted:
                return
            # Read them as dicts, since an object that does not fit its model may still use a
            # template.
            for each in await ctx.list(kind.__kind__, labels=labels):
                used = list(_names_referred_to(each.get("spec")))
                unwanted = [template for template in unwanted if template.name not in used]
    for template in unwanted:
        await ctx.delete(template)


def _names_referred_to(value: object) -> Iterator[object]:
    """The names in every ``infrastructureRef``, ``configRef`` and ``templateRef``, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from _names_referred_to(item)
    elif isinstance(value, dict):
        for field, item in value.items():
            if field.lower().endswith("ref") and isinstance(item, dict):
                yield item.get("name")
            else:
                yield from _names_referred_to(item)
