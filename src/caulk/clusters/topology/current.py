"""The objects that a Cluster has now.

Upstream asks only the Cluster's references, and makes another object when they are empty. Here
what the Cluster owns comes first, so references can be lost, or never written, without harm.
"""

from dataclasses import dataclass
from typing import Self, TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Object, Reference
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.conduct import of_cluster
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.api.machines import KubeadmControlPlane, MachineDeployment
from caulk.clusters.api.refusal import Refusal
from caulk.clusters.core.checks import check_kind
from caulk.clusters.core.ownership import check_unclaimed

T = TypeVar("T", bound=Object)


@dataclass(frozen=True, slots=True)
class Current:
    infrastructure: DevCluster | None
    control_plane: KubeadmControlPlane | None
    workers: dict[str, MachineDeployment]
    """By their names in the topology."""

    @classmethod
    async def read(cls, cluster: Cluster, ctx: caulk.Context) -> Self:
        spec = cluster.spec
        return cls(
            await _sole(
                DevCluster, spec.infrastructure_ref, "spec.infrastructureRef", cluster, ctx
            ),
            await _sole(
                KubeadmControlPlane, spec.control_plane_ref, "spec.controlPlaneRef", cluster, ctx
            ),
            await _workers(cluster, ctx),
        )


async def _workers(cluster: Cluster, ctx: caulk.Context) -> dict[str, MachineDeployment]:
    found: dict[str, MachineDeployment] = {}
    for each in filter(cluster.owns, await of_cluster(MachineDeployment, cluster.name, ctx)):
        name = each.metadata.labels.get(keys.WORKER_NAME)
        if name is not None and (first := found.setdefault(name, each)) is not each:
            raise Refusal(
                f"spec.topology.workers.machineDeployments[{name}]",
                f"both {first.name} and {each.name} bear its label {keys.WORKER_NAME}",
            )
    return found


async def _sole(
    kind: type[T], reference: Reference | None, path: str, cluster: Cluster, ctx: caulk.Context
) -> T | None:
    labelled = list(await of_cluster(kind, cluster.name, ctx))
    known = {each.name: each for each in (*await ctx.children(kind), *labelled)}
    owned = {name: each for name, each in known.items() if cluster.owns(each)}
    if len(owned) > 1:
        both = " and ".join(sorted(owned))
        raise Refusal(path, f"this Cluster owns more than one {kind.__name__}: {both}")
    if reference:
        check_kind(reference, kind, path)
        if owned and reference.name not in owned:
            raise Refusal(path, f"cannot be changed: this Cluster has {kind.__name__} {min(owned)}")
        if named := await ctx.get(kind, reference.name):
            check_unclaimed(named, cluster, path)
            return named
    if owned:
        return owned.popitem()[1]
    if labelled:
        why = f"{kind.__name__} {labelled[0].name} bears this Cluster's name, but is not its own"
        raise Refusal(path, f"{why}: refer to it, or delete it")
    return None
