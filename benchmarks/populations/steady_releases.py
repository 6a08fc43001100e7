"""Releases of one chart, kept by `caulk helm run` or by operator-sdk's real helm-operator."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeAlias

import uvloop

import caulk
from benchmarks.harness.checks import until
from benchmarks.harness.cluster import Cluster, concurrently
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import BenchmarkedOperator, running
from benchmarks.harness.runtimes import CAULK, OPERATORS, Runtime
from benchmarks.harness.scale import Scale
from benchmarks.populations.releases import App, ConfigMap, Secret
from caulk.formats.yaml import dump_all
from caulk.kube.codec import Json
from caulk.sandbox import install
from caulk.sandbox.loopback import HOST
from caulk.sandbox.programs import find_series

log = logging.getLogger("benchmarks")

VARIABLE = "CAULK_HELM_OPERATOR"
PEER = "helm-operator"
METRICS = f"{HOST}:8080"
"""The network namespace is private, so this port is free."""
KINDS = (
    ConfigMap,
    Secret,
    caulk.Kind("v1", "Service"),
    caulk.Kind("v1", "ServiceAccount"),
    caulk.Kind("apps/v1", "Deployment"),
    caulk.Kind("rbac.authorization.k8s.io/v1", "ClusterRole"),
)

Work: TypeAlias = Callable[[Scale], Awaitable[list[Figure]]]


async def confined(work: Work, scale: Scale) -> list[Figure]:
    """Does the work where there is only loopback, or skips it if there is no helm-operator."""
    if not os.environ.get(VARIABLE):
        log.warning("Skipped, since %s does not name operator-sdk's helm-operator", VARIABLE)
        return []
    find_series("helm", "3")
    with install.confined() as worker:
        return await asyncio.wrap_future(worker.submit(_run, work, scale))


def _run(work: Work, scale: Scale) -> list[Figure]:
    async def main() -> list[Figure]:
        return await work(scale)

    return uvloop.run(main())


@asynccontextmanager
async def operator(
    name: str, cluster: Cluster, kubeconfig: Path, *flags: str, overrides: Json | None = None
) -> AsyncIterator[BenchmarkedOperator]:
    """Runs `PEER` or caulk, with the same watches.yaml and flags."""
    watches = cluster.plane.directory / "watches.yaml"
    entry = {"group": App.group, "version": App.version, "kind": App.kind}
    entry |= {"chart": str(OPERATORS / "steady")}
    watches.write_text(dump_all([[{**entry, "overrideValues": overrides or {}}]]))
    program, command = CAULK.executable, ["helm", "run", f"--helm={find_series('helm', '3')}"]
    if name == PEER:
        program, command = Path(os.environ[VARIABLE]), ["run"]

    def arguments(work: str, probes: str, namespace: str) -> list[str]:
        addresses = {"health-probe": probes, "metrics": METRICS}
        listening = (f"--{server}-bind-address={at}" for server, at in addresses.items())
        return [*command, f"--watches-file={watches}", *listening]

    async with running(Runtime(name, program, arguments, "/readyz"), "", kubeconfig, *flags) as it:
        await it.ready()
        yield it


async def put(cluster: Cluster, names: Sequence[str], tag: str, **spec: object) -> None:
    """Creates or changes the custom resources, and waits until each status shows the tag."""
    objects = (App(name, spec={"tag": tag, **spec}) for name in names)
    await concurrently(cluster.client.apply, objects)

    async def deployed() -> bool:
        return {*names} <= {
            each["metadata"]["name"]
            for each in await cluster.client.list(App)
            if f"server:{tag}" in str(each.get("status", {}).get("deployedRelease"))
        }

    await until(f"{len(names)} releases with the tag {tag}", deployed, every=0.25)


async def delete(cluster: Cluster, names: Sequence[str]) -> None:
    """Deletes the custom resources, and waits until they and their objects have gone."""
    await concurrently(cluster.client.delete, map(App, names))

    async def gone() -> bool:
        left = {each["metadata"]["name"] for each in await cluster.client.list(App)}
        return left.isdisjoint(names) and {n for _, n in await objects(cluster)}.isdisjoint(names)

    await until(f"{len(names)} releases to go", gone, every=0.25)


async def objects(cluster: Cluster) -> dict[tuple[str, str], Json]:
    """The chart's objects, by kind and name."""
    return {
        (kind.kind, each["metadata"]["name"]): each
        for kind in KINDS
        for each in await cluster.client.list(kind, labels={"chart": "steady"})
    }
