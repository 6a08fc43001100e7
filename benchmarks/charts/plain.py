"""A chart's life under plain Helm, as the cluster's admin."""

import json

from benchmarks.charts.inputs import PublicChart
from benchmarks.charts.outcome import Outcome
from benchmarks.charts.site import NAME, NAMESPACE, Site
from caulk.helm import manifest
from caulk.kube.codec import Json


async def with_plain_helm(site: Site, chart: PublicChart, *, upgrade: bool) -> Outcome:
    async def helm(verb: str, *arguments: str, values: Json | None = None) -> str:
        line = (site.helm, verb, f"--namespace={NAMESPACE}", *arguments)
        return await site.run(*line, input=json.dumps(values))

    outcome = Outcome()
    deploy = (NAME, str(chart.path), "--values=-")
    with outcome.step("install"):
        await helm("install", *deploy, values=chart.values)
        outcome.not_ready = await site.not_ready()
        for kind, hook in manifest.objects(manifest.read(await helm("get", "hooks", NAME))):
            outcome.hooks.add(f"{kind.kind} {hook['metadata'].get('name')}")
    if upgrade and not outcome.errors:
        with outcome.step("upgrade"):
            await helm("upgrade", *deploy, values=chart.upgraded(chart.values))
            outcome.not_ready |= await site.not_ready()
    with outcome.step("delete"):
        await helm("uninstall", NAME, "--ignore-not-found")
        outcome.left = {f"{e.kind.kind} {e.name}" for e in await site.added()}
    return outcome
