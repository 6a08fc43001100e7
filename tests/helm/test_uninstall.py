import copy
import json

import pytest

from caulk.helm.release.outside_objects import ANNOTATION
from caulk.testing import eventually
from tests.helm.support import INVALID, ClusterRole, Kit, P, hook, reasons
from tests.support import ConfigMap, delete_orphaning, gone, names


@pytest.mark.parametrize("damage", ["lost", "garbled"])
async def test_everything_goes_without_the_secret_but_copies_and_kept_objects(
    rig, kube, namespace, elsewhere, damage
):
    kept = ConfigMap("kept", annotations={"helm.sh/resource-policy": "keep"})
    await rig.start()
    await rig.create(objects=[ClusterRole(namespace), ConfigMap("far", namespace=elsewhere), kept])
    await kube.patch(Kit("k"), {"metadata": {"annotations": None}})
    await rig.quiet()
    await rig.running.stop()
    far = (await kube.get(ConfigMap, "far", namespace=elsewhere))["metadata"]
    marks = {"labels": far["labels"], "annotations": far["annotations"]}
    await kube.create(ConfigMap("copy", namespace=elsewhere, **marks))
    [secret] = await rig.secrets()
    if damage == "lost":
        await kube.delete(secret)
    else:
        await kube.patch(secret, {"data": {"release": "AAAA"}})
    await kube.delete(Kit("k"))
    await rig.running.start()

    await eventually(gone(kube, ConfigMap, "k"))
    assert await kube.get(ClusterRole, namespace) is None
    assert names(await kube.list(ConfigMap, namespace=elsewhere)) == ["copy"]
    assert await kube.get(ConfigMap, "kept")


async def test_naming_an_object_in_the_annotation_does_not_get_it_deleted(rig, kube, elsewhere):
    await kube.create(ConfigMap("victim", namespace=elsewhere))
    await kube.create(ConfigMap("near"))
    await rig.start()
    await rig.create()
    await rig.running.stop()
    rows = [["v1", "ConfigMap", elsewhere, "victim"], ["v1", "ConfigMap", kube.namespace, "near"]]
    await kube.patch(Kit("k"), {"metadata": {"annotations": {ANNOTATION: json.dumps(rows)}}})
    await kube.delete(Kit("k"))
    await rig.running.start()
    await eventually(gone(kube, Kit, "k"), timeout=80)
    assert await kube.get(ConfigMap, "victim", namespace=elsewhere)
    assert await kube.get(ConfigMap, "near")


async def test_uninstall_wait_holds_the_finalizer_until_the_objects_are_gone(rig, kube):
    slow = ConfigMap("slow", metadata={"finalizers": ["example.com/slow"]})
    await rig.start()
    await rig.create(annotations={f"{P}uninstall-wait": "true"}, objects=[slow])
    await kube.delete(Kit("k"))
    await rig.quiet()
    assert await kube.get(ConfigMap, "k") is None
    assert await kube.get(Kit, "k")

    await kube.patch(ConfigMap("slow"), {"metadata": {"finalizers": None}})
    await eventually(gone(kube, Kit, "k"))
    assert await rig.revisions() == {}


async def test_the_legacy_finalizer_is_released_and_the_status_says_uninstalled(rig, kube):
    await rig.start()
    finalizers = ["uninstall-helm-release", "example.com/other"]
    await kube.create(Kit("k", metadata={"finalizers": finalizers}, spec={}))
    await rig.quiet()
    await kube.delete(Kit("k"))
    await rig.quiet()
    kit = await kube.get(Kit, "k")
    assert kit["metadata"]["finalizers"] == ["example.com/other"]
    assert reasons(kit)["Deployed"] == "UninstallSuccessful"
    assert "deployedRelease" not in kit["status"]


async def test_a_failing_delete_hook_is_reported_and_deletes_nothing(rig, kube):
    await rig.start()
    await rig.create(objects=[hook(copy.deepcopy(INVALID), "pre-delete")])
    await kube.delete(Kit("k"))
    await rig.quiet()
    assert reasons(await kube.get(Kit, "k"))["ReleaseFailed"] == "UninstallError"
    assert await rig.data()


async def test_deleting_with_orphan_leaves_the_release(rig, kube):
    await rig.start()
    await rig.create()
    await delete_orphaning(kube, Kit("k"))
    await eventually(gone(kube, Kit, "k"))
    assert (await rig.data(), await rig.revisions()) == ({"text": "default"}, {1: "deployed"})
