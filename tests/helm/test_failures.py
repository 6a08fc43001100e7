import logging
import os

import caulk
from caulk.helm.process import slots
from caulk.helm.release import history
from caulk.sandbox.processes import children_of, name_of
from caulk.testing import eventually
from tests.cli.commands import EXAMPLES
from tests.helm.support import (
    INVALID,
    KIT,
    Job,
    Kit,
    P,
    Shed,
    Tool,
    both_helms,
    conditions,
    entry,
    hook,
    job,
    reasons,
)
from tests.support import ConfigMap, Event, Secret


async def condition_of(kube, name="k", kind=Kit, type="ReleaseFailed"):
    async def look():
        return conditions(await kube.get(kind, name)).get(type)

    return await eventually(look, timeout=80)


@both_helms
async def test_bad_values_show_in_the_condition_alone_and_hold_nothing_up(rig, kube, caplog):
    caplog.set_level(logging.DEBUG, "caulk")
    await rig.start()
    await kube.create(Kit("bad", spec={"refuse": "hunter2"}))
    assert reasons(await rig.create("good"))["Deployed"] == "InstallSuccessful"
    condition = await condition_of(kube, "bad")
    assert condition["reason"] == "InstallError"
    assert "refusing hunter2" in condition["message"]
    told = caplog.text + str(await kube.list(Event))
    assert "refusing [secret]" in told
    assert "hunter2" not in told
    await rig.delete("bad")


async def test_only_the_credentials_among_the_values_are_hidden(rig, kube, caplog):
    await rig.start()
    login = {"database": "orders", "password": "swordfish"}
    values = {"class": "nginx", "auth": login}
    await kube.create(Kit("bad", spec={**values, "refuse": ["nginx", "orders", "swordfish"]}))
    await condition_of(kube, "bad")
    await eventually(lambda: "refusing [nginx orders [secret]]" in caplog.text)
    assert "swordfish" not in caplog.text + str(await kube.list(Event))
    await rig.delete("bad")


async def test_a_rendered_secret_that_the_server_quotes_is_shown_nowhere(rig, kube, caplog):
    await rig.start()
    await rig.create(objects=[Secret("s", data={"a": "aHVudGVyMg=="})])
    await kube.patch(Kit("k"), {"spec": {"objects": [Secret("s", data={"a": "hunter3!"})]}})
    told = (await condition_of(kube))["message"] + caplog.text
    assert "base64" in told
    assert "hunter3" not in told
    assert "aHVudGVyMg" not in told


@both_helms
async def test_a_failed_install_is_undone_and_the_condition_clears_on_recovery(rig, kube):
    await rig.start()
    kit = await rig.create(objects=[INVALID])
    assert reasons(kit) == {"Initialized": None, "ReleaseFailed": "InstallError"}
    assert "not a key" in conditions(kit)["ReleaseFailed"]["message"]
    assert (await rig.revisions(), await kube.get(ConfigMap, "k")) == ({}, None)
    assert reasons(await rig.change(objects=[])) == {
        "Initialized": None,
        "Deployed": "InstallSuccessful",
    }


@both_helms
async def test_a_failed_upgrade_is_rolled_back_and_not_retried_at_each_wake(rig, kube, proxy):
    await rig.start()
    await rig.create(text="good")
    kit = await rig.change(text="bad", objects=[INVALID])
    assert reasons(kit)["ReleaseFailed"] == "UpgradeError"
    assert conditions(kit)["ReleaseFailed"]["message"].count("failed too") == 0
    assert (await rig.data(), await rig.revisions()) == ({"text": "good"}, {3: "deployed"})

    proxy.clear()
    await kube.delete(ConfigMap("k"))
    await rig.quiet()
    assert (await rig.data(), rig.helm_requests) == ({"text": "good"}, [])

    assert "ReleaseFailed" not in reasons(await rig.change(text="good", objects=None))
    assert await rig.revisions() == {3: "deployed"}


async def test_a_failure_is_tried_again_until_its_cause_has_gone(rig, kube, namespace):
    await rig.start(backoff=(0.1, 0.5))
    later = caulk.Kind("v1", "Namespace")(f"{namespace}-later")
    await kube.create(
        Kit("k", spec={"objects": [ConfigMap("far", namespace=f"{namespace}-later")]})
    )
    assert "not found" in (await condition_of(kube))["message"]
    await kube.create(later)
    await condition_of(kube, type="Deployed")
    await rig.delete()
    await kube.delete(later)


@both_helms
async def test_upgrade_force_replaces_objects(rig, proxy):
    await rig.start()
    await rig.create(annotations={f"{P}upgrade-force": "T"})
    await rig.change(text="new")
    assert "update" in {each.verb for each in rig.helm_requests if each.resource == "configmaps"}


async def test_a_failed_install_spares_what_was_running_before_its_secret_was_lost(rig, kube):
    await rig.start()
    await rig.create()
    uid = (await kube.get(ConfigMap, "k"))["metadata"]["uid"]
    await rig.running.stop()
    await kube.delete(*await rig.secrets())
    await kube.patch(Kit("k"), {"spec": {"objects": [INVALID]}})
    await rig.running.start()
    assert (await condition_of(kube))["reason"] == "InstallError"
    assert (await kube.get(ConfigMap, "k"))["metadata"]["uid"] == uid


async def test_a_namesake_release_of_another_chart_or_kind_is_never_touched(rig, kube):
    await rig.helm("install", "theirs", EXAMPLES / "helm" / "greeter")
    await rig.start(entry(), entry(Tool))
    await rig.create("k")
    await kube.create(Kit("theirs", spec={}))
    await kube.create(Tool("k", spec={}))
    for kind, name in ((Kit, "theirs"), (Tool, "k")):
        condition = await condition_of(kube, name, kind, "Irreconcilable")
        assert "duplicate release name" in condition["message"]
        await rig.delete(name, kind)
        assert await rig.revisions(name) == {1: "deployed"}
        assert await rig.data(name)


async def test_a_wrong_period_or_a_missing_spec_is_irreconcilable(rig, kube):
    await rig.start()
    await kube.create(Kit("bare"))
    await rig.create(annotations={f"{P}reconcile-period": "soon"})
    assert (
        "'soon' is not a duration" in (await condition_of(kube, type="Irreconcilable"))["message"]
    )
    assert "spec: {}" in (await condition_of(kube, "bare", type="Irreconcilable"))["message"]


async def test_a_cluster_scoped_object_is_refused_and_can_be_deleted(rig, namespace):
    await rig.start(entry(Shed))
    shed = await rig.create(namespace, kind=Shed)
    assert "the kind must be namespaced" in conditions(shed)["Irreconcilable"]["message"]
    await rig.delete(namespace, Shed)
    assert rig.helm_requests == []


async def test_helm_processes_are_capped_repairs_go_on_and_shutdown_reaps(rig, kube, monkeypatch):
    monkeypatch.setattr(slots, "WAITING_PER_SLOT", 0)
    await rig.start(processes=1, settings={"shutdown_grace": 0})
    await rig.create("settled")
    for name in ("a", "b"):
        await kube.create(Kit(name, spec={"objects": [hook(job(name), "pre-install")]}))
    await eventually(lambda: kube.list(Job), timeout=80)
    await kube.delete(ConfigMap("settled"))
    await eventually(lambda: kube.get(ConfigMap, "settled"))
    [helm] = [pid for pid in children_of(os.getpid()) if name_of(pid) == "helm"]

    await rig.running.stop()
    assert helm not in children_of(os.getpid())
    assert len(await kube.list(Job)) == 1


async def test_a_pending_revision_of_somebody_elses_is_given_time(rig, kube, monkeypatch):
    await rig.helm("install", "k", KIT)
    [secret] = await rig.secrets()
    await kube.patch(secret, {"metadata": {"labels": {"status": "pending-install"}}})
    monkeypatch.setattr(history, "OTHER_HELM_TIMEOUT", 1000)
    await rig.start()
    await rig.create()
    assert await rig.revisions() == {1: "pending-install"}
    monkeypatch.setattr(history, "OTHER_HELM_TIMEOUT", 0)
    await rig.wake()
    assert await rig.revisions() == {1: "deployed"}
