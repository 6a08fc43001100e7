from caulk.helm.release import dependents
from caulk.runtime.state.write_history import STREAK
from caulk.testing import eventually
from tests.helm.support import (
    KIT,
    Claim,
    ClusterRole,
    Kit,
    NetworkPolicy,
    P,
    bind,
    both_helms,
    claim,
    conditions,
    entry,
    reasons,
)
from tests.support import ConfigMap, Deployment, Event, Secret, Service, writes

CLIENT_SIDE = {3: [], 4: ["--server-side=false"]}


def deployment():
    pod = {"containers": [{"name": "main", "image": "a", "resources": {"limits": {"cpu": 0.5}}}]}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": pod}
    spec = {"replicas": 2, "selector": {"matchLabels": {"a": "b"}}, "template": template}
    return Deployment("d", spec=spec)


async def test_every_dependent_is_repaired_without_helm(rig, kube, proxy, namespace, elsewhere):
    rules = [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]
    far = ConfigMap("far", namespace=elsewhere, data={"a": "b"})
    listed = {"apiVersion": "v1", "kind": "List", "items": [Secret("s", stringData={"a": "b"})]}
    await rig.start()
    await rig.create(text="kept", objects=[ClusterRole(namespace, rules=rules), far, listed])
    proxy.clear()

    await kube.patch(ConfigMap("k"), {"data": {"text": "edited", "added": "stays"}})
    await kube.patch(ClusterRole(namespace), {"rules": [*rules, {**rules[0], "verbs": ["*"]}]})
    await kube.patch(Secret("s"), {"metadata": {"labels": None}, "data": None})
    await kube.delete(far)
    await rig.quiet()

    assert await rig.data() == {"text": "kept", "added": "stays"}
    assert (await kube.get(ClusterRole, namespace))["rules"] == rules
    secret = await kube.get(Secret, "s")
    assert (secret["data"], secret["metadata"]["labels"][f"{P}chart"]) == ({"a": "Yg=="}, "kit")
    again = await kube.get(ConfigMap, "far", namespace=elsewhere)
    assert again["metadata"]["annotations"]["meta.helm.sh/release-name"] == "k"
    assert rig.helm_requests == []
    await rig.delete()


async def test_a_sidecar_stays_and_a_change_of_status_costs_no_request(rig, kube, proxy):
    await rig.start()
    await rig.create(objects=[deployment()])
    containers = [{"name": "sidecar", "image": "s"}, {"name": "main", "image": "edited"}]
    edit = {"replicas": 5, "template": {"spec": {"containers": containers}}}
    await kube.patch(Deployment("d"), {"spec": edit})
    await rig.quiet()
    spec = (await kube.get(Deployment, "d"))["spec"]
    images = [each["image"] for each in spec["template"]["spec"]["containers"]]
    assert (spec["replicas"], images) == (2, ["s", "a"])

    proxy.clear()
    await kube.patch(Deployment("d"), {"status": {"replicas": 2}}, subresource="status")
    await rig.quiet()
    assert list(proxy.requests) == []


async def test_an_addition_that_clashes_with_what_returns_gives_way(rig, kube):
    await rig.start()
    await rig.create(objects=[Service("s", spec={"ports": [{"name": "http", "port": 80}]})])
    ports = [{"name": "renamed", "port": 80}, {"name": "added", "port": 90}]
    await kube.patch(Service("s"), {"spec": {"ports": ports}})
    await rig.quiet()
    ports = (await kube.get(Service, "s"))["spec"]["ports"]
    assert [port["name"] for port in ports] == ["http", "added"]
    [event] = [each for each in await kube.list(Event) if each["reason"] == "FieldsRemoved"]
    assert event["message"].endswith(": spec.ports[name=renamed,port=80]")


async def test_a_default_that_excludes_a_declared_field_gives_way(rig, kube, monkeypatch, caplog):
    """The object's own controller answers the edit in the middle of the repair, as is usual."""
    read_managers = dependents.read_managers

    async def interrupted(*arguments):
        await kube.patch(Deployment("d"), {"metadata": {"annotations": {"revision": "2"}}})
        return await read_managers(*arguments)

    declared = deployment()
    declared["spec"]["strategy"] = {"type": "Recreate"}
    await rig.start()
    await rig.create(objects=[declared])
    monkeypatch.setattr(dependents, "read_managers", interrupted)
    await kube.patch(Deployment("d"), {"spec": {"strategy": None, "minReadySeconds": 5}})
    await rig.quiet()
    spec = (await kube.get(Deployment, "d"))["spec"]
    assert (spec["strategy"], spec["minReadySeconds"]) == ({"type": "Recreate"}, 5)
    assert "cannot repair" not in caplog.text
    assert "Irreconcilable" not in conditions(await kube.get(Kit, "k"))


@both_helms
async def test_an_empty_rule_returns_and_what_the_cluster_fills_in_stays(rig, kube, namespace):
    deny = NetworkPolicy(
        "deny", spec={"podSelector": {}, "policyTypes": ["Ingress"], "ingress": []}
    )
    gathers = {"clusterRoleSelectors": [{"matchLabels": {namespace: "true"}}]}
    role = ClusterRole(namespace, aggregationRule=gathers, rules=[])
    service = Service("s", spec={"clusterIP": "", "ports": [{"port": 80}]})
    values = {"objects": [deny, claim("data", volumeName=""), role, service]}
    await rig.helm("install", "k", KIT, *CLIENT_SIDE[rig.program.major], values=values)
    await rig.start()
    await rig.create(**values)
    await bind(kube, "data")
    await kube.patch(deny, {"spec": {"ingress": [{}]}})
    await rig.quiet()
    assert "ingress" not in (await kube.get(NetworkPolicy, "deny"))["spec"]
    assert reasons(await kube.get(Kit, "k")) == {
        "Initialized": None,
        "Deployed": "InstallSuccessful",
    }

    for text in ("from the manifest that was found", "from our own"):
        kit = await rig.change(text=text)
        assert reasons(kit) == {"Initialized": None, "Deployed": "UpgradeSuccessful"}
    assert (await kube.get(Claim, "data"))["spec"]["volumeName"] == "volume"
    await rig.delete()


async def test_a_field_that_is_refused_holds_up_no_other(rig, kube):
    declared = deployment()
    declared["spec"]["strategy"] = {"type": "Recreate"}
    await rig.start()
    await rig.create(objects=[declared])

    async def edit(**more):
        pod = {"containers": [{"name": "main", "image": "edited"}]}
        edited = {"strategy": {"type": "RollingUpdate"}, "template": {"spec": pod}, **more}
        await kube.patch(Deployment("d"), {"spec": edited})

    async def repaired():
        spec = (await kube.get(Deployment, "d"))["spec"]
        image = spec["template"]["spec"]["containers"][0]["image"]
        return (spec["strategy"], image) == ({"type": "Recreate"}, "a")

    await edit()
    await rig.quiet()
    assert await repaired()
    assert "Irreconcilable" not in conditions(await kube.get(Kit, "k"))

    # The selector is immutable, so it can differ only in an object that was made anew.
    await rig.running.stop()
    await kube.delete(declared)
    declared["spec"]["selector"] = {"matchExpressions": [{"key": "a", "operator": "Exists"}]}
    declared["spec"]["strategy"] = {}
    await kube.create(declared)
    await edit()
    await rig.running.start()
    await rig.quiet()
    assert await repaired()
    assert "immutable" in conditions(await kube.get(Kit, "k"))["Irreconcilable"]["message"]


async def test_a_repair_that_is_refused_removes_nothing(rig, kube):
    await rig.start()
    await rig.create(text="ours")
    await kube.patch(ConfigMap("k"), {"data": {"text": "theirs", "more": "1"}, "immutable": True})
    await rig.quiet()
    assert await rig.data() == {"text": "theirs", "more": "1"}
    assert "immutable" in conditions(await kube.get(Kit, "k"))["Irreconcilable"]["message"]


async def test_restarts_are_no_loop_though_the_server_respells_a_quantity(rig, kube):
    await rig.start()
    await rig.create(objects=[deployment()])
    for number in range(STREAK + 2):
        annotations = {"kubectl.kubernetes.io/restartedAt": str(number)}
        restart = {"spec": {"template": {"metadata": {"annotations": annotations}}}}
        await kube.patch(Deployment("d"), restart)
        await rig.quiet()
    assert await rig.running.leaks() == []


async def test_only_the_metadata_of_the_charts_own_objects_is_held(rig, kube):
    await kube.create(ConfigMap("unrelated"))
    await rig.start()
    await rig.create(text="x" * 20_000)
    await kube.patch(ConfigMap("k"), {"data": {"text": "edited"}})
    await rig.quiet()
    cached = rig.app.statistics().cached
    for kind in ("v1/ConfigMap", "v1/Secret"):
        assert (cached[kind].objects, cached[kind].bytes < 2000) == (1, True)


async def test_without_dependent_watches_repair_waits_for_the_next_pass(rig, kube, proxy):
    await rig.start(entry(watchDependentResources=False))
    await rig.create(text="kept", objects=[deployment()])
    await kube.patch(ConfigMap("k"), {"data": {"text": "edited"}})
    await rig.quiet()
    assert await rig.data() == {"text": "edited"}
    assert {each.resource for each in proxy.watches} == {"kits", "secrets"}

    await rig.wake()
    assert await rig.data() == {"text": "kept"}
    proxy.clear()
    await rig.wake()
    assert sorted(each.resource for each in proxy.requests) == ["configmaps", "deployments"]
    assert writes(proxy) == []


async def test_a_kind_that_may_not_be_watched_is_repaired_each_period(rig, kube, proxy):
    proxy.reject(403, resource="configmaps", verb=("list", "watch"), times=None)
    await rig.start(period=0.2)
    await kube.create(Kit("k", spec={"text": "kept"}))
    await eventually(lambda: kube.get(ConfigMap, "k"), timeout=80)
    await kube.patch(ConfigMap("k"), {"data": {"text": "edited"}})

    async def repaired():
        return await rig.data() == {"text": "kept"}

    await eventually(repaired)


async def test_what_another_release_has_taken_is_neither_repaired_nor_deleted(rig, kube):
    await rig.start()
    await rig.create(text="ours", objects=[ConfigMap("second", data={"text": "ours"})])
    taken = {"annotations": {"meta.helm.sh/release-name": "other"}}
    await kube.patch(ConfigMap("k"), {"metadata": taken, "data": {"text": "theirs"}})
    await kube.delete(ConfigMap("second"))
    await rig.quiet()
    kit = await kube.get(Kit, "k")
    assert reasons(kit)["Irreconcilable"] == "ReconcileError"
    assert f"release {kube.namespace}/other" in conditions(kit)["Irreconcilable"]["message"]
    assert await rig.data("second") == {"text": "ours"}

    await rig.delete()
    assert (await rig.data(), await kube.get(ConfigMap, "second")) == ({"text": "theirs"}, None)
    assert "ownerReferences" not in (await kube.get(ConfigMap, "k"))["metadata"]
