import asyncio
from typing import Annotated

import pytest

import caulk
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.sandbox.nodes.objects import CLAIM, DATA, Claim, StatefulSet, job, workload
from tests.support import (
    ConfigMap,
    Deployment,
    Secret,
    Service,
    Widget,
    events,
    strip_finalizers,
    widget,
    writes,
)
from tests.takeover.support import below, dry_run, operator

Fixed = caulk.Kind("tests.caulk.dev/v1", "Fixed")
CARRIED = "widgets.caulk.dev/widget.initial"


class FixedSpec(caulk.Model, rules=[caulk.Rule("!oldSelf.locked || self == oldSelf")]):
    zone: Annotated[str, caulk.Rule("self == oldSelf", message="stays")] = ""
    size: int = 0
    locked: bool = False


class FixedModel(caulk.Resource, api=Fixed.api_version, kind="Fixed", define=True):
    spec: FixedSpec


def servers(text, **spec):
    return workload(StatefulSet, serviceName=text, **spec)


def selecting(text):
    return {**workload(Deployment, text), "metadata": {"name": "web"}}


def running(text):
    return job("web", pod_spec={"containers": [{"name": "a", "image": text}]})


def frozen(text):
    return ConfigMap("web", immutable=True, data={"k": text})


class Case:
    """An operator whose one child is `make(text)`, where the Widget's text begins as "a"."""

    def __init__(self, rig, kube, proxy):
        self.rig, self.kube, self.proxy = rig, kube, proxy

    async def start(self, make, backoff=NO_RETRY, reads=(), **options):
        async def reconcile(w, ctx):
            await ctx.apply(make(w.spec.text), **self.options)

        self.options, made = options, make("a")
        self.kind = caulk.Kind(made["apiVersion"], made["kind"])
        settings = {"shutdown_grace": 0.01}
        await self.rig.start(
            reconcile, owns=[self.kind], reads=reads, backoff=backoff, settings=settings
        )
        await self.rig.create(widget(text="a"))
        self.first = await self.child()

    async def child(self):
        return await self.kube.get(self.kind, "web")

    async def ask(self, text):
        await self.kube.patch(await self.rig.get(), {"spec": {"text": text}})

    async def refused(self, text="b"):
        """Returns the message, having checked that the child is still the first."""
        await self.rig.change(text=text)
        return await self.kept()

    async def kept(self):
        metadata = (await self.child())["metadata"]
        assert metadata["uid"] == self.first["metadata"]["uid"]
        assert "deletionTimestamp" not in metadata
        return (await self.rig.ready()).message

    async def replaced(self):
        async def new():
            child = await self.child()
            return child and child["metadata"]["uid"] != self.first["metadata"]["uid"] and child

        child = await eventually(new, timeout=60)
        await self.rig.running.quiet()
        assert (await self.rig.ready()).status == "True"
        assert CARRIED not in (await self.rig.get()).metadata.annotations
        return child


@pytest.fixture
def case(rig, kube, proxy):
    return Case(rig, kube, proxy)


@pytest.fixture
async def fixed(control_plane):
    control_plane.install(caulk.crds([FixedModel]))

    async def published():
        document = await asyncio.to_thread(
            control_plane.kubectl, "get", "--raw", f"/openapi/v3/apis/{Fixed.api_version}"
        )
        return '"Fixed"' in document

    await eventually(published)


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (servers, "spec.serviceName"),
        (selecting, "spec.selector"),
        (running, "spec.template"),
        (frozen, "data"),
        (lambda text: Secret("web", type=f"example.com/{text}", stringData={"k": "v"}), "type"),
        (lambda text: Fixed("web", spec={"zone": text}), "spec.zone"),
    ],
)
async def test_the_error_names_the_field_and_the_option_that_mends_it(case, fixed, make, field):
    await case.start(make)
    message = await case.refused()
    assert message.startswith(f"{field} of {case.kind.kind} {case.kube.namespace}/web cannot be")
    assert "recreate=True" in message

    case.options["recreate"] = True
    await case.rig.wake()
    await case.replaced()
    [told] = await eventually(lambda: events(case.kube, "Recreating"))
    assert told.startswith(field)


async def test_a_service_gets_its_own_node_port_back(case):
    def service(text):
        ports = [{"port": 80, "nodePort": 31999}]
        return Service(
            "web", spec={"type": "LoadBalancer", "loadBalancerClass": text, "ports": ports}
        )

    await case.start(service, recreate=True)
    await case.ask("b")
    assert (await case.replaced())["spec"]["ports"][0]["nodePort"] == 31999


async def test_a_change_that_can_be_made_in_place_is(case):
    await case.start(lambda text: servers("a", minReadySeconds=len(text)), recreate=True)
    assert await case.refused("abc") == ""
    assert (await case.child())["spec"]["minReadySeconds"] == 3


@pytest.mark.parametrize(
    ("make", "options", "why"),
    [
        (lambda t: servers(t, replicas=1 if t == "a" else -1), {}, "greater than or equal to 0"),
        (frozen, {"retain": True}, "it is retained"),
        (lambda t: Claim("web", spec={**CLAIM, "storageClassName": t}), {}, "destroy data"),
        (
            lambda text: servers(
                text,
                volumeClaimTemplates=DATA,
                persistentVolumeClaimRetentionPolicy={"whenDeleted": "Delete"},
            ),
            {},
            "its claims may be deleted",
        ),
    ],
    ids=["invalid", "retained", "a claim", "owns claims"],
)
async def test_what_could_not_be_had_back_is_not_deleted(case, make, options, why):
    await case.start(make, recreate=True, **options)
    assert why in await case.refused()


@pytest.mark.parametrize(
    ("reads", "refers", "why"),
    [
        ([Claim], True, "its claim data-web-1 would be deleted with it"),
        ([], True, "add PersistentVolumeClaim to reads="),
        ([Claim], False, None),
    ],
)
async def test_a_claim_that_an_earlier_policy_has_tied_to_it_stays(case, kube, reads, refers, why):
    """Kubernetes leaves the reference on a claim whose pod had gone when the policy changed."""
    await case.start(lambda t: servers(t, volumeClaimTemplates=DATA), reads=reads, recreate=True)
    claim, uid = Claim("data-web-1", spec=CLAIM), case.first["metadata"]["uid"]
    reference = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "web", "uid": uid}
    claim["metadata"]["ownerReferences"] = [reference] if refers else []
    await kube.create(claim)
    if why:
        assert why in await case.refused()
    else:
        await case.ask("b")
        await case.replaced()


async def test_a_child_that_was_retained_until_this_pass_is_not_deleted(case):
    await case.start(frozen, recreate=True, retain=True)
    case.options["retain"] = False
    assert "it is retained" in await case.refused()


async def test_nothing_is_deleted_if_the_new_one_would_be_refused(case):
    await case.start(frozen, recreate=True)
    case.proxy.reject(403, times=None, verb="create", resource="configmaps")
    await case.refused()
    assert "delete configmaps/web" not in writes(case.proxy)


async def test_a_full_quota_stops_it(case, kube):
    await case.start(frozen, recreate=True)
    full = {"hard": {"configmaps": "1"}}
    quota = await kube.create(caulk.Kind("v1", "ResourceQuota")("q", spec=full))
    await kube.patch(quota, {"status": {**full, "used": full["hard"]}}, subresource="status")

    async def enforced():
        try:
            await kube.apply(ConfigMap("probe"), dry_run=True)
        except caulk.Forbidden as error:
            return "exceeded quota" in error.message

    await eventually(enforced)
    assert "a new one would be refused" in await case.refused()


async def test_a_lock_is_not_evaded(case, fixed, kube):
    await case.start(lambda text: Fixed("web", spec={"size": len(text)}), recreate=True)
    await kube.patch(case.first, {"spec": {"locked": True}})
    assert "oldSelf.locked" in await case.refused("abc")


async def test_too_much_data_is_not_taken_for_an_immutable_field(case, kube):
    await case.start(
        lambda text: ConfigMap("web", data={"k": text[0] * 10**5 * len(text)}), recreate=True
    )
    await kube.patch(case.first, {"data": {"theirs": "x" * 900_000}})
    assert "Too long" in await case.refused("abc")


async def test_a_field_that_the_server_made_different_does_not_cause_a_delete_at_each_start(
    case, kube
):
    await case.start(lambda text: ConfigMap("web", data={"k": text}), recreate=True)
    await kube.patch(case.first, {"data": {"k": "injected"}, "immutable": True})
    await case.rig.running.quiet()
    assert "made from this very object" in await case.kept()


@pytest.mark.parametrize("adopt", [False, True])
async def test_a_namesake_is_replaced_only_if_it_may_be_adopted(case, kube, adopt):
    theirs = await kube.create(frozen("theirs"))
    await case.start(frozen, recreate=True, adopt=adopt)
    assert (case.first == theirs) != adopt
    assert case.first["data"] == {"k": "a" if adopt else "theirs"}


async def test_a_namesake_that_comes_just_before_the_delete_is_left_alone(case, kube):
    await case.start(frozen, recreate=True)
    with case.proxy.hold(verb="delete") as held:
        await case.ask("b")
        await held.hit()
        await kube.delete(case.first)
        theirs = await kube.create(frozen("theirs"))
    await case.rig.running.quiet()
    assert await case.child() == theirs
    assert (await case.rig.ready()).reason == "NotOurs"


async def test_a_change_that_is_taken_back_in_time_deletes_nothing(case):
    await case.start(frozen, recreate=True)
    with case.proxy.hold(verb="create", resource="configmaps") as held:
        await case.ask("b")
        await held.hit()
        late = case.proxy.delay_watches(resource="widgets")
        await case.ask("a")
    await case.proxy.until(
        lambda: any((r.verb, r.resource) == ("get", "widgets") for r in case.proxy.requests)
    )
    late.remove()
    await case.rig.running.quiet()
    assert await case.kept() == ""


async def scaled(case, recreate):
    def make(text):
        return servers(text, replicas=2)

    await case.start(make, (0.01, 0.1), recreate=recreate, initial=["spec.replicas"])
    await case.kube.patch(case.first, {"spec": {"replicas": 9}})
    await case.rig.running.quiet()


def is_creation(request):
    return b'"resourceVersion":"1"' in (request.body or b"").replace(b" ", b"")


STEPS = {
    "record": {"verb": "patch", "resource": "widgets", "subresource": ""},
    "delete": {"verb": "delete"},
    "create": {"verb": "apply", "where": is_creation},
}


@pytest.mark.parametrize("step", STEPS)
async def test_a_lost_reply_makes_one_new_child_of_the_same_size(case, step):
    await scaled(case, True)
    lost = case.proxy.lose_reply(**STEPS[step])
    await case.ask("b")
    new = await case.replaced()
    assert (lost.hits, new["spec"]["replicas"]) == (1, 9)
    assert (await case.child())["metadata"]["uid"] == new["metadata"]["uid"]


@pytest.mark.parametrize(("step", "done"), [("delete", False), ("delete", True), ("create", False)])
async def test_a_restart_between_the_steps_keeps_the_size(case, step, done):
    await scaled(case, "orphan")
    with case.proxy.hold(reply=done, **STEPS[step]) as held:
        await case.ask("b")
        await held.hit()
        await case.rig.running.stop()
    await case.rig.running.start()
    assert (await case.replaced())["spec"]["replicas"] == 9


async def test_scaling_just_before_the_delete_is_kept(case, kube):
    await scaled(case, True)
    with case.proxy.hold(verb="delete") as held:
        await case.ask("b")
        await held.hit()
        await kube.patch(case.first, {"spec": {"replicas": 11}})
    assert (await case.replaced())["spec"]["replicas"] == 11


async def test_a_child_that_is_slow_to_go_is_waited_for(case, kube):
    await scaled(case, True)
    await kube.patch(case.first, {"metadata": {"finalizers": ["example.com/slow"]}})
    await case.rig.change(text="b")
    ready = await case.rig.ready()
    assert (ready.reason, ready.message[-24:]) == ("Recreating", "held by example.com/slow")

    await case.rig.change(text="a")
    assert (await case.rig.ready()).reason == "Recreating"
    assert writes(case.proxy).count("delete statefulsets/web") == 1
    await strip_finalizers(kube, case.first)
    spec = (await case.replaced())["spec"]
    assert (spec["serviceName"], spec["replicas"]) == ("a", 9)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"recreate": "Orphan"}, 'True, False or "orphan"'),
        ({"recreate": True, "initial": ["stringData.k"]}, "a Secret cannot have both"),
    ],
)
async def test_bad_options_are_refused(case, options, complaint):
    await case.start(lambda text: Secret("web", stringData={"k": text}), **options)
    assert case.first is None
    assert complaint in (await case.rig.ready()).message


DRY = """
from tests.runtime.verbs.test_recreate import StatefulSet, servers

@app.controller(Widget, owns=[StatefulSet], edits=[(StatefulSet, "scale")]).reconcile
async def reconcile(w, ctx):
    child = servers(w.spec.text, replicas=2)
    new = await ctx.apply(child, recreate=%r, initial=["spec.replicas"])
    await ctx.patch(new, {"spec": {"replicas": 12}}, subresource="scale")
"""


@pytest.mark.parametrize("recreate", [True, "orphan"])
async def test_a_dry_run_shows_the_replacement_and_makes_none(case, kube, recreate, tmp_path):
    await scaled(case, recreate)
    await case.rig.running.stop()
    await case.ask("b")
    command = "run", operator(tmp_path, DRY % recreate), "-n", kube.namespace
    ended = await dry_run(kube, case.proxy, *command, kinds=[StatefulSet, Widget])
    changes = below(ended, "replace StatefulSet web")
    assert '~ spec.serviceName: "a" -> "b"' in changes
    assert not [each for each in changes if "spec.replicas" in each]
    assert "it would scale StatefulSet web to 12" in ended.out
