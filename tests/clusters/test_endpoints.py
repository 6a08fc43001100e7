"""A simulated cluster's API server, asked directly."""

import asyncio
import json
import socket
import ssl

import aiohttp
import pytest

import caulk
from caulk.clusters.provider.endpoints import HOST, ServedEndpoint
from caulk.clusters.provider.store import HISTORY
from caulk.testing import eventually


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
