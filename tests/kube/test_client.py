"""`caulk.Client` alone, against the real server."""

import asyncio

import pytest
from lightkube.models.meta_v1 import ObjectMeta
from lightkube.resources import core_v1

import caulk
from caulk.testing import eventually
from tests.kube.support import installed, listening, through
from tests.support import ConfigMap, Namespace, gone, names

Job = caulk.Kind("batch/v1", "Job")
POD = {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}
JOB = Job("a", spec={"template": {"spec": POD}})


class View(caulk.Resource, api="v1", kind="ConfigMap"):
    data: dict[str, str] = {}


class Counts(caulk.Resource, api="v1", kind="ConfigMap"):
    data: dict[str, int] = {}


SORTS = {
    ConfigMap: lambda data: ConfigMap("a", data=data),
    View: lambda data: View(metadata=caulk.ObjectMeta(name="a"), data=data),
    core_v1.ConfigMap: lambda data: core_v1.ConfigMap(metadata=ObjectMeta(name="a"), data=data),
}


def data_of(obj):
    return obj["data"] if isinstance(obj, dict) else obj.data


def version(obj):
    return obj["metadata"]["resourceVersion"]


@pytest.fixture
async def client(proxy, kube):
    async with through(proxy, kube) as client:
        yield client


@pytest.mark.parametrize("kind", SORTS, ids=["Kind", "Resource", "lightkube"])
async def test_every_verb_takes_every_sort_of_kind(kube, kind):
    new = SORTS[kind]
    made = await kube.create(new({"a": "1"}))
    assert type(made) is type(new({}))
    assert await kube.list(kind) == [await kube.get(kind, "a")] == [made]
    async with listening(kube, kind) as heard:
        await heard.next()
        assert heard.last == made
    assert data_of(await kube.apply(new({"b": "2"}))) == {"a": "1", "b": "2"}
    assert data_of(await kube.patch(made, {"data": {"a": None}})) == {"b": "2"}
    await kube.delete(made)
    assert await kube.get(kind, "a") is None
    await kube.delete(made)


async def test_namespaces_come_from_the_call_the_object_or_the_client(kube, control_plane):
    mine = {"test": kube.namespace}
    await kube.create(ConfigMap("a", labels=mine))
    async with caulk.Client(control_plane.kubeconfig) as other:
        assert other.namespace == "default"
        await other.create(ConfigMap("b", namespace=kube.namespace, labels=mine))
        assert await other.list(ConfigMap, labels=mine) == []
        assert names(await other.list(ConfigMap, namespace="*", labels=mine)) == ["a", "b"]
        assert await other.get(ConfigMap, "a", namespace=kube.namespace)
        assert await other.get(Namespace, kube.namespace)


async def test_apply_removes_what_it_no_longer_says_and_repeating_it_changes_nothing(kube):
    await kube.apply(ConfigMap("a", data={"a": "1", "b": "2"}))
    applied = await kube.apply(ConfigMap("a", data={"a": "1"}))
    assert applied["data"] == {"a": "1"}
    assert version(await kube.apply(ConfigMap("a", data={"a": "1"}))) == version(applied)


async def test_apply_forces_conflicts_unless_told_not_to_and_a_dry_run_leaves_all(kube, client):
    await kube.apply(ConfigMap("a", data={"k": "theirs"}))
    mine = ConfigMap("a", data={"k": "mine"})
    with pytest.raises(caulk.Conflict) as refusal:
        await client.apply(mine, force=False)
    assert refusal.value.caused_by("FieldManagerConflict")
    assert (await client.apply(mine, dry_run=True))["data"] == {"k": "mine"}
    assert (await kube.get(ConfigMap, "a"))["data"] == {"k": "theirs"}
    await client.apply(mine)
    assert (await kube.get(ConfigMap, "a"))["data"] == {"k": "mine"}


async def test_an_object_that_was_read_is_not_resurrected_by_apply(kube):
    made = await kube.create(ConfigMap("a"))
    whole = await kube.request("GET", f"/api/v1/namespaces/{kube.namespace}/configmaps/a")
    await kube.apply({**whole, "data": {"a": "b"}})
    await kube.delete(made)
    with pytest.raises(caulk.Conflict):
        await kube.apply(made)
    assert await kube.get(ConfigMap, "a") is None


async def test_an_object_that_was_read_never_stands_for_its_namesake(kube):
    old = await kube.create(ConfigMap("a"))
    await kube.delete(old)
    new = await kube.create(ConfigMap("a"))
    for write in (
        kube.delete(old),
        kube.replace(old),
        kube.apply(old),
        kube.patch(old, {"data": {"a": "b"}}),
        kube.patch(old, [{"op": "add", "path": "/data", "value": {"a": "b"}}]),
    ):
        with pytest.raises((caulk.Conflict, caulk.Invalid)):
            await write
    assert await kube.get(ConfigMap, "a") == new


@pytest.mark.parametrize(
    "patch", [{"data": {"a": "b"}}, [{"op": "add", "path": "/data", "value": {"a": "b"}}]]
)
async def test_if_unchanged_ties_a_patch_to_the_version_that_was_read(kube, patch):
    made = await kube.create(ConfigMap("a"))
    assert (await kube.patch(made, patch, if_unchanged=True))["data"] == {"a": "b"}
    with pytest.raises(caulk.Conflict):
        await kube.patch(made, patch, if_unchanged=True)
    with pytest.raises(caulk.UsageError, match="read from the server"):
        await kube.patch(ConfigMap("a"), patch, if_unchanged=True)


async def test_only_a_dict_can_replace_since_a_model_would_drop_fields(kube):
    made = await kube.create(ConfigMap("a", data={"a": "1"}))
    assert (await kube.replace({**made, "data": {"b": "2"}}))["data"] == {"b": "2"}
    with pytest.raises(caulk.UsageError, match="drop the fields that View lacks"):
        await kube.replace(await kube.get(View, "a"))


async def test_a_status_is_written_through_its_subresource_which_never_creates(kube):
    report = Job("a", status={"active": 1})
    with pytest.raises(caulk.NotFound):
        await kube.apply(report, subresource="status")
    await kube.create(JOB)
    assert (await kube.apply(report, subresource="status"))["status"] == {"active": 1}


async def test_deleting_a_job_takes_its_children_though_the_servers_default_is_to_orphan(kube):
    job = await kube.create(JOB)
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": "a", "uid": job["metadata"]["uid"]}
    await kube.create(ConfigMap("child", metadata={"ownerReferences": [owner]}))
    await kube.delete(job)
    await eventually(gone(kube, ConfigMap, "child"))


async def test_an_object_that_lingers_can_be_told_from_one_that_has_vanished(kube):
    api, held = kube._api, {"finalizers": ["example.com/hold"]}
    async with installed(kube) as custom:
        for kind in (ConfigMap, custom):
            made = await api.create(kind, kube.namespace, kind("a", metadata=held), manager="t")
            key, uid = made.meta.key, made.meta.uid
            assert (await api.delete(kind, key, uid=uid)).meta.deleting
            released = await api.patch(kind, key, {"metadata": {"finalizers": []}}, manager="t")
            assert released.meta.vanished
            assert await api.delete(kind, key, uid=uid) is None


async def test_a_lost_reply_is_repeated_only_where_landing_twice_is_harmless(client, proxy, kube):
    made = await kube.create(ConfigMap("a", metadata={"finalizers": ["example.com/a"]}))
    append = [{"op": "add", "path": "/metadata/finalizers/-", "value": "example.com/b"}]
    for write in (
        client.create(ConfigMap("", metadata={"generateName": "b-"})),
        client.patch(made, append),
    ):
        proxy.lose_reply(verb="write")
        with pytest.raises(caulk.Unreachable):
            await write
    assert len(await kube.list(ConfigMap)) == 2
    assert len((await kube.get(ConfigMap, "a"))["metadata"]["finalizers"]) == 2

    for write in (
        client.apply(ConfigMap("a", data={"a": "b"})),
        client.patch(made, {"metadata": {"finalizers": None}}),
        client.delete(made),
    ):
        lost = proxy.lose_reply(verb="write")
        await write
        assert lost.hits == 1
    assert await kube.get(ConfigMap, "a") is None


async def test_refusals_are_typed_and_carry_their_reason_and_causes(kube):
    await kube.create(ConfigMap("a"))
    with pytest.raises(caulk.Conflict) as taken:
        await kube.create(ConfigMap("a"))
    with pytest.raises(caulk.Invalid) as invalid:
        await kube.create(ConfigMap("Not_A_Name"))
    with pytest.raises(caulk.NotFound, match="404 page not found"):  # which is plain text
        await kube.request("GET", "/apis/nothing.example/v1")
    assert taken.value.reason == "AlreadyExists"
    assert [cause.field for cause in invalid.value.causes] == ["metadata.name"]


async def test_a_terminating_namespace_is_told_from_missing_permission(kube, proxy):
    ending = await kube.create(Namespace(f"{kube.namespace}-ending"))
    await kube.delete(ending)
    with pytest.raises(caulk.Forbidden) as refusal:
        for number in range(1000):  # admission hears of it a moment later
            await kube.create(ConfigMap(f"a{number}", namespace=ending["metadata"]["name"]))
    assert refusal.value.caused_by("NamespaceTerminating")
    assert "Grant" not in str(refusal.value)

    kubeconfig = await asyncio.to_thread(proxy.kubeconfig_for, "nobody", kube.namespace)
    async with caulk.Client(kubeconfig) as nobody:
        with pytest.raises(caulk.Forbidden) as refusal:
            await nobody.patch(Job("a"), {"status": {}}, subresource="status")
    rule = '{apiGroups: ["batch"], resources: [jobs/status], verbs: [patch]}'
    assert f"Grant the rule {rule} in namespace {kube.namespace}" in str(refusal.value)


async def test_a_misfit_is_never_taken_for_absent(kube):
    await kube.create(ConfigMap("a", data={"k": "text"}))
    with pytest.raises(caulk.Misfit, match=r"ConfigMap test-\w+/a does not fit .*\$\.data"):
        await kube.get(Counts, "a")


@pytest.mark.parametrize("name", [".", "..", "../secrets/a", "a/status", "%2e%2e", "a%2Fb"])
async def test_a_name_cannot_be_a_path(client, proxy, name):
    for attempt in (
        client.get(ConfigMap, name),
        client.list(ConfigMap, namespace=name),
        client.delete(ConfigMap(name)),
        client.create(ConfigMap("a", namespace=name)),
    ):
        with pytest.raises(caulk.UsageError, match="cannot be the name"):
            await attempt
    assert {request.verb for request in proxy.requests} == {"discovery"}


async def test_a_missing_name_does_not_mean_the_whole_collection(kube):
    await kube.create(ConfigMap("a"))
    with pytest.raises(caulk.UsageError, match="cannot be the name"):
        await kube.delete({"apiVersion": "v1", "kind": "ConfigMap"})


async def test_odd_characters_in_a_name_stay_in_the_name(kube):
    role = caulk.Kind("rbac.authorization.k8s.io/v1", "Role")
    await kube.create(role("a"))
    for name in ("a?watch=true", "a#b", "a b:ü+"):
        assert await kube.get(role, name) is None
        await kube.create(role(name))
        assert names([await kube.get(role, name)]) == [name]


async def test_any_other_request_gives_json_or_text(kube):
    assert (await kube.request("get", "/version"))["major"] == "1"
    assert await kube.request("GET", "/readyz") == "ok"
    for path in ("version", "/version?a=b", "/a b", "/a\r\nHost: b"):
        with pytest.raises(caulk.UsageError, match="is not a path"):
            await kube.request("GET", path)
