import asyncio
import socket
import sys

import pytest

import caulk
from tests.runtime.serving.support import LOOPBACK, nothing

PROGRAM = """
import asyncio, sys, caulk

HEAVY = "aiohttp.web", "prometheus_client", "cryptography", "yaml"

async def main():
    for servers in ([], ["health_probe_address"], ["metrics_address"]):
        settings = caulk.Settings(kubeconfig=sys.argv[1], **dict.fromkeys(servers, "127.0.0.1:0"))
        async with caulk.Operator("idle").running(settings):
            print(*(name for name in HEAVY if name in sys.modules))

asyncio.run(main())
"""


async def test_only_what_is_served_is_imported(control_plane):
    program = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PROGRAM, control_plane.kubeconfig, stdout=asyncio.subprocess.PIPE
    )
    printed = (await program.communicate())[0].decode().splitlines()
    assert printed == ["", "", ""]


@pytest.mark.parametrize("server", ["health_probe", "metrics", "debug"])
async def test_a_taken_port_stops_the_start(rig, server):
    flag = f"--{server.replace('_', '-')}-bind-address"
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = f"127.0.0.1:{other.getsockname()[1]}"
        settings = {"health_probe_address": LOOPBACK, f"{server}_address": taken}
        with pytest.raises(caulk.ConfigError, match=f"on {taken}: Address al.*Give {flag} "):
            await rig.start(nothing, settings=settings)
