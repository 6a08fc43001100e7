"""What the scale test must cope with when the controllers are Cluster API's own."""

import asyncio
import base64
import socket
import ssl

import msgspec
import pytest
from aiohttp import web

import caulk
from benchmarks.suites import clusters_peer
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.scale import cluster_api
from caulk.clusters.scale.admission import Submissions
from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.faults import FaultInjector
from caulk.clusters.scale.observer import Observer
from caulk.clusters.scale.report import Phase, ProcessUse, ScaleReport
from caulk.clusters.scale.stalls import Stalls
from caulk.clusters.scale.workload import CREATED, UPGRADED
from tests.clusters.support import PATIENCE, cluster, until

WEBHOOKS = caulk.Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")


def test_a_phase_gives_up_only_when_no_cluster_and_no_part_of_one_changes():
    observer, parts, now = Observer(None), Duplicates(None), [219]
    stalls = Stalls(observer, parts, 120, lambda: now[0])
    observer.changed = {"a": 10, "b": 10, "done": 100}
    assert stalls.give_up("create", {"a", "b"}, began=0) == set()
    now[0], parts.changed = 220, 101
    assert stalls.give_up("delete", {"a", "b"}, began=0) == set()
    parts.changed = 100
    assert stalls.give_up("scale", {"a", "b"}, began=200) == set()
    assert stalls.give_up("create", set(), began=0) == set()
    assert stalls.give_up("create", {"a", "b"}, began=0) == {"a", "b"}
    assert (stalls.seconds, list(stalls.stuck)) == (120, ["a", "b"])

    report = ScaleReport(3, stuck=stalls.stuck)
    assert not report.passed
    assert "Stuck: 2 of 3 clusters\n  a in create" in report.text()


async def test_a_part_that_comes_or_goes_is_a_change(kube):
    async with (parts := Duplicates(kube)).watching():
        made = await kube.create(DevCluster.__kind__("one", spec={"backend": {"inMemory": {}}}))
        came = await until(lambda: parts.changed)
        await kube.delete(made)
        await until(lambda: parts.changed > came)


def test_a_stuck_cluster_that_catches_up_is_told_from_one_that_does_not():
    counts = {"availableReplicas": 1, "upToDateReplicas": 1}
    counts["versions"] = [{"version": CREATED.version, "replicas": 1}]
    true = [{"type": x, "status": "True", "reason": x} for x in ("Available", "TopologyReconciled")]
    status = {"conditions": true, "controlPlane": counts, "workers": counts}
    spec = dict.fromkeys(("infrastructureRef", "controlPlaneRef"), DevCluster.reference("any"))
    stalls = Stalls(observer := Observer(None), Duplicates(None), 120, lambda: 120)
    stalls.give_up("create", {"slow", "broken", "gone"}, began=0)
    done = msgspec.to_builtins({"spec": spec, "status": status})
    for each in (cluster("slow") | done, cluster("prompt") | done, cluster("broken")):
        observer.see(msgspec.convert(each, Cluster))

    assert (stalls.recovered(CREATED), stalls.recovered(UPGRADED)) == (["slow"], [])
    report = ScaleReport(4, stuck=stalls.stuck, recovered=["slow"])
    assert "Stuck: 3 of 4 clusters, of which 1 caught up later" in report.text()


def test_a_cluster_that_goes_back_and_forth_has_not_changed():
    def said(status, message=""):
        condition = {"type": "Available", "status": status, "reason": "R", "message": message}
        found = cluster() | {"status": {"conditions": [condition]}}
        observer.changed.clear()
        observer.see(msgspec.convert(found, Cluster))
        return bool(observer.changed)

    observer = Observer(None)
    news = [said("False"), said("False", "again"), said("Unknown"), said("False"), said("True")]
    assert news == [True, False, True, False, True]


async def test_a_denied_change_is_sent_again_and_explains_a_stuck_cluster():
    denial = 'admission webhook "v" denied the request: the control plane is provisioning'
    now, denying = [0], {"a", "b"}

    async def write(name):
        if name in denying:
            raise caulk.Forbidden(403, "Forbidden", denial)

    with pytest.raises(caulk.Forbidden):
        await Submissions(write, patient=False).submit("a")
    writes = Submissions(write, patient=True, clock=lambda: now[0])
    for name in "abc":
        await writes.submit(name)
    assert writes.due("abc") == []
    now[0], denying = 120, {"b"}
    assert (writes.due("abc"), writes.due("a")) == (["a", "b"], ["a"])
    await writes.submit("a")
    stalls = Stalls(Observer(None), Duplicates(None), 120, lambda: now[0])
    stalls.give_up("upgrade", {"a", "b"}, 0, writes.denied)
    assert stalls.stuck == {"a": "in upgrade: ", "b": f"in upgrade: {denial}"}


async def test_a_stuck_cluster_is_not_awaited_to_drop_its_references(kube, proxy):
    await kube.create(cluster())
    faults = FaultInjector(proxy, kube, seed=0)
    async with asyncio.timeout(PATIENCE):
        await faults.drop_references({"one": cluster()}, stuck={"one"})
    assert faults.counts["references dropped"] == 0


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


def test_the_benchmark_compares_the_phases_that_a_stopped_run_has_finished():
    def phase(name, writes):
        beside = {"caulk clusters control-plane": ProcessUse(1, 1)}
        return Phase(name, 1, writes, 1, controllers_mib=writes, provider_mib=1, processes=beside)

    ours = ScaleReport(2, phases=[phase("create", 10), phase("scale", 90)], leftovers={"x": []})
    theirs = ScaleReport(2, phases=[phase("create", 30)], error="scale took too long")
    figures = clusters_peer._figures({"caulk": ours, clusters_peer.PEER: theirs})
    found = {each.name.split(": ")[1]: (each.value, *each.peers.values()) for each in figures}
    assert (found["writes for each"], found["controllers' peak memory"]) == ((5, 15), (10, 30))
    assert found["leftovers"] == (0,)  # Their census was never taken, so it has no figure.
    assert all("stopped after create" in each.note for each in figures)


def test_a_manager_gets_topologies_its_defaults_and_ports_of_its_own():
    gates = "--gates=Pools=${POOLS:=true},Topology=${CLUSTER_TOPOLOGY:=false}"
    container = {"args": [gates], "ports": [{"name": "webhook-server", "containerPort": 9443}]}
    deployment = {"spec": {"template": {"spec": {"containers": [container]}}}}
    made = cluster_api._configured(deployment, cluster_api.BOOTSTRAP)
    [container] = made["spec"]["template"]["spec"]["containers"]
    assert container["args"][0] == "--gates=Pools=true,Topology=true"
    assert (port := container["ports"][0]["containerPort"]) != cluster_api.CORE.webhook_port
    assert f"--webhook-port={port}" in container["args"]
    assert "--kubeadmconfig-concurrency=10" in container["args"]


def test_webhooks_are_called_at_the_managers_own_port():
    service = {
        "kind": "Service",
        "spec": {"ports": [{"port": 443, "targetPort": "webhook-server"}]},
    }
    admitting, converting = ({"service": {"name": "webhooks"}} for _ in range(2))
    conversion = {"conversion": {"webhook": {"clientConfig": converting}}}
    crd = {"kind": "CustomResourceDefinition", "spec": conversion}
    for each in (service, crd, WEBHOOKS("all", webhooks=[{"clientConfig": admitting}])):
        cluster_api._call_directly(each, cluster_api.BOOTSTRAP)
    ports = [*service["spec"]["ports"], admitting["service"], converting["service"]]
    assert [each["port"] for each in ports] == [cluster_api.BOOTSTRAP.webhook_port] * 3
