"""The Argo CD provider at rest: what polling costs, and what a restart sends."""

import base64
from collections import Counter
from collections.abc import AsyncIterator

from benchmarks.harness.checks import expect, until
from benchmarks.harness.cluster import Cluster, concurrently, fresh_cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, Runtime
from benchmarks.harness.scale import Scale
from caulk import Kind
from caulk.argocd.app import build
from caulk.kube.codec import Json
from caulk.runtime.manifests import definitions
from tests.argocd import support as kinds
from tests.argocd.front import Call, Front, serving, standing_in
from tests.argocd.stand_in import TOKEN, StandIn

RESOURCES = 1000
POLLS = 100
WARM_UP = 3
"""Polls of each resource, after all are ready."""
POLL = "1s"

Secret = Kind("v1", "Secret")
PROVIDER = Runtime(
    "caulk",
    CAULK.executable,
    lambda work, probes, namespace: [
        *("argocd", "run", f"--poll={POLL}", "--log-level=warning"),
        f"--health-probe-bind-address={probes}",
    ],
    CAULK.probe,
)


class Tally:
    """Takes the place of the front's list of calls, which would only grow."""

    def __init__(self) -> None:
        self.reads = Counter[tuple[str, ...]]()
        self.writes = 0

    def append(self, call: Call) -> None:
        if call.method == "GET":
            self.reads[tuple(call.path)] += 1
        else:
            self.writes += 1


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    objects, polls = _population(scale(RESOURCES)), scale(POLLS)
    front = Front(standing_in(StandIn(recent=True)))
    front.calls = Tally()
    crds = definitions(build())
    resources = [crd["spec"]["names"]["plural"] for crd in crds] + ["secrets"]
    async with fresh_cluster(crds) as cluster, serving(front.handle) as address:
        await _configure(cluster, address)
        await concurrently(cluster.client.create, objects)
        async with running(PROVIDER, "", cluster.plane.kubeconfig) as provider:
            await until("every resource to be ready", lambda: _all_ready(cluster, objects), every=2)
            expect(front.calls.writes >= len(objects), True, "that each was created")
            await _poll(front, objects, WARM_UP)
            warm, cpu = provider.resident_mib, provider.cpu_seconds
            before = await cluster.writes(*resources), await cluster.writes("events")
            tally = await _poll(front, objects, polls)
            after = await cluster.writes(*resources), await cluster.writes("events")
            grown, cpu = provider.resident_mib - warm, provider.cpu_seconds - cpu
            what = f"{len(objects):,} resources polled {polls} times each"
            yield Figure(f"{what}: connections ever opened", len(front.transports), at_most=10)
            yield Figure(f"{what}: writes to Argo CD", tally.writes, at_most=0)
            yield Figure(f"{what}: writes to Kubernetes", after[0] - before[0], at_most=0)
            yield Figure(f"{what}: events", after[1] - before[1], at_most=0)
            yield Figure(f"{what}: growth", grown, "MiB", at_most=2)
            yield Figure(f"{what}: peak size", provider.peak_mib, "MiB", at_most=70)
            yield Figure(f"{what}: CPU for a poll", 1000 * cpu / tally.reads.total(), "ms")

        async with running(PROVIDER, "", cluster.plane.kubeconfig):
            tally = await _poll(front, objects, WARM_UP)
            writes = await cluster.writes(*resources, "events") - sum(after)
        yield Figure("Restart: writes to Argo CD", tally.writes, at_most=0)
        yield Figure("Restart: writes to Kubernetes", writes, at_most=0)
        expect(await _all_ready(cluster, objects), True, "readiness at the end")


async def _poll(front: Front, objects: list[Json], times: int) -> Tally:
    """Until the least polled has been polled so often. A Token is read through its Project."""
    tally = front.calls = Tally()
    tokens = {o["spec"]["forProvider"]["project"] for o in objects if o["kind"] == "Token"}

    def rounds() -> int:
        if len(tally.reads) < len(objects) - len(tokens):
            return 0
        return min(count // (1 + (path[1] in tokens)) for path, count in tally.reads.items())

    for goal in range(1, times + 1):

        async def reached(goal: int = goal) -> bool:
            return rounds() >= goal

        await until(f"poll {goal} of every resource", reached, every=0.2)
    return tally


async def _all_ready(cluster: Cluster, objects: list[Json]) -> bool:
    for kind in {Kind(each["apiVersion"], each["kind"]) for each in objects}:
        for obj in await cluster.client.list(kind):
            status = obj.get("status", {})
            said = [each["status"] for each in status.get("conditions", ())]
            if (
                said != ["True"] * 2
                or status["observedGeneration"] != obj["metadata"]["generation"]
            ):
                return False
    return True


def _ref(name: str) -> Json:
    return {"name": name, "namespace": "default", "key": "value"}


async def _configure(cluster: Cluster, address: str) -> None:
    for name, value in {"token": TOKEN, "ca": "A" * 1500, "password": "a-password"}.items():
        data = {"value": base64.b64encode(value.encode()).decode()}
        await cluster.client.create(Secret(name, namespace="default", data=data))
    login = {"source": "Secret", "secretRef": _ref("token")}
    spec = {"serverAddr": address, "plainText": True, "credentials": login}
    await cluster.client.create(kinds.ProviderConfig("default", spec=spec))


def _population(count: int) -> list[Json]:
    """Of each ten: three Clusters as in the report, three Applications, and one of each other."""
    objects = []
    for number in range(count):
        name, url = f"resource-{number}", f"https://127.0.0.1:1/{number}"
        tls = {"insecure": False, "caDataSecretRef": _ref("ca")}
        config = {"execProviderConfig": kinds.GCP, "tlsClientConfig": tls}
        app = {
            "project": "default",
            "destination": {"server": url, "namespace": name},
            "source": {"repoURL": url, "path": "deploy", "targetRevision": "HEAD"},
            "syncPolicy": {"automated": {"prune": True}},
        }
        generators = [{"list": {"elements": [{"stage": "test"}, {"stage": "live"}]}}]
        kind, parameters = [
            (kinds.Project, {**kinds.ANYWHERE, "roles": [{"name": "ci"}]}),
            (kinds.Token, {"project": f"resource-{number - 1}", "role": "ci"}),
            (kinds.Repository, {"repo": url, "username": "ci", "passwordRef": _ref("password")}),
            (kinds.ApplicationSet, {"generators": generators, "template": {"spec": app}}),
            *[(kinds.Cluster, {"name": name, "server": url, "config": config})] * 3,
            *[(kinds.Application, app)] * 3,
        ][number % 10]
        spec: Json = {"forProvider": parameters}
        if kind == kinds.Token:
            spec["writeConnectionSecretToRef"] = {"name": name, "namespace": "default"}
        objects.append(kind(name, spec=spec))
    return objects
