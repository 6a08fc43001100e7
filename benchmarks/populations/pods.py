"""Running pods, written as the ReplicaSet controller and the kubelet would write them."""

import copy
import random
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, replace

import caulk
from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import Cluster, concurrently
from benchmarks.operators.checksum import checksum, view_checksum
from benchmarks.populations import words
from benchmarks.populations.workloads import Workload, workload
from caulk.kube.codec import Json

Namespace = caulk.Kind("v1", "Namespace")
Pod = caulk.Kind("v1", "Pod")
ReplicaSet = caulk.Kind("apps/v1", "ReplicaSet")

SEED = 1
NODES = 300
CONDITIONS = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady")
TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"


async def create(cluster: Cluster, count: int) -> None:
    workloads = list(_workloads(count))
    namespaces = sorted({each.namespace for each in workloads})
    await concurrently(cluster.client.create, map(Namespace, namespaces))
    config = cluster.plane.kubeconfig
    async with (
        caulk.Client(config, field_manager="kube-controller-manager") as manager,
        caulk.Client(config, field_manager="kubelet") as kubelet,
    ):

        async def start(workload: Workload) -> None:
            rng = random.Random(workload.name)
            owner = await manager.create(_replica_set(workload))  # or the pods are garbage
            for suffix in _suffixes(rng, workload.replicas):
                node = rng.randrange(NODES)
                pod = await manager.create(_pod(rng, workload, owner, suffix, node))
                status = _status(rng, workload, pod, node)
                await kubelet.patch(pod, {"status": status}, subresource="status")

        await concurrently(start, workloads)


@dataclass(slots=True)
class Totals:
    """What an operator must find, if it holds every pod."""

    count: int = 0
    checksum: int = 0
    view_checksum: int = 0


async def as_served(cluster: Cluster) -> AsyncIterator[Json]:
    """Avoids `Client.list`, so that the expected result is not from the code being checked."""
    query = {"limit": "1000"}
    while True:
        page = await cluster.client.request("GET", "/api/v1/pods", query=query)
        for pod in page["items"]:
            yield pod
        if not (more := page["metadata"].get("continue")):
            return
        query["continue"] = more


async def totals(cluster: Cluster, count: int) -> Totals:
    found = Totals()
    async for pod in as_served(cluster):
        found.count += pod["status"]["phase"] == "Running"
        found.checksum += checksum(pod)
        found.view_checksum += view_checksum(pod)
    expect(found.count, count, "running pods")
    return found


def _workloads(pods: int) -> Iterator[Workload]:
    rng = random.Random(SEED)
    while pods > 0:
        each = workload(rng)
        yield replace(each, replicas=min(each.replicas, pods))
        pods -= each.replicas


def _suffixes(rng: random.Random, count: int) -> list[str]:
    distinct: set[str] = set()
    while len(distinct) < count:
        distinct.add(words.suffix(rng, 5))
    return sorted(distinct)


def _replica_set(workload: Workload) -> Json:
    spec = {
        "replicas": workload.replicas,
        "selector": {"matchLabels": workload.template["metadata"]["labels"]},
        "template": workload.template,
    }
    return ReplicaSet(workload.name, namespace=workload.namespace, spec=spec)


def _pod(rng: random.Random, workload: Workload, owner: Json, suffix: str, node: int) -> Json:
    template = copy.deepcopy(workload.template)
    spec, token = template["spec"], f"kube-api-access-{words.suffix(rng, 5)}"
    spec["nodeName"] = f"node-{_address(node).replace('.', '-')}.compute.example.net"
    sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    ]
    spec["volumes"].append({"name": token, "projected": {"sources": sources}})
    for container in spec["containers"]:
        mount = {"name": token, "mountPath": TOKEN_PATH, "readOnly": True}
        container.setdefault("volumeMounts", []).append(mount)
    reference = {
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "name": workload.name,
        "uid": owner["metadata"]["uid"],
        "controller": True,
        "blockOwnerDeletion": True,
    }
    metadata = template["metadata"] | {"ownerReferences": [reference]}
    name = f"{workload.name}-{suffix}"
    return Pod(name, namespace=workload.namespace, metadata=metadata, spec=spec)


def _status(rng: random.Random, workload: Workload, pod: Json, node: int) -> Json:
    started, ready = sorted((words.timestamp(rng), words.timestamp(rng)))
    address = f"100.{64 + node // 256}.{node % 256}.{rng.randint(2, 254)}"
    return {
        "phase": "Running",
        "startTime": started,
        "hostIP": _address(node),
        "hostIPs": [{"ip": _address(node)}],
        "podIP": address,
        "podIPs": [{"ip": address}],
        "conditions": [
            {"type": each, "status": "True", "lastTransitionTime": rng.choice((started, ready))}
            for each in (*CONDITIONS, "PodScheduled")
        ],
        "containerStatuses": [
            {
                "name": each["name"],
                "image": each["image"],
                "imageID": f"{each['image'].split(':')[0]}@sha256:{workload.digests[each['name']]}",
                "containerID": f"containerd://{words.hexadecimal(rng, 64)}",
                "ready": True,
                "started": True,
                "restartCount": rng.choice((0, 0, 0, 0, 1, 2, 7)),
                "state": {"running": {"startedAt": ready}},
            }
            for each in pod["spec"]["containers"]
        ],
    }


def _address(node: int) -> str:
    return f"10.{node % 3 * 16}.{node * 37 % 256}.{node * 101 % 251 + 2}"
