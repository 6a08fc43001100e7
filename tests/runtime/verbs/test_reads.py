import pytest
from lightkube.resources import core_v1

import caulk
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Secret, Widget, names, widget


async def test_a_change_to_what_was_read_wakes_only_its_readers(rig, kube):
    async def reconcile(w, ctx):
        found = await ctx.get(core_v1.ConfigMap, w.spec.text)
        w.status.seen = found.data["v"] if found else "absent"

    running = await rig.start(reconcile, reads=[ConfigMap])
    await rig.create(widget("other", text="b"))
    assert (await rig.create(widget(text="a"))).status.seen == "absent"
    for change, seen in (
        (kube.create(ConfigMap("a", data={"v": "1"})), "1"),
        (kube.apply(ConfigMap("a", data={"v": "2"})), "2"),
        (kube.delete(ConfigMap("a")), "absent"),
    ):
        await change
        await running.quiet()
        assert (await rig.get()).status.seen == seen
    assert rig.passes == ["other", "w", "w", "w", "w"]


async def test_only_what_is_read_is_kept_and_only_while_it_is_read(rig, kube, proxy):
    async def reconcile(w, ctx):
        for name in w.spec.parts:
            await ctx.get(Secret, name)

    for name in "abcd":
        await kube.create(Secret(name))
    await rig.start(reconcile, reads=[Secret])
    await rig.create(widget(parts=["a", "b"]))
    await rig.create(widget("twin", parts=["a"]))
    assert rig.app.statistics().cached["v1/Secret"].objects == 2
    assert [r.name for r in proxy.requests if (r.verb, r.resource) == ("get", "secrets")] == [
        "a",
        "b",
    ]

    await rig.change(parts=[])
    assert rig.app.statistics().cached["v1/Secret"].objects == 1
    await kube.delete(await rig.get("twin"))
    await rig.running.quiet()
    statistics = rig.app.statistics()
    assert (statistics.cached["v1/Secret"].objects, statistics.subscriptions) == (0, 0)


async def test_a_pass_that_raises_early_is_still_woken_by_what_the_last_one_read(rig, kube):
    async def reconcile(w, ctx):
        if len(rig.passes) == 2:
            raise RuntimeError("before reading")
        await ctx.get(ConfigMap, "a")

    await rig.start(reconcile, reads=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    await rig.wake()
    await rig.create(ConfigMap("a"))
    assert (await rig.ready()).status == "True"


async def test_owning_a_kind_keeps_none_of_others_and_never_proves_absence(rig, kube):
    async def reconcile(w, ctx):
        w.status.seen = (await ctx.get(ConfigMap, "theirs"))["data"]["v"]

    await kube.create(ConfigMap("theirs", data={"v": "1"}))
    await rig.start(reconcile, owns=[ConfigMap])
    assert (await rig.create(widget())).status.seen == "1"
    assert rig.app.statistics().cached["v1/ConfigMap"].objects == 0


async def test_a_live_read_does_not_wait_for_the_watch(rig, kube, proxy):
    seen = []

    async def reconcile(w, ctx):
        seen.append((await ctx.get(ConfigMap, "a"), await ctx.get(ConfigMap, "a", live=True)))

    await rig.start(reconcile, watches=[ConfigMap])
    with proxy.delay_watches(resource="configmaps"):
        made = await kube.create(ConfigMap("a"))
        await kube.create(widget())
        await proxy.until(lambda: bool(seen))
    assert seen[0] == (None, made)


async def test_a_list_wakes_its_reader_for_matches_only(rig, kube, elsewhere):
    async def reconcile(w, ctx):
        w.status.seen = ",".join(names(await ctx.list(ConfigMap, labels={"of": w.metadata.name})))

    await rig.start(
        reconcile, watches=[ConfigMap], settings={"namespaces": [kube.namespace, elsewhere]}
    )
    await rig.create(widget())
    await rig.create(ConfigMap("no", labels={"of": "x"}))
    await rig.create(ConfigMap("far", namespace=elsewhere, labels={"of": "w"}))
    assert rig.passes == ["w"]
    await rig.create(ConfigMap("yes", labels={"of": "w"}))
    assert (await rig.get()).status.seen == "yes"
    await kube.patch(ConfigMap("yes"), {"metadata": {"labels": {"of": "x"}}})
    await rig.running.quiet()
    assert (await rig.get()).status.seen == ""


async def test_lists_by_index_selector_and_namespace(rig, kube, elsewhere):
    found = {}

    async def reconcile(w, ctx):
        found["index"] = names(await ctx.list(ConfigMap, index=("keys", "x")))
        found["both"] = names(await ctx.list(ConfigMap, index=("keys", "x"), labels="n=1"))
        found["sets"] = names(await ctx.list(ConfigMap, labels="n in (1,3),!old"))
        found["all"] = names(await ctx.list(ConfigMap, namespace="*"))

    await kube.create(ConfigMap("a", labels={"in": "y", "n": "1"}, data={"x": "", "y": ""}))
    await kube.create(ConfigMap("b", labels={"in": "y", "n": "3", "old": ""}, data={"x": ""}))
    await kube.create(ConfigMap("c", labels={"in": "y"}, namespace=elsewhere, data={"x": ""}))
    await kube.create(ConfigMap("out", data={"x": ""}))
    watch = caulk.Watch(ConfigMap, labels={"in": "y"}, indexes={"keys": lambda c: list(c["data"])})
    await rig.start(
        reconcile, watches=[watch], settings={"namespaces": [kube.namespace, elsewhere]}
    )
    await rig.create(widget())
    assert found == {"index": ["a", "b"], "both": ["a"], "sets": ["a"], "all": ["a", "b", "c"]}


async def test_wakes_names_objects_for_both_the_old_and_the_new_version(rig, kube, caplog):
    async def reconcile(w, ctx):
        pass

    watch = caulk.Watch(ConfigMap, wakes=lambda c: c["data"]["for"])
    await rig.start(reconcile, watches=[watch])
    for name in "ab":
        await rig.create(widget(name))
    await rig.create(ConfigMap("broken"))
    await rig.create(ConfigMap("c", data={"for": "a"}))
    await kube.patch(ConfigMap("c"), {"data": {"for": "b"}})
    await rig.running.quiet()
    assert sorted(rig.passes) == ["a", "a", "a", "b", "b"]
    assert "wakes= skips a ConfigMap" in caplog.text


async def test_a_misfit_is_skipped_and_reported_once_but_is_not_absent(rig, kube, caplog):
    class Numbers(caulk.Model):
        n: str

    class View(caulk.Resource, api="v1", kind="ConfigMap"):
        data: Numbers

    found = []

    async def reconcile(w, ctx):
        listed = await ctx.list(View)
        found.append((len(listed), names(listed)))
        with pytest.raises(caulk.Misfit, match=r"bad does not fit.*`n`"):
            await ctx.get(View, "bad")

    await kube.create(ConfigMap("bad", data={"other": "1"}))
    await kube.create(ConfigMap("good", data={"n": "1"}))
    await rig.start(reconcile, watches=[View])
    await rig.create(widget())
    await rig.wake()
    assert found == [(2, ["good"])] * 2
    assert caplog.text.count("Skipped: ConfigMap") == 1


@pytest.mark.filterwarnings("ignore:caulk.*changed spec.parts in place")
async def test_changing_what_was_read_does_not_change_the_cache(rig, kube):
    seen = []

    async def reconcile(w, ctx):
        found = await ctx.get(ConfigMap, "a")
        seen.append((found["data"].pop("v"), w.spec.parts.pop()))

    await kube.create(ConfigMap("a", data={"v": "1"}))
    await rig.start(reconcile, reads=[ConfigMap])
    await rig.create(widget(parts=["p"]))
    await rig.wake()
    assert seen == [("1", "p")] * 2


async def test_a_shard_can_read_objects_of_its_kind_from_other_shards(rig, kube):
    async def reconcile(w, ctx):
        w.status.seen = (await ctx.get(Widget, "theirs")).spec.text

    await rig.start(reconcile, settings={"selector": "shard=a"})
    await rig.create(widget("theirs", text="hello"))
    assert (await rig.create(widget(labels={"shard": "a"}))).status.seen == "hello"
    assert rig.passes == ["w"]


@pytest.mark.parametrize(
    ("read", "complaint"),
    [
        (lambda ctx: ctx.get(Secret, "a"), "cannot read Secret (v1): add it to reads=[...]"),
        (lambda ctx: ctx.list(Secret), "cannot list Secret (v1): add it to watches=[...]"),
        (lambda ctx: ctx.children(Secret), "add it to owns=[...]"),
        (lambda ctx: ctx.list(ConfigMap, index=("no", 1)), "index= is (name, value)"),
        (lambda ctx: ctx.list(ConfigMap, labels={"a": "b,c=d"}), "cannot be the value of label"),
        (lambda ctx: ctx.get(ConfigMap, ""), "cannot be the name"),
        (lambda ctx: ctx.get(ConfigMap, "a", namespace="x"), "add that to --namespace"),
        (lambda ctx: ctx.get("ConfigMap", "a"), "is not a kind"),
        (lambda ctx: ctx.prune(), "name the kinds to prune"),
    ],
)
async def test_a_wrong_read_says_what_to_change(rig, read, complaint):
    async def reconcile(w, ctx):
        await read(ctx)

    await rig.start(reconcile, watches=[ConfigMap], backoff=NO_RETRY)
    await rig.create(widget())
    assert complaint in (await rig.ready()).message


async def test_passes_that_wait_for_ever_new_names_keep_few_subscriptions(rig, kube):
    async def reconcile(w, ctx):
        if w.spec.size == 1:
            await ctx.get(ConfigMap, "settings")
        elif await ctx.get(ConfigMap, f"attempt-{w.spec.size}") is None:
            raise caulk.Wait("for the attempt", after=1000)

    await rig.start(reconcile, reads=[ConfigMap])
    await rig.create(widget())
    for size in range(2, 8):
        await rig.change(size=size)
    assert rig.app.statistics().subscriptions == 2
    rig.passes.clear()
    await rig.create(ConfigMap("attempt-6"))
    assert rig.passes == []
    await rig.create(ConfigMap("settings"))
    assert rig.passes == ["w"]
    await rig.create(ConfigMap("attempt-7"))
    assert ((await rig.ready()).status, rig.app.statistics().subscriptions) == ("True", 1)
