"""Each pass says what woke it and what it wrote, and a repair says who had changed what."""

import json
import logging

from caulk.runtime.process import run
from caulk.runtime.state.pass_records import MOST_LISTED
from caulk.testing import eventually
from tests.runtime.serving.support import ask
from tests.support import ConfigMap, Deployment, Secret, widget

PASSWORD = "q8Zr2LmXv0Tb7KwPn4Yd"


async def test_the_log_and_the_debug_server_explain_each_pass(rig, kube, caplog):
    async def reconcile(w, ctx):
        await ctx.get(ConfigMap, "settings")
        await ctx.apply(Secret("s", stringData={"password": f"{PASSWORD}{w.spec.size}"}))

    async def latest():
        answer = await ask(rig.running.addresses["debug"], "/debug/passes")
        assert PASSWORD not in answer.text
        record = json.loads(answer.text.replace(f"{kube.namespace}/", ""))[-1]
        return record["woken_by"], record["writes"]

    caplog.set_level(logging.DEBUG, "caulk")
    await rig.start(reconcile, owns=[Secret], reads=[ConfigMap], settings={"debug_address": ":0"})
    await rig.create(widget())
    causes, writes = await latest()
    assert (causes, writes[0]) == (["this operator has not seen it before"], "Created Secret s")
    await rig.change(size=2)
    causes, writes = await latest()
    assert (causes, writes[0]) == (["Widget w changed"], "Wrote Secret s: data.password")
    assert "status.observedGeneration" in writes[1]
    await kube.create(ConfigMap("settings"))
    await rig.running.quiet()
    assert await latest() == (["ConfigMap settings changed"], [])
    await rig.wake()
    assert await latest() == (["controller.wake was called"], [])

    assert rig.app.statistics().passes == 4
    assert f"Pass begins: ConfigMap {kube.namespace}/settings changed" in caplog.messages
    assert f"Wrote Secret {kube.namespace}/s: data.password" in caplog.messages
    assert PASSWORD not in caplog.text


async def test_records_are_bounded(rig, monkeypatch):
    async def reconcile(w, ctx):
        for number in range(MOST_LISTED + 2):
            await ctx.apply(ConfigMap(f"c{number}"))
        if len(rig.passes) < 3:
            ctx.again(0.01)

    monkeypatch.setattr(run, "KEPT", 3)
    await rig.start(reconcile, owns=[ConfigMap], settings={"debug_address": ":0"})
    await rig.create(widget())
    await eventually(lambda: len(rig.passes) == 3)
    first, second, _ = json.loads((await ask(rig.running.addresses["debug"], "/debug/passes")).text)
    assert (len(first["writes"]), first["more_writes"]) == (MOST_LISTED, 3)
    assert second["woken_by"] == ["a timer, from every= or ctx.again"]
    await rig.wake()
    assert (len(rig.passes), rig.app.statistics().passes) == (4, 3)


async def test_a_repair_is_logged_with_who_had_changed_what(rig, kube, caplog):
    async def reconcile(w, ctx):
        template = {
            "metadata": {"labels": {"a": "b"}},
            "spec": {"containers": [{"name": "a", "image": f"a:{w.spec.size}"}]},
        }
        spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template, "paused": True}
        await ctx.apply(Deployment("d", spec=spec))

    async def repairs():
        await rig.running.quiet()
        said = [each.partition(": ")[2] for each in caplog.messages if each.startswith("Repaired")]
        caplog.clear()
        return said

    caplog.set_level(logging.INFO, "caulk")
    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget())
    await rig.change(size=2)
    await kube.patch(Deployment("d"), {"spec": {"template": {"metadata": {"labels": {"c": "d"}}}}})
    assert await repairs() == []
    image = "/spec/template/spec/containers/0/image"
    edits = [
        {"op": "replace", "path": image, "value": "b"},
        {"op": "remove", "path": "/spec/paused"},
    ]
    await kube.patch(Deployment("d"), edits)
    assert await repairs() == [
        "test had changed spec.template.spec.containers[0].image; somebody had removed spec.paused"
    ]
    await kube.delete(Deployment("d"))
    assert await repairs() == ["somebody had deleted it, or removed its labels"]
    assert rig.app.statistics().passes == 0
