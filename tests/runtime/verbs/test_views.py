"""Where a kind is declared only by views, the cache keeps only their fields."""

from datetime import timedelta

import pytest
from lightkube.resources import core_v1

import caulk
from caulk.kube import readiness, watch
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Pod, widget

BULK = "x" * 20_000


class Colour(caulk.Model):
    colour: str = ""


class Bulk(caulk.Model):
    bulk: str = ""


class Coloured(caulk.Resource, api="v1", kind="ConfigMap"):
    data: Colour


class Bulky(caulk.Resource, api="v1", kind="ConfigMap"):
    data: Bulk


class BarePod(caulk.Resource, api="v1", kind="Pod"):
    """A view with none of the fields that tell whether it is ready."""


def config_map(name, colour="red", **metadata):
    return ConfigMap(name, data={"colour": colour, "bulk": BULK}, **metadata)


def kept_whole(rig):
    return rig.app.statistics().cached["v1/ConfigMap"].bytes > len(BULK)


async def colours(w, ctx):
    w.status.seen = ",".join(each.data.colour for each in await ctx.list(Coloured))


async def test_lists_gets_indexes_and_wakes_work_on_the_views_fields(rig, kube):
    async def reconcile(w, ctx):
        red = await ctx.list(Coloured, index=("colour", "red"), labels="!old")
        whole = await ctx.get(ConfigMap, "a", live=True)
        one = await ctx.get(Coloured, "a")
        w.status.seen = f"{red.names} {one.data.colour} {len(whole['data']['bulk'])}"

    def colour(found):
        return found.data.colour

    await kube.create(config_map("a"))
    watched = caulk.Watch(Coloured, indexes={"colour": colour}, wakes=colour)
    await rig.start(reconcile, watches=[watched])
    assert (await rig.create(widget("green"))).status.seen == "['a'] red 20000"
    await rig.create(config_map("old", "green", labels={"old": ""}))
    assert rig.passes == ["green", "green"]
    await kube.patch(ConfigMap("a"), {"data": {"colour": "blue"}})
    await rig.create(config_map("b"))
    assert (await rig.get("green")).status.seen == "['b'] blue 20000"
    assert not kept_whole(rig)


@pytest.mark.parametrize(
    ("declared", "whole"),
    [
        ({"watches": [Coloured]}, False),
        ({"reads": [Coloured]}, False),
        ({"watches": [Bulky]}, True),
        ({"watches": [ConfigMap]}, True),
        ({"reads": [core_v1.ConfigMap]}, True),
        ({"owns": [Coloured]}, True),
        ({"edits": [Coloured]}, True),
        ({"edits": [(Coloured, "status")]}, True),
        ({"owns": [caulk.Kind("*", "*")]}, True),
    ],
)
async def test_what_any_controller_declares_is_kept(rig, kube, declared, whole):
    async def idle(obj, ctx):
        pass

    rig.app.controller(caulk.Kind("v1", "LimitRange"), **declared).reconcile(idle)
    await kube.create(config_map("a"))
    await rig.start(colours, watches=[Coloured], settings={"check_permissions": False})
    assert (await rig.create(widget())).status.seen == "red"
    assert kept_whole(rig) == whole


async def get_dict(ctx):
    return (await ctx.get(ConfigMap, "a"))["data"]["bulk"]


async def list_lightkube(ctx):
    return (await ctx.list(core_v1.ConfigMap))[0].data["bulk"]


async def list_other_view(ctx):
    return (await ctx.list(Bulky, index=("colour", "red")))[0].data.bulk


@pytest.mark.parametrize("read", [get_dict, list_lightkube, list_other_view])
async def test_a_read_of_more_than_was_declared_gets_it_all(rig, kube, read):
    async def reconcile(w, ctx):
        await colours(w, ctx)
        if w.metadata.name == "whole":
            w.status.count = len(await read(ctx))

    await kube.create(config_map("a"))
    watched = caulk.Watch(Coloured, indexes={"colour": lambda found: found.data.colour})
    await rig.start(reconcile, watches=[watched], backoff=NO_RETRY)
    await rig.create(widget("view"))
    watches = rig.app.statistics().watches
    assert (await rig.create(widget("whole"))).status.count == len(BULK)

    await kube.patch(ConfigMap("a"), {"data": {"bulk": "less"}})
    await rig.create(config_map("b", "blue"))
    assert (await rig.get("whole")).status.count == len("less")
    assert (await rig.get("view")).status.seen == "red,blue"
    statistics = rig.app.statistics()
    assert (statistics.watches, statistics.cached["v1/ConfigMap"].objects) == (watches, 2)


async def test_wakes_goes_on_after_another_controller_has_read_the_whole(rig, kube):
    async def read_whole(obj, ctx):
        await ctx.list(ConfigMap)

    async def reconcile(w, ctx):
        pass

    limits = caulk.Kind("v1", "LimitRange")
    rig.app.controller(limits, watches=[Coloured]).reconcile(read_whole)
    await rig.start(reconcile, watches=[caulk.Watch(Coloured, wakes=lambda c: c.data.colour)])
    await rig.create(widget("red"))
    await rig.create(limits("a"))
    await rig.create(config_map("a"))
    assert kept_whole(rig)
    assert rig.passes == ["red", "red"]


async def test_readiness_is_judged_by_the_whole_object(rig, kube, monkeypatch):
    async def reconcile(w, ctx):
        ctx.require_ready(*await ctx.list(BarePod))

    async def told(status):
        await kube.patch(Pod("a"), {"status": status}, subresource="status")
        await rig.running.quiet()
        ready = await rig.ready()
        return ready.reason, ready.message

    await kube.create(Pod("a", spec={"containers": [{"name": "a", "image": "a"}]}))
    monkeypatch.setattr(readiness, "_SCHEDULING_GRACE", timedelta(days=1))
    await rig.start(reconcile, watches=[BarePod], backoff=NO_RETRY)
    await rig.create(widget())
    assert await told({}) == ("NotReady", "Pod a: it is pending, and not ready")

    stuck = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    assert await told({"conditions": [stuck]}) == ("NotReady", "Pod a: Unschedulable")
    monkeypatch.setattr(readiness, "_SCHEDULING_GRACE", timedelta(days=-1))
    await rig.wake()
    assert (await rig.ready()).reason == "Failed"

    ready = {"type": "Ready", "status": "True"}
    assert await told({"phase": "Running", "conditions": [ready]}) == ("Reconciled", "")
    assert await told({"phase": "Failed", "message": "no room"}) == ("Failed", "Pod a: no room")


async def test_a_broken_watch_of_views_resumes_without_a_new_list(rig, kube, proxy, monkeypatch):
    compared, first_difference = [], watch.first_difference

    async def recorded(api, selection, *rest):
        found = await first_difference(api, selection, *rest)
        if selection.projection:
            compared.append(found)
        return found

    monkeypatch.setattr(watch, "first_difference", recorded)
    monkeypatch.setattr(watch, "FIRST_DELAY", 0.01)
    monkeypatch.setattr(watch, "COMPARE_AFTER", 0.01)
    await rig.start(colours, watches=[Coloured])
    await rig.create(config_map("a"))
    assert proxy.cut_watches(resource="configmaps") == 1
    await eventually(lambda: compared)
    assert compared == [None]
