"""A restart writes only the children that need it."""

import asyncio

import pytest

import caulk
from caulk.kube.wire import Key
from caulk.runtime.verbs.blockers.removal import REMOVED
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.runtime.verbs.blocked import service, workload
from tests.support import ConfigMap, Deployment, Secret, Service, events, names, widget, writes

MANAGER = "widgets/widget"
NetworkPolicy = caulk.Kind("networking.k8s.io/v1", "NetworkPolicy")
RoleBinding = caulk.Kind("rbac.authorization.k8s.io/v1", "RoleBinding")


class Shop:
    """An operator that applies whatever `children` holds, each with its options."""

    def __init__(self, rig, proxy):
        self.children = []
        self._rig, self._proxy = rig, proxy

    async def start(self, *children, **options):
        self.children = list(children)

        async def reconcile(w, ctx):
            w.status.seen = w.spec.text
            for child, given in self.children:
                await ctx.apply(child, **given)
            await ctx.prune(ConfigMap)

        await self._rig.start(reconcile, owns=[ConfigMap, Secret, Service, Deployment], **options)
        await self._rig.create(widget(text="hi"))
        await self._rig.running.stop()

    async def restart(self, *, stop=True):
        """Starts the operator until it is quiet, and returns what it has written."""
        self._proxy.clear()
        await self._rig.running.start()
        await self._rig.running.quiet()
        if stop:
            await self._rig.running.stop()
        return writes(self._proxy)


@pytest.fixture
def shop(rig, proxy):
    return Shop(rig, proxy)


def page(name="page", *, namespace=None, **data):
    return ConfigMap(name, namespace=namespace, data=data or {"a": "1"})


def schemas(proxy):
    return [each.path for each in proxy.requests if each.path.startswith("/openapi")]


async def test_no_sort_of_converged_child_is_written(shop, rig, kube, proxy, elsewhere):
    await kube.create(page("found", a="0", theirs="1"))
    await shop.start(
        (page(), {}),
        (page("far", namespace=elsewhere), {}),
        (page("kept"), {"retain": True}),
        (page("shared"), {"controlling": False}),
        (page("found"), {"adopt": True}),
        (Secret("s", stringData={"password": "héllo"}), {}),
        (service(selector={"a": "b"}), {}),
        (workload(main={"args": ["a"], "env": [{"name": "<", "value": "1"}]}), {"recreate": True}),
        settings={"namespaces": [kube.namespace, elsewhere]},
    )
    await shop.restart(stop=False)
    assert (proxy.writes, (await rig.ready()).status) == ([], "True")
    assert rig.app.statistics().controllers["widget"].children == 8
    assert schemas(proxy) == ["/openapi/v3/api/v1", "/openapi/v3/apis/apps/v1"]

    proxy.clear()
    await kube.patch(Deployment("x"), {"metadata": {"labels": {"theirs": "1"}}})
    await rig.running.quiet()
    assert proxy.requests == []
    await kube.patch(page(), {"data": {"a": "2"}})
    await rig.running.quiet()
    assert writes(proxy) == ["apply configmaps/page"]


async def test_drift_is_repaired_and_a_field_that_is_no_longer_set_is_removed(shop, kube, proxy):
    same, edited = (page("same"), {}), (page("edited"), {})
    await shop.start(same, edited, (Secret("s", stringData={"a": "1", "b": "2"}), {}))
    await kube.patch(page("edited"), {"data": {"a": "2"}})
    shop.children[2] = Secret("s", stringData={"a": "1"}), {}
    assert await shop.restart() == ["apply configmaps/edited", "apply secrets/s"]
    assert (await kube.get(ConfigMap, "edited"))["data"] == {"a": "1"}
    assert (await kube.get(Secret, "s"))["data"] == {"a": "MQ=="}
    assert await shop.restart() == schemas(proxy) == []


async def test_a_value_that_the_server_rewrites_costs_one_apply(shop, kube):
    await shop.start((workload(main={"resources": {"limits": {"cpu": "1000m"}}}), {}))
    before = await kube.get(Deployment, "x")
    assert await shop.restart() == ["apply deployments/x"]
    assert await kube.get(Deployment, "x") == before


async def test_usual_defaults_in_atomic_values_cost_no_apply_but_other_values_do(rig, kube, proxy):
    def children(port, divisor, subject):
        env = [
            {"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            {"name": "B", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", **divisor}}},
        ]
        subjects = [
            {"kind": "User", "name": "a"},
            {"kind": "ServiceAccount", "name": "b", **subject},
        ]
        return [
            workload(main={"env": env}),
            NetworkPolicy("x", spec={"ingress": [{"ports": [{"port": 53, **port}]}]}),
            RoleBinding("x", roleRef={"kind": "Role", "name": "x"}, subjects=subjects),
        ]

    async def reconcile(w, ctx):
        for child in wanted:
            await ctx.apply(child)

    wanted = children({"protocol": "UDP"}, {"divisor": "1m"}, {"namespace": "other"})
    await kube.create(caulk.Kind(RoleBinding.api_version, "Role")("x"))
    await rig.start(reconcile, owns=[Deployment, NetworkPolicy, RoleBinding])
    await rig.create(widget())
    await rig.running.stop()
    wanted, shop = children({}, {}, {}), Shop(rig, proxy)
    kinds = "deployments", "networkpolicies", "rolebindings"
    assert await shop.restart() == [f"apply {each}/x" for each in kinds]
    assert await shop.restart() == []


async def test_stating_what_the_server_had_filled_in_takes_it_over(shop, kube):
    """In ``managedFields``, a map that was applied empty looks like one that is owned whole."""
    await shop.start((workload(strategy={"rollingUpdate": {}}), {}))
    defaults = (await kube.get(Deployment, "x"))["spec"]["strategy"]["rollingUpdate"]
    shop.children = [(workload(strategy={"rollingUpdate": defaults}), {})]
    assert await shop.restart() == ["apply deployments/x"]
    assert await shop.restart() == []


async def test_without_a_schema_each_child_that_needs_it_is_applied(shop, proxy):
    other = workload() | {"metadata": {"name": "y"}}
    await shop.start((page(), {}), (workload(), {}), (other, {}))
    with proxy.reject(503, times=None, where=lambda each: each.path.startswith("/openapi")):
        assert await shop.restart() == ["apply deployments/x", "apply deployments/y"]
    assert len(schemas(proxy)) == 1


async def test_initial_fields_that_others_have_taken_are_no_drift(shop, kube):
    paths = {"initial": ["spec.replicas", "spec.minReadySeconds"]}
    await shop.start(
        (workload(replicas=3, minReadySeconds=1), paths), (page(), {"initial": ["data.a"]})
    )
    assert await shop.restart() == []
    await kube.patch(Deployment("x"), {"spec": {"replicas": 7}})
    await kube.patch(page(), {"data": {"a": "2"}})
    assert await shop.restart() == []
    shop.children[0] = workload(replicas=3), {"initial": ["spec.replicas"]}
    assert await shop.restart() == ["apply deployments/x"]
    spec = (await kube.get(Deployment, "x"))["spec"]
    assert (spec["replicas"], spec.get("minReadySeconds")) == (7, None)


async def test_a_previous_manager_that_wrote_meanwhile_is_taken_over(shop, kube, control_plane):
    await shop.start((page(), {}), previous_managers=["old"])
    assert await shop.restart() == []
    async with caulk.Client(control_plane.kubeconfig, field_manager="old") as old:
        await old.patch(page(namespace=kube.namespace), {"data": {"stale": "1"}})
    assert await shop.restart() == ["patch configmaps/page", "apply configmaps/page"]
    assert (await kube.get(ConfigMap, "page"))["data"] == {"a": "1"}


async def test_a_change_of_tie_and_a_reference_that_others_added_are_written(shop, kube):
    await shop.start((page(), {}))
    references = (await kube.get(ConfigMap, "page"))["metadata"]["ownerReferences"]
    shop.children = [(page(), {"retain": True})]
    for _ in range(2):
        assert await shop.restart()
        assert "ownerReferences" not in (await kube.get(ConfigMap, "page"))["metadata"]
        await kube.patch(page(), {"metadata": {"ownerReferences": references}})


async def test_a_child_that_lost_its_reference_is_left_and_the_error_says_why(shop, rig, kube):
    await shop.start((page(), {}), backoff=NO_RETRY)
    await kube.patch(page(), {"metadata": {"ownerReferences": None}, "data": {"a": "2"}})
    await shop.restart(stop=False)
    assert "has lost its owner reference to Widget" in (await rig.ready()).message
    assert (await kube.get(ConfigMap, "page"))["data"] == {"a": "2"}


async def test_a_removal_that_was_interrupted_is_finished(shop, kube):
    await shop.start((page(), {}))
    await kube.patch(page(), {"metadata": {"annotations": {REMOVED: "data.b"}}})
    await shop.restart()
    assert len(await events(kube, "FieldsRemoved")) == 1


async def test_a_write_whose_reply_was_lost_is_undone_though_the_watch_is_behind(
    shop, rig, kube, proxy
):
    await shop.start((page(), {}), backoff=NO_RETRY, timeout=2)
    await shop.restart(stop=False)

    async def until_data(**data):
        rig.controller.wake("w", namespace=kube.namespace)

        async def stored():
            return (await kube.get(ConfigMap, "page"))["data"] == data

        await eventually(stored)

    with proxy.delay_watches(resource="configmaps"), proxy.hold(reply=True, verb="apply"):
        shop.children = [(page(a="2"), {})]
        await until_data(a="2")
        shop.children = [(page(), {})]
        await until_data(a="1")


async def write_as_an_earlier_leader(kube, change):
    """Applies the page again under the operator's own field manager, with a change."""
    metadata = (await kube.get(ConfigMap, "page"))["metadata"]
    ours = {k: metadata[k] for k in ("labels", "annotations", "ownerReferences") if k in metadata}
    child = page()
    child["metadata"] |= ours
    change(child)
    key = Key(kube.namespace, "page")
    await kube._api.patch(ConfigMap, key, child, manager=MANAGER, how="apply", force=True)


async def test_an_earlier_leaders_field_that_arrives_late_is_removed(shop, rig, kube):
    await shop.start((page(), {}))
    await shop.restart(stop=False)
    await write_as_an_earlier_leader(kube, lambda child: child["data"].update(late="1"))
    await rig.running.quiet()
    assert (await kube.get(ConfigMap, "page"))["data"] == {"a": "1"}


async def test_nothing_is_pruned_until_the_server_shows_the_others_converged(
    shop, rig, kube, proxy
):
    await shop.start((page(), {}), (page("used"), {}))
    await shop.restart(stop=False)
    with proxy.delay_watches(resource="configmaps"):
        await write_as_an_earlier_leader(kube, lambda child: child["data"].update(a="used"))
        del shop.children[1]
        rig.controller.wake("w", namespace=kube.namespace)
        await proxy.until(lambda: "delete configmaps/used" in writes(proxy))
    assert writes(proxy) == ["apply configmaps/page", "delete configmaps/used"]
    await rig.running.quiet()
    assert names(await kube.list(ConfigMap)) == ["page"]


async def test_only_the_server_can_show_that_a_child_is_retained(rig, kube, proxy):
    may_begin, applied = asyncio.Event(), []

    async def reconcile(w, ctx):
        await may_begin.wait()
        applied.append(await ctx.apply(page(), retain=True))

    may_begin.set()
    await rig.start(reconcile, owns=[ConfigMap])
    uid = (await rig.create(widget())).metadata.uid
    await rig.running.stop()
    may_begin.clear()
    await rig.running.start()
    with proxy.delay_watches(resource="configmaps"):
        owner = {"apiVersion": "tests.caulk.dev/v1", "kind": "Widget", "name": "w", "uid": uid}
        await kube.patch(page(), {"metadata": {"ownerReferences": [owner]}})
        applied.clear()
        may_begin.set()
        await eventually(lambda: applied)
        assert "ownerReferences" not in (await kube.get(ConfigMap, "page"))["metadata"]
