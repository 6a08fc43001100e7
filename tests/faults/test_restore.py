"""etcd is restored from a copy of its data, and passes our versions before we reconnect."""

import asyncio
import os
import shutil
import signal

import pytest

import caulk
from caulk.testing import ControlPlane, eventually
from tests.kube.support import listening, through
from tests.support import ConfigMap, Secret, Widget, widget

Lease = caulk.Kind("coordination.k8s.io/v1", "Lease")
Account = caulk.Kind("v1", "ServiceAccount")


@pytest.fixture(scope="module")
def control_plane():
    with ControlPlane(crds=caulk.crds([Widget])) as private:
        yield private


def back_up(plane):
    os.kill(plane.pids["etcd"], signal.SIGSTOP)
    try:
        shutil.copytree(plane.directory / "etcd", plane.directory / "backup")
    finally:
        os.kill(plane.pids["etcd"], signal.SIGCONT)


def restore(plane):
    plane.stop_api_server()
    plane._workspace.stop("etcd")
    shutil.rmtree(plane.directory / "etcd")
    (plane.directory / "backup").rename(plane.directory / "etcd")
    plane._etcd._start(plane._etcd.endpoint.port)
    plane.start_api_server()


def version_of(obj):
    return int(obj["metadata"]["resourceVersion"])


async def advance(kube, *, to=0, by=0):
    """Moves etcd's revision by writes that no watcher hears of, and returns it."""
    await kube.apply(Lease("filler"))
    count = revision = 0
    while count <= by or revision <= to:
        count += 1
        written = await kube.patch(Lease("filler"), {"spec": {"leaseTransitions": count}})
        revision = version_of(written)
    return revision


async def test_every_cache_catches_up(operate, kube, proxy, control_plane, caplog):
    caplog.set_level("INFO", "caulk.kube")
    app, passes = caulk.Operator("restored"), []

    @app.controller(Widget, owns=[ConfigMap], reads=[Secret]).reconcile
    async def reconcile(obj, ctx):
        passes.append(obj.metadata.name)
        secret = await ctx.get(Secret, obj.metadata.name)
        data = {"text": obj.spec.text, "secret": str(bool(secret))}
        await ctx.apply(ConfigMap(obj.metadata.name, data=data))

    async def children_are(**wanted):
        async def found():
            children = await kube.list(ConfigMap)
            return wanted == {c["metadata"]["name"]: " ".join(c["data"].values()) for c in children}

        await eventually(found, timeout=60)
        await running.quiet()

    running = await operate(app)
    for name in ("same", "reverted", "revived", "edited", "reader"):
        await kube.create(widget(name, text="old"))
    old = dict.fromkeys(("same", "reverted", "revived", "edited", "reader"), "False old")
    await children_are(**old)
    await advance(kube, by=5)
    await asyncio.to_thread(back_up, control_plane)

    # Far enough for the restarted server to accept each watch's version, and not answer 410.
    await advance(kube, by=60)
    await kube.patch(widget("reverted"), {"spec": {"text": "lost"}})
    await kube.delete(widget("revived"))
    await kube.create(widget("vanished", text="lost"))
    await kube.create(Secret("reader"))
    lost = {"reverted": "False lost", "vanished": "False lost", "reader": "True old"}
    await children_are(same="False old", edited="False old", **lost)

    version = await advance(kube)
    with proxy.hold(times=None):
        await asyncio.to_thread(restore, control_plane)
        await kube.patch(widget("edited"), {"spec": {"text": "new"}})
        await kube.create(widget("added", text="new"))
        await kube.create(Secret("edited"))
        await kube.delete(ConfigMap("reverted"))
        assert await advance(kube) < version
        await advance(kube, to=version + 20)
        passes.clear()
    await children_are(**old | {"edited": "True new", "added": "False new"})

    compared = [each for each in caplog.messages if "may have been restored" in each]
    assert sorted(each.split()[1] for each in compared) == ["ConfigMap", "Widget"]
    assert "same" not in passes
    assert app.statistics().cached["tests.caulk.dev/v1/Widget"].objects == 6


async def test_an_equal_version_does_not_prove_equal_content(operate, kube, proxy, control_plane):
    app, read = caulk.Operator("restored"), []

    @app.controller(Widget, owns=[ConfigMap], reads=[Account]).reconcile
    async def reconcile(obj, ctx):
        read.append((await ctx.get(Account, "read"))["metadata"]["labels"]["text"])
        await ctx.apply(ConfigMap("child", data={"text": "wanted"}))

    def labelled(text):
        return {"metadata": {"labels": {"text": text}}}

    async def patch_at(version, obj, patch):
        """The control plane writes now and then too, and may take that version first."""
        now = 0
        while now < version - 1:
            now = version_of(await kube.patch(Lease("filler"), labelled(f"at-{now}-{version}")))
        if now >= version or version_of(await kube.patch(obj, patch)) != version:
            pytest.skip("the control plane took the version that this test needs")

    await kube.apply(Account("read") | {"metadata": {"name": "read", "labels": {"text": "first"}}})
    running = await operate(app)
    await kube.create(widget("w"))
    await running.quiet()
    await advance(kube, by=5)
    await asyncio.to_thread(back_up, control_plane)
    await advance(kube, by=60)
    await kube.patch(ConfigMap("child"), {"data": {"text": "drift"}})
    await running.quiet()
    repaired = version_of(await kube.get(ConfigMap, "child"))
    await advance(kube, by=15)
    lost = version_of(await kube.patch(Account("read"), labelled("lost")))
    await running.quiet()

    with proxy.hold(times=None):
        await asyncio.to_thread(restore, control_plane)
        await patch_at(repaired, ConfigMap("child"), {"data": {"text": "edited by hand"}})
        await patch_at(lost, Account("read"), labelled("current"))
        await advance(kube, by=40)

    async def caught_up():
        child = await kube.get(ConfigMap, "child")
        return (read[-1], child["data"]["text"]) == ("current", "wanted")

    await eventually(caught_up, timeout=60)


async def test_a_clients_watch_reports_what_the_restore_changed(kube, proxy, control_plane, caplog):
    caplog.set_level("INFO", "caulk.kube")
    for name in ("same", "reverted", "revived"):
        await kube.create(Account(name))
    await advance(kube, by=5)
    await asyncio.to_thread(back_up, control_plane)
    await advance(kube, by=60)
    await kube.patch(Account("reverted"), {"automountServiceAccountToken": False})
    await kube.delete(Account("revived"))
    await kube.create(Account("vanished"))

    async with through(proxy, kube) as client, listening(client, Account) as heard:
        await heard.next(3)
        await proxy.until(lambda: proxy.watches)  # or else it is held, and never breaks
        version = await advance(kube)
        with proxy.hold(times=None):
            await asyncio.to_thread(restore, control_plane)
            await advance(kube, to=version + 20)
            await kube.create(Account("later"))  # which moves the server's cache of the kind too
        changes = sorted(await heard.next(4))
    assert changes == ["ADDED later", "ADDED revived", "DELETED vanished", "MODIFIED reverted"]
    assert "may have been restored" in caplog.text


async def test_a_mere_restart_costs_no_pass_and_at_most_one_list(
    operate, kube, proxy, control_plane
):
    app, passes = caulk.Operator("restarted"), []

    @app.controller(Widget).reconcile
    async def reconcile(obj, ctx):
        passes.append(obj.metadata.name)

    running = await operate(app)
    await kube.create(widget("before"))
    await running.quiet()
    with proxy.hold(times=None):
        await asyncio.to_thread(control_plane.restart_api_server)
        proxy.clear()
    await kube.create(widget("after"))
    await eventually(lambda: "after" in passes)
    asked = [each.query for each in proxy.requests if each.resource == "widgets"]
    assert sum("sendInitialEvents" in each or each.keys() == {"limit"} for each in asked) <= 1
    assert passes == ["before", "after"]
