"""Clusters that are described in a namespace which forbids the operator from its start."""

import caulk
from caulk.fleet import departures
from caulk.kube import watch
from caulk.testing import eventually
from tests.fleet.fake import secret
from tests.support import ConfigMap, Secret, Widget, gone, names, widget

Role = caulk.Kind("rbac.authorization.k8s.io/v1", "Role")


async def restart_without_secrets(rig, kube, namespace):
    """Returns the Role as it was."""

    async def refused():
        try:
            await rig.app.client.list(Secret, namespace=namespace)
        except caulk.Forbidden:
            return True

    [role] = await kube.list(Role, namespace=namespace)
    rules = [
        {**rule, "resources": [each for each in rule["resources"] if each != "secrets"] or ["none"]}
        for rule in role["rules"]
    ]
    await kube.patch(role, {"rules": rules})
    await eventually(refused)
    await rig.running.stop()
    await rig.running.start()
    return role


async def test_they_are_not_taken_for_gone(
    rig, kube, far, far_proxy, elsewhere, monkeypatch, caplog
):
    async def install(obj, ctx):
        for cluster in rig.remote.clusters(ctx, namespace="*"):
            await ctx.apply(ConfigMap(f"for-{cluster.name}"))
            there = await rig.remote(ctx, cluster)
            await there.apply(ConfigMap("agent"))
        await ctx.prune(ConfigMap)

    monkeypatch.setattr(departures, "RETURN_TIMEOUT", 0)
    monkeypatch.setattr(watch, "LONGEST_DELAY", 0.5)
    described = secret("far", far_proxy.kubeconfig.read_bytes())
    described["metadata"]["namespace"] = elsewhere
    await kube.create(described)
    settings = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(install, home={"owns": [ConfigMap]}, owns=[ConfigMap], settings=settings)
    await rig.create(widget())
    role = await restart_without_secrets(rig, kube, elsewhere)
    await eventually(lambda: "Pruned nothing" in caplog.text)
    assert names(await kube.list(ConfigMap)) == ["for-far"]

    await kube.delete(widget())
    await rig.until_ready("NamespaceForbidden")
    assert names(await far.list(ConfigMap)) == ["agent"]
    await kube.patch(role, {"rules": role["rules"]})
    await eventually(gone(kube, Widget, "w"))
    assert await far.list(ConfigMap) == []
