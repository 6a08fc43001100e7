"""The options of a provider that stand for the flags of Crossplane's providers."""

import asyncio

import caulk
from caulk import managed
from caulk.testing import eventually
from tests.managed.support import FINALIZER, conditions, fresh, gone, ready, troubled, until
from tests.runtime.serving.support import PLAIN_METRICS, scrape

GVK = "mail.example.com/v1, Kind=Mailbox"


async def start(mail, external=None, settings=None, **options):
    example, app = mail.example, caulk.Operator("mailboxes")
    provider = managed.Provider(app, example.ProviderConfig, example.connect, poll=0.2, **options)
    provider.manage(example.Mailbox, external or example.Mailboxes)
    running = await mail.operate(app, namespaces=[], admin=True, **settings or {})
    await mail.configure()
    return running


async def counted(running):
    found = await scrape(running)
    states = ("exists", "ready", "synced")
    return [found.value(f"crossplane_managed_resource_{each}", gvk=GVK) for each in states]


async def test_workers_bound_the_resources_that_are_reconciled_at_once(mail, kube):
    inside, most, released = set(), 0, asyncio.Event()

    class Slow(mail.example.Mailboxes):
        async def observe(self):
            nonlocal most
            inside.add(self)
            most = max(most, len(inside))
            await released.wait()
            inside.remove(self)
            return await super().observe()

    running = await start(mail, Slow, PLAIN_METRICS, workers=2)
    made = [await mail.make(f"box-{number}") for number in range(5)]

    async def the_others_wait():
        depths = (await scrape(running)).samples("workqueue_depth")
        waiting = sum(each.value for each in depths if each.labels["name"] == "mailbox")
        return (len(inside), waiting) == (2, 3)

    await eventually(the_others_wait)
    released.set()
    for each in made:
        await ready(kube, each)
    assert most == 2


async def test_without_management_policies_a_resource_that_has_some_is_left_alone(mail, kube):
    await start(mail, management_policies=False)
    box = await ready(kube, await mail.make())

    await kube.patch(box, {"spec": {"managementPolicies": ["Observe", "Delete"]}})
    await troubled(kube, box, "runs without management policies")
    await kube.delete(box)
    deleted = (await fresh(kube, box))["metadata"]["generation"]
    await until(kube, box, lambda now: conditions(now)["Synced"]["observedGeneration"] == deleted)

    assert (await fresh(kube, box))["metadata"]["finalizers"] == [FINALIZER]
    assert mail.writes == ["POST"]
    await kube.patch(box, {"spec": {"managementPolicies": ["*"]}})
    await gone(kube, box)
    assert mail.writes == ["POST", "DELETE"]


async def test_only_the_leader_counts_the_resources(mail, kube):
    settings = {**PLAIN_METRICS, "leader_elect": True}
    leader = await start(mail, settings=settings, state_metrics_interval=0.01)
    good = await ready(kube, await mail.make())
    await troubled(kube, await mail.make("bad", given={"address": "none"}), "not an address")
    await kube.patch(good, {"metadata": {"annotations": {"crossplane.io/paused": "true"}}})

    async def is_counted():
        return await counted(leader) == [2, 1, 0]

    await eventually(is_counted)
    assert await counted(await start(mail, settings=settings)) == [None] * 3


async def test_the_counts_stand_for_their_interval(mail, kube):
    running = await start(mail, settings=PLAIN_METRICS, state_metrics_interval=3600)
    assert await counted(running) == [0, 0, 0]
    await ready(kube, await mail.make())
    assert await counted(running) == [0, 0, 0]
