"""Whatever a pass does to its status, the patch does that and no more."""

import copy
import json

from hypothesis import given
from hypothesis import strategies as st

import caulk
from caulk.formats.merge_patch import merged
from caulk.kube.codec import decode
from caulk.kube.wire import Document, Meta
from caulk.runtime.state.secrets import SeenSecrets
from caulk.runtime.verbs.status import StatusChanges

scalars = st.integers(0, 2) | st.booleans() | st.sampled_from(["", "x"])
keys = st.sampled_from("abc")
values = st.recursive(
    scalars,
    lambda inner: st.lists(scalars, max_size=2) | st.dictionaries(keys, inner),
    max_leaves=5,
)
statuses = st.dictionaries(keys, values)


def document(status):
    return Document(Meta(), json.dumps({"status": status}).encode())


@given(before=statuses, after=statuses, theirs=st.dictionaries(st.sampled_from("xy"), values))
def test_a_patch_makes_the_passs_changes_keeps_others_and_is_needed_once(before, after, theirs):
    obj, status = {"status": copy.deepcopy(before)}, StatusChanges(1, SeenSecrets(), defined=False)
    status.follow(obj)
    obj["status"] = after

    stored = before | theirs
    patch = status.patch(document(stored), observed=True)
    result = merged({"status": stored}, patch or {})["status"]
    assert json.dumps(result, sort_keys=True) == json.dumps(after | theirs, sort_keys=True)
    assert status.patch(document(result), observed=True) is None


class Peer(caulk.Model):
    name: str = ""
    problem: str = ""


class Standing(caulk.Model):
    count: int = 0
    leader: Peer = caulk.field(default_factory=Peer)
    peers: list[Peer] = []
    zones: dict[str, Peer] = {}


class Ring(caulk.Resource, api="tests.caulk.dev/v1"):
    status: Standing


def test_a_status_that_is_built_anew_does_not_erase_the_defaults_that_the_server_filled_in():
    a = {"name": "a", "problem": ""}
    stored = {"count": 0, "leader": {"name": "", "problem": ""}, "peers": [a], "zones": {"z": a}}
    ring = decode(Ring, json.dumps({"metadata": {"name": "r"}, "status": stored}).encode())
    status = StatusChanges(1, SeenSecrets(), defined=False)
    status.follow(ring)

    ring.status = Standing(peers=[Peer(name="a")], zones={"z": Peer(name="a")})
    assert status.patch(document(stored), observed=True) is None
    ring.status.count = 2
    assert status.patch(document(stored), observed=True) == {"status": {"count": 2}}


def test_hiding_leaves_alone_the_items_that_others_put_in_a_list():
    secrets = SeenSecrets([b'{"stringData": {"password": "redis"}}'])
    stored = {"peers": [{"url": "redis://theirs"}]}
    obj, status = {"status": copy.deepcopy(stored)}, StatusChanges(1, secrets, defined=False)
    status.follow(obj)
    obj["status"]["peers"].append({"url": "redis://ours"})
    peers = status.patch(document(stored), observed=True)["status"]["peers"]
    assert peers == [{"url": "redis://theirs"}, {"url": "[secret]://ours"}]
    assert status.altered == {"status.peers[].url"}
