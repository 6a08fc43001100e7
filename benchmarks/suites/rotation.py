"""One large Secret that many objects read is given a new value."""

import base64
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from statistics import median

import caulk
from benchmarks.harness.checks import waiting_for
from benchmarks.harness.cluster import Cluster, concurrently
from benchmarks.harness.figures import Figure, spread
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, RUNS
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets

Secret = caulk.Kind("v1", "Secret")

OBJECTS = 3000
SIZE = 200_000


def _random_bytes(rng: random.Random) -> bytes:
    return rng.randbytes(SIZE)


def _settings(rng: random.Random) -> bytes:
    """Thousands of passwords, each of which must be hidden by itself."""
    lines = (f"SHOP_{n:04}_PASSWORD={rng.randbytes(10).hex()}\n" for n in range(SIZE // 40))
    return "".join(lines).encode()


def _password(rng: random.Random) -> bytes:
    return rng.randbytes(16).hex().encode()


CONTENTS = {
    "200 kB of random bytes": (_random_bytes, 2),
    "200 kB with 5,000 passwords": (_settings, 2),
    "one password": (_password, None),
}
"""Each with its target. The last shows what the passes and their writes cost by themselves."""


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count, rng = scale(OBJECTS), random.Random(1)
    names = [f"widget-{number:06}" for number in range(count)]
    async with widgets.cluster() as cluster:

        async def create(name: str) -> None:
            await cluster.client.create(widgets.Widget(name, spec={"message": "shared"}))

        await concurrently(create, names)
        async with running(CAULK, "reads", cluster.plane.kubeconfig) as operator:
            await operator.ready()
            await _rotate(cluster, names, _random_bytes(rng))
            await operator.settled()
            for content, (make, target) in CONTENTS.items():
                costs = []
                for _ in range(RUNS):
                    before = operator.cpu_seconds
                    await _rotate(cluster, names, make(rng))
                    await operator.settled()
                    costs.append(operator.cpu_seconds - before)
                name = f"A Secret of {content}, read by {count:,} objects, is rotated: CPU"
                note = spread(costs, "s").capitalize()
                yield Figure(name, median(costs), "s", at_most=target, note=note)


async def _rotate(cluster: Cluster, names: Sequence[str], value: bytes) -> None:
    """Returns once every Widget's status has the Secret's new version."""
    data = {"value": base64.b64encode(value).decode()}
    secret = await cluster.client.apply(Secret("shared", data=data))
    left, version = set(names), secret["metadata"]["resourceVersion"]
    async with (
        waiting_for(f"{len(names):,} Widgets to read the Secret", 900),
        aclosing(cluster.client.watch(widgets.Widget)) as changes,
    ):
        async for change in changes:
            if change.object.get("status", {}).get("found") == version:
                left.discard(change.object["metadata"]["name"])
            if not left:
                return
