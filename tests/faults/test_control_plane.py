"""Faults of the server itself, on a control plane that no other tests share."""

import asyncio

import pytest

import caulk
from caulk.kube.api import Selection
from caulk.runtime.manifests import definitions
from caulk.testing import ControlPlane
from tests.faults.shop import app
from tests.kube.support import listening
from tests.support import ConfigMap, Secret, names


@pytest.fixture(scope="module")
def control_plane():
    """Without the watch cache, which would hide a compaction. Any etcd can then stream a list."""
    flags = ["--watch-cache=false", "--feature-gates=WatchList=true"]
    with ControlPlane(crds=definitions(app), api_server_flags=flags) as private:
        yield private


async def test_the_api_server_crashes_in_the_middle_of_a_pass(
    town, operate, proxy, kube, control_plane
):
    await town.start(operate)
    await town.begin()
    async with listening(kube, Secret, namespace=town.street) as heard:
        await kube.create(Secret("before", namespace=town.street))
        await heard.next()
        with proxy.hold(verb="apply") as held:
            await town.change_everything()
            await held.hit()
            await asyncio.to_thread(control_plane.stop_api_server)
        await asyncio.to_thread(control_plane.start_api_server)
        await kube.create(Secret("after", namespace=town.street))
        assert await heard.next() == ["ADDED after"]
    await town.comes_right()
    await town.ends_empty()


async def test_etcd_is_compacted_under_the_watches(town, operate, proxy, control_plane):
    await town.start(operate)
    await town.begin()
    await town.watched(proxy)
    with proxy.hold(verb=("list", "watch"), times=None) as held:
        await held.hit(proxy.cut_watches())
        await town.change_everything()
        await asyncio.to_thread(control_plane.compact)
    await town.comes_right()

    expired = [request for request in proxy.requests if request.status == 410]
    assert {request.resource for request in expired} == {"shops", "configmaps", "secrets"}
    await town.ends_empty()


async def test_a_compaction_expires_a_real_page_token(kube, control_plane):
    for name in "abc":
        await kube.create(ConfigMap(name))
    pages = kube._api.pages(Selection(ConfigMap, kube.namespace), 1)
    await anext(pages)
    await kube.create(ConfigMap("d"))
    await asyncio.to_thread(control_plane.compact)
    with pytest.raises(caulk.Expired):
        await anext(pages)
    assert names(await kube.list(ConfigMap)) == list("abcd")
