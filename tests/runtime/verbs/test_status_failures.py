"""A status that cannot be stored as it is, and kinds that have no place or subresource for one."""

import asyncio
import logging

import pytest

import caulk
from caulk.kube.schemas.crd import crds
from caulk.testing import eventually
from tests.runtime.support import FLAT, NO_RETRY, Flat
from tests.support import ConfigMap, Event, Widget, condition, widget, writes

pytestmark = pytest.mark.filterwarnings("ignore:Sending a large body")  # says the proxy's aiohttp

MIB = 1 << 20
ADMIN = {"admin": True, "check_permissions": False}


async def events(kube, reason):
    return [each for each in await kube.list(Event) if each["reason"] == reason]


def logged(caplog, words):
    return [r for r in caplog.records if r.levelno >= logging.WARNING and words in r.getMessage()]


@pytest.fixture
async def flats(control_plane):
    await asyncio.to_thread(control_plane.install, [FLAT])


@pytest.mark.parametrize("size", [1.6, 2.5, 3.5], ids=["etcd", "grpc", "server"])
async def test_a_status_that_is_too_large_says_so_and_its_conditions_land(rig, kube, size):
    async def reconcile(w, ctx):
        w.status.seen = "x" * int(size * MIB) if w.spec.text else "small"
        ctx.condition("Large", bool(w.spec.text))

    await rig.start(reconcile, backoff=NO_RETRY)
    assert condition(await rig.create(widget())).status == "True"
    w = await rig.change(text="large")
    ready = condition(w)
    assert (ready.status, ready.reason, ready.observed_generation) == ("False", "StatusTooLarge", 2)
    assert f"too large to store: it has {size:.1f} MiB" in ready.message
    assert (condition(w, "Large").status, w.status.seen) == ("True", "small")
    assert await events(kube, "StatusTooLarge")
    assert condition(await rig.change(text="")).status == "True"


async def test_a_status_so_large_that_the_server_stops_reading_it_says_so(kube, control_plane):
    app = caulk.Operator("widgets")

    @app.controller(Widget, backoff=NO_RETRY).reconcile
    async def reconcile(w, ctx):
        w.status.seen = "x" * 30 * MIB

    await asyncio.to_thread(control_plane.install, crds([Widget]))
    await kube.create(widget())
    direct = caulk.Settings(kubeconfig=control_plane.kubeconfig, namespaces=[kube.namespace])
    async with app.running(direct):
        await app.quiet()
    assert condition(await kube.get(Widget, "w")).reason == "StatusTooLarge"


async def test_so_does_one_whose_connection_is_closed_without_an_answer(rig, proxy):
    async def reconcile(w, ctx):
        w.status.seen = "x" * 4 * MIB

    await rig.start(reconcile, backoff=NO_RETRY, settings={"limits": caulk.Limits(retries=0)})
    proxy.reset(subresource="status")
    assert condition(await rig.create(widget())).reason == "StatusTooLarge"


async def test_conditions_that_are_too_large_themselves_give_way_to_ready(rig):
    async def reconcile(w, ctx):
        for number in range(60):
            ctx.condition(f"Long{number}", True, message="x" * 30_000)

    await rig.start(reconcile, backoff=NO_RETRY)
    w = await rig.create(widget())
    assert [(c.type, c.reason) for c in w.status.conditions] == [("Ready", "StatusTooLarge")]


async def test_a_ready_that_the_pass_sets_is_not_true_of_a_status_that_was_lost(rig, kube, flats):
    async def reconcile(flat, ctx):
        flat["status"]["blob"] = "x" * 2 * MIB
        flat["status"]["conditions"] = [{"type": "Listed", "status": "True"}]
        ctx.condition("Ready", True)

    await rig.start(reconcile, kind=Flat, backoff=NO_RETRY, settings=ADMIN)
    await rig.create(Flat("f"))
    conditions = (await kube.get(Flat, "f"))["status"]["conditions"]
    assert [(c["type"], c["status"]) for c in conditions] == [
        ("Listed", "True"),
        ("Ready", "False"),
    ]


@pytest.mark.parametrize("code", [400, 403, 422])
async def test_any_refusal_shows_in_ready_beside_the_passs_own_failure(rig, proxy, caplog, code):
    async def reconcile(w, ctx):
        w.status.seen = "refused"
        ctx.condition("Tried", True)
        raise KeyError("ours")

    await rig.start(reconcile, backoff=NO_RETRY)
    proxy.reject(status=code, subresource="status")
    w = await rig.create(widget())
    assert (w.status.seen, condition(w, "Tried").status) == ("", "True")
    assert condition(w).message.startswith("the status was not stored: ")
    assert condition(w).message.endswith("The pass had failed too: KeyError: 'ours'")
    assert logged(caplog, "KeyError: 'ours'")[0].exc_info


async def test_a_failed_write_after_a_failed_pass_is_logged(rig, proxy, caplog):
    async def reconcile(w, ctx):
        raise KeyError("ours")

    await rig.start(reconcile, backoff=NO_RETRY)
    proxy.reject(status=500, subresource="status")
    assert condition(await rig.create(widget())) is None
    assert len(logged(caplog, "The status could not be written")) == 1
    assert len(logged(caplog, "KeyError: 'ours'")) == 1


async def test_a_failed_write_at_shutdown_is_logged(rig, kube, proxy, caplog):
    async def reconcile(w, ctx):
        w.status.seen = "half way"
        await asyncio.Event().wait()

    await rig.start(reconcile, settings={"shutdown_grace": 0})
    proxy.reject(status=500, subresource="status")
    await kube.create(widget())
    await eventually(lambda: rig.passes)
    await rig.running.stop()
    assert len(logged(caplog, "The status could not be written")) == 1
    assert (await kube.get(Widget, "w")).status.seen == ""


@pytest.mark.parametrize("stale", [False, True], ids=["new", "as 0.1.0 left it"])
async def test_without_a_status_subresource_a_condition_is_written_once(
    rig, kube, proxy, control_plane, flats, stale
):
    async def reconcile(flat, ctx):
        ctx.condition("Ready", True)

    old = {"type": "Ready", "status": "True", "reason": "Ready", "observedGeneration": 1}
    made = await kube.create(Flat("f", **({"status": {"conditions": [old]}} if stale else {})))
    await kube.patch(made, {"spec": {"size": 2}})
    await rig.start(reconcile, kind=Flat)
    await rig.running.quiet()
    await rig.wake("f")
    await kube.patch(made, {"spec": {"size": 3}})
    await rig.running.quiet()
    assert (len(rig.passes), writes(proxy)) == (3, ["patch flats/f"])
    wait = "wait", "--for=condition=Ready", "--timeout=20s", "-n", kube.namespace, "flat/f"
    assert "condition met" in await asyncio.to_thread(control_plane.kubectl, *wait)


async def test_a_condition_that_the_kind_cannot_hold_is_sent_and_reported_once(
    rig, kube, proxy, caplog
):
    async def reconcile(page, ctx):
        ctx.condition("Ready", True)

    await rig.start(reconcile, kind=ConfigMap, settings=ADMIN)
    await rig.create(ConfigMap("a"))
    await rig.wake("a")
    await rig.wake("a")
    assert writes(proxy) == ["patch configmaps/a"]
    assert len(logged(caplog, "did not keep the condition Ready")) == 1
    assert [each["count"] for each in await events(kube, "ConditionDropped")] == [1]
