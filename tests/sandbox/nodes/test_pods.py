"""A pod's life on a simulated node."""

import ipaddress
import math

import pytest

from caulk.testing import eventually
from tests.sandbox.nodes.objects import (
    CLAIM,
    Claim,
    ConfigMap,
    Pod,
    Secret,
    conditions,
    container,
    pod,
    states,
)

INIT = "initContainerStatuses"
SIDECAR = container("proxy", "envoy:1", restartPolicy="Always")


async def test_a_pod_goes_through_init_containers_and_sidecars_to_ready(nodes, kube, settled):
    migrating = nodes.simulate(container="migrate", run_for=math.inf)
    await kube.create(pod(initContainers=[SIDECAR, container("migrate"), container("warm")]))
    web = await settled(Pod, "web")
    assert states(web, INIT) == ["running", "running", "PodInitializing"]
    assert (web["status"]["phase"], states(web)) == ("Pending", ["PodInitializing"])
    assert not conditions(web)["Initialized"]

    migrating.remove()
    web = await settled(Pod, "web")
    assert states(web, INIT) == ["running", "Completed", "Completed"]
    assert (web["status"]["phase"], states(web)) == ("Running", ["running"])
    assert all(conditions(web).values())

    nodes.simulate(image="envoy", ready=False)
    assert not conditions(await settled(Pod, "web"))["Ready"]


async def test_a_pod_with_no_obstacle_takes_one_write_and_goes_when_deleted(kube, settled):
    changes = kube.watch(Pod, fields="spec.nodeName=node-1")
    await kube.create(pod("first", nodeName="node-1"))
    await anext(changes)
    made = await kube.create(pod(nodeName="node-1", initContainers=[container("prepare")]))
    await settled(Pod)
    await kube.delete(made)
    seen = []
    async for change in changes:
        if change.object["metadata"]["name"] == "web":
            deleted = "deletionTimestamp" in change.object["metadata"]
            seen += [] if deleted else [change.object["status"]["phase"]]
            if change.type == "DELETED":
                break
    await changes.aclose()
    assert seen == ["Pending", "Running"]


async def test_every_address_is_on_loopback_and_each_pod_has_its_own(kube, settled):
    for each in (pod("a"), pod("b"), pod("host", hostNetwork=True)):
        await kube.create(each)
    statuses = [each["status"] for each in await settled(Pod)]
    assert len({each["podIP"] for each in statuses}) == 3
    assert statuses[2]["podIP"] == statuses[2]["hostIP"]
    given = [a["ip"] for each in statuses for a in (*each["podIPs"], *each["hostIPs"])]
    assert all(ipaddress.ip_address(each).is_loopback for each in given)


async def test_a_pod_waits_for_what_it_refers_to(kube, settled):
    volumes = [
        {"name": "keys", "projected": {"sources": [{"secret": {"name": "keys"}}]}},
        {"name": "data", "persistentVolumeClaim": {"claimName": "data"}},
        {"name": "extra", "configMap": {"name": "absent", "optional": True}},
    ]
    main = container(
        volumeMounts=[{"name": v["name"], "mountPath": f"/{v['name']}"} for v in volumes],
        env=[{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "config", "key": "a"}}}],
    )
    await kube.create(pod(nodeName="node-1", volumes=volumes, containers=[main]))
    for reason, message, missing in [
        ("ContainerCreating", 'secret "keys" not found', Secret("keys")),
        ("ContainerCreating", 'persistentvolumeclaim "data" not found', Claim("data", spec=CLAIM)),
        ("CreateContainerConfigError", 'configmap "config" not found', ConfigMap("config")),
        (
            "CreateContainerConfigError",
            f"couldn't find key a in ConfigMap {kube.namespace}/config",
            ConfigMap("config", data={"a": "1"}),
        ),
    ]:
        status = (await settled(Pod, "web"))["status"]
        assert status["phase"] == "Pending"
        assert status["containerStatuses"][0]["state"] == {
            "waiting": {"reason": reason, "message": message}
        }
        await kube.apply(missing)
    assert conditions(await settled(Pod, "web"))["Ready"]

    await kube.delete(Secret("keys"))
    assert conditions(await settled(Pod, "web"))["Ready"]


async def test_a_readiness_gate_holds_a_pod_back_until_it_is_opened(kube, settled):
    await kube.create(pod(readinessGates=[{"conditionType": "example.com/open"}]))
    web = await settled(Pod, "web")
    assert (conditions(web)["ContainersReady"], conditions(web)["Ready"]) == (True, False)
    opened = {"type": "example.com/open", "status": "True"}
    patch = [{"op": "add", "path": "/status/conditions/-", "value": opened}]
    await kube.patch(web, patch, subresource="status")
    assert conditions(await settled(Pod, "web"))["Ready"]


@pytest.mark.parametrize(
    ("rule", "phase", "state", "restarts"),
    [
        ({"ready": False}, "Running", "running", 0),
        ({"crash": True}, "Running", "CrashLoopBackOff", 1),
        ({"pull_error": True}, "Pending", "ImagePullBackOff", 0),
    ],
)
async def test_a_rule_spoils_the_pods_it_matches_until_it_is_removed(
    nodes, kube, settled, rule, phase, state, restarts
):
    with nodes.simulate(labels="app=web", **rule):
        await kube.create(pod())
        await kube.create(pod("other"))
        other, web = await settled(Pod)
        assert (web["status"]["phase"], states(web)) == (phase, [state])
        assert web["status"]["containerStatuses"][0]["restartCount"] >= restarts
        assert (conditions(web)["Ready"], conditions(other)["Ready"]) == (False, True)
    assert conditions(await settled(Pod, "web"))["Ready"]


async def test_a_pod_starts_late(nodes, kube, settled):
    nodes.simulate(image="web", start_after="1h")
    await kube.create(pod())

    async def reported():
        return "containerStatuses" in (await kube.get(Pod, "web"))["status"]

    await eventually(reported)
    with pytest.raises(TimeoutError, match=r"not settled after 0.1 s: Pod .*/web starts late"):
        await nodes.settled(namespaces=[kube.namespace], timeout=0.1)
    assert states(await kube.get(Pod, "web")) == ["ContainerCreating"]

    nodes.simulate(image="web", start_after=0.5)
    await kube.create(pod("other"))
    assert [states(each) for each in await settled(Pod)] == [["running"], ["running"]]


async def test_pods_that_are_not_restarted_end_with_their_codes(nodes, kube, settled):
    nodes.simulate(name="fails", exit_code=3)
    nodes.simulate(container="check", exit_code=4)
    server = container(readinessProbe={"tcpSocket": {"port": 80}})
    for each in (
        pod("fails", restartPolicy="Never"),
        pod("init", restartPolicy="Never", initContainers=[container("check")]),
        pod("server", restartPolicy="Never", containers=[server]),
        pod("task", restartPolicy="OnFailure", initContainers=[SIDECAR]),
    ):
        await kube.create(each)
    fails, _, _, task = pods = await settled(Pod)
    assert [each["status"]["phase"] for each in pods] == [
        "Failed",
        "Failed",
        "Running",
        "Succeeded",
    ]
    assert fails["status"]["containerStatuses"][0]["state"]["terminated"]["exitCode"] == 3
    assert states(task, INIT) == ["Completed"]


async def test_a_deleted_pod_ends_and_is_kept_only_by_its_finalizer(kube, settled):
    kept = pod()
    kept["metadata"]["finalizers"] = ["example.com/keep"]
    await kube.create(kept)
    await kube.delete(await settled(Pod, "web"))
    web = await settled(Pod, "web")
    assert (web["status"]["phase"], conditions(web)["Ready"]) == ("Succeeded", False)
    await kube.patch(web, {"metadata": {"finalizers": None}})
    assert await kube.get(Pod, "web") is None


async def test_a_status_written_by_hand_is_put_right(kube, settled):
    await kube.create(pod())
    written = {"name": "main", "started": True, "state": {"running": {}}, "image": "other"}
    patch = {"status": {"phase": "Pending", "conditions": None, "containerStatuses": [written]}}
    await kube.patch(await settled(Pod, "web"), patch, subresource="status")
    web = await settled(Pod, "web")
    assert (web["status"]["phase"], conditions(web)["Ready"]) == ("Running", True)


async def test_a_new_image_restarts_the_container_and_a_deadline_ends_the_pod(kube, settled):
    await kube.create(pod())
    web = await settled(Pod, "web")
    await kube.patch(web, [{"op": "replace", "path": "/spec/containers/0/image", "value": "b:2"}])
    (status,) = (await settled(Pod, "web"))["status"]["containerStatuses"]
    assert (status["image"], status["restartCount"], status["ready"]) == ("b:2", 1, True)

    await kube.patch(web, {"spec": {"activeDeadlineSeconds": 1}})

    async def reason():
        return (await kube.get(Pod, "web"))["status"].get("reason")

    assert await eventually(reason) == "DeadlineExceeded"
