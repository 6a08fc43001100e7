"""Kubernetes' own controllers at work on simulated nodes."""

import ipaddress
import math

import pytest

import caulk
from caulk.kube.readiness import condition
from caulk.testing import eventually
from tests.sandbox.nodes.objects import (
    CLAIM,
    DATA,
    Claim,
    DaemonSet,
    Deployment,
    Job,
    Node,
    Pod,
    Service,
    StatefulSet,
    Volume,
    conditions,
    container,
    job,
    pod,
    workload,
)

DATA_VOLUME = {"name": "data", "persistentVolumeClaim": {"claimName": "data"}}

Budget = caulk.Kind("policy/v1", "PodDisruptionBudget")
ClusterRole = caulk.Kind("rbac.authorization.k8s.io/v1", "ClusterRole")
CronJob = caulk.Kind("batch/v1", "CronJob")
Endpoints = caulk.Kind("v1", "Endpoints")
EndpointSlice = caulk.Kind("discovery.k8s.io/v1", "EndpointSlice")
StorageClass = caulk.Kind("storage.k8s.io/v1", "StorageClass")


def image(name):
    return {"spec": {"template": {"spec": {"containers": [container(image=name)]}}}}


def images(pods):
    """The image of each pod, and whether it is ready."""
    return sorted(
        (each["spec"]["containers"][0]["image"], conditions(each)["Ready"]) for each in pods
    )


@pytest.mark.parametrize(
    ("kind", "spec", "stalled"),
    [
        (Deployment, {"replicas": 3}, 3),
        (Deployment, {"replicas": 3, "strategy": {"type": "Recreate"}}, 0),
        (StatefulSet, {"replicas": 3}, 2),
        (DaemonSet, {}, 2),
    ],
)
async def test_a_rollout_ends_or_stalls_at_a_bad_image(nodes, kube, settled, kind, spec, stalled):
    nodes.simulate(image="web:bad", pull_error=True)
    made = await kube.create(workload(kind, **spec))
    assert images(await settled(Pod)) == [("example.com/shop/web:1", True)] * 3
    await kube.patch(made, image("web:2"))
    assert images(await settled(Pod)) == [("web:2", True)] * 3
    await kube.patch(made, image("web:bad"))
    found = images(await settled(Pod))
    assert found.count(("web:2", True)) == stalled
    assert ("web:bad", False) in found
    await kube.delete(made)
    assert await settled(Pod) == []


async def test_jobs_complete_fail_or_go_on(nodes, kube, settled):
    nodes.simulate(labels={"app": "fails"}, exit_code=2)
    nodes.simulate(labels={"app": "crashes"}, crash=True)
    nodes.simulate(labels={"app": "long"}, run_for=math.inf)
    await kube.create(job("crashes", "OnFailure", backoffLimit=1))
    await kube.create(job("done", completions=2, parallelism=2))
    await kube.create(job("fails", backoffLimit=0))
    await kube.create(job("long"))
    await kube.create(job("suspended", suspend=True))
    crashes, done, fails, long, suspended = await settled(Job)
    assert conditions(done)["Complete"] and done["status"]["succeeded"] == 2
    assert conditions(fails)["Failed"] and conditions(crashes)["Failed"]
    assert long["status"]["ready"] == 1
    assert conditions(suspended)["Suspended"]


async def test_a_cron_job_makes_its_job(kube, settled):
    spec = {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": job()["spec"]}, "suspend": True}
    made = await kube.create(CronJob("yearly", spec=spec))
    missed = {"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}
    await kube.patch(made, missed, subresource="status")
    await kube.patch(made, {"spec": {"suspend": False}})
    await eventually(lambda: kube.list(Job))
    assert [conditions(each)["Complete"] for each in await settled(Job)] == [True]


async def test_claims_are_bound_expanded_and_reclaimed(kube, settled):
    async def volumes():
        found = await settled(Volume)
        return [v["spec"] for v in found if v["spec"]["claimRef"]["namespace"] == kube.namespace]

    made = await kube.create(workload(StatefulSet, replicas=2, volumeClaimTemplates=DATA))
    assert (await settled(StatefulSet, "web"))["status"]["readyReplicas"] == 2
    first, second = await kube.list(Claim)
    await kube.patch(first, {"spec": {"resources": {"requests": {"storage": "1500M"}}}})
    assert [each["status"]["capacity"]["storage"] for each in await settled(Claim)] == [
        "1500M",
        "1Gi",
    ]
    assert sorted(each["capacity"]["storage"] for each in await volumes()) == ["1500M", "1Gi"]

    retained = Volume(second["spec"]["volumeName"])
    await kube.patch(retained, {"spec": {"persistentVolumeReclaimPolicy": "Retain"}})
    await kube.delete(first)
    await kube.delete(second)
    assert len(await settled(Claim)) == 2  # They are in use.
    await kube.delete(made)
    assert await settled(Claim) == []
    assert [each["claimRef"]["name"] for each in await volumes()] == ["data-web-1"]


async def test_a_class_of_ones_own_can_wait_for_a_consumer(kube, settled):
    name = kube.namespace
    late = StorageClass(
        name, provisioner="sandbox.caulk.dev", volumeBindingMode="WaitForFirstConsumer"
    )
    await kube.create(late)
    await kube.create(Claim("data", spec={**CLAIM, "storageClassName": name}))
    assert (await settled(Claim, "data"))["status"]["phase"] == "Pending"
    await kube.create(pod(volumes=[DATA_VOLUME]))
    assert conditions(await settled(Pod, "web"))["Ready"]


async def test_a_pod_whose_claim_is_taken_has_settled(kube, settled):
    await kube.create(Claim("data", spec={**CLAIM, "accessModes": ["ReadWriteOncePod"]}))
    await kube.create(pod("first", volumes=[DATA_VOLUME]))
    assert conditions(await settled(Pod, "first"))["Ready"]
    await kube.create(pod("second", volumes=[DATA_VOLUME]))
    assert "ReadWriteOncePod" in condition(await settled(Pod, "second"), "PodScheduled")["message"]


async def test_a_pod_is_tried_again_if_the_scheduler_missed_its_claim(kube, settled):
    # The race cannot be forced. So a volume that suits no node keeps the pod waiting, and the pod
    # gets the condition that the race leaves. Only another try puts the true reason back.
    nowhere = {"matchExpressions": [{"key": "nowhere", "operator": "Exists"}]}
    volume = {
        "capacity": {"storage": "1Gi"},
        "accessModes": CLAIM["accessModes"],
        "local": {"path": "/data"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [nowhere]}},
    }
    await kube.create(Volume(kube.namespace, spec=volume))
    claim = {**CLAIM, "storageClassName": "", "volumeName": kube.namespace}
    await kube.create(Claim("data", spec=claim))
    assert (await settled(Claim, "data"))["status"]["phase"] == "Bound"
    await kube.create(pod(volumes=[DATA_VOLUME]))
    waiting = await settled(Pod, "web")

    missed = "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims."
    stale = {**condition(waiting, "PodScheduled"), "message": missed}
    await kube.patch(waiting, {"status": {"conditions": [stale]}}, subresource="status")
    assert "node affinity" in condition(await settled(Pod, "web"), "PodScheduled")["message"]


async def test_a_service_has_endpoints_that_lead_nowhere_and_a_load_balancer(nodes, kube, settled):
    spec = {"type": "LoadBalancer", "selector": {"app": "web"}, "ports": [{"port": 80}]}
    await kube.create(Service("web", spec=spec))
    await kube.create(workload(StatefulSet, replicas=2))
    nodes.simulate(name="web-1", ready=False)
    (found,) = await settled(EndpointSlice)
    ready = {each["targetRef"]["name"]: each["conditions"]["ready"] for each in found["endpoints"]}
    assert ready == {"web-0": True, "web-1": False}
    (subset,) = (await kube.get(Endpoints, "web"))["subsets"]
    assert [len(subset[each]) for each in ("addresses", "notReadyAddresses")] == [1, 1]
    addresses = [each["addresses"][0] for each in found["endpoints"]]
    assert subset["addresses"][0]["ip"] in addresses
    reserved_multicast = ipaddress.ip_network("225.0.0.0/8")
    assert all(ipaddress.ip_address(each) in reserved_multicast for each in addresses)
    service = await kube.get(Service, "web")
    (ingress,) = service["status"]["loadBalancer"]["ingress"]
    assert ipaddress.ip_address(ingress["ip"]).is_loopback
    assert ipaddress.ip_address(service["spec"]["clusterIP"]).is_loopback
    assert ingress["ip"] != service["spec"]["clusterIP"]


async def test_a_disruption_budget_refuses_an_eviction(kube, settled):
    await kube.create(workload(StatefulSet, replicas=1))
    await kube.create(
        Budget("web", spec={"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}})
    )
    assert (await settled(Budget, "web"))["status"]["currentHealthy"] == 1
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "web-0"}}
    path = f"/api/v1/namespaces/{kube.namespace}/pods/web-0/eviction"
    with pytest.raises(caulk.Throttled, match="disruption budget"):
        await kube.request("POST", path, eviction)


async def test_roles_are_aggregated(nodes, kube):
    async def view():
        rules = (await kube.get(ClusterRole, "view")).get("rules") or ()
        return any(rule["apiGroups"] == [kube.namespace] for rule in rules)

    rule = {"apiGroups": [kube.namespace], "resources": ["widgets"], "verbs": ["get"]}
    labels = {"rbac.authorization.k8s.io/aggregate-to-view": "true"}
    await kube.create(ClusterRole(kube.namespace, labels=labels, rules=[rule]))
    await eventually(view)


async def test_a_node_is_taken_away_and_another_comes(nodes, kube, settled):
    def places(pods, app):
        return sorted(p["spec"]["nodeName"] for p in pods if p["metadata"]["labels"]["app"] == app)

    zone = "topology.kubernetes.io/zone"
    apart = [{"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": zone}]
    spec = {
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": apart}},
        "nodeSelector": {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"},
    }
    await kube.create(workload(DaemonSet, "agent"))
    await kube.create(workload(StatefulSet, "web", spec, replicas=2))
    lost, kept = places(await settled(Pod), "web")

    nodes.remove(lost)
    pods = await settled(Pod)
    assert places(pods, "web") == places(pods, "agent") == nodes.names
    assert kept in nodes.names and lost not in nodes.names

    assert [nodes.add(), nodes.add()] == [lost, "node-4"]
    assert places(await settled(Pod), "agent") == ["node-1", "node-2", "node-3", "node-4"]
    with pytest.raises(caulk.UsageError, match="no node 'node-9', only node-1, node-2"):
        nodes.remove("node-9")


async def test_pods_on_a_node_made_by_hand_are_left_alone(kube, settled):
    node = await kube.create(Node(kube.namespace, spec={"unschedulable": True}))
    try:
        await kube.create(pod(nodeName=kube.namespace))
        assert "containerStatuses" not in (await settled(Pod, "web"))["status"]
    finally:
        await kube.delete(node)
