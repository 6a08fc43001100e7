"""Pods and a server, for the tests of both ends of pods' streams."""

import asyncio
from contextlib import closing, suppress

import pytest

from tests.sandbox.nodes.objects import Pod, conditions, pod, until

ECHO_PORT = 7


async def ready_pod(kube, name="web", **spec):
    await kube.create(pod(name, **spec))
    return await until(kube, Pod, name, lambda found: conditions(found).get("Ready"))


@pytest.fixture
async def echo(nodes):
    """Every pod's `ECHO_PORT` leads to a server that repeats. Gives its open connections."""
    serving = set()

    async def repeat(reader, writer):
        serving.add(task := asyncio.current_task())
        task.add_done_callback(serving.discard)
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            while data := await reader.read(65536):
                writer.write(data)
                await writer.drain()

    with closing(await asyncio.start_server(repeat, "127.0.0.1", 0)) as server:
        nodes.simulate(ports={ECHO_PORT: server.sockets[0].getsockname()[1]})
        yield serving
    for task in serving:
        task.cancel()
    await asyncio.gather(*serving)


async def round_trip(port, data):
    """What comes back from a port on loopback, up to as many bytes as were sent."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        writer.write(data)
        try:
            return await reader.readexactly(len(data))
        except (asyncio.IncompleteReadError, ConnectionError):
            return b""
