import asyncio
from contextlib import asynccontextmanager

import pytest

from caulk.runtime.process.run import Run
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.messages import TEXT, HttpResponse, text
from caulk.runtime.spec.settings import Address


class Owner:
    """As much of a run as a listener uses."""

    background = Run.background

    def __init__(self):
        self.addresses = {}
        self._tasks = asyncio.get_running_loop()


async def echo(request):
    """Takes a body of up to nine bytes."""
    body = await request.read(9)
    return text("too large", 413) if body is None else HttpResponse(body, TEXT)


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
