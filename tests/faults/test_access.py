"""Credentials and permissions that change under a running operator."""

import asyncio
import json

import caulk
from caulk.testing import eventually

RoleBinding = caulk.Kind("rbac.authorization.k8s.io/v1", "RoleBinding")
ServiceAccount = caulk.Kind("v1", "ServiceAccount")


def refused(proxy, status):
    return {request.resource for request in proxy.requests if request.status == status}


async def test_a_token_that_is_revoked_is_replaced_from_its_file(
    town, operate, proxy, kube, control_plane, tmp_path
):
    async def issue():
        token.write_text(await asyncio.to_thread(control_plane.token_for, "shops", kube.namespace))

    token, kubeconfig = tmp_path / "token", tmp_path / "kubeconfig"
    config = json.loads(proxy.kubeconfig.read_text())
    config["users"][0]["user"] = {"tokenFile": str(token)}
    kubeconfig.write_text(json.dumps(config))
    await issue()
    await town.start(operate, kubeconfig=kubeconfig)
    await town.begin()

    def revoked():  # the server remembers a good token for ten seconds
        proxy.cut_watches(resource="shops")
        return refused(proxy, 401)

    await kube.delete(ServiceAccount("shops"))
    await eventually(revoked, timeout=60)
    proxy.cut_watches()
    await town.change_everything()
    await issue()
    await town.comes_right()
    await town.ends_empty()


async def test_permission_is_named_while_withdrawn_and_used_once_restored(
    town, operate, proxy, kube, caplog
):
    await town.start(operate)
    await town.begin()
    bindings = [*await kube.list(RoleBinding), *await kube.list(RoleBinding, namespace=town.street)]
    for binding in bindings:
        await kube.delete(binding)

    def locked_out():
        proxy.cut_watches()
        return refused(proxy, 403) >= {"shops", "configmaps", "secrets"}

    await eventually(locked_out)
    await town.change_everything()
    await eventually(lambda: 'Grant the rule {apiGroups: ["faults.caulk.dev"]' in caplog.text)
    for binding in bindings:
        del binding["metadata"]["resourceVersion"]
        await kube.create(binding)
    await town.comes_right()
    await town.ends_empty()
