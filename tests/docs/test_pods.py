"""The Python on the page about pods."""

import aiohttp
from aiohttp import web
from aiohttp.test_utils import RawTestServer

import caulk
from caulk.testing import eventually
from tests.docs.blocks import runs
from tests.sandbox.nodes.objects import Pod, gone
from tests.sandbox.nodes.streams import ready_pod
from tests.support import events


class Status(caulk.Model):
    primary: str = ""


class Server(caulk.Resource, api="docs.caulk.dev/v1", define=True):
    status: Status


@runs("pods", "ctx.port_forward(")
async def test_a_healthy_server_is_asked_its_role_and_a_sick_one_is_evicted(
    block, nodes, operate, kube
):
    async def role(request):
        return web.Response(text="primary")

    app = caulk.Operator("databases")
    module = await block.run(app=app, Database=Server, Pod=Pod, aiohttp=aiohttp)
    async with RawTestServer(role, host="127.0.0.1") as server:
        nodes.simulate(exec={"pg_isready *": ""}, logs="up\ndisk full", ports={8008: server.port})
        await ready_pod(kube, "db")
        running = await operate(app)
        await kube.create(Server(metadata=caulk.ObjectMeta(name="db")))
        await running.quiet()
        assert (await kube.get(Server, "db")).status.primary == "db"

    nodes.simulate(exec={"pg_isready *": {"exit_code": 2}})
    module.databases.wake("db", namespace=kube.namespace)
    await gone(kube, Pod, "db")
    assert await eventually(lambda: events(kube, "Restarting")) == ["Exit code 2 after disk full"]
