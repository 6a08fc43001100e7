"""A chart's life in the project that `caulk helm new` makes of it, under that project's role."""

import json
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, chdir, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp

import caulk
from benchmarks.charts.drift import drift
from benchmarks.charts.inputs import PublicChart
from benchmarks.charts.outcome import Outcome
from benchmarks.charts.site import NAME, NAMESPACE, RESOURCE, Site
from benchmarks.harness.checks import NotDone, expect, until
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, Runtime
from caulk.formats.manifests import parse_manifests, read_manifests
from caulk.helm import manifest
from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.kube.readiness import condition, holds
from caulk.sandbox import prometheus
from caulk.sandbox.loopback import HOST, free_port

PASSES_AT_REST = 3


async def with_caulk(site: Site, chart: PublicChart) -> Outcome:
    outcome = Outcome()
    async with AsyncExitStack() as stack:
        with outcome.step("new"):
            project = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            values = ["--values", str(chart.values_file)] if chart.values_file.exists() else []
            new = (CAULK.executable, "helm", "new", f"--helm={site.helm}", *values)
            new += (f"--kind={RESOURCE.kind}", f"--api={RESOURCE.api_version}")
            await site.run(*new, chart.path, project)
            release = await stack.enter_async_context(_operator(site, project))
        if outcome.errors:
            return outcome
        with outcome.step("install"):
            await release.install()
            outcome.not_ready = await site.not_ready()
        if not outcome.errors:
            await _while_installed(site, chart, release, outcome)
        with outcome.step("delete"):
            await release.delete()
            left = await site.added(release.installation)
            outcome.left = {f"{each.kind.kind} {each.name}" for each in left}
    if "delete" in outcome.errors:
        with suppress(caulk.NotFound):
            await site.client.patch(release.resource, {"metadata": {"finalizers": None}})
    return outcome


async def _while_installed(
    site: Site, chart: PublicChart, release: "_Release", outcome: Outcome
) -> None:
    with outcome.step("rest"):
        outcome.writes_at_rest += await release.rest(revision=1)
    with outcome.step("drift"):
        text = await site.run(site.helm, "get", "manifest", f"--namespace={NAMESPACE}", NAME)
        await drift(site, list(manifest.objects(manifest.read(text))))
        outcome.may_stay = "helm.sh/resource-policy" in text or any(chart.path.rglob("crds"))
        outcome.may_stay |= "volumeClaimTemplates" in text
    with outcome.step("upgrade"):
        await release.upgrade(chart.upgraded(release.resource["spec"]))
        outcome.not_ready |= await site.not_ready(upgraded=True)
        outcome.writes_at_rest += await release.rest(revision=2)


@dataclass(frozen=True, slots=True)
class _Release:
    site: Site
    resource: Json
    metrics: str
    installation: set[str]
    """The UIDs of the operator's own account and roles."""

    async def install(self) -> None:
        await self.site.client.create(self.resource)
        await self._until("the install", lambda found: holds(found, "Deployed"))

    async def upgrade(self, values: Json) -> None:
        await self.site.client.patch(self.resource, {"spec": values})
        await self._until(
            "the upgrade",
            lambda found: condition(found, "Deployed").get("reason") == "UpgradeSuccessful",
        )

    async def delete(self) -> None:
        await self.site.client.delete(self.resource)

        async def gone() -> bool:
            failure = condition(found := await self._read(), "ReleaseFailed")
            if failure.get("reason") == "UninstallError":
                raise NotDone(failure["message"])
            return not found

        await until("the uninstall", gone, every=1)

    async def rest(self, *, revision: int) -> list[str]:
        """The operator's writes during some passes, after the one that is under way."""
        await self._passes(1)
        self.site.new_writes()
        await self._passes(PASSES_AT_REST)
        writes = self.site.new_writes()
        expect(condition(await self._read(), "Irreconcilable"), {}, "Irreconcilable")
        labels = {"owner": "helm", "name": NAME}
        stored = await self.site.client.list(SECRET, namespace=NAMESPACE, labels=labels)
        numbers = [int(each["metadata"]["labels"]["version"]) for each in stored]
        expect(numbers, [revision], "revisions")
        return writes

    async def _passes(self, count: int) -> None:
        async with aiohttp.ClientSession() as session:

            async def so_far() -> float:
                async with session.get(self.metrics) as reply:
                    page = prometheus.samples(await reply.text())
                return sum(page["controller_runtime_reconcile_total"].values())

            async def done() -> bool:
                return await so_far() >= wanted

            wanted = await so_far() + count
            await until(f"{count} passes", done, every=1)

    async def _until(self, what: str, wanted: Callable[[Json], bool]) -> None:
        async def done() -> bool:
            if holds(found := await self._read(), "ReleaseFailed"):
                raise NotDone(condition(found, "ReleaseFailed")["message"])
            return wanted(found)

        try:
            await until(what, done, every=1)
        except NotDone as error:
            cause = condition(await self._read(), "Irreconcilable").get("message", "")
            raise NotDone(f"{error} {cause}".strip()) from None

    async def _read(self) -> Json:
        return await self.site.client.get(RESOURCE, NAME, namespace=NAMESPACE) or {}


@asynccontextmanager
async def _operator(site: Site, project: Path) -> AsyncIterator[_Release]:
    # Namespaces are slow to delete, so the account goes into one that is there.
    text = (project / "config" / "rbac.yaml").read_text()
    own, *rbac = (each.object for each in parse_manifests(text, "rbac.yaml"))
    rbac = json.loads(json.dumps(rbac).replace(f'"{own["metadata"]["name"]}"', '"default"'))
    made = [await site.client.apply(each) for each in rbac]
    account = next(each["metadata"] for each in made if each["kind"] == "ServiceAccount")
    kubeconfig = site.plane.kubeconfig_for(account["name"], account["namespace"])
    metrics = f"{HOST}:{free_port()}"

    def arguments(work: str, probes: str, namespace: str) -> list[str]:
        return [
            *("helm", "run", f"--helm={site.helm}", "--reconcile-period=1s"),
            *(f"--health-probe-bind-address={probes}", f"--metrics-bind-address={metrics}"),
        ]

    [sample] = (each.object for each in read_manifests(project / "sample.yaml"))
    sample["metadata"] = {"name": NAME, "namespace": NAMESPACE}
    runtime = Runtime(CAULK.name, CAULK.executable, arguments, CAULK.probe)
    with chdir(project):
        async with running(runtime, "", kubeconfig) as process:
            await process.ready()
            site.new_writes()
            yield _Release(
                site,
                sample,
                f"http://{metrics}/metrics",
                {each["metadata"]["uid"] for each in made},
            )
            expect(bool(site.new_writes()), True, "writes of the operator in the audit log")
