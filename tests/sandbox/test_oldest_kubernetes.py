"""The oldest Kubernetes that the sandbox accepts must work, not merely start."""

import pytest

import caulk
from caulk.sandbox import programs
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.errors import NotInstalled
from caulk.sandbox.packages import package_of, spell
from caulk.testing import eventually
from tests.support import ConfigMap, Widget, condition, gone, widget

OLDEST = spell(package_of("kube-apiserver").oldest)


@pytest.fixture(scope="module")
def control_plane():
    try:
        server = programs.find_series("kube-apiserver", OLDEST)
    except NotInstalled as error:
        pytest.skip(str(error))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBEBUILDER_ASSETS", str(server.parent))
        with ControlPlane() as plane:
            patch.undo()
            yield plane


async def test_an_operator_with_a_crd_a_webhook_and_a_child_runs(operate, kube, proxy):
    assert (await kube.request("GET", "/version"))["gitVersion"].startswith(f"v{OLDEST}.")
    app = caulk.Operator("oldest")

    @app.controller(Widget, owns=[ConfigMap]).reconcile
    async def reconcile(obj: Widget, ctx: caulk.Context) -> None:
        await ctx.apply(ConfigMap("child", data={"text": obj.spec.text}))

    @app.default(Widget)
    async def default(obj: Widget, review) -> None:
        obj.spec.text = obj.spec.text or "defaulted"

    running = await operate(app)
    await kube.create(widget())
    await running.quiet()
    assert (await kube.get(ConfigMap, "child"))["data"] == {"text": "defaulted"}
    assert condition(await kube.get(Widget, "w")).status == "True"
    assert [each.path for each in proxy.requests if each.verb == "discovery"] == ["/api", "/apis"]

    await kube.delete(widget())
    await eventually(gone(kube, ConfigMap, "child"))
