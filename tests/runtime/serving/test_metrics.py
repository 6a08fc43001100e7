import asyncio
from collections import Counter
from urllib.parse import urlsplit

import prometheus_client
import pytest

import caulk
from caulk.runtime.serving.metrics.process import NAMES
from caulk.runtime.state.counters import WebhookCounters
from caulk.testing import eventually
from tests.runtime.serving.support import PLAIN_METRICS, ask, nothing, scrape
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, widget

CONTROLLER = {"controller": "widget"}
QUEUE = {"name": "widget", **CONTROLLER}


async def test_passes_are_counted_under_controller_runtimes_names(rig):
    async def reconcile(obj, ctx):
        match obj.metadata.name:
            case "bug":
                raise KeyError("oops")
            case "hopeless" | "doomed":
                raise caulk.Fail("no")
            case "slow":
                await asyncio.Event().wait()
            case "later":
                ctx.again(1000)

    running = await rig.start(
        reconcile, backoff=NO_RETRY, timeout=0.3, workers=3, settings=PLAIN_METRICS
    )
    total = "controller_runtime_reconcile_total"
    assert (await scrape(running)).value(total, **CONTROLLER, result="error") == 0
    for name in ("fine", "bug", "hopeless", "doomed", "slow", "later"):
        await rig.create(widget(name))
    found = await scrape(running)

    results = {each.labels["result"]: each.value for each in found.samples(total)}
    assert results == {"success": 1, "error": 4, "requeue": 0, "requeue_after": 1}
    for name, expected in {
        "reconcile_errors_total": 4,
        "terminal_reconcile_errors_total": 2,
        "reconcile_panics_total": 1,
        "reconcile_timeouts_total": 1,
        "reconcile_time_seconds_count": 6,
        "active_workers": 0,
        "max_concurrent_reconciles": 3,
    }.items():
        assert found.value(f"controller_runtime_{name}", **CONTROLLER) == expected, name
    for name, expected in {
        "adds_total": 6,
        "retries_total": 3,
        "queue_duration_seconds_count": 6,
        "work_duration_seconds_count": 6,
        "unfinished_work_seconds": 0,
    }.items():
        assert found.value(f"workqueue_{name}", **QUEUE) == expected, name
    seconds = "controller_runtime_reconcile_time_seconds"
    assert found.value(f"{seconds}_bucket", **CONTROLLER, le="0.25") <= 5
    assert found.value(f"{seconds}_bucket", **CONTROLLER, le="60") == 6
    assert found.value(f"{seconds}_sum", **CONTROLLER) > 0.25
    assert found.value("workqueue_queue_duration_seconds_bucket", **QUEUE, le="1000") == 6


async def test_work_under_way_and_waiting_shows(rig, kube):
    finish = asyncio.Event()
    for name in "abcd":
        await kube.create(widget(name))
    running = await rig.start(lambda obj, ctx: finish.wait(), workers=2, settings=PLAIN_METRICS)
    await eventually(lambda: len(rig.passes) == 2)
    await kube.create(widget("new"))
    await eventually(lambda: rig.app.statistics().controllers["widget"].queued == 3)
    found = await scrape(running)
    finish.set()

    assert found.value("controller_runtime_active_workers", **CONTROLLER) == 2
    assert found.value("workqueue_depth", **QUEUE, priority="0") == 1
    assert found.value("workqueue_depth", **QUEUE, priority="-100") == 2
    longest = found.value("workqueue_longest_running_processor_seconds", **QUEUE)
    assert 0 < longest < found.value("workqueue_unfinished_work_seconds", **QUEUE)


async def test_what_it_holds_and_sends_is_counted(rig, proxy):
    @rig.app.pool()
    async def database():
        yield object()

    async def reconcile(obj, ctx):
        await ctx.use(database)
        await ctx.apply(ConfigMap(ctx.name("child"), data={"a": "b"}))

    running = await rig.start(reconcile, owns=[ConfigMap], settings=PLAIN_METRICS)
    proxy.reset(verb="apply")
    await rig.create(widget())
    skipped = (await scrape(running)).value("caulk_writes_skipped_total", **CONTROLLER)
    await rig.wake()
    found, held = await scrape(running), rig.app.statistics()

    assert found.value("caulk_writes_skipped_total", **CONTROLLER) > skipped
    assert found.value("caulk_pool_connections", pool="database") == 1
    assert found.value("caulk_cached_objects", kind="v1/ConfigMap") == 1
    size = held.cached["v1/ConfigMap"].bytes
    assert found.value("caulk_cached_bytes", kind="v1/ConfigMap") == size > 0
    assert found.value("caulk_watches", kind="v1/ConfigMap") == 1
    assert found.value("caulk_api_connections") == proxy.connections
    assert found.value("caulk_tasks") >= held.watches == 2
    assert found.value("process_resident_memory_bytes") > 10_000_000
    host = urlsplit(rig.app.client.server).netloc
    for code, method in (("201", "PATCH"), ("<error>", "PATCH")):
        assert found.value("rest_client_requests_total", code=code, method=method, host=host) == 1
    patches = [
        x for x in found.samples("rest_client_requests_total") if "PATCH" in x.labels.values()
    ]
    assert sum(x.value for x in patches) == sum(x.method == "PATCH" for x in proxy.requests)


async def test_a_guards_finding_is_counted(rig):
    async def reconcile(obj, ctx):
        async with caulk.Client(rig.running.settings.kubeconfig):
            pass

    running = await rig.start(reconcile, backoff=NO_RETRY, settings=PLAIN_METRICS)
    await rig.create(widget())
    found = await scrape(running)
    assert found.value("caulk_guard_findings_total", guard="client") == 1
    assert found.value("caulk_guard_findings_total", guard="socket") == 0
    assert len(await running.leaks()) == 1


async def test_webhooks_tallies_are_exported(rig):
    running = await rig.start(nothing, settings=PLAIN_METRICS)
    tally = WebhookCounters(Counter({200: 3, 400: 1}), in_flight=2)
    tally.seconds.observe(0.7)
    rig.app._running.run.webhook_counters["/validate"] = tally
    found, prefix = await scrape(running), "controller_runtime_webhook"
    counts = {x.labels["code"]: x.value for x in found.samples(f"{prefix}_requests_total")}
    assert counts == {"200": 3, "400": 1, "500": 0}
    assert found.value(f"{prefix}_requests_in_flight", webhook="/validate") == 2
    assert found.value(f"{prefix}_latency_seconds_bucket", webhook="/validate", le="0.5") == 0
    assert found.value(f"{prefix}_latency_seconds_bucket", webhook="/validate", le="1") == 1


async def test_a_gauge_keeps_its_text_and_goes_with_its_object(rig, kube):
    size = rig.app.gauge("widget_size", "Two\nlines.", labels=["text"])
    awkward = 'say "hi"\\\n} 1\nÿ'

    async def reconcile(obj, ctx):
        size.set(ctx, obj.spec.size, text=obj.spec.text or "\udc80")

    running = await rig.start(reconcile, settings=PLAIN_METRICS)
    first = await rig.create(widget("first", size=3, text=awkward))
    await rig.create(widget("second", size=4))
    where = {**CONTROLLER, "namespace": kube.namespace}
    found = await scrape(running)
    assert found.value("widget_size", **where, name="first", text=awkward) == 3
    assert found.value("widget_size", **where, name="second", text="?") == 4

    await kube.delete(first)
    await running.quiet()
    assert [x.labels["name"] for x in (await scrape(running)).samples("widget_size")] == ["second"]


@pytest.mark.parametrize(
    "name", ["caulk_tasks", "workqueue_work_duration_seconds_sum", "process_open_fds"]
)
async def test_a_gauge_with_a_built_in_name_is_refused_even_with_metrics_off(rig, name):
    rig.app.gauge(name, "Mine.")
    with pytest.raises(caulk.UsageError, match=f"{name} is a built-in metric"):
        await rig.start(nothing)


async def test_the_default_registry_is_served_too_and_no_family_twice(rig, request, caplog):
    class Broken:
        def describe(self):
            return []

        def collect(self):
            raise OSError("down")

    mine, clash = (
        prometheus_client.Counter("mine", "."),
        prometheus_client.Gauge("caulk_tasks", "."),
    )
    prometheus_client.REGISTRY.register(broken := Broken())
    for each in (mine, clash, broken):
        request.addfinalizer(lambda each=each: prometheus_client.REGISTRY.unregister(each))
    mine.inc(7)
    running = await rig.start(nothing, settings=PLAIN_METRICS)
    await scrape(running)
    found = await scrape(running)

    assert found.value("mine_total") == 7
    assert found.value("caulk_tasks") > 0
    declared = [line.split()[2] for line in found.text.splitlines() if line.startswith("# TYPE")]
    assert len(declared) == len({*declared})
    assert {x for x in declared if x.startswith(("process_", "python_"))} == NAMES
    assert caplog.text.count("Leaving out caulk_tasks") == 1
    assert caplog.text.count("A Prometheus collector raised OSError") == 1


async def test_a_scrape_is_compressed_only_for_those_who_ask(rig):
    address = (await rig.start(nothing, settings=PLAIN_METRICS)).addresses["metrics"]
    for accepted, used in (("gzip", "gzip"), ("identity", None)):
        answer = await ask(address, "/metrics", headers={"Accept-Encoding": accepted})
        assert answer.headers.get("Content-Encoding") == used
        assert answer.headers["Content-Type"] == "text/plain; version=0.0.4; charset=utf-8"
        assert "\ncaulk_tasks " in answer.text
