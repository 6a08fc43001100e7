"""An apply removes the fields that keep it from being valid, no others, and says so."""

import base64
import math

import pytest

import caulk
from caulk.runtime.state.write_history import STREAK
from caulk.runtime.verbs.blockers import dry_runs, removal
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.runtime.verbs.blocked import (
    BLOCKED,
    HOPELESS,
    MAIN,
    backup,
    backups,
    put,
    service,
    workload,
)
from tests.support import Deployment, Event, Secret, Service, widget, writes

__all__ = ["backups"]
pytestmark = pytest.mark.usefixtures("backups")

RECREATE = workload(strategy={"type": "Recreate"})
ADMISSION = "admissionregistration.k8s.io/v1"


class Child:
    """An operator that applies `intent`, with no rights but those that ``owns`` gives."""

    def __init__(self, rig, kube, proxy):
        self._rig, self._kube, self._proxy = rig, kube, proxy

    async def start(self, intent, edit=()):
        """The edit comes while the operator applies nothing."""

        async def reconcile(w, ctx):
            if self.intent is None:
                raise caulk.Wait(after=1000)
            await ctx.apply(self.intent)

        self.intent, self.kind = intent, caulk.Kind(intent["apiVersion"], intent["kind"])
        await self._rig.start(reconcile, owns=[self.kind], backoff=NO_RETRY)
        await self._rig.create(widget())
        if edit:
            self.intent = None
            await self._kube.patch(self.kind("x"), edit)
            await self._rig.running.quiet()
        self._proxy.clear()

    def want(self, intent):
        self.intent = intent
        self._rig.controller.wake("w", namespace=self._kube.namespace)

    async def apply(self, intent):
        self.want(intent)
        await self._rig.running.quiet()
        return await self.get()

    async def get(self):
        return await self._kube.get(self.kind, "x")

    async def removals(self):
        events = [e for e in await self._kube.list(Event) if e["reason"] == "FieldsRemoved"]
        assert {each["involvedObject"]["name"] for each in events} <= {"w"}
        return [each["message"].partition(": ")[2] for each in events for _ in range(each["count"])]

    @property
    def dry_runs(self):
        return sum("dryRun" in each.query for each in self._proxy.requests)


@pytest.fixture
def child(rig, kube, proxy, monkeypatch):
    monkeypatch.setattr(removal, "SEARCH_PERIOD", math.inf)
    return Child(rig, kube, proxy)


def at(obj, pointer):
    for step in pointer.split("/")[1:]:
        obj = obj[int(step) if isinstance(obj, list) else step]
    return obj


def is_removal(request):
    return request.is_write and request.query.get("fieldManager") == "caulk-removal"


def is_transfer(request):
    return request.is_write and b"managedFields" in request.body


@pytest.mark.parametrize("case", BLOCKED.values(), ids=BLOCKED)
async def test_only_what_is_in_the_way_goes(child, rig, proxy, caplog, case):
    await child.start(case.first, case.edit)
    after = await child.apply(case.then or case.first)

    assert (await rig.ready()).status == "True"
    assert await child.removals() == [case.removed]
    assert caplog.text.count(f"beside the wanted fields: {case.removed}\n") == 1
    assert {pointer: at(after, pointer) for pointer in case.stays} == case.stays
    assert removal.REMOVED not in after["metadata"]["annotations"]
    assert child.dry_runs <= 40

    proxy.clear()
    await rig.wake()
    assert list(proxy.requests) == []


@pytest.mark.parametrize(("first", "edit", "then", "words"), HOPELESS.values(), ids=HOPELESS)
async def test_what_no_removal_should_mend_fails_and_is_searched_once(
    child, rig, proxy, first, edit, then, words
):
    await child.start(first, edit)
    before = await child.get()
    assert await child.apply(then) == before
    assert words in (await rig.ready()).message
    assert await child.removals() == []
    assert child.dry_runs <= 40

    proxy.clear()
    await rig.wake()
    asked = [each.verb for each in proxy.requests if each.resource != "events"]
    assert asked == ["apply"]
    assert rig.app.statistics().controllers["widget"].children == 1


async def test_a_fruitless_search_is_made_again_later_or_when_the_child_changes(
    child, rig, kube, monkeypatch
):
    await child.start(workload())
    await child.apply(workload(replicas=-1))
    await kube.patch(Deployment("x"), {"status": {"replicas": 1}}, subresource="status")
    await rig.wake()
    assert child.dry_runs == 1
    await kube.patch(Deployment("x"), {"spec": {"paused": True}})
    await rig.wake()
    assert child.dry_runs == 2
    monkeypatch.setattr(removal, "SEARCH_PERIOD", 0.001)
    await rig.wake()
    assert child.dry_runs == 3


async def test_a_search_that_passes_its_bound_changes_nothing_and_says_so(child, rig, monkeypatch):
    monkeypatch.setattr(dry_runs, "MOST_DRY_RUNS", 3)
    await child.start(workload())
    before = await child.get()
    assert await child.apply(RECREATE) == before
    assert child.dry_runs == 3
    assert "dry runs did not show what stands in the way" in (await rig.ready()).message


async def test_thirty_blockers_are_within_the_bound(child):
    source = {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
    ours = [{"name": f"V{n}", "value": "1"} for n in range(30)]
    theirs = [{"name": f"V{n}", **source} for n in range(40)]
    await child.start(workload(), [put(f"{MAIN}/env", theirs)])
    env = at(await child.apply(workload(main={"env": ours})), f"{MAIN}/env")
    assert (env[:30], ["valueFrom" in each for each in env[30:]]) == (ours, [True] * 10)


@pytest.mark.parametrize("trouble", [None, "lost reply", "stopped", "new status"])
async def test_what_was_set_with_a_removal_can_be_dropped_again(child, rig, kube, proxy, trouble):
    await child.start(workload())
    wanted = workload(strategy={"type": "Recreate"}, minReadySeconds=5)
    if trouble == "lost reply":
        proxy.lose_reply(where=is_removal)
    elif trouble == "stopped":
        proxy.reject(500, where=is_transfer)
        await child.apply(wanted)
        await rig.running.stop()
        await rig.running.start()
    elif trouble == "new status":
        holds = {write: proxy.hold(where=write) for write in (is_removal, is_transfer)}
        child.want(wanted)
        for replicas, (write, held) in enumerate(holds.items(), start=1):
            await proxy.until(lambda write=write: any(map(write, proxy.requests)))
            status = {"status": {"replicas": replicas}}
            await kube.patch(Deployment("x"), status, subresource="status")
            held.remove()
    assert (await child.apply(wanted))["spec"]["minReadySeconds"] == 5
    assert set(await child.removals()) == {"spec.strategy.rollingUpdate"}
    assert sum(r.status == 200 for r in proxy.requests if is_removal(r)) == 1

    spec = (await child.apply(workload()))["spec"]
    assert (spec["strategy"]["type"], "minReadySeconds" in spec) == ("RollingUpdate", False)


@pytest.mark.parametrize("change", ["replaced", "given away", "edited"])
async def test_a_child_that_changes_during_the_search_is_judged_again(
    child, rig, kube, proxy, change
):
    await child.start(workload())
    held = proxy.hold(where=is_removal)
    child.want(RECREATE)
    await proxy.until(lambda: any(map(is_removal, proxy.requests)))
    if change == "replaced":
        await kube.delete(await child.get())
        await kube.create(workload())
    elif change == "given away":
        await kube.patch(Deployment("x"), {"metadata": {"annotations": None}})
    else:
        await kube.patch(Deployment("x"), [put(MAIN, {"name": "sidecar", "image": "s"})])
    before = await child.get()
    held.remove()
    await rig.running.quiet()

    after = await child.get()
    if change == "edited":
        assert (at(after, f"{MAIN}/name"), at(after, "/spec/strategy/type")) == (
            "sidecar",
            "Recreate",
        )
    else:
        assert (after, (await rig.ready()).reason) == (before, "NotOurs")


async def test_a_list_that_others_made_can_lose_our_last_item(child, rig, kube):
    await child.start(backup(size=1), [put("/spec/hooks", [])])
    await child.apply(backup(size=1, hooks=[{"name": "a"}]))
    assert (await child.apply(backup(size=2)))["spec"] == {"size": 2, "hooks": []}
    assert ((await rig.ready()).status, await child.removals()) == ("True", [])


async def test_a_failed_dry_run_changes_nothing_and_is_not_remembered(child, rig, proxy):
    await child.start(workload())
    before = await child.get()
    proxy.reject(500, verb="patch", where=lambda request: "dryRun" in request.query)
    assert await child.apply(RECREATE) == before
    assert (await child.apply(RECREATE))["spec"]["strategy"] == {"type": "Recreate"}


async def test_without_a_schema_nothing_is_removed_and_the_error_says_why(child, rig, proxy):
    await child.start(workload())
    before = await child.get()
    proxy.reject(404, where=lambda request: request.path.startswith("/openapi"))
    assert await child.apply(RECREATE) == before
    assert "publishes no OpenAPI schema" in (await rig.ready()).message


async def test_an_adopted_object_is_freed_of_its_blockers(rig, kube):
    async def reconcile(w, ctx):
        await ctx.apply(RECREATE, adopt=True)

    await kube.create(workload(replicas=3))
    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    spec = (await kube.get(Deployment, "x"))["spec"]
    assert (spec["strategy"], spec["replicas"]) == ({"type": "Recreate"}, 3)


@pytest.fixture
async def enforce(kube):
    """Has a ValidatingAdmissionPolicy, whose refusals name no field, guard the test's Secrets."""
    made = []

    async def enforce(expression, breach):
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"]}
        match = {
            "resourceRules": [{**rule, "operations": ["CREATE", "UPDATE"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kube.namespace}},
        }
        specs = {
            "Policy": {"matchConstraints": match, "validations": [{"expression": expression}]},
            "PolicyBinding": {"policyName": kube.namespace, "validationActions": ["Deny"]},
        }
        for name, spec in specs.items():
            kind = caulk.Kind(ADMISSION, f"ValidatingAdmission{name}")
            made.append(await kube.create(kind(kube.namespace, spec=spec)))

        async def enforced():
            try:
                await kube.apply(Secret("breach", data=dict.fromkeys(breach, "")), dry_run=True)
            except caulk.Invalid:
                return True

        await eventually(enforced)

    yield enforce
    for each in made:
        await kube.delete(each)


@pytest.mark.parametrize(
    ("expression", "removed"),
    [
        ("!(has(object.data.token) && has(object.data.password))", ["data.password"]),
        ("!has(object.data.password)", []),
        ("size(object.data) <= 3", []),
    ],
    ids=["a conflict", "a rule that it broke already", "no room"],
)
async def test_an_admission_policy_gets_a_key_removed_only_for_a_conflict(
    child, rig, kube, caplog, enforce, expression, removed
):
    theirs = base64.b64encode(b"their-own-value").decode()
    first = Secret("x", stringData={"user": "our-user"})
    await child.start(first, [put("/data/password", theirs), put("/data/other", theirs)])
    await enforce(expression, breach=["user", "token", "password", "other"])
    after = await child.apply(Secret("x", stringData={"user": "our-user", "token": "our-value"}))
    assert await child.removals() == removed
    assert after["data"].keys() == {"user", "other", "token" if removed else "password"}
    said = caplog.text + str(await kube.list(Event))
    assert [each for each in (theirs, "their-own-value", "our-value") if each in said] == []


async def test_a_fight_over_a_blocker_is_reported(child, rig, kube):
    await child.start(service())
    for _ in range(STREAK):
        await kube.patch(Service("x"), [put("/spec/ports/0/port", 81)])
        await rig.running.quiet()
    [leak] = await rig.running.leaks()
    assert "is fighting field manager" in leak
    assert "over spec.ports.0.port" in leak


async def test_a_removal_costs_two_more_writes_and_no_more_passes(child, rig, proxy):
    await child.start(workload())
    await child.apply(RECREATE)
    refused, *others = writes(proxy)
    assert refused == "apply deployments/x"
    assert others == ["patch deployments/x", "patch deployments/x", "apply deployments/x"]
    assert rig.passes == ["w", "w"]
