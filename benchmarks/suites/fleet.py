"""Hundreds of remote clusters: their cost, and what is left of them when they have gone."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass
from itertools import cycle, islice
from statistics import median

import caulk
from benchmarks.harness.checks import expect, until, waiting_for
from benchmarks.harness.cluster import concurrently
from benchmarks.harness.figures import Figure, number
from benchmarks.harness.process import BenchmarkedOperator, running
from benchmarks.harness.runtimes import CAULK
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets
from benchmarks.populations.widgets import Widget
from caulk.runtime.process.descriptors import raise_limit
from tests.fleet.fake import DISCOVERY, FakeCluster, secret

log = logging.getLogger(__name__)

CLUSTERS = 500
REST = 20
SAMPLES = 200
SAMPLE_EVERY = 0.05
RECONNECT_ROUNDS = 20
REPLACE_ROUNDS = 4
WARM_UP_ROUNDS = 2

Secret = caulk.Kind("v1", "Secret")


@dataclass
class Bench:
    client: caulk.Client
    operator: BenchmarkedOperator
    fakes: list[FakeCluster]
    reconnects: int = 0

    async def enrol(self, fakes: Sequence[FakeCluster], suffix: str = "", **settings: str) -> None:
        await concurrently(
            lambda fake: self.client.apply(secret(fake.name + suffix, fake.kubeconfig(**settings))),
            fakes,
        )

    async def dismiss(self, suffix: str = "") -> None:
        await concurrently(lambda fake: self.client.delete(Secret(fake.name + suffix)), self.fakes)
        await self.until_count("clusters", 0)

    async def unsettle(self, fakes: Sequence[FakeCluster]) -> None:
        """Forces a reconnect, by changing the name that the server's certificate must have."""
        self.reconnects += 1
        await self.enrol(fakes, tls_server_name=("127.0.0.1", "localhost")[self.reconnects % 2])

    async def reconnect_all(self) -> None:
        before = [fake.counts["lists"] for fake in self.fakes]
        await self.unsettle(self.fakes)

        async def listed() -> bool:
            return all(f.counts["lists"] > n for f, n in zip(self.fakes, before, strict=True))

        await until("every cluster to be listed again", listed)
        await self.until_count("connected", len(self.fakes))

    async def until_count(self, what: str, count: int) -> None:
        async def reached() -> bool:
            return bool((await self.operator.report())["statistics"][what] == count)

        await until(f"{what} to be {count}", reached, every=0.3)

    async def until_counted(self) -> None:
        async def counted() -> bool:
            found = [each.get("status", {}).get("found") for each in await self.client.list(Widget)]
            return found == ["3"] * len(self.fakes)

        await until("every Widget to have counted three Nodes", counted, every=0.5)


def measure(scale: Scale) -> AsyncIterator[Figure]:
    return _measure(scale, _hold, _rotate, _silence)


def measure_churn(scale: Scale) -> AsyncIterator[Figure]:
    return _measure(scale, _churn)


async def _measure(
    scale: Scale, *steps: Callable[[Bench], AsyncIterator[Figure]]
) -> AsyncIterator[Figure]:
    raise_limit()
    async with AsyncExitStack() as stack:
        names = [f"cluster-{n}" for n in range(max(5, scale(CLUSTERS)))]
        fakes = [await stack.enter_async_context(FakeCluster(name)) for name in names]
        cluster = await stack.enter_async_context(widgets.cluster())
        operator = await stack.enter_async_context(
            running(CAULK, "fleet", cluster.plane.kubeconfig)
        )
        await operator.ready()
        await concurrently(
            lambda name: cluster.client.create(Widget(name, spec={"message": ""})), names
        )
        await operator.settled()
        bench = Bench(cluster.client, operator, fakes)
        for step in steps:
            async for figure in step(bench):
                yield figure


async def _hold(bench: Bench) -> AsyncIterator[Figure]:
    operator, fakes = bench.operator, bench.fakes
    before = operator.resident_mib
    await bench.enrol(fakes)
    await bench.until_counted()
    began, cpu = time.monotonic(), operator.cpu_seconds
    await asyncio.sleep(REST)
    share = (operator.cpu_seconds - cpu) / (time.monotonic() - began)
    resident, work = operator.resident_mib, f"{len(fakes)} clusters"
    expect(all(fake.counts["probes"] >= 2 for fake in fakes), True, "whether all were probed")
    discovery = f"Discovery of {sum(map(len, DISCOVERY.values())) / 1000:.0f} kB"
    each = 1024 * (resident - before) / len(fakes)
    yield Figure(f"{work}: memory for each", each, "KiB", at_most=200, note=discovery)
    yield Figure(f"{work}: resident", resident, "MiB", at_most=150)
    yield Figure(f"{work}: CPU at rest", 100 * share, "% of a core", at_most=10)
    reconnects = sum(fake.counts["lists"] - 1 for fake in fakes)
    yield Figure(f"{work}: reconnects while healthy", reconnects, at_most=0)
    most = max(fake.counts["discoveries"] for fake in fakes)
    yield Figure(f"{work}: most discoveries of one", most, at_most=1)


async def _rotate(bench: Bench) -> AsyncIterator[Figure]:
    fake, client = bench.fakes[0], bench.client
    lists, began = fake.counts["lists"], time.perf_counter()
    fake.tokens.add("rotated")
    await client.apply(secret(fake.name, fake.kubeconfig(user={"token": "rotated"})))

    async def in_use() -> bool:
        await client.patch(Widget(fake.name), {"spec": {"message": f"ask {time.monotonic()}"}})
        return "Bearer rotated" in fake.authorizations

    await until("the new token to be used", in_use, every=0.01)
    yield Figure("A rotated token: in use after", time.perf_counter() - began, "s", at_most=2)
    await client.patch(Widget(fake.name), {"spec": {"message": ""}})
    yield Figure("A rotated token: relists", fake.counts["lists"] - lists, at_most=0)


async def _silence(bench: Bench) -> AsyncIterator[Figure]:
    fifth = len(bench.fakes) // 5
    silent, others = bench.fakes[-fifth:], bench.fakes[:-fifth]
    usual = await _latency(bench.client, others)
    for fake in silent:
        fake.mood = "silent"
    await bench.unsettle(silent[::2])
    await concurrently(
        lambda fake: bench.client.patch(Widget(fake.name), {"spec": {"message": "ask"}}), silent
    )
    troubled = await _latency(bench.client, others)
    yield Figure(
        f"{fifth} of {len(bench.fakes)} clusters silent: the others' median latency",
        median(troubled) / median(usual),
        "times",
        at_most=1.2,
        note=f"From {number(median(usual))} to {number(median(troubled))} ms; "
        f"the worst from {number(max(usual))} to {number(max(troubled))} ms",
    )


async def _latency(client: caulk.Client, fakes: Sequence[FakeCluster]) -> list[float]:
    """Milliseconds from a Node's appearing or going to the Widget's status saying so."""
    samples = []
    async with aclosing(client.watch(Widget)) as changes, waiting_for("statuses"):
        for _ in await client.list(Widget):
            await anext(changes)
        for fake in islice(cycle(fakes), SAMPLES // 2):
            for change in (fake.add_node, fake.remove_node):
                await asyncio.sleep(SAMPLE_EVERY)
                began = time.perf_counter()
                change("extra")
                async for seen in changes:
                    name, status = seen.object["metadata"]["name"], seen.object["status"]
                    if (name, status["found"]) == (fake.name, str(len(fake.nodes))):
                        break
                samples.append(1000 * (time.perf_counter() - began))
    return samples


async def _churn(bench: Bench) -> AsyncIterator[Figure]:
    operator, count = bench.operator, len(bench.fakes)
    empty = await operator.report()
    for _ in range(WARM_UP_ROUNDS):
        await bench.reconnect_all()
    warm = operator.resident_mib
    for done in range(1, RECONNECT_ROUNDS + 1):
        await bench.reconnect_all()
        log.info("  %d reconnects: %+.2f MiB", done * count, operator.resident_mib - warm)
    await bench.until_counted()
    note = f"From {warm:.1f} MiB"
    work = f"{RECONNECT_ROUNDS * count:,} reconnects"
    yield Figure(f"{work}: growth", operator.resident_mib - warm, "MiB", at_most=5, note=note)

    suffix = ""
    for done in range(REPLACE_ROUNDS):
        await bench.dismiss(suffix)
        await bench.enrol(bench.fakes, suffix := f"-{done}")
        await bench.until_count("connected", count)
    work = f"And {REPLACE_ROUNDS * count:,} clusters added and removed"
    yield Figure(f"{work}: growth", operator.resident_mib - warm, "MiB", at_most=5, note=note)
    await bench.dismiss(suffix)
    yield await _leftovers(bench, empty)


async def _leftovers(bench: Bench, empty: dict[str, object]) -> Figure:
    await bench.operator.settled()
    report = await bench.operator.report()
    before, after = empty["statistics"], report["statistics"]
    assert isinstance(before, dict)
    left = {
        "connection objects": report["alive"],
        "series": report["series"],
        "sockets": sum(fake.open for fake in bench.fakes),
        **{what: abs(after[what] - before[what]) for what in ("tasks", "watches", "subscriptions")},
    }
    note = ", ".join(f"{count} {what}" for what, count in left.items())
    return Figure("All clusters removed: left over", sum(left.values()), at_most=0, note=note)
