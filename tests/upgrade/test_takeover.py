"""Objects that each release has saved are taken over unchanged, and still served in full.

A failure here means that an upgrade would disturb users' clusters. See docs/stored.md.
"""

import copy
from contextlib import asynccontextmanager

import pytest

from caulk.formats.merge_patch import difference
from caulk.formats.yaml import dump_all
from caulk.testing import eventually
from tests.argocd import support as argo
from tests.clusters.handover import assert_fit_for_cluster_api
from tests.upgrade import scenes
from tests.upgrade.additions import without_additions
from tests.upgrade.backup import identity, restored
from tests.upgrade.save import RELEASES, marks, saved, scenes_of
from tests.upgrade.scenes import CRDS, staged


@pytest.fixture(scope="module", params=RELEASES)
def take_over(request):
    """Runs a scene's operators on its saved objects, and begins once they have changed none."""

    @asynccontextmanager
    async def take_over(scene):
        if scene not in scenes_of(request.param):
            pytest.skip(f"release {request.param} could not store this")
        document = saved(request.param, scene)
        before = {identity(obj): obj for obj in document["objects"]}
        async with staged(scene, plane) as played:
            unchanged(before, await played.objects(), "by today's CRDs")
            played.outside = copy.deepcopy(document["outside"])
            async with played.running():
                await played.quiet()
                after = await played.objects()
                unchanged(*without_additions(before, after), "by today's operator")
                held = [x["spec"]["holderIdentity"] for x in after.values() if x["kind"] == "Lease"]
                assert len(held) == len(played.apps) and all(held)
                yield played, after

    objects = [
        obj for scene in scenes_of(request.param) for obj in saved(request.param, scene)["objects"]
    ]
    with restored(objects, CRDS) as plane:
        yield take_over


def unchanged(before, after, how):
    __tracebackhide__ = True
    if (after := steady(after)) != (before := steady(before)):
        changes = dump_all([difference(before, after)])
        pytest.fail(f"Saved objects were changed {how}, as by this merge patch:\n{changes}")


def steady(objects):
    """Less what must differ: versions, a Lease's holder, and the port of the test's Argo CD."""
    objects = copy.deepcopy(objects)
    for obj in objects.values():
        metadata = obj["metadata"]
        del metadata["resourceVersion"]
        if obj["kind"] == "Lease":
            del obj["spec"]
        elif obj["kind"] == "ProviderConfig":
            del obj["spec"]["serverAddr"], metadata["generation"]
        else:
            continue
        metadata["managedFields"] = sorted(x["manager"] for x in metadata["managedFields"])
    return objects


async def since(played, before):
    """The objects now, and those of before that have gone. New writes bear the saved marks."""
    await played.quiet()
    now = await played.objects()
    assert marks(now.values()) <= marks([*before.values(), *saved(RELEASES[-1], played)["objects"]])
    uids = {obj["metadata"]["uid"] for obj in now.values()}
    return now, {key: obj for key, obj in before.items() if obj["metadata"]["uid"] not in uids}


async def until_left(played, *kinds):
    """Waits until all that is left is of these kinds, and returns that."""

    async def settled():
        left = await played.objects()
        return {obj["kind"] for obj in left.values()} <= {*kinds} and left

    return await eventually(settled)


async def test_an_operator_with_children_at_home_and_in_a_fleet(take_over):
    async with take_over(scenes.Runtime) as (played, before):
        shop = await played.kube.patch(scenes.Shop("corner"), {"spec": {"shelves": ["tea"]}})
        now, pruned = await since(played, before)
        assert [obj["data"] for obj in pruned.values()] == [{"holds": "Jam & Honey"}] * 3
        assert now.keys() == before.keys() - pruned.keys()

        await played.kube.delete(shop)

        async def only_the_retained_one_is_left():
            left = [key for key in await played.objects() if not key.startswith("Lease")]
            return len(left) == 1 and "ledger" in left[0]

        await eventually(only_the_retained_one_is_left)
        assert played.finalized == ["corner"]


async def test_a_helm_release(take_over):
    async with take_over(scenes.Helm) as (played, before):
        maps = [obj for obj in before.values() if obj["kind"] == "ConfigMap"]
        for each in maps:
            await played.kube.delete(each)
        now, _ = await since(played, before)
        assert now.keys() == before.keys()
        assert [now[identity(each)]["data"] for each in maps] == [each["data"] for each in maps]

        sign = await played.kube.patch(scenes.Sign(played.LONG), {"spec": {"text": "Closed"}})
        now, replaced = await since(played, now)
        assert [obj["metadata"]["labels"]["version"] for obj in replaced.values()] == ["1"]
        assert "Closed" in [now[identity(each)]["data"].get("text") for each in maps]

        await played.kube.delete(sign)
        await until_left(played, "Lease")


async def test_a_release_with_a_delete_hook_and_parsed_overrides(take_over):
    async with take_over(scenes.Hooks) as (played, before):
        banner = await played.kube.patch(scenes.Banner("sale"), {"spec": {"text": "Sold out"}})
        now, _ = await since(played, before)
        shown = {"text": "Sold out", "colours": '["red","blue"]'}
        assert now["ConfigMap hooks/sale"]["data"] == shown

        await played.kube.delete(banner, propagation="Foreground")
        left = await until_left(played, "Lease", "ConfigMap")
        assert [key for key in left if "ConfigMap" in key] == ["ConfigMap hooks/sale-farewell"]


async def test_argo_cds_managed_resources(take_over):
    kinds = ["applications", "applicationsets", "clusters", "projects", "repositories"]
    async with take_over(scenes.Argocd) as (played, before):
        assert sorted({call.path[0] for call in played.front.calls}) == kinds
        assert played.front.writes == []

        await played.kube.patch(argo.Cluster("prod"), {"spec": {"forProvider": {"labels": None}}})
        await since(played, before)
        [cluster] = played.server.clusters.values()
        assert (played.front.writes, cluster.get("labels")) == (["PUT clusters"], None)

        played.front.calls.clear()
        for obj in (each for each in before.values() if "forProvider" in each.get("spec", {})):
            if obj["kind"] != "Project":
                await played.kube.delete(obj)
        await until_left(played, "Lease", "Secret", "Project", "ProviderConfig", argo.Usage.kind)
        configs = [each for each in before.values() if each["kind"] == "ProviderConfig"]
        for obj in (argo.Project("team"), *configs):
            await played.kube.delete(obj)
        await until_left(played, "Lease", "Secret")
        # A token is a part of a project, and a namespace may have a repository of its own.
        twice = ["projects", *["repositories"] * ("Repository argocd/own" in before)]
        assert sorted(played.front.writes) == [f"DELETE {x}" for x in sorted([*kinds, *twice])]


async def test_a_cluster_with_its_machines(take_over):
    async with take_over(scenes.Clusters) as (played, before):
        await assert_fit_for_cluster_api(played.kube)
        workers = {"machineDeployments": [{"class": "worker", "name": "md-0", "replicas": 3}]}
        patch = {"spec": {"topology": {"workers": workers}}}
        cluster = await played.kube.patch(scenes.Cluster("demo"), patch)
        await eventually(lambda: played.has_workers(3))
        now, replaced = await since(played, before)
        made = sorted(now[key]["kind"] for key in now.keys() - before.keys())
        assert (made, replaced) == (["DevMachine", "KubeadmConfig", "Machine", "Secret"], {})

        await played.kube.delete(cluster)

        async def only_the_class_is_left():
            left = [obj for obj in (await played.objects()).values() if obj["kind"] != "Lease"]
            return [obj["metadata"]["name"] for obj in left] == ["demo"] * 5

        await eventually(only_the_class_is_left)
