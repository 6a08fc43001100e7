"""An operator with a Role in each of its namespaces, one of which is deleted or forbids it."""

import logging

import pytest

import caulk
from caulk.kube import watch
from caulk.kube.authorization import Existence, existence_of
from caulk.runtime.process import launch, watch_monitor
from caulk.testing import eventually
from tests.runtime.serving.support import LOOPBACK, ask
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Event, Namespace, Secret, Widget, gone, names, widget

RBAC = "rbac.authorization.k8s.io/v1"
Role, RoleBinding = caulk.Kind(RBAC, "Role"), caulk.Kind(RBAC, "RoleBinding")


class Scene:
    """Widgets in `a` have a ConfigMap in each namespace that their parts name."""

    def __init__(self, rig, kube):
        self.rig, self.kube = rig, kube
        self.a, self.b, self.far = kube.namespace, f"{kube.namespace}-b", f"{kube.namespace}-far"

    async def start(self, reconcile=None, *, settings=None, **options):
        async def place(w, ctx):
            for namespace in w.spec.parts:
                await ctx.apply(ConfigMap(w.metadata.name, namespace=namespace))

        for name in (self.b, self.far):
            await self.kube.create(Namespace(name))
        settings = {"namespaces": [self.a, self.b, self.far], **(settings or {})}
        self.running = await self.rig.start(
            reconcile or place, owns=[ConfigMap], backoff=NO_RETRY, settings=settings, **options
        )
        self.rights = [(await self.kube.list(k, namespace=self.b))[0] for k in (Role, RoleBinding)]

    async def remove(self, kind):
        await self.kube.delete(self.rights[kind is RoleBinding])
        await self.until_allowed(False)

    async def delete_b(self):
        await self.kube.delete(Namespace(self.b))
        await eventually(gone(self.kube, Namespace, self.b), timeout=60)

    async def restore(self):
        await self.kube.apply(Namespace(self.b))
        for obj in self.rights:
            name = obj["metadata"]["name"]
            await self.kube.apply({**obj, "metadata": {"name": name, "namespace": self.b}})
        await self.until_allowed(True)

    async def until_allowed(self, wanted):
        async def check():
            try:
                await client.list(ConfigMap, namespace=self.b)
            except caulk.Forbidden:
                return not wanted
            return wanted

        async with self.operator_client() as client:
            await eventually(check)

    def operator_client(self):
        return caulk.Client(self.running.settings.kubeconfig)

    async def restart(self):
        await self.running.stop()
        await self.running.start()

    async def waits(self, name="w"):
        async def check():
            ready = await self.rig.ready(name)
            return ready and ready.reason == "NamespaceForbidden" and ready.message

        return await eventually(check)

    async def skipped(self):
        events = await self.kube.list(Event)
        return {e["involvedObject"]["name"] for e in events if e["reason"] == "NamespaceSkipped"}


@pytest.fixture
def scene(rig, kube, monkeypatch):
    monkeypatch.setattr(watch, "FIRST_DELAY", 0.1)
    monkeypatch.setattr(watch, "LONGEST_DELAY", 0.4)
    monkeypatch.setattr(watch_monitor, "INTERVAL", 0.05)
    return Scene(rig, kube)


def errors(caplog):
    return "\n".join(each.getMessage() for each in caplog.records if each.levelno >= logging.ERROR)


async def test_other_namespaces_carry_on_when_one_is_deleted_and_it_is_served_when_back(
    scene, rig, kube, caplog, monkeypatch
):
    monkeypatch.setattr(watch_monitor, "GRACE", 0)
    await scene.start(settings={"health_probe_address": LOOPBACK})
    for name in ("before", "after"):
        await rig.create(widget(name, parts=[scene.b, scene.far]))
    await scene.delete_b()

    await kube.delete(widget("before"))
    await eventually(gone(kube, Widget, "before"))
    await scene.restart()
    await kube.delete(widget("after"))
    await eventually(gone(kube, Widget, "after"))
    await rig.create(widget("new", parts=[scene.far]))
    assert names(await kube.list(ConfigMap, namespace=scene.far)) == ["new"]
    assert await scene.skipped() == {"before", "after"}
    assert f"Gave up on children of kind ConfigMap in namespace {scene.b}" in caplog.text
    assert "Permission is missing in 1 of 3 namespaces" in errors(caplog)
    ready = await ask(scene.running.addresses["health"], "/readyz")
    assert (ready.status, "2 of 6 watches are being retried" in ready.text) == (200, True)

    await rig.create(widget("early", parts=[scene.b]))
    assert (await rig.ready("early")).status == "False"
    await scene.restore()
    inside = widget("inside", parts=[scene.b])
    inside.metadata.namespace = scene.b
    await kube.create(inside)
    for name in ("early", "inside"):
        await eventually(lambda name=name: kube.get(ConfigMap, name, namespace=scene.b))


@pytest.mark.parametrize(("removed", "restart"), [(Role, True), (RoleBinding, False)])
async def test_an_owner_waits_for_a_namespace_that_may_hold_its_children(
    scene, rig, kube, removed, restart
):
    """A binding shows that the namespace exists, and so does a child that is still cached."""
    await scene.start()
    await rig.create(widget(parts=[scene.b]))
    await scene.remove(removed)
    if restart:
        await scene.restart()
    await kube.delete(widget())
    assert f"in namespace {scene.b}" in await scene.waits()
    await scene.restore()
    await eventually(gone(kube, Widget, "w"))
    assert (await kube.list(ConfigMap, namespace=scene.b), await scene.skipped()) == ([], set())


@pytest.mark.parametrize("may_get_namespaces", [False, True])
async def test_what_the_server_shows_of_a_forbidden_namespace(scene, rig, kube, may_get_namespaces):
    async def shown(wanted):
        async def check():
            return await existence_of(client._api, scene.b) is wanted

        await eventually(check)

    if may_get_namespaces:
        rig.app.allow(Namespace, "get")
    await scene.start()
    async with scene.operator_client() as client:
        await shown(Existence.EXISTS)
        await scene.remove(Role)
        await shown(Existence.EXISTS)
        await scene.remove(RoleBinding)
        await shown(Existence.EXISTS if may_get_namespaces else Existence.UNKNOWN)
        await kube.delete(Namespace(scene.b))
        await shown(Existence.DELETED if may_get_namespaces else Existence.UNKNOWN)


async def test_children_are_not_listed_without_those_in_a_namespace_that_exists(scene, rig, kube):
    async def count(w, ctx):
        w.status.count = len(await ctx.children(ConfigMap))
        for namespace in w.spec.parts:
            await ctx.apply(ConfigMap(w.metadata.name, namespace=namespace))

    await scene.start(count)
    await rig.create(widget("far", parts=[scene.b]))
    await rig.wake("far")
    await scene.remove(Role)
    await scene.restart()
    await scene.waits("far")
    assert (await rig.get("far")).status.count == 1
    await kube.create(widget("near", parts=[scene.a]))
    await eventually(lambda: kube.get(ConfigMap, "near"))


async def mirror(w, ctx):
    for secret in await ctx.list(Secret, namespace="*"):
        await ctx.apply(ConfigMap(secret["metadata"]["name"]))
    await ctx.prune(ConfigMap)


@pytest.mark.parametrize("check", [True, False])
async def test_a_list_that_lacks_a_namespace_prunes_nothing(scene, rig, kube, caplog, check):
    await scene.start(mirror, watches=[Secret], settings={"check_permissions": check})
    await kube.create(Secret("in-b", namespace=scene.b))
    await rig.create(widget())
    await scene.remove(RoleBinding)
    await scene.restart()
    await kube.create(Secret("in-far", namespace=scene.far))
    await eventually(lambda: kube.get(ConfigMap, "in-far"))
    complaint = f"Pruned nothing, because namespace {scene.b} could not be listed"
    await eventually(lambda: complaint in caplog.text)
    assert names(await kube.list(ConfigMap)) == ["in-b", "in-far"]
    assert f"Namespace {scene.b} is not served" in errors(caplog)

    await kube.delete(Secret("in-b", namespace=scene.b))
    await scene.restore()
    await eventually(gone(kube, ConfigMap, "in-b"))


async def test_no_read_takes_a_forbidden_namespace_for_empty(scene, rig, kube):
    found = {}

    async def read(w, ctx):
        if w.metadata.name == "get":
            found["get"] = bool(await ctx.get(Secret, "s", namespace=scene.b))
        else:
            found[w.metadata.name] = bool(await ctx.list(Secret, namespace=w.spec.text))

    await scene.start(read, watches=[Secret])
    await kube.create(Secret("s", namespace=scene.b))
    await scene.remove(Role)
    await scene.restart()
    for name, namespace in {"get": "", "list": scene.b, "all": "*", "far": scene.far}.items():
        await kube.create(widget(name, text=namespace))
    for name in ("get", "list", "all"):
        await scene.waits(name)
    await eventually(lambda: found)
    assert found == {"far": False}
    await scene.restore()
    await eventually(lambda: len(found) == 4)
    assert found == {"get": True, "list": True, "all": True, "far": False}


@pytest.mark.parametrize("check", [True, False])
async def test_a_start_with_no_usable_namespace_fails(control_plane, kube, check):
    app = caulk.Operator("maps")
    app.controller(ConfigMap).reconcile(mirror)
    settings = caulk.Settings(
        kubeconfig=control_plane.kubeconfig_for("nobody", kube.namespace),
        namespaces=[kube.namespace, "mistyped"],
        check_permissions=check,
    )
    with pytest.raises(caulk.Forbidden, match=r"resources: \[configmaps\]"):
        async with app.running(settings):
            pass


async def test_a_run_that_is_to_stop_when_quiet_needs_every_namespace(scene, rig):
    await scene.start()
    await scene.running.stop()
    await scene.remove(Role)
    with pytest.raises(caulk.Forbidden, match=f"in namespace {scene.b}"):
        once = launch.Launch(rig.app, scene.running.settings)
        once.run.once = True
        async with once:
            await once.synced()
