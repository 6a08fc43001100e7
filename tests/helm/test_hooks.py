import pytest

import caulk
from caulk.helm.process import slots
from caulk.testing import eventually
from tests.helm.support import ClusterRole, Job, Kit, both_helms, conditions, finish, hook, job
from tests.support import ConfigMap, Secret, gone

Account = caulk.Kind("v1", "ServiceAccount")
TIMEOUT = "helm.caulk.dev/hook-timeout"


async def until_collector_is_done(kube):
    async def done():
        return not {"foregroundDeletion", "orphan"} & {
            *(await kube.get(Kit, "k"))["metadata"]["finalizers"]
        }

    await eventually(done, timeout=80)


@pytest.mark.parametrize(("series", "down"), [("3", True), ("4", False)])
async def test_delete_hooks_run_when_the_deletion_is_in_the_foreground(rig, kube, namespace, down):
    objects = [hook(job("last"), "pre-delete"), Account("hooks"), ClusterRole(namespace)]
    await rig.start()
    await rig.create(objects=objects)
    if down:
        await rig.running.stop()
    await kube.delete(Kit("k"), propagation="Foreground")
    if down:
        await until_collector_is_done(kube)
        await rig.running.start()
    last = await eventually(lambda: kube.get(Job, "last"), timeout=80)
    for needed in (last, await kube.get(Account, "hooks")):
        assert "ownerReferences" not in needed["metadata"]
    assert await kube.get(ClusterRole, namespace)

    await finish(kube, last)
    for kind, name in ((Kit, "k"), (Job, "last"), (Account, "hooks"), (ClusterRole, namespace)):
        await eventually(gone(kube, kind, name), timeout=80)
    assert await kube.list(Secret) == []


async def test_no_delete_hook_runs_for_a_release_that_was_orphaned_unseen(rig, kube, namespace):
    """It has no object in its own namespace that could show what happened."""
    objects = [hook(ConfigMap("last"), "pre-delete"), ClusterRole(namespace)]
    await rig.start()
    await rig.create(empty=True, objects=objects)
    await rig.running.stop()
    await kube.delete(Kit("k"), propagation="Orphan")
    await until_collector_is_done(kube)
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert (await kube.list(ConfigMap), await rig.revisions()) == ([], {1: "deployed"})
    assert len(await kube.list(Secret)) == 1
    assert await kube.get(ClusterRole, namespace)
    await kube.delete(ClusterRole(namespace))


@both_helms
async def test_only_the_last_run_of_a_hook_with_a_generated_name_is_kept(rig, kube):
    notes = {"helm.sh/hook": "pre-install,pre-upgrade", "helm.sh/hook-delete-policy": "hook-failed"}
    metadata = {"generateName": "run-", "annotations": notes}
    generated = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}

    async def runs():
        return sorted(
            each["data"]["of"] for each in await kube.list(ConfigMap) if "of" in each["data"]
        )

    await rig.start()
    await kube.create({**generated, "data": {"of": "another release"}})
    await rig.create(objects=[{**generated, "data": {"of": "install"}}])
    await rig.change(objects=[{**generated, "data": {"of": "upgrade"}}])
    assert await runs() == ["another release", "upgrade"]
    await rig.delete()

    async def collected():
        return await runs() == ["another release"]

    await eventually(collected, timeout=80)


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
