import json

import pytest

import caulk
from caulk.fleet import Cluster, Contexts, Source
from caulk.fleet.sources import contexts
from caulk.testing import eventually
from tests.support import widget


async def test_a_source_of_ones_own_and_a_namesake_that_inherits_nothing(rig, fake):
    rosters = []

    class Inventory(Source):
        async def follow(self, roster):
            rosters.append(roster)
            roster.put(Cluster("a", uid="first"), fake.kubeconfig())

    await rig.start(source=Inventory())
    assert (await rig.create(widget(text="a"))).status.count == 3
    [roster] = rosters

    roster.put(Cluster("a", uid="first", labels={"new": "label"}), fake.kubeconfig())
    assert rig.health("a").connected
    roster.put(Cluster("a", uid="second"), fake.kubeconfig())
    assert (rig.health("a").connected, rig.health("a").last_success) == (False, None)
    await rig.until_up("a")
    assert fake.counts["discoveries"] == 2

    roster.remove("a")
    await rig.until_ready("ClusterNotFound")


async def test_a_source_that_fails_stops_the_operator_with_its_error(rig, tmp_path):
    with pytest.raises(caulk.ConfigError, match="cannot read the kubeconfig"):
        await rig.start(source=Contexts(tmp_path / "absent"))


async def test_the_contexts_of_a_file_are_followed_and_survive_its_being_broken(
    rig, fake, fakes, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(contexts, "INTERVAL", 0.02)
    (tmp_path / "token").write_text("token-of-a")
    first = json.loads(fake.kubeconfig(user={"token": "", "tokenFile": "token"}))
    first["contexts"].append({"name": "arn:aws:eks/broken", "context": {"cluster": "absent"}})
    file = tmp_path / "kubeconfig"
    file.write_text(json.dumps(first))
    await rig.start(source=Contexts(file))
    assert (await rig.create(widget(text="a"))).status.count == 3
    assert "no cluster 'absent'" in rig.health("arn:aws:eks/broken").message

    file.write_text("")
    await eventually(lambda: "Keeping the clusters as they were" in caplog.text)
    assert rig.health("a").connected

    file.write_text((await fakes("b")).kubeconfig())
    await rig.until_up("b")
    assert list(rig.fleet.health()) == ["b"]
