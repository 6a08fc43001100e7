"""Logs, exec and port-forward of simulated pods, through the proxy and the real API server."""

import asyncio
import json
import os
import random
import re
import ssl
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, closing

import aiohttp
import pytest

import caulk
from caulk.sandbox.programs import find
from caulk.testing import Command, eventually
from tests.sandbox.nodes.objects import Node, Pod, container, pod, until
from tests.sandbox.nodes.streams import ECHO_PORT, echo, ready_pod, round_trip
from tests.support import killed_afterwards

__all__ = ["echo"]

protocols = pytest.mark.parametrize("protocol", ["websocket", "spdy"])
METHODS = {"websocket": "GET", "spdy": "POST"}


@pytest.fixture
def kubectl(nodes, proxy, kube, control_plane):
    @asynccontextmanager
    async def start(*args, protocol="websocket"):
        switch = str(protocol == "websocket").lower()
        process = await asyncio.create_subprocess_exec(
            find("kubectl"),
            f"--kubeconfig={proxy.kubeconfig}",
            f"--cache-dir={control_plane.directory / 'cache'}",
            f"--namespace={kube.namespace}",
            *args,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env={
                **os.environ,
                "KUBECTL_REMOTE_COMMAND_WEBSOCKETS": switch,
                "KUBECTL_PORT_FORWARD_WEBSOCKETS": switch,
            },
        )
        async with killed_afterwards(process):
            yield process

    return start


async def finished(started, stdin=b""):
    async with started as process:
        out, err = await process.communicate(stdin)
    return process.returncode, out.decode(), err.decode()


@pytest.fixture
async def websocket(nodes, proxy, kube, control_plane):
    """Connects as Python's Kubernetes clients do, with a library that the server does not use."""
    headers = {"Authorization": f"Bearer {control_plane.token}"}
    async with aiohttp.ClientSession(headers=headers) as session:
        yield lambda path: session.ws_connect(
            f"{proxy.url}/api/v1/namespaces/{kube.namespace}/pods/{path}",
            protocols=["v4.channel.k8s.io"],
            ssl=control_plane.authority.trust(),
        )


@protocols
async def test_kubectl_gets_a_rules_answer_and_the_command_is_recorded(
    kubectl, nodes, kube, proxy, protocol
):
    long, stdin = "é" * 500_000, random.Random(1).randbytes(2_000_000)
    nodes.simulate(exec={"load *": {"stdout": long, "stderr": "full\n", "exit_code": 3}})
    await ready_pod(kube)
    started = kubectl("exec", "-i", "web", "--", "load", "a b&c", "", protocol=protocol)
    assert await finished(started, stdin) == (
        3,
        long,
        "full\ncommand terminated with exit code 3\n",
    )
    assert nodes.commands == [
        Command(kube.namespace, "web", "main", ["load", "a b&c", ""], stdin, 3)
    ]
    [request] = [each for each in proxy.requests if each.subresource == "exec"]
    assert (request.method, request.status, request.is_write) == (METHODS[protocol], 101, False)


async def test_a_command_without_an_answer_fails_by_name(kubectl, kube):
    await ready_pod(kube)
    code, out, err = await finished(kubectl("exec", "web", "--", "pg_ctl", "re load"))
    assert (code, out) == (127, "")
    assert "no rule answers the command: pg_ctl 're load'" in err


async def test_version_4_of_the_websocket_protocol(websocket, nodes, kube):
    nodes.simulate(container="second", exec={"whoami": "root\n"})
    await ready_pod(kube, containers=[container(), container("second")])
    async with websocket("web/exec?container=second&command=whoami&stdout=1&stderr=1") as socket:
        greeting, output, status = [message.data async for message in socket]
    assert (greeting, output) == (b"\1", b"\1root\n")
    assert (status[0], json.loads(status[1:])["status"]) == (3, "Success")


async def test_a_container_that_has_not_started_has_no_log_and_runs_nothing(kubectl, nodes, kube):
    nodes.simulate(start_after=3600, logs="early\n", exec={"*": ""})
    await kube.create(pod())
    await until(kube, Pod, "web", lambda found: found["status"].get("containerStatuses"))
    with pytest.raises(caulk.ApiError, match="is waiting to start: ContainerCreating"):
        await log(kube)
    code, _, err = await finished(kubectl("exec", "web", "--", "true", protocol="spdy"))
    assert (code, nodes.commands) == (1, [])
    assert 'container not found ("main")' in err


async def log(kube, name="web", **query):
    path = f"/api/v1/namespaces/{kube.namespace}/pods/{name}/log"
    return await kube.request("GET", path, query=query)


async def test_the_options_of_a_log(nodes, kube):
    nodes.simulate(logs="one\ntwo\rmore\nthree")
    nodes.simulate(container="second", logs="other\n")
    await ready_pod(kube, containers=[container(), container("second")])
    assert await log(kube, container="second") == "other\n"
    for query, expected in [
        ({}, "one\ntwo\rmore\nthree"),
        ({"tailLines": "2"}, "two\rmore\nthree"),
        ({"tailLines": "9"}, "one\ntwo\rmore\nthree"),
        ({"tailLines": "0"}, ""),
        ({"tailLines": "2", "limitBytes": "2"}, "tw"),
        ({"follow": "true", "limitBytes": "2"}, "on"),
        ({"sinceSeconds": "3600", "tailLines": "1"}, "three"),
        ({"sinceTime": "2999-01-01T00:00:00Z"}, ""),
    ]:
        assert await log(kube, container="main", **query) == expected, query
    stamped = await log(kube, container="second", timestamps="true")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z other\n", stamped)
    with pytest.raises(caulk.ApiError, match="previous terminated container"):
        await log(kube, container="main", previous="true")


async def test_a_crashed_container_has_a_previous_log(nodes, kube):
    nodes.simulate(crash=True, logs="out of memory\n")
    await kube.create(pod())

    def has_crashed(found):
        return any(each.get("lastState") for each in found["status"].get("containerStatuses", ()))

    await until(kube, Pod, "web", has_crashed)
    assert await log(kube, previous="true") == "out of memory\n"


async def test_a_followed_log_grows_with_the_rules_and_ends_with_the_pod(kubectl, nodes, kube):
    nodes.simulate(logs="one\n")
    web = await ready_pod(kube)
    async with kubectl("logs", "--follow", "web") as process:
        assert await process.stdout.readline() == b"one\n"
        nodes.simulate(logs="one\ntwo\n")
        assert await process.stdout.readline() == b"two\n"
        await kube.delete(web)
        assert (await process.communicate(), process.returncode) == ((b"", b""), 0)


@protocols
async def test_kubectl_forwards_only_to_a_port_that_a_rule_names(
    kubectl, echo, nodes, kube, proxy, protocol
):
    await ready_pod(kube)
    arguments = "port-forward", "--address=127.0.0.1", "web", f":{ECHO_PORT}", ":8"
    async with kubectl(*arguments, protocol=protocol) as process:
        named, unnamed = [
            int(re.search(rb":(\d+) ->", await process.stdout.readline())[1]) for _ in range(2)
        ]
        sent = [random.Random(seed).randbytes(1_000_000) for seed in range(3)]
        assert await asyncio.gather(*(round_trip(named, each) for each in sent)) == sent
        await eventually(lambda: not echo)
        assert await round_trip(unnamed, b"hello") == b""
        assert b"no rule's ports say where" in (await process.communicate())[1]
    [request] = [each for each in proxy.requests if each.subresource == "portforward"]
    assert request.method == METHODS[protocol]
    await eventually(lambda: proxy.connections == 0)


async def test_a_port_forward_over_version_4_ends_with_its_client(websocket, echo, kube):
    await ready_pod(kube)
    async with websocket(f"web/portforward?ports={ECHO_PORT}") as socket:
        await socket.send_bytes(b"\0hello")
        received = [await socket.receive_bytes() for _ in range(3)]
        assert (received, len(echo)) == ([b"\0\7\0", b"\1\7\0", b"\0hello"], 1)
    await eventually(lambda: not echo)


async def test_the_proxy_passes_on_a_refused_upgrade_and_can_refuse_one(websocket, proxy):
    proxy.reject(503, subresource="exec")
    for status in (503, 404):
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await websocket("absent/exec?command=true&stdout=1")
        assert refusal.value.status == status


async def test_the_kubelet_answers_nobody_but_the_api_server(nodes, kube, control_plane):
    node = await kube.get(Node, nodes.names[0])
    port = node["status"]["daemonEndpoints"]["kubeletEndpoint"]["Port"]

    async def status_line(prepare):
        tls = ssl.create_default_context(cafile=control_plane.directory / "kubelet-ca.crt")
        prepare(tls)
        try:
            reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
            with closing(writer):
                writer.write(b"GET /containerLogs/a/b/c HTTP/1.1\r\nHost: kubelet\r\n\r\n")
                return await reader.readline()
        except OSError:
            return b""

    files = [control_plane.directory / f"kubelet-client.{end}" for end in ("crt", "key")]
    admin = control_plane.authority.client("admin", ["system:masters"])
    assert b"404" in await status_line(lambda tls: tls.load_cert_chain(*files))
    assert await status_line(admin.load_into) == b""
    assert await status_line(lambda tls: None) == b""
