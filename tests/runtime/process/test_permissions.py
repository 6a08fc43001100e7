"""The check of permissions at start-up, and the role that is printed."""

import asyncio
import json
import logging
import resource
import sys

import pytest

import caulk
from caulk.kube.authorization import Permission, denied
from caulk.runtime import manifests
from caulk.testing import ControlPlane, Proxy, eventually
from tests.runtime.support import FLAT, Flat
from tests.support import Namespace, Secret, Service

RBAC = "rbac.authorization.k8s.io"
Role, RoleBinding = (caulk.Kind(f"{RBAC}/v1", kind) for kind in ("Role", "RoleBinding"))


async def nothing(obj, ctx):
    pass


def reviews(proxy, kind):
    return [each for each in proxy.requests if each.resource == f"selfsubject{kind}reviews"]


def rule(group, resources, verbs, **more):
    return {"apiGroups": [group], "resources": resources, "verbs": verbs, **more}


async def grant(kube, *rules):
    """To the account "op" in the test's namespace."""
    await kube.create(Role("op", rules=list(rules)))
    await kube.create(
        RoleBinding(
            "op",
            roleRef={"apiGroup": RBAC, "kind": "Role", "name": "op"},
            subjects=[{"kind": "ServiceAccount", "name": "op", "namespace": kube.namespace}],
        )
    )


async def until_granted(client, permission):
    async def granted():
        return not await denied(client._api, [permission])

    await eventually(granted)


async def test_it_takes_one_review_for_each_namespace_and_they_are_made_together(rig, kube, proxy):
    namespaces = [f"{kube.namespace}-{n}" for n in range(4)]
    for name in namespaces:
        await kube.create(Namespace(name))

    def of_a_namespace(request):
        return kube.namespace.encode() in request.body

    with proxy.hold(resource="selfsubjectrulesreviews", where=of_a_namespace, times=None) as held:
        starting = asyncio.create_task(
            rig.start(nothing, owns=[Secret, Service], settings={"namespaces": namespaces})
        )
        await held.hit(4)
    await starting
    assert (len(reviews(proxy, "rules")), reviews(proxy, "access")) == (5, [])


async def test_rights_in_the_whole_cluster_take_one_review(rig, kube, proxy, elsewhere):
    await rig.start(nothing, settings={"namespaces": [kube.namespace, elsewhere], "admin": True})
    assert (len(reviews(proxy, "rules")), reviews(proxy, "access")) == (1, [])


async def test_rules_are_read_as_the_server_reads_them(kube, proxy, elsewhere):
    await grant(
        kube,
        rule("", ["secrets"], ["get"], resourceNames=["one"]),
        rule("", ["pods", "nodes"], ["list"]),
        rule("*", ["*/status"], ["patch"]),
        rule("apps", ["*"], ["watch"]),
        rule("batch", ["jobs"], ["*"]),
    )
    wanted = [
        Permission(group, resource, namespace, verb)
        for group, resource in [
            ("", "secrets"),
            ("", "pods"),
            ("", "pods/status"),
            ("", "nodes"),
            ("apps", "deployments/scale"),
            ("batch", "jobs"),
            ("batch", "jobs/status"),
        ]
        for namespace in (kube.namespace, elsewhere, "")
        for verb in ("get", "list", "watch", "patch")
    ]
    async with caulk.Client(proxy.kubeconfig_for("op", kube.namespace)) as client:
        await until_granted(client, Permission("", "pods", kube.namespace, "list"))
        by_rules = await denied(client._api, wanted)
        assert not reviews(proxy, "access")
        proxy.reject(status=403, resource="selfsubjectrulesreviews", times=None)
        assert by_rules == await denied(client._api, wanted)
    assert len(wanted) - len(by_rules) == 9


async def test_what_a_webhook_authorizer_allows_is_not_called_missing(tmp_path):
    """It cannot list its rules. This one lets the operator read ConfigMaps in namespace a."""

    async def authorize(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = int(head.partition(b"content-length:")[2].split()[0])
        review = json.loads(await reader.readexactly(length))
        asked = review["spec"].get("resourceAttributes", {})
        allowed = (asked.get("resource"), asked.get("namespace")) == ("configmaps", "a")
        body = json.dumps({**review, "status": {"allowed": allowed}}).encode()
        writer.write(
            b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json\r\n"
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        writer.close()

    async with await asyncio.start_server(authorize, "127.0.0.1", 0) as server:
        address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        (config := tmp_path / "authorizer").write_text(
            json.dumps(
                {
                    "clusters": [{"name": "c", "cluster": {"server": address}}],
                    "contexts": [{"name": "c", "context": {"cluster": "c"}}],
                    "current-context": "c",
                }
            )
        )
        plane = ControlPlane(
            api_server_flags=[
                "--authorization-mode=Webhook",  # which adds to RBAC
                "--authorization-webhook-version=v1",
                f"--authorization-webhook-config-file={config}",
            ]
        )
        await asyncio.to_thread(plane.__enter__)
        try:
            kubeconfig = await asyncio.to_thread(plane.kubeconfig_for, "op", "default")
            wanted = [Permission("", r, n, "list") for r in ("configmaps", "pods") for n in "ab"]
            async with caulk.Client(kubeconfig) as client:
                assert await denied(client._api, wanted) == set(wanted[1:])
        finally:
            plane.__exit__()


def verbs_on(app, resource):
    [role] = [each for each in manifests.rbac(app, caulk.Settings(), "op", "x") if "rules" in each]
    return [verb for r in role["rules"] if resource in r["resources"] for verb in r["verbs"]]


async def test_the_role_lets_a_status_be_written_to_a_kind_without_the_subresource(
    rig, kube, control_plane, caplog
):
    async def reconcile(flat, ctx):
        ctx.condition("Read", True, "Done")

    await asyncio.to_thread(control_plane.install, [FLAT])
    await rig.start(reconcile, kind=Flat)
    await rig.create(Flat("n"))
    assert [c["type"] for c in (await kube.get(Flat, "n"))["status"]["conditions"]] == ["Read"]
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]


def test_a_built_in_kind_is_not_made_writable_for_its_status():
    app = caulk.Operator("secrets")
    app.controller(Secret).reconcile(nothing)
    assert verbs_on(app, "secrets") == ["get", "list", "watch"]


async def test_an_earlier_role_without_patch_starts_with_a_warning(
    kube, control_plane, proxy, caplog
):
    await asyncio.to_thread(control_plane.install, [FLAT])
    await grant(
        kube,
        rule(Flat.group, ["flats"], ["get", "list", "watch"]),
        rule(Flat.group, ["flats/status"], ["patch"]),
    )
    kubeconfig = proxy.kubeconfig_for("op", kube.namespace)
    async with caulk.Client(kubeconfig) as client:
        await until_granted(client, Permission(Flat.group, "flats", kube.namespace, "list"))
    app = caulk.Operator("flats")
    app.controller(Flat).reconcile(nothing)
    async with app.running(caulk.Settings(kubeconfig=kubeconfig, namespaces=[kube.namespace])):
        assert f"resources: [flats], verbs: [patch]}} in namespace {kube.namespace}" in caplog.text


MANY_WATCHES = """
import asyncio, resource, sys, caulk

resource.setrlimit(resource.RLIMIT_NOFILE, (64, int(sys.argv[2])))
app = caulk.Operator("many")

@app.controller(caulk.Kind("v1", "ConfigMap"), owns=[caulk.Kind("v1", "Secret")]).reconcile
async def reconcile(page, ctx):
    pass

async def main():
    settings = caulk.Settings(kubeconfig=sys.argv[1], namespaces=[f"n{n}" for n in range(40)])
    async with app.running(settings):
        print(flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


async def with_many_watches(proxy: Proxy, hard_limit):
    pipe = asyncio.subprocess.PIPE
    arguments = ("-c", MANY_WATCHES, proxy.kubeconfig, str(hard_limit))
    return await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdin=pipe, stdout=pipe, stderr=pipe
    )


@pytest.mark.skipif(resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 512, reason="few descriptors")
async def test_the_soft_limit_on_descriptors_is_raised_for_many_watches(proxy):
    operator = await with_many_watches(proxy, hard_limit=256)
    try:
        await proxy.until(lambda: len(proxy.watches) == 80)
        await operator.stdout.readline()
    finally:
        _, complaints = await operator.communicate(b"")
    assert (operator.returncode, complaints) == (0, b"")


async def test_a_hard_limit_that_cannot_suffice_stops_the_start(proxy):
    operator = await with_many_watches(proxy, hard_limit=100)
    _, complaints = await operator.communicate(b"")
    assert b"ConfigError: 80 watches" in complaints
    assert b"need 176 file descriptors in all, and the limit is 100" in complaints
