"""A cluster full of Secrets, for an operator that reads one."""

import base64
import random
from collections.abc import AsyncIterator

import caulk
from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import Cluster, concurrently
from benchmarks.harness.figures import Figure
from benchmarks.harness.footprint import Footprint
from benchmarks.harness.process import running
from benchmarks.harness.runtimes import CAULK, KOPF, Runtime
from benchmarks.harness.scale import Scale
from benchmarks.populations import widgets
from caulk.kube.codec import Json

Secret = caulk.Kind("v1", "Secret")

SECRETS = 8600
SIZES = (32, 64, 256, 2048, 4096)
"""The Secrets' sizes in bytes, from a password to a certificate with its key."""
RUNTIMES = (CAULK, KOPF)


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    count, rng = scale(SECRETS), random.Random(1)
    async with widgets.cluster() as cluster:
        alone = {each: await _read(cluster, each, rng) for each in RUNTIMES}
        others = (_secret(f"other-{number}", rng) for number in range(count))
        await concurrently(cluster.client.create, others)
        expect(await cluster.count("/api/v1/secrets"), count + 1, "Secrets")
        among = {each: await _read(cluster, each, rng) for each in RUNTIMES}
    ours, kopf = (among[each].mib_over(alone[each]) for each in RUNTIMES)
    name = f"{count:,} Secrets, reading one: memory added"
    yield Figure(name, ours, "MiB", at_most=2, peers={"kopf": kopf})


async def _read(cluster: Cluster, runtime: Runtime, rng: random.Random) -> Footprint:
    """The operator must react to a change of the Secret, which shows that it watches it."""
    secret = await cluster.client.apply(_secret("wanted", rng))
    async with (
        widgets.followed(cluster, "reader", "wanted") as widget,
        running(runtime, "reads", cluster.plane.kubeconfig) as operator,
    ):
        await operator.ready()
        await widget.until(message="wanted", found=secret["metadata"]["resourceVersion"])
        secret = await cluster.client.apply(_secret("wanted", rng))
        await widget.until(found=secret["metadata"]["resourceVersion"])
        return await Footprint.of(operator)


def _secret(name: str, rng: random.Random) -> Json:
    return Secret(name, data={"value": base64.b64encode(rng.randbytes(rng.choice(SIZES))).decode()})
