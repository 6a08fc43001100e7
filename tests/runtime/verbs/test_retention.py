"""What ends a child is what the latest call said, whatever the child's past."""

import pytest

from caulk.testing import eventually
from tests.support import ConfigMap, Widget, gone, names, widget, writes


@pytest.fixture(params=["near", "far"])
def place(request, kube, elsewhere):
    return kube.namespace if request.param == "near" else elsewhere


@pytest.fixture(params=["create", "apply"])
async def start(request, rig, kube, place):
    """Its child is retained while a Widget's text is "keep". `witness` shows that it has gone."""

    async def reconcile(w, ctx):
        child = ConfigMap("data", namespace=place, data={"a": "b"})
        await getattr(ctx, request.param)(child, adopt=True, retain=w.spec.text == "keep")
        await ctx.apply(ConfigMap("witness"))

    settings = {"namespaces": [kube.namespace, place]}
    return lambda **more: rig.start(reconcile, owns=[ConfigMap], settings=settings | more)


async def survives(rig, kube, place):
    await kube.delete(await rig.get())
    await eventually(gone(kube, Widget, "w"))
    await eventually(gone(kube, ConfigMap, "witness"))
    child = await kube.get(ConfigMap, "data", namespace=place)
    return child is not None and "ownerReferences" not in child["metadata"]


def reference_to(w):
    return {
        "apiVersion": "tests.caulk.dev/v1",
        "kind": "Widget",
        "name": "w",
        "uid": w.metadata.uid,
        "controller": True,
    }


@pytest.mark.parametrize("history", [["", "keep"], ["keep", "", "keep"]], ids=str)
async def test_turning_retain_on_keeps_the_child(start, rig, kube, place, proxy, history):
    await start()
    await rig.create(widget(text=history[0]))
    for text in history[1:]:
        await rig.change(text=text)
    proxy.clear()
    await rig.wake()
    assert writes(proxy) == []
    assert await survives(rig, kube, place)


async def test_turning_retain_off_ties_the_child_again(start, rig, kube, place):
    await start()
    await rig.create(widget(text="keep"))
    await rig.change(text="")
    assert not await survives(rig, kube, place)
    await eventually(gone(kube, ConfigMap, "data", namespace=place))


@pytest.mark.parametrize("place", ["near"], indirect=True)
@pytest.mark.parametrize("when", ["before adoption", "afterwards"])
async def test_retaining_removes_an_earlier_operators_reference(start, rig, kube, place, when):
    running = await start()
    if when == "before adoption":
        await running.stop()
    w = await kube.create(widget(text="keep"))
    if when == "afterwards":
        await running.quiet()
    await kube.apply(ConfigMap("data", metadata={"ownerReferences": [reference_to(w)]}))
    if when == "before adoption":
        await running.start()
    await running.quiet()
    assert await survives(rig, kube, place)


async def test_a_replica_with_a_stale_owner_does_not_end_a_retention(rig, operate, kube, proxy):
    async def reconcile(w, ctx):
        await ctx.apply(ConfigMap("data"), retain=w.spec.text == "keep")

    await rig.start(reconcile, owns=[ConfigMap])
    w = await rig.create(widget())
    mark = (await kube.get(ConfigMap, "data"))["metadata"]["annotations"]["caulk.dev/child"]
    annotations = {"caulk.dev/child": mark.replace('"reference"', '"retained"')}
    with proxy.delay_watches(resource="widgets"):
        await kube.patch(w, {"spec": {"text": "keep"}})
        proxy.clear()
        retained = {"metadata": {"annotations": annotations, "ownerReferences": None}}
        await kube.patch(ConfigMap("data"), retained)  # as the other replica would
        await eventually(lambda: len(rig.passes) >= 3)
    await rig.running.quiet()
    assert not any(b"ownerReferences" in each.body for each in proxy.writes)
    assert names(await kube.list(ConfigMap)) == ["data"]
