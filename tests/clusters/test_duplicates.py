"""The two ways in which upstream makes a second object, at every write of a cluster's life."""

import asyncio
import re

import pytest

import caulk
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.infrastructure import DevCluster
from caulk.clusters.scale.duplicates import Duplicates
from caulk.clusters.scale.workload import CREATED, Shape
from tests.clusters.support import cluster, until

UPGRADED = Shape("v1.34.0", 1)

_VARYING = re.compile(rb'"(resourceVersion|lastTransitionTime|observedGeneration)":[^,}]*')


class FirstTimes:
    """Matches each write but its repeats."""

    def __init__(self):
        self.seen = set()

    def __call__(self, request):
        body = b"" if request.resource == "secrets" else request.body  # each try has new keys
        write = request.path, request.verb, _VARYING.sub(b"", body)
        if request.resource == "events" or write in self.seen:
            return False
        self.seen.add(write)
        return True


async def live(world, duplicates):
    await world.reaches(CREATED)
    duplicates.control_plane = duplicates.workers = 2
    await world.change(version=UPGRADED.version)
    await world.reaches(UPGRADED)


@pytest.mark.parametrize("fault", ["reject", "lose_reply"])
async def test_every_write_may_fail(world, kube, proxy, fault):
    await world.start(limits=caulk.Limits(retries=0))  # so that each failure reaches its pass
    struck = getattr(proxy, fault)(verb="write", times=None, where=FirstTimes())
    async with (duplicates := Duplicates(kube)).watching():
        await kube.create(cluster())
        await live(world, duplicates)
        await world.delete()
    assert duplicates.found == {}
    assert duplicates.seen == 3 + 4 * 2  # nor was any Machine made and thrown away
    assert struck.hits > 80


async def test_the_cluster_may_be_replaced_before_any_write(world, kube, proxy):
    await world.start(guards=False)  # which would rightly slow down this fight
    first_times, replaced = FirstTimes(), []

    async def replace():
        found = await kube.get(Cluster, "one")
        manifest = cluster(version=found.spec.topology.version)
        manifest["metadata"]["resourceVersion"] = found.metadata.resource_version
        try:
            return await kube.replace(manifest)
        except caulk.Conflict:
            return None

    async def meddle():
        held = proxy.hold(verb="write", where=first_times)
        while True:
            with held:
                await held.hit(timeout=600)
                held = proxy.hold(verb="write", where=first_times)
                replaced.append(await until(replace, every=0))

    async with (duplicates := Duplicates(kube)).watching():
        meddling = asyncio.create_task(meddle())
        await kube.create(cluster())
        await live(world, duplicates)
        meddling.cancel()
        await asyncio.wait([meddling])
    assert duplicates.found == {}
    assert duplicates.seen == 3 + 4 * 2
    assert len(replaced) > 50


async def test_a_restart_finds_what_was_never_recorded(world, kube, proxy):
    def records(request):
        return b"infrastructureRef" in request.body

    await world.start()
    async with (duplicates := Duplicates(kube)).watching():
        with proxy.reject(resource="clusters", where=records, times=None) as fault:
            await kube.create(cluster())
            await fault.hit(3)
            await world.controllers.stop()
            assert (await kube.get(Cluster, "one")).spec.infrastructure_ref is None
        await world.controllers.start()
        found = await world.reaches()
    [infrastructure] = await kube.list(DevCluster)
    assert found.spec.infrastructure_ref.name == infrastructure.name
    assert duplicates.found == {}


async def test_an_object_that_the_user_brought_is_kept_when_its_reference_is_dropped(world, kube):
    await world.start()
    await kube.create(DevCluster.__kind__("mine", spec={"backend": {"inMemory": {}}}))
    manifest = cluster()
    manifest["spec"]["infrastructureRef"] = DevCluster.reference("mine")
    await kube.create(manifest)
    await world.reaches()
    await kube.patch(manifest, {"spec": {"infrastructureRef": None}})
    await world.quiet()
    assert (await kube.get(Cluster, "one")).spec.infrastructure_ref.name == "mine"

    thief = cluster("thief")
    thief["spec"]["infrastructureRef"] = DevCluster.reference("mine")
    await kube.create(thief)
    said = await world.condition("TopologyReconciled", "ReconcileFailed", "thief")
    assert "belongs to Cluster one" in said.message
    await world.delete("thief")
    assert [(each.name, each.deleting) for each in await kube.list(DevCluster)] == [("mine", False)]
