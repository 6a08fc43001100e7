"""A class together with the templates that it names."""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import caulk
from caulk.clusters.api.base import Template
from caulk.clusters.api.cluster_class import ClusterClass, TemplateReference, WorkerClass
from caulk.clusters.api.infrastructure import DevClusterTemplate, DevMachineTemplate
from caulk.clusters.api.machines import KubeadmConfigTemplate, KubeadmControlPlaneTemplate
from caulk.clusters.api.refusal import SpecRefusal, unsupported

T = TypeVar("T", bound=Template)

TEMPLATES = (
    DevClusterTemplate,
    DevMachineTemplate,
    KubeadmConfigTemplate,
    KubeadmControlPlaneTemplate,
)


class WorkerBlueprint(NamedTuple):
    settings: WorkerClass
    machine: DevMachineTemplate
    bootstrap: KubeadmConfigTemplate


@dataclass(frozen=True, slots=True)
class Blueprint:
    cluster_class: ClusterClass
    infrastructure: DevClusterTemplate
    control_plane: KubeadmControlPlaneTemplate
    machine: DevMachineTemplate
    """The template for the control plane's hosts."""
    workers: dict[str, WorkerBlueprint]

    @property
    def templates(self) -> list[Template]:
        workers = (t for each in self.workers.values() for t in (each.machine, each.bootstrap))
        return [self.infrastructure, self.control_plane, self.machine, *workers]

    @classmethod
    async def read(cls, cluster_class: ClusterClass, ctx: caulk.Context) -> Self:
        async def get(kind: type[T], named: TemplateReference, path: str) -> T:
            path, ours = f"{path}.templateRef", kind.__kind__
            if (named.api_version, named.kind) != (ours.api_version, ours.kind):
                raise unsupported(path, f"{named.kind} ({named.api_version}) here, only {ours}")
            found = await ctx.get(kind, named.name, namespace=cluster_class.metadata.namespace)
            if found is None:
                raise SpecRefusal(path, f"there is no {named.kind} {named.name}")
            return found

        spec, workers = cluster_class.spec, {}
        infrastructure = await get(
            DevClusterTemplate, spec.infrastructure.template_ref, "spec.infrastructure"
        )
        plane = await get(
            KubeadmControlPlaneTemplate, spec.control_plane.template_ref, "spec.controlPlane"
        )
        path = "spec.controlPlane.machineInfrastructure"
        if (hosts := spec.control_plane.machine_infrastructure) is None:
            raise SpecRefusal(path, "is required for a KubeadmControlPlane")
        machine = await get(DevMachineTemplate, hosts.template_ref, path)
        for each in spec.workers.machine_deployments:
            path = f"spec.workers.machineDeployments[{each.name}]"
            workers[each.name] = WorkerBlueprint(
                each,
                await get(
                    DevMachineTemplate, each.infrastructure.template_ref, f"{path}.infrastructure"
                ),
                await get(KubeadmConfigTemplate, each.bootstrap.template_ref, f"{path}.bootstrap"),
            )
        return cls(cluster_class, infrastructure, plane, machine, workers)
