import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from caulk.runtime.run import Run
from caulk.runtime.serving.listener import listen
from caulk.runtime.settings import Address


class Owner:
    """As much of a run as a listener uses."""

    background = Run.background

    def __init__(self):
        self.addresses = {}
        self._tasks = asyncio.get_running_loop()


async def echo(request):
    return web.Response(body=await request.read())


@pytest.fixture
def listening():
    """``async with listening() as address`` serves without a cluster."""

    @asynccontextmanager
    async def serve(handler=echo, *, host="127.0.0.1", port=0, **options):
        owner = Owner()
        async with listen(owner, "test", Address(host, port), handler, **options):
            yield owner.addresses["test"]
        assert not owner.addresses

    return serve
