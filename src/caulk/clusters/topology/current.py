"""The objects that a Cluster has now.

Upstream asks only the Cluster's references, and makes another object when they are empty. Here
what the Cluster owns comes first, so references can be lost, or never written, without harm.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias, TypeVar

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Object
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import find, of_cluster
from caulk.clusters.api.infrastructure import DevCluster, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlane,
    MachineDeployment,
    MachineHealthCheck,
)
from caulk.clusters.api.names import derived
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.core.checks import check_kind
from caulk.clusters.core.ownership import check_unclaimed

T = TypeVar("T", bound=Object)

Objects: TypeAlias = dict[tuple[type[Object], str], Object]
"""Objects by their kind and name."""
Group: TypeAlias = KubeadmControlPlane | MachineDeployment

SOLE = (DevCluster, KubeadmControlPlane)
ROTATED = (DevMachineTemplate, KubeadmConfigTemplate)
PRUNED = (MachineDeployment, MachineHealthCheck)
OWNED = (*SOLE, *ROTATED, *PRUNED)


@dataclass(frozen=True, slots=True)
class Current:
    infrastructure: DevCluster | None
    control_plane: KubeadmControlPlane | None
    workers: dict[str, MachineDeployment]
    """The MachineDeployments, by their names in the topology."""
    children: Objects
    inherited: Objects
    """Templates and health checks that are the Cluster's, but not yet its children.

    Cluster API made them, a move brought them, or an earlier Cluster of this name orphaned them.
    """

    @classmethod
    async def read(cls, cluster: Cluster, ctx: caulk.Context) -> Self:
        children: Objects = {
            (kind, each.name): each for kind in OWNED for each in await ctx.children(kind)
        }

        async def known(kind: type[T]) -> list[T]:
            ours = (each for each in children.values() if isinstance(each, kind))
            labelled = await of_cluster(kind, cluster.name, ctx)
            return list({each.name: each for each in (*ours, *labelled)}.values())

        async def sole(kind: type[T], reference: ContractReference | None, path: str) -> T | None:
            return await _sole(kind, reference, path, await known(kind), cluster, ctx)

        spec = cluster.spec
        infrastructure = await sole(DevCluster, spec.infrastructure_ref, "spec.infrastructureRef")
        plane = await sole(KubeadmControlPlane, spec.control_plane_ref, "spec.controlPlaneRef")
        workers = _workers(cluster, await known(MachineDeployment), children)
        inherited: Objects = {}
        for kind in (*ROTATED, MachineHealthCheck):
            for each in await of_cluster(kind, cluster.name, ctx):
                if (kind, each.name) not in children and _is_handed_over(each, cluster):
                    inherited[kind, each.name] = each
        for group in (plane, *workers.values()):
            if group and (type(group), group.name) not in children:
                inherited |= await _orphans(group, cluster, ctx)
        return cls(infrastructure, plane, workers, children, inherited)


def default_name(cluster: Cluster, role: str, worker: str = "") -> str:
    """The name of an object whose class has no naming template."""
    return derived(f"{cluster.name}-{worker}", cluster.metadata.uid, role, worker)


def templates_of(group: Group) -> list[tuple[type[Object], str]]:
    """The kind and name of a group's host template, and of its bootstrap template if any."""
    if isinstance(group, KubeadmControlPlane):
        return [(DevMachineTemplate, group.spec.machine_template.spec.infrastructure_ref.name)]
    spec = group.spec.template.spec
    config = spec.bootstrap.config_ref
    return [
        (DevMachineTemplate, spec.infrastructure_ref.name),
        (KubeadmConfigTemplate, config.name if config else ""),
    ]


def _is_handed_over(obj: Object, cluster: Cluster) -> bool:
    """Whether a topology made it for this Cluster. Cluster API's references are not controlling."""
    ours = cluster.controls(obj) or (cluster.owns(obj) and not obj.controlled)
    return ours and keys.OWNED in obj.metadata.labels and not obj.deleting


async def _orphans(group: Group, cluster: Cluster, ctx: caulk.Context) -> Objects:
    """Finds only orphans that a topology made, as a group may also use a shared template."""
    found: Objects = {}
    named = templates_of(group)
    named.append((MachineHealthCheck, group.name))
    for kind, name in named:
        if (each := await find(kind, name, ctx)) and not (each.controlled or each.deleting):
            labels = each.metadata.labels
            if keys.OWNED in labels and labels.get(keys.CLUSTER_NAME) == cluster.name:
                found[kind, name] = each
    return found


def _workers(
    cluster: Cluster, groups: Iterable[MachineDeployment], children: Objects
) -> dict[str, MachineDeployment]:
    found: dict[str, MachineDeployment] = {}
    for each in groups:
        # A MachineDeployment without an owner is about to join the Cluster, and must not be made a
        # second time.
        free = not (each.controlled or each.deleting) and each.spec.cluster_name == cluster.name
        if (MachineDeployment, each.name) in children and not each.deleting:
            name: str | None = _worker_name(each, cluster)
        else:
            name = (
                each.metadata.labels.get(keys.WORKER_NAME) if free or cluster.owns(each) else None
            )
        if name is not None and (first := found.setdefault(name, each)) is not each:
            raise SpecRefusal(
                f"spec.topology.workers.machineDeployments[{name}]",
                f"both {first.name} and {each.name} bear its label {keys.WORKER_NAME}",
            )
    return found


def _worker_name(child: MachineDeployment, cluster: Cluster) -> str:
    """A MachineDeployment's name in the topology.

    A deployment that was not recognised would be pruned with its Machines, and made again.
    """
    name = child.metadata.labels.get(keys.WORKER_NAME)
    selected = child.spec.selector.match_labels.get(keys.WORKER_NAME, name)
    if selected and (selected == name or child.name == default_name(cluster, "workers", selected)):
        return selected
    label = f"{keys.WORKER_NAME}={selected}" if selected else keys.WORKER_NAME
    why = f"MachineDeployment {child.name} has lost its label {label}: put it back, or delete it"
    raise SpecRefusal("spec.topology.workers.machineDeployments", why)


async def _sole(
    kind: type[T],
    reference: ContractReference | None,
    path: str,
    known: list[T],
    cluster: Cluster,
    ctx: caulk.Context,
) -> T | None:
    owned = {each.name: each for each in known if cluster.owns(each)}
    if len(owned) > 1:
        both = " and ".join(sorted(owned))
        raise SpecRefusal(path, f"this Cluster owns more than one {kind.__name__}: {both}")
    if reference:
        check_kind(reference, kind, path)
        if owned and reference.name not in owned:
            raise SpecRefusal(
                path, f"cannot be changed: this Cluster has {kind.__name__} {min(owned)}"
            )
        if named := await ctx.get(kind, reference.name):
            check_unclaimed(named, cluster, path)
            return named
    if owned:
        return owned.popitem()[1]
    if known:
        why = f"{kind.__name__} {known[0].name} bears this Cluster's name, but is not its own"
        raise SpecRefusal(path, f"{why}: refer to it, or delete it")
    return None
