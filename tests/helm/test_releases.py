import asyncio
import hashlib
import json
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import caulk
from caulk.cli.scaffold.chart_project import definition
from caulk.formats.yaml import load_all
from caulk.helm import capabilities
from caulk.sandbox.prometheus import labels, samples
from caulk.testing import eventually
from tests.helm.support import (
    KIT,
    Bolt,
    ClusterRole,
    Kit,
    P,
    both_helms,
    conditions,
    entry,
    hook,
    reasons,
)
from tests.runtime.serving.support import ask
from tests.support import ConfigMap, Event, Secret, gone


@both_helms
async def test_a_release_is_installed_upgraded_and_uninstalled(rig, kube, namespace):
    await rig.start()
    extras = [ClusterRole(namespace), Bolt("b"), hook(ConfigMap("hook"), "post-install")]
    kit = await rig.create(text="one", part={"text": "sub"}, objects=extras)

    assert reasons(kit) == {"Initialized": None, "Deployed": "InstallSuccessful"}
    assert conditions(kit)["Deployed"]["message"].strip() == "Notes of k"
    assert kit["metadata"]["finalizers"] == [f"{P}uninstall-release"]
    stored = await rig.helm("get", "manifest", "k")
    assert kit["status"]["deployedRelease"]["manifest"].strip() == stored.strip()
    assert await rig.data("part") == {"text": "sub"}
    near = [await kube.get(*each) for each in ((ConfigMap, "k"), (ConfigMap, "hook"), (Bolt, "b"))]
    for obj in (*near, *await rig.secrets()):
        assert [ref["uid"] for ref in obj["metadata"]["ownerReferences"]] == [
            kit["metadata"]["uid"]
        ]
    assert {obj["metadata"]["labels"][f"{P}chart"] for obj in near} == {"kit"}
    role = (await kube.get(ClusterRole, namespace))["metadata"]
    assert role["annotations"]["operator-sdk/primary-resource"] == f"{namespace}/k"
    assert role["annotations"]["operator-sdk/primary-resource-type"] == "Kit.helm.tests.caulk.dev"
    assert "ownerReferences" not in role

    kit = await rig.change(text=None, part=None)
    assert reasons(kit)["Deployed"] == "UpgradeSuccessful"
    assert (await rig.data(), await kube.get(ConfigMap, "part")) == ({"text": "default"}, None)
    assert await rig.revisions() == {2: "deployed"}
    [listed] = json.loads(await rig.helm("list", "--output=json"))
    assert (listed["name"], listed["status"]) == ("k", "deployed")

    await rig.delete()
    assert (await rig.revisions(), await kube.get(ClusterRole, namespace)) == ({}, None)
    await eventually(gone(kube, ConfigMap, "hook"))
    assert rig.app.statistics().watches == 1


async def test_at_rest_a_pass_makes_no_request_and_a_restart_no_write(rig, proxy, control_plane):
    # If Helm installed the chart's CRD here, the restart would find new capabilities, and render.
    crds = load_all(
        (Path(__file__).parent / "kit/crds/bolts.yaml").read_text(), source="bolts.yaml"
    )
    await asyncio.to_thread(control_plane.install, crds)
    await rig.start()
    await rig.create(random=True)
    assert rig.helm_requests

    proxy.clear()
    await rig.wake()
    assert list(proxy.requests) == []

    await rig.running.stop()
    await rig.running.start()
    await rig.quiet()
    assert (rig.helm_requests, list(proxy.writes)) == ([], [])


@both_helms
async def test_a_release_made_elsewhere_is_taken_over_without_a_revision_or_a_hook(rig, kube):
    values = {"random": True, "objects": [hook(ConfigMap("hook"), "post-upgrade")]}
    await rig.helm("install", "k", KIT, values=values)
    before = await rig.data()
    await rig.start()
    kit = await rig.create(**values)

    assert reasons(kit)["Deployed"] == "InstallSuccessful"
    assert await rig.revisions() == {1: "deployed"}
    assert (await rig.data(), await kube.get(ConfigMap, "hook")) == (before, None)
    assert (await kube.get(ConfigMap, "k"))["metadata"]["labels"][f"{P}chart"] == "kit"
    assert json.loads(await rig.helm("get", "values", "k", "--output=json")) == values


async def test_a_release_that_differs_is_upgraded_whether_found_or_changed_by_hand(rig):
    await rig.helm("install", "k", KIT, values={"text": "theirs"})
    await rig.start()
    await rig.create(text="ours")
    assert (await rig.data(), await rig.revisions()) == ({"text": "ours"}, {2: "deployed"})

    await rig.helm("upgrade", "k", KIT, values={"text": "by hand"})
    await rig.quiet()
    assert (await rig.data(), await rig.revisions()) == ({"text": "ours"}, {4: "deployed"})


async def test_a_release_that_another_has_upgraded_to_what_is_wanted_is_taken_back(rig, kube):
    await rig.start()
    await rig.create(text="old")
    await rig.running.stop()
    await kube.patch(Kit("k"), {"spec": {"text": "new"}})
    await rig.helm("upgrade", "k", KIT, values={"text": "new"})
    await rig.running.start()
    await rig.quiet()
    assert await rig.revisions() == {2: "deployed"}


@both_helms
async def test_names_and_values_are_only_data(rig, kube):
    text = "--set=a,b={c} $(id) `id` \\ \"'\n\x7f\x85\u2028 \U0001f600 y\n\n"
    numbers = {"--a.b,c=[0]\\ é": 10000000, "list": [[-3000000], {"x": 0}], "half": 0.5}
    await rig.start(entry(overrideValues={"text": text}))
    await rig.create("y", text="weaker", numbers=numbers)
    printed = "map[--a.b,c=[0]\\ é:10000000 half:0.5 list:[[-3000000] map[x:0]]]"
    values = json.loads(await rig.helm("get", "values", "y", "--output=json"))
    assert (values["text"], await rig.data("y")) == (text, {"text": text, "numbers": printed})


async def test_overrides_are_announced_and_can_be_suppressed(rig, kube):
    await rig.start(entry(overrideValues={"text": "hush"}), suppress_overrides=True)
    await rig.create()
    [event] = await kube.list(Event)
    assert (event["type"], event["reason"]) == ("Warning", "OverrideValuesInUse")
    assert event["source"]["component"] == "kit-controller"
    assert event["message"] == 'Chart value "text" overridden to "****" by operator\'s watches.yaml'


async def test_a_name_too_long_for_helm_gets_a_release_of_its_own(rig, kube):
    await rig.start()
    kits = [await rig.create("n" * 200 + end, text=end) for end in "ab"]
    names = [kit["status"]["deployedRelease"]["name"] for kit in kits]
    assert names[0] == "n" * 42 + "-" + hashlib.sha256(b"n" * 200 + b"a").hexdigest()[:10]
    assert [(await rig.data(name))["text"] for name in names] == ["a", "b"]


@both_helms
async def test_a_chart_may_render_nothing(rig):
    await rig.start()
    assert reasons(await rig.create(empty=True))["Deployed"] == "InstallSuccessful"
    await rig.delete()


async def test_rendered_secrets_stay_out_of_the_status(rig):
    await rig.start()
    kit = await rig.create(objects=[Secret("s", stringData={"password": "hunter2"})])
    shown = load_all(kit["status"]["deployedRelease"]["manifest"], source="status")
    assert [each["kind"] for each in shown] == ["ConfigMap"]


async def test_a_selector_limits_which_objects_get_a_release(rig, kube):
    await rig.start(entry(selector={"matchLabels": {"chosen": True}}))
    await kube.create(Kit("chosen", labels={"chosen": "true"}, spec={}))
    assert "status" not in await rig.create("other")
    assert await rig.revisions("chosen") == {1: "deployed"}


async def test_with_server_dry_runs_a_lookup_is_followed_each_period(rig, kube):
    await rig.start(entry(dryRunOption="server", reconcilePeriod="1h"))
    await rig.create(look="other")
    await kube.create(ConfigMap("other", data={"text": "here"}))
    await rig.wake()
    assert (await rig.data())["found"] == "nothing"

    await kube.patch(Kit("k"), {"metadata": {"annotations": {f"{P}reconcile-period": "200ms"}}})

    async def followed():
        return (await rig.data())["found"] == "here"

    await eventually(followed, timeout=80)


async def test_a_chart_is_rendered_again_when_the_cluster_gains_an_api(rig, kube, monkeypatch):
    monkeypatch.setattr(capabilities, "MAX_AGE", 0)
    late = caulk.Kind(f"{kube.namespace}.caulk.dev/v1", "Late")
    await rig.start()
    await rig.create(api=late.api_version)
    assert (await rig.data())["served"] == "false"
    crd = await kube.create(definition(late))

    async def noticed():
        await rig.wake()
        return (await rig.data())["served"] == "true"

    await eventually(noticed, timeout=80)
    await rig.running.stop()
    await kube.delete(crd)


async def test_operator_sdks_own_metrics_are_served(rig, namespace):
    async def scraped():
        return samples((await ask(rig.running.addresses["metrics"], "/metrics")).text)

    await rig.start(settings={"metrics_address": "127.0.0.1:0", "metrics_secure": False})
    kit = await rig.create()
    [(about, one)] = (await scraped())["helm_operator_build_info"].items()
    assert (labels(about), one) == ({"commit": "unknown", "version": version("caulk")}, 1)
    [(series, at)] = (await scraped())["resource_created_at_seconds"].items()
    named = {
        "group": Kit.group,
        "version": "v1",
        "kind": "Kit",
        "namespace": namespace,
        "name": "k",
    }
    assert labels(series) == {**named, "controller": "kit"}
    assert at == datetime.fromisoformat(kit["metadata"]["creationTimestamp"]).timestamp()
    await rig.delete()
    assert "resource_created_at_seconds" not in await scraped()
