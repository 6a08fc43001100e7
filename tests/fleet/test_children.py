"""Remote children, on a second real control plane. A Widget's `parts` are its ConfigMaps."""

import asyncio
import json

import pytest

import caulk
from caulk.fleet import Probes
from caulk.testing import eventually
from tests.fleet.support import FleetRig
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Secret, Service, Widget, condition, gone, names, widget, writes

CLUSTERS = "widgets.caulk.dev/widget.clusters"


@pytest.fixture
async def rig(operate, kube, far, far_proxy):
    rig = FleetRig(operate, kube)
    rig.kubeconfig = far_proxy.kubeconfig.read_bytes()
    await rig.enrol("far", rig.kubeconfig)

    async def install(obj, ctx):
        for cluster in obj.spec.text.split():
            there = await rig.remote(ctx, cluster)
            for part in obj.spec.parts:
                await there.apply(ConfigMap(part, data={"size": str(obj.spec.size)}))
            await there.prune(ConfigMap)
        await rig.remote.prune(ctx)

    rig.install = install
    return rig


async def cut_off(rig, far_proxy):
    outage = far_proxy.reject(503, times=None)
    await rig.until_reason("far", "Unreachable")
    return outage


async def test_a_remote_child_is_owned_repaired_pruned_and_removed_with_its_owner(
    rig, kube, far, far_proxy
):
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a", "b"]))
    assert json.loads(made.metadata.annotations[CLUSTERS]) == [f"{kube.namespace}/far"]
    assert (names(await far.list(ConfigMap)), await kube.list(ConfigMap)) == (["a", "b"], [])
    assert "ownerReferences" not in (await far.get(ConfigMap, "a"))["metadata"]
    assert rig.app.statistics().controllers["widget"].children == 2

    far_proxy.clear()
    await rig.wake()
    assert writes(far_proxy) == []

    await far.patch(ConfigMap("a"), {"data": {"size": "tampered"}})
    await far.delete(ConfigMap("b"))
    await rig.running.quiet()
    assert [each["data"] for each in await far.list(ConfigMap)] == [{"size": "1"}] * 2

    await far.create(ConfigMap("theirs"))
    await rig.change(parts=["b"])
    assert names(await far.list(ConfigMap)) == ["b", "theirs"]

    await kube.delete(made)
    await eventually(gone(kube, Widget, "w"))
    assert names(await far.list(ConfigMap)) == ["theirs"]


async def test_no_child_is_made_until_its_cluster_is_noted_on_the_owner(rig, far, proxy):
    await rig.start(rig.install, owns=[ConfigMap], home={"backoff": NO_RETRY})
    with proxy.reject(500, times=None, where=lambda r: CLUSTERS.encode() in r.body):
        assert condition(await rig.create(widget(text="far", parts=["a"]))).status == "False"
        assert await far.list(ConfigMap) == []


async def test_a_namesake_and_another_owners_child_are_left_alone(rig, far):
    async def adopt(obj, ctx):
        there = await rig.remote(ctx, "far")
        await there.apply(ConfigMap(obj.spec.text), adopt=obj.spec.size > 1)

    await far.create(ConfigMap("theirs"))
    await rig.start(adopt, owns=[ConfigMap], home={"backoff": NO_RETRY})
    assert condition(await rig.create(widget("w0", text="theirs"))).reason == "NotOurs"
    assert condition(await rig.create(widget("w1", text="ours"))).status == "True"
    assert "belongs to" in condition(await rig.create(widget("w2", text="ours", size=2))).message


async def test_a_restart_writes_only_the_remote_child_that_drifted(rig, far, proxy, far_proxy):
    await rig.start(rig.install, owns=[ConfigMap])
    await rig.create(widget(text="far", parts=["a", "b"]))
    await rig.running.stop()
    await far.patch(ConfigMap("b"), {"data": {"size": "tampered"}})
    proxy.clear()
    far_proxy.clear()
    await rig.running.start()
    await eventually(lambda: writes(far_proxy))
    await rig.running.quiet()
    assert (writes(proxy), writes(far_proxy)) == ([], ["apply configmaps/b"])


async def test_deletion_waits_for_an_unreachable_cluster_even_across_a_restart(
    rig, kube, far, far_proxy
):
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    outage = await cut_off(rig, far_proxy)
    await rig.running.stop()
    await kube.delete(made)
    await rig.running.start()
    await rig.running.quiet()
    assert (await rig.ready()).reason == "ClusterUnreachable"

    outage.remove()
    await eventually(gone(kube, Widget, "w"))
    assert await far.list(ConfigMap) == []


@pytest.mark.parametrize("finalizers", [[], ["example.com/slow"]], ids=["gone", "being deleted"])
async def test_deletion_does_not_wait_for_a_cluster_that_is_no_more(
    rig, kube, far, far_proxy, finalizers, monkeypatch
):
    monkeypatch.setattr("caulk.fleet.departures.RETURN_TIMEOUT", 0.1)
    secret = await kube.patch(Secret("far"), {"metadata": {"finalizers": finalizers}})
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    await cut_off(rig, far_proxy)
    await kube.delete(made)
    await rig.running.quiet()
    assert await rig.get() is not None

    await kube.delete(secret)
    await eventually(gone(kube, Widget, "w"))
    assert names(await far.list(ConfigMap)) == ["a"]
    if finalizers:
        await kube.patch(secret, {"metadata": {"finalizers": None}})


async def test_a_cluster_that_is_no_longer_asked_for_is_pruned_once_it_is_back(rig, far, far_proxy):
    await rig.start(rig.install, owns=[ConfigMap])
    await rig.create(widget(text="far", parts=["a"]))
    outage = await cut_off(rig, far_proxy)
    assert CLUSTERS in (await rig.change(text="")).metadata.annotations
    outage.remove()
    await eventually(gone(far, ConfigMap, "a"))
    await rig.running.quiet()
    assert CLUSTERS not in (await rig.get()).metadata.annotations


async def test_a_cluster_that_comes_back_during_a_pass_is_not_pruned_by_it(rig, far, far_proxy):
    outcomes, outages = [], []

    async def stumble(obj, ctx):
        if obj.spec.size == 1 or outcomes:
            return await rig.install(obj, ctx)
        with pytest.raises(caulk.Wait):
            await rig.remote(ctx, "far")
        outages.pop().remove()
        await rig.until_up("far")
        await rig.remote.prune(ctx)
        with pytest.raises(caulk.Wait):
            await rig.remote(ctx, "far")
        return outcomes.append(names(await far.list(ConfigMap)))

    await rig.start(stumble, owns=[ConfigMap])
    await rig.create(widget(text="far", parts=["a"]))
    outages.append(await cut_off(rig, far_proxy))
    await rig.change(size=2)
    assert outcomes == [["a"]]
    assert (await far.get(ConfigMap, "a"))["data"] == {"size": "2"}


async def test_a_cluster_that_is_selected_during_a_pass_is_not_pruned_by_it(rig, kube, far):
    chosen, resume = asyncio.Event(), asyncio.Event()

    async def select(obj, ctx):
        clusters = rig.remote.clusters(ctx, labels="!paused")
        if not clusters:
            chosen.set()
            await resume.wait()
        for cluster in clusters:
            await (await rig.remote(ctx, cluster)).apply(ConfigMap("a"))
        await rig.remote.prune(ctx)

    await rig.start(select, owns=[ConfigMap])
    await rig.create(widget())
    child = await far.get(ConfigMap, "a")
    await kube.patch(Secret("far"), {"metadata": {"labels": {"paused": ""}}})
    await chosen.wait()
    await kube.patch(Secret("far"), {"metadata": {"labels": {"paused": None}}})
    [member] = rig.fleet._members.by_name.values()
    await eventually(lambda: "paused" not in member.cluster.labels)
    resume.set()
    await rig.running.quiet()
    assert await far.get(ConfigMap, "a") == child


async def test_pruning_before_asking_is_refused_before_anything_is_made(rig, far):
    async def backwards(obj, ctx):
        await rig.remote.prune(ctx)
        await rig.install(obj, ctx)

    await rig.start(backwards, owns=[ConfigMap], home={"backoff": NO_RETRY})
    assert "call it last" in condition(await rig.create(widget(text="far", parts=["a"]))).message
    assert await far.list(ConfigMap) == []


async def test_a_cluster_that_is_passed_over_for_its_health_is_not_pruned(rig, far, far_proxy):
    async def cautious(obj, ctx):
        obj.status.seen = (health := rig.remote.health(ctx, "far")).reason
        if health.healthy and obj.spec.size == 1:
            await (await rig.remote(ctx, "far")).apply(ConfigMap("a"))
        await rig.remote.prune(ctx)

    async def noticed():
        return (await rig.get()).status.seen == "ProbeFailed"

    probes = Probes(interval=0.05, failures=10_000, grace=0.3)
    await rig.start(cautious, owns=[ConfigMap], fleet={"probes": probes})
    await rig.create(widget())
    child = await eventually(lambda: far.get(ConfigMap, "a"))
    with far_proxy.reject(500, times=None, where=lambda request: request.path == "/"):
        await eventually(noticed)
        await rig.change(size=2)
        assert await far.get(ConfigMap, "a") == child
    await eventually(gone(far, ConfigMap, "a"))


async def test_a_cluster_that_comes_back_after_its_health_was_read_is_not_pruned(
    rig, far, far_proxy
):
    outages = []

    async def cautious(obj, ctx):
        if rig.remote.health(ctx, "far").connected:
            await (await rig.remote(ctx, "far")).apply(ConfigMap("a"))
        elif obj.spec.size == 2:
            outages.pop().remove()
            await rig.until_up("far")
        await rig.remote.prune(ctx)

    await rig.start(cautious, owns=[ConfigMap])
    await rig.create(widget())
    child = await far.get(ConfigMap, "a")
    outages.append(await cut_off(rig, far_proxy))
    await rig.change(size=2)
    assert (outages, await far.get(ConfigMap, "a")) == ([], child)


async def test_a_cluster_whose_new_labels_have_yet_to_be_heard_of_is_not_pruned(
    rig, kube, far, proxy
):
    async def select(obj, ctx):
        for cluster in rig.remote.clusters(ctx, labels=obj.spec.text):
            await (await rig.remote(ctx, cluster)).apply(ConfigMap("a"))
            obj.status.seen = obj.spec.text
        await rig.remote.prune(ctx)

    async def selected():
        return (await rig.get()).status.seen == "gold"

    await rig.start(select, owns=[ConfigMap])
    await rig.create(widget(text="role"))
    child = await far.get(ConfigMap, "a")
    with proxy.delay_watches(resource="secrets"):
        await kube.patch(Secret("far"), {"metadata": {"labels": {"gold": ""}}})
        await kube.patch(await rig.get(), {"spec": {"text": "gold"}})
        await eventually(selected)
    assert await far.get(ConfigMap, "a") == child


async def test_one_cluster_under_two_names_never_prunes_the_others_children(
    rig, kube, control_plane
):
    async def everywhere(obj, ctx):
        places = {"home": ctx} | {name: await rig.remote(ctx, name) for name in ("one", "two")}
        for name, place in places.items():
            await place.apply(ConfigMap(name))
        for name, place in places.items():
            await place.prune(ConfigMap)
            assert names(await place.children(ConfigMap)) == [name]

    for name in ("one", "two"):
        await rig.enrol(name, control_plane.kubeconfig.read_bytes())
    await rig.start(everywhere, home={"owns": [ConfigMap]}, owns=[ConfigMap])
    await rig.create(widget())
    children = await kube.list(ConfigMap)
    await rig.wake()
    assert (await rig.ready()).status == "True"
    assert (names(children), await kube.list(ConfigMap)) == (["home", "one", "two"], children)


async def test_children_follow_a_cluster_that_is_renamed(rig, kube, far):
    await rig.start(rig.install, owns=[ConfigMap])
    made = await rig.create(widget(text="far", parts=["a"]))
    uid = (await far.get(ConfigMap, "a"))["metadata"]["uid"]
    await kube.delete(Secret("far"))
    await rig.enrol("renamed", rig.kubeconfig)
    await rig.running.quiet()
    assert condition(await rig.change(text="renamed")).status == "True"
    assert (await far.get(ConfigMap, "a"))["metadata"]["uid"] == uid
    await kube.delete(made)
    await eventually(gone(far, ConfigMap, "a"))


async def test_every_verb_works_there_and_wildcard_kinds_are_swept(rig, kube, far):
    async def verbs(obj, ctx):
        there = await rig.remote(ctx, "far")
        await there.create(ConfigMap("once"))
        await there.apply(ConfigMap("kept"), retain=True)
        if victim := await there.get(Secret, "victim"):
            await there.delete(await there.patch(victim, {"metadata": {"labels": {"a": "b"}}}))
            obj.status.seen = "victim"

    await rig.start(verbs, owns=[caulk.Kind("v1", "*")], reads=[Secret], edits=[Secret])
    made = await rig.create(widget())
    await far.create(Secret("victim"))
    await eventually(gone(far, Secret, "victim"))
    await rig.running.quiet()
    assert (await rig.get()).status.seen == "victim"
    await kube.delete(made)
    await eventually(gone(kube, Widget, "w"))
    assert names(await far.list(ConfigMap)) == ["kept"]


async def test_a_request_that_no_verb_covers_is_sent_there_and_waits_like_one(rig, far, far_proxy):
    async def ask(obj, ctx):
        path = f"/api/v1/namespaces/{far.namespace}/configmaps"
        made = await rig.remote.request(ctx, "far", "POST", path, ConfigMap(obj.metadata.name))
        obj.status.seen = made["metadata"]["uid"]

    await rig.start(ask, owns=[ConfigMap])
    await rig.until_up("far")
    made = await rig.create(widget())
    assert made.status.seen == (await far.get(ConfigMap, "w"))["metadata"]["uid"]
    with far_proxy.lose_reply(verb="create"):
        await rig.create(widget("lost"))
        assert (await rig.ready("lost")).reason == "ClusterUnreachable"


@pytest.mark.parametrize("status", [500, 429])
async def test_a_kind_that_cannot_be_listed_keeps_no_cluster_down_and_wakes_when_it_can(
    rig, far, far_proxy, status
):
    broken = far_proxy.reject(status, times=None, resource="services")
    await far.create(Service("w", spec={"type": "ExternalName", "externalName": "example.com"}))
    services = caulk.Watch(Service, wakes=lambda each: each["metadata"]["name"])
    await rig.start(rig.install, owns=[ConfigMap], watches=[services])
    await rig.create(widget(text="far", parts=["a"]))
    assert names(await far.list(ConfigMap)) == ["a"]
    rig.passes.clear()
    broken.remove()
    await eventually(lambda: rig.passes)


async def test_discovery_that_fails_keeps_a_cluster_down_and_is_not_quoted(rig, far_proxy):
    with far_proxy.reject(500, times=None, where=lambda request: request.path == "/apis"):
        await rig.start(rig.install, owns=[ConfigMap])
        health = await rig.until_reason("far", "Unreachable")
    assert health.message == "discovery was refused (500)"
    await rig.until_up("far")


async def test_an_undeclared_kind_says_where_to_declare_it(rig):
    await rig.start(rig.install, reads=[Secret], home={"owns": [ConfigMap], "backoff": NO_RETRY})
    made = await rig.create(widget(text="far", parts=["a"]))
    assert "add it to owns=[...] in fleet.attach(...)" in condition(made).message


async def test_a_replica_that_has_lost_its_lease_writes_nothing_there(rig, far, far_proxy):
    refusals = []

    async def late(obj, ctx):
        there = await rig.remote(ctx, "far")
        leadership = rig.app._running.run.leadership
        deadline, leadership._deadline = leadership._deadline, 0
        try:
            await there.apply(ConfigMap("a"), retain=True)
        except caulk.Error as error:
            refusals.append(str(error))
        leadership._deadline = deadline

    timings = {"lease_duration": 600, "renew_deadline": 500, "retry_period": 400}
    await rig.start(late, owns=[ConfigMap], settings={"leader_elect": True, **timings})
    await rig.create(widget())
    assert ("lost Lease" in refusals[0], writes(far_proxy)) == (True, [])


async def test_a_restricted_account_connects_and_is_told_what_it_lacks(rig, far_plane, kube):
    account = await asyncio.to_thread(far_plane.kubeconfig_for, "nobody", kube.namespace)
    await rig.enrol("far", account.read_bytes())
    await rig.start(rig.install, owns=[ConfigMap], home={"backoff": NO_RETRY})
    await rig.until_up("far")
    made = await rig.create(widget(text="far", parts=["a"]))
    assert "Grant the rule" in condition(made).message
