import asyncio
import base64
import copy
import io
import json
import os
import socket
import stat
from contextlib import ExitStack

import aiohttp
import pytest
import uvloop
from yarl import URL

from caulk.sandbox import processes
from caulk.sandbox.loopback import HOST, free_port
from caulk.sandbox.proxy import Proxy
from tests.sandbox.proxy.caller import Caller
from tests.sandbox.support import LOOPBACK, listening_addresses, login, peer_addresses


async def test_requests_are_recorded_with_their_answers(proxy, client):
    await client.create("a")
    with pytest.raises(aiohttp.ClientResponseError):
        await client.call("GET", f"{client.core}/configmaps/absent")
    await client.call("DELETE", f"{client.core}/configmaps/a?dryRun=All")

    assert [(r.verb, r.name, r.status) for r in proxy.requests] == [
        ("create", "a", 201),
        ("get", "absent", 404),
        ("delete", "a", 200),
    ]
    [write] = proxy.writes
    assert (write.namespace, write.user_agent, write.fault) == (client.namespace, "caller", None)
    assert json.loads(write.body) == {"metadata": {"name": "a"}}
    proxy.clear()
    assert proxy.requests == []


async def test_no_credential_is_recorded(proxy, client, control_plane):
    review = {"spec": {"token": control_plane.token}}
    reply = await client.call("POST", "/apis/authentication.k8s.io/v1/tokenreviews", review)
    assert reply["status"]["authenticated"]
    [request] = proxy.requests
    assert control_plane.token not in f"{request} {request.body}"
    assert proxy.writes == []


async def test_the_proxy_grants_nothing_itself(proxy, client):
    await client.names()
    url, trust, _ = login(proxy.kubeconfig)
    async with aiohttp.ClientSession(url) as stranger:
        reply = await stranger.get("/api/v1/secrets", ssl=trust)
        assert reply.status == 401
    assert (LOOPBACK, URL(url).port) in listening_addresses(os.getpid())
    assert stat.S_IMODE(proxy.kubeconfig.stat().st_mode) == 0o600


async def test_a_service_account_stays_itself(proxy, direct):
    async with Caller(proxy.kubeconfig_for("robot", direct.namespace), direct.namespace) as robot:
        reply = await robot.http.get(f"{robot.core}/configmaps")
        assert reply.status == 403
        assert f"system:serviceaccount:{direct.namespace}:robot" in await reply.text()


async def test_queries_and_large_compressed_replies_pass_unchanged(proxy, client):
    await client.create("large", data={"a": "a" * 500_000})
    query = {"labelSelector": "a notin (b, c),!d", "fieldSelector": "metadata.name=large"}
    async with client.http.get(f"{client.core}/configmaps", params=query) as reply:
        assert reply.headers["Content-Encoding"] == "gzip"
        assert len((await reply.json())["items"][0]["data"]["a"]) == 500_000
    assert proxy.requests[-1].query == query


async def test_kubectl_works_through_it(proxy, direct, control_plane):
    manifest = json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
    through = "--kubeconfig", proxy.kubeconfig, "--namespace", direct.namespace
    proxy.reject(429, retry_after=0, verb="apply")
    await asyncio.to_thread(
        control_plane.kubectl, *through, "apply", "--server-side", "-f", "-", input=manifest
    )
    assert [(r.verb, r.status) for r in proxy.writes] == [("apply", 429), ("apply", 201)]

    watching = asyncio.create_task(
        asyncio.to_thread(control_plane.kubectl, *through, "get", "cm", "--watch", "-o", "name")
    )
    await proxy.until(lambda: proxy.watches)
    proxy.cut_watches(cleanly=True)
    assert await watching == "configmap/a\n"


async def test_idle_connections_are_counted_until_the_client_closes_them(proxy, client):
    await client.names()
    await client.names()
    assert proxy.connections == 1
    await client.http.close()
    await proxy.until(lambda: proxy.connections == 0)


async def test_while_the_server_is_down_connections_are_reset(control_plane):
    down = copy.copy(control_plane)
    down.url = f"https://{HOST}:{free_port()}"
    async with Proxy(down) as proxy, Caller(proxy.kubeconfig, "default") as client:
        with pytest.raises(aiohttp.ClientOSError, match="reset"):
            await client.create("a")
    assert [(r.status, r.fault) for r in proxy.requests] == [(None, None)]


async def test_until_says_what_it_saw(proxy, client):
    await client.names()
    with pytest.raises(TimeoutError, match=r"list /api/v1/.*/configmaps: 200"):
        await proxy.until(lambda: proxy.writes, timeout=0)


async def test_leaving_waits_for_a_dropped_watch_to_close(control_plane):
    server = LOOPBACK, URL(control_plane.url).port
    for _ in range(10):  # the server's answer to our goodbye often wins the race unaided
        async with Proxy(control_plane) as proxy:
            client = Caller(proxy.kubeconfig, "default")
            await client.watch("limitranges")
        still_open = peer_addresses(os.getpid())
        await client.close()
        assert server not in still_open


@pytest.mark.parametrize("new_loop", [asyncio.new_event_loop, uvloop.new_event_loop])
def test_leaving_ends_every_task_and_socket(control_plane, new_loop):
    server = LOOPBACK, URL(control_plane.url).port

    async def leave_in_the_middle_of_everything():
        tasks, sockets = asyncio.all_tasks(), processes.open_sockets(os.getpid())
        async with Proxy(control_plane) as proxy:
            client = Caller(proxy.kubeconfig, "default")
            watch = await client.watch("limitranges")
            hold = proxy.hold(verb="create")
            parked = asyncio.create_task(client.create("never"))
            await hold.hit()
            mute = socket.create_connection((URL(proxy.url).host, URL(proxy.url).port))
            await proxy.until(lambda: proxy.connections == 3)
            assert server in peer_addresses(os.getpid())
        assert server not in peer_addresses(os.getpid())
        assert asyncio.all_tasks() - {parked} == tasks
        assert not proxy.kubeconfig.exists()

        for broken in (parked, watch.next()):
            with pytest.raises(aiohttp.ClientError):
                await broken
        mute.close()
        await client.close()
        await proxy.until(lambda: processes.open_sockets(os.getpid()) <= sockets, timeout=10)

    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(leave_in_the_middle_of_everything())


async def test_a_large_body_passes_whole_in_both_directions_without_a_warning(proxy, client):
    """aiohttp warns of more than 1 MiB of bytes, and the suite turns a warning into an error."""
    value = base64.b64encode(bytes(900_000)).decode()
    body = json.dumps({"metadata": {"name": "large"}, "binaryData": {"a": value}}).encode()
    made = await client.call(
        "POST",
        f"{client.core}/configmaps",
        data=io.BytesIO(body),
        headers={"Content-Type": "application/json"},
    )
    assert made["binaryData"] == {"a": value}
    assert [write.body for write in proxy.writes] == [body]


async def test_a_burst_of_connections_is_accepted_in_one_turn_of_the_loop(proxy):
    with ExitStack() as clients:
        for _ in range(50):
            clients.enter_context(socket.create_connection((HOST, URL(proxy.url).port)))
        while not proxy.connections:
            await asyncio.sleep(0)
        assert proxy.connections == 50
