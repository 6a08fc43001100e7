"""What a process holds for an object ends with it, without a finalizer."""

import pytest

import caulk
from caulk.testing import eventually

ConfigMap = caulk.Kind("v1", "ConfigMap")


async def test_an_object_is_forgotten_however_it_leaves(operate, kube):
    app, held = caulk.Operator("holder"), {}
    maps = app.controller(ConfigMap, labels={"held": "yes"})

    @maps.reconcile
    async def hold(obj, ctx):
        held[obj["metadata"]["uid"]] = obj["metadata"]["name"]

    @maps.forget
    def drop(uid):
        if held.pop(uid) == "deleted":
            raise RuntimeError("which must not end the watch")

    names = ("deleted", "relabelled", "kept")
    made = [await kube.create(ConfigMap(name, labels={"held": "yes"})) for name in names]
    running = await operate(app)
    await eventually(lambda: len(held) == 3)
    await kube.delete(made[0])
    await kube.patch(made[1], {"metadata": {"labels": None}})
    await eventually(lambda: list(held.values()) == ["kept"])
    await running.stop()
    assert held == {}


def test_forgetting_cannot_wait():
    async def drop(uid): ...

    with pytest.raises(caulk.UsageError, match="write it with `def`"):
        caulk.Operator("holder").controller(ConfigMap).forget(drop)
