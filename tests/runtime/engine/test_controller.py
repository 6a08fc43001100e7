"""When passes run."""

import asyncio
import dataclasses
import itertools
import time

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Event, Widget, gone, widget, writes


async def nothing(w, ctx):
    pass


def timers(rig):
    return rig.app.statistics().controllers["widget"].timers


async def test_any_change_but_its_own_wakes_an_object(rig, kube):
    await rig.start(nothing)
    w = await rig.create(widget())
    for number, (change, subresource) in enumerate(
        [
            ({"metadata": {"labels": {"a": "b"}}}, ""),
            ({"spec": {"size": 2}}, ""),
            ({"status": {"count": 1}}, "status"),
        ],
        2,
    ):
        await kube.patch(w, change, subresource=subresource)
        await rig.running.quiet()
        assert len(rig.passes) == number


async def test_changes_during_a_pass_give_exactly_one_more(rig, kube):
    proceed, sizes = asyncio.Event(), []

    async def reconcile(w, ctx):
        if w.metadata.name == "last":
            proceed.set()
        else:
            sizes.append(w.spec.size)
            await proceed.wait()

    await rig.start(reconcile)
    w = await kube.create(widget(size=1))
    await eventually(lambda: sizes)
    for size in (2, 3, 4):
        await kube.patch(w, {"spec": {"size": size}})
    await kube.create(widget("last"))  # the watch brings it after the changes
    await rig.running.quiet()
    assert sizes == [1, 4]


async def test_no_more_passes_run_at_once_than_there_are_workers(rig, kube):
    proceed, at_once = asyncio.Event(), []

    def work():
        return rig.app.statistics().controllers["widget"]

    async def reconcile(w, ctx):
        at_once.append(work().running)
        await proceed.wait()

    await rig.start(reconcile, workers=3)
    for number in range(5):
        await kube.create(widget(f"w{number}"))
    await eventually(lambda: (len(rig.passes), work().queued) == (3, 2))
    proceed.set()
    await rig.running.quiet()
    assert (len(rig.passes), max(at_once)) == (5, 3)


async def test_an_error_that_outlasts_ten_quick_retries_is_logged_again(rig, caplog):
    async def reconcile(w, ctx):
        if len(rig.passes) <= 14:
            raise RuntimeError("flaky")

    await rig.start(reconcile, backoff=(0, 0))
    await rig.create(widget())
    levels = [each.levelname for each in caplog.records if "flaky" in each.getMessage()]
    assert levels == ["ERROR"] * (1 + 3)


async def test_errors_back_off_by_doubling_and_are_reported_with_one_traceback(rig, kube, caplog):
    times = []

    async def reconcile(w, ctx):
        times.append(time.monotonic())
        if len(times) < 5:
            raise RuntimeError("flaky")

    await rig.start(reconcile, backoff=(0.02, 0.08))
    await rig.create(widget())
    gaps = [later - sooner for sooner, later in itertools.pairwise(times)]
    assert all(
        gap > least - 0.002 for gap, least in zip(gaps, (0.02, 0.04, 0.08, 0.08), strict=True)
    )
    assert ((await rig.ready()).status, timers(rig)) == ("True", 0)
    assert caplog.text.count("Traceback") == 1
    assert [each.levelname for each in caplog.records if "flaky" in each.getMessage()] == ["ERROR"]
    [event] = await kube.list(Event)
    assert (event["type"], event["message"], event["count"]) == (
        "Warning",
        "RuntimeError: flaky",
        4,
    )


async def test_fail_is_not_retried_or_polled_but_a_change_wakes_it(rig):
    async def reconcile(w, ctx):
        if w.spec.size < 0:
            raise caulk.Fail("negative")

    await rig.start(reconcile, every=1000)
    await rig.create(widget(size=-1))
    assert timers(rig) == 0
    await rig.change(size=1)
    assert ((await rig.ready()).status, timers(rig)) == ("True", 1)


@pytest.mark.parametrize("how", ["every", "again", "wait"])
async def test_polling_writes_nothing(rig, kube, proxy, caplog, how):
    async def reconcile(w, ctx):
        ctx.again(0.01 if how == "again" else 1000)
        if how == "wait":
            raise caulk.Wait("not yet", after=0.01)

    await rig.start(reconcile, every=0.01 if how == "every" else None)
    await kube.create(widget())
    await eventually(lambda: len(rig.passes) > 20)
    assert [each.subresource for each in proxy.writes] == ["status"]
    assert "Traceback" not in caplog.text


async def test_a_pass_is_cancelled_at_its_timeout_and_says_where_it_was(rig, caplog):
    async def reconcile(w, ctx):
        w.status.seen = "began"
        await asyncio.Event().wait()  # here

    await rig.start(reconcile, timeout=0.05, backoff=NO_RETRY)
    assert (await rig.create(widget())).status.seen == "began"
    assert (await rig.ready()).reason == "TimedOut"
    assert "# here" in caplog.text


async def test_an_object_that_does_not_fit_is_reported_and_the_rest_carry_on(rig, kube):
    class Strict(caulk.Resource, api="v1", kind="ConfigMap"):
        data: dict[str, str]

    await rig.start(nothing, kind=Strict)
    await rig.create(ConfigMap("bad"))
    await rig.create(ConfigMap("good", data={"a": "b"}))
    [event] = await kube.list(Event)
    assert (event["involvedObject"]["name"], event["reason"]) == ("bad", "Misfit")
    assert "`data`" in event["message"]
    assert rig.passes == ["good"]


async def test_a_recreated_object_inherits_nothing(rig, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name()))

    await rig.start(reconcile, owns=[ConfigMap])
    first = await rig.create(widget())
    with proxy.delay_watches():
        await kube.delete(first)
        second = await kube.create(widget())
        proxy.expire_watches()
    await rig.running.quiet()

    async def only_the_seconds():
        owners = [
            each["metadata"]["ownerReferences"][0]["uid"] for each in await kube.list(ConfigMap)
        ]
        return owners == [second.metadata.uid]

    await eventually(only_the_seconds)
    await rig.running.quiet()
    assert rig.app.statistics().controllers["widget"].children == 1


async def test_statistics_return_to_their_start(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap(ctx.name()))
        await ctx.get(ConfigMap, f"read-by-{w.metadata.name}")
        await ctx.list(Widget, labels={"peer": w.metadata.name})
        ctx.event("Seen", "it")
        raise caulk.Wait("for ever", after=1000)

    await rig.start(
        reconcile, owns=[ConfigMap], reads=[ConfigMap], watches=[Widget], finalize=nothing
    )
    await rig.running.quiet()
    start = dataclasses.replace(rig.app.statistics(), tasks=0)  # the proxy's are on this loop too
    made = [await kube.create(widget(f"w{number}")) for number in range(5)]
    await rig.running.quiet()
    busy = rig.app.statistics()
    assert (
        busy.events,
        busy.controllers["widget"].timers,
        busy.cached["v1/ConfigMap"].objects,
    ) == (5, 5, 5)
    for each in made:
        await kube.delete(each)
    await eventually(lambda: dataclasses.replace(rig.app.statistics(), tasks=0) == start)


async def test_a_context_is_good_for_one_pass(rig):
    kept = []

    async def reconcile(w, ctx):
        kept.append(ctx)

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget())
    with pytest.raises(caulk.UsageError, match="has ended"):
        await kept[0].apply(ConfigMap("late"))


class TestFinalizers:
    NAME = "widgets.caulk.dev/widget"

    async def test_one_is_saved_before_the_first_pass_and_released_after_finalize(self, rig, kube):
        seen = []

        async def reconcile(w, ctx):
            seen.append((await rig.get()).metadata.finalizers)

        async def finalize(w, ctx):
            seen.append("finalized")

        await rig.start(reconcile, finalize=finalize)
        await kube.delete(await rig.create(widget()))
        await rig.running.quiet()
        assert seen == [[self.NAME], "finalized"]
        assert await rig.get() is None

    async def test_it_holds_while_finalize_waits(self, rig, kube):
        async def finalize(w, ctx):
            if await ctx.get(ConfigMap, "go") is None:
                raise caulk.Wait("for the word", after=1000)

        await rig.start(nothing, finalize=finalize, reads=[ConfigMap])
        await kube.delete(await rig.create(widget()))
        await rig.running.quiet()
        assert (await rig.ready()).message == "for the word"
        await rig.create(ConfigMap("go"))
        assert (await rig.get(), rig.passes) == (None, ["w"])

    async def test_others_finalizers_survive_a_race_and_finalize_runs_once(self, rig, kube, proxy):
        finalized = []

        async def finalize(w, ctx):
            finalized.append(w.metadata.name)

        await rig.start(nothing, finalize=finalize)
        with proxy.hold(verb="patch") as held:
            w = await kube.create(widget())
            await held.hit()
            await kube.patch(w, {"metadata": {"finalizers": ["example.com/theirs"]}})
        await rig.running.quiet()
        assert (await rig.get()).metadata.finalizers == ["example.com/theirs", self.NAME]
        await kube.delete(w)
        await rig.running.quiet()
        await rig.wake()
        assert ((await rig.get()).metadata.finalizers, finalized) == (["example.com/theirs"], ["w"])

    async def test_no_pass_runs_for_an_object_deleted_before_its_finalizer_was_saved(
        self, rig, kube, proxy
    ):
        await rig.start(nothing, finalize=nothing)
        with proxy.hold(verb="patch") as held:
            w = await kube.create(widget())
            await held.hit()
            await kube.delete(w)
        await rig.running.quiet()
        assert rig.passes == []

    async def test_standing_in_uses_the_old_operators_names(self, rig, kube, proxy):
        old = ["example.com/new", "legacy"]
        await rig.start(nothing, finalize=nothing, finalizer=old, field_manager="old-manager")
        w = widget()
        w.metadata.finalizers = ["legacy"]
        w = await rig.create(w)
        assert w.metadata.finalizers == ["legacy", "example.com/new"]
        assert {each.query["fieldManager"] for each in proxy.writes} == {"old-manager"}
        await kube.delete(w)
        await eventually(gone(kube, Widget, "w"))

    async def test_one_is_released_though_the_function_has_been_dropped(self, rig, kube):
        await rig.start(nothing)
        w = widget()
        w.metadata.finalizers = [self.NAME]
        await kube.delete(await rig.create(w))
        await eventually(gone(kube, Widget, "w"))


async def test_an_object_that_leaves_a_shard_is_handed_over_and_never_finalized(
    operate, kube, proxy
):
    log = []

    async def shard(name):
        app = caulk.Operator("widgets")
        controller = app.controller(Widget, owns=[ConfigMap])

        @controller.reconcile
        async def reconcile(w, ctx):
            log.append(name)
            await ctx.apply(ConfigMap("child"))
            await ctx.prune(ConfigMap)

        @controller.finalize
        async def finalize(w, ctx):
            log.append(f"{name} finalized")

        return await operate(app, selector=f"shard={name}", leader_elect=True)

    a, b = await shard("a"), await shard("b")
    w = await kube.create(widget(labels={"shard": "a"}))
    await a.quiet()
    child = await kube.get(ConfigMap, "child")
    await kube.patch(w, {"metadata": {"labels": {"shard": "b"}}})
    await a.quiet()
    await b.quiet()
    assert a.app.statistics().controllers["widget"].objects == 0
    assert await kube.get(ConfigMap, "child") == child
    await kube.delete(w)
    await eventually(gone(kube, Widget, "w"))
    assert log == ["a", "b", "b finalized"]
    assert len(await kube.list(caulk.Kind("coordination.k8s.io/v1", "Lease"))) == 2


async def test_after_a_restart_what_was_edited_meanwhile_goes_first(rig, kube):
    running = await rig.start(nothing, workers=1)
    made = [await kube.create(widget(name)) for name in "abc"]
    await running.quiet()
    await running.stop()
    await kube.patch(made[2], {"spec": {"size": 2}})
    await running.start()
    await running.quiet()
    assert rig.passes[3:] == ["c", "a", "b"]


async def test_only_a_kinds_first_controller_writes_ready(rig, proxy):
    rig.app.controller(Widget, name="first").reconcile(nothing)

    async def reconcile(w, ctx):
        raise caulk.Wait("for ever", after=1000)

    await rig.start(reconcile)
    await rig.create(widget())
    assert ((await rig.ready()).status, writes(proxy)) == ("True", ["patch widgets/w/status"])


@pytest.mark.parametrize(
    "value", [object(), "\ud800", {1, "a"}], ids=["object", "surrogate", "set"]
)
async def test_a_status_that_cannot_be_sent_fails_only_its_own_pass(rig, value):
    async def reconcile(w, ctx):
        w.status.seen = value if w.metadata.name == "w" else "fine"

    await rig.start(reconcile, backoff=NO_RETRY)
    await rig.create(widget())
    assert (await rig.create(widget("next"))).status.seen == "fine"
    assert (await rig.ready()).status == "False"


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


async def unprintable(w, ctx):
    raise Unprintable


async def exits(w, ctx):
    raise SystemExit(0)


async def returns(w, ctx):
    return {"phase": "Done"}


async def wordy_event(w, ctx):
    ctx.event(ValueError("boom"), "failed")


async def wordy_condition(w, ctx):
    ctx.condition("Db", False, "cannot connect")


async def applies_twice(w, ctx):
    for value in "ab":
        await ctx.apply(ConfigMap("a", data={"a": value}))


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (unprintable, "Unprintable"),
        (exits, "SystemExit"),
        (returns, "set the object's status instead"),
        (wordy_event, "a reason is one word"),
        (wordy_condition, "a reason is one word"),
        (applies_twice, "applied differently earlier"),
    ],
)
async def test_a_mistake_fails_its_pass_and_not_the_operator(rig, mistake, complaint):
    async def reconcile(w, ctx):
        return await mistake(w, ctx) if w.metadata.name == "w" else None

    await rig.start(reconcile, owns=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    await rig.create(widget("next"))
    assert complaint in (await rig.ready()).message
    assert (await rig.ready("next")).status == "True"
