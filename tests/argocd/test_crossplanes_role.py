"""The provider as Crossplane runs it: with no arguments, and under the role that it grants."""

import asyncio

from caulk import Kind
from caulk.argocd.app import build
from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from tests.argocd.support import ANYWHERE, Project, Token, Usage
from tests.cli.commands import started
from tests.managed.support import gone, ready, secret_data

RBAC = "rbac.authorization.k8s.io"
Lease = Kind("coordination.k8s.io/v1", "Lease")


def granted(crds):
    """Crossplane's RBAC manager gives a provider these rules. None deletes one of its own kinds."""
    groups = sorted({crd["spec"]["group"] for crd in crds})
    plurals = sorted({crd["spec"]["names"]["plural"] for crd in crds})
    statuses = [f"{each}/status" for each in plurals]
    rules = [
        (groups, [*plurals, *statuses], "get list watch create update patch"),
        (groups, ["*/finalizers"], "update"),
        (["", Lease.group], ["secrets", "configmaps", "events", "leases"], "*"),
    ]
    return [{"apiGroups": g, "resources": r, "verbs": verbs.split()} for g, r, verbs in rules]


async def test_a_resources_whole_life_needs_nothing_else(argo, kube, control_plane, proxy):
    crds, name = definitions(build()), kube.namespace
    await asyncio.to_thread(control_plane.install, crds)
    role = await kube.create(Kind(f"{RBAC}/v1", "ClusterRole")(name, rules=granted(crds)))
    binding = await kube.create(
        Kind(f"{RBAC}/v1", "ClusterRoleBinding")(
            name,
            roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
            subjects=[{"kind": "ServiceAccount", "name": "provider", "namespace": name}],
        )
    )
    login = await asyncio.to_thread(proxy.kubeconfig_for, "provider", name)
    flags = "--kubeconfig", login, "--health-probe-bind-address=0", "--log-level=error"
    config = await argo.configure()
    project = await argo.make(Project, {**ANYWHERE, "roles": [{"name": "ci"}]})

    async with started("argocd", "run", *flags, LEADER_ELECTION="true"):
        await eventually(lambda: argo.front.calls, timeout=120)
        await ready(kube, project)
        secret = {"name": "issued", "namespace": name}
        given = {"project": name, "role": "ci"}
        token = await ready(kube, await argo.make(Token, given, writeConnectionSecretToRef=secret))
        assert (await secret_data(kube, "issued"))["token"]
        assert await kube.get(Lease, "crossplane-leader-election-provider-argocd")
        for each in (token, project, config):
            await kube.delete(each)
            await gone(kube, each)

    async def usages_have_gone():
        return not await kube.list(Usage)

    await eventually(usages_have_gone)
    assert [each for each in proxy.requests if each.status == 403] == []
    for each in (binding, role):
        await kube.delete(each)
