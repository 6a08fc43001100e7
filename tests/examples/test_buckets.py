from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from caulk.formats.manifests import read_manifests
from caulk.testing import eventually
from examples.buckets import Bucket, Secret, app
from tests.support import gone

SAMPLE = Path(__file__).parents[2] / "examples/buckets.yaml"


class Storage:
    """The outside service. It notes every connection that it is called on."""

    def __init__(self):
        self.token = "change-me"
        self.quotas = {}
        self.connections = set()

    @property
    def open_connections(self):
        return sum(not each.is_closing() for each in self.connections)

    async def handle(self, request):
        self.connections.add(request.transport)
        name = request.match_info["name"]
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return web.Response(status=401)
        if request.method == "PUT":
            self.quotas[name] = (await request.json())["quota"]
        elif self.quotas.pop(name, None) is None:
            return web.Response(status=404)
        return web.Response(status=204)


@pytest.fixture
async def storage():
    storage, service = Storage(), web.Application()
    service.router.add_route("*", "/buckets/{name}", storage.handle)
    async with Server(service, host="127.0.0.1") as server:
        storage.url = f"http://127.0.0.1:{server.port}"
        yield storage


@pytest.fixture
def sample(storage):
    secret, bucket = (manifest.object for manifest in read_manifests(SAMPLE))
    secret["stringData"]["url"] = storage.url
    return secret, bucket


async def test_buckets_share_one_connection_which_closes_with_the_operator(
    operate, kube, storage, sample
):
    secret, bucket = sample
    running = await operate(app)
    await kube.create(secret)
    for name in ("a", "b", "c"):
        await kube.create({**bucket, "metadata": {"name": name}})
        await running.quiet()

    made = await kube.list(Bucket)
    assert list(storage.quotas.values()) == [50, 50, 50]
    assert [each.status.url for each in made] == [
        f"{storage.url}/buckets/{name}" for name in storage.quotas
    ]

    await kube.patch(made[0], {"spec": {"quota": 7}})
    await running.quiet()
    await kube.delete(made[1])
    await eventually(gone(kube, Bucket, "b"))
    assert list(storage.quotas.values()) == [7, 50]
    assert app.statistics().pools == {"storage": 1}
    assert (len(storage.connections), storage.open_connections) == (1, 1)

    await running.stop()
    await eventually(lambda: storage.open_connections == 0)


async def test_a_bucket_waits_for_its_secret_and_stays_until_the_service_lets_it_go(
    operate, kube, storage, sample
):
    secret, bucket = sample
    running = await operate(app)
    bucket = await kube.create(bucket)
    await running.quiet()
    assert await trouble(kube) == "there is no Secret storage with a url and a token"

    secret = await kube.create(secret)
    await running.quiet()
    assert list(storage.quotas.values()) == [50]

    storage.token = "rotated-token"
    await kube.delete(bucket)

    async def refused():
        return "401" in await trouble(kube)

    await eventually(refused)
    assert len(storage.quotas) == 1

    await kube.patch(secret, {"stringData": {"token": storage.token}})
    await eventually(gone(kube, Bucket, "photos"))
    assert storage.quotas == {}
    await eventually(lambda: storage.open_connections == 1)  # those that were refused are closed


async def test_an_account_that_is_deleted_first_outlasts_its_bucket(operate, kube, storage, sample):
    running = await operate(app)
    secret, bucket = [await kube.create(each) for each in sample]
    await running.quiet()
    assert len(storage.quotas) == 1

    await kube.delete(secret)
    await running.quiet()
    await kube.delete(bucket)
    await eventually(gone(kube, Secret, "storage"))
    assert (await kube.list(Bucket), storage.quotas) == ([], {})


async def trouble(kube):
    bucket = await kube.get(Bucket.__kind__, "photos")
    [ready] = bucket["status"]["conditions"]
    return ready.get("message", "")
