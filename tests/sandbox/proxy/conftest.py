import uuid
from collections.abc import AsyncIterator

import pytest

from caulk.sandbox.proxy import Proxy
from tests.sandbox.proxy.caller import Caller


@pytest.fixture
async def direct(control_plane) -> AsyncIterator[Caller]:
    """Goes around the proxy, in a new namespace."""
    async with Caller(control_plane.kubeconfig, f"proxy-{uuid.uuid4()}") as caller:
        await caller.call("POST", "/api/v1/namespaces", {"metadata": {"name": caller.namespace}})
        yield caller


@pytest.fixture
async def proxy(control_plane) -> AsyncIterator[Proxy]:
    async with Proxy(control_plane) as running:
        yield running


@pytest.fixture
async def client(proxy, direct) -> AsyncIterator[Caller]:
    async with Caller(proxy.kubeconfig, direct.namespace) as caller:
        yield caller
