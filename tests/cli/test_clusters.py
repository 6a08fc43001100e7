"""`caulk clusters`, on the CRDs that it prints itself."""

import asyncio
import json
import re
import shutil
from contextlib import suppress

import pytest

from caulk.cli.running import provide_helm
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.infrastructure import DevCluster, DevMachine
from caulk.clusters.api.machines import KubeadmConfig, Machine
from caulk.formats.merge_patch import merged
from caulk.formats.yaml import dump_all, load_all
from caulk.kube.kinds import Kind
from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.programs import cache_folder, find
from caulk.testing import ControlPlane
from tests.cli.commands import EXAMPLES, caulk, ended, started
from tests.clusters.support import UPSTREAM, World, cluster, needs_upstream, until

QUICK = ("--startup=0s", "--rest=1s")
NOT_CLUSTER_API = ("--cluster-api", EXAMPLES, "--core=/bin/true", "--bootstrap=/bin/true")
NO_HOST = {
    "clusterName": "scale-00000",
    "bootstrap": {"dataSecretName": "none"},
    "infrastructureRef": DevMachine.reference("none"),
}


@pytest.fixture(scope="module")
def control_plane():
    with ControlPlane() as plane:
        yield plane


@pytest.fixture
async def installed(control_plane):
    printed = await caulk("clusters", "manifests")
    objects = load_all(printed.out, source="manifests")
    control_plane.install([each for each in objects if each["kind"] == "CustomResourceDefinition"])
    control_plane.kubectl("apply", "--server-side", "--filename=-", input=printed.out)


@pytest.mark.long
async def test_ten_clusters_come_through_every_fault(tmp_path):
    output = tmp_path / "report.json"
    result = await caulk(
        "clusters", "scale", "--clusters=10", "--faults", "--timeout=5m", "--json", output, *QUICK
    )
    assert result.status == 0, result.out + result.err
    report = json.loads(output.read_text())
    assert [each["name"] for each in report["phases"]] == "create rest scale upgrade delete".split()  # noqa: SIM905
    assert report["leftovers"] == {"objects": [], "listeners": [], "tasks": [], "series": []}
    assert report["phases"][1]["writes"] == 0
    assert (report["duplicates"], report["objects_watched"]) == ([], 10 * (3 + 6 * 2))
    assert len(report["faults"]) == 4
    assert min(report["faults"].values()) > 0
    assert "upgrade: 10 of 10 clusters" in result.err


@pytest.mark.parametrize("planted", [pytest.param("duplicate", marks=pytest.mark.long), "leftover"])
async def test_what_is_planted_fails_the_scale_test(installed, control_plane, kube, planted):
    flags = ("--clusters=1", "--brief", "--kubeconfig", control_plane.kubeconfig, *QUICK)
    grace = "--grace=60s" if planted == "duplicate" else "--grace=1s"
    async with started("clusters", "scale", *flags, grace) as process:
        [first] = await until(lambda: kube.list(DevCluster, namespace="*"))
        place = {"namespace": first.metadata.namespace, "labels": first.metadata.labels}
        if planted == "duplicate":
            await kube.delete(await kube.create(DevCluster.__kind__("planted", **place)))
            for name in ("surplus-1", "surplus-2"):
                await kube.create(Machine.__kind__(name, **place, spec=NO_HOST))
            for name in ("surplus-1", "surplus-2"):
                await kube.delete(Machine.__kind__(name, **place))
        else:
            await kube.create(Kind("v1", "Secret")("planted", **place))
        result = await ended(process)
    assert result.status == 1, result.out + result.err
    if planted == "duplicate":
        assert f"had 2 of DevCluster, not 1: planted, {first.name}" in result.out
        assert re.search("of worker Machine, not 1: .*surplus-1, surplus-2", result.out)
        assert "Left over: 0 objects, 0 listeners, 0 tasks, 0 series" in result.out
    else:
        assert "Duplicates: 0" in result.out
        assert f"Secret {first.metadata.namespace}/planted" in result.out


async def test_the_operators_die_with_a_scale_test_that_is_killed(
    installed, control_plane, tmp_path
):
    def operators():
        return [pid for pid in processes.family_of(process.pid)[1:] if is_operator(pid)]

    def is_operator(pid):
        with suppress(SandboxError):
            return "clusters" in processes.arguments_of(pid)

    flags = "--kubeconfig", control_plane.kubeconfig, "--json", tmp_path / "report.json"
    async with started("clusters", "scale", *flags) as process:
        both = await until(lambda: len(found := operators()) == 2 and found)
        process.kill()
        await until(lambda: not any(map(is_operator, both)))
    assert not (tmp_path / "report.json").exists()


def test_a_cached_helm_is_used_and_none_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    provide_helm(fetch=False)
    assert shutil.which("helm") is None
    cached = cache_folder() / "kubernetes-helm-3.19.0/helm"
    cached.parent.mkdir(parents=True)
    cached.touch(0o755)
    provide_helm(fetch=False)
    assert shutil.which("helm") == str(cached)


async def test_the_example_runs_with_the_printed_accounts(installed, control_plane, kube):
    def flags(account):
        kubeconfig = control_plane.kubeconfig_for(account, "clusters-system")
        return "--kubeconfig", kubeconfig, "-n", kube.namespace, "--health-probe-bind-address=0"

    async def available():
        return (await kube.get(Cluster, "demo")).status.holds("Available")

    control_plane.kubectl("apply", "-n", kube.namespace, "--filename", EXAMPLES / "clusters.yaml")
    helm = await asyncio.to_thread(find, "helm")
    async with (
        started("clusters", "run", "--helm", helm, "--log-level=error", *flags("clusters")),
        started("clusters", "provider", "--log-level=error", *flags("clusters-provider")),
    ):
        await until(available)
        configs = await kube.list(KubeadmConfig, labels="cluster.x-k8s.io/set-name")
        assert [each.spec for each in configs] == [{"preKubeadmCommands": ["echo HELLO"]}] * 2
        await kube.delete(Cluster.__kind__("demo"))

        async def gone():
            return not await kube.get(Cluster, "demo")

        await until(gone)


async def test_a_misspelling_that_these_crds_admit_deletes_no_worker(installed, operate, kube):
    await (world := World(operate, kube)).start()
    await kube.create(cluster())
    await world.reaches()
    await world.quiet()
    before, workers = await world.objects(), cluster()["spec"]["topology"]["workers"]
    await world.change(workers=None, worker=workers)
    said = await world.condition("TopologyReconciled", "ReconcileFailed")
    assert said.message == "spec.topology.worker: there is no such field: did you mean workers?"
    await kube.patch(cluster(), {"spec": {"pause": True}})
    said = await world.condition("TopologyReconciled", "ReconcileFailed")
    assert said.message == "spec.pause: there is no such field: did you mean paused?"
    await world.quiet()
    assert await world.objects() == before
    await world.delete()


@needs_upstream
async def test_upstreams_crds_are_printed_fit_for_use():
    printed = await caulk("clusters", "manifests", "--only=crds", "--crds", UPSTREAM / "crds")
    crds = load_all(printed.out, source="manifests")
    assert {each["metadata"]["labels"]["cluster.x-k8s.io/v1beta2"] for each in crds} == {"v1beta2"}
    assert {v["name"] for each in crds for v in each["spec"]["versions"] if v["served"]} == {
        "v1beta2"
    }


async def test_another_projects_crds_are_left_out(tmp_path):
    own = load_all((await caulk("clusters", "manifests", "--only=crds")).out, source="manifests")
    foreign = [
        merged(own[0], {"spec": {"group": "example.com", "names": {"kind": kind}}})
        for kind in ("Cluster", "Bucket")
    ]
    (path := tmp_path / "crds.yaml").write_text(dump_all([*own, *foreign]))
    printed = await caulk("clusters", "manifests", "--only=crds", "--crds", path)
    assert load_all(printed.out, source="manifests") == own


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["scale", "--clusters=0"], "not in the range"),
        (["scale", "--json=/nonexistent/report.json"], "No such file"),
        (["scale", "--faults", "--kubeconfig", __file__], "need the sandbox"),
        (["scale", "--crds", EXAMPLES / "clusters.yaml"], "has no CRD at v1beta2 for ClusterClass"),
        (["scale", "--core", __file__], "go together"),
        (["scale", *NOT_CLUSTER_API], "is not the source of Cluster API 1.14: it has no core/"),
        (["scale", *NOT_CLUSTER_API, "--kubeconfig", __file__], "installs its own CRDs"),
        (["scale", "--stall=15s"], "more than twice --startup"),
        (["run", "--helm=/nonexistent/helm"], "is not a program"),
    ],
)
async def test_wrong_usage_starts_nothing(arguments, phrase):
    (await caulk("clusters", *arguments)).refused(2, phrase)
