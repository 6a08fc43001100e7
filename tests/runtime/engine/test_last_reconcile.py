"""An edit that retains a child counts, even if the owner is deleted before a pass has seen it."""

import asyncio

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import FLAT, NO_RETRY, Flat
from tests.support import ConfigMap, Secret, Widget, events, gone, names, widget


@pytest.fixture
def start(rig, kube, elsewhere):
    """`rig.calls` has each call of a handler. The text "slow" has finalize wait for a Secret."""
    rig.calls, rig.busy = [], None

    def start(place=elsewhere, *, finalizes=True):
        async def reconcile(w, ctx):
            rig.calls.append("reconcile")
            if w.spec.text == "broken":
                raise caulk.Fail("it is broken")
            if w.spec.text == "flaky" and rig.calls.count("reconcile") < 2:
                raise caulk.Error("the database is restarting")
            for part in w.spec.parts:
                await ctx.apply(ConfigMap(part, namespace=place))
            keep = w.spec.text in ("keep", "flaky") or "keep" in w.metadata.annotations
            await ctx.create(ConfigMap("data", namespace=place), retain=keep)
            await ctx.prune(ConfigMap)
            if rig.busy:
                await rig.busy.wait()

        async def finalize(w, ctx):
            rig.calls.append("finalize")
            if w.spec.text == "slow" and not await ctx.get(Secret, "go"):
                raise caulk.Wait("for the backup", after=1000)

        return rig.start(
            reconcile,
            finalize=finalize if finalizes else None,
            owns=[ConfigMap],
            reads=[Secret],
            backoff=NO_RETRY,
            settings={"namespaces": [kube.namespace, elsewhere]},
        )

    return start


async def edit_and_delete_while_stopped(rig, kube, **spec):
    await rig.running.stop()
    w = await kube.patch(await rig.get(), {"spec": spec})
    await kube.delete(w)
    rig.calls.clear()
    await rig.running.start()
    await eventually(gone(kube, Widget, "w"))
    await rig.running.quiet()


@pytest.mark.parametrize("finalizes", [True, False], ids=["with finalize", "without"])
@pytest.mark.parametrize(("text", "left"), [("keep", ["data"]), ("flaky", ["data"]), ("other", [])])
async def test_a_far_child_follows_the_edit(start, rig, kube, elsewhere, finalizes, text, left):
    await start(finalizes=finalizes)
    await rig.create(widget(parts=["old"]))
    await edit_and_delete_while_stopped(rig, kube, text=text, parts=["new"])
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == left
    assert rig.calls == ["reconcile"] * (1 + (text == "flaky")) + ["finalize"] * finalizes
    assert await events(kube, "EditMissed") == []


async def test_so_does_a_near_one_while_a_finalizer_holds_the_owner(start, rig, kube):
    await start(kube.namespace)
    await rig.create(widget())
    await edit_and_delete_while_stopped(rig, kube, text="keep")
    assert "ownerReferences" not in (await kube.get(ConfigMap, "data"))["metadata"]


@pytest.mark.parametrize(
    "edit", [{"spec": {"text": "keep"}}, {"metadata": {"annotations": {"keep": ""}}}], ids=str
)
async def test_an_operator_that_is_only_behind(start, rig, kube, elsewhere, edit):
    await start()
    w = await rig.create(widget())
    rig.busy = asyncio.Event()
    rig.controller.wake("w", namespace=kube.namespace)
    await eventually(lambda: len(rig.calls) == 2)
    await kube.delete(await kube.patch(w, edit))
    await eventually(lambda: rig.app._running.run.controllers[0].deletions._known)
    rig.busy.set()
    await eventually(gone(kube, Widget, "w"))
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["data"]


async def test_a_kind_whose_status_names_no_generation(rig, kube, control_plane, elsewhere):
    async def reconcile(flat, ctx):
        await ctx.create(ConfigMap("data", namespace=elsewhere), retain=flat["spec"]["keep"])

    await asyncio.to_thread(control_plane.install, [FLAT])
    settings = {"namespaces": [kube.namespace, elsewhere]}
    running = await rig.start(reconcile, kind=Flat, owns=[ConfigMap], settings=settings)
    flat = await rig.create(Flat("f", spec={"keep": False}))
    await running.stop()
    await kube.delete(await kube.patch(flat, {"spec": {"keep": True}}))
    await running.start()
    await eventually(gone(kube, Flat, "f"))
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["data"]


@pytest.mark.parametrize("restart", [False, True], ids=["running", "stopped"])
async def test_an_edit_that_was_reconciled_brings_no_other_pass(start, rig, kube, restart):
    running = await start()
    await rig.create(widget())
    w = await rig.change(text="other")
    rig.calls.clear()
    if restart:
        await running.stop()
    await kube.delete(w)
    if restart:
        await running.start()
    await eventually(gone(kube, Widget, "w"))
    assert rig.calls == ["finalize"]


async def test_it_ends_no_retention(start, rig, kube, elsewhere):
    await start()
    await rig.create(widget(text="keep", parts=["far"]))
    await edit_and_delete_while_stopped(rig, kube, text="other")
    assert rig.calls == ["reconcile", "finalize"]
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["data"]


async def test_one_that_fails_is_reported_and_does_not_hold_the_owner(start, rig, kube, elsewhere):
    await start()
    await rig.create(widget())
    await edit_and_delete_while_stopped(rig, kube, text="broken")
    [message] = await events(kube, "EditMissed")
    assert "it is broken" in message
    assert await kube.list(ConfigMap, namespace=elsewhere) == []


async def test_reconcile_never_follows_finalize_even_after_a_restart(start, rig, kube):
    running = await start()
    w = await rig.create(widget(text="slow"))
    await kube.delete(w)
    await running.quiet()
    await running.stop()
    await kube.patch(w, {"spec": {"text": "keep"}})
    await running.start()
    await running.quiet()
    assert "reconcile" not in rig.calls[1:] and await rig.get() is None
    [message] = await events(kube, "EditMissed")
    assert "finalize had already begun" in message


@pytest.mark.parametrize("policy", ["Background", "Foreground"])
async def test_where_nothing_can_hold_a_near_child_it_is_reported(start, rig, kube, policy):
    await start(kube.namespace, finalizes=False)
    await kube.delete(await rig.create(widget("settled")))
    await eventually(gone(kube, ConfigMap, "data"))
    w = await rig.create(widget())
    rig.busy = asyncio.Event()
    rig.controller.wake("w", namespace=kube.namespace)
    await eventually(lambda: rig.passes.count("w") == 2)
    await kube.delete(await kube.patch(w, {"spec": {"text": "keep"}}), propagation=policy)
    [message] = await eventually(lambda: events(kube, "EditMissed"))
    assert "/w " in message
    rig.busy.set()
