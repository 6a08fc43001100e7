"""Deletes each of a Cluster's templates that nothing could make another Machine from."""

from collections.abc import Sequence

import msgspec

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Template
from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.machines import KubeadmControlPlane, MachineDeployment, MachineSet

_REFERRERS = (KubeadmControlPlane, MachineDeployment, MachineSet, ClusterClass)

_encode = msgspec.json.Encoder().encode


async def sweep(unwanted: Sequence[Template], cluster: str, ctx: caulk.Context) -> None:
    # Its own objects come first, so that the whole namespace is seldom read or waited on.
    for labels in ({keys.CLUSTER_NAME: cluster}, None):
        for kind in _REFERRERS:
            if not unwanted:
                return
            # As text, since an object that does not fit its model may be using one all the same.
            for each in await ctx.list(kind.__kind__, labels=labels):
                spec = _encode(each.get("spec"))
                unwanted = [t for t in unwanted if f'"name":"{t.name}"'.encode() not in spec]
    for template in unwanted:
        await ctx.delete(template)
