"""Likely mistakes that are warned of, and do not stop the operator."""

import asyncio

import pytest
from lightkube.resources import core_v1

import caulk
from caulk.testing import eventually
from tests.support import ConfigMap, Widget, widget

pytestmark = pytest.mark.filterwarnings("ignore:caulk. ")


def warnings(caplog):
    return [each.message for each in caplog.records if each.levelname == "WARNING"]


async def test_a_change_in_place_is_named_once(rig, caplog):
    async def reconcile(w, ctx):
        w.spec.parts.append("hunter2")
        w.metadata.labels["a"] = "b"
        w.status.count = 1

    await rig.start(reconcile)
    for name in "ab":
        assert (await rig.create(widget(name))).status.count == 1
    [warning] = warnings(caplog)
    assert "changed metadata.labels.a, spec.parts in place, which is not saved" in warning


@pytest.mark.parametrize("kind", [ConfigMap, core_v1.ConfigMap])
async def test_a_change_in_place_to_any_form_of_object(rig, caplog, kind):
    async def reconcile(page, ctx):
        (page["data"] if isinstance(page, dict) else page.data).clear()
        raise caulk.Fail("even so")

    await rig.start(reconcile, kind=kind, labels={"mine": "yes"})
    await rig.create(ConfigMap("p", labels={"mine": "yes"}, data={"a": "1"}))
    assert "changed data.a in place" in warnings(caplog)[0]


async def test_a_change_that_is_also_patched_is_no_mistake(rig, caplog):
    async def reconcile(w, ctx):
        w.metadata.labels["a"] = "b"
        w.status.count = 1
        await ctx.patch(w, {"metadata": {"labels": w.metadata.labels}})

    await rig.start(reconcile)
    assert (await rig.create(widget())).metadata.labels == {"a": "b"}
    assert warnings(caplog) == []


async def test_kopfs_signature_is_a_warning_where_the_function_can_be_called(operate, caplog):
    app = caulk.Operator("widgets")

    @app.controller(Widget).reconcile
    async def create(spec, name, **_):
        pass

    @app.controller(ConfigMap).reconcile
    async def plain(body, context):
        pass

    await operate(app)
    [warning] = warnings(caplog)
    assert warning.startswith("create has kopf's signature")


@pytest.mark.parametrize("function", [lambda spec, **_: 0, lambda **_: 0, lambda body, logger: 0])
@pytest.mark.parametrize("role", ["reconcile", "finalize", "daemon"])
def test_kopfs_signature_is_named_where_it_is_refused(function, role):
    with pytest.raises(caulk.UsageError, match="has kopf's signature"):
        getattr(caulk.Operator("widgets").controller(Widget), role)(function)


class Container(caulk.Model):
    image: str
    imag_pull_policy: str = ""


class PodSpec(caulk.Model):
    containers: list[Container] = []
    host_pid: bool = False
    node_selector: dict[str, str] = {}


class PodView(caulk.Resource, api="v1", kind="Pod"):
    spec: PodSpec | None = None


async def test_a_view_of_a_built_in_kind_is_checked(rig, caplog):
    await rig.start(None, reads=[PodView])
    first, second = warnings(caplog)
    assert "Container.imag_pull_policy reads spec.containers[].imagPullPolicy" in first
    assert "spec.hostPid" in second and "the nearest is hostPID" in second


class Either(caulk.Model):
    node_name: str = ""
    phase: str = ""


class Derived(Either):
    pass


class SharingView(caulk.Resource, api="v1", kind="Pod"):
    spec: Either
    status: Derived


async def test_a_model_may_serve_in_places_that_each_have_some_of_its_fields(rig, caplog):
    await rig.start(None, reads=[SharingView])
    assert warnings(caplog) == []


class Open(caulk.Model, keep_unknown=True):
    colour: str = ""


class Copy(caulk.Resource, api="views.caulk.dev/v1", define=True):
    match_namespaces: list[str] = []
    options: Open | None = None
    parts: dict[str, Container] = {}


class Options(caulk.Model):
    color: str = ""
    anything: str = ""


class Part(caulk.Model):
    size: int = 0


class CopyView(caulk.Resource, api="views.caulk.dev/v1", kind="Copy"):
    match_namespace: list[str] = []
    options: Options | None = None
    parts: dict[str, Part] = {}


async def test_a_view_of_a_custom_kind_is_checked_once_it_is_published(
    rig, control_plane, proxy, caplog
):
    await asyncio.to_thread(control_plane.install, caulk.crds([Copy]))
    await rig.start(None, kind=CopyView)
    await eventually(lambda: warnings(caplog))
    paths = [each.partition(" reads ")[2].partition(",")[0] for each in warnings(caplog)]
    assert paths == ["matchNamespace", "options.color", "parts.*.size"]
