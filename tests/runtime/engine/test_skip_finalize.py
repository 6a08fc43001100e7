"""Deleting an object that has stopped fitting its model."""

import asyncio
import shlex

import caulk
from caulk.kube.schemas.crd import crds
from caulk.testing import eventually
from tests.support import ConfigMap, Event, Widget, WidgetStatus, condition, gone, widget

FINALIZER = "widgets.caulk.dev/database"


def database(spec):
    class Database(caulk.Resource, api="skipping.caulk.dev/v1", define=True):
        __annotations__ = {"spec": spec, "status": WidgetStatus}

    return Database


class OldSpec(caulk.Model):
    size: int = 1


class NewSpec(OldSpec):
    region: str


class StrictMap(caulk.Resource, api="v1", kind="ConfigMap"):
    data: dict[str, str]


async def nothing(obj, ctx):
    pass


async def test_the_finalizer_holds_until_the_object_is_mended_or_skipped(rig, kube, control_plane):
    old, finalized = database(OldSpec), []

    async def finalize(db, ctx):
        finalized.append((db.metadata.name, db.spec.region))

    await asyncio.to_thread(control_plane.install, crds([old]))
    for name in ("mended", "skipped"):
        metadata = caulk.ObjectMeta(name=name, finalizers=[FINALIZER])
        await kube.delete(await kube.create(old(metadata=metadata, spec=OldSpec(size=2))))
    await rig.start(nothing, kind=database(NewSpec), finalize=finalize)
    await kube.patch(await kube.get(old, "skipped"), annotated("widgets", "false"))
    await kube.patch(await kube.get(old, "skipped"), annotated("another", "true"))
    await rig.running.quiet()
    mended, skipped = await kube.list(old)
    for held in (mended, skipped):
        assert (condition(held).status, condition(held).reason) == ("False", "Misfit")
        assert "missing required field `region`" in condition(held).message

    await kube.patch(mended, {"spec": {"region": "north"}})
    command = condition(skipped).message.rpartition(": kubectl ")[2]
    await asyncio.to_thread(control_plane.kubectl, *shlex.split(command))
    await rig.running.quiet()
    assert (await kube.list(old), finalized) == ([], [("mended", "north")])
    (event,) = (each for each in await kube.list(Event) if each["reason"] == "FinalizeSkipped")
    assert event["involvedObject"]["name"] == "skipped"


async def test_the_annotation_never_skips_an_object_that_fits(rig, kube):
    calls = []

    async def finalize(w, ctx):
        calls.append(w.metadata.name)

    await rig.start(nothing, finalize=finalize)
    await kube.delete(await kube.patch(await rig.create(widget()), annotated("widgets", "true")))
    await eventually(gone(kube, Widget, "w"))
    assert calls == ["w"]


async def test_for_a_kind_without_status_an_event_and_the_log_say_it(
    rig, kube, control_plane, caplog
):
    await rig.start(nothing, kind=StrictMap, finalize=nothing)
    made = await rig.create(ConfigMap("a", data={"a": "b"}))
    await kube.patch(made, {"data": None})
    await kube.delete(made)
    await rig.running.quiet()
    assert await kube.get(ConfigMap, "a")
    messages = [each["message"] for each in await kube.list(Event)]
    (said,) = (each for each in messages if "the finalizer stays" in each)
    assert said in caplog.messages
    await asyncio.to_thread(control_plane.kubectl, *shlex.split(said.rpartition(": kubectl ")[2]))
    await eventually(gone(kube, ConfigMap, "a"))


def annotated(operator, value):
    return {"metadata": {"annotations": {f"{operator}.caulk.dev/skip-finalize": value}}}
