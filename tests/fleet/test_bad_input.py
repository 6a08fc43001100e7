import dataclasses
import json
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import caulk
from caulk.fleet import Fleet, Probes, Secrets, connection
from caulk.fleet.kubeconfigs import LARGEST, Unavailable, read_untrusted
from caulk.formats import yaml
from caulk.kube.login import kubeconfig_schema
from caulk.testing import eventually
from tests.fleet.support import Node
from tests.support import Widget, condition, widget


async def test_each_bad_secret_marks_only_its_own_cluster_with_the_reason(rig, fake, tmp_path):
    ran = tmp_path / "ran"
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch"}
    token = tmp_path / "token"
    token.write_text("of-the-operator")
    bad = {
        "empty": ("", "is empty"),
        "malformed": ("clusters: [", "malformed"),
        "binary": (b"\x00\xff\xfe\x01", "binary"),
        "oversized": (fake.kubeconfig() + " " * LARGEST, "over the limit of 256 KiB"),
        "wide": ("a: [" + "1," * 100_000 + "]", "over the limit of 10,000 values"),
        "aliases": (f"a: &a [{'1,' * 200}]\nb: [{'*a,' * 200}]", "over the limit of 10,000 values"),
        "program": (fake.kubeconfig(user={"exec": {**plugin, "args": [str(ran)]}}), "a program"),
        "provider": (fake.kubeconfig(user={"auth-provider": {"name": "gcp"}}), "auth-provider"),
        "file": (fake.kubeconfig(user={"tokenFile": str(token)}), "names a local file"),
        "plain": (fake.kubeconfig(server=fake.url.replace("https", "http")), "not https"),
        "authority": (fake.kubeconfig(certificate_authority_data="AAAA"), "not a PEM certificate"),
        "header": (fake.kubeconfig(user={"token": "a\r\nX: y"}), "line break"),
    }
    for name, (content, _) in bad.items():
        await rig.enrol(name, content)
    await rig.enrol("keyless", fake.kubeconfig(), key="config")
    await rig.enrol("good", fake.kubeconfig(), key="kubeconfig")
    await rig.start()
    await rig.until_up("good")
    for name, (_, words) in {**bad, "keyless": ("", "no key 'value' or 'kubeconfig'")}.items():
        health = await rig.until_reason(name, "InvalidKubeconfig")
        assert health.healthy is False
        assert words in health.message
    assert not ran.exists()
    assert fake.authorizations == {"Bearer token-of-a"}
    assert "is empty" in condition(await rig.create(widget(text="empty"))).message


async def test_bad_credentials_that_are_swapped_in_make_a_pass_wait(rig, fake):
    async def ask(obj, ctx):
        await (await rig.remote(ctx, "a")).get(Node, "node-0", live=True)

    await rig.enrol("a", fake.kubeconfig())
    await rig.start(ask, fleet={"probes": Probes(interval=600)})
    await rig.until_up("a")
    [member] = rig.fleet._members.by_name.values()
    good = member._login
    await rig.enrol("a", fake.kubeconfig(user={"client-key-data": "AAAA"}))
    await eventually(lambda: member._login != good)
    await rig._kube.create(widget())
    assert "client-key is unusable" in (await rig.until_ready("ClusterUnreachable")).message


_TEXT = st.text("aA1[]:%.@/ \n\0é", max_size=12)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | _TEXT | _TEXT.map("https://{}".format),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXT, inner, max_size=2),
    max_leaves=3,
)


def _settings(shape):
    return st.dictionaries(st.sampled_from(shape.__struct_encode_fields__), _VALUES, max_size=2)


@given(_settings(kubeconfig_schema.ClusterFields), _settings(kubeconfig_schema.UserFields))
def test_no_kubeconfig_raises_or_yields_a_file_or_a_program(cluster, user):
    document = {
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": "https://a.invalid", **cluster}}],
        "users": [{"name": "a", "user": user}],
    }
    if not isinstance(login := read_untrusted(json.dumps(document), "it"), Unavailable):
        assert login.secure and login.exec_plugin is None
        assert not [each for each in dataclasses.astuple(login) if isinstance(each, Path)]


async def test_a_kubeconfig_without_a_token_is_not_lent_the_operators(rig, fake):
    await rig.enrol("a", fake.kubeconfig(user={"token": ""}))
    await rig.start()
    await rig.until_reason("a", "Unauthorized")
    assert fake.authorizations == {None}


@pytest.mark.parametrize(
    ("mood", "words"),
    [
        ("garbage", "not Kubernetes JSON"),
        ("endless line", "a line is over the limit of 1 MiB"),
        ("endless list", "its objects are over the limit of 0.125 MiB"),
    ],
)
@pytest.mark.parametrize("when", ["connecting", "connected"])
async def test_a_server_that_talks_nonsense_is_dropped_at_a_limit(
    rig, fake, fakes, monkeypatch, mood, words, when
):
    monkeypatch.setattr(connection, "MOST_CACHED", 128 * 1024)
    await rig.enrol("b", (await fakes("b")).kubeconfig())
    await rig.start(fleet={"limits": dataclasses.replace(Fleet.LIMITS, max_event=1024 * 1024)})
    if when == "connected":
        await rig.enrol("a", fake.kubeconfig())
        await rig.until_up("a")
    fake.mood = mood
    fake.cut_watches()
    await rig.enrol("a", fake.kubeconfig())
    assert words in (await rig.until_reason("a", "BadReply")).message
    await eventually(lambda: not fake.open)
    assert rig.health("b").connected
    fake.mood = "well"
    await rig.until_up("a")


async def test_a_server_that_pages_for_ever_is_asked_no_faster_than_the_rate(rig, fake):
    fake.mood, began = "pages for ever", time.monotonic()
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(fleet={"limits": dataclasses.replace(Fleet.LIMITS, burst=5)})
    await eventually(lambda: fake.counts["pages"] > 20)
    limited = fake.counts["requests"] - fake.counts["probes"]  # Probes have their own interval.
    assert limited <= 5 + Fleet.LIMITS.rate * (time.monotonic() - began)


async def test_an_object_reaches_only_the_clusters_of_its_namespace_unless_the_code_says_so(
    rig, fake, kube
):
    async def reach(obj, ctx):
        obj.status.seen = ",".join(map(str, rig.remote.clusters(ctx)))
        await rig.remote(ctx, obj.spec.text, namespace=obj.spec.extra.get("namespace"))

    class Elsewhere(caulk.fleet.Source):
        async def follow(self, roster):
            roster.put(caulk.fleet.Cluster("a", namespace="theirs"), fake.kubeconfig())

    await rig.start(reach, source=Elsewhere())
    for number, name in enumerate(["a", "theirs/a"]):
        made = await rig.create(widget(f"w{number}", text=name))
        assert (condition(made).reason, made.status.seen) == ("ClusterNotFound", "")
    made = await rig.create(widget(text="a", extra={"namespace": "theirs"}))
    assert condition(made).status == "True"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_kubeconfig_saved_on_windows_reads_like_a_clean_one(fake, encoding):
    clean = read_untrusted(fake.kubeconfig(), "it")
    document = json.loads(fake.kubeconfig())
    del document["current-context"]
    saved = yaml.dump_all([document]).replace("\n", "\r\n").encode(encoding)
    assert (read_untrusted(saved, "it"), clean.server) == (clean, fake.url)


def test_misuse_is_explained():
    app = caulk.Operator("widgets")
    widgets = app.controller(Widget)
    with pytest.raises(caulk.UsageError, match="every Secret would be taken"):
        Secrets(labels={})
    with pytest.raises(caulk.UsageError, match="takes a source"):
        Fleet(app, Secrets)
    fleet = Fleet(app, Secrets(labels="role"))
    with pytest.raises(caulk.UsageError, match="has a fleet already"):
        Fleet(app, Secrets(labels="role"))
    fleet.attach(widgets)
    with pytest.raises(caulk.UsageError, match="attached already"):
        fleet.attach(widgets)
    assert fleet.health() == {}
