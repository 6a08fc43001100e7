"""Custom policies, whose defaults only the server knows."""

import asyncio

import caulk
from caulk.cli.scaffold.chart_project import definition

DoorPolicy = caulk.Kind("helm.tests.caulk.dev/v1", "DoorPolicy")


def with_a_default():
    text = {"type": "string"}
    fields = {"to": text, "unless": text, "via": {**text, "default": "front"}}
    rules = {"type": "array", "items": {"type": "object", "properties": fields}}
    spec = {"type": "object", "properties": {"allow": rules}}
    crd = definition(DoorPolicy)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = spec
    return crd


async def test_a_value_added_within_a_rule_goes_and_a_default_is_no_drift(rig, kube, control_plane):
    await asyncio.to_thread(control_plane.install, [with_a_default()])
    await rig.start()
    await rig.create(objects=[DoorPolicy("p", spec={"allow": [{"to": "a"}]})])
    installed = await kube.get(DoorPolicy, "p")
    assert installed["spec"] == {"allow": [{"to": "a", "via": "front"}]}
    assert installed["metadata"]["generation"] == 1
    for added in ({"unless": "b"}, {"via": "back"}):
        await kube.patch(DoorPolicy("p"), {"spec": {"allow": [{"to": "a", **added}]}})
        await rig.quiet()
        assert (await kube.get(DoorPolicy, "p"))["spec"] == installed["spec"]
