"""What must survive Helm, which deletes by name alone, and the garbage collector."""

import pytest

from caulk.testing import eventually
from tests.helm.support import (
    INVALID,
    KIT,
    Job,
    Kit,
    both_helms,
    conditions,
    finish,
    hook,
    job,
    reasons,
)
from tests.support import ConfigMap, delete_orphaning, gone


async def metadata(kube, name):
    return (await kube.get(ConfigMap, name))["metadata"]


async def is_free(kube, name, uid):
    """It is that very object still, and garbage collection has no hold on it."""
    found = await metadata(kube, name)
    return (found["uid"], found.get("ownerReferences")) == (uid, None)


def uid_of(obj):
    return obj["metadata"]["uid"]


@both_helms
async def test_undoing_an_install_spares_a_namesake_made_while_a_hook_ran(rig, kube):
    objects = [hook(job("slow"), "pre-install"), ConfigMap("shared")]
    await rig.start()
    await kube.create(Kit("k", spec={"objects": objects}))
    slow = await eventually(lambda: kube.get(Job, "slow"), timeout=80)
    theirs = await kube.create(ConfigMap("shared"))
    await finish(kube, slow)
    await rig.quiet()
    assert "already exists" in conditions(await kube.get(Kit, "k"))["ReleaseFailed"]["message"]
    assert await kube.get(ConfigMap, "k") is None
    assert await is_free(kube, "shared", uid_of(theirs))


@both_helms
async def test_a_rollback_removes_what_the_upgrade_made_and_not_what_it_found(rig, kube):
    helms = {"meta.helm.sh/release-name": "k", "meta.helm.sh/release-namespace": kube.namespace}
    labels = {"app.kubernetes.io/managed-by": "Helm"}
    found = await kube.create(ConfigMap("found", annotations=helms, labels=labels))
    await rig.start()
    await rig.create(objects=[ConfigMap("dropped")])
    kit = await rig.change(objects=[ConfigMap("found"), ConfigMap("made"), INVALID])
    assert "failed too" not in conditions(kit)["ReleaseFailed"]["message"]
    assert await is_free(kube, "found", uid_of(found))
    assert await kube.get(ConfigMap, "made") is None
    assert await kube.get(ConfigMap, "dropped")


async def test_an_upgrade_lets_go_of_what_has_moved_or_is_to_be_kept(rig, kube):
    notes = {
        "moved": {"meta.helm.sh/release-name": "other"},
        "kept": {"helm.sh/resource-policy": "keep"},
    }
    await rig.start()
    await rig.create(objects=[ConfigMap(name) for name in (*notes, "dropped")])
    uids = {
        name: uid_of(await kube.patch(ConfigMap(name), {"metadata": {"annotations": note}}))
        for name, note in notes.items()
    }
    await rig.quiet()
    assert await is_free(kube, "kept", uids["kept"])

    assert reasons(await rig.change(objects=[]))["Deployed"] == "UpgradeSuccessful"
    assert [await is_free(kube, *each) for each in uids.items()] == [True, True]
    assert await kube.get(ConfigMap, "dropped") is None


async def test_a_namesake_that_replaced_an_object_is_neither_seized_nor_deleted(rig, kube):
    await rig.start()
    await rig.create(objects=[ConfigMap("controlled"), ConfigMap("bare")])
    await rig.running.stop()
    boss = {"apiVersion": "v1", "kind": "ConfigMap", "name": "boss", "controller": True}
    boss["uid"] = uid_of(await kube.create(ConfigMap("boss")))
    await kube.delete(ConfigMap("controlled"))
    await kube.create(ConfigMap("controlled", metadata={"ownerReferences": [boss]}))
    await rig.running.start()
    await rig.quiet()
    said = conditions(await kube.get(Kit, "k"))["Irreconcilable"]["message"]
    assert "belongs to ConfigMap boss" in said

    await rig.running.stop()
    await kube.delete(ConfigMap("bare"))
    bare = await kube.create(ConfigMap("bare"))
    await kube.delete(Kit("k"))
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert await kube.get(ConfigMap, "k") is None
    assert await is_free(kube, "bare", uid_of(bare))
    assert (await metadata(kube, "controlled"))["ownerReferences"] == [boss]


@pytest.mark.parametrize("spec", [{"refuse": "this"}, {"objects": [INVALID]}])
async def test_a_release_outlives_an_object_that_failed_to_take_it_over(rig, kube, spec):
    await rig.helm("install", "k", KIT)
    uid = (await metadata(kube, "k"))["uid"]
    await rig.start()
    assert "Deployed" not in reasons(await rig.create(**spec))
    await rig.delete()
    assert await is_free(kube, "k", uid)
    [secret] = await rig.secrets()
    assert "ownerReferences" not in secret["metadata"]


async def test_an_object_whose_namesake_release_may_not_be_read_can_be_deleted(rig, proxy):
    await rig.helm("install", "k", KIT)
    proxy.reject(403, resource="configmaps", times=None)
    await rig.start()
    assert "Deployed" not in reasons(await rig.create(text="other"))
    await rig.delete()
    assert await rig.revisions() == {1: "deployed"}


async def test_a_release_of_operator_sdks_is_the_objects_even_if_its_upgrade_fails(rig, kube):
    """operator-sdk leaves an owner reference on the Secret, which a rollback does not copy."""
    kit = await kube.create(Kit("k", spec={"objects": [INVALID]}))
    await rig.helm("install", "k", KIT)
    owner = {"apiVersion": Kit.api_version, "kind": "Kit", "name": "k", "uid": uid_of(kit)}
    await kube.patch(*await rig.secrets(), {"metadata": {"ownerReferences": [owner]}})
    await rig.start()
    assert await rig.revisions() == {3: "deployed"}
    await rig.delete()
    assert (await rig.revisions(), await kube.get(ConfigMap, "k")) == ({}, None)


async def test_a_release_orphaned_unseen_stays_and_a_rollback_cannot_doom_it(rig, kube):
    async def orphaned():
        return "orphan" not in (await kube.get(Kit, "k"))["metadata"]["finalizers"]

    await rig.start()
    await rig.create()
    uid = (await metadata(kube, "k"))["uid"]
    await rig.running.stop()
    await delete_orphaning(kube, Kit("k"))
    await eventually(orphaned, timeout=80)
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    await rig.helm("rollback", "k", "1")
    assert await is_free(kube, "k", uid)


async def test_a_rollback_does_not_hand_objects_to_an_owner_that_has_gone(rig, kube):
    """As after a restore from a backup, which gives the object a new UID."""
    await rig.start()
    await rig.create()
    uid = (await metadata(kube, "k"))["uid"]
    await rig.running.stop()
    await kube.patch(Kit("k"), {"metadata": {"finalizers": None}})
    await delete_orphaning(kube, Kit("k"))
    await eventually(gone(kube, Kit, "k"), timeout=80)
    await rig.running.start()
    assert reasons(await rig.create(objects=[INVALID]))["ReleaseFailed"] == "UpgradeError"
    assert await is_free(kube, "k", uid)

    kit = await rig.change(objects=[])
    assert (await metadata(kube, "k"))["ownerReferences"][0]["uid"] == uid_of(kit)


async def test_a_release_orphaned_while_helm_is_at_work_stays(rig, kube):
    async def orphaned():
        return "orphan" not in (await kube.get(Kit, "k"))["metadata"]["finalizers"]

    await rig.start()
    await kube.create(Kit("k", spec={"objects": [hook(job("slow"), "post-install")]}))
    slow = await eventually(lambda: kube.get(Job, "slow"), timeout=80)
    uid = (await metadata(kube, "k"))["uid"]
    await delete_orphaning(kube, Kit("k"))
    await eventually(orphaned, timeout=80)
    await finish(kube, slow)
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert await is_free(kube, "k", uid)
    [secret] = await rig.secrets()
    assert "ownerReferences" not in secret["metadata"]


async def test_an_object_named_like_a_long_names_release_does_not_get_it(rig):
    await rig.start()
    name = (await rig.create("n" * 60))["status"]["deployedRelease"]["name"]
    assert "duplicate" in conditions(await rig.create(name))["Irreconcilable"]["message"]
    await rig.delete(name)
    assert await rig.revisions(name) == {1: "deployed"}
