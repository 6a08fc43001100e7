"""What Helm itself would leave behind after an upgrade."""

import copy

import pytest

from caulk.testing import eventually
from tests.helm.support import (
    INVALID,
    KIT,
    Job,
    Kit,
    bind,
    both_helms,
    claim,
    conditions,
    hook,
    job,
)
from tests.support import ConfigMap, Secret, gone


@both_helms
async def test_an_upgrade_is_undone_though_a_bound_claim_cannot_be_replaced(rig, kube):
    await rig.start()
    await rig.create(objects=[claim("data")])
    await bind(kube, "data")
    looked_up = claim("data", volumeName="volume")  # as Grafana's chart renders it in an upgrade
    kit = await rig.change(text="bad", objects=[looked_up, ConfigMap("added"), INVALID])
    assert "failed too" not in conditions(kit)["ReleaseFailed"]["message"]
    assert (await rig.data(), await kube.get(ConfigMap, "added")) == ({"text": "default"}, None)
    assert await rig.revisions() == {3: "deployed"}


@both_helms
async def test_what_could_not_be_undone_goes_with_the_next_upgrade(rig, kube):
    no_way_back = hook(copy.deepcopy(INVALID), "pre-rollback")
    added = [ConfigMap(name) for name in ("a-dropped", "a-taken", "a-wanted")]
    await rig.start()
    await rig.create(objects=[no_way_back])
    kit = await rig.change(objects=[*added, INVALID])
    assert "failed too" in conditions(kit)["ReleaseFailed"]["message"]
    taken = {"annotations": {"meta.helm.sh/release-name": "other"}}
    await kube.patch(ConfigMap("a-taken"), {"metadata": taken})
    wanted = await kube.get(ConfigMap, "a-wanted")

    kit = await rig.change(objects=[ConfigMap("a-wanted")])
    assert await kube.get(ConfigMap, "a-dropped") is None
    assert await kube.get(ConfigMap, "a-taken")
    assert (await kube.get(ConfigMap, "a-wanted"))["metadata"]["uid"] == wanted["metadata"]["uid"]
    assert not kit["metadata"].get("annotations")


@pytest.mark.parametrize("then", ["revert", "delete"])
async def test_what_an_interrupted_upgrade_made_goes_and_what_it_found_stays(rig, kube, then):
    helms = {"meta.helm.sh/release-name": "k", "meta.helm.sh/release-namespace": kube.namespace}
    labels = {"app.kubernetes.io/managed-by": "Helm"}
    await kube.create(ConfigMap("found", annotations=helms, labels=labels))
    await rig.start(settings={"shutdown_grace": 0})
    await rig.create()
    objects = [ConfigMap("added"), ConfigMap("found"), hook(job("slow"), "post-upgrade")]
    await kube.patch(Kit("k"), {"spec": {"objects": objects}})
    await eventually(lambda: kube.get(Job, "slow"), timeout=80)
    await rig.running.stop()
    if then == "revert":
        await kube.patch(Kit("k"), {"spec": {"objects": None}})
    else:
        await kube.delete(Kit("k"))
    await rig.running.start()
    await rig.quiet()
    await eventually(gone(kube, ConfigMap, "added"), timeout=80)
    assert await rig.revisions() == ({1: "deployed"} if then == "revert" else {})
    if then == "revert":
        assert (await kube.get(Job, "slow"))["metadata"].get("ownerReferences")
    else:
        await eventually(gone(kube, Job, "slow"), timeout=80)
    found = await kube.get(ConfigMap, "found")
    assert found and "ownerReferences" not in found["metadata"]


@both_helms
async def test_a_key_dropped_from_string_data_goes_and_one_that_was_added_stays(rig, kube):
    async def keys():
        return sorted((await kube.get(Secret, "s"))["data"])

    await rig.start()
    await rig.create(objects=[Secret("s", stringData={"dropped": "1", "kept": "2"})])
    await kube.patch(Secret("s"), {"stringData": {"theirs": "3"}})
    await rig.change(objects=[Secret("s", stringData={"kept": "2"})])
    assert await keys() == ["kept", "theirs"]


async def test_so_does_one_that_a_release_of_plain_helms_had(rig, kube):
    values = {"objects": [Secret("s", stringData={"dropped": "1", "kept": "2"})]}
    await rig.helm("install", "k", KIT, values=values)
    await rig.start()
    await rig.create(objects=[Secret("s", stringData={"kept": "2"})])
    assert list((await kube.get(Secret, "s"))["data"]) == ["kept"]
