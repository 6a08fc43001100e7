from pathlib import Path

from caulk.formats.manifests import read_manifests
from caulk.testing import eventually
from examples.addon import Addon, DaemonSet, Node, app
from tests.fleet.fake import secret
from tests.support import Secret, condition, gone, writes

SAMPLE = Path(__file__).parents[2] / "examples/addon.yaml"
PROD = {"example.com/cluster": "true", "tier": "prod"}


async def test_an_addon_is_installed_in_every_cluster_that_it_selects_and_counts_their_nodes(
    operate, kube, control_plane, far, far_plane, proxy
):
    async def agents():
        return [len(await each.list(DaemonSet, namespace="kube-system")) for each in (far, kube)]

    async def reported():
        await running.quiet()
        addon = await kube.get(Addon, "node-agent")
        return condition(addon).status, {c.cluster: c.nodes for c in addon.status.clusters}

    async def restart_changes_nothing():
        await running.stop()
        proxy.clear()
        await running.start()
        await running.quiet()
        assert writes(proxy) == []

    here = len(await kube.list(Node))
    for name, plane in (("far", far_plane), ("near", control_plane)):
        await kube.create(secret(name, plane.kubeconfig.read_bytes(), labels=PROD))
    running = await operate(app)
    [sample] = read_manifests(SAMPLE)
    addon = await kube.create(sample.object)
    assert await reported() == ("True", {"far": 0, "near": here})
    assert await agents() == [1, 1]
    await restart_changes_nothing()

    node = await far.create(Node("first"))
    broken = await kube.create(secret("broken", "", labels=PROD))
    assert await reported() == ("False", {"broken": None, "far": 1, "near": here})

    await restart_changes_nothing()

    await kube.delete(broken)
    await kube.patch(Secret("near"), {"metadata": {"labels": {"tier": "test"}}})
    assert await reported() == ("True", {"far": 1})
    assert await agents() == [1, 0]

    await kube.delete(addon)
    await eventually(gone(kube, Addon, "node-agent"))
    assert await agents() == [0, 0]
    await far.delete(node)
