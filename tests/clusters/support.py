"""Both operators on a real control plane, and what a test asks of them."""

import asyncio
import inspect
import re
from pathlib import Path

import pytest

from caulk.clusters import app
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.definitions import KINDS
from caulk.clusters.api.infrastructure import DevCluster, DevMachineTemplate
from caulk.clusters.api.machines import (
    KubeadmConfigTemplate,
    KubeadmControlPlane,
    MachineDeployment,
)
from caulk.clusters.provider import app as provider_app
from caulk.clusters.scale import workload
from caulk.clusters.scale.observer import Observer
from caulk.formats.merge_patch import merged
from caulk.formats.yaml import load_all
from caulk.sandbox.programs import find
from caulk.testing import eventually

UPSTREAM = Path(__file__).parents[3] / "shared" / "upstream" / "cluster-api"
PATIENCE = 400

needs_upstream = pytest.mark.skipif(not UPSTREAM.exists(), reason="Cluster API's files are absent")


def upstream(name, **variables):
    """One of its templates, with the variables filled in as clusterctl does."""
    text = (UPSTREAM / "templates" / f"{name}.yaml").read_text()
    text = re.sub(r"\$\{(\w+)(?::[=-]([^}]*))?\}", lambda m: str(variables.get(m[1], m[2])), text)
    return load_all(text, source=name)


def cluster(name="one", shape=workload.CREATED, **topology):
    return merged(shape.manifest(name), {"spec": {"topology": topology}})


def workers(*entries):
    return {"machineDeployments": [{"class": "worker", **each} for each in entries]}


def cluster_class(name=workload.NAME, **spec):
    return merged(workload.cluster_class(0)[-1], {"metadata": {"name": name}, "spec": spec})


def by_hand(name="one", version=workload.CREATED.version):
    """A cluster without a topology, of two Machines, which uses the class's templates."""
    hosts = {"infrastructureRef": DevMachineTemplate.reference(workload.NAME)}
    machine = {"clusterName": name, "version": version, **hosts}
    machine["bootstrap"] = {"configRef": KubeadmConfigTemplate.reference(workload.NAME)}
    specs = {
        MachineDeployment: {"clusterName": name, "selector": {}, "template": {"spec": machine}},
        KubeadmControlPlane: {"version": version, "machineTemplate": {"spec": hosts}},
        DevCluster: {"backend": {"inMemory": {}}},
        Cluster: {
            "infrastructureRef": DevCluster.reference(name),
            "controlPlaneRef": KubeadmControlPlane.reference(name),
        },
    }
    return [kind.__kind__(name, spec=spec) for kind, spec in specs.items()]


def patch(kind, roles, *operations, name="patch", **more):
    selector = {"apiVersion": kind.__kind__.api_version, "kind": kind.__name__}
    definition = {"selector": selector | {"matchResources": roles}, "jsonPatches": [*operations]}
    return {"name": name, "definitions": [definition], **more}


def variable(name, *, required=False, **schema):
    return {"name": name, "required": required, "schema": {"openAPIV3Schema": schema}}


async def until(check, every=0.1):
    __tracebackhide__ = True

    async def unhurried():
        await asyncio.sleep(every)
        result = check()
        return await result if inspect.isawaitable(result) else result

    return await eventually(unhurried, timeout=PATIENCE)


class World:
    def __init__(self, operate, kube):
        self._operate, self.kube = operate, kube

    async def start(self, *manifests, **settings):
        """With a class whose machines take no time, unless others are given."""
        for each in manifests or workload.cluster_class(0):
            await self.kube.create(each)
        settings["check_permissions"] = False  # which is slow; the server enforces them anyway
        helm = await asyncio.to_thread(find, "helm")
        apps = app.build(helm), provider_app.build()
        for controller in (each for one in apps for each in one._spec.controllers):
            controller.tolerated |= {"blocking"}  # as on a busy machine any line may seem to be
        self.controllers, self.provider = [await self._operate(each, **settings) for each in apps]

    async def quiet(self):
        for each in (self.controllers, self.provider, self.controllers):
            await each.quiet(timeout=PATIENCE)

    async def change(self, name="one", **topology):
        await self.kube.patch(Cluster.__kind__(name), {"spec": {"topology": topology}})

    async def reaches(self, shape=workload.CREATED, name="one"):
        observer = Observer(self.kube)

        async def reached():
            found = observer.clusters[name] = await self.kube.get(Cluster, name)
            return shape.is_reached_by(found) and await observer.has_nodes(name, shape) and found

        try:
            return await until(reached)
        except AssertionError:
            pytest.fail(f"{name} is not {shape}: {observer.trouble(name)}")

    async def condition(self, type, reason, name="one", kind=Cluster):
        """Waits until it is said of the present generation."""
        seen = [None]

        async def said():
            found = await self.kube.get(kind, name)
            seen[0] = condition = found and found.status.condition(type)
            current = condition and condition.observed_generation == found.metadata.generation
            return current and condition.reason == reason and condition

        try:
            return await until(said)
        except AssertionError:
            pytest.fail(f"{type} of {name} is not {reason}: {seen[0]}")

    async def objects(self, name="one"):
        """The resource version of each that bears a Cluster's name, by kind and name."""
        labels = {"cluster.x-k8s.io/cluster-name": name}
        return {
            (kind.__name__, each.name): each.metadata.resource_version
            for kind in (*KINDS, Secret)
            for each in await self.kube.list(kind, labels=labels)
            if kind is not Cluster
        }

    async def delete(self, name="one"):
        async def gone():
            return not await self.kube.get(Cluster, name) and not await self.objects(name)

        await self.kube.delete(Cluster.__kind__(name))
        await until(gone)
