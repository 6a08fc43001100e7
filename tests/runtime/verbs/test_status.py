import asyncio
import copy

import pytest
from lightkube.resources import core_v1

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Pod, Widget, condition, widget, writes

RawWidget = caulk.Kind("tests.caulk.dev/v1", "Widget")


@pytest.mark.parametrize(
    ("error", "status", "reason", "message"),
    [
        (None, "True", "Reconciled", ""),
        (caulk.Wait("not yet", after=1000), "False", "Waiting", "not yet"),
        (caulk.Fail("never", reason="Hopeless"), "False", "Hopeless", "never"),
        (KeyError("k"), "False", "Error", "KeyError: 'k'"),
        (asyncio.CancelledError(), "False", "Error", "CancelledError"),
        (ExceptionGroup("", [caulk.Wait("inner", after=1000)]), "False", "Waiting", "inner"),
    ],
)
async def test_status_is_written_however_the_pass_ends(rig, error, status, reason, message):
    async def reconcile(w, ctx):
        w.status.seen = "so far"
        if error:
            raise copy.deepcopy(error)

    await rig.start(reconcile, backoff=NO_RETRY)
    w = await rig.create(widget())
    ready = condition(w)
    assert (w.status.seen, w.status.observed_generation) == ("so far", 1)
    assert (ready.status, ready.reason, ready.message) == (status, reason, message)
    assert rig.passes == ["w"]


async def test_a_value_can_return_to_its_default(rig, kube):
    async def reconcile(w, ctx):
        w.status.count = w.spec.size

    await rig.start(reconcile)
    assert (await rig.create(widget(size=3))).status.count == 3
    await rig.change(size=0)
    assert (await kube.get(RawWidget, "w"))["status"]["count"] == 0


async def test_other_writers_conditions_and_fields_survive_a_race(rig, kube, proxy):
    async def reconcile(w, ctx):
        w.status.seen = "ours"
        ctx.condition("Ours", None, "Unsure", "hm")

    await rig.start(reconcile)
    with proxy.hold(subresource="status") as held:
        w = await kube.create(widget())
        await held.hit()
        theirs = {"count": 7, "conditions": [{"type": "Theirs", "status": "True"}]}
        await kube.patch(w, {"status": theirs}, subresource="status")
    await rig.running.quiet()
    status = (await rig.get()).status
    assert (status.seen, status.count) == ("ours", 7)
    assert [(c.type, c.status) for c in status.conditions] == [
        ("Theirs", "True"),
        ("Ours", "Unknown"),
        ("Ready", "True"),
    ]


async def test_status_never_lands_on_a_namesake(rig, kube, proxy):
    async def reconcile(w, ctx):
        if w.spec.text == "first":
            w.status.seen = "the first's"

    await rig.start(reconcile)
    with proxy.hold(subresource="status") as held:
        first = await kube.create(widget(text="first"))
        await held.hit()
        await kube.delete(first)
        await kube.create(widget(text="second"))
    await rig.running.quiet()
    second = await rig.get()
    assert (second.status.seen, condition(second).status) == ("", "True")


async def test_the_transition_time_moves_only_with_the_status(rig, kube):
    async def reconcile(w, ctx):
        ctx.condition("Ready", w.spec.size > 0, message=w.spec.text)

    await rig.start(reconcile)
    w = await rig.create(widget())
    long_ago = [
        {
            "op": "replace",
            "path": "/status/conditions/0/lastTransitionTime",
            "value": "2001-01-01T00:00:00Z",
        }
    ]
    await kube.patch(w, long_ago, subresource="status")
    ready = condition(await rig.change(text="new"))
    assert (ready.message, ready.observed_generation, ready.last_transition_time.year) == (
        "new",
        2,
        2001,
    )
    ready = condition(await rig.change(size=0))
    assert (ready.status, ready.reason) == ("False", "NotReady")
    assert ready.last_transition_time.year > 2001


async def test_a_condition_is_removed_by_dropping_it_from_the_list(rig):
    async def reconcile(w, ctx):
        if w.spec.text:
            ctx.condition("Extra", True)
        else:
            w.status.conditions = [c for c in w.status.conditions if c.type != "Extra"]

    await rig.start(reconcile)
    assert condition(await rig.create(widget(text="x")), "Extra")
    assert [c.type for c in (await rig.change(text="")).status.conditions] == ["Ready"]


async def test_a_status_that_the_server_refuses_shows_in_ready(rig):
    async def reconcile(w, ctx):
        w.status.count = "many"

    await rig.start(reconcile, backoff=NO_RETRY)
    ready = condition(await rig.create(widget()))
    assert ready.status == "False"
    assert "status.count" in ready.message


class PodCondition(caulk.Model):
    type: str


class PodStatus(caulk.Model):
    message: str = ""
    conditions: list[PodCondition] = []


class PodView(caulk.Resource, api="v1", kind="Pod"):
    status: PodStatus


@pytest.mark.parametrize("kind", [Pod, PodView, core_v1.Pod], ids=["dict", "view", "lightkube"])
async def test_anothers_kind_gets_only_what_the_pass_changed(rig, kube, proxy, kind):
    async def reconcile(pod, ctx):
        if isinstance(pod, dict):
            pod["status"]["message"] = "hello"
        else:
            pod.status.message = "hello"
        ctx.condition("example.com/gate", True)

    pod = await kube.create(Pod("p", spec={"containers": [{"name": "a", "image": "a"}]}))
    theirs = {
        "type": "Ready",
        "status": "False",
        "reason": "Theirs",
        "lastProbeTime": None,
        "lastTransitionTime": None,
    }
    before = (await kube.patch(pod, {"status": {"conditions": [theirs]}}, subresource="status"))[
        "status"
    ]
    await rig.start(reconcile, kind=kind)
    await rig.running.quiet()
    await rig.wake("p")
    status = (await kube.get(Pod, "p"))["status"]
    assert status.pop("message") == "hello"
    assert status["conditions"].pop()["type"] == "example.com/gate"
    assert status == before
    assert writes(proxy) == ["patch pods/p/status"]


async def test_a_kind_without_status_is_never_written(rig, proxy):
    async def reconcile(page, ctx):
        raise caulk.Wait("for ever", after=1000)

    await rig.start(reconcile, kind=ConfigMap)
    await rig.create(ConfigMap("a"))
    assert (rig.passes, writes(proxy)) == (["a"], [])


async def test_items_that_a_view_left_alone_keep_the_fields_that_it_lacks(rig, kube):
    class Port(caulk.Model):
        hostname: str = ""

    class Balancer(caulk.Model):
        ingress: list[Port] = []

    class ServiceStatus(caulk.Model):
        load_balancer: Balancer = caulk.field(default_factory=Balancer)

    class Service(caulk.Resource, api="v1"):
        status: ServiceStatus

    async def reconcile(service, ctx):
        if len(ingress := service.status.load_balancer.ingress) == 1:
            ingress.append(Port(hostname="ours.example"))

    raw = caulk.Kind("v1", "Service")
    made = await kube.create(raw("s", spec={"type": "LoadBalancer", "ports": [{"port": 80}]}))
    theirs = {"hostname": "theirs.example", "ports": [{"port": 80, "protocol": "TCP"}]}
    await kube.patch(
        made, {"status": {"loadBalancer": {"ingress": [theirs]}}}, subresource="status"
    )
    await rig.start(reconcile, kind=Service)
    await rig.running.quiet()
    ingress = (await kube.get(raw, "s"))["status"]["loadBalancer"]["ingress"]
    assert ingress == [theirs, {"hostname": "ours.example"}]


async def test_a_pass_cancelled_at_shutdown_still_writes_its_status(rig, kube):
    async def reconcile(w, ctx):
        w.status.seen = "half way"
        await asyncio.Event().wait()

    await rig.start(reconcile, settings={"shutdown_grace": 0})
    await kube.create(widget())
    await eventually(lambda: rig.passes)
    await rig.running.stop()
    status = (await kube.get(Widget, "w")).status
    assert (status.seen, status.observed_generation, status.conditions) == ("half way", 0, [])


async def test_two_controllers_of_one_object_do_not_conflict(operate, kube, proxy):
    app = caulk.Operator("widgets")
    for name in ("First", "Second", "Third"):

        @app.controller(Widget, name=name.lower()).reconcile
        async def reconcile(w, ctx, name=name):
            ctx.condition(name, True)

    running = await operate(app)
    await kube.create(widget())
    await running.quiet()
    assert [request.status for request in proxy.writes] == [200, 200, 200]
