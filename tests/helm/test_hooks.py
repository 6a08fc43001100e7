import pytest

import caulk
from caulk.helm import Helm
from caulk.helm.process import slots
from caulk.testing import eventually
from tests.helm.support import (
    INVALID,
    KIT,
    ClusterRole,
    Job,
    Kit,
    both_helms,
    conditions,
    entry,
    finish,
    hook,
    job,
)
from tests.support import ConfigMap, Secret, delete_orphaning, events, gone, strip_finalizers

Account = caulk.Kind("v1", "ServiceAccount")
TIMEOUT = "helm.caulk.dev/hook-timeout"
MARKER = "helm.caulk.dev.marker.k"


async def until_collector_is_done(kube):
    async def done():
        return not {"foregroundDeletion", "orphan"} & {
            *(await kube.get(Kit, "k"))["metadata"]["finalizers"]
        }

    await eventually(done, timeout=80)


@pytest.mark.parametrize(("series", "down"), [("3", True), ("4", False)])
async def test_delete_hooks_run_when_the_deletion_is_in_the_foreground(rig, kube, namespace, down):
    objects = [hook(job("last"), "pre-delete"), Account("hooks"), ClusterRole(namespace)]
    objects.append(hook(Account("early"), "pre-install"))
    await rig.start()
    await rig.create(objects=objects)
    if down:
        await rig.running.stop()
    await kube.delete(Kit("k"), propagation="Foreground")
    if down:
        await until_collector_is_done(kube)
        await rig.running.start()
    last = await eventually(lambda: kube.get(Job, "last"), timeout=80)
    for needed in (last, await kube.get(Account, "hooks"), await kube.get(Account, "early")):
        assert needed and "ownerReferences" not in needed["metadata"]
    assert await kube.get(ClusterRole, namespace)

    await finish(kube, last)
    for kind, name in ((Kit, "k"), (Job, "last"), (Account, "hooks"), (ClusterRole, namespace)):
        await eventually(gone(kube, kind, name), timeout=80)
    await eventually(gone(kube, Account, "early"), timeout=80)
    assert await kube.list(Secret) == []


async def test_a_resource_made_again_after_its_finalizer_was_removed_is_installed(rig, kube):
    """Only the release's Secret is left of the first, and an upgrade would skip install hooks."""
    objects = [hook(ConfigMap("first"), "pre-install"), hook(ConfigMap("last"), "pre-delete")]
    await rig.start()
    await rig.create(objects=objects)
    await rig.running.stop()
    await kube.patch(Kit("k"), {"metadata": {"finalizers": None}})
    await kube.delete(Kit("k"))
    for each in ((ConfigMap, "k"), (ConfigMap, "first"), (Secret, MARKER)):
        await eventually(gone(kube, *each), timeout=80)
    await rig.running.start()
    await rig.create(objects=objects)
    assert await rig.revisions() == {1: "deployed"}
    assert await kube.get(ConfigMap, "first")


async def test_no_delete_hook_runs_for_a_release_that_was_orphaned_unseen(rig, kube, namespace):
    """It has no object in its own namespace that could show what happened."""
    objects = [hook(ConfigMap("last"), "pre-delete"), ClusterRole(namespace)]
    await rig.start()
    await rig.create(empty=True, objects=objects)
    await rig.running.stop()
    await delete_orphaning(kube, Kit("k"))
    await until_collector_is_done(kube)
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert (await kube.list(ConfigMap), await rig.revisions()) == ([], {1: "deployed"})
    assert len(await kube.list(Secret)) == 1
    assert await kube.get(ClusterRole, namespace)
    await kube.delete(ClusterRole(namespace))


async def test_a_marker_is_made_again_and_its_absence_proves_nothing(rig, kube, namespace, caplog):
    objects = [hook(ConfigMap("last"), "pre-delete"), ClusterRole(namespace)]
    await rig.start()
    await rig.create(empty=True, objects=objects)
    await kube.delete(Secret(MARKER))
    await rig.quiet()
    assert await kube.get(Secret, MARKER)

    await rig.running.stop()
    await kube.delete(Secret(MARKER))
    await delete_orphaning(kube, Kit("k"))
    await until_collector_is_done(kube)
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert (await kube.list(ConfigMap), await rig.revisions()) == ([], {1: "deployed"})
    assert f"helm uninstall k --namespace {namespace}" in caplog.text
    await kube.delete(await kube.get(ClusterRole, namespace))


async def test_a_missing_marker_does_not_let_a_new_resource_delete_the_release(rig, kube):
    objects = [hook(ConfigMap("last"), "pre-delete")]
    await rig.start()
    kit = await rig.create(empty=True, objects=objects)
    await rig.running.stop()
    await kube.delete(Secret(MARKER))
    await delete_orphaning(kube, await strip_finalizers(kube, kit))
    await eventually(gone(kube, Kit, "k"), timeout=80)
    await rig.running.start()
    await rig.create(empty=True, objects=objects)
    assert await rig.revisions() == {2: "deployed"}


async def test_a_foreground_deletion_that_was_seen_needs_no_marker(rig, kube, namespace):
    """The collector is done before the uninstall begins, since an upgrade's hook holds that up."""
    objects = [hook(job("slow"), "pre-upgrade"), hook(ConfigMap("last"), "pre-delete")]
    await rig.start()
    await rig.create(empty=True, objects=[*objects, ClusterRole(namespace)])
    await kube.patch(Kit("k"), {"spec": {"text": "other"}})
    slow = await eventually(lambda: kube.get(Job, "slow"), timeout=80)
    await kube.delete(Kit("k"), propagation="Foreground")
    await until_collector_is_done(kube)
    await finish(kube, slow)
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert (await kube.get(ClusterRole, namespace), await rig.revisions()) == (None, {})


async def test_a_lost_finalizer_is_reported_with_the_secret_that_stays(rig, kube, proxy):
    await rig.start()
    kit = await rig.create(objects=[hook(ConfigMap("last"), "pre-delete")])
    with proxy.delay_watches(resource="kits"):
        await kube.delete(await strip_finalizers(kube, kit))
    [message] = await eventually(lambda: events(kube, "FinalizerLost"), timeout=80)
    command = f"kubectl delete secret --namespace {kube.namespace} --selector "
    assert "sh.helm.release.v1.k.v" in message and command in message
    [secret] = await kube.list(Secret, labels=message.partition(command)[2])
    assert secret["metadata"]["name"] == "sh.helm.release.v1.k.v1"


def generated(of, events="pre-install,pre-upgrade", *, instance="k"):
    notes = {"helm.sh/hook": events, "helm.sh/hook-delete-policy": "hook-failed"}
    labels = {"app.kubernetes.io/instance": instance} if instance else {}
    metadata = {"generateName": "run-", "annotations": notes, "labels": labels}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"of": of}}


async def runs(kube):
    return sorted(each["data"]["of"] for each in await kube.list(ConfigMap) if "of" in each["data"])


@both_helms
async def test_only_the_last_run_of_a_hook_with_a_generated_name_is_kept(rig, kube):
    await rig.start()
    await kube.create(generated("another release"))
    await rig.create(objects=[generated("install")])
    await rig.change(objects=[generated("upgrade"), generated("with the same prefix")])
    assert await runs(kube) == ["another release", "upgrade", "with the same prefix"]
    await rig.delete()

    async def collected():
        return await runs(kube) == ["another release"]

    await eventually(collected, timeout=80)


@both_helms
@pytest.mark.parametrize("propagation", ["Background", "Foreground"])
async def test_delete_hooks_with_generated_names_run_for_each_event_and_go(rig, kube, propagation):
    twice = generated("twice", "pre-install,pre-delete,post-delete", instance=None)
    twice["metadata"]["annotations"]["helm.sh/resource-policy"] = "keep"
    last = hook(job("last"), "post-delete")
    last["metadata"]["generateName"] = last["metadata"].pop("name") + "-" * 60
    last["metadata"]["annotations"]["helm.sh/hook-weight"] = "1"
    ours = generated("x", "pre-delete", instance=None)
    await rig.start()
    await rig.create(objects=[twice, ours, ours, last])
    await kube.delete(Kit("k"), propagation=propagation)
    [waiting] = await eventually(lambda: kube.list(Job), timeout=80)
    assert await runs(kube) == ["twice"] * 3 + ["x"] * 2
    theirs = await kube.create(ours)
    await finish(kube, waiting)
    await eventually(gone(kube, Kit, "k"), timeout=80)
    await eventually(gone(kube, Job, waiting["metadata"]["name"]), timeout=80)

    async def collected():
        return await runs(kube) == ["twice"] * 3 + ["x"]

    await eventually(collected, timeout=80)
    assert await kube.get(ConfigMap, theirs["metadata"]["name"]) == theirs


@both_helms
async def test_an_interrupted_uninstall_runs_a_hook_anew_and_leaves_neither_run(rig, kube):
    slow = hook(job("slow"), "pre-delete")
    slow["metadata"]["generateName"] = slow["metadata"].pop("name")
    await rig.start()
    await rig.create(objects=[slow])
    await kube.delete(Kit("k"))
    [first] = await eventually(lambda: kube.list(Job), timeout=80)
    await rig.running.stop()
    await rig.running.start()

    async def others():
        return [x for x in await kube.list(Job) if x["metadata"]["uid"] != first["metadata"]["uid"]]

    [second] = await eventually(others, timeout=80)
    await finish(kube, second)
    for each in (first, second):
        await eventually(gone(kube, Job, each["metadata"]["name"]), timeout=80)


@both_helms
async def test_an_uninstall_that_keeps_failing_keeps_only_its_last_run_too(rig, kube):
    async def failed():
        return "ReleaseFailed" in conditions(await kube.get(Kit, "k"))

    refused = hook(ConfigMap("z", data={"not a key": ""}), "pre-delete")
    refused["metadata"]["annotations"]["helm.sh/hook-weight"] = "1"
    await rig.start()
    await rig.create(objects=[generated("delete", "pre-delete", instance=None), refused])
    await kube.delete(Kit("k"))
    await eventually(failed, timeout=80)
    await rig.quiet()
    [first] = [each for each in await kube.list(ConfigMap) if "of" in each["data"]]
    await rig.running.stop()
    await rig.running.start()
    await rig.quiet()
    assert await kube.get(ConfigMap, first["metadata"]["name"]) is None
    assert await runs(kube) == ["delete"]


@both_helms
async def test_undoing_a_failed_install_runs_such_a_delete_hook_and_keeps_its_last_run(rig, kube):
    await rig.start()
    kit = await rig.create(objects=[generated("first", "pre-delete", instance=None), INVALID])
    assert "undoing" not in conditions(kit)["ReleaseFailed"]["message"]
    assert await runs(kube) == ["first"]
    await rig.change(objects=[generated("second", "pre-delete", instance=None), INVALID])
    assert await runs(kube) == ["second"]
    await rig.delete()

    async def collected():
        return await runs(kube) == []

    await eventually(collected, timeout=80)


@both_helms
async def test_the_very_same_hook_of_another_release_is_not_taken(rig, kube, series, caplog):
    await rig.start()
    await kube.create(Kit("k", spec={"objects": [generated("x"), hook(job("j"), "post-install")]}))
    waiting = await eventually(lambda: kube.get(Job, "j"), timeout=80)
    theirs = await kube.create(generated("x"))
    await finish(kube, waiting)
    await rig.quiet()
    assert await runs(kube) == ["x", "x"]
    assert await kube.get(ConfigMap, theirs["metadata"]["name"]) == theirs
    assert ("another release has made the very same" in caplog.text) == (series == "3")


async def test_the_very_same_hook_is_not_taken_for_ours_that_has_gone(rig, kube, caplog):
    nameless = generated("x", instance=None)
    await rig.start()
    await kube.create(Kit("k", spec={"objects": [nameless, hook(job("j"), "post-install")]}))
    waiting = await eventually(lambda: kube.get(Job, "j"), timeout=80)
    [ours] = [each for each in await kube.list(ConfigMap) if "of" in each["data"]]
    await kube.delete(ours)
    theirs = await kube.create(nameless)
    await finish(kube, waiting)
    await rig.quiet()
    name = theirs["metadata"]["name"]
    assert await kube.get(ConfigMap, name) == theirs
    assert f"nothing shows which release made {name}" in caplog.text


async def test_a_hook_that_does_not_name_its_release_goes_too(rig, kube, caplog):
    def twice(of):
        return generated(of, "pre-install,post-install,pre-upgrade,post-upgrade", instance=None)

    await rig.start()
    theirs = await kube.create(twice("install"))
    await rig.create(objects=[twice("install")])
    assert await runs(kube) == ["install"] * 3
    await rig.change(objects=[twice("upgrade")])
    assert await runs(kube) == ["install", "upgrade", "upgrade"]
    await rig.delete()

    async def collected():
        return await runs(kube) == ["install"]

    await eventually(collected, timeout=80)
    assert await kube.get(ConfigMap, theirs["metadata"]["name"]) == theirs
    assert "may be left behind" not in caplog.text


async def test_such_hooks_of_a_failed_upgrade_and_its_rollback_go(rig, kube):
    await rig.start()
    await rig.create(objects=[generated("rollback", "pre-rollback", instance=None)])
    await rig.change(objects=[generated("upgrade", "pre-upgrade", instance=None), INVALID])
    assert await runs(kube) == ["rollback"]
    await rig.delete()

    async def collected():
        return await runs(kube) == []

    await eventually(collected, timeout=80)


async def test_the_very_same_hook_is_not_taken_for_ours_that_came_later_and_went(rig, kube, caplog):
    nameless = generated("x", "post-install", instance=None)
    last = hook(job("last"), "post-install")
    last["metadata"]["annotations"]["helm.sh/hook-weight"] = "1"
    objects = [hook(job("first"), "pre-install"), nameless, last]
    await rig.start()
    await kube.create(Kit("k", spec={"objects": objects}))
    waiting = await eventually(lambda: kube.get(Job, "first"), timeout=80)
    theirs = await kube.create(nameless)
    await finish(kube, waiting)
    waiting = await eventually(lambda: kube.get(Job, "last"), timeout=80)
    [ours] = [x for x in await kube.list(ConfigMap) if "of" in x["data"] and x != theirs]
    await kube.delete(ours)
    await finish(kube, waiting)
    await rig.quiet()
    name = theirs["metadata"]["name"]
    assert await kube.get(ConfigMap, name) == theirs
    assert f"nothing shows which release made {name}" in caplog.text


async def test_such_a_hook_is_left_if_the_watch_cannot_be_replayed(rig, kube, proxy, caplog):
    await rig.start(entry(watchDependentResources=False))
    with proxy.reject(410, times=None, verb="watch", resource="configmaps"):
        await rig.create(objects=[generated("x", instance=None)])
    [left] = [each["metadata"] for each in await kube.list(ConfigMap) if "of" in each["data"]]
    assert "ownerReferences" not in left
    assert f"nothing shows which release made {left['name']}" in caplog.text


@both_helms
async def test_the_annotation_beats_the_flag_and_waiting_hooks_hold_up_no_other_release(
    rig, kube, monkeypatch
):
    monkeypatch.setattr(slots, "IDLE_FOR", 0.2)
    await rig.start(processes=1, hook_timeout=0.5)
    for name, timeout in (("a", "0"), ("b", "2h")):
        spec = {"objects": [hook(job(name), "pre-install")]}
        await kube.create(Kit(name, annotations={TIMEOUT: timeout}, spec=spec))
    waiting = [await eventually(lambda n=name: kube.get(Job, n), timeout=80) for name in "ab"]
    await kube.create(Kit("hasty", spec={"objects": [hook(job("hasty"), "pre-install")]}))

    async def failure():
        return conditions(await kube.get(Kit, "hasty")).get("ReleaseFailed")

    assert "pre-install" in (await eventually(failure, timeout=80))["message"]
    for each in waiting:
        await finish(kube, each)
    await rig.quiet()
    assert [await rig.revisions(name) for name in "ab"] == [{1: "deployed"}] * 2


async def test_a_hook_cannot_be_given_longer_than_its_pass(rig, operate, kube, caplog):
    app = caulk.Operator("slow")
    chart, kits = Helm(app, program=rig.program.path).chart(KIT), app.controller(Kit)

    @kits.reconcile
    async def reconcile(kit, ctx):
        await chart.apply(ctx, {}, hook_timeout=360)

    @kits.finalize
    async def finalize(kit, ctx):
        await chart.uninstall(ctx)

    await operate(app, admin=True)
    await kube.create(Kit("k", spec={}))
    said = "a hook cannot have 360 s in a pass that has 300 s"
    await eventually(lambda: said in caplog.text, timeout=80)
    assert await rig.revisions() == {}
