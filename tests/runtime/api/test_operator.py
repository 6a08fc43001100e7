"""Declaring, starting and stopping."""

import asyncio
import threading

import pytest

import caulk
from caulk.testing import eventually
from tests.support import ConfigMap, Secret, Widget, condition, widget


async def nothing(obj, ctx):
    pass


def twice(app):
    controller = app.controller(Widget)
    controller.reconcile(nothing)
    controller.reconcile(nothing)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda app: caulk.Operator("My Operator"), "cannot name an operator"),
        (lambda app: app.controller(dict), "dict is not a kind"),
        (lambda app: app.controller(caulk.Kind("*", "*")), "for one kind"),
        (lambda app: app.controller(Widget, owns=ConfigMap), "owns= takes a list"),
        (lambda app: app.controller(Widget, watches=[Secret, Secret]), "in watches= twice"),
        (lambda app: app.controller(Widget, workers=0), "workers= is a whole number"),
        (lambda app: app.controller(Widget, every="1m"), "every= is a number of seconds"),
        (lambda app: app.controller(Widget, backoff=5), "backoff= is the first and the longest"),
        (lambda app: app.controller(Widget, finalizer="no spaces"), "is not a finalizer"),
        (lambda app: app.controller(Widget, tolerate=["all"]), "tolerate= takes any of"),
        (lambda app: [app.controller(Widget) for _ in "ab"], "give this a name="),
        (lambda app: app.controller(Widget).reconcile(lambda w, ctx: None), "async def"),
        (lambda app: app.controller(Widget).reconcile(asyncio.Event.wait), r"wait\(obj, ctx\)"),
        (twice, "already has a reconcile function"),
        (lambda app: app.pool()(nothing), "yields its connection"),
        (lambda app: app.pool(nothing), "yields its connection"),
        (lambda app: app.service(print), "async def"),
        (lambda app: app.gauge("a-b", ""), "cannot name a metric"),
        (lambda app: app.gauge("a", "", labels=["name"]), "add each other once"),
        (lambda app: caulk.Wait("", after="1m"), "after= is a number of seconds"),
        (lambda app: app.client, "is not running"),
        (lambda app: caulk.Settings(namespaces="a"), "takes a list"),
        (lambda app: caulk.Settings(selector="a b"), "is not a label selector"),
        (lambda app: caulk.Settings(renew_deadline=20), "shorter than the lease duration"),
        (lambda app: caulk.Settings(metrics_address="8080"), "is not an address"),
    ],
)
def test_a_wrong_declaration_says_what_to_change(mistake, complaint):
    with pytest.raises(caulk.UsageError, match=complaint):
        mistake(caulk.Operator("widgets"))


@pytest.mark.both_loops
async def test_running_from_code_leaves_no_task_or_thread(control_plane, kube):
    app, seen = caulk.Operator("maps"), []

    @app.controller(ConfigMap, reads=[Secret]).reconcile
    async def reconcile(page, ctx):
        seen.append(page["metadata"]["name"])

    await kube.create(ConfigMap("a"))
    before = asyncio.all_tasks()
    async with app.running(
        caulk.Settings(kubeconfig=control_plane.kubeconfig, namespaces=[kube.namespace])
    ):
        await app.quiet()
        assert app.statistics().watches == 2
    assert (seen, asyncio.all_tasks(), app.statistics()) == (["a"], before, caulk.Statistics())
    assert not [each for each in threading.enumerate() if each.name.startswith("caulk: ")]


async def test_a_kind_that_is_not_served_stops_the_start(operate):
    app = caulk.Operator("ghosts")
    app.controller(ConfigMap, reads=[caulk.Kind("example.com/v1", "Ghost")]).reconcile(nothing)
    with pytest.raises(caulk.UnknownKind, match="Ghost"):
        await operate(app, admin=True)


@pytest.mark.parametrize("check", [True, False])
async def test_missing_permission_stops_the_start_and_names_the_rule(control_plane, kube, check):
    app = caulk.Operator("maps")
    app.controller(ConfigMap).reconcile(nothing)
    kubeconfig = control_plane.kubeconfig_for("nobody", kube.namespace)
    settings = caulk.Settings(
        kubeconfig=kubeconfig, namespaces=[kube.namespace], check_permissions=check
    )
    with pytest.raises(
        caulk.Forbidden, match=rf"resources: \[configmaps\].* in namespace {kube.namespace}"
    ):
        async with app.running(settings):
            pass


async def test_shutdown_lets_passes_finish_and_starts_no_more(rig, kube):
    proceed = asyncio.Event()

    async def reconcile(w, ctx):
        await proceed.wait()

    await rig.start(reconcile, workers=1, settings={"shutdown_grace": 60})
    for name in "ab":
        await kube.create(widget(name))
    await eventually(lambda: rig.app.statistics().controllers["widget"].queued == 1 and rig.passes)
    stopping = asyncio.create_task(rig.running.stop())
    await eventually(lambda: rig.app.statistics().controllers["widget"].queued == 0)
    proceed.set()
    await stopping
    assert (condition(await rig.get("a")).status, rig.passes) == ("True", ["a"])


async def test_a_service_has_the_client_and_can_wake_an_object(rig, kube):
    news, ended = asyncio.Queue(), []
    rig.app.allow(ConfigMap, "get")

    @rig.app.service
    async def listener():
        try:
            while name := await news.get():
                found = await rig.app.client.get(ConfigMap, name)
                rig.controller.wake(found["data"]["for"], namespace=kube.namespace)
        finally:
            ended.append(True)

    await rig.start(nothing)
    await rig.create(widget())
    for name in ("absent", "w"):
        await kube.create(ConfigMap(name, data={"for": name}))
        news.put_nowait(name)
    await eventually(lambda: rig.passes == ["w", "w"])
    await rig.running.stop()
    assert ended


async def test_a_service_that_raises_stops_the_operator_with_its_error(rig):
    broken = asyncio.Event()

    @rig.app.service
    async def listener():
        await broken.wait()
        raise OSError("port taken")

    await rig.start(nothing)
    broken.set()
    await eventually(lambda: rig.app.statistics().watches == 0)
    with pytest.raises(OSError, match="port taken"):
        await rig.running.stop()


async def test_quiet_says_why_it_is_not(rig, kube):
    async def reconcile(w, ctx):
        raise RuntimeError("always")

    await rig.start(reconcile, backoff=(0.5, 0.5))
    await kube.create(widget())
    await eventually(lambda: rig.passes)
    with pytest.raises(
        TimeoutError, match=r"not quiet after 0.2 s: Widget \S+/w (keeps failing|is being)"
    ):
        await rig.running.quiet(timeout=0.2)
