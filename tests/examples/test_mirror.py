from pathlib import Path

import pytest

from caulk.formats.manifests import read_manifests
from caulk.testing import eventually
from examples.mirror import ACCEPTS, MIRROR_TO, app
from tests.support import ConfigMap, Event, Namespace, gone

SAMPLE = Path(__file__).parents[2] / "examples/mirror.yaml"


class Cluster:
    """The sample, in namespaces that are named after the test's own."""

    def __init__(self, kube):
        self.kube = kube
        self.namespaces = {}

    async def create_sample(self):
        *namespaces, original = (manifest.object for manifest in read_manifests(SAMPLE))
        for each in namespaces:
            await self.add_namespace(each["metadata"]["name"], each["metadata"]["labels"])
        self.original = await self.kube.create(original)

    async def add_namespace(self, name, labels):
        namespace = Namespace(self.name(name), labels=labels)
        self.namespaces[name] = await self.kube.create(namespace)

    async def select(self, selector):
        await self.kube.patch(self.original, {"metadata": {"annotations": {MIRROR_TO: selector}}})

    async def colours(self):
        return {
            name: copy["data"]["colour"]
            for name in self.namespaces
            for copy in await self.kube.list(ConfigMap, namespace=self.name(name))
        }

    async def warnings(self):
        return [each["message"] for each in await self.kube.list(Event)]

    def name(self, name):
        return f"{self.kube.namespace}-{name}"


@pytest.fixture
async def cluster(kube):
    cluster = Cluster(kube)
    await cluster.create_sample()
    yield cluster
    for namespace in cluster.namespaces.values():
        await kube.delete(namespace)


async def test_copies_follow_the_original_and_the_namespaces_that_it_selects(
    operate, kube, cluster
):
    running = await operate(app, namespaces=[])
    await running.quiet()
    assert await cluster.colours() == {"shop": "teal"}

    await cluster.add_namespace("blog", {"tier": "web", ACCEPTS: "true"})
    await cluster.add_namespace("unwilling", {"tier": "web"})
    await running.quiet()
    assert await cluster.colours() == {"shop": "teal", "blog": "teal"}

    await kube.patch(cluster.original, {"data": {"colour": "plum"}})
    await kube.patch(cluster.namespaces["shop"], {"metadata": {"labels": {"tier": None}}})
    await running.quiet()
    assert await cluster.colours() == {"blog": "plum"}

    await cluster.select("tier=batch")
    await running.quiet()
    assert await cluster.colours() == {"ledger": "plum"}

    await kube.delete(cluster.original)
    await eventually(gone(kube, ConfigMap, "theme"))
    assert await cluster.colours() == {}


async def test_a_namesake_is_left_alone_and_a_bad_selector_deletes_nothing(operate, kube, cluster):
    await kube.create(ConfigMap("theme", namespace=cluster.name("ledger"), data={"colour": "own"}))
    await cluster.select("tier")
    running = await operate(app, namespaces=[])
    await running.quiet()
    assert await cluster.colours() == {"shop": "teal", "ledger": "own"}
    [warning] = await cluster.warnings()
    assert f"{cluster.name('ledger')}/theme already exists" in warning

    await cluster.select("tier in (")
    await running.quiet()
    assert await cluster.colours() == {"shop": "teal", "ledger": "own"}
    assert any(each.startswith(f"{MIRROR_TO}: ") for each in await cluster.warnings())
