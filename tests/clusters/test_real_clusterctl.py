"""The real clusterctl, on caulk's controllers and CRDs."""

import asyncio
import re
import subprocess
import tempfile

import caulk
from caulk.clusters.api import definitions
from caulk.clusters.api.machines import KubeadmControlPlane, Machine, MachineDeployment
from caulk.clusters.scale import workload
from caulk.clusters.scale.workload import CREATED, SCALED, UPGRADED
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy
from tests.clusters import real
from tests.clusters.handover import machines
from tests.clusters.operators import Clusters, running
from tests.clusters.support import World, until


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


async def restart(program, kubeconfig, kube):
    """Has clusterctl replace every Machine."""

    async def replaced():
        now = {each.metadata.uid for each in await kube.list(Machine)}
        return len(now) == len(old) and now.isdisjoint(old)

    old = set((await machines(kube)).values())
    for kind in (KubeadmControlPlane, MachineDeployment):
        [group] = await kube.list(kind)
        named = f"{kind.__name__.lower()}/{group.name}"
        await clusterctl(
            program, "alpha", "rollout", "restart", named, f"--kubeconfig={kubeconfig}"
        )
    await until(replaced)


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

    async def describe_in_full(kubeconfig):
        shown = [
            f"--show-{x}" for x in ("conditions=all", "machinesets", "templates", "resourcesets")
        ]
        text = await clusterctl(
            program, "describe", "cluster", "one", *shown, "--echo", f"--kubeconfig={kubeconfig}"
        )
        print(text)
        for kind in ("MachineSet", "DevMachine", "KubeadmConfig", "DevMachineTemplate"):
            assert re.search(rf"\b{kind}\b", text)
        assert "Unknown" not in text

    with ControlPlane(crds=definitions.own()) as other, tempfile.TemporaryDirectory() as backup:
        async with (
            Proxy(other) as there,
            caulk.Client(other.kubeconfig) as moved,
            running(proxy.kubeconfig, "provider", "run"),
            running(there.kubeconfig, "provider", "run"),
        ):
            await clusters.create("one")
            await until(lambda: described(source), every=1)
            await describe_in_full(source)
            await clusterctl(program, "move", f"--kubeconfig={source}", f"--to-directory={backup}")
            await clusters.change(one=CREATED)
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

            restore = f"--from-directory={backup}", f"--to-kubeconfig={source}"
            await clusterctl(program, "move", *restore)
            await (clusters := Clusters(kube)).change(one=CREATED)
            assert await hosts(kube) == before
            await restart(program, source, kube)
            await clusters.change(one=CREATED)
            await clusters.delete("one")


def test_clusterctl_describes_moves_restores_and_restarts_a_cluster():
    real.confined(describe_and_move, real.program("CAULK_CLUSTERCTL"))
