"""A release whose manifest names a version that the server has stopped serving."""

import copy

import pytest

import caulk
from caulk.cli.scaffold.chart_project import definition
from caulk.testing import eventually
from tests.helm.support import INVALID, Kit, both_helms, conditions, entry
from tests.support import gone, names


class Gears:
    """A kind of this test's own, at v1 and v2. In v2, ``spec.old`` does not exist."""

    def __init__(self, kube):
        self.group = f"{kube.namespace}.tests.caulk.dev"
        self.v1, self.v2 = (caulk.Kind(f"{self.group}/{v}", "Gear") for v in ("v1", "v2"))
        self.crd = definition(self.v1)
        [first] = self.crd["spec"]["versions"]
        second = copy.deepcopy(first) | {"name": "v2", "storage": False}
        fields = {name: {"type": "integer"} for name in ("teeth", "added")}
        spec = {"type": "object", "properties": fields}
        second["schema"]["openAPIV3Schema"]["properties"]["spec"] = spec
        self.crd["spec"]["versions"].append(second)
        self._kube = kube

    async def serve(self, *versions):
        for each in self.crd["spec"]["versions"]:
            each["served"] = each["name"] in versions
        await self._kube.apply(self.crd)
        await eventually(lambda: self._is_serving(versions))

    async def _is_serving(self, versions):
        for version in ("v1", "v2"):
            for path in ("", "/gears"):
                try:
                    await self._kube.request("GET", f"/apis/{self.group}/{version}{path}")
                except caulk.NotFound:
                    if version in versions:
                        return False
                else:
                    if version not in versions:
                        return False
        return True

    async def left(self, *namespaces):
        found = [await self._kube.list(self.v2, namespace=each) for each in namespaces]
        return names(each for listed in found for each in listed)


@pytest.fixture
async def gears(kube, rig):
    gears = Gears(kube)
    await gears.serve("v1", "v2")
    yield gears
    await rig.running.stop()
    await kube.delete(gears.crd)


async def install(rig, gears, *objects):
    """Without watches, so that nothing tells the operator when v1 goes."""
    await rig.start(entry(watchDependentResources=False))
    await rig.create(objects=list(objects))
    await gears.serve("v2")


@pytest.mark.parametrize("past", ["running", "restarted", "secret lost"])
async def test_an_uninstall_deletes_at_the_version_that_is_served(
    rig, kube, gears, elsewhere, past
):
    kept = gears.v1("kept", annotations={"helm.sh/resource-policy": "keep"})
    await install(rig, gears, gears.v1("near"), gears.v1("far", namespace=elsewhere), kept)
    await kube.create(gears.v2("bystander", namespace=elsewhere))
    if past != "running":
        await rig.running.stop()
    if past == "secret lost":
        await kube.delete(*await rig.secrets())
    await kube.delete(Kit("k"))
    if past != "running":
        await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert await gears.left(elsewhere) == ["bystander"]
    if past != "secret lost":  # in which case garbage collection takes the near one
        assert await gears.left(kube.namespace) == ["kept"]


@both_helms
async def test_an_upgrade_deletes_what_it_drops_and_keeps_what_it_moves(
    rig, kube, gears, elsewhere
):
    dropped = [gears.v1("near"), gears.v1("far", namespace=elsewhere)]
    await install(rig, gears, *dropped, gears.v1("moved", spec={"teeth": 1}))
    before = await kube.patch(gears.v2("moved"), {"spec": {"added": 1}})
    await rig.change(objects=[gears.v2("moved", spec={"teeth": 2})])

    async def upgraded():
        return await rig.revisions() == {2: "deployed"}

    await eventually(upgraded, timeout=80)
    assert await gears.left(kube.namespace, elsewhere) == ["moved"]
    after = await kube.get(gears.v2, "moved")
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    assert after["spec"] == {"teeth": 2, "added": 1}


async def test_a_failed_upgrade_leaves_a_moved_object_as_it_was(rig, kube, gears):
    await install(rig, gears, gears.v1("moved", spec={"old": 1}))
    # As a conversion webhook would have it.
    before = await kube.patch(gears.v2("moved"), {"spec": {"teeth": 1}})
    await rig.change(objects=[gears.v2("moved", spec={"teeth": 2}), INVALID])

    async def failure():
        return conditions(await kube.get(Kit, "k")).get("ReleaseFailed")

    assert "failed too" not in (await eventually(failure, timeout=80))["message"]
    after = await kube.get(gears.v2, "moved")
    assert (after["metadata"]["uid"], after["spec"]) == (before["metadata"]["uid"], {"teeth": 1})


async def test_a_repair_says_that_the_chart_must_move(rig, kube, gears):
    await install(rig, gears, gears.v1("g"))
    await kube.delete(gears.v2("g"))
    await rig.wake()

    async def trouble():
        return conditions(await kube.get(Kit, "k")).get("Irreconcilable")

    assert f"move the chart to {gears.v2.api_version}" in (await eventually(trouble))["message"]


@pytest.mark.parametrize("path", ["", "/v2"], ids=["group", "version"])
async def test_failed_discovery_holds_the_finalizer(rig, kube, proxy, gears, elsewhere, path):
    await install(rig, gears, gears.v1("far", namespace=elsewhere))
    broken = f"/apis/{gears.group}{path}"
    fault = proxy.reject(503, where=lambda request: request.path == broken, times=None)
    await kube.delete(Kit("k"))

    async def failure():
        return conditions(await kube.get(Kit, "k")).get("ReleaseFailed")

    assert "503" in (await eventually(failure))["message"]
    assert await gears.left(elsewhere) == ["far"]

    fault.remove()
    await rig.running.stop()  # which ends the back-off
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert await gears.left(elsewhere) == []


async def test_a_kind_with_no_version_served_is_reported(rig, kube, gears, elsewhere, caplog):
    await install(rig, gears, gears.v1("far", namespace=elsewhere))
    await gears.serve()
    await kube.delete(Kit("k"))
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert f"Gear {elsewhere}/far, because the server serves no version" in caplog.text
    await gears.serve("v2")
