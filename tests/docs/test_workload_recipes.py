"""The recipes for workloads, on simulated nodes."""

import asyncio

import caulk
from tests.docs.blocks import runs
from tests.sandbox.nodes import objects
from tests.sandbox.nodes.objects import Claim, ConfigMap, Deployment, Job, Pod, StatefulSet
from tests.support import condition, names


class ShopSpec(caulk.Model):
    image: str = "shop:1"
    settings: dict[str, str] = {}
    storage: str = "1Gi"
    tills: int = 0


class ShopStatus(caulk.Model):
    conditions: list[caulk.Condition] = []


class Shop(caulk.Resource, api="workloads.caulk.dev/v1", define=True):
    spec: ShopSpec
    status: ShopStatus


def deployment(shop):
    return objects.workload(
        Deployment, pod_spec={"containers": [objects.container(image=shop.spec.image)]}
    )


def migration_job(name, shop):
    pod = {"containers": [objects.container("migrate", shop.spec.image)]}
    made = objects.job("migrate", pod_spec=pod, backoffLimit=0)
    return {**made, "metadata": {"name": name}}


def stateful_set(shop, storage):
    claim = {**objects.CLAIM, "resources": {"requests": {"storage": storage}}}
    claims = [{"metadata": {"name": "data"}, "spec": claim}]
    # The hardest case: the claims belong to the StatefulSet, and go when it is deleted.
    policy = {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"}}
    return objects.workload(StatefulSet, replicas=2, volumeClaimTemplates=claims, **policy)


async def open_shop(block, operate, kube):
    """Returns a function that changes the Shop, and returns its Ready condition once at rest."""
    app = caulk.Operator("shops")
    await block.run(**{k: v for k, v in globals().items() if k[0] != "_"}, app=app)
    running = await operate(app)
    shop = await kube.create(Shop(metadata=caulk.ObjectMeta(name="a"), spec=ShopSpec()))

    async def change(**spec):
        await kube.patch(shop, {"spec": spec})
        await running.quiet()
        return condition(await kube.get(Shop, "a"))

    await running.quiet()
    return change


async def uids(kube, kind):
    return {each["metadata"]["uid"] for each in await kube.list(kind)}


@runs("wait-until-ready", "require_ready(migration)")
async def test_servers_keep_their_version_while_its_migration_fails(block, nodes, operate, kube):
    change = await open_shop(block, operate, kube)
    assert (await change()).status == "True"

    nodes.simulate(image="shop:2", container="migrate", exit_code=1)
    ready = await change(image="shop:2")
    assert ready.reason == "Failed"
    assert ready.message.endswith("Job has reached the specified backoff limit")
    assert (await kube.get(Deployment, "web"))["metadata"]["generation"] == 1

    assert (await change(image="shop:3")).status == "True"
    assert (await kube.get(Deployment, "web"))["metadata"]["generation"] == 2
    assert len(await kube.list(Job)) == 1


@runs("restart-on-change", "caulk.digest")
async def test_pods_restart_for_their_settings_and_nothing_else(block, nodes, operate, kube):
    change = await open_shop(block, operate, kube)
    first = await uids(kube, Pod)
    [settings] = await kube.list(ConfigMap, labels="caulk.dev/operator")
    await kube.patch(settings, {"metadata": {"labels": {"seen": "yes"}}})
    await change()
    assert await uids(kube, Pod) == first

    assert (await change(settings={"colour": "plum"})).status == "True"
    assert await uids(kube, Pod) - first


@runs("immutable-field", "recreate=")
async def test_pods_and_claims_outlast_their_stateful_set(block, nodes, operate, kube):
    change = await open_shop(block, operate, kube)
    old, pods, claims = [await uids(kube, kind) for kind in (StatefulSet, Pod, Claim)]
    await change(storage="2Gi")
    new = await objects.until(kube, StatefulSet, "web", lambda s: s["metadata"]["uid"] not in old)

    assert (await change()).status == "True"
    assert (await uids(kube, Pod), await uids(kube, Claim)) == (pods, claims)
    owners = [each["metadata"]["ownerReferences"][0]["uid"] for each in await kube.list(Pod)]
    assert owners == [new["metadata"]["uid"]] * 2
    assert not any("deletionTimestamp" in each["metadata"] for each in await kube.list(Claim))


@runs("scaling", "class Farm(")
async def test_kubectl_scales_the_owner_or_the_child(block, nodes, operate, kube, control_plane):
    def deployment(name, replicas):
        return objects.workload(Deployment, name, replicas=replicas)

    app = caulk.Operator("farms")
    module = await block.run(app=app, Deployment=Deployment, deployment=deployment)
    running = await operate(app)
    await kube.create(module.Farm.__kind__("a"))
    await running.quiet()
    for target, replicas in ("farms.example.com/a", 3), ("deployment/gateways", 1):
        line = f"scale -n {kube.namespace} {target} --replicas={replicas}"
        await asyncio.to_thread(control_plane.kubectl, *line.split())
    await running.quiet()

    found = await kube.list(Deployment)
    assert (names(found), [e["spec"]["replicas"] for e in found]) == (
        ["gateways", "workers"],
        [1, 3],
    )
    assert (await kube.get(module.Farm, "a")).status.replicas == 3


@runs("scaling", 'subresource="scale"')
async def test_somebody_elses_workload_is_scaled(block, nodes, operate, kube):
    await kube.create(objects.workload(Deployment, "tills"))
    change = await open_shop(block, operate, kube)
    assert await kube.list(Pod) == []
    await change(tills=2)
    assert len(await kube.list(Pod)) == 2
