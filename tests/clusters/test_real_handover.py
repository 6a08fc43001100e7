"""Handing clusters to and from Cluster API's real controllers."""

import asyncio
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import caulk
from caulk.clusters.api import definitions, keys
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.machines import KubeadmControlPlane, Machine, MachineSet
from caulk.clusters.scale import workload
from caulk.clusters.scale.cluster_api import ClusterApi
from caulk.clusters.scale.workload import CREATED, SCALED, UPGRADED, Shape
from caulk.formats.yaml import dump_all
from caulk.sandbox.operator_process import OperatorProcess
from tests.cli.commands import caulk as command
from tests.clusters import real
from tests.clusters.handover import machines, patched_class
from tests.clusters.operators import Clusters, running
from tests.clusters.support import World, by_hand, needs_upstream, until, upstream, workers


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
    # This is the step of docs/clusters-handover.md that follows the deletion of the webhooks.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crds.yaml").write_text(dump_all(release.crds()))
        printed = await command("clusters", "manifests", "--crds", folder)
    apply = "apply", "--server-side", "--force-conflicts", "--filename=-"
    await asyncio.to_thread(proxy.control_plane.kubectl, *apply, input=printed.out)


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


def quick_start():
    """Cluster API's quick-start class, less its MachinePools and all that concerns Docker."""
    cluster_class, *templates = upstream("clusterclass-quick-start")
    spec = cluster_class["spec"]
    del spec["workers"]["machinePools"]
    spec["patches"] = [each for each in spec["patches"] if each["name"] != "customImage"]
    for each in templates:
        if "backend" in (own := each["spec"]["template"]["spec"]):
            own["backend"] = {"inMemory": {}}
    return [*(x for x in templates if x["kind"] != "DevMachinePoolTemplate"), cluster_class]


async def hand_over_the_quick_start(proxy, kube, release):
    admin, world = proxy.control_plane.kubeconfig, World(None, kube)

    async def create(name):
        [manifest] = upstream(
            "cluster-template-development",
            CLUSTER_NAME=name,
            NAMESPACE=kube.namespace,
            KUBERNETES_VERSION=CREATED.version,
            CONTROL_PLANE_MACHINE_COUNT=3,
            WORKER_MACHINE_COUNT=1,
        )
        manifest["spec"]["topology"]["variables"][1:] = [
            {"name": "etcdImageTag", "value": "3.5.3-0"},
            {"name": "podSecurityStandard", "value": {"enforce": "privileged"}},
        ]
        await kube.create(manifest)

    async def settled(whose):
        """A label reaches every Machine only once these controllers have rendered the class."""

        async def reached():
            found = await kube.list(Machine)
            return len(found) == 4 * len(names) and all(
                x.metadata.labels.get("under") == whose
                and x.available
                and x.status.holds("UpToDate")
                for x in found
            )

        marked = {"metadata": {"labels": {"under": whose}}}
        entry = {"class": "default-worker", "name": "md-0", "replicas": 1, **marked}
        for name in (names := [each.name for each in await kube.list(Cluster)]):
            await world.change(name, controlPlane=marked, workers=workers(entry))
        await until(reached)
        rendered = [each.spec.kubeadm_config_spec for each in await kube.list(KubeadmControlPlane)]
        assert all('enforce: "privileged"' in each["files"][0]["content"] for each in rendered)
        assert rendered == rendered[:1] * len(names)
        assert len(await kube.list(MachineSet)) == len(names)
        return await machines(kube)

    for each in quick_start():
        await kube.create(each)
    async with running(admin, "provider"):
        async with running(admin, "run"):
            await create("ours")
            ours = await settled("caulk")
        async with cluster_api(proxy, release), running(admin, "control-plane"):
            await create("theirs")
            both = await settled("cluster-api")
            assert ours.items() <= both.items()
        async with running(admin, "run"):
            assert await settled("caulk") == both
            await asyncio.gather(world.delete("ours"), world.delete("theirs"))


@needs_upstream
def test_both_sides_render_the_quick_start_class_alike():
    real.confined(hand_over_the_quick_start)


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
