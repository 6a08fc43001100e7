import asyncio
import base64
import json

import pytest

from caulk.kube.certificates import Authority
from caulk.testing import eventually
from tests.argocd.stand_in import IN_CLUSTER
from tests.argocd.support import GCP, Application, Cluster
from tests.managed.support import (
    annotate,
    copied,
    edit,
    events,
    fresh,
    gone,
    put_secret,
    ready,
    troubled,
)
from tests.support import Secret


def authority():
    return Authority().certificate.decode()


def kubeconfig(server, token):
    cluster = {"name": "c", "cluster": {"server": server, "insecure-skip-tls-verify": True}}
    context = {"name": "x", "context": {"cluster": "c", "user": "u"}}
    users = [{"name": "u", "user": {"token": token}}]
    return json.dumps({"clusters": [cluster], "users": users, "contexts": [context]})


async def test_the_reported_cluster_is_created_once_and_updated_only_on_change(
    argo, operate, kube, proxy, both_generations
):
    running = await argo.start(operate, poll=0.005)
    tls = {"insecure": False, "caDataSecretRef": await put_secret(kube, "ca", authority())}
    config = {"tlsClientConfig": tls, "execProviderConfig": GCP}
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster(config=config)))
    await eventually(lambda: events(kube, cluster))
    await argo.polls(20)
    proxy.clear()
    await argo.polls(247)
    assert proxy.writes == []
    await argo.writes_become("POST clusters")
    assert len(argo.front.transports) == 1

    await kube.patch(cluster, edit(config={"execProviderConfig": {"args": ["aws"]}}))
    sent = await argo.writes_become("PUT clusters")
    assert sent["config"]["execProviderConfig"]["args"] == ["aws"]

    await put_secret(kube, "ca", rotated := authority())
    sent = await argo.writes_become("PUT clusters")
    assert base64.b64decode(sent["config"]["tlsClientConfig"]["caData"]).decode() == rotated

    await running.stop()
    proxy.clear()
    await running.start()
    await argo.writes_become()
    assert proxy.writes == []


async def test_a_rotation_survives_a_failed_update(argo, operate, kube):
    await argo.start(operate)
    config = {"bearerTokenSecretRef": await put_secret(kube, "bearer", "first-token\n")}
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster(config=config)))
    assert (await argo.writes_become("POST clusters"))["config"]["bearerToken"] == "first-token"

    async def refuse(call):
        if call.method == "PUT":
            return 500, {"code": 2, "message": f"cannot use {call.body['config']['bearerToken']}"}
        return None

    argo.front.intercept = refuse
    await put_secret(kube, "bearer", "second-token")
    await troubled(kube, cluster, "cannot use [secret]")
    argo.front.intercept = None
    argo.front.calls.clear()
    assert (await argo.writes_become("PUT clusters"))["config"]["bearerToken"] == "second-token"
    assert len(argo.front.transports) == 1


async def test_drift_is_repaired_and_others_fields_are_kept(argo, operate, kube, both_generations):
    await argo.start(operate)
    given = argo.cluster("/", name=argo.name, labels={"ours": "", "old": "x"})
    cluster = await ready(kube, await argo.make(Cluster, given))
    server = given["server"].rstrip("/")
    await argo.writes_become("POST clusters")

    theirs = {"server": server, "name": "renamed", "clusterResources": True, "config": {}}
    await argo.do("PUT", "clusters", server, body=theirs | {"labels": {"old": "x", "theirs": "y"}})
    await argo.writes_become("PUT clusters")
    await kube.patch(cluster, edit(labels={"old": None}))
    await argo.writes_become("PUT clusters")
    seen = await argo.do("GET", "clusters", server)
    assert (seen["name"], seen["clusterResources"]) == (argo.name, True)
    assert seen["labels"] == {"ours": "", "theirs": "y"}

    await argo.do("DELETE", "clusters", server)
    await argo.writes_become("POST clusters")


async def test_a_cluster_waits_for_its_kubeconfig_and_is_deleted_without_it(
    argo, operate, kube, caplog
):
    await argo.start(operate)
    ref = {"name": "conn", "namespace": kube.namespace, "key": "value"}
    given = {"config": {"kubeconfigSecretRef": ref}}
    policies = ["Observe", "Create", "Update", "Delete"]
    cluster = await argo.make(Cluster, given, managementPolicies=policies)
    await troubled(kube, cluster, f"Secret {kube.namespace}/conn does not exist")
    assert argo.front.calls == []

    async def echo(call):
        return (400, {"code": 3, "message": str(call.body)}) if call.method == "POST" else None

    argo.front.intercept = echo
    await put_secret(kube, "conn", kubeconfig(server := argo.cluster()["server"], "s3cr3t-t0ken"))
    refused = await troubled(kube, cluster, "'bearerToken': '[secret]'")
    argo.front.intercept = None
    made = await ready(kube, cluster)
    assert "s3cr3t" not in str([refused, made, await events(kube, cluster), caplog.text])
    assert "server" not in made["spec"]["forProvider"]

    await kube.delete(Secret("conn"))
    await kube.delete(cluster)
    await gone(kube, cluster)
    assert (await argo.ask("GET", "clusters", server))[0] == 403


async def test_one_that_never_had_its_secret_deletes_no_namesake(argo, operate, kube):
    await argo.start(operate)
    await argo.do("POST", "clusters", body=argo.cluster(name=argo.name))
    ref = {"name": "conn", "namespace": kube.namespace, "key": "value"}
    cluster = await argo.make(Cluster, {"config": {"kubeconfigSecretRef": ref}})
    await troubled(kube, cluster, "does not exist")
    await kube.delete(cluster)
    await gone(kube, cluster)
    assert argo.front.calls == []


async def test_one_imported_by_name_takes_no_namesake_with_it(argo, operate, kube):
    await argo.start(operate)
    servers = [argo.cluster(path)["server"] for path in "ab"]
    for server in servers:
        await argo.do("POST", "clusters", body={"server": server, "name": argo.name, "config": {}})
    cluster = await ready(kube, await argo.make(Cluster, {"config": {}}))
    servers.remove(cluster["spec"]["forProvider"]["server"])
    await kube.delete(cluster)
    await gone(kube, cluster)
    assert argo.front.writes == ["DELETE clusters"]
    await argo.do("GET", "clusters", *servers)


async def test_a_new_server_strands_nothing(argo, operate, kube):
    await argo.start(operate)
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster("a")))
    await argo.do("POST", "clusters", body=argo.cluster("b"))
    await kube.patch(cluster, edit(server=argo.cluster("b")["server"]))
    await troubled(kube, cluster, "server cannot change from")
    await kube.delete(cluster)
    await gone(kube, cluster)
    assert [(await argo.ask("GET", "clusters", argo.cluster(x)["server"]))[0] for x in "ab"] == [
        403,
        200,
    ]


async def test_a_copy_of_an_object_does_not_delete_the_originals_cluster(argo, operate, kube):
    await argo.start(operate)
    original = await ready(kube, await argo.make(Cluster, argo.cluster("a")))
    argo.front.calls.clear()
    copy = await argo.make(Cluster, argo.cluster("b"), "-b", metadata=copied(original))
    await ready(kube, copy)
    await kube.delete(copy)
    await gone(kube, copy)
    writes = [(call.method, call.path) for call in argo.front.calls if call.method != "GET"]
    assert writes == [("POST", ["clusters"]), ("DELETE", ["clusters", argo.cluster("b")["server"]])]


async def test_references_wait_for_the_real_name_and_find_a_kubeconfigs_server(argo, operate, kube):
    await argo.start(operate)
    server, refusal = argo.cluster()["server"], (500, {"code": 2, "message": "unreachable"})
    argo.front.intercept = lambda call: asyncio.sleep(0, call.method == "POST" and refusal)
    config = {"kubeconfigSecretRef": await put_secret(kube, "conn", kubeconfig(server, "bearer"))}
    policies = ["Observe", "Create"]
    cluster = await argo.make(Cluster, {"config": config}, managementPolicies=policies)
    await troubled(kube, cluster, "unreachable")
    apps = {}
    for field in ("name", "server"):
        destination = {f"{field}Ref": {"name": argo.name}, "namespace": "default"}
        given = argo.deployment(destination=destination)
        apps[field] = await argo.make(Application, given, field, managementPolicies=["Observe"])
    await troubled(kube, apps["name"], "has no value yet")

    argo.front.intercept = None
    await kube.patch(cluster, annotate("crossplane.io/reconcile-requested-at", "now"))
    for field, app in apps.items():
        resolved = await troubled(kube, app, "does not exist")
        assert resolved["spec"]["forProvider"]["destination"][field] == server


@pytest.mark.parametrize("given", [{"name": "home"}, {}], ids=["named", "as-it-is"])
async def test_the_built_in_cluster_can_be_let_go(argo, operate, kube, given):
    await argo.start(operate)
    cluster = await argo.make(Cluster, {"server": IN_CLUSTER, "config": {}, **given})
    await ready(kube, cluster)
    await argo.writes_become(*["PUT clusters"] * len(given))
    await kube.delete(cluster)
    await gone(kube, cluster)
    assert (await argo.do("GET", "clusters", IN_CLUSTER))["name"] == "in-cluster"


async def test_reapplying_causes_no_call(argo, operate, kube):
    running = await argo.start(operate, poll=3600)
    spec = {"forProvider": argo.cluster(config={"execProviderConfig": GCP})}
    cluster = await ready(kube, await kube.apply(Cluster(argo.name, spec=spec)))
    await running.quiet()
    argo.front.calls.clear()
    for round in range(10):
        await kube.apply(Cluster(argo.name, spec=spec, annotations={"round": str(round)}))
        await running.quiet()
    assert argo.front.calls == []
    assert (await fresh(kube, cluster))["status"] == cluster["status"]

    await kube.patch(cluster, annotate("crossplane.io/reconcile-requested-at", "now"))
    await eventually(lambda: argo.front.calls)
