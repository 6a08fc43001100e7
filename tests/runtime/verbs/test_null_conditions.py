"""Go writes `conditions: null` for a status that has none."""

import pytest

from tests.kube.support import installed


@pytest.mark.parametrize("beside", [{}, {"phase": "Up"}], ids=["alone", "with other fields"])
async def test_a_condition_is_written_where_the_stored_ones_are_null(rig, kube, beside):
    async def reconcile(obj, ctx):
        obj["status"].update(beside)
        ctx.condition("Seen", True)

    async with installed(kube) as kind:
        await rig.start(reconcile, kind=kind, settings={"admin": True, "check_permissions": False})
        await rig.create(kind("a", status={"conditions": None}))
        status = (await kube.get(kind, "a"))["status"]
        assert [each["type"] for each in status.pop("conditions")] == ["Seen"]
        assert status == beside
        await rig.running.stop()
