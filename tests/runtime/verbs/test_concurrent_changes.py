"""An owner that others touch during every pass is still pruned and adopted for."""

import itertools

import pytest

from caulk.testing import eventually
from tests.support import ConfigMap, events, gone, names, widget


@pytest.fixture
def start(rig, kube):
    """While `rig.touch` is set, each pass is overtaken by the patch that it gives."""
    ticks = itertools.count()
    rig.touch = None

    async def reconcile(w, ctx):
        if rig.touch and (patch := rig.touch(str(next(ticks)))):
            await kube.patch(w, patch)
        for part in [*w.spec.parts, *w.metadata.annotations.get("also", "").split()]:
            await ctx.apply(ConfigMap(part), adopt=True)
        await ctx.prune(ConfigMap)

    return lambda: rig.start(reconcile, owns=[ConfigMap])


def annotating(tick):
    return {"metadata": {"annotations": {"heartbeat": tick}}}


async def test_prune_and_adoption_get_past_an_annotation_that_keeps_changing(start, rig, kube):
    await start()
    w = await rig.create(widget(parts=["old"]))
    await kube.create(ConfigMap("theirs"))
    rig.touch = annotating
    await kube.patch(w, {"spec": {"parts": ["theirs"]}})
    await eventually(gone(kube, ConfigMap, "old"))
    assert "ownerReferences" in (await kube.get(ConfigMap, "theirs"))["metadata"]
    rig.touch = None


async def test_another_annotation_that_changes_meanwhile_still_holds_prune_back(start, rig, kube):
    await start()
    w = await rig.create(widget(parts=["a"]))
    child = await kube.get(ConfigMap, "a")
    patches = [annotating("1"), {"metadata": {"annotations": {"heartbeat": "2", "also": "a"}}}]
    rig.touch = lambda _: patches and patches.pop(0)
    await kube.patch(w, {"spec": {"parts": []}})
    await rig.running.quiet()
    assert (patches, await kube.get(ConfigMap, "a")) == ([], child)


async def test_a_spec_that_keeps_changing_holds_prune_back_and_that_is_said(start, rig, kube):
    await start()
    w = await rig.create(widget(parts=["a"]))
    rig.touch = lambda tick: {"spec": {"text": tick}}
    await kube.patch(w, {"spec": {"parts": []}})
    [message] = await eventually(lambda: events(kube, "ChangingTooOften"))
    assert "Pruning" in message
    assert "spec.text" in message
    assert names(await kube.list(ConfigMap)) == ["a"]
    rig.touch = None
    await eventually(gone(kube, ConfigMap, "a"))
