"""What Helm itself would leave behind after an upgrade."""

import copy

from caulk.testing import eventually
from tests.helm.support import INVALID, Job, Kit, bind, both_helms, claim, conditions, hook, job
from tests.support import ConfigMap, Secret


@both_helms
async def test_an_upgrade_is_undone_though_a_bound_claim_cannot_be_replaced(rig, kube):
    await rig.start()
    await rig.create(objects=[claim("data")])
    await bind(kube, "data")
    kit = await rig.change(text="bad", objects=[claim("data"), ConfigMap("added"), INVALID])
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


async def test_so_does_what_an_interrupted_upgrade_made(rig, kube):
    await rig.start(settings={"shutdown_grace": 0})
    await rig.create()
    objects = [ConfigMap("added"), hook(job("slow"), "post-upgrade")]
    await kube.patch(Kit("k"), {"spec": {"objects": objects}})
    await eventually(lambda: kube.get(Job, "slow"), timeout=80)
    await rig.running.stop()
    await kube.patch(Kit("k"), {"spec": {"objects": None}})
    await rig.running.start()
    await rig.quiet()
    assert (await rig.revisions(), await kube.get(ConfigMap, "added")) == ({1: "deployed"}, None)


@both_helms
async def test_a_key_dropped_from_string_data_goes_and_one_that_was_added_stays(rig, kube):
    async def keys():
        return sorted((await kube.get(Secret, "s"))["data"])

    await rig.start()
    await rig.create(objects=[Secret("s", stringData={"dropped": "1", "kept": "2"})])
    await kube.patch(Secret("s"), {"stringData": {"theirs": "3"}})
    await rig.change(objects=[Secret("s", stringData={"kept": "2"})])
    assert await keys() == ["kept", "theirs"]
