"""The `nodes` fixture, beside tests that write status by hand."""

import pytest

import caulk
from tests.sandbox.nodes.objects import ConfigMap, Deployment, workload
from tests.testing.test_plugin import HOME

USERS_TESTS = """
import pytest
import caulk

Pod = caulk.Kind("v1", "Pod")
Node = caulk.Kind("v1", "Node")
ConfigMap = caulk.Kind("v1", "ConfigMap")
POD = Pod("web", spec={"containers": [{"name": "web", "image": "web"}]})
pytestmark = pytest.mark.asyncio
made_on_import = caulk.Client()

@pytest.fixture(scope="session", autouse=True)
def shared(control_plane):
    control_plane.kubectl("apply", "-f-", input='{"apiVersion": "v1", "kind": "ConfigMap", '
                          '"metadata": {"name": "shared"}}')

async def phase(kube, nodes=None):
    async with caulk.Client() as other:
        assert other.server == kube.server
    assert await kube.get(ConfigMap, "shared", namespace="default")
    await kube.patch(await kube.create(POD), {"status": {"message": "a"}}, subresource="status")
    if nodes:
        await nodes.settled()
    return (await kube.get(Pod, "web"))["status"]["phase"]

async def test_by_hand(kube):
    assert await phase(kube) == "Pending"

async def test_with_a_rule(kube, nodes, proxy, control_plane):
    assert proxy.control_plane is control_plane and control_plane.nodes is nodes
    nodes.simulate(image="web", pull_error=True)
    assert await phase(kube, nodes) == "Pending"
    await kube.patch(Node("node-1"), {"spec": {"unschedulable": True}})
    nodes.add()
    nodes.remove("node-2")

async def test_by_hand_again(kube, control_plane):
    assert await kube.list(Node) == []
    with pytest.raises(caulk.UsageError, match="has no nodes"):
        control_plane.nodes

async def test_after_the_rule(nodes, kube):
    assert [node["spec"] for node in await kube.list(Node)] == [{}] * 3
    assert nodes.names == ["node-1", "node-2", "node-3"]
    assert await phase(kube, nodes) == "Running"
    assert len(await kube.list(Pod, namespace="*")) == 1

class TestWithAFixtureOfThatName:
    @pytest.fixture
    def nodes(self):
        return "mine"

    async def test_it_is_left_alone(self, nodes, kube):
        assert await kube.list(Node) == []

class TestWithAControlPlaneOfItsOwn:
    @pytest.fixture(scope="session", params=["mine"])
    def control_plane(self, request):
        return request.param

    @pytest.fixture(scope="session")
    def shared(self):
        pass

    @pytest.fixture
    def nodes(self, _caulk_nodes):
        pass

    async def test_it_keeps_its_parameter(self, nodes, control_plane):
        assert control_plane == "mine"
"""


@pytest.mark.long
def test_both_kinds_of_test_share_one_run(pytester, monkeypatch):
    monkeypatch.setenv("HOME", HOME)  # where the sandbox's programs are
    pytester.makepyfile(test_users=USERS_TESTS)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=6)
    result.stdout.fnmatch_lines(["*PytestWarning: a module read the kubeconfig while it was*"])


async def test_quiet_waits_for_workloads_and_for_what_the_operator_makes_of_them(
    nodes, operate, kube
):
    app = caulk.Operator("tiers")

    @app.controller(ConfigMap, owns=[Deployment], labels="tiers").reconcile
    async def reconcile(page, ctx):
        for tier in ("db", "api", "web"):
            made = await ctx.apply(workload(Deployment, tier, replicas=2))
            if made["status"].get("readyReplicas") != 2:
                raise caulk.Wait(f"{tier} is not ready")

    async def ready():
        await running.quiet(timeout=120)
        found = await kube.list(Deployment)
        return {each["metadata"]["name"]: each["status"].get("readyReplicas", 0) for each in found}

    running = await operate(app)
    with nodes.simulate(labels="app=api", crash=True):
        await kube.create(ConfigMap("shop", labels={"tiers": "3"}))
        assert await ready() == {"db": 2, "api": 0}
    assert await ready() == {"db": 2, "api": 2, "web": 2}
