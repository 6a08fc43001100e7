"""A simulated cluster's API server, asked directly."""

import asyncio
import base64
import json
import socket
import ssl
import subprocess
from datetime import UTC, datetime

import aiohttp
import pytest

import caulk
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import Bootstrap, Machine, MachineSpec
from caulk.clusters.core.credentials import _kubeconfig
from caulk.clusters.provider import tokens
from caulk.clusters.provider.bodies import PROTOBUF
from caulk.clusters.provider.endpoints import HOST, ServedEndpoint
from caulk.clusters.provider.nodes import LARGEST_NODE, node_of
from caulk.clusters.provider.store import HISTORY
from caulk.sandbox.programs import find
from caulk.testing import eventually

TOKENS = "/api/v1/namespaces/kube-system/secrets"
TOKEN_TYPE = "bootstrap.kubernetes.io/token"
STRATEGIC = {"Content-Type": "application/strategic-merge-patch+json"}


def node(name, uid="1"):
    return {"metadata": {"name": name, "uid": uid, "labels": {}}}


@pytest.fixture
async def served():
    authority, endpoint = caulk.Authority(), ServedEndpoint(socket.create_server((HOST, 0)))
    endpoint.secure(authority)
    running = asyncio.create_task(endpoint.run())
    authority.client("admin").load_into(tls := authority.trust())
    url, connector = f"https://{HOST}:{endpoint.port}", aiohttp.TCPConnector(ssl=tls)
    async with aiohttp.ClientSession(url, connector=connector) as session:
        yield endpoint, session, authority
        endpoint.close()
        await running


async def events(session, count, **query):
    async with session.get("/api/v1/nodes", params={"watch": "1", **query}) as reply:
        lines = [json.loads(await reply.content.readline()) for _ in range(count)]
    return [(e["type"], e["object"].get("code") or e["object"]["metadata"]["uid"]) for e in lines]


async def test_a_watch_resumes_or_is_told_to_list_again(served):
    endpoint, session, _ = served
    endpoint.cluster.nodes.show([node("a")])
    since = endpoint.cluster.nodes.version
    endpoint.cluster.nodes.show([node("a", uid="2")])
    assert await events(session, 2, resourceVersion=since) == [("DELETED", "1"), ("ADDED", "2")]
    assert await events(session, 1) == [("ADDED", "2")]
    endpoint.cluster.nodes.show(node(f"n{number}", f"n{number}") for number in range(HISTORY))
    assert await events(session, 1, resourceVersion=since) == [("ERROR", 410)]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("POST", "/api/v1/nodes", 405),
        ("GET", "/api/v1/nodes/absent", 404),
        ("GET", "/api/v1/services", 404),
        ("GET", "/api/v1/namespaces/default/nodes", 404),
        ("DELETE", "/api/v1/nodes", 405),
        ("DELETE", "/api/v1/namespaces/default", 405),
        ("POST", "/api/v1/namespaces/default/secrets", 403),
        ("POST", TOKENS, 400),
        ("GET", "/api/v1/nodes?labelSelector=a in", 400),
        ("GET", "/api/v1/nodes?fieldSelector=spec.x=1", 400),
        ("GET", "/api/v1/nodes?watch=1&resourceVersion=x", 400),
    ],
)
async def test_what_it_cannot_do_gets_a_status(served, method, path, status):
    async with served[1].request(method, path) as reply:
        assert (reply.status, (await reply.json())["code"]) == (status, status)


async def test_a_client_needs_the_clusters_certificate(served):
    _, session, authority = served
    with pytest.raises((aiohttp.ClientError, ssl.SSLError)):
        await session.get("/", ssl=authority.trust())


async def test_closing_ends_its_watches_and_their_tasks(served):
    endpoint, session, _ = served
    before = len(asyncio.all_tasks())
    async with session.get("/api/v1/nodes?watch=1") as reply:
        endpoint.close()
        with pytest.raises(aiohttp.ClientError):
            await reply.read()
    await eventually(lambda: len(asyncio.all_tasks()) == before - 1)


def registered(name="a", uid="1"):
    own = caulk.ObjectMeta(name=name, uid=uid, creation_timestamp=datetime.now(UTC))
    reference = DevMachine.reference(name)
    spec = MachineSpec(cluster_name="one", bootstrap=Bootstrap(), infrastructure_ref=reference)
    return node_of(DevMachine(metadata=own), Machine(metadata=own, spec=spec))


async def ask(session, method, path, **options):
    async with session.request(method, path, **options) as reply:
        return reply.status, await reply.json()


def test_a_node_reports_all_that_cluster_api_judges_its_health_by():
    assert {each["type"]: each["status"] for each in registered()["status"]["conditions"]} == {
        "Ready": "True",
        **dict.fromkeys(("MemoryPressure", "DiskPressure", "PIDPressure"), "False"),
    }


@pytest.mark.parametrize(
    ("prefix", "plural", "names"),
    [
        ("/api/v1", "namespaces", ["default", "kube-system"]),
        ("/api/v1", "pods", []),
        ("/api/v1", "secrets", []),
        ("/api/v1", "configmaps", []),
        ("/api/v1", "persistentvolumes", []),
        ("/apis/storage.k8s.io/v1", "volumeattachments", []),
    ],
)
async def test_what_a_drain_reads_is_discovered_listed_and_watched(served, prefix, plural, names):
    session = served[1]
    groups = (await ask(session, "GET", "/apis"))[1]["groups"]
    assert prefix in [
        "/api/v1",
        *(f"/apis/{g['preferredVersion']['groupVersion']}" for g in groups),
    ]
    kinds = {e["name"]: e["kind"] for e in (await ask(session, "GET", prefix))[1]["resources"]}
    _, listed = await ask(session, "GET", f"{prefix}/{plural}")
    assert listed["kind"] == f"{kinds[plural]}List"
    assert [each["metadata"]["name"] for each in listed["items"]] == names
    async with session.get(f"{prefix}/{plural}?watch=true&sendInitialEvents=true") as reply:
        *_, end = [json.loads(await reply.content.readline()) for _ in range(len(names) + 1)]
    assert (end["type"], end["object"]["kind"]) == ("BOOKMARK", kinds[plural])


async def test_a_patch_or_a_delete_lasts_as_long_as_the_nodes_host(served):
    endpoint, session, _ = served
    nodes, path, first = endpoint.cluster.nodes, "/api/v1/nodes/a", registered()
    nodes.show([first])
    version = nodes.by_name["a"]["metadata"]["resourceVersion"]
    patch = {
        "metadata": {"resourceVersion": version, "labels": {"zone": "x", "kubernetes.io/os": None}}
    }
    assert (await ask(session, "PATCH", f"{path}?dryRun=All", json=patch, headers=STRATEGIC))[
        0
    ] == 200
    status, patched = await ask(session, "PATCH", path, json=patch, headers=STRATEGIC)
    assert (status, patched["metadata"]["labels"]) == (
        200,
        {"kubernetes.io/hostname": "a", "zone": "x"},
    )
    assert (await ask(session, "PATCH", path, json=patch, headers=STRATEGIC))[0] == 409
    nodes.show([first])
    assert nodes.by_name == {"a": patched}

    nodes.show([second := registered(uid="2")])
    assert nodes.by_name["a"]["metadata"]["labels"] == second["metadata"]["labels"]
    assert (await ask(session, "DELETE", path, json={"preconditions": {"uid": "1"}}))[0] == 409
    assert (await ask(session, "DELETE", path, json={"dryRun": ["All"]}))[0] == 200
    assert (await ask(session, "DELETE", path))[0] == 200
    nodes.show([second])
    assert nodes.by_name == {}
    nodes.show([])
    assert (nodes._patches, nodes._deleted) == ({}, set())


@pytest.mark.parametrize(
    ("patch", "status"),
    [
        ({"spec": {"providerID": "other"}}, 422),
        ({"status": {}}, 422),
        ({"metadata": None}, 422),
        ({"metadata": {"labels": {"a": 1}}}, 422),
        ({"metadata": {"labels": {"$patch": "replace"}}}, 422),
        ({"metadata": {"annotations": {"a": "x" * LARGEST_NODE}}}, 413),
        ([{"op": "remove", "path": "/spec"}], 415),
    ],
)
async def test_a_patch_that_it_cannot_keep_changes_nothing(served, patch, status):
    endpoint, session, _ = served
    endpoint.cluster.nodes.show([registered()])
    before = endpoint.cluster.nodes.version
    headers = {"Content-Type": "application/json-patch+json"} if status == 415 else STRATEGIC
    assert (await ask(session, "PATCH", "/api/v1/nodes/a", json=patch, headers=headers))[
        0
    ] == status
    assert endpoint.cluster.nodes.version == before


def field(number, content):
    assert len(content) < 2**14
    return bytes([number << 3 | 2, len(content) & 127 | 128, len(content) >> 7]) + content


def token(name, expiration, version="", type=TOKEN_TYPE):
    """The request for a Secret, as controller-runtime encodes it."""
    own = field(1, name.encode()) + field(6, version.encode())
    data = field(1, b"expiration") + field(2, expiration.encode())
    secret = field(1, own) + field(2, data) + field(3, type.encode())
    return {"data": b"k8s\0" + field(2, secret), "headers": {"Content-Type": PROTOBUF}}


async def test_bootstrap_tokens_are_kept_until_they_expire(served, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_TOKENS", 2)
    session, past, future = served[1], "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
    status, made = await ask(session, "POST", TOKENS, **token("a", future))
    assert (status, base64.b64decode(made["data"]["expiration"]).decode()) == (201, future)
    assert await ask(session, "GET", f"{TOKENS}/a") == (200, made)
    assert (await ask(session, "GET", "/api/v1/namespaces/default/secrets/a"))[0] == 404
    assert (await ask(session, "POST", TOKENS, **token("a", future)))[1][
        "reason"
    ] == "AlreadyExists"
    assert (await ask(session, "POST", TOKENS, **token("b", future, type="Opaque")))[0] == 403
    assert (await ask(session, "POST", TOKENS, **token("b", "soon")))[0] == 422
    assert (await ask(session, "POST", TOKENS, **token("b", future)))[0] == 201
    assert (await ask(session, "POST", TOKENS, **token("c", future)))[0] == 403

    update = token("a", past, made["metadata"]["resourceVersion"])
    assert (await ask(session, "PUT", f"{TOKENS}/a", **update))[0] == 200
    assert (await ask(session, "PUT", f"{TOKENS}/a", **update))[0] == 409
    assert (await ask(session, "POST", TOKENS, **token("c", future)))[0] == 201
    left = (await ask(session, "GET", TOKENS))[1]["items"]
    assert [each["metadata"]["name"] for each in left] == ["b", "c"]


async def test_kubectl_creates_a_token_and_drains_and_deletes_a_node(served, tmp_path):
    endpoint, _, authority = served
    endpoint.cluster.nodes.show([registered()])
    config = tmp_path / "config"
    config.write_bytes(_kubeconfig("one", f"https://{HOST}:{endpoint.port}", authority))

    def kubectl(words):
        command = [find("kubectl"), f"--kubeconfig={config}", *words.split()]
        done = subprocess.run(
            command, env={"HOME": str(tmp_path)}, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    create = f"create secret generic t -n kube-system --type={TOKEN_TYPE} --from-literal=token-id=x"
    await asyncio.to_thread(kubectl, create)
    assert endpoint.cluster.tokens.by_name["t"]["data"] == {"token-id": "eA=="}
    await asyncio.to_thread(kubectl, "drain a")
    assert "Ready,SchedulingDisabled" in await asyncio.to_thread(kubectl, "get nodes")
    await asyncio.to_thread(kubectl, "delete node a")
    assert endpoint.cluster.nodes.by_name == {}
