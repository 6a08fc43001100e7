import asyncio
from contextlib import suppress

import pytest

import caulk
from caulk.kube import discovery
from caulk.testing import eventually
from tests.kube.support import definition, install, installed, new_kind, through, uninstall
from tests.support import ConfigMap, Deployment, Namespace

APIService = caulk.Kind("apiregistration.k8s.io/v1", "APIService")


def asked(proxy):
    return [request.path for request in proxy.requests if request.verb == "discovery"]


@pytest.fixture
async def client(proxy, kube):
    async with through(proxy, kube) as client:
        yield client


async def test_two_requests_find_every_kind_for_all_callers(client, proxy):
    found = await asyncio.gather(*map(client._api.endpoint, (ConfigMap, Deployment, Namespace)))
    assert found == [
        discovery.Endpoint("/api/v1", "configmaps", namespaced=True, has_status=False),
        discovery.Endpoint("/apis/apps/v1", "deployments", namespaced=True, has_status=True),
        discovery.Endpoint("/api/v1", "namespaces", namespaced=False, has_status=True),
    ]
    assert asked(proxy) == ["/api", "/apis"]


async def test_a_servers_older_discovery_says_the_same(kube, client, monkeypatch):
    kinds = ConfigMap, Deployment, Namespace
    aggregated = [await kube._api.endpoint(kind) for kind in kinds]
    monkeypatch.setattr(discovery, "_AGGREGATED", "application/json")
    assert [await client._api.endpoint(kind) for kind in kinds] == aggregated


async def test_a_crd_is_found_when_it_comes_and_found_anew_when_it_changes(client, kube):
    await client.list(ConfigMap)
    async with installed(kube) as kind:
        assert await client.list(kind) == []
        await uninstall(kube, definition(kind))
        with pytest.raises(caulk.NotFound):
            await client.list(kind)
        with pytest.raises(caulk.UnknownKind, match="install its CRD"):
            await client.list(kind)
        await install(kube, definition(kind, scope="Cluster"))
        assert "namespace" not in (await client.create(kind("a")))["metadata"]


async def test_a_missing_object_or_namespace_does_not_unsettle_its_kind(client, proxy):
    assert await client.get(ConfigMap, "absent") is None
    with pytest.raises(caulk.NotFound):
        await client.create(ConfigMap("a", namespace="absent"))
    await client.list(ConfigMap)
    assert asked(proxy) == ["/api", "/apis"]


async def test_a_wrong_version_is_told_the_right_one(kube):
    with pytest.raises(caulk.UnknownKind, match="it has Deployment in apps/v1"):
        await kube.list(caulk.Kind("extensions/v1beta1", "Deployment"))


async def test_misses_are_shared_and_rationed_while_known_kinds_go_on(client, proxy, monkeypatch):
    async def miss():
        with pytest.raises(caulk.UnknownKind):
            await client.list(kind)

    kind = new_kind()
    monkeypatch.setattr(discovery, "_INTERVAL", 3600)
    await asyncio.gather(*(miss() for _ in range(50)))
    assert len(asked(proxy)) == 3
    for _ in range(discovery._BURST - 1):
        await miss()
    waiting = asyncio.create_task(miss())
    for _ in range(3):
        await client.list(ConfigMap)
    assert len(asked(proxy)) == 2 + discovery._BURST
    assert waiting.cancel()
    with suppress(asyncio.CancelledError):
        await waiting


async def test_a_broken_group_is_unknown_rather_than_removed_and_others_work(kube, client):
    kind = new_kind()
    spec = {
        "group": kind.group,
        "version": "v1",
        "service": {"namespace": kube.namespace, "name": "nowhere"},
        "insecureSkipTLSVerify": True,
        "groupPriorityMinimum": 100,
        "versionPriority": 100,
    }
    service = await kube.create(APIService(f"v1.{kind.group}", spec=spec))

    async def unavailable():
        with pytest.raises(caulk.ApiError) as refusal:
            await kube.request("GET", f"/apis/{kind.api_version}")
        return refusal.value.status == 503

    try:
        await eventually(unavailable)
        with pytest.raises(caulk.ApiError, match=f"cannot say what {kind.api_version} holds.*503"):
            await client.list(kind)
        assert await client.list(Deployment) == []
    finally:
        await kube.delete(service)
