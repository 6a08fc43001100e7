"""What the scale test must cope with when the controllers are Cluster API's own."""

import base64
import socket
import ssl

from aiohttp import web

import caulk
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.scale import cluster_api
from caulk.clusters.scale.faults import FaultInjector
from caulk.clusters.scale.observer import Observer
from caulk.clusters.scale.report import ScaleReport
from caulk.clusters.scale.stalls import Stalls
from tests.clusters.support import cluster, until

WEBHOOKS = caulk.Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")


def test_a_phase_gives_up_only_when_none_of_its_last_clusters_changes():
    observer, now = Observer(None), [219]
    stalls = Stalls(observer, 120, lambda: now[0])
    observer.changed = {"a": 10, "b": 100, "done": 219}
    assert stalls.give_up("create", {"a", "b"}, began=0) == set()
    now[0] = 220
    assert stalls.give_up("scale", {"a", "b"}, began=200) == set()
    assert stalls.give_up("create", set(), began=0) == set()
    assert stalls.give_up("create", {"a", "b"}, began=0) == {"a", "b"}
    assert (stalls.seconds, list(stalls.stuck)) == (120, ["a", "b"])

    report = ScaleReport(3, stuck=stalls.stuck)
    assert not report.passed
    assert "Stuck: 2 of 3 clusters\n  a in create" in report.text()


async def test_dropping_references_waits_for_a_webhook_and_counts_its_denial(kube, proxy):
    calls = []

    async def review(request):
        calls.append(asked := (await request.json())["request"])
        if asked["dryRun"] or len([each for each in calls if not each["dryRun"]]) == 1:
            return web.Response(status=503)
        verdict = {"uid": asked["uid"], "allowed": False}
        kind = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
        return web.json_response(kind | {"response": verdict})

    async def is_called():
        try:
            await kube.apply(kept | {"spec": kept["spec"] | {"paused": True}}, dry_run=True)
        except caulk.ApiError:
            return calls

    kept = cluster()
    kept["spec"]["infrastructureRef"] = DevCluster.reference("one")
    await kube.create(kept)
    authority, tls = caulk.Authority(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.server("127.0.0.1").load_into(tls)
    await (runner := web.ServerRunner(web.Server(review))).setup()
    await web.SockSite(
        runner, listener := socket.create_server(("127.0.0.1", 0)), ssl_context=tls
    ).start()
    rule = {"apiGroups": ["cluster.x-k8s.io"], "apiVersions": ["*"], "resources": ["clusters"]}
    hook = {
        "name": "references.example.com",
        "clientConfig": {
            "url": f"https://127.0.0.1:{listener.getsockname()[1]}",
            "caBundle": base64.b64encode(authority.certificate).decode(),
        },
        "rules": [rule | {"operations": ["UPDATE"]}],
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kube.namespace}},
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    configuration = await kube.create(WEBHOOKS(kube.namespace, webhooks=[hook]))
    try:
        await until(is_called)
        async with caulk.Client(
            proxy.control_plane.kubeconfig, namespace=kube.namespace, limits=caulk.Limits(retries=0)
        ) as client:
            faults = FaultInjector(proxy, client, seed=0)
            await faults.drop_references({"one": cluster()})
    finally:
        await kube.delete(configuration)
        await runner.cleanup()
    assert (faults.counts["references dropped"], faults.counts["drops denied by a webhook"]) == (
        0,
        1,
    )
    assert (await kube.get(Cluster, "one")).spec.infrastructure_ref.name == "one"


def test_a_manager_gets_topologies_its_defaults_and_ports_of_its_own():
    gates = "--gates=Pools=${POOLS:=true},Topology=${CLUSTER_TOPOLOGY:=false}"
    container = {"args": [gates], "ports": [{"name": "webhook-server", "containerPort": 9443}]}
    deployment = {"spec": {"template": {"spec": {"containers": [container]}}}}
    made = cluster_api._configured(deployment, cluster_api.BOOTSTRAP)
    [container] = made["spec"]["template"]["spec"]["containers"]
    assert container["args"][0] == "--gates=Pools=true,Topology=true"
    assert (port := container["ports"][0]["containerPort"]) != cluster_api.CORE.webhook_port
    assert f"--webhook-port={port}" in container["args"]
