"""A remote cluster whose objects are together over the limit on one reply."""

import pytest

from caulk.fleet import Probes
from tests.support import ConfigMap, widget


@pytest.mark.long
async def test_45_config_maps_of_800_kilobytes_are_listed_in_smaller_pages(rig, far, far_proxy):
    async def count(obj, ctx):
        there = await rig.remote(ctx, "far")
        obj.status.count = len(await there.list(ConfigMap, namespace=far.namespace))

    far_proxy.reject(422, times=None, where=lambda request: "sendInitialEvents" in request.query)
    try:
        for number in range(45):
            await far.create(ConfigMap(f"c{number}", data={"a": "x" * 800_000}))
        await rig.enrol("far", far_proxy.kubeconfig.read_bytes())
        await rig.start(count, watches=[ConfigMap], fleet={"probes": Probes()})
        await rig.create(widget())
        await rig.until_count(45)
    finally:  # other tests list this cluster too
        await far.request("DELETE", f"/api/v1/namespaces/{far.namespace}/configmaps")
    lists = [each for each in far_proxy.requests if each.verb == "list"]
    assert [each.query["limit"] for each in lists[:2]] == ["100", "25"]
