"""Writes to an object that others change more often than a request takes."""

import asyncio
import itertools
import json
from contextlib import asynccontextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import caulk
from caulk.formats.merge_patch import difference
from caulk.runtime.verbs import tested_patch
from caulk.testing import eventually
from tests.runtime.support import FLAT, NO_RETRY, Flat
from tests.support import ConfigMap, Widget, condition, gone, widget

RawWidget = caulk.Kind("tests.caulk.dev/v1", "Widget")


@asynccontextmanager
async def before_each_write(proxy, change):
    """Calls ``change(n)`` after the operator's nth write has left it, and before it arrives."""
    faults = [proxy.hold(verb="write", resource="widgets")]

    async def interfere():
        for number in itertools.count():
            await faults[-1].hit(timeout=600)
            faults.append(proxy.hold(verb="write", resource="widgets"))
            await change(number)
            faults.pop(0).remove()

    task = asyncio.create_task(interfere())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
        for fault in faults:
            fault.remove()
        assert task.cancelled(), task.exception()


async def set_condition(kube, type, message):
    w = await kube.get(RawWidget, "w")
    status = w.get("status", {})
    conditions = {each["type"]: each for each in status.get("conditions", [])}
    conditions[type] = {"type": type, "status": "True", "message": message}
    await kube.patch(w, {"status": {"conditions": [*conditions.values()]}}, subresource="status")


CHANGES = {
    "annotation": lambda kube, w, n: kube.patch(w, {"metadata": {"annotations": {"n": str(n)}}}),
    "spec": lambda kube, w, n: kube.patch(w, {"spec": {"size": n + 2}}),
    "status": lambda kube, w, n: kube.patch(w, {"status": {"count": n + 1}}, subresource="status"),
    "condition": lambda kube, w, n: set_condition(kube, "Theirs", str(n)),
}


@pytest.mark.parametrize("what", CHANGES)
async def test_status_finalizers_and_annotations_are_written_though_every_write_is_overtaken(
    rig, kube, proxy, elsewhere, what
):
    observed = []

    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("far", namespace=elsewhere))
        await ctx.patch(w, {"metadata": {"annotations": {"example.com/own": "yes"}}})
        w.status.seen = f"<{w.spec.text}>"
        ctx.condition("Ours", True, message=w.status.seen)  # which Go escapes and we do not
        observed.append(w.metadata.generation)

    async def finalize(w, ctx):
        pass

    async def shows(text):
        now = await rig.get()
        ours = condition(now, "Ours")
        return now if ours and ours.message == now.status.seen == f"<{text}>" else None

    w, namespaces = widget(text="a"), {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(
        reconcile, finalize=finalize, owns=[ConfigMap], backoff=NO_RETRY, settings=namespaces
    )
    async with before_each_write(proxy, lambda n: CHANGES[what](kube, w, n)):
        await kube.create(w)
        await eventually(lambda: shows("a"))
        await kube.patch(w, {"spec": {"text": "b"}})
        now = await eventually(lambda: shows("b"))
        assert (len(now.metadata.finalizers), condition(now).status) == (2, "True")
        assert now.metadata.annotations["example.com/own"] == "yes"
        assert now.status.observed_generation in observed
        assert what != "condition" or condition(now, "Theirs")
        await kube.delete(now)
        await eventually(gone(kube, Widget, "w"))
    assert await kube.get(ConfigMap, "far", namespace=elsewhere) is None


async def overtaken_twice(rig, kube, proxy, second):
    """The first write of the status meets a conflict, and `second` comes before the next."""

    async def change(number):
        if number == 0:
            await CHANGES["annotation"](kube, widget(), number)
        elif number == 1:
            await second()

    async with before_each_write(proxy, change):
        await kube.create(widget(text="first"))
        await proxy.until(lambda: sum(bool(each.status) for each in proxy.writes) >= 2)
        await rig.running.quiet()
    assert proxy.writes[1].body.startswith(b"[")
    return await rig.get()


async def test_it_never_lands_on_a_namesake(rig, kube, proxy):
    async def reconcile(w, ctx):
        if w.spec.text == "first":
            w.status.seen = "the first's"

    async def recreate():
        await kube.delete(await rig.get())
        await kube.create(widget(text="second"))

    await rig.start(reconcile)
    w = await overtaken_twice(rig, kube, proxy, recreate)
    assert (w.status.seen, condition(w).status) == ("", "True")


async def test_it_claims_only_the_generation_that_it_saw_and_the_next_is_not_missed(
    rig, kube, proxy
):
    seen = []

    async def reconcile(w, ctx):
        seen.append((w.metadata.generation, w.status.observed_generation))

    await rig.start(reconcile)
    w = await overtaken_twice(rig, kube, proxy, lambda: CHANGES["spec"](kube, widget(), 0))
    assert (seen[:2], w.status.observed_generation) == ([(1, 0), (2, 1)], 2)


@pytest.mark.parametrize("present", [[], ["Earlier"]])
@pytest.mark.parametrize("added", ["Theirs", "Ready"])
async def test_a_condition_that_comes_meanwhile_is_neither_lost_nor_doubled(
    rig, kube, proxy, present, added
):
    async def reconcile(w, ctx):
        if not w.status.conditions:
            for type in present:
                await set_condition(kube, type, "")

    await rig.start(reconcile, backoff=NO_RETRY)
    w = await overtaken_twice(rig, kube, proxy, lambda: set_condition(kube, added, "theirs"))
    assert [c.type for c in w.status.conditions] == [*dict.fromkeys([*present, added, "Ready"])]
    assert condition(w).reason == "Reconciled"


async def test_a_lost_reply_is_no_error(rig, kube, proxy, caplog):
    async def reconcile(w, ctx):
        pass

    await rig.start(reconcile, backoff=NO_RETRY)
    lost = proxy.lose_reply(verb="patch", where=lambda each: each.body.startswith(b"["))
    with proxy.hold(subresource="status") as held:
        w = await kube.create(widget())
        await held.hit()
        await CHANGES["annotation"](kube, w, 0)
    await lost.hit()
    await rig.running.quiet()
    assert [c.type for c in (await rig.get()).status.conditions] == ["Ready"]
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


@pytest.mark.parametrize(
    "change", [{"finalizers": ["example.com/theirs"]}, {"labels": {"shard": "b"}}], ids=str
)
async def test_a_finalizer_is_added_only_to_the_list_and_shard_that_were_seen(
    rig, kube, proxy, change
):
    async def nothing(w, ctx):
        pass

    async def interfere(number):
        if number < 2:
            metadata = change if number else {"annotations": {"a": "b"}}
            await kube.patch(widget(), {"metadata": metadata})

    await rig.start(nothing, finalize=nothing, labels={"shard": "a"})
    async with before_each_write(proxy, interfere):
        await kube.create(widget(labels={"shard": "a"}))
        await proxy.until(lambda: sum(bool(each.status) for each in proxy.writes) >= 2)
        await rig.running.quiet()
    both = ["example.com/theirs", "widgets.caulk.dev/widget"]
    assert (await rig.get()).metadata.finalizers == (both if "finalizers" in change else [])
    await kube.patch(widget(), {"metadata": {"finalizers": None}})


values = st.recursive(
    st.sampled_from([0, 1.5, True, "", "<é\u2028>", [1, {"a": 2}]]),
    lambda inner: st.dictionaries(st.sampled_from(["a", "b/c", "~"]), inner),
    max_leaves=4,
)
conditions = st.lists(
    st.fixed_dictionaries({"type": st.sampled_from("ABCD"), "status": st.sampled_from("TF")}),
    unique_by=lambda each: each["type"],
)
objects = st.fixed_dictionaries(
    {},
    optional={
        "spec": values,
        "status": st.fixed_dictionaries({}, optional={"a": values, "conditions": conditions}),
    },
)


async def test_the_server_makes_of_a_tested_patch_what_it_would_of_the_merge_patch(
    kube, control_plane
):
    pairs = []

    @settings(max_examples=60)
    @given(objects, objects)
    def draw(old, new):
        pairs.append((old, new))

    def content(obj):
        said = json.loads(json.dumps({key: obj[key] for key in ("spec", "status") if key in obj}))
        said.get("status", {}).get("conditions", []).sort(key=lambda each: each["type"])
        return said

    draw()
    await asyncio.to_thread(control_plane.install, [FLAT])
    for number, (old, new) in enumerate(pairs):
        made = await kube._api.create(Flat, kube.namespace, Flat(f"f{number}", **old), manager="t")
        steps = tested_patch.tested_patch(made.body, difference(old, new), [("metadata", "a", "b")])
        reply = await kube._api.patch(Flat, made.meta.key, steps, manager="t", how="json")
        assert content(json.loads(reply.body)) == content(new)
