"""Custom resources that `caulk helm run` turns into releases of a small chart."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import caulk
from benchmarks.harness.checks import until
from benchmarks.harness.cluster import Cluster, concurrently, fresh_cluster
from benchmarks.harness.process import BenchmarkedOperator, running
from benchmarks.harness.runtimes import CAULK, OPERATORS, Runtime
from caulk.cli.scaffold.chart_project import definition
from caulk.formats.yaml import dump_all
from caulk.kube.codec import Json
from caulk.sandbox.programs import find_series

App = caulk.Kind("charts.example.com/v1", "App")
ConfigMap = caulk.Kind("v1", "ConfigMap")
Secret = caulk.Kind("v1", "Secret")


def cluster() -> AbstractAsyncContextManager[Cluster]:
    return fresh_cluster([definition(App)])


@asynccontextmanager
async def operator(
    cluster: Cluster, series: str, *flags: str
) -> AsyncIterator[BenchmarkedOperator]:
    watches = cluster.plane.directory / "watches.yaml"
    entry = {"group": App.group, "version": App.version, "kind": App.kind}
    watches.write_text(dump_all([[{**entry, "chart": str(OPERATORS / "chart")}]]))

    def arguments(work: str, probes: str, namespace: str) -> list[str]:
        return [
            *("helm", "run", f"--watches-file={watches}", f"--helm={find_series('helm', series)}"),
            *(f"--health-probe-bind-address={probes}", "--metrics-bind-address=127.0.0.1:0"),
            "--log-level=warning",
        ]

    runtime = Runtime(CAULK.name, CAULK.executable, arguments, CAULK.probe)
    async with running(runtime, "", cluster.plane.kubeconfig, *flags) as process:
        await process.ready()
        yield process


async def install(cluster: Cluster, count: int) -> list[str]:
    names = [f"app-{number}" for number in range(count)]
    await concurrently(cluster.client.create, (App(name, spec={}) for name in names))

    async def deployed() -> bool:
        return await having(cluster, "Deployed") == count

    await until(f"{count} releases", deployed, every=0.5)
    return names


async def having(cluster: Cluster, condition: str) -> int:
    return sum(
        (each["type"], each["status"]) == (condition, "True")
        for app in await cluster.client.list(App)
        for each in app.get("status", {}).get("conditions", ())
    )


async def revisions(cluster: Cluster, name: str) -> list[int]:
    secrets: list[Json] = await cluster.client.list(Secret, labels={"owner": "helm", "name": name})
    return [int(each["metadata"]["labels"]["version"]) for each in secrets]
