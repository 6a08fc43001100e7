"""Taking releases over from operator-sdk's helm-operator, handing them back, and again."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import aiohttp

from benchmarks.harness.checks import expect, until
from benchmarks.harness.cluster import Cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.process import BenchmarkedOperator
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import releases, steady_releases
from benchmarks.populations.releases import App, ConfigMap, Secret
from benchmarks.populations.steady_releases import METRICS, PEER
from caulk.kube.codec import Json
from caulk.sandbox.prometheus import samples

EACH = 4
"""Releases that stay as they are, and as many that caulk upgrades. Half have a delete hook."""
OVERRIDES = {"settings.one": r"a\,b", "settings.two": "x,settings.three=y", "settings.l": "{a,b}"}
AS_WRITTEN = {path.partition(".")[2]: text for path, text in OVERRIDES.items()}
AS_PARSED = {"one": "a,b", "two": "x", "three": "y", "l": ["a", "b"]}


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    for figure in await steady_releases.confined(_hand_over, scale):
        yield figure


async def _hand_over(scale: Scale) -> list[Figure]:
    count = max(scale(EACH), 2)
    still, upgraded = ([f"{word}-{n}" for n in range(count)] for word in ("still", "upgraded"))
    hooked = [*still[::2], *upgraded[::2]]
    async with releases.cluster() as cluster:
        steps = _Steps(cluster)
        async with steps.operator(PEER):
            await steady_releases.put(cluster, hooked, "1", farewell=True)
            await steady_releases.put(cluster, [*still[1::2], *upgraded[1::2]], "1")
        await steps.expect_settings([*still, *upgraded], AS_PARSED)

        async with steps.handover("Taking over", CAULK.name) as operator:
            expect(operator.output.count("operator-sdk reads it as"), len(OVERRIDES), "warnings")
            for name in upgraded:
                await steady_releases.put(cluster, [name], "2", farewell=name in hooked)
            await steady_releases.put(cluster, ["new"], "1")
        await steps.expect_settings([*still, *upgraded], AS_PARSED)
        await steps.expect_settings(["new"], AS_WRITTEN)

        async with steps.handover("Handing back", PEER, upgrades=[*upgraded, "new"]):
            await steady_releases.put(cluster, [upgraded[-1]], "3", farewell=upgraded[-1] in hooked)
            await steady_releases.delete(cluster, [still[0], upgraded[0]])
        await steps.expect_settings(["new"], AS_PARSED)

        async with steps.handover("Taking over again", CAULK.name):
            pass
        async with steps.handover(
            "With --parse-override-values", CAULK.name, "--parse-override-values"
        ):
            await steady_releases.delete(cluster, [*still[1:], *upgraded[1:], "new"])

        async def no_secrets() -> bool:
            return not await cluster.client.list(Secret)

        await until("the releases' Secrets to go", no_secrets)
        ran = await cluster.client.list(ConfigMap, labels={"hook": "farewell"})
        expect(len(ran), len(hooked), "delete hooks that ran")
    return steps.figures


@dataclass
class _Steps:
    cluster: Cluster
    figures: list[Figure] = field(default_factory=list)

    @asynccontextmanager
    async def operator(self, name: str, *flags: str) -> AsyncIterator[BenchmarkedOperator]:
        cluster, flags = self.cluster, ("--reconcile-period=4s", *flags)
        async with steady_releases.operator(
            name, cluster, cluster.plane.kubeconfig, *flags, overrides=OVERRIDES
        ) as operator:
            yield operator
            await self._until_passes()

    @asynccontextmanager
    async def handover(
        self, step: str, to: str, *flags: str, upgrades: list[str] | None = None
    ) -> AsyncIterator[BenchmarkedOperator]:
        """Measures what an operator does to the releases that it finds, and then runs the block.

        It is expected to give each of the releases in `upgrades` one revision, and no other any.
        """
        revisions, before = await self._revisions(), await steady_releases.objects(self.cluster)
        async with self.operator(to, *flags) as operator:
            await self._until_passes()
            now, after = await self._revisions(), await steady_releases.objects(self.cluster)
            expect(after.keys(), before.keys(), "objects")
            wrong = sum(now[n] - revisions[n] != (n in (upgrades or ())) for n in revisions)
            changed = sum(
                _content(after[key]) != _content(before[key])
                for key in before
                if key != ("ConfigMap", "new") or not upgrades  # Its overrides are read anew.
            )
            note = f"{sum(now.values()) - sum(revisions.values())} new in {len(now)} releases"
            self.figures += [
                Figure(
                    f"{step}: releases with other revisions than documented",
                    wrong,
                    at_most=0,
                    note=note,
                ),
                Figure(f"{step}: objects changed or made anew", changed, at_most=0),
            ]
            yield operator

    async def expect_settings(self, names: list[str], wanted: Json) -> None:
        found = await steady_releases.objects(self.cluster)
        for name in names:
            settings = json.loads(found["ConfigMap", name]["data"]["settings"])
            expect(settings, wanted, f"the overrides of {name}")

    async def _revisions(self) -> dict[str, int]:
        names = [each["metadata"]["name"] for each in await self.cluster.client.list(App)]
        return {name: max(await releases.revisions(self.cluster, name)) for name in names}

    async def _until_passes(self) -> None:
        """Waits for three more passes for each release, and for none to be unfinished."""
        first, apps = await _passes(), await self.cluster.client.list(App)

        async def enough() -> bool:
            secrets = await self.cluster.client.list(Secret, labels={"owner": "helm"})
            deployed = [each["metadata"]["labels"]["status"] for each in secrets]
            return await _passes() >= first + 3 * len(apps) and deployed == ["deployed"] * len(apps)

        await until("three passes for each release", enough, every=0.5)
        for condition in ("ReleaseFailed", "Irreconcilable"):
            expect(await releases.having(self.cluster, condition), 0, condition)


async def _passes() -> float:
    async with (
        aiohttp.ClientSession() as session,
        session.get(f"http://{METRICS}/metrics") as reply,
    ):
        return sum(
            samples(await reply.text()).get("controller_runtime_reconcile_total", {}).values()
        )


def _content(obj: Json) -> Json:
    """All but the parts of the metadata that any write changes."""
    bookkeeping = dict.fromkeys(("resourceVersion", "managedFields"))
    return {**obj, "metadata": {**obj["metadata"], **bookkeeping}}
