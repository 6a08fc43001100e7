"""Handing clusters to and from Cluster API's real controllers, and the real clusterctl."""

import asyncio
import re
import subprocess
import tempfile
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import caulk
from caulk.clusters.api import definitions, keys
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.machines import KubeadmControlPlane, Machine, MachineDeployment, MachineSet
from caulk.clusters.scale import workload
from caulk.clusters.scale.cluster_api import ClusterApi
from caulk.clusters.scale.process import ScaleOperator
from caulk.clusters.scale.workload import CREATED, SCALED, UPGRADED, Shape
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.operator_process import OperatorProcess
from caulk.sandbox.proxy import Proxy
from tests.clusters import real
from tests.clusters.handover import machines, patched_class
from tests.clusters.support import World, by_hand, until, workers


@asynccontextmanager
async def running(kubeconfig, *commands):
    with ExitStack() as cleanup:
        operators = [ScaleOperator(each, [f"--kubeconfig={kubeconfig}"]) for each in commands]
        for each in operators:
            cleanup.callback(each.kill)
            await each.start_serving()
        try:
            yield
        finally:
            print(*(each.output for each in operators), sep="\n")


@asynccontextmanager
async def real_control_plane(kubeconfig, program):
    """Cluster API's KubeadmControlPlane controller, whose webhooks nothing calls."""
    with tempfile.TemporaryDirectory() as folder:
        identity = caulk.Authority().server("127.0.0.1")
        Path(folder, "tls.crt").write_bytes(identity.certificate)
        Path(folder, "tls.key").write_bytes(identity.key)
        flags = [
            *(f"--kubeconfig={kubeconfig}", "--feature-gates=ClusterTopology=true"),
            *(f"--webhook-cert-dir={folder}", "--webhook-port=9445"),
            *("--health-addr=127.0.0.1:9442", "--diagnostics-address=0"),
            "--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields",
        ]
        (process := OperatorProcess([str(program), *flags], {})).start()
        try:
            yield process
        finally:
            process.kill()
            print(process.output[-8000:])


@asynccontextmanager
async def cluster_api(proxy, release):
    async with ClusterApi(proxy, release) as programs:
        try:
            yield
        finally:
            print(*(each.process.output[-8000:] for each in programs.containers.values()))
    await asyncio.to_thread(proxy.control_plane.install, release.crds())


class Clusters:
    """Clusters that pass from one set of controllers to the next."""

    def __init__(self, kube):
        self.kube, self.shapes, self._world = kube, {}, World(None, kube)
        self._machines = {}

    async def create(self, *names):
        for name in names:
            await self.kube.create(CREATED.manifest(name))
        await self._reach(dict.fromkeys(names, CREATED))

    async def change(self, **shapes):
        for name, shape in shapes.items():
            await self.kube.patch(Cluster.__kind__(name), {"spec": shape.manifest(name)["spec"]})
        await self._reach(shapes)

    async def delete(self, *names):
        await asyncio.gather(*map(self._world.delete, names))
        self.shapes = {name: shape for name, shape in self.shapes.items() if name not in names}

    async def label(self, **labels):
        """Waits until every controller has acted on these workers' labels, and on no others."""

        async def spread():
            found = [
                each
                for kind in (MachineDeployment, MachineSet, Machine)
                for each in await self.kube.list(kind)
                if keys.CONTROL_PLANE not in each.metadata.labels
            ]
            said = [{k: v for k, v in x.metadata.labels.items() if "under-" in k} for x in found]
            return said == [labels] * len(found)

        for name, shape in self.shapes.items():
            entry = {"name": "md-0", "replicas": shape.workers, "metadata": {"labels": labels}}
            await self._world.change(name, workers=workers(entry))
        marks = dict.fromkeys(("under-caulk", "under-capi")) | labels
        marked = {"metadata": {"labels": marks}}
        plain = MachineDeployment.__kind__("plain")
        await self.kube.patch(plain, marked | {"spec": {"template": marked}})
        await until(spread)
        await self._reach({})

    async def leave(self, whose):
        await self.label(**{f"under-{whose}": "yes"})
        self._machines = await machines(self.kube)

    async def take_over(self, whose):
        await self.label(**{f"under-{whose}": "yes"})
        assert await machines(self.kube) == self._machines

    async def _reach(self, shapes):
        self.shapes |= shapes
        for name, shape in self.shapes.items():
            await self._world.reaches(shape, name)


async def hand_over(proxy, kube, release):
    admin, clusters = proxy.control_plane.kubeconfig, Clusters(kube)
    for each in (*patched_class(), *by_hand("plain", "1.33.0")):
        await kube.create(each)
    async with running(admin, "provider"):
        async with running(admin, "run"):
            await clusters.create("ours", "back")
            await World(None, kube).condition("Available", "Available", "plain")
            await clusters.leave("caulk")

        async with cluster_api(proxy, release), running(admin, "control-plane"):
            await clusters.take_over("capi")
            await clusters.change(ours=SCALED)
            await clusters.change(ours=UPGRADED)
            await clusters.delete("ours")
            await clusters.create("theirs", "untouched")
            await clusters.leave("capi")

        async with running(admin, "run"):
            await clusters.take_over("caulk")
            await clusters.delete("untouched", "plain")
            await clusters.change(theirs=SCALED, back=Shape(CREATED.version, 0))
            await clusters.change(theirs=UPGRADED, back=UPGRADED)
            await clusters.delete("theirs", "back")
    left = [each.name for kind in definitions.KINDS for each in await kube.list(kind)]
    assert left == [workload.NAME] * 5


def test_clusters_are_handed_over_in_both_directions():
    real.confined(hand_over)


async def take_over_a_control_plane(proxy, kube, release, program):
    """Cluster API's control plane gets as far as its Secrets and one Machine, for want of etcd."""
    admin, world = proxy.control_plane.kubeconfig, World(None, kube)
    for each in workload.cluster_class(0):
        await kube.create(each)

    async def started():
        theirs.check()
        hosts = [each.spec.provider_id for each in await kube.list(Machine)]
        return hosts and all(hosts) and await kube.get(Secret, "one-kubeconfig")

    async with running(admin, "provider"):
        async with cluster_api(proxy, release), real_control_plane(admin, program) as theirs:
            await kube.create(CREATED.manifest("one"))
            await until(started)
        before, authority = await machines(kube), (await kube.get(Secret, "one-ca")).data

        async with running(admin, "run"):
            await world.reaches()
            [kept] = await kube.list(Machine, labels=keys.CONTROL_PLANE)
            assert before.items() <= (await machines(kube)).items()
            assert kept.name in before
            assert (await kube.get(Secret, "one-ca")).data == authority
            for each in (kept, *await kube.list(KubeadmControlPlane)):
                assert [x.type for x in each.status.conditions if x.status == "Unknown"] == []
            await world.delete()


def test_what_cluster_apis_control_plane_made_is_taken_over():
    real.confined(take_over_a_control_plane, real.program("CAULK_CAPI_CONTROL_PLANE"))


async def clusterctl(program, *arguments):
    with tempfile.TemporaryDirectory() as home:
        process = await asyncio.create_subprocess_exec(
            *(program, *arguments, "--namespace=default"),
            env={"HOME": home, "CLUSTERCTL_DISABLE_VERSIONCHECK": "true"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    return output


async def hosts(kube):
    return {each.name: each.spec.provider_id for each in await kube.list(Machine)}


async def describe_and_move(proxy, kube, _, program):
    source, clusters = proxy.control_plane.kubeconfig, Clusters(kube)
    for each in workload.cluster_class(0):
        await kube.create(each)

    async def described(kubeconfig):
        arguments = "describe", "cluster", "one", "--grouping=false", f"--kubeconfig={kubeconfig}"
        text = await clusterctl(program, *arguments)
        print(text)
        # The columns are the replicas, and those that are available, ready and up to date.
        return re.findall(r"Machine \S+ v\S+\s+(\d)\s+(\d)\s+(\d)\s+(\d)", text) == [("1",) * 4] * 2

    with ControlPlane(crds=definitions.own()) as other:
        async with (
            Proxy(other) as there,
            caulk.Client(other.kubeconfig) as moved,
            running(proxy.kubeconfig, "provider", "run"),
            running(there.kubeconfig, "provider", "run"),
        ):
            await clusters.create("one")
            await until(lambda: described(source), every=1)
            before, objects = await hosts(kube), await World(None, kube).objects()
            proxy.clear()
            target = f"--to-kubeconfig={other.kubeconfig}"
            await clusterctl(program, "move", f"--kubeconfig={source}", target)
            assert [x for kind in definitions.KINDS for x in await kube.list(kind)] == []

            clusters = Clusters(moved)
            await clusters.change(one=CREATED)
            await until(lambda: described(other.kubeconfig), every=1)
            assert await hosts(moved) == before
            assert (await World(None, moved).objects()).keys() == objects.keys()
            assert [x.path for x in (*proxy.writes, *there.writes) if x.verb == "delete"] == []
            await clusters.change(one=SCALED)
            await clusters.change(one=UPGRADED)
            await clusters.delete("one")


def test_clusterctl_describes_and_moves_a_cluster():
    real.confined(describe_and_move, real.program("CAULK_CLUSTERCTL"))
