import asyncio
import dataclasses
import gc
import logging
import resource
import weakref

import pytest

import caulk
from caulk.fleet import Fleet, Probes
from caulk.testing import eventually
from tests.fleet.support import BRISK, Node
from tests.runtime.serving.support import scrape
from tests.support import Secret, condition, widget


async def test_a_pass_waits_for_its_cluster_and_is_woken_by_it_and_by_what_it_read(
    rig, fake, caplog
):
    await rig.start()
    ready = condition(await rig.create(widget(text="a")))
    assert (ready.status, ready.reason) == ("False", "ClusterNotFound")

    await rig.enrol("a", fake.kubeconfig())
    await rig.until_count(3)
    fake.add_node("new")
    await rig.until_count(4)
    assert not [each for each in caplog.records if each.levelno > logging.INFO]


@pytest.mark.parametrize("status", [200, 403])
async def test_a_healthy_cluster_is_never_reconnected_and_is_discovered_once(rig, fake, status):
    fake.root_status = status
    await rig.start()
    await rig.enrol("a", fake.kubeconfig())
    await rig.create(widget(text="a"))
    await rig.until_count(3)
    passes = len(rig.passes)
    await eventually(lambda: fake.counts["probes"] > 8)
    assert (fake.counts["discoveries"], fake.counts["lists"], len(rig.passes)) == (1, 1, passes)


async def test_failed_probes_disconnect_and_the_return_restores_watches_and_tells_of_deletions(
    rig, fake, kube
):
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    await rig.create(widget(text="a"))

    fake.root_status = 500
    ready = await rig.until_ready("ClusterUnreachable")
    assert ready.message == f"cluster {kube.namespace}/a is down: a probe was refused (500)"
    assert rig.health("a").failures >= BRISK.failures
    await eventually(lambda: not fake.open)

    fake.remove_node("node-0")
    fake.root_status = 200
    await rig.until_count(2)
    fake.add_node("new")
    await rig.until_count(3)


async def test_fewer_failed_probes_than_the_limit_keep_the_connection_but_outlast_the_grace(
    rig, fake
):
    async def report(obj, ctx):
        health = rig.remote.health(ctx, "a")
        ctx.condition("RemoteConnectionProbe", health.healthy, health.reason, health.message)

    await rig.enrol("a", fake.kubeconfig())
    await rig.start(report, fleet={"probes": Probes(interval=0.05, failures=10_000, grace=0.5)})
    await rig.create(widget())
    await rig.until_ready("ProbeSucceeded")

    fake.root_status = 503
    assert (await rig.until_ready("ProbeFailed")).status == "False"
    health = rig.health("a")
    assert health.connected and health.last_success < health.last_probe

    fake.root_status = 200
    assert (await rig.until_ready("ProbeSucceeded")).status == "True"
    assert fake.counts["discoveries"] == 1


async def test_wakes_names_objects_for_what_changed_while_disconnected(rig, fake):
    async def nothing(obj, ctx):
        pass

    await rig.enrol("a", fake.kubeconfig())
    await rig.start(nothing, watches=[caulk.Watch(Node, wakes=lambda n: n["metadata"]["name"])])
    for name in ("node-0", "later", "bystander"):
        await rig.create(widget(name))
    rig.passes.clear()
    fake.root_status = 500
    await rig.until_reason("a", "Unreachable")
    fake.add_node("later")
    fake.root_status = 200
    await rig.until_up("a")
    await rig.running.quiet()
    assert {*rig.passes} == {"node-0", "later"}


async def test_new_credentials_are_swapped_in_without_listing_again(rig, fake):
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    await rig.until_up("a")
    probes = fake.counts["probes"]
    await eventually(lambda: fake.counts["probes"] > probes + 1)  # beside the watch, by now
    opened = fake.counts["connections"]
    fake.tokens.add("second")
    await rig.enrol("a", fake.kubeconfig(user={"token": "second"}))
    await eventually(lambda: "Bearer second" in fake.authorizations)
    assert fake.counts["connections"] == opened

    fake.renew_certificate()
    await rig.enrol("a", fake.kubeconfig(user={"token": "second"}))
    await eventually(lambda: fake.counts["connections"] == opened + 1)
    assert (fake.counts["discoveries"], fake.counts["lists"]) == (1, 1)


async def test_a_401_disconnects_at_once_and_a_new_secret_does_not_wait_for_the_retry(rig, fake):
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(fleet={"probes": Probes(interval=0.1, failures=10_000, retry=30_000)})
    await rig.until_up("a")
    fake.tokens = {"second"}
    assert not (await rig.until_reason("a", "Unauthorized")).connected
    await rig.enrol("a", fake.kubeconfig(user={"token": "second"}))
    await rig.until_up("a")


async def test_a_new_address_and_authority_are_followed(rig, fake, fakes):
    other = await fakes("b")
    other.add_node("fourth")
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    await rig.create(widget(text="a"))
    await rig.enrol("a", other.kubeconfig())
    await rig.until_count(4)
    await eventually(lambda: not fake.open)


async def test_a_restart_does_not_report_a_cluster_that_is_only_being_connected(rig, fake, proxy):
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(fleet={"probes": Probes(timeout=60)})
    await rig.create(widget(text="a"))
    await rig.running.stop()
    proxy.clear()
    rig.passes.clear()
    fake.mood = "silent"
    await rig.running.start()
    await eventually(lambda: rig.passes and not rig.app.statistics().controllers["widget"].running)
    assert [each for each in proxy.writes if each.resource == "widgets"] == []


async def test_a_cluster_that_stops_answering_holds_up_neither_a_worker_nor_its_own_removal(
    rig, fake, fakes, kube
):
    async def ask(obj, ctx):
        there = await rig.remote(ctx, obj.spec.text)
        await there.get(Node, "node-0", live=True)
        obj.status.count = 1

    secret = await rig.enrol("a", fake.kubeconfig())
    await rig.enrol("b", (await fakes("b")).kubeconfig())
    patient = {
        "probes": Probes(interval=600),
        "limits": dataclasses.replace(Fleet.LIMITS, request_timeout=600),
    }
    await rig.start(ask, home={"workers": 1}, fleet=patient)
    await rig.running.quiet()
    fake.mood, asked = "silent", fake.counts["requests"]
    await kube.create(widget("stalled", text="a"))
    await eventually(lambda: fake.counts["requests"] > asked)

    await kube.create(widget("next", text="a"))
    assert "slow to answer" in (await rig.until_ready("ClusterUnreachable", "next")).message
    await kube.create(widget("other", text="b"))
    await rig.until_count(1, "other")
    assert condition(await rig.get("stalled")) is None

    await kube.delete(secret)
    await rig.until_ready("ClusterNotFound", "stalled")


async def test_reconnecting_and_removing_leave_no_object_socket_task_or_series(rig, fake, kube):
    seen = weakref.WeakSet()

    async def count(obj, ctx):
        scope = (await rig.remote(ctx, "a"))._inner.verbs.scope
        cache = scope.sources.cache
        seen.update([scope.remote, cache, cache.api.transport, cache.api.discovery, *cache])
        await rig.count_nodes(obj, ctx)

    def alive():
        gc.collect()
        return len(seen)

    await rig.start(count, settings={"metrics_address": "127.0.0.1:0", "metrics_secure": False})
    await rig.create(widget(text="a"))
    idle = rig.app.statistics()
    for number in range(6):
        fake.add_node(f"extra-{number}")
        name = "localhost" if number % 2 else "127.0.0.1"
        await rig.enrol("a", fake.kubeconfig(tls_server_name=name))
        await eventually(lambda number=number: fake.counts["lists"] == number + 1)
        await rig.running.quiet()
        await rig.until_count(4 + number)
    await eventually(lambda: alive() == 5)
    held = rig.app.statistics()
    assert (held.clusters, held.connected, held.watches) == (1, 1, idle.watches + 1)
    assert held.cached["v1/Node"].objects == 9
    labels = {"cluster_name": "a", "cluster_namespace": kube.namespace}
    scraped = await scrape(rig.running)
    assert scraped.value("capi_cluster_cache_connection_up", **labels) == 1
    assert scraped.value("capi_cluster_cache_healthcheck", **labels) == 1
    assert scraped.value("capi_cluster_cache_healthchecks_total", status="success", **labels) >= 6

    await kube.delete(Secret("a"))
    await rig.until_ready("ClusterNotFound")
    await eventually(lambda: not alive() and not fake.open)
    assert not [task for task in asyncio.all_tasks() if f"{kube.namespace}/a" in task.get_name()]
    held = rig.app.statistics()
    assert (held.clusters, held.watches) == (0, idle.watches)
    assert {kind: each.objects for kind, each in held.cached.items()} == {
        kind: each.objects for kind, each in idle.cached.items()
    }
    assert held.subscriptions == idle.subscriptions
    assert not (await scrape(rig.running)).samples("capi_cluster_cache_connection_up")


async def test_a_lost_connections_buffers_go_without_a_collection(rig, fake, kube):
    secret = await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    await rig.until_up("a")
    [cache] = rig.fleet._members.caches
    sockets = cache.api.transport._connections._open.values()
    held = weakref.WeakSet(each.transport.get_extra_info("ssl_object") for each in sockets)
    held.add(cache.api.transport.tls)
    del cache, sockets
    assert len(held) == 3
    gc.disable()
    try:
        await kube.delete(secret)
        await eventually(lambda: not held)
    finally:
        gc.enable()


async def test_an_attempt_that_is_abandoned_closes_what_it_opened(rig, fake, kube):
    fake.mood = "silent"
    await rig.start(fleet={"probes": Probes(timeout=600)})
    secret = await rig.enrol("a", fake.kubeconfig())
    await eventually(lambda: fake.counts["requests"])
    await kube.delete(secret)
    await eventually(lambda: not fake.open, timeout=8)


async def test_a_kind_that_the_cluster_lacks_fails_only_the_pass_that_uses_it(rig, fake):
    absent = caulk.Kind("example.com/v1", "Absent")

    async def use(obj, ctx):
        await rig.count_nodes(obj, ctx)
        await (await rig.remote(ctx, "a")).list(absent)

    await rig.enrol("a", fake.kubeconfig())
    await rig.start(use, watches=[absent, Node], home={"backoff": (1000, 1000)})
    made = await rig.create(widget(text="a"))
    assert made.status.count == 3
    assert "does not serve Absent" in condition(made).message


async def test_the_soft_limit_on_descriptors_is_raised(rig):
    limits = _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, hard))
    try:
        await rig.start()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= min(hard, 10_240)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
