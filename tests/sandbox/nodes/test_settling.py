"""Workloads that are stuck have settled, and those that only seem so have not."""

import os
import signal
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

import caulk
from caulk.sandbox.nodes.settling.survey import Surveyor
from caulk.soak.phases.unrelated import content_of
from caulk.testing import eventually
from tests.sandbox.nodes.objects import (
    DATA,
    Deployment,
    Job,
    Node,
    Pod,
    StatefulSet,
    conditions,
    job,
    pod,
    until,
    workload,
)

Account = caulk.Kind("v1", "ServiceAccount")
Quota = caulk.Kind("v1", "ResourceQuota")


async def test_stuck_workloads_settle_and_are_waited_for_again_once_they_can_go_on(kube, settled):
    quota = await kube.create(Quota("few", spec={"hard": {"pods": "3"}}))

    async def counted():
        return (await kube.get(Quota, quota["metadata"]["name"]))["status"].get("used")

    await eventually(counted)
    absent = {"serviceAccountName": "absent"}
    database = workload(StatefulSet, "db", absent, volumeClaimTemplates=DATA)
    mount = {"name": "data", "mountPath": "/data"}
    database["spec"]["template"]["spec"]["containers"][0]["volumeMounts"] = [mount]
    await kube.create(pod("nowhere", nodeSelector={"kubernetes.io/os": "windows"}))
    await kube.create(workload(Deployment, replicas=3))
    await kube.create(database)
    await kube.create(job(pod_spec=absent))
    web = await settled(Deployment, "web")
    assert (web["status"]["readyReplicas"], conditions(web)["ReplicaFailure"]) == (2, True)
    assert not conditions(await kube.get(Pod, "nowhere"))["PodScheduled"]
    assert await kube.get(Pod, "db-0") is None

    # The controllers are backing off, and neither of these changes wakes them.
    await kube.delete(quota)
    await kube.create(Account("absent"))
    assert (await settled(Deployment, "web"))["status"]["readyReplicas"] == 3
    assert conditions(await kube.get(Pod, "db-0"))["Ready"]
    assert conditions(await kube.get(Job, "task"))["Complete"]


async def test_a_scheduler_that_gets_no_cpu_is_waited_for(nodes, control_plane, kube, settled):
    await kube.create(pod(nodeSelector={"disk": "fast"}))
    await until(kube, Pod, "web", lambda found: "PodScheduled" in conditions(found))
    os.kill(scheduler := control_plane.pids["kube-scheduler"], signal.SIGSTOP)
    try:
        await kube.patch(Node("node-2"), {"metadata": {"labels": {"disk": "fast"}}})
        with pytest.raises(TimeoutError, match="is being scheduled"):
            await nodes.settled(namespaces=[kube.namespace], timeout=3)
    finally:
        os.kill(scheduler, signal.SIGCONT)
    assert conditions(await settled(Pod, "web"))["Ready"]


@pytest.mark.parametrize(
    "kind", [Pod, Job, Deployment, StatefulSet, caulk.Kind("apps/v1", "DaemonSet")], ids=str
)
async def test_the_unrelated_workloads_of_a_soak_run_no_pods(kube, settled, kind):
    await kube.create(kind("unrelated", **content_of(kind.kind, "ballast")))
    assert [each["spec"].get("nodeName") for each in await settled(Pod)] == [None] * (kind == Pod)


async def test_a_survey_lists_nothing_until_something_has_been_written():
    page = {"metadata": {"resourceVersion": "7"}}
    client = SimpleNamespace(request=AsyncMock(return_value=page), list=AsyncMock(return_value=[]))
    surveyor, listed = Surveyor(client, pods=None), []
    for revision, namespaces in (("7", []), ("7", []), ("8", []), ("8", ["team-a"])):
        page["metadata"]["resourceVersion"] = revision
        client.list.reset_mock()
        await surveyor.survey(namespaces)
        listed.append(client.list.called)
    assert listed == [True, False, True, True]
