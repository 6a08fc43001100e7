"""What the tests of handing over and moving check, with or without Cluster API's programs."""

from caulk.clusters.api import keys
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlaneTemplate,
    Machine,
    MachineDeployment,
    MachineSet,
)
from caulk.clusters.scale import workload
from tests.clusters.support import cluster_class, patch, variable


def patched_class():
    """A class whose templates both sides must render alike, and to which a CRD adds a default."""

    def echo(builtin):
        text = '["echo {{ .builtin.cluster.name }} {{ .word }} {{ .builtin.' + builtin + ' }}"]'
        path = "/spec/template/spec" + "/kubeadmConfigSpec" * builtin.startswith("controlPlane")
        return {"op": "add", "path": f"{path}/preKubeadmCommands", "valueFrom": {"template": text}}

    unnamed = {"name": "A", "valueFrom": {"configMapKeyRef": {"key": "a"}}}
    defaulted = {
        "op": "add",
        "path": "/spec/template/spec/clusterConfiguration",
        "value": {"apiServer": {"extraEnvs": [unnamed]}},
    }
    workers = {"machineDeploymentClass": {"names": ["worker"]}}
    patches = [
        patch(KubeadmConfigTemplate, workers, echo("machineDeployment.version"), defaulted),
        patch(
            KubeadmControlPlaneTemplate,
            {"controlPlane": True},
            echo("controlPlane.version"),
            name="control-plane",
        ),
    ]
    variables = [variable("word", type="string", default="hello")]
    return [*workload.cluster_class(0)[:-1], cluster_class(patches=patches, variables=variables)]


async def machines(kube):
    """The name and UID of every Machine, none of which may be on its way out."""
    found = await kube.list(Machine)
    assert [each.name for each in found if each.deleting] == []
    return {each.name: each.metadata.uid for each in found}


async def assert_fit_for_cluster_api(kube):
    """Checks what its webhook asks of a MachineSet, and how its controllers find Machines."""
    sets, everything = await kube.list(MachineSet), await kube.list(Machine)
    assert sets
    for group in sets:
        deployment = await kube.get(MachineDeployment, group.owner(MachineDeployment).name)
        unique = {keys.TEMPLATE_HASH: group.metadata.labels[keys.TEMPLATE_HASH]}
        own = group.spec.selector.match_labels
        assert own.items() <= group.spec.template.metadata.labels.items()
        owned = [each.name for each in everything if group.owns(each)]
        for selector in (own, deployment.spec.selector.match_labels | unique):
            assert [each.name for each in await kube.list(Machine, labels=selector)] == owned
